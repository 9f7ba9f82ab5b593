//! What the ops of `arith` and `index` compute, by the dialects' documentation and with the host's own arithmetic.

use ir::{AttrKind, Op, Type};

#[derive(Clone, Copy, Debug)]
pub enum Datum {
    Poison,
    /// The bits, without sign extension.
    Int(u64),
    /// An `f32` is held exactly.
    Float(f64),
}

/// The program has undefined behaviour, or does not end.
#[derive(Debug)]
pub struct Undefined;

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub index_width: u32,
}

/// An integer type of up to 64 bits.
#[derive(Clone, Copy)]
pub struct Integer {
    width: u32,
}

impl Datum {
    /// Whether this may stand for `original`. Any NaN is as good as another.
    pub fn refines(self, original: Datum) -> bool {
        match (self, original) {
            (_, Datum::Poison) => true,
            (Datum::Int(a), Datum::Int(b)) => a == b,
            (Datum::Float(a), Datum::Float(b)) => a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()),
            _ => false,
        }
    }

    /// The bits of a value that decides where control goes.
    pub fn decisive(self) -> Result<u64, Undefined> {
        if let Datum::Int(bits) = self { Ok(bits) } else { Err(Undefined) }
    }
}

impl Integer {
    pub fn signed(self, bits: u64) -> i128 {
        let unused = 64 - self.width;
        ((bits << unused) as i64 >> unused).into()
    }

    pub fn wrapped(self, value: i128) -> Datum {
        Datum::Int(value.rem_euclid(1 << self.width) as u64)
    }

    fn fits_signed(self, value: i128) -> bool {
        self.signed(value as u64) == value
    }
}

impl Target {
    pub fn integer(self, ty: Type) -> Integer {
        Integer { width: ty.width().unwrap_or(self.index_width) }
    }

    pub fn constant(self, value: &ir::Attr) -> Datum {
        match value.kind() {
            AttrKind::Integer(value, ty) => self.integer(*ty).wrapped(value.to_u64().unwrap().into()),
            AttrKind::Float(value, ty) if ty.width() == Some(32) => {
                Datum::Float(f32::from_bits(value.bits() as u32).into())
            }
            AttrKind::Float(value, _) => Datum::Float(f64::from_bits(value.bits() as u64)),
            _ => Datum::Poison,
        }
    }

    pub fn evaluate(self, op: Op<'_>, operands: &[Datum]) -> Result<Vec<Datum>, Undefined> {
        let (name, ty) = (op.name().as_str().split_once('.').unwrap().1, op.result(0).ty());
        let divides = (name.contains("div") || name.starts_with("rem")) && !ty.is_float();
        if divides && operands[1].decisive()? == 0 {
            return Err(Undefined);
        }
        let source = || self.integer(op.operand(0).ty());
        Ok(vec![match (name, operands) {
            ("constant" | "bool.constant", _) => self.constant(op.attr("value").unwrap()),
            ("select", &[Datum::Int(0), _, otherwise]) => otherwise,
            ("select", &[Datum::Int(_), chosen, _]) => chosen,
            _ if name == "poison" || operands.iter().any(|operand| matches!(operand, Datum::Poison)) => {
                return Ok(vec![Datum::Poison; op.results().len()]);
            }
            (_, &[Datum::Int(a), Datum::Int(b)]) if name.ends_with("_extended") => {
                return Ok(extended(name, source(), a, b));
            }
            (_, &[Datum::Int(a), Datum::Int(b)]) => binary_int(op, name, source(), a, b)?,
            (_, &[Datum::Float(a), Datum::Float(b)]) => binary_float(op, name, a, b),
            ("extui" | "trunci" | "index_castui" | "castu", &[Datum::Int(a)]) => self.integer(ty).wrapped(a.into()),
            ("extsi" | "index_cast" | "casts", &[Datum::Int(a)]) => self.integer(ty).wrapped(source().signed(a)),
            ("uitofp", &[Datum::Int(a)]) => rounded(a as f64, ty),
            ("sitofp", &[Datum::Int(a)]) => rounded(source().signed(a) as f64, ty),
            ("negf", &[Datum::Float(a)]) => Datum::Float(-a),
            ("extf" | "truncf", &[Datum::Float(a)]) => rounded(a, ty),
            ("fptosi" | "fptoui", &[Datum::Float(a)]) => {
                let (size, whole) = (f64::from(ty.width().unwrap()).exp2(), a.trunc());
                let range = if name == "fptosi" { -size / 2.0..size / 2.0 } else { 0.0..size };
                if range.contains(&whole) { self.integer(ty).wrapped(whole as i128) } else { Datum::Poison }
            }
            _ => panic!("the interpreter does not know {}", op.name()),
        }])
    }
}

