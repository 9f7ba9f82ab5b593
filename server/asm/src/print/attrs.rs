//! Attributes and locations.

use ir::{Attr, AttrKind, Float, FloatKind, Int, Location, Name, Sign, Type};

use super::alias::Key;
use super::{Printer, separated};
use crate::parametric::{self, Sort};

/// When an attribute is followed by `: type`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeSuffix {
    Always,
    /// Not where `i64` or `f64` goes without saying.
    UnlessDefault,
    Never,
}

impl Printer {
    /// Writes an attribute.
    pub fn attr(&mut self, attr: &Attr) {
        self.attr_with(attr, TypeSuffix::Always);
    }

    /// Writes `open`, an attribute and `close`, if there is an attribute.
    pub fn attr_in(&mut self, open: &str, attr: Option<&Attr>, close: &str) {
        if attr.is_some() {
            self.delimited(open, attr, close, Self::attr);
        }
    }

    /// Writes an attribute without its `: type`.
    pub fn attr_without_type(&mut self, attr: &Attr) {
        self.attr_with(attr, TypeSuffix::Never);
    }

    /// Writes an attribute, without `: i64` or `: f64`.
    pub fn attr_without_default_type(&mut self, attr: &Attr) {
        self.attr_with(attr, TypeSuffix::UnlessDefault);
    }

    /// Writes a dialect's attribute without its `#dialect.mnemonic` prefix, a dense array as `[1, 2]`, and any other
    /// attribute in full.
    pub fn stripped_attr(&mut self, attr: &Attr) {
        self.aliased(
            || Key::Attr(attr.clone()),
            |printer| {
                let start = printer.position();
                match attr.kind() {
                    AttrKind::Dialect(instance) => parametric::print_body(printer, Sort::Attr, instance),
                    AttrKind::DenseArray(element, values) => {
                        printer.delimited("[", values.ints(), "]", |printer, bits| printer.scalar(&bits, *element));
                    }
                    _ => {}
                }
                if printer.position() == start {
                    printer.attr_in_place(attr, TypeSuffix::Always);
                }
            },
        );
    }

