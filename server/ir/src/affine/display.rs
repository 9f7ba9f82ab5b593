//! The text of expressions, maps and sets.

use std::fmt::{self, Debug, Display, Formatter};

use itertools::Itertools;

use super::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};

/// An expression whose dimensions and symbols go by the given names, and otherwise by `d0` and `s0`.
#[derive(Clone, Copy)]
pub struct AffineDisplay<'a> {
    expr: &'a AffineExpr,
    dims: &'a [String],
    symbols: &'a [String],
    parenthesized: bool,
}

impl AffineExpr {
    /// Shows the expression with other names for its dimensions and symbols.
    pub fn display_with<'a>(&'a self, dims: &'a [String], symbols: &'a [String]) -> AffineDisplay<'a> {
        AffineDisplay { expr: self, dims, symbols, parenthesized: false }
    }
}

impl<'a> AffineDisplay<'a> {
    fn loose(self, expr: &'a AffineExpr) -> Self {
        Self { expr, parenthesized: false, ..self }
    }

    fn tight(self, expr: &'a AffineExpr) -> Self {
        Self { expr, parenthesized: true, ..self }
    }

    fn write_sum(self, f: &mut Formatter<'_>, lhs: &'a AffineExpr, rhs: &'a AffineExpr) -> fmt::Result {
        self.loose(lhs).fmt(f)?;
        match (rhs.as_binary_with_constant(AffineOp::Mul), rhs.as_constant()) {
            (Some((term, -1)), _) if term.as_binary(AffineOp::Add).is_some() => write!(f, " - {}", self.tight(term)),
            (Some((term, -1)), _) => write!(f, " - {}", self.loose(term)),
            (Some((term, factor)), _) if factor < 0 => write!(f, " - {} * {}", self.tight(term), factor.unsigned_abs()),
            (_, Some(constant)) if constant < 0 => write!(f, " - {}", constant.unsigned_abs()),
            _ => write!(f, " + {}", self.loose(rhs)),
        }
    }
}

impl Display for AffineDisplay<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut name = |names: &[String], prefix: char, position: usize| match names.get(position) {
            Some(name) => f.write_str(name),
            None => write!(f, "{prefix}{position}"),
        };
        match self.expr.kind() {
            AffineKind::Dim(position) => name(self.dims, 'd', position),
            AffineKind::Symbol(position) => name(self.symbols, 's', position),
            AffineKind::Constant(value) => write!(f, "{value}"),
            AffineKind::Binary(..) if self.parenthesized => write!(f, "({})", self.loose(self.expr)),
            AffineKind::Binary(AffineOp::Add, lhs, rhs) => self.write_sum(f, lhs, rhs),
            AffineKind::Binary(AffineOp::Mul, lhs, rhs) if rhs.as_constant() == Some(-1) => {
                write!(f, "-{}", self.tight(lhs))
            }
            AffineKind::Binary(op, lhs, rhs) => write!(f, "{} {} {}", self.tight(lhs), op.spelling(), self.tight(rhs)),
        }
    }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.display_with(&[], &[]).fmt(f)
    }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_inputs(f, self.num_dims(), self.num_symbols())?;
        write!(f, " -> ({})", self.results().iter().format(", "))
    }
}

impl Display for IntegerSet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_inputs(f, self.num_dims(), self.num_symbols())?;
        let constraints = self.constraints().iter().format_with(", ", |constraint, write| {
            write(&format_args!("{} {} 0", constraint.expr, if constraint.is_equality { "==" } else { ">=" }))
        });
        write!(f, " : ({constraints})")
    }
}

fn write_inputs(f: &mut Formatter<'_>, dims: usize, symbols: usize) -> fmt::Result {
    write!(f, "({})", (0..dims).map(AffineExpr::dim).format(", "))?;
    if symbols > 0 {
        write!(f, "[{}]", (0..symbols).map(AffineExpr::symbol).format(", "))?;
    }
    Ok(())
}

macro_rules! debug_as_display {
    ($($ty:ty),*) => {$(
        impl Debug for $ty {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(self, f)
            }
        }
    )*};
}

debug_as_display!(AffineExpr, AffineMap, IntegerSet);
