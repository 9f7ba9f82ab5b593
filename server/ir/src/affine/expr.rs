//! Affine expressions and what can be asked of them.

use std::sync::Arc;

/// An expression over dimensions, symbols and constants, simplified on construction as MLIR does it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AffineExpr(Node);

/// The binary operators. Subtraction is the addition of a product with -1.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

/// The top of an expression, to match on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AffineKind<'a> {
    Dim(usize),
    Symbol(usize),
    Constant(i64),
    Binary(AffineOp, &'a AffineExpr, &'a AffineExpr),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Dim(usize),
    Symbol(usize),
    Constant(i64),
    Binary(Arc<Binary>),
}

#[derive(PartialEq, Eq, Hash)]
struct Binary {
    op: AffineOp,
    // The next three are kept, since simplification asks for them at every level.
    size: u32,
    is_symbolic: bool,
    divisor: i64,
    rhs: AffineExpr,
    lhs: AffineExpr,
}

impl AffineOp {
    /// The operator as it is written.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }

    /// Applies the operator; `None` on overflow, division by zero or a modulus below one.
    pub fn evaluate(self, lhs: i64, rhs: i64) -> Option<i64> {
        match self {
            Self::Add => lhs.checked_add(rhs),
            Self::Mul => lhs.checked_mul(rhs),
            Self::Mod => (rhs > 0).then(|| lhs.rem_euclid(rhs)),
            Self::FloorDiv => Some(lhs.checked_div(rhs)? - i64::from(lhs % rhs != 0 && (lhs < 0) != (rhs < 0))),
            Self::CeilDiv => Some(lhs.checked_div(rhs)? + i64::from(lhs % rhs != 0 && (lhs < 0) == (rhs < 0))),
        }
    }
}

impl AffineExpr {
    /// The most operators one expression may hold. Queries recurse, so the reader refuses more, and a rewrite that
    /// composes expressions should stop here too.
    pub const MAX_SIZE: usize = 2048;

    /// The dimension at `position`.
    pub fn dim(position: usize) -> Self {
        Self(Node::Dim(position))
    }

    /// The symbol at `position`.
    pub fn symbol(position: usize) -> Self {
        Self(Node::Symbol(position))
    }

    /// A constant.
    pub fn constant(value: i64) -> Self {
        Self(Node::Constant(value))
    }

