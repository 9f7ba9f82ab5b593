//! Builds the text of a random function.

use fastrand::Rng;

use super::{buffer_type, shaped_type};

/// A value, and what a generator needs to know of it.
#[derive(Clone)]
pub struct Named<T> {
    pub name: String,
    pub about: T,
}

pub struct Program<T> {
    pub rng: Rng,
    pub body: String,
    /// The values in scope, oldest first.
    pub values: Vec<Named<T>>,
    names: usize,
}

impl<T: Clone> Program<T> {
    pub fn new(seed: u64) -> Self {
        Program { rng: Rng::with_seed(seed), body: String::new(), values: Vec::new(), names: 0 }
    }

    pub fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    pub fn line(&mut self, text: &str) {
        self.body.extend(["  ", text, "\n"]);
    }

    /// Adds an op whose result the later ops do not pick.
    pub fn temporary(&mut self, op: &str) -> String {
        let name = self.fresh_name();
        self.line(&format!("{name} = {op}"));
        name
    }

    pub fn define(&mut self, op: &str, about: T) -> Named<T> {
        let value = Named { name: self.temporary(op), about };
        self.values.push(value.clone());
        value
    }

    pub fn print_tensor(&mut self, name: &str, shape: &[usize], element: &str) {
        let buffer = self.read_only_buffer(name, shape, element);
        self.print_buffer(&buffer, shape, element);
    }

    pub fn print_buffer(&mut self, name: &str, shape: &[usize], element: &str) {
        let unranked = format!("memref<*x{element}>");
        let cast = self.temporary(&format!("memref.cast {name} : {} to {unranked}", buffer_type(shape, element)));
        self.line(&format!("call @printMemref{}({cast}) : ({unranked}) -> ()", element.to_uppercase()));
    }

    pub fn read_only_buffer(&mut self, tensor: &str, shape: &[usize], element: &str) -> String {
        let types = format!("{} to {}", shaped_type("tensor", shape, element), buffer_type(shape, element));
        self.temporary(&format!("bufferization.to_buffer {tensor} read_only : {types}"))
    }

    /// A fitting value, most often a recent one, so that ops form the chains that patterns look for.
    pub fn pick(&mut self, fits: impl Fn(&T) -> bool) -> Option<Named<T>> {
        let fitting: Vec<_> = self.values.iter().rev().filter(|value| fits(&value.about)).collect();
        let reach = if self.rng.bool() { 1 } else { 4 };
        fitting.get(self.rng.usize(..fitting.len().clamp(1, reach))).copied().cloned()
    }

    pub fn choose<C: Copy>(&mut self, choices: &[C]) -> C {
        choices[self.rng.usize(..choices.len())]
    }
}