    /// Writes `{name = attribute, …}`.
    pub fn dictionary<'a>(&mut self, entries: impl IntoIterator<Item = &'a (Name, Attr)>) {
        self.delimited("{", entries, "}", |printer, (name, value)| {
            printer.keyword_or_string(name);
            if !value.is_unit() {
                printer.text(" = ");
                printer.attr(value);
            }
        });
    }

    /// Writes a space and a dictionary, unless there are no entries.
    pub fn optional_dictionary<'a>(&mut self, entries: impl IntoIterator<Item = &'a (Name, Attr)>) {
        let mut entries = entries.into_iter().peekable();
        if entries.peek().is_some() {
            self.text(" ");
            self.dictionary(entries);
        }
    }

    /// Writes a float in decimal if that reads back exactly, and else its bits. Returns whether it was decimal.
    pub fn float(&mut self, value: Float) -> bool {
        let literal = value.to_literal();
        let is_decimal = literal.is_some();
        self.text(&literal.unwrap_or_else(|| value.bitcast().to_hex()));
        is_decimal
    }

    /// Writes the ` loc(…)` of a block's argument, which is never an alias as a whole.
    pub fn argument_location(&mut self, location: &Attr) {
        let start = self.position();
        // MLIR defines the alias all the same.
        self.location(location);
        self.take_from(start);
        self.text(" loc(");
        match location.as_location() {
            Some(builtin) => self.location_in_place(builtin),
            None => self.attr_in_place(location, TypeSuffix::Always),
        }
        self.text(")");
    }

    /// Writes the value of an integer, index or float type that has these bits.
    pub(super) fn scalar(&mut self, bits: &Int, ty: Type) {
        if let Some(kind) = ty.float_kind() {
            self.float(Float::from_bits(kind, bits.to_u128().unwrap_or(0)));
        } else if ty.width() == Some(1) {
            self.text(if bits.is_zero() { "false" } else { "true" });
        } else {
            self.int(bits, ty);
        }
    }

    fn int(&mut self, value: &Int, ty: Type) {
        match value.to_i64() {
            Some(small) if small >= 0 || !ty.is_unsigned_integer() => self.integer(small),
            _ => self.text(&value.to_decimal(if ty.is_unsigned_integer() { Sign::Unsigned } else { Sign::Signed })),
        }
    }

    fn attr_with(&mut self, attr: &Attr, suffix: TypeSuffix) {
        self.aliased(|| Key::Attr(attr.clone()), |printer| printer.attr_in_place(attr, suffix));
    }

    pub(super) fn attr_in_place(&mut self, attr: &Attr, suffix: TypeSuffix) {
        let mut has_default_type = false;
        match attr.kind() {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Integer(value, ty) if ty.is_int(1) => return self.scalar(value, *ty),
            AttrKind::Integer(value, ty) => {
                self.int(value, *ty);
                has_default_type = ty.is_int(64);
            }
            AttrKind::Float(value, _) => has_default_type = self.float(*value) && value.kind() == FloatKind::F64,
            AttrKind::String(bytes, _) => self.string(bytes),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(elements) => self.delimited("[", elements, "]", Self::attr_without_default_type),
            AttrKind::Dictionary(entries) => self.dictionary(entries),
            AttrKind::SymbolRef(path) => separated(self, path, "::", |printer, name| printer.symbol_name(name)),
            AttrKind::AffineMap(map) => self.delimited("affine_map<", [map], ">", Self::display),
            AttrKind::IntegerSet(set) => self.delimited("affine_set<", [set], ">", Self::display),
            AttrKind::Strided { offset, strides } => {
                self.delimited("strided<[", strides.iter().copied(), "]", Self::dimension);
                if *offset != 0 {
                    self.text(", offset: ");
                    self.dimension(*offset);
                }
                self.text(">");
            }
            AttrKind::Distinct(id, referenced) => {
                self.delimited("distinct[", [*id], "]", Self::distinct_id);
                self.delimited("<", Some(referenced).filter(|attr| !attr.is_unit()), ">", Self::attr);
            }
            AttrKind::Location(location) => self.delimited("loc(", [location], ")", Self::location_in_place),
            AttrKind::Dialect(instance) => parametric::print(self, Sort::Attr, instance),
            AttrKind::Opaque(spelling, _) => self.spelling(spelling),
            _ => self.elements_attr(attr),
        }
        if suffix == TypeSuffix::Never || (suffix == TypeSuffix::UnlessDefault && has_default_type) {
            return;
        }
        let ty = attr.as_dialect().map_or_else(|| attr.ty(), parametric::self_type);
        if let Some(ty) = ty.filter(|&ty| ty != Type::none()) {
            self.text(" : ");
            self.ty(ty);
        }
    }

    /// Writes what stands inside `loc(…)`.
    pub(super) fn location(&mut self, attr: &Attr) {
        match attr.as_location() {
            Some(location) => self.aliased(|| Key::Attr(attr.clone()), |printer| printer.location_in_place(location)),
            None => self.attr(attr),
        }
    }

    fn location_in_place(&mut self, location: &Location) {
        match location {
            Location::Unknown => self.text("unknown"),
            Location::File { file, line, column, end } => {
                let column = column.unwrap_or(0);
                self.string(&**file);
                write!(self, ":{line}:{column}");
                match *end {
                    Some((end_line, end_column)) if end_line != *line => write!(self, " to {end_line}:{end_column}"),
                    Some((_, end_column)) if end_column != column => write!(self, " to :{end_column}"),
                    _ => {}
                }
            }
            Location::Name(name, child) => {
                self.string(&**name);
                if child.is_some() {
                    self.delimited("(", child, ")", Self::location);
                }
            }
            Location::CallSite { callee, caller } => {
                self.delimited("callsite(", [callee], " at ", Self::location);
                self.delimited("", [caller], ")", Self::location);
            }
            Location::Fused { locations, metadata } => {
                self.text("fused");
                if metadata.is_some() {
                    self.delimited("<", metadata, ">", Self::attr);
                }
                self.delimited("[", locations, "]", Self::location);
            }
            Location::Deferred(name) => write!(self, "#{name}"),
        }
    }
}
