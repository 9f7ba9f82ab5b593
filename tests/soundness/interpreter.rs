//! Runs scalar programs: the control flow of `func`, `cf` and `scf`.

use ir::{Op, Region, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::semantics::{Datum, Target, Undefined};

/// A program that enters more blocks than this counts as one that never ends.
const MAX_BLOCKS: usize = 400;

pub struct Interpreter<'a> {
    target: Target,
    values: FxHashMap<Value<'a>, Datum>,
    fuel: usize,
    /// All that each value has been.
    pub history: Vec<(Value<'a>, Datum)>,
}

impl<'a> Interpreter<'a> {
    pub fn new(target: Target) -> Interpreter<'a> {
        Interpreter { target, values: FxHashMap::default(), fuel: MAX_BLOCKS, history: Vec::new() }
    }

    /// For a rewritten program, which may need some more blocks than the original.
    pub fn patient(self) -> Interpreter<'a> {
        Interpreter { fuel: 4 * MAX_BLOCKS, ..self }
    }

    /// Runs a region, and returns the operands of the terminator that leaves it.
    pub fn run(&mut self, region: Region<'a>, arguments: &[Datum]) -> Result<Vec<Datum>, Undefined> {
        let Some(mut block) = region.entry() else { return Ok(Vec::new()) };
        let mut arguments = arguments.to_vec();
        loop {
            self.fuel = self.fuel.checked_sub(1).ok_or(Undefined)?;
            self.bind(block.arguments(), arguments);
            let last = block.last_op().unwrap();
            for op in block.ops().take_while(|&op| op != last) {
                let results = self.op(op, &self.operands(op))?;
                self.bind(op.results(), results);
            }
            let operands = self.operands(last);
            let taken = match last.name().as_str() {
                "cf.br" => 0,
                "cf.cond_br" => usize::from(operands[0].decisive()? == 0),
                "cf.switch" => {
                    let flag = operands[0].decisive()?;
                    let cases = last.attr("case_values").and_then(ir::Attr::as_dense);
                    let matches = |&successor: &usize| cases.unwrap().int(successor - 1).to_u64() == Some(flag);
                    (1..last.successors().len()).find(matches).unwrap_or(0)
                }
                _ => return Ok(operands),
            };
            block = last.successor(taken);
            arguments = operands[ods::successor_operands(last, taken).unwrap().forwarded].to_vec();
        }
    }

    fn operands(&self, op: Op<'a>) -> Vec<Datum> {
        op.operands().map(|operand| self.values[&operand]).collect()
    }

    fn bind(&mut self, values: impl Iterator<Item = Value<'a>>, data: Vec<Datum>) {
        for (value, datum) in values.zip_eq(data) {
            self.values.insert(value, datum);
            self.history.push((value, datum));
        }
    }

    fn op(&mut self, op: Op<'a>, operands: &[Datum]) -> Result<Vec<Datum>, Undefined> {
        match op.name().as_str() {
            "func.call" => self.run(op.find_symbol(op.attr("callee").unwrap()).unwrap().region(0), operands),
            "scf.if" => self.run(op.region(usize::from(operands[0].decisive()? == 0)), &[]),
            "scf.for" => {
                let integer = self.target.integer(op.operand(0).ty());
                let bound = |index: usize| operands[index].decisive().map(|bits| integer.signed(bits));
                let mut carried = operands[3..].to_vec();
                for index in (bound(0)?..bound(1)?).step_by(bound(2)? as usize) {
                    carried.insert(0, integer.wrapped(index));
                    carried = self.run(op.region(0), &carried)?;
                }
                Ok(carried)
            }
            "scf.while" => {
                let mut passed = self.run(op.region(0), operands)?;
                while passed.remove(0).decisive()? != 0 {
                    let carried = self.run(op.region(1), &passed)?;
                    passed = self.run(op.region(0), &carried)?;
                }
                Ok(passed)
            }
            _ => self.target.evaluate(op, operands),
        }
    }
}
