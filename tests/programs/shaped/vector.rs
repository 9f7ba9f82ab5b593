//! Rearrangements of vectors, masks, and transfers.

use itertools::Itertools;

use super::Generator;
use crate::programs::shaped_type;

impl Generator {
    pub(super) fn vector_step(&mut self, kind: u8, name: &str, shape: &[usize]) {
        let (ty, ones) = (self.ty(shape), vec![1; shape.len()]);
        let (offsets, sizes) = self.window(shape);
        let at = &offsets[..self.program.rng.usize(1..=shape.len())];
        match kind {
            0 | 1 if at.len() == shape.len() => {
                let element = self.program.temporary(&format!("vector.extract {name}{at:?} : i32 from {ty}"));
                let op = if kind == 0 {
                    format!("broadcast {element} : i32 to")
                } else {
                    format!("insert {element}, {} {at:?} : i32 into", self.other(shape))
                };
                self.define(&format!("vector.{op} RESULT"), shape);
            }
            0 | 1 => self.define(&format!("vector.extract {name}{at:?} : RESULT from {ty}"), &shape[at.len()..]),
            2 => {
                let larger = [&[self.size()], shape].concat();
                let (dest, at) = (self.other(&larger), self.program.rng.usize(..larger[0]));
                self.define(&format!("vector.insert {name}, {dest} [{at}] : {ty} into RESULT"), &larger);
            }
            3 => {
                let added = vec![1; self.program.rng.usize(..2)];
                let larger =
                    added.iter().chain(shape).map(|&size| if size == 1 { self.size() } else { size }).collect_vec();
                self.define(&format!("vector.broadcast {name} : {ty} to RESULT"), &larger);
            }
            4 => {
                let (new, order) = self.permutation(shape);
                self.define(&format!("vector.transpose {name}, {order:?} : {ty} to RESULT"), &new);
            }
            5 => {
                let new = self.reshaped(shape).0;
                self.define(&format!("vector.shape_cast {name} : {ty} to RESULT"), &new);
            }
            // MLIR 22 miscompiles a slice that partly overlaps the later of two insertions.
            6 if self.program.body.matches("insert_strided_slice").count() < 2 => {
                let attributes = format!("{{offsets = {offsets:?}, sizes = {sizes:?}, strides = {ones:?}}}");
                self.define(&format!("vector.extract_strided_slice {name} {attributes} : {ty} to RESULT"), &sizes);
            }
            7 => self.masked(name, shape),
            _ => {
                let (part, attributes) = (self.other(&sizes), format!("{{offsets = {offsets:?}, strides = {ones:?}}}"));
                self.define(
                    &format!(
                        "vector.insert_strided_slice {part}, {name} {attributes} : {} into RESULT",
                        self.ty(&sizes)
                    ),
                    shape,
                );
            }
        }
    }

    /// Selects by a mask that is a row, a slice or the transpose of another.
    fn masked(&mut self, name: &str, shape: &[usize]) {
        let (source, derivation) = match self.program.rng.u8(..3) {
            0 => ([&[3], shape].concat(), format!("extract MASK[{}] : NEW from OLD", self.program.rng.usize(..3))),
            1 => {
                let order = (0..shape.len()).rev().collect_vec();
                (shape.iter().rev().copied().collect(), format!("transpose MASK, {order:?} : OLD to NEW"))
            }
            _ => {
                let [padded, offsets, _] = self.padding(shape);
                let attributes =
                    format!("offsets = {offsets:?}, sizes = {shape:?}, strides = {:?}", vec![1; shape.len()]);
                (padded, format!("extract_strided_slice MASK {{{attributes}}} : OLD to NEW"))
            }
        };
        let (mask, old, new) =
            (self.mask(&source), shaped_type("vector", &source, "i1"), shaped_type("vector", shape, "i1"));
        let derivation = derivation.replace("MASK", &mask).replace("OLD", &old).replace("NEW", &new);
        let (mask, other) = (self.program.temporary(&format!("vector.{derivation}")), self.other(shape));
        self.define(&format!("arith.select {mask}, {name}, {other} : {new}, RESULT"), shape);
    }

    fn mask(&mut self, shape: &[usize]) -> String {
        let bounds = shape.iter().map(|&size| {
            let bound = self.program.choose(&[0, 1, size - 1, size, size, size + 1]);
            self.index(bound)
        });
        let bounds = bounds.collect_vec().join(", ");
        self.program.temporary(&format!("vector.create_mask {bounds} : {}", shaped_type("vector", shape, "i1")))
    }

    /// Reads a square from one tensor and writes it to another. There are few places, so that transfers meet.
    pub(super) fn transfer_step(&mut self, name: &str, shape: &[usize]) {
        let (ty, filler) = (self.ty(shape), self.filler());
        let vector = shaped_type("vector", &[2, 2], "i32");
        let (indices, rest) = self.transfer_place(shape);
        let read =
            self.program.temporary(&format!("vector.transfer_read {name}[{indices}], {filler}{rest} : {ty}, {vector}"));
        let dest = if self.program.rng.bool() { name.to_owned() } else { self.other(shape) };
        let (indices, rest) = self.transfer_place(shape);
        self.define(&format!("vector.transfer_write {read}, {dest}[{indices}]{rest} : {vector}, RESULT"), shape);
    }

    /// The indices of a transfer, and its mask and map.
    fn transfer_place(&mut self, shape: &[usize]) -> (String, String) {
        let starts = shape.iter().map(|&size| self.program.choose(&[0, 0, 0, 0, 1, 2]).min(size - 1)).collect_vec();
        // MLIR 22 bufferizes a write as large as its tensor as if it had no mask.
        let may_mask = shape.iter().any(|&size| size > 2);
        let mask =
            if may_mask && self.program.rng.u8(..4) == 0 { format!(", {}", self.mask(&[2, 2])) } else { String::new() };
        let map =
            format!("affine_map<(d0, d1) -> ({})>", self.program.choose(&["d0, d1", "d0, d1", "d0, d1", "d1, d0"]));
        (starts.into_iter().map(|start| self.index(start)).join(", "), format!("{mask} {{permutation_map = {map}}}"))
    }
}
