//! One named or category op of `linalg` at a time, with random sizes, element types, casts, strides and maps.

use std::collections::HashMap;

use itertools::Itertools;

use super::builder::Program;
use super::{Case, Input, literal, shaped_type};

/// The dimensions of each input and of the output. Equal letters have equal sizes.
const PRODUCTS: &[(&str, &str)] = &[
    ("dot", "k,k,"),
    ("matvec", "mk,k,m"),
    ("vecmat", "k,kn,n"),
    ("matmul", "mk,kn,mn"),
    ("quantized_matmul", "mk,kn,mn"),
    ("mmt4d", "mkxz,nkyz,mnxy"),
    ("batch_matvec", "bmk,bk,bm"),
    ("batch_vecmat", "bk,bkn,bn"),
    ("batch_matmul", "bmk,bkn,bmn"),
    ("quantized_batch_matmul", "bmk,bkn,bmn"),
    ("batch_reduce_matmul", "bmk,bkn,mn"),
    ("batch_mmt4d", "bmkxz,bnkyz,bmnxy"),
    ("contract", "bmk,nk,nbm"),
];
const UNARY: &str = "abs ceil erf exp floor log negf reciprocal round rsqrt sqrt square tanh";
const BINARY: &str = "add sub mul div div_unsigned max min powf";
const OTHERS: &str = "copy fill select reduce map";

/// The ops that [`case`] takes in turn, without their dialect.
pub fn names() -> Vec<&'static str> {
    let ops = ide::Registry::builtin().dialect("linalg").unwrap().ops();
    let all = ops.map(|op| op.name.as_str().strip_prefix("linalg.").unwrap());
    let windowed = all.filter(|name| is_windowed(name)).sorted();
    let elementwise = [UNARY, BINARY, OTHERS].into_iter().flat_map(|names| names.split(' '));
    windowed.chain(PRODUCTS.iter().map(|&(name, _)| name)).chain(elementwise).collect()
}

pub fn case(seed: u64) -> Case {
    let names = names();
    let name = names[seed as usize % names.len()];
    let mut generator = Generator { program: Program::new(seed), inputs: Vec::new(), sizes: HashMap::new() };
    match PRODUCTS.iter().find(|(own, _)| *own == name) {
        Some((_, dimensions)) => generator.product(name, dimensions),
        None if is_windowed(name) => generator.windowed(name),
        None if OTHERS.split(' ').contains(&name) => generator.other(name),
        None => generator.elementwise(name),
    }
    Case { inputs: generator.inputs, body: generator.program.body }
}

struct Generator {
    program: Program<()>,
    inputs: Vec<Input>,
    sizes: HashMap<char, usize>,
}

/// The letters of an operand's dimensions, or `None` for a scalar; and its element type.
type Operand<'a> = (Option<&'a str>, &'a str);

impl Generator {
    fn product(&mut self, name: &str, dimensions: &str) {
        let mut operands = dimensions.split(',').map(str::to_owned).collect_vec();
        let mut attributes = String::new();
        if ["matmul", "batch_matmul", "batch_reduce_matmul", "contract"].contains(&name) {
            for input in &mut operands[..2] {
                if self.program.rng.bool() {
                    let last = input.pop().unwrap();
                    input.insert(input.len() - 1, last);
                }
            }
            let loops: String = "bmnk".chars().filter(|&letter| dimensions.contains(letter)).collect();
            // MLIR 22 ignores the `cast` of this one.
            let cast = if name == "batch_reduce_matmul" { "" } else { self.cast() };
            attributes = format!("{} {cast}", indexing_maps(&loops, &operands));
        }
        self.reduction(name, &attributes, [&operands[0], &operands[1], &operands[2]]);
    }

    /// A convolution or a pooling, whose name spells its layouts. `d`, `h` and `w` are the window's dimensions, `D`, `H`
    /// and `W` those of the output, and `X`, `Y` and `Z` those of the input.
    fn windowed(&mut self, name: &str) {
        let is_spatial = |letter: &char| "dhw".contains(*letter);
        let words = name.split('_').collect_vec();
        let layout_at = words.iter().position(|word| word.starts_with('n'));
        let image = layout_at.map_or_else(|| &"dhw"[3 - words[1][..1].parse::<usize>().unwrap()..], |at| words[at]);
        let window: String = image.chars().filter(is_spatial).collect();
        let filter = layout_at.filter(|_| words[0] != "pooling").map_or(window.as_str(), |at| words[at + 1]);
        let mut output: String =
            image.chars().map(|it| if is_spatial(&it) { it.to_ascii_uppercase() } else { it }).collect();
        if words[0] == "conv" {
            output = output.replace('c', "f");
        }
        output.extend(filter.matches('m'));

        let largest_factor = if layout_at.is_some() { 2 } else { 1 };
        let (mut input, mut strides, mut dilations) = (image.to_owned(), Vec::new(), Vec::new());
        for (letter, own) in window.chars().zip("XYZ".chars()) {
            let [stride, dilation] = [(); 2].map(|()| self.program.rng.usize(1..=largest_factor));
            let size = (self.size(letter.to_ascii_uppercase()) - 1) * stride + (self.size(letter) - 1) * dilation + 1;
            self.sizes.insert(own, size);
            input = input.replace(letter, &own.to_string());
            strides.push(stride);
            dilations.push(dilation);
        }
        let ty = shaped_type("tensor", &[window.len()], "i64");
        let factors = format!("{{strides = dense<{strides:?}> : {ty}, dilations = dense<{dilations:?}> : {ty}}}");
        self.reduction(name, if layout_at.is_some() { &factors } else { "" }, [&input, filter, &output]);
    }

