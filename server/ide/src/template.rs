//! How an op is written, as text with holes. Snippets, signature help and hover all show it.

use ods::{OpDef, Part};
use syntax::Kind;

use crate::excerpt::Excerpt;

/// What follows an op's name. See [`asm::template`] for the notation of holes.
pub(crate) struct Template {
    pub def: &'static OpDef,
    pub pieces: Vec<Piece>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Piece {
    /// A word, or one character of punctuation or space.
    Literal(String),
    /// A value, block or symbol, with its sigil.
    Name(String),
    /// An attribute or anything else, by name.
    Hole(String),
    /// The types of the group of this name.
    Types(String),
    Body,
}

/// The common ops whose syntax is code, so that their definitions do not show it.
const HAND_WRITTEN: &[(&str, &str)] = &[
    ("affine.apply", "$map(%mapOperands)"),
    ("affine.for", "%i = $lower to $upper {$body}"),
    ("affine.load", "%memref[%indices] : $type(memref)"),
    ("affine.store", "%value, %memref[%indices] : $type(memref)"),
    ("arith.constant", "$value : $type(result)"),
    ("arith.select", "%condition, %true_value, %false_value : $type(true_value)"),
    ("func.func", "@name($arguments) -> ($results) {$body}"),
    ("gpu.func", "@name($arguments) kernel {$body}"),
    ("linalg.broadcast", "ins(%input : $type(input)) outs(%init : $type(init)) dimensions = [$dimensions]"),
    (
        "linalg.elementwise",
        "kind=#linalg.elementwise_kind<$kind> ins(%inputs : $type(inputs)) outs(%outputs : $type(outputs)) -> $type(outputs)",
    ),
    (
        "linalg.generic",
        "{indexing_maps = [$maps], iterator_types = [$iterators]} ins(%inputs : $type(inputs)) outs(%outputs : $type(outputs)) {$body} -> $type(outputs)",
    ),
    ("linalg.map", "{ $op } ins(%inputs : $type(inputs)) outs(%init : $type(init))"),
    ("linalg.reduce", "{ $op } ins(%inputs : $type(inputs)) outs(%inits : $type(inits)) dimensions = [$dimensions]"),
    ("linalg.transpose", "ins(%input : $type(input)) outs(%init : $type(init)) permutation = [$permutation]"),
    ("linalg.yield", "%values : $type(values)"),
    ("llvm.call", "@callee(%callee_operands) : ($type(callee_operands)) -> $type(result)"),
    ("llvm.func", "@name($arguments) {$body}"),
    ("scf.for", "%i = %lowerBound to %upperBound step %step {$body}"),
    ("scf.forall", "(%i) in (%dynamicUpperBound) {$body}"),
    ("scf.if", "%condition {$body}"),
    ("scf.parallel", "(%i) = (%lowerBound) to (%upperBound) step (%step) {$body}"),
    ("scf.while", "(%argument = %inits) : ($type(inits)) -> ($type(results)) {$body} do {$body}"),
    ("vector.transfer_read", "%base[%indices], %padding : $type(base), $type(vector)"),
    ("vector.transfer_write", "%valueToStore, %base[%indices] : $type(valueToStore), $type(base)"),
];

const STRUCTURED: &str = "ins(%inputs : $type(inputs)) outs(%outputs : $type(outputs)) -> $type(outputs)";

impl Template {
    /// The custom form, if the op has one and it is known.
    pub fn custom(def: &'static OpDef) -> Option<Template> {
        let listed = HAND_WRITTEN.iter().find(|(name, _)| *name == def.name).map(|(_, text)| (*text).to_owned());
        let by_convention = || match def.dialect() {
            "linalg" if def.has_trait("LinalgOp") => Some(STRUCTURED.to_owned()),
            // Its ops are written like the generic form without the parentheses.
            "tosa" if asm::has_custom_form(def) && def.regions.is_empty() => {
                Some(asm::generic_template(def)[1..].replacen(')', "", 1).replace("<{", "{").replace("}>", "}"))
            }
            _ => None,
        };
        Some(Template::parse(def, &listed.or_else(|| asm::template(def)).or_else(by_convention)?))
    }

