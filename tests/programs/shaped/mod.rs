//! Random programs that move and combine the elements of small tensors, vectors and buffers.

mod linalg;
mod memref;
mod tensor;
mod tosa;
mod vector;

use itertools::{Itertools, izip};

use super::builder::{Named, Program};
use super::{Case, Input, buffer_type, literal, shaped_type};

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    Tensor,
    Linalg,
    Tosa,
    Vector,
    Transfer,
    Memref,
}

/// A value's sizes at run time. Its type is static; casts hide them from single ops.
type Shape = Vec<usize>;

struct Generator {
    program: Program<Shape>,
    flavour: Flavour,
    inputs: Vec<Input>,
}

pub fn case(seed: u64, flavour: Flavour) -> Case {
    let mut generator = Generator { program: Program::new(seed), flavour, inputs: Vec::new() };
    // MLIR 22 loses elements when it bufferizes a transfer of a lower rank than its tensor.
    let rank = if flavour == Flavour::Transfer { 2 } else { generator.program.choose(&[2, 3, 3]) };
    let shape = (0..rank).map(|_| generator.size()).collect_vec();
    let first = generator.input(&shape);
    generator.program.values.push(Named { name: first, about: shape });
    // Each kind in turn is the most common one, so that ops of one kind meet.
    let palette = [(seed % 9) as u8, (seed % 9) as u8, generator.program.rng.u8(..9)];
    for _ in 0..generator.program.rng.usize(2..6) {
        let (kind, Named { name, about }) =
            (generator.program.choose(&palette), generator.program.pick(|_| true).unwrap());
        match flavour {
            Flavour::Tensor => generator.tensor_step(kind, &name, &about),
            Flavour::Linalg => generator.linalg_step(kind, &name, &about),
            Flavour::Tosa => generator.tosa_step(kind, &name, &about),
            Flavour::Vector => generator.vector_step(kind, &name, &about),
            Flavour::Transfer => generator.transfer_step(&name, &about),
            Flavour::Memref => generator.memref_step(kind, &name, &about),
        }
    }
    for Named { name, about } in generator.program.values.clone().into_iter().rev().take(2) {
        generator.print(&name, &about);
    }
    Case { inputs: generator.inputs, body: generator.program.body }
}

/// `d0, d2, …`
fn dimension_list(dims: impl IntoIterator<Item = usize>) -> String {
    dims.into_iter().map(|dim| format!("d{dim}")).join(", ")
}

impl Generator {
    fn size(&mut self) -> usize {
        self.program.choose(&[1, 2, 2, 3, 4])
    }

    fn ty(&self, shape: &[usize]) -> String {
        match self.flavour {
            Flavour::Vector => shaped_type("vector", shape, "i32"),
            Flavour::Memref => buffer_type(shape, "i32"),
            _ => shaped_type("tensor", shape, "i32"),
        }
    }

    fn print(&mut self, name: &str, shape: &[usize]) {
        match self.flavour {
            Flavour::Vector => self.program.line(&format!("vector.print {name} : {}", self.ty(shape))),
            Flavour::Memref => self.program.print_buffer(name, shape, "i32"),
            _ => self.program.print_tensor(name, shape, "i32"),
        }
    }

    fn input(&mut self, shape: &[usize]) -> String {
        let is_splat = self.program.rng.u8(..5) == 0;
        let elements = literal(if is_splat { &[] } else { shape }, &mut || self.program.rng.i32(-9..10).to_string());
        self.input_of(shape, &elements)
    }

    fn input_of(&mut self, shape: &[usize], elements: &str) -> String {
        let kind = if self.flavour == Flavour::Vector { "vector" } else { "tensor" };
        let name = self.program.fresh_name();
        self.inputs.push(Input {
            name: name.clone(),
            ty: shaped_type(kind, shape, "i32"),
            literal: format!("dense<{elements}>"),
        });
        if self.flavour == Flavour::Memref { self.buffer_of(&name, shape) } else { name }
    }

    fn index(&mut self, number: usize) -> String {
        self.program.temporary(&format!("arith.constant {number} : index"))
    }

    /// An earlier value of this shape, or a new input.
    fn other(&mut self, shape: &[usize]) -> String {
        let earlier = self.program.pick(|own| own == shape).filter(|_| self.program.rng.bool());
        earlier.map_or_else(|| self.input(shape), |value| value.name)
    }

    /// Adds an op in which `RESULT` stands for the result type.
    fn define(&mut self, op: &str, shape: &[usize]) {
        if shape.iter().product::<usize>() <= 200 && (1..5).contains(&shape.len()) {
            self.program.define(&op.replace("RESULT", &self.ty(shape)), shape.to_vec());
        }
    }

    /// The value and its type, perhaps after a cast that forgets some sizes.
    fn blurred(&mut self, name: &str, shape: &[usize]) -> (String, String) {
        let sizes = shape
            .iter()
            .map(|size| if self.program.rng.u8(..3) == 0 { "?x".into() } else { format!("{size}x") })
            .join("");
        let ty = format!("tensor<{sizes}i32>");
        (self.program.temporary(&format!("tensor.cast {name} : {} to {ty}", self.ty(shape))), ty)
    }

    /// Numbers, some of them written as constant operands.
    fn mixed(&mut self, numbers: &[usize]) -> String {
        let mut entry = |number: &usize| match self.program.rng.bool() {
            true => self.index(*number),
            false => number.to_string(),
        };
        format!("[{}]", numbers.iter().map(&mut entry).join(", "))
    }

    /// The offsets and the sizes of a part of a shape.
    fn window(&mut self, shape: &[usize]) -> (Shape, Shape) {
        let part = |&size: &usize| {
            let length = if self.program.rng.bool() { size } else { self.program.rng.usize(1..=size) };
            (self.program.rng.usize(..=size - length), length)
        };
        shape.iter().map(part).unzip()
    }

    fn permutation(&mut self, shape: &[usize]) -> (Shape, Shape) {
        let mut order = (0..shape.len()).collect_vec();
        self.program.rng.shuffle(&mut order);
        (order.iter().map(|&from| shape[from]).collect(), order)
    }

    /// The shape with one dimension split in two, or two made one; and the groups of the longer of both.
    fn reshaped(&mut self, shape: &[usize]) -> (Shape, Vec<Shape>) {
        let (at, mut new) = (self.program.rng.usize(..shape.len()), shape.to_vec());
        if at + 1 < shape.len() && self.program.rng.bool() {
            new.splice(at..at + 2, [shape[at] * shape[at + 1]]);
        } else {
            let factor =
                self.program.choose(&(1..=shape[at]).filter(|factor| shape[at].is_multiple_of(*factor)).collect_vec());
            new.splice(at..=at, [factor, shape[at] / factor]);
        }
        let group = |dim: usize| if dim == at { vec![at, at + 1] } else { vec![dim + usize::from(dim > at)] };
        let groups = (0..shape.len().min(new.len())).map(group).collect();
        (new, groups)
    }

    fn padding(&mut self, shape: &[usize]) -> [Shape; 3] {
        let [low, high] = [(); 2].map(|()| shape.iter().map(|_| self.program.choose(&[0, 0, 1])).collect_vec());
        [izip!(shape, &low, &high).map(|(size, low, high)| size + low + high).collect(), low, high]
    }

    fn filler(&mut self) -> String {
        let value = self.program.rng.i32(0..2);
        self.program.temporary(&format!("arith.constant {value} : i32"))
    }
}
