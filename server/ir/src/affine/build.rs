//! Builds expressions. The local simplifications decide how a map prints, so they are exactly those of MLIR.

use std::ops::{Add, Mul, Neg, Rem, Sub};

use super::{AffineExpr, AffineKind, AffineOp};

impl AffineExpr {
    /// `lhs op rhs`, simplified.
    pub fn binary(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        if let Some(simplified) = simplify(op, &lhs, &rhs) {
            return simplified;
        }
        let is_commutative = matches!(op, AffineOp::Add | AffineOp::Mul);
        if is_commutative && is_out_of_order(&lhs, &rhs) {
            return Self::unsimplified(op, rhs, lhs);
        }
        Self::unsimplified(op, lhs, rhs)
    }

    /// `self floordiv divisor`.
    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::FloorDiv, self, divisor.into())
    }

    /// `self ceildiv divisor`.
    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::CeilDiv, self, divisor.into())
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

impl From<&AffineExpr> for AffineExpr {
    fn from(expr: &AffineExpr) -> Self {
        expr.clone()
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $op:ident) => {
        impl<T: Into<AffineExpr>> $trait<T> for AffineExpr {
            type Output = Self;

            fn $method(self, rhs: T) -> Self {
                Self::binary(AffineOp::$op, self, rhs.into())
            }
        }
    };
}

operator!(Add, add, Add);
operator!(Mul, mul, Mul);
operator!(Rem, rem, Mod);

impl Neg for AffineExpr {
    type Output = Self;

    fn neg(self) -> Self {
        Self::binary(AffineOp::Mul, self, Self::constant(-1))
    }
}

impl<T: Into<AffineExpr>> Sub<T> for AffineExpr {
    type Output = Self;

    fn sub(self, rhs: T) -> Self {
        Self::binary(AffineOp::Add, self, -rhs.into())
    }
}

/// Bare dimensions come before bare symbols, each by position.
fn is_out_of_order(lhs: &AffineExpr, rhs: &AffineExpr) -> bool {
    match (lhs.kind(), rhs.kind()) {
        (AffineKind::Dim(left), AffineKind::Dim(right)) | (AffineKind::Symbol(left), AffineKind::Symbol(right)) => {
            left > right
        }
        (AffineKind::Symbol(_), AffineKind::Dim(_)) => true,
        _ => false,
    }
}

fn simplify(op: AffineOp, lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    if let (Some(left), Some(right)) = (lhs.as_constant(), rhs.as_constant()) {
        return op.evaluate(left, right).map(AffineExpr::constant);
    }
    match op {
        AffineOp::Add | AffineOp::Mul if belongs_right(lhs, rhs) => {
            Some(AffineExpr::binary(op, rhs.into(), lhs.into()))
        }
        AffineOp::Add => simplify_sum(lhs, rhs),
        AffineOp::Mul => simplify_product(lhs, rhs),
        AffineOp::Mod => simplify_remainder(lhs, rhs.as_constant().filter(|&modulus| modulus > 0)?),
        AffineOp::FloorDiv | AffineOp::CeilDiv => {
            simplify_quotient(op, lhs, rhs.as_constant().filter(|&divisor| divisor != 0)?)
        }
    }
}

/// Constants go last, and what is symbolic goes after what is not.
fn belongs_right(lhs: &AffineExpr, rhs: &AffineExpr) -> bool {
    lhs.as_constant().is_some() || (lhs.is_symbolic_or_constant() && !rhs.is_symbolic_or_constant())
}

/// `(x op a) op b` to `x op (a op b)`, and `(x op a) op y` to `(x op y) op a`, for constants `a` and `b`.
fn sink_constant(op: AffineOp, lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let (inner, constant) = lhs.as_binary_with_constant(op)?;
    Some(match rhs.as_constant() {
        Some(other) => AffineExpr::binary(op, inner.into(), op.evaluate(constant, other)?.into()),
        None => AffineExpr::binary(op, AffineExpr::binary(op, inner.into(), rhs.into()), constant.into()),
    })
}

