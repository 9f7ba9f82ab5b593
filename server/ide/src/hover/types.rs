//! Hover on a type: how many elements and bytes it has. On a dialect's type or attribute: its documentation.

use std::ops::Range;

use asm::Parser;
use ir::Type;
use syntax::Kind;

use super::{code, paragraphs};
use crate::{Unit, excerpt::Excerpt};

pub(super) fn hover(unit: Unit<'_>, offset: usize) -> Option<(Range<usize>, String)> {
    let (excerpt, environment) = (Excerpt::around(unit, offset), unit.program.environment());
    let nodes = excerpt.nodes_at(offset);
    let token = nodes.first().filter(|token| offset <= excerpt.span(**token).end)?;
    if Kind::of(*token) == Kind::AttributeId {
        let def = environment.registry.attr_def(&excerpt.text_of(*token)[1..])?;
        return Some((excerpt.span(*token), paragraphs([code(&format!("#{}", def.name)), def.docs.summary.clone()])));
    }
    // The element of `tensor<4xf32>` stands for the whole.
    let is_type = |node: &&tree_sitter::Node<'_>| matches!(Kind::of(**node), Kind::BuiltinType | Kind::DialectType);
    let node = nodes.iter().filter(is_type).take(2).last()?;
    let span = excerpt.span(*node);
    let ty =
        Parser::within(excerpt.text_of(*node), environment, span.start, 0).ty().ok().filter(|ty| !ty.is_unknown())?;
    let summary = ty.as_dialect().and_then(|own| ods::parametric_def(own.info())).map(|def| def.docs.summary.clone());
    Some((span, paragraphs([code(&ty.to_string()), summary.unwrap_or_default(), facts(ty)])))
}

/// The rank, the number of elements and the size, as far as they are known.
pub(super) fn facts(ty: Type) -> String {
    let element = ty.element_or_self();
    let bits = element.width().or_else(|| Some(2 * element.complex_element()?.width()?));
    let Some(rank) = ty.rank() else {
        return bits.filter(|_| !ty.is_shaped()).map(|bits| counted(bits.into(), "bit")).unwrap_or_default();
    };
    let Some(count) = ty.element_count().and_then(|count| u128::try_from(count).ok()) else {
        return format!("Rank {rank}, dynamic size");
    };
    let bytes = bits.map(|bits| (count * u128::from(bits)).div_ceil(8));
    let size = bytes.map(|bytes| format!(", {}{}", counted(bytes, "byte"), in_larger_unit(bytes))).unwrap_or_default();
    format!("Rank {rank}, {}{size}{}", counted(count, "element"), if ty.is_scalable() { ", times vscale" } else { "" })
}

fn counted(count: u128, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn in_larger_unit(bytes: u128) -> String {
    let mut units = ["KiB", "MiB", "GiB", "TiB"].into_iter().zip([10, 20, 30, 40]);
    let unit = units.rfind(|&(_, shift)| bytes >> shift > 0);
    unit.map(|(name, shift)| format!(" ({:.1} {name})", bytes as f64 / (1u64 << shift) as f64)).unwrap_or_default()
}
