//! Chains of structured ops.

use itertools::Itertools;

use super::{Generator, dimension_list};

impl Generator {
    pub(super) fn linalg_step(&mut self, kind: u8, name: &str, shape: &[usize]) {
        let ty = self.ty(shape);
        let (op, inputs, new, trailer) = match kind {
            0 => ("fill".into(), format!("{} : i32", self.filler()), shape.to_vec(), "-> RESULT".into()),
            1 => {
                let (new, order) = self.permutation(shape);
                ("transpose".into(), format!("{name} : {ty}"), new, format!("permutation = {order:?}"))
            }
            2 => {
                let (at, mut new) = (self.program.rng.usize(..=shape.len()), shape.to_vec());
                new.insert(at, self.size());
                ("broadcast".into(), format!("{name} : {ty}"), new, format!("dimensions = [{at}]"))
            }
            3 => {
                let (other, (source, blurred)) = (self.other(shape), self.blurred(name, shape));
                let op = self.program.choose(&["add", "sub", "mul", "max", "min"]);
                (op.into(), format!("{source}, {other} : {blurred}, {ty}"), shape.to_vec(), "-> RESULT".into())
            }
            4 if shape.len() == 3 && shape[1] > 1 => {
                let (filter, [stride, dilation]) =
                    ([2, shape[2], 2], [self.size(), self.program.rng.usize(1..shape[1])]);
                let op = format!(
                    "conv_1d_nwc_wcf {{strides = dense<{stride}> : tensor<1xi64>, dilations = dense<{dilation}> : tensor<1xi64>}}"
                );
                let new = vec![shape[0], (shape[1] - 1 - dilation) / stride + 1, 2];
                (op, format!("{name}, {} : {ty}, {}", self.other(&filter), self.ty(&filter)), new, "-> RESULT".into())
            }
            _ => return self.generic(name, shape),
        };
        let init = self.other(&new);
        self.define(&format!("linalg.{op} ins({inputs}) outs({init} : RESULT) {trailer}"), &new);
    }

    /// A product that reduces some loop, or an elementwise op, with its loops and indices in any order.
    fn generic(&mut self, name: &str, shape: &[usize]) {
        let (mut sizes, own) = (shape.to_vec(), (0..shape.len()).collect_vec());
        let reduced = self.program.rng.bool().then(|| self.program.rng.usize(..shape.len()));
        let mut other =
            own.iter().copied().filter(|&dim| Some(dim) == reduced || self.program.rng.bool()).collect_vec();
        if reduced.is_some() {
            other.push(sizes.len());
            sizes.push(self.size());
        }
        let mut output = (0..sizes.len()).filter(|&dim| Some(dim) != reduced).collect_vec();
        let (_, names) = self.permutation(&sizes);
        self.program.rng.shuffle(&mut other);
        if self.program.rng.bool() {
            self.program.rng.shuffle(&mut output);
        }
        let loops = dimension_list(0..sizes.len());
        let maps = [&own, &other, &output]
            .map(|dims| format!("affine_map<({loops}) -> ({})>", dimension_list(dims.iter().map(|&dim| names[dim]))));
        let iterators = (0..sizes.len())
            .map(|dim| if reduced.map(|at| names[at]) == Some(dim) { "reduction" } else { "parallel" })
            .collect_vec();
        let [other, output] = [other, output].map(|dims| dims.into_iter().map(|dim| sizes[dim]).collect_vec());
        let (second, init, operands) =
            (self.other(&other), self.other(&output), self.program.choose(&["%x, %y", "%y, %x", "%x, %y", "%x, %z"]));
        let body = match reduced {
            Some(_) => format!(
                "%p = arith.muli {operands} : i32 %r = arith.{} %z, %p : i32",
                self.program.choose(&["addi", "addi", "subi"])
            ),
            None => format!("%r = arith.{} {operands} : i32", self.program.choose(&["subi", "addi", "maxui", "minsi"])),
        };
        let op = format!(
            "linalg.generic {{indexing_maps = [{}], iterator_types = {iterators:?}}} ins({name}, {second} : {}, {}) \
             outs({init} : RESULT) {{ ^bb0(%x: i32, %y: i32, %z: i32): {body} linalg.yield %r : i32 }} -> RESULT",
            maps.join(", "),
            self.ty(shape),
            self.ty(&other),
        );
        self.define(&op, &output);
    }
}