fn simplify_sum(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    if rhs.as_constant() == Some(0) {
        return Some(lhs.clone());
    }
    let (left_term, left_factor) = lhs.as_binary_with_constant(AffineOp::Mul).unwrap_or((lhs, 1));
    let (right_term, right_factor) = rhs.as_binary_with_constant(AffineOp::Mul).unwrap_or((rhs, 1));
    if left_term == right_term {
        return Some(left_term.clone() * left_factor.checked_add(right_factor)?);
    }
    sink_constant(AffineOp::Add, lhs, rhs).or_else(|| sum_as_remainder(lhs, rhs))
}

/// `x - (x floordiv q) * q` to `x mod q`.
fn sum_as_remainder(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let (scaled, factor) = rhs.as_binary(AffineOp::Mul)?;
    if factor.as_constant() == Some(-1)
        && let Some((quotient, multiplier)) = scaled.as_binary(AffineOp::Mul)
    {
        let (dividend, divisor) = quotient.as_binary(AffineOp::FloorDiv)?;
        return (dividend == lhs && divisor == multiplier).then(|| lhs.clone() % divisor);
    }
    let (dividend, divisor) = scaled.as_binary(AffineOp::FloorDiv)?;
    if dividend == lhs && divisor.as_constant().is_some_and(|q| q > 0 && factor.as_constant() == Some(-q)) {
        return Some(lhs.clone() % divisor);
    }
    let (head, last) = lhs.as_binary(AffineOp::Add)?;
    Some(head.clone() + simplify(AffineOp::Add, last, rhs)?)
}

fn simplify_product(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    match rhs.as_constant() {
        Some(1) => Some(lhs.clone()),
        Some(0) => Some(rhs.clone()),
        _ if rhs.is_symbolic_or_constant() => sink_constant(AffineOp::Mul, lhs, rhs),
        _ => None,
    }
}

fn simplify_quotient(op: AffineOp, lhs: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 1 {
        return Some(lhs.clone());
    }
    if let Some((term, factor)) = lhs.as_binary_with_constant(AffineOp::Mul) {
        return (factor.checked_rem(divisor)? == 0).then(|| term.clone() * (factor / divisor));
    }
    let (left, right) = lhs.as_binary(AffineOp::Add).filter(|_| op == AffineOp::FloorDiv)?;
    (left.is_multiple_of(divisor) || right.is_multiple_of(divisor))
        .then(|| left.clone().floor_div(divisor) + right.clone().floor_div(divisor))
}

fn simplify_remainder(lhs: &AffineExpr, modulus: i64) -> Option<AffineExpr> {
    if lhs.is_multiple_of(modulus) {
        return Some(AffineExpr::constant(0));
    }
    let rest = match lhs.kind() {
        AffineKind::Binary(AffineOp::Add, left, right) if left.is_multiple_of(modulus) => right,
        AffineKind::Binary(AffineOp::Add, left, right) if right.is_multiple_of(modulus) => left,
        AffineKind::Binary(AffineOp::Mod, inner, first)
            if first.as_constant().is_some_and(|m| m > 0 && m % modulus == 0) =>
        {
            inner
        }
        _ => return None,
    };
    Some(rest.clone() % modulus)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simplifies_on_construction() {
        let (d0, d1, s0) = (|| AffineExpr::dim(0), || AffineExpr::dim(1), || AffineExpr::symbol(0));
        let cases = [
            (AffineExpr::constant(2) + d0() + d1() + 3, "d0 + d1 + 5"),
            (s0() + d1(), "d1 + s0"),
            (d1() + d0(), "d0 + d1"),
            (d0() * 3 - d0(), "d0 * 2"),
            (d0() - d0().floor_div(4) * 4, "d0 mod 4"),
            ((d0() * 8 + d1()).floor_div(4), "d0 * 2 + d1 floordiv 4"),
            ((d0() * 8 + d1()) % 4, "d1 mod 4"),
            (d0() - d1() * 2 - 1, "d0 - d1 * 2 - 1"),
            (-(d0() + d1()), "-(d0 + d1)"),
            (AffineExpr::constant(-7).ceil_div(2), "-3"),
            (AffineExpr::constant(i64::MAX) + 1, "9223372036854775807 + 1"),
        ];
        for (expr, expected) in cases {
            assert_eq!(expr.to_string(), expected);
        }
    }
}
