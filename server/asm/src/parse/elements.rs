//! `dense`, `sparse`, `dense_resource` and `array`.
//!
//! The type follows the elements, so they are read twice: first for their shape, then for their values.

use std::fmt::Display;
use std::ops::Range;

use ir::{Attr, AttrKind, Code, Dense, Failure, Int, Type};
use itertools::Itertools;

use super::literal::{Number, decode_hex};
use super::types::is_foreign_number;
use super::{Delimiter, Parse, Parser};
use crate::tensor_like;

/// What the first reading learns of a literal.
#[derive(Default)]
struct Outline {
    span: Range<usize>,
    /// Empty for a literal without square brackets.
    shape: Vec<i64>,
    scalars: usize,
    /// The contents, if the whole literal is one string.
    lone_string: Option<Range<usize>>,
}

impl Parser<'_> {
    /// Reads `[1, 2]` as the dense array of `element`.
    pub fn stripped_dense_array(&mut self, element: Type) -> Parse<Attr> {
        let width = element.storage_width().unwrap_or(64);
        self.expect("[")?;
        let scalar = |parser: &mut Self| match element.float_kind() {
            Some(kind) => parser.float(kind).map(ir::Float::bitcast),
            None => parser.integer_of(width).map(|value| Int::new(width, value)),
        };
        let values = if self.at("]") { Vec::new() } else { self.list(Delimiter::None, scalar)? };
        self.expect("]")?;
        Ok(Attr::new(AttrKind::DenseArray(element, Dense::array(width, values))))
    }

    pub(super) fn dense_array(&mut self) -> Parse<Attr> {
        let keyword = self.position;
        self.skip_token();
        self.expect_or("<", "expected '<' after 'array'")?;
        let start = self.position;
        let element = self.ty()?;
        if is_foreign_number(element) {
            if self.eat(":") {
                Delimiter::None.each(self, "", |parser| parser.outline_scalar(&mut 0))?;
            }
            self.expect_or(">", "expected '>' to close an array attribute")?;
            return Ok(self.opaque_literal(self.span_from(keyword), None));
        }
        let Some(width) = element.width() else {
            return Err(invalid(
                self.span_from(start),
                format_args!("expected integer or float type, got: '{element}'"),
            ));
        };
        if width % 8 != 0 && width != 1 {
            return Err(invalid(self.span_from(start), "element type bitwidth must be a multiple of 8"));
        }
        let mut bytes = Vec::new();
        if !self.eat(">") {
            self.expect_or(":", "expected ':' after dense array type")?;
            Delimiter::None
                .each(self, "", |parser| parser.array_scalar(element).map(|bits| bits.write_le_bytes(&mut bytes)))?;
            self.expect_or(">", "expected '>' to close an array attribute")?;
        }
        Ok(Attr::new(AttrKind::DenseArray(element, Dense::array_from_bytes(width, bytes))))
    }

    fn array_scalar(&mut self, element: Type) -> Parse<Int> {
        let is_negative = self.eat("-");
        if let Some(kind) = element.float_kind() {
            let number = self.number(is_negative).ok_or_else(|| self.unexpected("expected floating point literal"))?;
            return Ok(number.to_float(kind)?.bitcast());
        }
        if let Some(value) = self.bool_scalar(element)? {
            return Ok(value);
        }
        if self.at_integer() && element.width() == Some(1) {
            return Err(self.unexpected("expected 'true' or 'false' values for i1 type"));
        }
        let number = self.at_integer().then(|| self.number(is_negative)).flatten();
        let number = number.ok_or_else(|| self.unexpected("expected integer literal"))?;
        number.to_int(element).ok_or_else(|| invalid(number.span(), "integer constant out of range"))
    }

    fn bool_scalar(&mut self, element: Type) -> Parse<Option<Int>> {
        let start = self.position;
        match self.optional_bool() {
            Some(_) if element.width() != Some(1) => {
                Err(invalid(self.span_from(start), "expected i1 type for 'true' or 'false' values"))
            }
            value => Ok(value.map(Int::from_bool)),
        }
    }

    pub(super) fn dense(&mut self, ty: Option<Type>) -> Parse<Attr> {
        let keyword = self.token_span();
        self.skip_token();
        self.expect_or("<", "expected '<' after 'dense'")?;
        let outline = if self.at(">") { Outline::default() } else { self.outline()? };
        self.expect(">")?;
        let literal = self.span_from(keyword.start);
        let ty = self.elements_type(keyword.clone(), ty)?;
        if self.is_opaque_elements(keyword.clone(), &outline, tensor_like(ty))? {
            return Ok(self.opaque_literal(literal, Some(ty)));
        }
        let elements = self.elements(keyword, &outline, tensor_like(ty))?;
        Ok(match elements.as_dense().filter(|_| ty.as_dialect().is_some()) {
            Some(values) => Attr::dense(ty, values.clone()),
            None => elements,
        })
    }

    pub(super) fn dense_resource(&mut self, ty: Option<Type>) -> Parse<Attr> {
        self.skip_token();
        self.expect_or("<", "expected '<' after 'dense_resource'")?;
        let key = self.resource_key()?;
        self.expect(">")?;
        let start = self.position;
        let ty = ty.map_or_else(|| self.colon_type(), Ok)?;
        if !tensor_like(ty).is_shaped() && !is_foreign_shaped(ty) {
            return Err(invalid(self.span_from(start), "`dense_resource` expected a shaped type"));
        }
        Ok(Attr::new(AttrKind::DenseResource(ty, key)))
    }

    pub(super) fn sparse(&mut self, ty: Option<Type>) -> Parse<Attr> {
        let keyword = self.token_span();
        self.skip_token();
        self.expect_or("<", "Expected '<' after 'sparse'")?;
        let mut outlines = None;
        if !self.at(">") {
            let indices = self.outline()?;
            self.expect(",")?;
            outlines = Some((indices, self.outline()?));
        }
        self.expect(">")?;
        let literal = self.span_from(keyword.start);
        let ty = self.elements_type(keyword.clone(), ty)?;
        if !ty.is_shaped() {
            return Ok(self.opaque_literal(literal, Some(ty)));
        }
        let shape = ty.shape().unwrap_or_default();
        let count = i64::from(outlines.is_some());
        let (indices, values) = outlines.unwrap_or_default();
        let index_shape =
            if indices.shape.is_empty() { vec![count, shape.len() as i64] } else { indices.shape.clone() };
        let value_shape = if values.shape.is_empty() { &index_shape[..1] } else { &values.shape };
        let indices = self.elements(keyword.clone(), &indices, Type::tensor(&index_shape, Type::int(64)))?;
        let value_type = Type::tensor(value_shape, ty.element_or_self());
        let is_opaque = self.is_opaque_elements(keyword.clone(), &values, value_type)?;
        let values = (!is_opaque).then(|| self.elements(keyword.clone(), &values, value_type)).transpose()?;
        check_sparse(ty, &indices, &index_shape, value_shape).map_err(|message| invalid(keyword, message))?;
        Ok(match values {
            Some(values) => Attr::new(AttrKind::Sparse { ty, indices, values }),
            None => self.opaque_literal(literal, Some(ty)),
        })
    }

    fn elements_type(&mut self, keyword: Range<usize>, given: Option<Type>) -> Parse<Type> {
        let ty = given.map_or_else(|| self.colon_type(), Ok)?;
        match ty {
            _ if ty.is_unknown() => Err(invalid(keyword, "the type of the elements is broken").silenced()),
            _ if is_foreign_shaped(ty) || tensor_like(ty).static_shape().is_some() => Ok(ty),
            _ if ty.is_shaped() => Err(invalid(keyword, "elements literal type must have static shape")),
            _ => Err(invalid(keyword, "elements literal must be a shaped type")),
        }
    }

    fn outline(&mut self) -> Parse<Outline> {
        let mut outline = Outline::default();
        let start = self.position;
        let is_string = self.peek() == b'"';
        outline.shape = self.outline_element(&mut outline.scalars)?;
        outline.shape.reverse();
        outline.span = self.span_from(start);
        outline.lone_string = is_string.then(|| start + 1..self.last_end - 1);
        Ok(outline)
    }

    /// The shape of an element or a list of them, innermost dimension first.
    fn outline_element(&mut self, scalars: &mut usize) -> Parse<Vec<i64>> {
        if !self.at("[") {
            return self.outline_scalar(scalars).map(|()| Vec::new());
        }
        let (mut shape, mut size) = (Vec::new(), 0);
        self.nested(|parser| {
            Delimiter::Square.each(parser, "", |parser| {
                let inner = parser.outline_element(scalars)?;
                if size == 0 {
                    shape = inner;
                } else if inner.len() != shape.len() || !inner.iter().eq(&shape) {
                    return Err(
                        parser.unexpected("tensor literal is invalid; ranks are not consistent between elements")
                    );
                }
                size += 1;
                Ok(())
            })
        })?;
        shape.push(size);
        Ok(shape)
    }

    fn outline_scalar(&mut self, scalars: &mut usize) -> Parse {
        if self.eat("(") {
            return self.nested(|parser| {
                parser.outline_scalar(scalars)?;
                parser.expect_or(",", "expected ',' between complex elements")?;
                parser.outline_scalar(scalars)?;
                parser.expect_or(")", "expected ')' after complex elements")
            });
        }
        *scalars += 1;
        let is_negative = self.eat("-");
        match self.number(is_negative) {
            Some(_) => Ok(()),
            None if is_negative => Err(self.unexpected("expected integer or floating point literal")),
            None if self.optional_bool().is_some() || self.optional_bytes()?.is_some() => Ok(()),
            None => Err(self.unexpected("expected element literal of primitive type")),
        }
    }

    /// Whether only a dialect knows what the elements mean. Their shape is still checked, if the type's is known.
    fn is_opaque_elements(&self, keyword: Range<usize>, outline: &Outline, ty: Type) -> Parse<bool> {
        let Some(shape) = ty.shape() else { return Ok(true) };
        let (scalar, parts) = scalar_and_parts(ty);
        if !is_foreign_number(scalar) {
            return Ok(false);
        }
        // Strings are elements of any type, but a lone hexadecimal one may also hold the bytes of all elements.
        let written = &self.text[outline.span.clone()];
        if written.contains('"') {
            return Ok(written.starts_with("\"0x"));
        }
        check_outline(outline, ty, shape, parts).map(|()| true).map_err(|message| invalid(keyword, message))
    }

    fn elements(&mut self, keyword: Range<usize>, outline: &Outline, ty: Type) -> Parse<Attr> {
        let (shape, (scalar, parts)) = (ty.shape().unwrap_or_default(), scalar_and_parts(ty));
        if let (Some(string), Some(width)) = (outline.lone_string.clone(), scalar.storage_width()) {
            let bytes = decode_hex(&self.text.as_bytes()[string]);
            let bytes = bytes
                .ok_or_else(|| invalid(keyword.clone(), "expected string containing hex digits starting with `0x`"))?;
            let bytes = hex_elements(bytes, ty, width, parts).ok_or_else(|| {
                invalid(keyword, format_args!("elements hex data size is invalid for provided type: '{ty}'"))
            })?;
            return Ok(Attr::dense(ty, Dense::from_bytes(width, parts, bytes)));
        }
        check_outline(outline, ty, shape, parts).map_err(|message| invalid(keyword.clone(), message))?;
        let resume = self.last_end;
        self.seek(outline.span.start);
        let attr = match scalar.storage_width() {
            Some(width) => self.numeric_elements(outline.scalars, scalar, width).map(|mut bytes| {
                // MLIR lets parentheses pair up scalars that are not complex.
                let wanted = ty.element_count().unwrap_or(0).max(1) as usize;
                bytes.truncate(wanted.saturating_mul(parts * Dense::scalar_size(width)));
                Attr::dense(ty, Dense::from_bytes(width, parts, bytes))
            }),
            None => self.string_elements(keyword, outline.scalars, ty),
        };
        self.seek(resume);
        attr
    }

    fn skip_to_scalar(&mut self) {
        while matches!(self.peek(), b',' | b'[' | b']' | b'(' | b')') {
            self.advance_to(self.position + 1);
        }
    }

    fn numeric_elements(&mut self, count: usize, scalar: Type, width: u32) -> Parse<Vec<u8>> {
        const MAX_BYTES: usize = 1 << 32;
        let size = count.saturating_mul(Dense::scalar_size(width));
        if size > MAX_BYTES {
            return Err(self.unexpected("elements take more than the limit of 4 GiB").code(Code::Limit));
        }
        let mut bytes = Vec::with_capacity(size);
        for _ in 0..count {
            self.skip_to_scalar();
            let is_negative = self.eat("-");
            let bits = match (self.number(is_negative), scalar.float_kind()) {
                (Some(number), Some(kind)) => number.to_float(kind)?.bitcast(),
                (Some(number), None) => integer_element(number, scalar)?,
                (None, Some(_)) => return Err(self.unexpected("expected floating point literal")),
                (None, None) => self
                    .bool_scalar(scalar)?
                    .ok_or_else(|| self.unexpected("integer constant out of range for type"))?,
            };
            bits.write_le_bytes(&mut bytes);
        }
        Ok(bytes)
    }

    fn string_elements(&mut self, keyword: Range<usize>, count: usize, ty: Type) -> Parse<Attr> {
        let mut strings: Vec<Box<[u8]>> = Vec::with_capacity(count);
        for _ in 0..count {
            self.skip_to_scalar();
            self.eat("-");
            let string = self.optional_bytes()?;
            let not_string = || invalid(keyword.clone(), format_args!("expected string token, got {}", self.token()));
            strings.push(string.ok_or_else(not_string)?.into());
        }
        if strings.iter().all_equal() {
            strings.truncate(1);
        }
        Ok(Attr::new(AttrKind::DenseStrings(ty, strings.into())))
    }
}