fn rounded(value: f64, ty: Type) -> Datum {
    Datum::Float(if ty.width() == Some(32) { (value as f32).into() } else { value })
}

fn number(op: Op<'_>, attribute: &str) -> i64 {
    op.attr(attribute).and_then(ir::Attr::as_enum).unwrap_or(0)
}

/// The low and the high half of an exact result.
fn extended(name: &str, ty: Integer, a: u64, b: u64) -> Vec<Datum> {
    let exact = match name {
        "addui_extended" => i128::from(a) + i128::from(b),
        "mului_extended" => i128::from(a).wrapping_mul(b.into()),
        _ => ty.signed(a) * ty.signed(b),
    };
    vec![ty.wrapped(exact), ty.wrapped(exact >> ty.width)]
}

fn binary_int(op: Op<'_>, name: &str, ty: Integer, a: u64, b: u64) -> Result<Datum, Undefined> {
    // The operands read as signed, and as unsigned.
    let (x, y, u, v) = (ty.signed(a), ty.signed(b), i128::from(a), i128::from(b));
    let promised = |as_signed: i128, as_unsigned: i128| {
        let flags = number(op, "overflowFlags");
        let breaks_nsw = flags & 1 != 0 && !ty.fits_signed(as_signed);
        let breaks_nuw = flags & 2 != 0 && !(0..1 << ty.width).contains(&as_unsigned);
        if breaks_nsw || breaks_nuw { Datum::Poison } else { ty.wrapped(as_signed) }
    };
    let floor = |x: i128, y: i128| if y > 0 { x.div_euclid(y) } else { (-x).div_euclid(-y) };
    // The names in `index` are those in `arith` without the final `i`.
    let result = match name.strip_suffix('i').unwrap_or(name) {
        "shl" | "shrs" | "shru" if v >= ty.width.into() => return Ok(Datum::Poison),
        "divs" | "ceildivs" | "floordivs" if !ty.fits_signed(x / y) => return Err(Undefined),
        "add" => return Ok(promised(x + y, u + v)),
        "sub" => return Ok(promised(x - y, u - v)),
        "mul" => return Ok(promised(x * y, u.saturating_mul(v))),
        "shl" => return Ok(promised(x << v, u << v)),
        "cmp" => {
            let outcomes = [x == y, x != y, x < y, x <= y, x > y, x >= y, u < v, u <= v, u > v, u >= v];
            let predicate = number(op, if name == "cmp" { "pred" } else { "predicate" });
            return Ok(Datum::Int(outcomes[predicate as usize].into()));
        }
        "shrs" => x >> v,
        "shru" => u >> v,
        "divs" => x / y,
        "divu" => u / v,
        "ceildivs" => -floor(-x, y),
        "ceildivu" => (u + v - 1) / v,
        "floordivs" => floor(x, y),
        "rems" => x % y,
        "remu" => u % v,
        "and" => u & v,
        "or" => u | v,
        "xor" => u ^ v,
        "maxs" => x.max(y),
        "mins" => x.min(y),
        "maxu" => u.max(v),
        "minu" => u.min(v),
        _ => panic!("the interpreter does not know {name}"),
    };
    Ok(ty.wrapped(result))
}

fn binary_float(op: Op<'_>, name: &str, a: f64, b: f64) -> Datum {
    let is_unordered = a.is_nan() || b.is_nan();
    let [low, high] = if a.total_cmp(&b).is_le() { [a, b] } else { [b, a] };
    let result = match name {
        "cmpf" => {
            let ordered = [false, a == b, a > b, a >= b, a < b, a <= b, a != b, true];
            let holds = match number(op, "predicate") as usize {
                predicate @ 0..8 => !is_unordered && ordered[predicate],
                predicate @ 8..14 => is_unordered || ordered[predicate - 7],
                predicate => is_unordered || predicate == 15,
            };
            return Datum::Int(holds.into());
        }
        "addf" => a + b,
        "subf" => a - b,
        "mulf" => a * b,
        "divf" => a / b,
        "remf" => a % b,
        "maximumf" | "minimumf" if is_unordered => f64::NAN,
        "maxnumf" | "minnumf" if a.is_nan() => b,
        "maxnumf" | "minnumf" if b.is_nan() => a,
        "maximumf" | "maxnumf" => high,
        "minimumf" | "minnumf" => low,
        _ => panic!("the interpreter does not know {name}"),
    };
    rounded(result, op.result(0).ty())
}
