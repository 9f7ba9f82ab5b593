//! Slices, reshapes, pads and concatenations of tensors.

use itertools::{Itertools, izip};

use super::Generator;

impl Generator {
    pub(super) fn tensor_step(&mut self, kind: u8, name: &str, shape: &[usize]) {
        let (ty, ones) = (self.ty(shape), vec![1; shape.len()]);
        match kind {
            0 => {
                let ((offsets, sizes), (source, ty)) = (self.window(shape), self.blurred(name, shape));
                let offsets = self.mixed(&offsets);
                self.define(
                    &format!("tensor.extract_slice {source}{offsets} {sizes:?} {ones:?} : {ty} to RESULT"),
                    &sizes,
                );
            }
            1 | 2 => {
                let larger = if kind == 1 {
                    self.padding(shape)[0].clone()
                } else {
                    shape.iter().map(|size| size + 1).collect()
                };
                let offsets =
                    izip!(shape, &larger).map(|(size, whole)| self.program.rng.usize(..=whole - size)).collect_vec();
                let (offsets, dest) = (self.mixed(&offsets), self.other(&larger));
                self.define(
                    &format!("tensor.insert_slice {name} into {dest}{offsets} {shape:?} {ones:?} : {ty} into RESULT"),
                    &larger,
                );
            }
            3 | 4 => {
                let (new, groups) = self.reshaped(shape);
                let op = if new.len() < shape.len() {
                    format!("collapse_shape {name} {groups:?}")
                } else {
                    format!("expand_shape {name} {groups:?} output_shape {new:?}")
                };
                self.define(&format!("tensor.{op} : {ty} into RESULT"), &new);
            }
            5 => {
                let ([new, low, high], filler, (source, ty)) =
                    (self.padding(shape), self.filler(), self.blurred(name, shape));
                let (low, indices) =
                    (self.mixed(&low), (0..shape.len()).map(|dim| format!("%i{dim}: index")).join(", "));
                let body = format!("{{ ^bb0({indices}): tensor.yield {filler} : i32 }}");
                self.define(&format!("tensor.pad {source} low{low} high{high:?} {body} : {ty} to RESULT"), &new);
            }
            6 => {
                let (axis, other, mut new) = (self.program.rng.usize(..shape.len()), self.other(shape), shape.to_vec());
                new[axis] *= 2;
                self.define(&format!("tensor.concat dim({axis}) {name}, {other} : ({ty}, {ty}) -> RESULT"), &new);
            }
            _ => self.linalg_step(0, name, shape),
        }
    }
}
