//! Chains of `tosa` ops.

use itertools::Itertools;

use super::Generator;

impl Generator {
    pub(super) fn tosa_step(&mut self, kind: u8, name: &str, shape: &[usize]) {
        let (axis, mut new) = (self.program.rng.usize(..shape.len()), shape.to_vec());
        let mut operands = vec![(name.to_owned(), self.ty(shape))];
        let (mut extents, mut attributes) = (Vec::new(), String::new());
        let op = match kind {
            0 => {
                let other = shape.iter().map(|&size| self.program.choose(&[size, 1])).collect_vec();
                operands.insert(self.program.rng.usize(..2), (self.other(&other), self.ty(&other)));
                self.program.choose(&["add", "sub", "maximum", "minimum", "bitwise_xor"])
            }
            1 => {
                let order;
                (new, order) = self.permutation(shape);
                attributes = format!("perms = array<i32: {}>", order.iter().join(", "));
                "transpose"
            }
            2 => {
                new = self.reshaped(shape).0;
                extents.push(new.clone());
                "reshape"
            }
            3 | 4 => {
                let offsets;
                (offsets, new) = self.window(shape);
                extents.extend([offsets, new.clone()]);
                "slice"
            }
            5 => {
                let [padded, low, high] = self.padding(shape);
                extents.push(low.into_iter().interleave(high).collect());
                new = padded;
                "pad"
            }
            8 if self.program.rng.bool() => self.program.choose(&["abs", "clz", "bitwise_not"]),
            8 => {
                let (ones, amount) = (vec![1; shape.len()], self.program.rng.u8(..4));
                operands.push((self.input_of(&ones, &amount.to_string()), self.ty(&ones)));
                let op = self.program.choose(&["logical_left_shift", "arithmetic_right_shift"]);
                if op == "arithmetic_right_shift" {
                    attributes = format!("round = {}", self.program.rng.bool());
                }
                op
            }
            _ => {
                attributes = format!("axis = {axis} : i32");
                let (op, size) = self.program.choose(&[
                    ("concat", 2 * shape[axis]),
                    ("reverse", shape[axis]),
                    ("reduce_sum", 1),
                    ("reduce_max", 1),
                ]);
                operands.extend((op == "concat").then(|| (self.other(shape), self.ty(shape))));
                new[axis] = size;
                op
            }
        };
        for list in extents {
            let ty = format!("!tosa.shape<{}>", list.len());
            let values = format!("dense<{list:?}> : tensor<{}xindex>", list.len());
            operands
                .push((self.program.temporary(&format!("tosa.const_shape {{values = {values}}} : () -> {ty}")), ty));
        }
        operands.extend((op == "pad").then(|| (self.input(&[1]), self.ty(&[1]))));
        let (names, types): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
        self.define(
            &format!("tosa.{op} {} {{{attributes}}} : ({}) -> RESULT", names.join(", "), types.join(", ")),
            &new,
        );
    }
}
