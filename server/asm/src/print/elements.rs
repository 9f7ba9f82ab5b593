//! `dense`, `sparse`, `dense_resource` and `array`.

use std::sync::Arc;

use ir::{Attr, AttrKind, Dense, Type};

use super::Printer;
use crate::tensor_like;

/// Above this many elements, `dense` holds a hexadecimal string.
const MAX_LISTED: i64 = 100;

impl Printer {
    pub(super) fn elements_attr(&mut self, attr: &Attr) {
        match attr.kind() {
            AttrKind::DenseArray(element, values) => {
                self.text("array<");
                self.ty(*element);
                let open = if values.is_empty() { "" } else { ": " };
                self.delimited(open, values.ints(), ">", |printer, bits| printer.scalar(&bits, *element));
            }
            AttrKind::DenseResource(_, key) => {
                self.delimited("dense_resource<", [&**key], ">", Self::keyword_or_string);
                self.resource_keys.push(key.clone());
            }
            AttrKind::Sparse { indices, values, .. } => {
                self.text("sparse<");
                if indices.ty().and_then(Type::element_count) != Some(0) {
                    self.elements(indices, i64::MAX);
                    self.text(", ");
                    self.elements(values, MAX_LISTED);
                }
                self.text(">");
            }
            _ => self.delimited("dense<", [attr], ">", |printer, attr| printer.elements(attr, MAX_LISTED)),
        }
    }

    fn elements(&mut self, attr: &Attr, max_listed: i64) {
        match attr.kind() {
            AttrKind::Dense(ty, values) if tensor_like(*ty) != *ty => {
                self.elements(&Attr::dense(tensor_like(*ty), values.clone()), max_listed);
            }
            AttrKind::DenseStrings(ty, strings) => self.nested_lists(*ty, strings.len() == 1, |printer, index| {
                printer.string(strings.get(index).map_or(&[][..], |string| string));
            }),
            AttrKind::Dense(ty, values) if !values.is_splat() && ty.element_count() > Some(max_listed) => {
                self.hex_elements(*ty, values);
            }
            AttrKind::Dense(ty, values) => {
                let element = ty.element_or_self();
                self.nested_lists(*ty, values.is_splat(), |printer, index| match element.complex_element() {
                    None => printer.scalar(&values.int(index), element),
                    Some(part) => {
                        for (open, index) in [("(", 2 * index), (",", 2 * index + 1)] {
                            printer.text(open);
                            printer.scalar(&values.int(index), part);
                        }
                        printer.text(")");
                    }
                });
            }
            _ => {}
        }
    }

    fn nested_lists(&mut self, ty: Type, is_splat: bool, mut print: impl FnMut(&mut Self, usize)) {
        if is_splat {
            return print(self, 0);
        }
        let shape = ty.shape().unwrap_or_default();
        let count = ty.element_count().unwrap_or(0) as usize;
        // How many lists begin at an element, which is also how many end before it.
        let boundaries = |index: usize| {
            let sizes = shape.iter().rev().scan(1, |size, &dimension| {
                *size *= dimension as usize;
                Some(*size)
            });
            sizes.take_while(|&size| index.is_multiple_of(size)).count()
        };
        self.list(0..count, |printer, index| {
            printer.out.extend(std::iter::repeat_n('[', boundaries(index)));
            print(printer, index);
            printer.out.extend(std::iter::repeat_n(']', boundaries(index + 1)));
        });
    }

    fn hex_elements(&mut self, ty: Type, values: &Dense) {
        if ty.element_or_self().width() != Some(1) {
            return self.hex_string(&[], values.shared_bytes());
        }
        let packed = values.bytes().chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit));
        self.hex_string(&[], Arc::new(packed.collect()));
    }

    pub(super) fn hex_string(&mut self, prefix: &[u8], bytes: Arc<Vec<u8>>) {
        write!(self, "\"0x{}", faster_hex::hex_string_upper(prefix));
        self.hex_digits(bytes);
        self.text("\"");
    }
}
