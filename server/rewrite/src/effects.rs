//! What running an op may do besides computing its results.

use ir::{Op, Traits};
use ods::{EffectKind, OpDef, Part};

use crate::{fold::is_needed, hooks::Rules};

/// A summary of effects on memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: bool,
    /// It allocates the memory that its own results refer to.
    pub allocates: bool,
    /// It writes, frees, or does anything else that can be observed.
    pub writes: bool,
}

impl Effects {
    pub const NONE: Effects = Effects { reads: false, allocates: false, writes: false };
    pub const READS: Effects = Effects { reads: true, ..Effects::NONE };
    pub const UNKNOWN: Effects = Effects { reads: true, allocates: true, writes: true };

    /// The effects of an op and of the ops that it runs.
    pub fn of(op: Op<'_>) -> Effects {
        let mut all = Effects::NONE;
        nested_all(op, |op| {
            let (own, enters) = Effects::own(op);
            all.reads |= own.reads;
            all.allocates |= own.allocates;
            all.writes |= own.writes;
            (all != Effects::UNKNOWN).then_some(enters)
        });
        all
    }

    /// The effects that a definition declares, if it does.
    pub(crate) fn declared(def: &OpDef) -> Option<Effects> {
        let declared = def.effects.as_ref()?;
        let is_fresh = |on| {
            declared.iter().any(|e| e.kind == EffectKind::Allocate && e.on == on && matches!(on, Some(Part::Result(_))))
        };
        Some(Effects {
            reads: declared.iter().any(|effect| effect.kind == EffectKind::Read),
            allocates: declared.iter().any(|effect| is_fresh(effect.on)),
            writes: declared.iter().any(|effect| effect.kind != EffectKind::Read && !is_fresh(effect.on)),
        })
    }

    /// The op's own effects, and whether those of its regions count too.
    fn own(op: Op<'_>) -> (Effects, bool) {
        let Some(rules) = Rules::of(op) else { return (Effects::UNKNOWN, false) };
        let known = rules.computed_effects.map(|compute| compute(op)).or(rules.declared_effects);
        let recursive = rules.has_recursive_effects;
        (known.unwrap_or(if recursive { Effects::NONE } else { Effects::UNKNOWN }), recursive)
    }
}

/// Whether an op can be erased as it stands.
pub fn is_trivially_dead(op: Op<'_>) -> bool {
    op.is_unused() && would_be_dead(op)
}

/// Whether an op could be erased if its results had no uses.
pub fn would_be_dead(op: Op<'_>) -> bool {
    !op.might_have(Traits::TERMINATOR)
        && !op.has(Traits::SYMBOL)
        && nested_all(op, |op| {
            let (own, enters) = Effects::own(op);
            (!own.writes).then_some(enters)
        })
        && !is_needed(op)
}

/// Whether an op is defined for all operands, so that it may run where it would not have.
pub fn is_speculatable(op: Op<'_>) -> bool {
    nested_all(op, |op| {
        let rules = Rules::of(op)?;
        let holds = rules.computed_speculation.map_or(rules.is_speculatable, |test| test(op));
        holds.then_some(rules.has_recursive_effects)
    })
}

/// Visits `root`, and the ops inside each op for which `visit` gives `true`. Fails at the first `None`.
fn nested_all<'a>(root: Op<'a>, mut visit: impl FnMut(Op<'a>) -> Option<bool>) -> bool {
    let mut pending = smallvec::SmallVec::<[Op<'a>; 4]>::from_elem(root, 1);
    while let Some(op) = pending.pop() {
        let Some(enters) = visit(op) else { return false };
        pending.extend(op.next().filter(|_| op != root));
        if enters {
            pending.extend(op.regions().flat_map(|region| region.blocks()).filter_map(|block| block.first_op()));
        }
    }
    true
}
