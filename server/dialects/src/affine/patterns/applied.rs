//! Affine expressions together with the values of their dimensions and symbols.

use ir::{AffineExpr, AffineKind, AffineMap, AffineOp, Op, Value};
use itertools::Itertools;

use super::linear::simplified;
use crate::affine::verify::identifiers::{Role, can_play};
use crate::folding::{Match, either_order, fits_any_index};
use crate::views::affine::{AffineApply, AffineFor};

/// Composition can double an expression at each step, so it stops at this size.
const MAX_SIZE: usize = 512;

#[derive(Clone, PartialEq)]
pub(super) struct Applied<'a> {
    /// The op where the expressions stand.
    pub user: Op<'a>,
    pub results: Vec<AffineExpr>,
    pub dims: Vec<Value<'a>>,
    pub symbols: Vec<Value<'a>>,
}

impl<'a> Applied<'a> {
    pub fn new(
        user: Op<'a>,
        results: &[AffineExpr],
        dims: usize,
        operands: impl Iterator<Item = Value<'a>>,
    ) -> Applied<'a> {
        let mut all = operands.collect_vec();
        let symbols = all.split_off(dims.min(all.len()));
        Applied { user, results: results.to_vec(), dims: all, symbols }
    }

    pub fn of(user: Op<'a>, map: &AffineMap, operands: impl Iterator<Item = Value<'a>>) -> Applied<'a> {
        Applied::new(user, map.results(), map.num_dims(), operands)
    }

    pub fn map(&self) -> AffineMap {
        AffineMap::new(self.dims.len(), self.symbols.len(), self.results.clone())
    }

    pub fn operands(&self) -> Vec<Value<'a>> {
        [&self.dims[..], &self.symbols].concat()
    }

    /// The value of a dimension or a symbol.
    pub fn value_of(&self, expr: &AffineExpr) -> Option<Value<'a>> {
        expr.as_dim().and_then(|dim| self.dims.get(dim)).or_else(|| self.symbols.get(expr.as_symbol()?)).copied()
    }

    /// Appends the operands of `other`, and returns its results in terms of them.
    pub fn absorb(&mut self, other: Applied<'a>) -> Vec<AffineExpr> {
        let dims = (0..other.dims.len()).map(|dim| AffineExpr::dim(self.dims.len() + dim)).collect_vec();
        let symbols =
            (0..other.symbols.len()).map(|symbol| AffineExpr::symbol(self.symbols.len() + symbol)).collect_vec();
        self.dims.extend(other.dims);
        self.symbols.extend(other.symbols);
        other.results.iter().map(|result| result.replace(&dims, &symbols)).collect()
    }

    /// With the `affine.apply` ops among the operands substituted, in normal form, and with only the needed operands.
    pub fn simplified(mut self) -> Applied<'a> {
        for _ in 0..MAX_SIZE {
            let Some((slot, inner)) = self.next_composition() else { break };
            let replacement = self.absorb(inner).remove(0);
            self.substitute(|expr| (*expr == slot).then(|| replacement.clone()));
        }
        self = self.canonical();
        self.results = self.results.iter().map(|result| self.within_bounds(&simplified(result))).collect();
        self.canonical()
    }

    fn next_composition(&self) -> Option<(AffineExpr, Applied<'a>)> {
        let mut slots =
            (0..self.dims.len()).map(AffineExpr::dim).chain((0..self.symbols.len()).map(AffineExpr::symbol));
        let size: usize = self.results.iter().map(AffineExpr::size).sum();
        slots.find_map(|slot| {
            let apply =
                AffineApply::cast(self.value_of(&slot)?.made_by(AffineApply::NAME)?).filter(|_| self.uses(&slot))?;
            let inner = Applied::of(self.user, apply.map(), apply.map_operands()).canonical();
            // A symbol may stand where a dimension may not.
            (size + inner.results[0].size() <= MAX_SIZE && (slot.as_dim().is_some() || inner.dims.is_empty()))
                .then_some((slot, inner))
        })
    }

    fn uses(&self, slot: &AffineExpr) -> bool {
        self.results.iter().any(|result| result.contains(slot))
    }

    fn substitute(&mut self, mut replacement: impl FnMut(&AffineExpr) -> Option<AffineExpr>) {
        self.results = self.results.iter().map(|result| result.substitute(&mut replacement)).collect();
    }

    /// Makes constants part of the expressions, and symbols of the dimensions that may be; drops the other operands
    /// that are unused or repeated.
    fn canonical(self) -> Applied<'a> {
        let (mut dims, mut symbols) = (Vec::new(), Vec::new());
        let place = |list: &mut Vec<Value<'a>>, value| {
            list.iter().position(|&own| own == value).unwrap_or_else(|| {
                list.push(value);
                list.len() - 1
            })
        };
        let mut rename = |slot: AffineExpr, value: Value<'a>| match value
            .i64()
            .filter(|it| value.ty().is_index() && fits_any_index(it))
        {
            _ if !self.uses(&slot) => slot,
            Some(constant) => AffineExpr::constant(constant),
            None if slot.as_dim().is_none() || can_play(self.user, value, Role::Symbol) == Some(true) => {
                AffineExpr::symbol(place(&mut symbols, value))
            }
            None => AffineExpr::dim(place(&mut dims, value)),
        };
        let new_symbols =
            self.symbols.iter().enumerate().map(|(at, &value)| rename(AffineExpr::symbol(at), value)).collect_vec();
        let new_dims =
            self.dims.iter().enumerate().map(|(at, &value)| rename(AffineExpr::dim(at), value)).collect_vec();
        Applied {
            results: self.results.iter().map(|result| result.replace(&new_dims, &new_symbols)).collect(),
            dims,
            symbols,
            ..self
        }
    }

    /// Resolves the divisions that the bounds and steps of loops decide.
    fn within_bounds(&self, expr: &AffineExpr) -> AffineExpr {
        let AffineKind::Binary(op, a, b) = expr.kind() else { return expr.clone() };
        let (a, b) = (self.within_bounds(a), self.within_bounds(b));
        let divisor = b.as_constant().filter(|&divisor| divisor > 0);
        divisor
            .and_then(|divisor| self.simpler_division(op, &a, divisor))
            .unwrap_or_else(|| AffineExpr::binary(op, a, b))
    }

    fn simpler_division(&self, op: AffineOp, dividend: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
        let is_below =
            |expr: &AffineExpr, limit: i64| self.range(expr).is_some_and(|[low, high]| low >= 0 && high < limit);
        let only_quotient = || {
            let [low, high] = self.range(dividend)?.map(|end| op.evaluate(end, divisor));
            low.filter(|_| low == high).map(AffineExpr::constant)
        };
        let addends = dividend.as_binary(AffineOp::Add).map(|(x, y)| [x, y]);
        match op {
            AffineOp::Add | AffineOp::Mul => None,
            AffineOp::CeilDiv => only_quotient(),
            // (whole + rest) floordiv d -> whole floordiv d, if `rest` never reaches the next multiple of d
            AffineOp::FloorDiv => only_quotient().or_else(|| {
                either_order(addends?, |whole, rest| {
                    let step =
                        self.loop_of(whole).map(AffineFor::step).filter(|step| divisor % step == 0).unwrap_or(divisor);
                    (self.is_multiple(whole, step) && is_below(rest, step)).then(|| whole.clone().floor_div(divisor))
                })
            }),
            AffineOp::Mod if self.is_multiple(dividend, divisor) => Some(AffineExpr::constant(0)),
            AffineOp::Mod if is_below(dividend, divisor) => Some(dividend.clone()),
            // (whole + rest) mod d -> rest mod d, if d divides `whole`
            AffineOp::Mod => {
                let rest = either_order(addends?, |whole, rest| self.is_multiple(whole, divisor).then_some(rest))?;
                Some(
                    self.simpler_division(op, rest, divisor)
                        .unwrap_or_else(|| AffineExpr::binary(op, rest.clone(), divisor.into())),
                )
            }
        }
    }

    fn loop_of(&self, expr: &AffineExpr) -> Option<AffineFor<'a>> {
        let variable = self.value_of(expr).filter(|value| value.index() == 0)?;
        AffineFor::cast(variable.owner_block()?.parent()?).filter(|around| around.step() > 0)
    }

    fn is_multiple(&self, expr: &AffineExpr, factor: i64) -> bool {
        let steps_by = |around: AffineFor<'_>| {
            around.step() % factor == 0
                && around.lower_bound_map().results().iter().all(|low| low.is_multiple_of(factor))
        };
        expr.is_multiple_of(factor) || self.loop_of(expr).is_some_and(steps_by)
    }

    /// The least and the greatest value of an expression, if both are known.
    pub fn range(&self, expr: &AffineExpr) -> Option<[i64; 2]> {
        let (op, a, b) = match expr.kind() {
            AffineKind::Constant(value) => return Some([value; 2]),
            AffineKind::Binary(op, a, b) => (op, a, b),
            _ => {
                let around = self.loop_of(expr)?;
                let (low, end) = (around.lower_bound_map().as_constant()?, around.upper_bound_map().as_constant()?);
                let span = end.checked_sub(low).filter(|&span| span > 0)? - 1;
                return Some([low, low + span - span % around.step()]);
            }
        };
        match (op, b.as_constant()) {
            (AffineOp::Add, _) => self
                .range(a)
                .zip(self.range(b))
                .and_then(|(a, b)| Some([a[0].checked_add(b[0])?, a[1].checked_add(b[1])?])),
            (AffineOp::Mod, Some(modulus @ 1..)) => Some([0, modulus - 1]),
            (AffineOp::Mul | AffineOp::FloorDiv | AffineOp::CeilDiv, Some(constant)) => {
                let [x, y] = self.range(a)?.map(|end| op.evaluate(end, constant));
                Some([x?.min(y?), x?.max(y?)])
            }
            _ => None,
        }
    }
}
