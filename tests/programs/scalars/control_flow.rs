//! The ops of `scf` and `cf`. Each construct carries two values of the main type.

use super::{Generator, Mix, Named};

impl Generator<'_> {
    pub(super) fn control_flow(&mut self) {
        let may_not_end = self.mix != Mix::Defined;
        match self.program.rng.u8(..7) {
            0 | 1 if self.depth == 0 => self.branches(),
            2 if self.depth == 0 && may_not_end => self.backward_branch(),
            3 if may_not_end => self.while_loop(),
            4 | 5 => self.for_loop(),
            _ => self.conditional(),
        }
    }

    fn conditional(&mut self) {
        let (results, condition, types) = (self.program.fresh_name(), self.operand("i1"), self.types());
        self.program.line(&format!("{results}:2 = scf.if {condition} -> ({types}) {{"));
        self.block(&[], "scf.yield VALUES");
        self.program.line("} else {");
        self.block(&[], "scf.yield VALUES");
        self.close(&results);
    }

    fn for_loop(&mut self) {
        let [results, index, x, y] = self.names();
        let ([a, b], types) = (self.operands(self.mix.ty()), self.types());
        let counter = if self.mix == Mix::Indices { "index" } else { "i8" };
        let bounds = [-2..2, -1..4, 1..3].map(|range| self.program.rng.i8(range));
        let [low, high, step] =
            bounds.map(|bound| self.program.temporary(&format!("arith.constant {bound} : {counter}")));
        let head = format!("scf.for {index} = {low} to {high} step {step} iter_args({x} = {a}, {y} = {b})");
        self.program.line(&format!("{results}:2 = {head} -> ({types}) : {counter} {{"));
        self.program.values.push(Named { name: index, about: counter });
        self.block(&[x, y], "scf.yield VALUES");
        self.program.values.pop();
        self.close(&results);
    }

    fn while_loop(&mut self) {
        let ([results, x, y, p, q], ty) = (self.names(), self.mix.ty());
        let ([a, b], types) = (self.operands(ty), self.types());
        self.program.line(&format!("{results}:2 = scf.while ({x} = {a}, {y} = {b}) : ({types}) -> ({types}) {{"));
        self.block(&[x, y], "scf.condition(CONDITION) VALUES");
        self.program.line(&format!("}} do {{ ^body({p}: {ty}, {q}: {ty}):"));
        self.block(&[p, q], "scf.yield VALUES");
        self.close(&results);
    }

    /// Two blocks that meet in a third. The first may also go on to the second.
    fn branches(&mut self) {
        let [first, second, join] = self.labels();
        let branch = match self.mix {
            Mix::Integers if self.program.rng.bool() => {
                format!("cf.switch {} : i3, [default: {first}, 1: {second}, 2: {first}]", self.operand("i3"))
            }
            _ => format!("cf.cond_br {}, {first}, {second}", self.operand("i1")),
        };
        self.program.line(&format!("{branch}\n{first}:"));
        let exit = if self.program.rng.bool() { format!("cf.cond_br CONDITION, {second},") } else { "cf.br".into() };
        self.block(&[], &format!("{exit} {join}(VALUES)\n{second}:"));
        self.block(&[], &format!("cf.br {join}(VALUES)"));
        let arguments = self.label(&join);
        self.declare(arguments);
    }

    fn backward_branch(&mut self) {
        let ([head, exit], [a, b]) = (self.labels(), self.operands(self.mix.ty()));
        self.program.line(&format!("cf.br {head}({a}, {b} : {})", self.types()));
        let arguments = self.label(&head);
        self.block(&arguments, &format!("cf.cond_br CONDITION, {head}(VALUES), {exit}\n{exit}:"));
        self.declare(arguments);
    }

    /// A few ops, and a terminator in which `VALUES` and `CONDITION` stand for operands.
    fn block(&mut self, arguments: &[String], terminator: &str) {
        let outer = self.program.values.len();
        self.declare(arguments.to_vec());
        self.depth += 1;
        (0..self.program.rng.usize(..3)).for_each(|_| self.step());
        self.depth -= 1;
        let [a, b] = self.operands(self.mix.ty());
        let condition = if terminator.contains("CONDITION") { self.operand("i1") } else { String::new() };
        let values = format!("{a}, {b} : {}", self.types());
        self.program.line(&terminator.replace("VALUES", &values).replace("CONDITION", &condition));
        self.program.values.truncate(outer);
    }

    /// Starts a block, and returns its arguments.
    fn label(&mut self, label: &str) -> [String; 2] {
        let ([x, y], ty) = (self.names(), self.mix.ty());
        self.program.body += &format!("{label}({x}: {ty}, {y}: {ty}):\n");
        [x, y]
    }

    fn close(&mut self, results: &str) {
        self.program.line("}");
        self.declare([format!("{results}#0"), format!("{results}#1")]);
    }

    fn types(&self) -> String {
        format!("{0}, {0}", self.mix.ty())
    }

    fn names<const N: usize>(&mut self) -> [String; N] {
        [(); N].map(|()| self.program.fresh_name())
    }

    fn labels<const N: usize>(&mut self) -> [String; N] {
        self.names().map(|name| name.replace('%', "^"))
    }
}
