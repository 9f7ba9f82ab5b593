//! Constants as a person wants to read them.

use std::cmp::Ordering;

use ir::{Attr, AttrKind, Dense, Float, Int, Module, Sign, Type};
use itertools::Itertools;

use crate::markdown::fenced;

/// About a screenful.
const MAX_CHARS: usize = 1200;
/// A list of more elements than this is cut in the middle of each dimension.
const MAX_ELEMENTS: usize = 64;
/// Wider integers are not written in decimal, which takes quadratic time.
const MAX_DECIMAL_BITS: u32 = 2048;

/// The elements of a shaped constant.
struct Elements {
    shape: &'static [i64],
    element: Type,
    data: Dense,
}

/// Markdown for a constant.
pub(super) fn describe(constant: &Attr, module: &Module) -> String {
    if let Some(elements) = Elements::of(constant, module) {
        return elements.describe();
    }
    let mut text = cut(&brief(constant, module, MAX_CHARS));
    if let AttrKind::Integer(value, ty) = constant.kind()
        && value.is_negative()
        && !ty.is_int(1)
        && !ty.is_unsigned_integer()
        && value.width() <= MAX_DECIMAL_BITS
    {
        text += &format!(
            "  (unsigned {}, 0x{})",
            value.to_decimal(Sign::Unsigned),
            value.to_hex().trim_start_matches("0x")
        );
    }
    fenced("text", &format!("= {text}"))
}

/// A constant on one line of at most `limit` characters.
pub(super) fn brief(constant: &Attr, module: &Module, limit: usize) -> String {
    let text = match (constant.kind(), Elements::of(constant, module)) {
        (_, Some(elements)) if elements.data.is_splat() => format!("all {}", elements.scalar(0)),
        (_, Some(elements)) => elements.nested(", "),
        (AttrKind::Integer(value, ty), _) => integer(value, *ty),
        (AttrKind::Float(value, _), _) => value.to_shortest_decimal(),
        _ => constant.to_string(),
    };
    cut_to(&text, limit)
}

pub(super) fn cut(text: &str) -> String {
    cut_to(text, MAX_CHARS)
}

fn cut_to(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn integer(value: &Int, ty: Type) -> String {
    match sign_of(ty) {
        _ if ty.is_int(1) => (!value.is_zero()).to_string(),
        sign if value.fits(MAX_DECIMAL_BITS, sign) => value.to_decimal(sign),
        sign => format!("an integer of {} bits", value.significant_bits(sign)),
    }
}

fn sign_of(ty: Type) -> Sign {
    if ty.is_unsigned_integer() || ty.is_int(1) { Sign::Unsigned } else { Sign::Signed }
}

impl Elements {
    fn of(constant: &Attr, module: &Module) -> Option<Elements> {
        let ty = constant.ty()?;
        let (shape, element) = (ty.static_shape()?, ty.element()?);
        let width = element.complex_element().unwrap_or(element).storage_width()?;
        let data = match constant.kind() {
            AttrKind::Dense(_, data) => data.clone(),
            AttrKind::DenseResource(_, key) if element.complex_element().is_none() => {
                let size = Dense::scalar_size(width).checked_mul(ty.element_count()? as usize)?;
                Dense::from_bytes(width, 1, module.blob(key).filter(|blob| blob.len() == size)?.to_vec())
            }
            _ => return None,
        };
        (!data.is_empty() && !shape.contains(&0)).then_some(Elements { shape, element, data })
    }

    fn describe(&self) -> String {
        let count = self.shape.iter().fold(1u128, |count, &size| count.saturating_mul(size as u128));
        if self.data.is_splat() && count > MAX_ELEMENTS as u128 / 8 {
            return format!(
                "{}\n\n{count} equal elements.",
                fenced("text", &format!("= all {}", cut(&self.scalar(0))))
            );
        }
        let listed = fenced("text", &cut(&format!("= {}", self.nested(",\n"))));
        match self.extremes().filter(|_| count > 1) {
            Some((min, max)) => format!("{listed}\n\n{count} elements, minimum {}, maximum {}.", cut(&min), cut(&max)),
            None => listed,
        }
    }

    /// Nested lists, with `separator` between the rows.
    fn nested(&self, separator: &str) -> String {
        let count = self.shape.iter().fold(1usize, |count, &size| count.saturating_mul(size as usize));
        let long_dimensions = self.shape.iter().filter(|&&size| size > 1).count();
        let edge = match long_dimensions {
            _ if count <= MAX_ELEMENTS => MAX_ELEMENTS,
            0 | 1 => 8,
            2 => 3,
            _ => 1,
        };
        let mut out = String::new();
        self.write(0, 0, edge, separator, &mut out);
        out
    }

    /// Writes the sublist number `index` of dimension `depth`, with `edge` entries at each end.
    fn write(&self, depth: usize, index: usize, edge: usize, separator: &str, out: &mut String) {
        let Some(&size) = self.shape.get(depth) else { return out.push_str(&self.scalar(index)) };
        let size = size as usize;
        let edge = if depth + 1 == self.shape.len() { edge.max(3) } else { edge };
        let shown = (0..edge.min(size)).map(Some).chain((size > 2 * edge).then_some(None));
        let between = match separator {
            ",\n" if depth + 1 < self.shape.len() => format!(",\n{}", " ".repeat(depth + 3)),
            _ => ", ".to_owned(),
        };
        out.push('[');
        for (position, entry) in shown.chain((size.saturating_sub(edge).max(edge)..size).map(Some)).enumerate() {
            if out.len() > 4 * MAX_CHARS {
                return;
            }
            out.push_str(if position > 0 { &between } else { "" });
            match entry {
                Some(entry) => {
                    self.write(depth + 1, index.wrapping_mul(size).wrapping_add(entry), edge, separator, out)
                }
                None => out.push('…'),
            }
        }
        out.push(']');
    }

    fn scalar(&self, index: usize) -> String {
        let index = if self.data.is_splat() { 0 } else { index };
        let part = |ty: Type, at: usize| match ty.float_kind() {
            Some(kind) => self.data.float(at, kind).to_shortest_decimal(),
            None => integer(&self.data.int(at), ty),
        };
        match self.element.complex_element() {
            Some(ty) => format!("({}, {})", part(ty, 2 * index), part(ty, 2 * index + 1)),
            None => part(self.element, index),
        }
    }

    /// The least and the greatest element. NaNs are left out.
    fn extremes(&self) -> Option<(String, String)> {
        if let Some(kind) = self.element.float_kind() {
            let numbers = self.data.floats(kind).filter(|value| !value.is_nan());
            let (min, max) =
                numbers.minmax_by(|a: &Float, b| a.compare(*b).unwrap_or(Ordering::Equal)).into_option()?;
            return Some((min.to_shortest_decimal(), max.to_shortest_decimal()));
        }
        let sign = Some(sign_of(self.element)).filter(|_| self.element.is_int_or_index())?;
        let (min, max) = self.data.ints().minmax_by(|a, b| a.compare(b, sign)).into_option()?;
        Some((integer(&min, self.element), integer(&max, self.element)))
    }
}
