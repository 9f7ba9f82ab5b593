//! Views of buffers, and writes through them. Between ops a buffer's layout is hidden, for the rewrites to find.

use itertools::Itertools;

use super::{Generator, dimension_list};
use crate::programs::shaped_type;

impl Generator {
    pub(super) fn memref_step(&mut self, kind: u8, name: &str, shape: &[usize]) {
        let ty = self.ty(shape);
        match kind {
            0..=2 => {
                let (offsets, spans) = self.window(shape);
                let steps = shape.iter().map(|_| self.program.choose(&[1, 1, 2])).collect_vec();
                let sizes = spans.iter().zip(&steps).map(|(span, &step)| span.div_ceil(step)).collect_vec();
                let (offsets, steps) = (self.mixed(&offsets), self.mixed(&steps));
                self.define(&format!("memref.subview {name}{offsets} {sizes:?} {steps} : {ty} to RESULT"), &sizes);
            }
            3 | 4 => {
                let (new, order) = self.permutation(shape);
                let (from, to) = (dimension_list(0..shape.len()), dimension_list(order));
                self.define(&format!("memref.transpose {name} ({from}) -> ({to}) : {ty} to RESULT"), &new);
            }
            5 => {
                let (offsets, _) = self.window(shape);
                let (value, indices) = (self.filler(), offsets.into_iter().map(|offset| self.index(offset)).join(", "));
                self.program.line(&format!("memref.store {value}, {name}[{indices}] : {ty}"));
            }
            6 => {
                let source = self.input(shape);
                self.program.line(&format!("memref.copy {source}, {name} : {ty} to {ty}"));
            }
            _ => self.reinterpret(name, shape),
        }
    }

    /// Views a buffer through its own metadata, perhaps with the dimensions reversed.
    fn reinterpret(&mut self, name: &str, shape: &[usize]) {
        let (parts, rank) = (self.program.fresh_name(), shape.len());
        let types = format!("{} -> memref<i32>{}", self.ty(shape), ", index".repeat(1 + 2 * rank));
        self.program.line(&format!("{parts}:{} = memref.extract_strided_metadata {name} : {types}", 2 + 2 * rank));
        let mut order = (0..rank).collect_vec();
        if self.program.rng.bool() {
            order.reverse();
        }
        let sizes = order.iter().map(|&dim| shape[dim]).collect_vec();
        let strides = order.iter().map(|dim| format!("{parts}#{}", 2 + rank + dim)).join(", ");
        let layout = format!("offset: [{parts}#1], sizes: {sizes:?}, strides: [{strides}]");
        self.define(&format!("memref.reinterpret_cast {parts}#0 to {layout} : memref<i32> to RESULT"), &sizes);
    }

    /// A new buffer that holds a tensor's elements.
    pub(super) fn buffer_of(&mut self, tensor: &str, shape: &[usize]) -> String {
        let (plain, hidden) = (shaped_type("memref", shape, "i32"), self.ty(shape));
        let source = self.program.read_only_buffer(tensor, shape, "i32");
        let buffer = self.program.temporary(&format!("memref.alloc() : {plain}"));
        self.program.line(&format!("memref.copy {source}, {buffer} : {hidden} to {plain}"));
        self.program.temporary(&format!("memref.cast {buffer} : {plain} to {hidden}"))
    }
}
