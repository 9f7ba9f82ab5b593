//! The ops of `arith` and `index`.

use super::{Generator, Mix, Named};

/// Each op's name in `arith` and in `index`.
type Spellings = [(&'static str, &'static str); 10];

/// The ops that are defined for all operands.
pub(super) const TOTAL: Spellings = [
    ("addi", "add"),
    ("subi", "sub"),
    ("muli", "mul"),
    ("andi", "and"),
    ("ori", "or"),
    ("xori", "xor"),
    ("maxsi", "maxs"),
    ("minsi", "mins"),
    ("maxui", "maxu"),
    ("minui", "minu"),
];
pub(super) const PARTIAL: Spellings = [
    ("divsi", "divs"),
    ("divui", "divu"),
    ("ceildivsi", "ceildivs"),
    ("ceildivui", "ceildivu"),
    ("floordivsi", "floordivs"),
    ("remsi", "rems"),
    ("remui", "remu"),
    ("shli", "shl"),
    ("shrsi", "shrs"),
    ("shrui", "shru"),
];
pub(super) const FLOAT_OPS: [&str; 10] =
    ["negf", "addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf"];

impl Generator<'_> {
    pub(super) fn total_arithmetic(&mut self, ty: &'static str, variant: usize) {
        self.binary(ty, TOTAL[variant % TOTAL.len()]);
    }

    pub(super) fn partial_arithmetic(&mut self, ty: &'static str, variant: usize) {
        self.binary(ty, PARTIAL[variant % PARTIAL.len()]);
    }

    fn binary(&mut self, ty: &'static str, (arith, index): (&str, &str)) {
        let [a, b] = self.operands(ty);
        let op = if self.uses_index_dialect(ty) {
            format!("index.{index} {a}, {b}")
        } else {
            format!("arith.{arith} {a}, {b} : {ty}")
        };
        self.program.define(&op, ty);
    }

    /// Decided once for a program, since patterns do not mix the dialects.
    fn uses_index_dialect(&self, ty: &str) -> bool {
        ty == "index" && self.palette[0] >= 500
    }

    /// An op that promises not to overflow.
    pub(super) fn promising_arithmetic(&mut self, ty: &'static str) {
        let [a, b] = self.operands(ty);
        let name = self.program.choose(&["addi", "subi", "addi", "subi", "muli", "shli"]);
        let flags = self.program.choose(&["nsw", "nuw", "nsw, nuw"]);
        self.program.define(&format!("arith.{name} {a}, {b} overflow<{flags}> : {ty}"), ty);
    }

    pub(super) fn extended_arithmetic(&mut self, ty: &'static str) {
        let ([a, b], results) = (self.operands(ty), self.program.fresh_name());
        let (name, high) = self.program.choose(&[("addui", "i1"), ("mulsi", ty), ("mului", ty)]);
        let types = if name == "addui" { format!("{ty}, i1") } else { ty.to_owned() };
        self.program.line(&format!("{results}:2 = arith.{name}_extended {a}, {b} : {types}"));
        self.program.values.push(Named { name: format!("{results}#1"), about: high });
        self.program.values.push(Named { name: format!("{results}#0"), about: ty });
    }

    pub(super) fn float_arithmetic(&mut self, ty: &'static str, variant: usize) {
        let (name, [a, b]) = (FLOAT_OPS[variant % FLOAT_OPS.len()], self.operands(ty));
        let operands = if name == "negf" { a } else { format!("{a}, {b}") };
        self.program.define(&format!("arith.{name} {operands} : {ty}"), ty);
    }

    pub(super) fn comparison(&mut self, ty: &'static str) {
        let [a, b] = self.operands(ty);
        let op = if ty.starts_with('f') {
            let predicates =
                ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno"];
            format!("arith.cmpf {}, {a}, {b} : {ty}", self.program.choose(&predicates))
        } else {
            let predicate =
                self.program.choose(&["eq", "ne", "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
            match self.uses_index_dialect(ty) {
                true => format!("index.cmp {predicate}({a}, {b})"),
                false => format!("arith.cmpi {predicate}, {a}, {b} : {ty}"),
            }
        };
        self.program.define(&op, "i1");
    }

    pub(super) fn select(&mut self) {
        let ty = self.mix.ty();
        let (condition, [a, b]) = (self.operand("i1"), self.operands(ty));
        self.program.define(&format!("arith.select {condition}, {a}, {b} : {ty}"), ty);
    }

    pub(super) fn cast(&mut self, from: &'static str) {
        let to = self.program.choose(match self.mix {
            Mix::Floats => &["f32", "f64", "i3"],
            Mix::Indices => &["index", "index", "i3", "i32", "i64"][..],
            _ => &["i1", "i3", "i6"],
        });
        let (source, sign) = (self.operand(from), self.program.choose(&["s", "u"]));
        let width = |ty: &str| ty[1..].parse::<u32>().unwrap();
        let name = match (from.starts_with('f'), to.starts_with('f')) {
            _ if from == to => return,
            _ if self.uses_index_dialect(from) || self.uses_index_dialect(to) => format!("index.cast{sign}"),
            _ if from == "index" || to == "index" => format!("arith.index_cast{}", if sign == "u" { "ui" } else { "" }),
            (true, true) if width(from) < width(to) => "arith.extf".into(),
            (true, true) => "arith.truncf".into(),
            (true, false) => format!("arith.fpto{sign}i"),
            (false, true) => format!("arith.{sign}itofp"),
            (false, false) if width(from) < width(to) => format!("arith.ext{sign}i"),
            (false, false) => "arith.trunci".into(),
        };
        self.program.define(&format!("{name} {source} : {from} to {to}"), to);
    }

    pub(super) fn clamp(&mut self, value: &str) {
        let (ty, sign) = (self.mix.ty(), self.program.choose(&["s", "u"]));
        let [low, high] = [self.constant(ty), self.constant(ty)];
        let raised = self.program.temporary(&format!("arith.max{sign}i {value}, {low} : {ty}"));
        self.program.define(&format!("arith.min{sign}i {raised}, {high} : {ty}"), ty);
    }
}
