//! The scalar computation that a named op implies, as data from which its region is built.

use ir::{Attr, Attrs, Float, FloatKind, InsertionPoint, Ir, NewOp, OpName, RegionId, Type};
use itertools::Itertools;
use ods::{Defined, Registry};
use smallvec::SmallVec;

use super::structured::is_quantized;
use crate::syntax::enum_keyword;
use crate::views::{arith, complex, linalg};

/// A block of scalar ops that ends by yielding one value. Values are numbered: the arguments, then the steps.
pub struct Body {
    pub arguments: Vec<Type>,
    pub steps: Vec<Step>,
    pub yielded: usize,
}

/// One op with one result.
pub struct Step {
    pub name: &'static str,
    pub operands: SmallVec<[usize; 3]>,
    pub ty: Type,
    pub attrs: Attrs,
}

/// A kind of `linalg.elementwise`.
#[derive(Debug, PartialEq)]
pub struct ElementwiseFn {
    /// The keyword of the kind.
    pub kind: &'static str,
    pub arity: usize,
    /// The named op that computes the same, if there is one.
    pub named_op: Option<&'static str>,
    /// The scalar op on floats, on integers, on `i1` and on complex numbers; empty where there is none.
    pub scalar_ops: [&'static str; 4],
}

const fn unary(kind: &'static str, named_op: Option<&'static str>, float: &'static str) -> ElementwiseFn {
    ElementwiseFn { kind, arity: 1, named_op, scalar_ops: [float, "", "", ""] }
}

const fn binary(kind: &'static str, named_op: Option<&'static str>, scalar_ops: [&'static str; 4]) -> ElementwiseFn {
    ElementwiseFn { kind, arity: 2, named_op, scalar_ops }
}

impl ElementwiseFn {
    /// Every kind. `reciprocal` divides a constant 1 by its input, and `square` multiplies its input by itself.
    pub const ALL: &[ElementwiseFn] = &[
        unary("exp", Some("linalg.exp"), "math.exp"),
        unary("log", Some("linalg.log"), "math.log"),
        unary("abs", Some("linalg.abs"), "math.absf"),
        unary("ceil", Some("linalg.ceil"), "math.ceil"),
        unary("floor", Some("linalg.floor"), "math.floor"),
        unary("negf", Some("linalg.negf"), "arith.negf"),
        unary("reciprocal", Some("linalg.reciprocal"), "arith.divf"),
        unary("round", Some("linalg.round"), "math.round"),
        unary("sqrt", Some("linalg.sqrt"), "math.sqrt"),
        unary("rsqrt", Some("linalg.rsqrt"), "math.rsqrt"),
        unary("square", Some("linalg.square"), "arith.mulf"),
        unary("tanh", Some("linalg.tanh"), "math.tanh"),
        unary("erf", Some("linalg.erf"), "math.erf"),
        unary("sin", None, "math.sin"),
        unary("cos", None, "math.cos"),
        unary("tan", None, "math.tan"),
        binary("add", Some("linalg.add"), ["arith.addf", "arith.addi", "arith.ori", "complex.add"]),
        binary("sub", Some("linalg.sub"), ["arith.subf", "arith.subi", "", "complex.sub"]),
        binary("mul", Some("linalg.mul"), ["arith.mulf", "arith.muli", "arith.andi", "complex.mul"]),
        binary("div", Some("linalg.div"), ["arith.divf", "arith.divsi", "", "complex.div"]),
        binary("div_unsigned", Some("linalg.div_unsigned"), ["", "arith.divui", "", ""]),
        binary("max_signed", Some("linalg.max"), ["arith.maximumf", "arith.maxsi", "arith.maxsi", ""]),
        binary("min_signed", Some("linalg.min"), ["arith.minimumf", "arith.minsi", "arith.minsi", ""]),
        binary("max_unsigned", None, ["", "arith.maxui", "", ""]),
        binary("min_unsigned", None, ["", "arith.minui", "", ""]),
        binary("powf", Some("linalg.powf"), ["math.powf", "", "", ""]),
        ElementwiseFn { kind: "select", arity: 3, named_op: Some("linalg.select"), scalar_ops: ["arith.select"; 4] },
    ];

    pub fn of_kind(kind: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|function| function.kind == kind)
    }

    /// The function of a `kind` attribute.
    pub fn of_attr(kind: &Attr) -> Option<&'static Self> {
        Self::of_kind(&enum_keyword(kind.as_named("linalg.elementwise_kind").and(Some(kind))?)?)
    }

    pub fn of_named_op(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|function| function.named_op == Some(name))
    }
}

/// A value of a body, or why there is none, in MLIR's words.
type Built = Result<usize, String>;

