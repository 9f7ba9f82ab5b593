//! The normal form of an affine expression: a sum of scaled terms and a constant.

use ir::{AffineExpr, AffineKind, AffineOp};

/// Dimensions come first, then symbols, then other terms in the order in which they were met.
#[derive(Clone, Default)]
pub(super) struct Linear {
    terms: Vec<(AffineExpr, i64)>,
    constant: i64,
}

/// The expression in normal form, or as it is if a coefficient overflows.
pub(super) fn simplified(expr: &AffineExpr) -> AffineExpr {
    Linear::of(expr).map_or_else(|| expr.clone(), Linear::into_expr)
}

impl Linear {
    pub fn of(expr: &AffineExpr) -> Option<Linear> {
        let term = |term| Some(Linear { terms: vec![(term, 1)], constant: 0 });
        let (op, a, b) = match expr.kind() {
            AffineKind::Constant(constant) => return Some(Linear { terms: Vec::new(), constant }),
            AffineKind::Dim(_) | AffineKind::Symbol(_) => return term(expr.clone()),
            AffineKind::Binary(op, a, b) => (op, Linear::of(a)?, Linear::of(b)?),
        };
        match (op, a.as_constant(), b.as_constant()) {
            (AffineOp::Add, ..) => a.plus(b),
            (AffineOp::Mul, _, Some(factor)) => a.scaled(|own| own.checked_mul(factor)),
            (AffineOp::Mul, Some(factor), _) => b.scaled(|own| own.checked_mul(factor)),
            (AffineOp::Mod, _, Some(modulus @ 1..)) if a.common_divisor(modulus) == modulus => Some(Linear::default()),
            (AffineOp::FloorDiv | AffineOp::CeilDiv, _, Some(divisor @ 1..)) => {
                let common = a.common_divisor(divisor);
                let reduced = a.scaled(|own| Some(own / common))?;
                if common == divisor {
                    Some(reduced)
                } else {
                    Linear::atom(AffineExpr::binary(op, reduced.into_expr(), (divisor / common).into()))
                }
            }
            (AffineOp::Mod, _, None) if a.is_rounded_to(&b) => Some(Linear::default()),
            _ => Linear::atom(AffineExpr::binary(op, a.into_expr(), b.into_expr())),
        }
    }

    /// The coefficients of the dimensions and the symbols, and the constant, if there are no other terms.
    pub fn coefficients(&self, dims: usize, symbols: usize) -> Option<Vec<i64>> {
        let mut all = vec![0; dims + symbols];
        for (term, factor) in &self.terms {
            *all.get_mut(term.as_dim().or_else(|| Some(dims + term.as_symbol()?))?)? = *factor;
        }
        all.push(self.constant);
        Some(all)
    }

    /// A term that building may have turned into a constant.
    fn atom(expr: AffineExpr) -> Option<Linear> {
        Some(expr.as_constant().map_or_else(
            || Linear { terms: vec![(expr, 1)], constant: 0 },
            |constant| Linear { terms: Vec::new(), constant },
        ))
    }

    fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    fn plus(mut self, other: Linear) -> Option<Linear> {
        for (term, factor) in other.terms {
            match self.terms.iter_mut().find(|(own, _)| *own == term) {
                Some((_, own)) => *own = own.checked_add(factor)?,
                None => self.terms.push((term, factor)),
            }
        }
        self.terms.retain(|&(_, factor)| factor != 0);
        Some(Linear { constant: self.constant.checked_add(other.constant)?, ..self })
    }

    fn scaled(self, scale: impl Fn(i64) -> Option<i64>) -> Option<Linear> {
        let terms = self.terms.into_iter().map(|(term, factor)| Some((term, scale(factor)?))).collect::<Option<_>>()?;
        Linear::default().plus(Linear { terms, constant: scale(self.constant)? })
    }

    fn common_divisor(&self, start: i64) -> i64 {
        let gcd = |mut a: i64, mut b: i64| {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        };
        self.terms
            .iter()
            .map(|&(_, factor)| factor)
            .chain([self.constant])
            .fold(start, |all, own| gcd(all, own.rem_euclid(all)))
    }

    /// Whether this is `x - x mod modulus` for some `x`.
    fn is_rounded_to(&self, modulus: &Linear) -> bool {
        let modulus = modulus.clone().into_expr();
        self.terms.iter().any(|(term, factor)| {
            let Some((x, own)) = term.as_binary(AffineOp::Mod).filter(|_| *factor == -1) else { return false };
            let rest = Linear::of(&(term.clone() - x.clone())).and_then(|undone| self.clone().plus(undone));
            *own == modulus && rest.and_then(|rest| rest.as_constant()) == Some(0)
        })
    }

    fn into_expr(mut self) -> AffineExpr {
        self.terms
            .sort_by_key(|(term, _)| (term.as_dim().unwrap_or(usize::MAX), term.as_symbol().unwrap_or(usize::MAX)));
        self.terms.into_iter().fold(AffineExpr::constant(0), |sum, (term, factor)| sum + term * factor) + self.constant
    }
}