    /// The top of the expression.
    pub fn kind(&self) -> AffineKind<'_> {
        match &self.0 {
            Node::Dim(position) => AffineKind::Dim(*position),
            Node::Symbol(position) => AffineKind::Symbol(*position),
            Node::Constant(value) => AffineKind::Constant(*value),
            Node::Binary(node) => AffineKind::Binary(node.op, &node.lhs, &node.rhs),
        }
    }

    /// The position, if this is a bare dimension.
    pub fn as_dim(&self) -> Option<usize> {
        if let Node::Dim(position) = self.0 { Some(position) } else { None }
    }

    /// The position, if this is a bare symbol.
    pub fn as_symbol(&self) -> Option<usize> {
        if let Node::Symbol(position) = self.0 { Some(position) } else { None }
    }

    /// The value, if this is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if let Node::Constant(value) = self.0 { Some(value) } else { None }
    }

    /// The operands, if the top operator is `op`.
    pub fn as_binary(&self, op: AffineOp) -> Option<(&Self, &Self)> {
        match &self.0 {
            Node::Binary(node) if node.op == op => Some((&node.lhs, &node.rhs)),
            _ => None,
        }
    }

    /// The operands, if the top operator is `op` and its right operand is a constant.
    pub fn as_binary_with_constant(&self, op: AffineOp) -> Option<(&Self, i64)> {
        let (lhs, rhs) = self.as_binary(op)?;
        Some((lhs, rhs.as_constant()?))
    }

    /// The number of operators, shared subexpressions counted at each use. It bounds the depth.
    pub fn size(&self) -> usize {
        if let Node::Binary(node) = &self.0 { node.size as usize } else { 0 }
    }

    /// Whether no dimension occurs.
    pub fn is_symbolic_or_constant(&self) -> bool {
        match &self.0 {
            Node::Dim(_) => false,
            Node::Symbol(_) | Node::Constant(_) => true,
            Node::Binary(node) => node.is_symbolic,
        }
    }

    /// Whether every product, division and remainder is by a constant.
    pub fn is_pure_affine(&self) -> bool {
        let AffineKind::Binary(op, lhs, rhs) = self.kind() else { return true };
        let is_linear =
            op == AffineOp::Add || rhs.as_constant().is_some() || (op == AffineOp::Mul && lhs.as_constant().is_some());
        is_linear && lhs.is_pure_affine() && rhs.is_pure_affine()
    }

    /// The largest number known to divide the value; zero for the constant zero.
    pub fn largest_known_divisor(&self) -> i64 {
        match &self.0 {
            Node::Dim(_) | Node::Symbol(_) => 1,
            Node::Constant(value) => value.checked_abs().unwrap_or(1 << 62),
            Node::Binary(node) => node.divisor,
        }
    }

    /// Whether the value is known to be a multiple of `factor`.
    pub fn is_multiple_of(&self, factor: i64) -> bool {
        self.largest_known_divisor().checked_rem(factor) == Some(0)
    }

    /// Visits every subexpression, operands first.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        if let Node::Binary(node) = &self.0 {
            node.lhs.walk(visit);
            node.rhs.walk(visit);
        }
        visit(self);
    }

    /// Whether `part` occurs in the expression.
    pub fn contains(&self, part: &Self) -> bool {
        self == part || matches!(&self.0, Node::Binary(node) if node.lhs.contains(part) || node.rhs.contains(part))
    }

    /// Whether the dimension at `position` occurs.
    pub fn uses_dim(&self, position: usize) -> bool {
        self.contains(&Self::dim(position))
    }

    /// Whether the symbol at `position` occurs.
    pub fn uses_symbol(&self, position: usize) -> bool {
        self.contains(&Self::symbol(position))
    }

    /// Replaces the outermost subexpressions for which `replacement` answers, and simplifies what is above them.
    pub fn substitute(&self, replacement: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        if let Some(replaced) = replacement(self) {
            return replaced;
        }
        let AffineKind::Binary(op, lhs, rhs) = self.kind() else { return self.clone() };
        let (new_lhs, new_rhs) = (lhs.substitute(replacement), rhs.substitute(replacement));
        if new_lhs == *lhs && new_rhs == *rhs { self.clone() } else { Self::binary(op, new_lhs, new_rhs) }
    }

    /// Replaces dimensions and symbols by position. Those beyond the lists stay.
    pub fn replace(&self, dims: &[Self], symbols: &[Self]) -> Self {
        self.substitute(&mut |expr| match expr.kind() {
            AffineKind::Dim(position) => dims.get(position).cloned(),
            AffineKind::Symbol(position) => symbols.get(position).cloned(),
            _ => None,
        })
    }

    /// The value for the given inputs; `None` if one is missing or an operator is undefined there.
    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self.kind() {
            AffineKind::Dim(position) => dims.get(position).copied(),
            AffineKind::Symbol(position) => symbols.get(position).copied(),
            AffineKind::Constant(value) => Some(value),
            AffineKind::Binary(op, lhs, rhs) => op.evaluate(lhs.evaluate(dims, symbols)?, rhs.evaluate(dims, symbols)?),
        }
    }

    pub(super) fn unsimplified(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        let (left, right) = (lhs.largest_known_divisor(), rhs.largest_known_divisor());
        let divisor = match op {
            AffineOp::Add | AffineOp::Mod => gcd(left, right),
            AffineOp::Mul => left.checked_mul(right).unwrap_or(left.max(right)),
            AffineOp::FloorDiv | AffineOp::CeilDiv => match rhs.as_constant() {
                Some(constant) if lhs.is_multiple_of(constant) => (left / constant).abs(),
                _ => 1,
            },
        };
        let size = u32::try_from(lhs.size() + rhs.size() + 1).unwrap_or(u32::MAX);
        let is_symbolic = lhs.is_symbolic_or_constant() && rhs.is_symbolic_or_constant();
        Self(Node::Binary(Arc::new(Binary { op, size, is_symbolic, divisor, rhs, lhs })))
    }
}

fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