fn invalid(span: Range<usize>, message: impl Display) -> Failure {
    Failure::syntax(span, message).code(Code::InvalidAttribute)
}

/// Whether this may be a dialect's own shaped type, with a shape that is not known here.
fn is_foreign_shaped(ty: Type) -> bool {
    ty.is_opaque() || ods::type_implements(tensor_like(ty), "ShapedType")
}

/// The type of the scalars in a shaped type, and how many of them make an element.
fn scalar_and_parts(ty: Type) -> (Type, usize) {
    let element = ty.element_or_self();
    element.complex_element().map_or((element, 1), |part| (part, 2))
}

fn integer_element(number: Number<'_>, ty: Type) -> Parse<Int> {
    if number.is_negative && ty.is_unsigned_integer() {
        return Err(invalid(number.span(), "expected unsigned integer elements, but parsed negative value"));
    }
    if number.is_float {
        return Err(invalid(number.span(), "expected integer elements, but parsed floating-point"));
    }
    number.to_int(ty).ok_or_else(|| invalid(number.span(), "integer constant out of range for type"))
}

fn check_outline(outline: &Outline, ty: Type, shape: &[i64], parts: usize) -> Result<(), String> {
    if !outline.shape.is_empty() && outline.shape != shape {
        let (written, shape) = (outline.shape.iter().format(", "), shape.iter().format(", "));
        return Err(format!("inferred shape of elements literal ([{written}]) does not match type ([{shape}])"));
    }
    let (parsed, count) = (outline.scalars, ty.element_count().unwrap_or(i64::MAX));
    if parsed == 0 && count != 0 {
        return Err(format!("parsed zero elements, but type ('{ty}') expected at least 1"));
    }
    let is_splat = outline.shape.is_empty() && parsed > 0;
    let (expected, of) = if is_splat { (2, ty.element_or_self()) } else { (count.saturating_mul(2), ty) };
    if parts == 2 && parsed as i64 != expected {
        return Err(format!("parsed {parsed} elements, but type ('{of}') expected {expected} elements"));
    }
    if parts == 1 && parsed > 1 && parsed as i64 != count {
        return Err(format!("parsed {parsed} elements, but type ('{ty}') expected {count} elements"));
    }
    Ok(())
}