    fn reduction(&mut self, name: &str, attributes: &str, [lhs, rhs, output]: [&str; 3]) {
        let is_quantized = name.ends_with("_q") || name.starts_with("quantized_");
        let choices = [("i8", "i32"), ("i32", "i32"), ("i8", "f32"), ("f32", "f32")];
        let (from, to) =
            self.program.choose(if is_quantized || name.ends_with("unsigned") { &choices[..2] } else { &choices });
        let mut inputs = vec![(Some(lhs), from), (Some(rhs), from)];
        if is_quantized {
            inputs.extend([(None, "i32"); 2]);
        }
        self.emit(&format!("linalg.{name} {attributes} OPERANDS -> RESULT"), &inputs, output, to);
    }

    /// The named op, or a `linalg.elementwise` of its kind whose first input may be transposed or broadcast.
    fn elementwise(&mut self, name: &str) {
        let arity = if UNARY.split(' ').contains(&name) { 1 } else { 2 };
        let element = match name {
            "div_unsigned" => "i32",
            _ if arity == 1 || name == "powf" => "f32",
            _ => self.program.choose(&["i32", "f32"]),
        };
        let mut operands = vec!["mn".to_owned(); arity + 1];
        let head = if self.program.rng.bool() {
            name.to_owned()
        } else {
            operands[0] = self.program.choose(&["mn", "nm", "n"]).to_owned();
            let sign = if element == "i32" { self.program.choose(&["_signed", "_unsigned"]) } else { "_signed" };
            let suffix = if ["max", "min"].contains(&name) { sign } else { "" };
            format!("elementwise kind=#linalg.elementwise_kind<{name}{suffix}> {}", indexing_maps("mn", &operands))
        };
        let inputs = operands[..arity].iter().map(|letters| (Some(letters.as_str()), element)).collect_vec();
        self.emit(&format!("linalg.{head} OPERANDS -> RESULT"), &inputs, "mn", element);
    }

    fn other(&mut self, name: &str) {
        let (matrix, to) = ((Some("mn"), "i32"), self.program.choose(&["i32", "f32"]));
        match name {
            "copy" => {
                let op = format!("linalg.copy {} OPERANDS -> RESULT", self.cast());
                self.emit(&op, &[(Some("mn"), "i8")], "mn", to);
            }
            "fill" => self.emit("linalg.fill OPERANDS -> RESULT", &[(None, to)], "mn", to),
            "select" => {
                self.emit("linalg.select OPERANDS -> RESULT", &[(Some("mn"), "i1"), matrix, matrix], "mn", "i32")
            }
            "reduce" => self.emit("linalg.reduce { arith.addi } OPERANDS dimensions = [0]", &[matrix], "n", "i32"),
            _ => self.emit("linalg.map { arith.subi } OPERANDS", &[matrix, matrix], "mn", "i32"),
        }
    }

    fn cast(&mut self) -> &'static str {
        self.program.choose(&["", "{cast = #linalg.type_fn<cast_unsigned>}"])
    }

    fn size(&mut self, letter: char) -> usize {
        let fresh = self.program.choose(&[1, 2, 2, 2, 3]);
        *self.sizes.entry(letter).or_insert(fresh)
    }

    fn shape(&mut self, letters: &str) -> Vec<usize> {
        letters.chars().map(|letter| self.size(letter)).collect()
    }

    /// A new input, as its name and type. No number is zero, so that any may be a divisor.
    fn input(&mut self, (letters, element): Operand<'_>) -> (String, String) {
        let shape = letters.map(|letters| self.shape(letters));
        let elements = literal(shape.as_deref().unwrap_or_default(), &mut || {
            let number = self.program.rng.i32(1..10) * self.program.choose(&[1, -1]);
            match element {
                "i1" => (number > 0).to_string(),
                "f32" => format!("{number}.5"),
                _ => number.to_string(),
            }
        });
        let (ty, literal) = match shape {
            Some(shape) => (shaped_type("tensor", &shape, element), format!("dense<{elements}>")),
            None => (element.to_owned(), elements),
        };
        let name = self.program.fresh_name();
        self.inputs.push(Input { name: name.clone(), ty: ty.clone(), literal });
        (name, ty)
    }

    /// Adds an op in which `OPERANDS` stands for `ins` and `outs`, and `RESULT` for the result type; and prints it.
    fn emit(&mut self, op: &str, inputs: &[Operand<'_>], output: &str, element: &str) {
        let (names, types): (Vec<_>, Vec<_>) = inputs.iter().map(|&operand| self.input(operand)).unzip();
        let (init, ty) = self.input((Some(output), element));
        let operands = format!("ins({} : {}) outs({init} : {ty})", names.join(", "), types.join(", "));
        let result = self.program.temporary(&op.replace("OPERANDS", &operands).replace("RESULT", &ty));
        let shape = self.shape(output);
        self.program.print_tensor(&result, &shape, element);
    }
}

fn is_windowed(name: &str) -> bool {
    name.contains("conv_") || name.starts_with("pooling_")
}

fn indexing_maps(loops: &str, operands: &[String]) -> String {
    let map =
        |letters: &String| format!("affine_map<({}) -> ({})>", loops.chars().join(", "), letters.chars().join(", "));
    format!("indexing_maps = [{}]", operands.iter().map(map).join(", "))
}
