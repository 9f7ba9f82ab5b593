//! The loops of a structured linalg op, and what it computes as a formula.

use dialects::linalg::structured::{indexing_maps, reduction_loops};
use ir::{AffineMap, Op, Value};
use itertools::Itertools;
use ods::Defined;

use crate::{Unit, shorten};

/// The ops that are written between their operands, and how tightly each binds.
const INFIX: [(&[&str], &str, u8); 4] = [
    (&["addi", "addf", "add"], "+", 1),
    (&["subi", "subf", "sub"], "-", 1),
    (&["muli", "mulf", "mul"], "*", 2),
    (&["divf", "divsi", "divui", "divs", "divu", "div"], "/", 2),
];

/// How many ops a formula spells out. Shared values would otherwise make it grow exponentially.
const MAX_STEPS: usize = 48;

pub(super) fn describe(unit: Unit<'_>, op: Op<'_>) -> Option<String> {
    op.def().filter(|def| def.has_trait("LinalgOp"))?;
    let (maps, reductions) = (indexing_maps(op)?, reduction_loops(op)?);
    let letters = ('i'..='z').map(String::from).chain((0..).map(|number| format!("d{number}")));
    let loops: Vec<_> = letters.take(reductions.len()).collect();
    let mut lines = loops.iter().zip(&reductions).enumerate().map(|(position, (name, is_reduction))| {
        let end = extent(op, &maps, position).map_or("?".to_owned(), |size| size.to_string());
        format!("for {name} in 0..{end}{}\n", if *is_reduction { "  // reduction" } else { "" })
    });
    let nest = lines.join("");

    let element = |(value, map): (Value<'_>, &AffineMap)| {
        let name = unit.program.value_name(value).map(|name| name.to_string()).unwrap_or_default();
        let indices = map.results().iter().map(|index| index.display_with(&loops, &[]).to_string()).join(", ");
        if value.ty().is_shaped() { format!("{name}[{indices}]") } else { name }
    };
    let body = op.regions().next()?.single_block()?;
    let elements: Vec<_> = op.operands().zip(&maps).map(element).collect();
    let yielded = body.last_op()?.operands();
    let targets = elements.get(elements.len().checked_sub(yielded.len())?..)?;
    let mut formula = Formula { unit, body, elements: &elements, loops: &loops, steps: 0 };
    let assignments = targets
        .iter()
        .zip(yielded)
        .map(|(target, value)| format!("  {target} = {}", formula.term(value, 0)))
        .join("\n");
    Some(super::code(&(nest + &assignments)))
}

/// The size of a loop, from an operand dimension that it alone indexes.
fn extent(op: Op<'_>, maps: &[AffineMap], position: usize) -> Option<i64> {
    let dimensions =
        op.operand_types().zip(maps).flat_map(|(ty, map)| ty.shape().unwrap_or_default().iter().zip(map.results()));
    dimensions
        .filter(|(_, index)| index.as_dim() == Some(position))
        .map(|(size, _)| *size)
        .find(|&size| size != ir::DYNAMIC)
}

struct Formula<'a> {
    unit: Unit<'a>,
    body: ir::Block<'a>,
    /// What each argument of the body stands for.
    elements: &'a [String],
    loops: &'a [String],
    steps: usize,
}

impl<'a> Formula<'a> {
    /// In parentheses if it binds less tightly than `binding`.
    fn term(&mut self, value: Value<'a>, binding: u8) -> String {
        if let Some(element) = self.elements.get(value.index()).filter(|_| value.owner_block() == Some(self.body)) {
            return element.clone();
        }
        if let Some(literal) = value.literal() {
            return shorten(literal.to_string().split(" : ").next().unwrap_or_default().to_owned());
        }
        self.steps += 1;
        let Some(op) = value.defining_op().filter(|op| op.block() == Some(self.body) && self.steps <= MAX_STEPS) else {
            return self.unit.program.value_name(value).map_or("…".to_owned(), |name| name.to_string());
        };
        let name = op.name().as_str().rsplit('.').next().unwrap_or_default();
        if let Some(index) = op
            .attr("dim")
            .filter(|_| op.name() == "linalg.index")
            .and_then(|dim| self.loops.get(dim.as_i64()? as usize))
        {
            return index.clone();
        }
        if let Some((_, sign, own)) = INFIX.iter().find(|(names, ..)| names.contains(&name) && op.operands().len() == 2)
        {
            let text = format!("{} {sign} {}", self.term(op.operand(0), *own), self.term(op.operand(1), own + 1));
            return if *own < binding { format!("({text})") } else { text };
        }
        let predicate = op.def().and_then(|def| match &def.attribute("predicate")?.spelling {
            ods::Spelling::Enum(cases) => cases.case_keyword(op.attr("predicate")?.as_i64()? as u64),
            _ => None,
        });
        format!("{}({})", predicate.unwrap_or(name), op.operands().map(|operand| self.term(operand, 0)).join(", "))
    }
}