impl Body {
    /// The body of the named op `name` with these attributes, whose operands have the element types `arguments`.
    pub fn implied(name: &str, attrs: &Attrs, arguments: Vec<Type>) -> Result<Body, String> {
        let function = match name {
            linalg::Elementwise::NAME => attrs.get("kind").and_then(ElementwiseFn::of_attr),
            _ => ElementwiseFn::of_named_op(name),
        };
        let expected = match name {
            linalg::Copy::NAME | linalg::Fill::NAME | linalg::Transpose::NAME | linalg::Broadcast::NAME => 2,
            linalg::FillRng2D::NAME => 4,
            _ if is_quantized(name) => 5,
            _ => function.map_or(3, |function| function.arity + 1),
        };
        if arguments.len() != expected {
            let counts = format!("expects {expected} args, got {}", arguments.len());
            return Err(format!("[parseNamedStructuredOpRegion] ods-gen generated region {counts}"));
        }
        let is_unsigned =
            name.ends_with("_unsigned") || attrs.get("cast").and_then(enum_keyword).as_deref() == Some("cast_unsigned");
        let sign = if is_unsigned { ir::Sign::Unsigned } else { ir::Sign::Signed };
        let mut body = Body { arguments, steps: Vec::new(), yielded: 0 };
        body.yielded = match (name, function) {
            (_, Some(function)) => body.elementwise(function)?,
            (linalg::Fill::NAME | linalg::Transpose::NAME | linalg::Broadcast::NAME, _) => 0,
            (linalg::Copy::NAME, _) => body.cast(0, body.ty(1), sign),
            (linalg::FillRng2D::NAME, _) => body.random()?,
            _ if name.starts_with("linalg.pooling_") => body.pooling(name, sign)?,
            _ => body.multiply_add(sign)?,
        };
        Ok(body)
    }

    /// A body that yields the one op `name` applied to the arguments at `operands`.
    pub fn of_payload(name: &'static str, attrs: Attrs, arguments: Vec<Type>, operands: &[usize]) -> Body {
        let ty = arguments.last().copied().unwrap_or_else(Type::unknown);
        Body { yielded: arguments.len(), arguments, steps: vec![Step { name, operands: operands.into(), ty, attrs }] }
    }

    /// Creates the region, which belongs to no op yet.
    pub fn build(self, registry: &Registry, ir: &mut Ir) -> RegionId {
        let region = ir.create_region();
        let block = ir.create_block(region);
        let mut values = self.arguments.iter().map(|&ty| ir.add_argument(block, ty)).collect_vec();
        let add = |ir: &mut Ir, name: &str, operands: &[ir::ValueId], result_types: &[Type], mut attrs: Attrs| {
            let name = registry.op(name).unwrap_or_else(|| OpName::unregistered(name));
            name.def().into_iter().for_each(|def| def.populate_defaults(&mut attrs));
            let op = ir.create_op(NewOp { operands, result_types, attrs, ..NewOp::named(name) });
            ir.insert_op(op, InsertionPoint::End(block));
            op
        };
        for step in self.steps {
            let operands: SmallVec<[_; 3]> = step.operands.iter().map(|&operand| values[operand]).collect();
            let op = add(ir, step.name, &operands, &[step.ty], step.attrs);
            values.push(ir.result(op, 0));
        }
        add(ir, linalg::Yield::NAME, &[values[self.yielded]], &[], Attrs::new());
        region
    }

    fn ty(&self, value: usize) -> Type {
        self.arguments.get(value).copied().unwrap_or_else(|| self.steps[value - self.arguments.len()].ty)
    }

    fn step(&mut self, name: &'static str, operands: &[usize], ty: Type) -> usize {
        self.steps.push(Step { name, operands: operands.into(), ty, attrs: Attrs::new() });
        self.arguments.len() + self.steps.len() - 1
    }

    fn leaf(&mut self, name: &'static str, (key, value): (&str, Attr), ty: Type) -> usize {
        self.steps.push(Step { name, operands: SmallVec::new(), ty, attrs: Attrs::from_iter([(key, value)]) });
        self.arguments.len() + self.steps.len() - 1
    }

    fn constant(&mut self, value: Attr) -> usize {
        let ty = value.ty().unwrap_or_else(Type::unknown);
        self.leaf(arith::Constant::NAME, ("value", value), ty)
    }

    fn elementwise(&mut self, function: &ElementwiseFn) -> Built {
        let (name, ty) = (function.scalar_ops[0], self.ty(function.arity / 3));
        let operands = match (function.arity, ty.float_kind()) {
            (2, _) => return self.binary(function.kind, 0, 1),
            (3, _) => vec![0, 1, 2],
            (_, None) if !ty.is_opaque() => return Err("unsupported non numeric type".into()),
            (_, Some(kind)) if function.kind == "reciprocal" => {
                vec![self.constant(Attr::float(Float::from_f64(kind, 1.0))), 0]
            }
            _ if matches!(function.kind, "square" | "reciprocal") => vec![0, 0],
            _ => vec![0],
        };
        Ok(self.step(name, &operands, ty))
    }

