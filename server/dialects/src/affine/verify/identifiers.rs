//! Which values may stand for the dimensions and symbols of affine maps.

use ir::Region;
use ods::Defined;
use rustc_hash::FxHashSet;

use crate::{
    checks::*,
    views::{affine::*, memref},
};

/// A longer chain of definitions is taken to be valid, so that checking a function stays linear.
const MAX_VISITS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// It may vary with the affine loops around its use.
    Dimension,
    /// It is fixed for the whole of the affine scope.
    Symbol,
}

/// Whether `value` can play a role at `user`; `None` if that cannot be told.
pub(crate) fn can_play(user: Op<'_>, value: Value<'_>, role: Role) -> Option<bool> {
    let opens_scope = |region: &Region<'_>| region.parent().is_none_or(|op| op.might_have(Traits::AFFINE_SCOPE));
    let scope = user.parent_region()?.self_and_ancestors().find(opens_scope)?;
    let is_fixed = |value: Value<'_>| value.region().is_none_or(|home| home == scope || !scope.contains(home));
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    let mut next = Some((value, role));
    while let Some((value, role)) = next {
        if !value.ty().is_index() {
            return (!value.ty().is_unknown()).then_some(false);
        }
        if value.is_placeholder() || seen.len() > MAX_VISITS {
            return None;
        }
        match value.defining_op() {
            _ if is_fixed(value) => {}
            None if role == Role::Dimension && is_induction_variable(value)? => {}
            None => return Some(false),
            Some(op) if op.def().is_none() || !op.is_whole() => return None,
            Some(op) if op.def()?.has_trait("ShapedDimOpInterface") => {
                if !is_fixed(op.operands().first()?) && !has_fixed_size(op)? {
                    return Some(false);
                }
            }
            Some(op) if op.def()?.effects.as_ref().is_some_and(Vec::is_empty) => {
                let is_affine = matches!(
                    op.name().as_str(),
                    AffineApply::NAME | AffineDelinearizeIndex::NAME | AffineLinearizeIndex::NAME
                );
                let role = if is_affine { role } else { Role::Symbol };
                pending.extend(op.operands().map(|operand| (operand, role)).filter(|&goal| seen.insert(goal)));
            }
            Some(op) => {
                return (!op.def()?.has_trait("HasRecursiveMemoryEffects") || op.operands().len() > 1).then_some(false);
            }
        }
        next = pending.pop();
    }
    Some(true)
}

/// Whether `value` varies with the affine loops around `user`, so that not even `affine.apply` takes it as a symbol.
pub(crate) fn must_be_dimension(user: Op<'_>, value: Value<'_>) -> bool {
    can_play(user, value, Role::Symbol) == Some(false) && can_play(user, value, Role::Dimension) == Some(true)
}

fn is_induction_variable(argument: Value<'_>) -> Option<bool> {
    let owner = argument.owner_block()?.parent().filter(|owner| owner.is_whole())?;
    Some(owner.name() == AffineParallel::NAME || (owner.name() == AffineFor::NAME && argument.index() == 0))
}

/// Whether a `dim` op asks for a size that was fixed when its memref was made; `None` if that depends on other values.
fn has_fixed_size(dim: Op<'_>) -> Option<bool> {
    let mut sources =
        std::iter::successors(dim.operands().first(), |value| Some(memref::Cast::cast(value.defining_op()?)?.source()));
    let maker = sources.by_ref().take(MAX_VISITS).last()?.defining_op();
    let is_sized = |maker: Op<'_>| {
        matches!(maker.name().as_str(), memref::Alloc::NAME | memref::View::NAME | memref::SubView::NAME)
    };
    match maker.filter(|&maker| is_sized(maker)).zip(dim.operands().nth(1).and_then(literal_int)) {
        Some((maker, index)) => {
            (*maker.results().first()?.ty().shape()?.get(usize::try_from(index).ok()?)? != DYNAMIC).then_some(true)
        }
        None => Some(false),
    }
}

/// Checks that the first `dims` of some operands are dimensions, and the rest symbols.
pub(super) fn check<'a>(op: Op<'a>, operands: Values<'a>, dims: usize) -> Checked {
    for (index, value) in operands.enumerate() {
        let (role, noun) = if index < dims { (Role::Dimension, "dimension id") } else { (Role::Symbol, "symbol") };
        ensure!(can_play(op, value, role) != Some(false), op.on_value(value), "operand cannot be used as a {noun}");
    }
    Ok(())
}
