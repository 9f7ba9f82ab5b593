//! Small questions that folds and patterns ask about values.

use ir::{Attr, AttrKind, Float, Int, Op, Parametric, Type, Value, name};
use ods::Registry;
use rewrite::{Fold, Folded, Plan, Val};

use super::Scalar;

/// Recognizes how a value is computed.
pub(crate) trait Match<'a>: Copy {
    /// The valid op of this name that defines the value.
    fn made_by(self, name: &str) -> Option<Op<'a>>;
    /// The first `N` operands of the op of this name that defines the value.
    fn operands_of<const N: usize>(self, name: &str) -> Option<[Value<'a>; N]> {
        operands(self.made_by(name)?)
    }
    /// The element of a scalar or splat constant.
    fn scalar(self) -> Option<Scalar>;
    fn int(self) -> Option<Int> {
        self.scalar()?.int()
    }
    /// The signed value of a scalar or splat integer constant.
    fn i64(self) -> Option<i64> {
        self.int()?.to_i64()
    }
}

impl<'a> Match<'a> for Value<'a> {
    fn made_by(self, name: &str) -> Option<Op<'a>> {
        self.defining_op().filter(|op| op.name() == name && rewrite::is_valid(*op))
    }

    fn scalar(self) -> Option<Scalar> {
        scalar_of(&rewrite::literal(self)?, self)
    }
}

/// Reads the constants that a fold knows of.
pub(crate) trait Known<'a> {
    /// The element of a value that is a scalar or splat constant.
    fn scalar(&self, value: Value<'a>) -> Option<Scalar>;
    fn int(&self, value: Value<'a>) -> Option<Int> {
        self.scalar(value)?.int()
    }
    fn i64(&self, value: Value<'a>) -> Option<i64> {
        self.int(value)?.to_i64()
    }
    fn float(&self, value: Value<'a>) -> Option<Float> {
        self.scalar(value)?.float()
    }
    /// Folds to the constant that has `value` in every element of the result.
    fn to_splat(&self, value: impl Into<Scalar>) -> Option<Folded<'a>>;
    /// As [`Known::to_splat`], for a number of the result's element type.
    fn to_number(&self, value: i64) -> Option<Folded<'a>>;
}

impl<'a> Known<'a> for Fold<'a> {
    fn scalar(&self, value: Value<'a>) -> Option<Scalar> {
        scalar_of(&self.constant_of(value)?, value)
    }

    fn to_splat(&self, value: impl Into<Scalar>) -> Option<Folded<'a>> {
        value.into().splat(self.op.results().first()?.ty()).map(Folded::Constant)
    }

    fn to_number(&self, value: i64) -> Option<Folded<'a>> {
        number(value, self.op.results().first()?.ty()).map(Folded::Constant)
    }
}

/// Builds the usual small ops.
pub(crate) trait Build {
    /// An op with one result, and no attributes.
    fn op<const N: usize>(&mut self, name: &str, operands: [impl Into<Val>; N], ty: Type) -> Val;
    /// A scalar or splat constant.
    fn splat(&mut self, value: impl Into<Scalar>, ty: Type) -> Option<Val>;
    /// An `arith.constant` of type `index`.
    fn index(&mut self, value: i64) -> Val;
    /// `value` as type `ty`, through the cast op `name` if the types differ.
    fn cast(&mut self, name: &str, value: impl Into<Val>, ty: Type) -> Val;
}

impl Build for Plan<'_> {
    fn op<const N: usize>(&mut self, name: &str, operands: [impl Into<Val>; N], ty: Type) -> Val {
        self.build(name).operands(operands).value(ty)
    }

    fn splat(&mut self, value: impl Into<Scalar>, ty: Type) -> Option<Val> {
        self.constant(&value.into().splat(ty)?, ty)
    }

    fn index(&mut self, value: i64) -> Val {
        self.build("arith.constant").attr("value", Attr::index(value)).value(Type::index())
    }

    fn cast(&mut self, name: &str, value: impl Into<Val>, ty: Type) -> Val {
        let value = value.into();
        if value.ty == ty { value } else { self.op(name, [value], ty) }
    }
}

/// Whether two values are one, or are equal constants.
pub(crate) fn is_same<'a>(a: Value<'a>, b: Value<'a>) -> bool {
    a == b || rewrite::literal(a).is_some_and(|constant| Some(constant) == rewrite::literal(b))
}

/// The first `N` operands.
pub(crate) fn operands<const N: usize>(op: Op<'_>) -> Option<[Value<'_>; N]> {
    (op.operands().len() >= N).then(|| std::array::from_fn(|index| op.operand(index)))
}

/// Tries `test` on a pair in both orders.
pub(crate) fn either_order<V: Copy, T>([a, b]: [V; 2], mut test: impl FnMut(V, V) -> Option<T>) -> Option<T> {
    test(a, b).or_else(|| test(b, a))
}

/// The one of a pair that is not `known`, if the other is.
pub(crate) fn other_than<V: Copy + PartialEq>(pair: [V; 2], known: V) -> Option<V> {
    either_order(pair, |a, b| (b == known).then_some(a))
}

/// The scalar or splat constant of this type with this value.
pub(crate) fn number(value: i64, ty: Type) -> Option<Attr> {
    Scalar::number(value, ty)?.splat(ty)
}

/// The value of the enum attribute of this name; zero if it is absent.
pub(crate) fn flags(op: Op<'_>, name: &str) -> i64 {
    op.attr(name).and_then(Attr::as_enum).unwrap_or(0)
}

/// A dialect's attribute that wraps an enum, such as `arith.overflow`.
pub(crate) fn enum_attr(name: &str, value: i64) -> Option<Attr> {
    let info = Registry::builtin().attr_def(name)?.info();
    Some(Attr::new(AttrKind::Dialect(Parametric::new(info, [(name!("value"), Attr::i64(value))]))))
}

/// The constant that is poison throughout.
pub(crate) fn poison() -> Option<Attr> {
    Some(Attr::new(AttrKind::Dialect(Parametric::new(Registry::builtin().attr_def("ub.poison")?.info(), []))))
}

/// Whether an `index` constant is the same number where `index` has 32 bits.
pub(crate) fn fits_any_index(value: &i64) -> bool {
    i32::try_from(*value).is_ok()
}

/// `Some(())` if a condition holds, for use with `?`.
pub(crate) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn scalar_of(constant: &Attr, value: Value<'_>) -> Option<Scalar> {
    Scalar::of(constant).filter(|_| constant.ty().map(Type::element_or_self) == Some(value.ty().element_or_self()))
}