/// The bytes of one element or of all, from a hexadecimal payload. That packs `i1` elements eight to a byte.
fn hex_elements(mut bytes: Vec<u8>, ty: Type, width: u32, parts: usize) -> Option<Vec<u8>> {
    let count = ty.element_count().and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX);
    if width == 1 && parts == 1 {
        return match bytes[..] {
            [byte @ (0 | 0xff)] => Some(vec![byte & 1]),
            _ => (bytes.len() == count.div_ceil(8))
                .then(|| (0..count).map(|bit| bytes[bit / 8] >> (bit % 8) & 1).collect()),
        };
    }
    let size = Dense::scalar_size(width);
    if bytes.len() != size * parts && Some(bytes.len()) != count.checked_mul(size * parts) {
        return None;
    }
    if !width.is_multiple_of(8) {
        bytes.iter_mut().skip(size - 1).step_by(size).for_each(|top| *top &= (1 << (width % 8)) - 1);
    }
    Some(bytes)
}

fn check_sparse(ty: Type, indices: &Attr, index_shape: &[i64], value_shape: &[i64]) -> Result<(), String> {
    let shape = ty.shape().unwrap_or_default();
    let [count] = *value_shape else { return Err("expected 1-d tensor for sparse element values".into()) };
    if index_shape != [count, shape.len() as i64] && !(shape.len() == 1 && index_shape == [count]) {
        let [shape, indices, values] = [shape, index_shape, value_shape].map(|shape| shape.iter().format(", "));
        return Err(format!(
            "expected shape ([{shape}]); inferred shape of indices literal ([{indices}]); inferred shape of values literal ([{values}])"
        ));
    }
    let Some(indices) = indices.as_dense() else { return Ok(()) };
    for row in 0..count as usize {
        let index = (0..shape.len()).map(|axis| indices.int(row * shape.len() + axis).to_u64().unwrap_or(u64::MAX));
        if index.clone().zip(shape).any(|(position, &size)| position >= size as u64) {
            let index = index.format(", ");
            return Err(format!(
                "sparse index #{row} is not contained within the value shape, with index=[{index}], and type='{ty}'"
            ));
        }
    }
    Ok(())
}