    pub fn generic(def: &'static OpDef) -> Template {
        Template::parse(def, &asm::generic_template(def))
    }

    /// The template in the form that the excerpt's op is written in.
    pub fn of_written(excerpt: &Excerpt<'_>) -> Option<Template> {
        let def = ods::Defined::def(excerpt.op?)?;
        if excerpt.tokens().any(|token| Kind::of(token) == Kind::GenericOpName) {
            Some(Template::generic(def))
        } else {
            Template::custom(def)
        }
    }

    fn parse(def: &'static OpDef, mut text: &str) -> Template {
        let mut pieces = Vec::new();
        while let Some(first) = text.chars().next() {
            let is_word = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '.');
            let takes_word = is_word(first) || "%^@$".contains(first);
            let after_first = &text[first.len_utf8()..];
            let (token, rest) =
                text.split_at(text.len() - after_first.trim_start_matches(|next| takes_word && is_word(next)).len());
            text = rest;
            pieces.push(match (first, token, rest.strip_prefix('(').and_then(|rest| rest.split_once(')'))) {
                (_, "$type", Some((group, rest))) => {
                    text = rest;
                    Piece::Types(group.to_owned())
                }
                (_, "$body", _) => Piece::Body,
                ('$', ..) => Piece::Hole(token[1..].to_owned()),
                ('%' | '^' | '@', ..) => Piece::Name(token.to_owned()),
                _ => Piece::Literal(token.to_owned()),
            });
        }
        Template { def, pieces }
    }

    /// The operand group that the piece at `index` stands for.
    pub fn operand_group(&self, index: usize) -> Option<usize> {
        let Piece::Name(name) = self.pieces.get(index)? else { return None };
        let Part::Operand(group) = self.def.part(name.strip_prefix('%')?)? else { return None };
        Some(group)
    }

    /// Pairs each value that the excerpt's op mentions with the position of its hole, going by the literals around it.
    pub fn align<'e>(&self, excerpt: &'e Excerpt<'_>) -> Vec<(tree_sitter::Node<'e>, usize)> {
        let (mut next, mut aligned) = (0, Vec::new());
        let is_variadic = |index| self.operand_group(index).is_some_and(|group| self.def.operands[group].is_variable());
        let mut tokens = excerpt.tokens();
        tokens.find(|token| matches!(Kind::of(*token), Kind::OpName | Kind::GenericOpName));
        for token in tokens {
            let text = excerpt.text_of(token);
            let is_value_hole = |piece: &Piece| matches!(piece, Piece::Name(name) if name.starts_with('%'));
            if Kind::of(token) == Kind::ValueId {
                let Some(hole) = self.pieces[next..].iter().position(is_value_hole).map(|ahead| next + ahead) else {
                    continue;
                };
                aligned.push((token, hole));
                next = hole + usize::from(!is_variadic(hole));
            } else if text != "," {
                let ahead =
                    self.pieces[next..].iter().position(|piece| matches!(piece, Piece::Literal(own) if own == text));
                next += ahead.map_or(0, |ahead| ahead + 1);
            }
        }
        aligned
    }
}

impl Piece {
    /// The piece as people read it.
    pub fn label(&self) -> &str {
        match self {
            Piece::Literal(text) | Piece::Name(text) | Piece::Hole(text) => text,
            Piece::Types(_) => "type",
            Piece::Body => " … ",
        }
    }
}

#[cfg(test)]
mod tests {
    use ods::{Defined, Registry};

    use super::{HAND_WRITTEN, Piece, Template};

    #[test]
    fn listed_templates_name_their_ops_groups() {
        for (name, text) in HAND_WRITTEN {
            let def = Registry::builtin().op(name).and_then(|op| op.def()).expect(name);
            for piece in Template::parse(def, text).pieces {
                match piece {
                    Piece::Types(group) => assert!(def.part(&group).is_some(), "{name} has no {group}"),
                    Piece::Name(value) if value.starts_with('%') && !["%i", "%argument"].contains(&value.as_str()) => {
                        assert!(def.part(&value[1..]).is_some(), "{name} has no {value}");
                    }
                    _ => {}
                }
            }
        }
    }
}
