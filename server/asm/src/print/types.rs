//! Types.

use ir::{Attr, DYNAMIC, Signedness, Type, TypeKind};

use super::alias::Key;
use super::{Printer, separated};
use crate::parametric::{self, Sort};

impl Printer {
    /// Writes a type.
    pub fn ty(&mut self, ty: Type) {
        self.aliased(|| Key::Type(ty), |printer| printer.type_in_place(ty));
    }

    /// Writes a dialect's type without its `!dialect.mnemonic` prefix, and any other type in full.
    pub fn stripped_type(&mut self, ty: Type) {
        let Some(instance) = ty.as_dialect() else { return self.ty(ty) };
        self.aliased(
            || Key::Type(ty),
            |printer| {
                let start = printer.position();
                parametric::print_body(printer, Sort::Type, instance);
                if printer.position() == start {
                    printer.type_in_place(ty);
                }
            },
        );
    }

    /// Writes a dialect's type from its mnemonic on, and any other type in full.
    pub fn type_without_dialect(&mut self, ty: Type) {
        let Some(instance) = ty.as_dialect() else { return self.ty(ty) };
        self.aliased(
            || Key::Type(ty),
            |printer| {
                printer.text(instance.name().split_once('.').map_or("", |(_, mnemonic)| mnemonic));
                parametric::print_body(printer, Sort::Type, instance);
            },
        );
    }

    /// Writes `type, type, …`.
    pub fn type_list(&mut self, types: impl IntoIterator<Item = Type>) {
        self.list(types, Self::ty);
    }

    /// Writes ` -> type` or ` -> (type, …)`.
    pub fn arrow_type_list(&mut self, types: impl IntoIterator<Item = Type>) {
        self.text(" -> ");
        let types: crate::TypeList = types.into_iter().collect();
        match types[..] {
            [only] if only.as_function().is_none() => self.ty(only),
            _ => self.delimited("(", types, ")", Self::ty),
        }
    }

    /// Writes [`Printer::arrow_type_list`] unless there are no types.
    pub fn optional_arrow_type_list(&mut self, types: impl IntoIterator<Item = Type>) {
        let mut types = types.into_iter().peekable();
        if types.peek().is_some() {
            self.arrow_type_list(types);
        }
    }

    /// Writes `(inputs) -> results`.
    pub fn functional_type(&mut self, inputs: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) {
        self.delimited("(", inputs, ")", Self::ty);
        self.arrow_type_list(results);
    }

    /// Writes a size, stride or offset, or `?` for a dynamic one.
    pub fn dimension(&mut self, size: i64) {
        if size == DYNAMIC { self.text("?") } else { self.integer(size) }
    }

    /// Writes `4x?`.
    pub fn bare_dimensions(&mut self, shape: &[i64]) {
        separated(self, shape.iter().copied(), "x", Self::dimension);
    }

    /// Writes `4x?x`.
    pub fn dimensions(&mut self, shape: &[i64]) {
        self.bare_dimensions(shape);
        if !shape.is_empty() {
            self.text("x");
        }
    }

    pub(super) fn type_in_place(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Integer(width, signedness) => {
                self.text(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.integer(*width);
            }
            TypeKind::Index => self.text("index"),
            TypeKind::Float(kind) => self.text(kind.keyword()),
            TypeKind::None => self.text("none"),
            TypeKind::Complex(element) => self.delimited("complex<", [*element], ">", Self::ty),
            TypeKind::Tuple(elements) => self.delimited("tuple<", elements.iter().copied(), ">", Self::ty),
            TypeKind::Function { inputs, results } => {
                self.functional_type(inputs.iter().copied(), results.iter().copied())
            }
            TypeKind::Dialect(instance) => parametric::print(self, Sort::Type, instance),
            TypeKind::Opaque(spelling) => self.spelling(spelling),
            TypeKind::Unknown => self.text("<<UNKNOWN TYPE>>"),
            _ => self.remembered_shaped_type(ty),
        }
    }

    fn remembered_shaped_type(&mut self, ty: Type) {
        if let Some(text) = self.type_texts.get(&ty) {
            return self.out.push_str(text);
        }
        let start = self.position();
        self.shaped_type(ty);
        let text = &self.out[start..];
        if text.len() < 256 && !text.contains(super::alias::MARK) {
            self.type_texts.insert(ty, text.into());
        }
    }

    fn shaped_type(&mut self, ty: Type) {
        self.text(match ty {
            _ if ty.is_tensor() => "tensor<",
            _ if ty.is_memref() => "memref<",
            _ => "vector<",
        });
        match ty.shape() {
            None => self.text("*x"),
            Some(shape) if ty.is_scalable() => {
                for (size, &is_scalable) in shape.iter().zip(ty.scalable_dims()) {
                    if is_scalable { write!(self, "[{size}]x") } else { write!(self, "{size}x") }
                }
            }
            Some(shape) => self.dimensions(shape),
        }
        self.ty(ty.element_or_self());
        self.shaped_type_suffix(ty.encoding(), Self::attr);
        self.shaped_type_suffix(ty.layout(), Self::attr_without_default_type);
        self.shaped_type_suffix(ty.memory_space(), Self::attr_without_default_type);
        self.text(">");
    }

    fn shaped_type_suffix(&mut self, attr: Option<&Attr>, print: fn(&mut Self, &Attr)) {
        if let Some(attr) = attr {
            self.text(", ");
            print(self, attr);
        }
    }
}