    fn binary(&mut self, kind: &str, lhs: usize, rhs: usize) -> Built {
        let (left, right) = (self.ty(lhs), self.ty(rhs));
        let both = |holds: fn(Type) -> bool| holds(left) && holds(right);
        let class = match () {
            () if left.is_opaque() || right.is_opaque() => return Ok(lhs),
            () if both(Type::is_float) => 0,
            () if both(|ty| ty.is_integer() && ty.width() == Some(1)) => 2,
            () if both(Type::is_integer) => 1,
            () if both(|ty| ty.complex_element().is_some()) => 3,
            () => {
                let expected = "expects allComplex, allFloatingPoint, or allInteger";
                return Err(format!("Cannot build binary Linalg operation: {expected}, got '{left}' and '{right}'"));
            }
        };
        match (
            ElementwiseFn::of_kind(kind).map_or("", |function| function.scalar_ops[class]),
            kind.strip_suffix("_unsigned"),
        ) {
            ("", Some(stem)) => Err(format!("unsupported operation: unsigned {stem} not on uint")),
            ("", None) if class == 2 => Err(format!("unsupported operation: {kind} with bools")),
            ("", None) => Err(format!("unsupported operation: {kind} on '{left}'")),
            (name, _) => Ok(self.step(name, &[lhs, rhs], left)),
        }
    }

    /// Converts a value if there is a way, and else leaves it for the verifier to refuse.
    fn cast(&mut self, value: usize, to: Type, sign: ir::Sign) -> usize {
        let from = self.ty(value);
        let by_sign = |signed, unsigned| if sign == ir::Sign::Signed { signed } else { unsigned };
        let name = match (from.width().cmp(&to.width()), to.complex_element()) {
            _ if from == to => return value,
            (_, Some(part)) if from.is_int_or_float() || from.complex_element().is_some() => {
                return self.cast_to_complex(value, to, part, sign);
            }
            _ if to.is_integer() && from.is_float() => by_sign("arith.fptosi", "arith.fptoui"),
            _ if to.is_integer() && from.is_index() => "arith.index_cast",
            _ if to.is_float() && from.is_integer() => by_sign("arith.sitofp", "arith.uitofp"),
            (order, _) if order.is_eq() || !from.is_int_or_float() || !to.is_int_or_float() => return value,
            (order, _) if to.is_float() && order.is_lt() => "arith.extf",
            _ if to.is_float() => "arith.truncf",
            (order, _) if order.is_lt() => by_sign("arith.extsi", "arith.extui"),
            _ => "arith.trunci",
        };
        self.step(name, &[value], to)
    }

    fn cast_to_complex(&mut self, value: usize, to: Type, part: Type, sign: ir::Sign) -> usize {
        let Some(kind) = part.float_kind() else { return value };
        let parts = match self.ty(value).complex_element() {
            Some(from) => [complex::Re::NAME, complex::Im::NAME]
                .map(|name| self.step(name, &[value], from))
                .map(|own| self.cast(own, part, sign)),
            None => [self.cast(value, part, sign), self.constant(Attr::float(Float::from_f64(kind, 0.0)))],
        };
        self.step(complex::Create::NAME, &parts, to)
    }

    fn multiply_add(&mut self, sign: ir::Sign) -> Built {
        let output = self.arguments.len() - 1;
        let ty = self.ty(output);
        let mut factor = |input: usize| {
            let value = self.cast(input, ty, sign);
            if output == 2 {
                return Ok(value);
            }
            let zero_point = self.cast(input + 2, ty, sign);
            self.binary("sub", value, zero_point)
        };
        let (lhs, rhs) = (factor(0)?, factor(1)?);
        let product = self.binary("mul", lhs, rhs)?;
        self.binary("add", output, product)
    }

    fn pooling(&mut self, name: &str, sign: ir::Sign) -> Built {
        let kind = match name.splitn(3, '_').nth(2) {
            Some("max") => "max_signed",
            Some("min") => "min_signed",
            Some(unsigned) if sign == ir::Sign::Unsigned => unsigned,
            _ => "add",
        };
        let input = self.cast(0, self.ty(2), sign);
        self.binary(kind, 2, input)
    }

    /// Two rounds of a linear congruential generator, scaled into the range of the first two arguments.
    fn random(&mut self) -> Built {
        let (int, double, sign) = (Type::int(32), Type::float(FloatKind::F64), ir::Sign::Signed);
        let literal = |body: &mut Self, value: Attr, ty| {
            let constant = body.constant(value);
            body.cast(constant, ty, sign)
        };
        let offset = literal(self, Attr::i64(i32::MAX.into()), double);
        let [column, row] = [1, 0].map(|dim| {
            let index = self.leaf(linalg::Index::NAME, ("dim", Attr::i64(dim)), Type::index());
            self.cast(index, int, sign)
        });
        let mut state = 2;
        for index in [row, column] {
            state = self.binary("add", index, state)?;
            for (kind, constant) in [("mul", 1_103_515_245), ("add", 12_345)] {
                let constant = literal(self, Attr::i64(constant), int);
                state = self.binary(kind, state, constant)?;
            }
        }
        let state = self.cast(state, double, sign);
        let shifted = self.binary("add", offset, state)?;
        let range = self.binary("sub", 1, 0)?;
        let inverse = literal(self, Attr::float(Float::from_f64(FloatKind::F64, 2.328_306_4e-10)), double);
        let scale = self.binary("mul", range, inverse)?;
        let scaled = self.binary("mul", shifted, scale)?;
        let value = self.binary("add", scaled, 0)?;
        Ok(self.cast(value, self.ty(3), sign))
    }
}
