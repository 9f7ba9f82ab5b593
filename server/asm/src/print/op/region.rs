//! Prints regions and blocks.

use ir::{Block, Op, Region, Traits};
use ods::Defined;
use rayon::prelude::*;

use super::OpPrinter;
use crate::separated;

/// What a region shows of the parts that an op's syntax may imply.
#[derive(Clone, Copy)]
pub struct RegionStyle {
    /// The header of an entry block that has arguments.
    pub arguments: bool,
    /// The terminator of the entry block.
    pub terminators: bool,
    /// The header of an entry block that has no ops.
    pub empty_entry: bool,
}

/// The ops of a longer block are printed in parallel.
const PARALLEL_OPS: usize = if cfg!(debug_assertions) { 8 } else { 100 };

impl RegionStyle {
    pub const FULL: RegionStyle = RegionStyle { arguments: true, terminators: true, empty_entry: false };
    /// For a region whose arguments the op has declared.
    pub const BODY: RegionStyle = RegionStyle { arguments: false, ..RegionStyle::FULL };
}

impl OpPrinter<'_> {
    /// Writes `{ … }` in the style [`RegionStyle::FULL`].
    pub fn region(&mut self, region: Region<'_>) {
        self.region_with(region, RegionStyle::FULL);
    }

    /// Writes `{ … }`.
    pub fn region_with(&mut self, region: Region<'_>, style: RegionStyle) {
        let inner = region.parent().and_then(|op| op.def()?.default_dialect.as_deref()).unwrap_or("");
        let outer = std::mem::replace(&mut self.default_dialect, inner);
        let predecessors = if region.blocks().len() > 1 { ir::predecessors(region) } else { Default::default() };
        self.text("{");
        for (index, block) in region.blocks().enumerate() {
            if index > 0
                || (style.arguments && !block.arguments().is_empty())
                || (style.empty_entry && block.is_empty())
            {
                self.newline();
                self.block_header(block);
            }
            if index > 0 && self.naming.lists_predecessors() {
                self.predecessor_comment(predecessors.get(&block.id()).map_or(&[], Vec::as_slice));
            }
            let elided =
                block.last_op().filter(|last| index == 0 && !style.terminators && last.has(Traits::TERMINATOR));
            let elided = elided.filter(|&last| !self.naming.keeps_terminator(last));
            self.indent += self.indent_step;
            let ops = block.ops().filter(|&op| Some(op) != elided);
            if self.may_share_out && block.ops().nth(PARALLEL_OPS).is_some() {
                self.lines_in_parallel(&ops.collect::<Vec<_>>());
            } else {
                ops.for_each(|op| self.line(op));
            }
            self.indent -= self.indent_step;
        }
        self.newline();
        self.text("}");
        self.default_dialect = outer;
    }

    /// Writes `^name(%a: type):`.
    pub fn block_header(&mut self, block: Block<'_>) {
        self.successor(block);
        if !block.arguments().is_empty() {
            self.text("(");
            separated(self, block.arguments(), ", ", |printer, argument| printer.argument(argument, None));
            self.text(")");
        }
        self.text(":");
    }

    fn line(&mut self, op: Op<'_>) {
        self.newline();
        let Some(text) = self.naming.nested_op(op) else { return self.op(op) };
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.newline();
            }
            self.verbatim(line);
        }
    }

    fn lines_in_parallel(&mut self, ops: &[Op<'_>]) {
        let print = |ops: &[Op<'_>]| {
            let mut part = OpPrinter::new(self.printer.for_part(), self.naming, self.options);
            (part.default_dialect, part.shadows) = (self.default_dialect, self.shadows.clone());
            ops.iter().for_each(|&op| part.line(op));
            part.printer
        };
        let parts: Vec<_> = ops.par_chunks(ops.len().div_ceil(4 * rayon::current_num_threads())).map(print).collect();
        parts.into_iter().for_each(|part| self.printer.append(part));
    }

    fn predecessor_comment(&mut self, branches: &[(Op<'_>, usize)]) {
        match branches.len() {
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => write!(self, "  // {count} preds: "),
        }
        separated(self, branches.iter().filter_map(|(branch, _)| branch.block()), ", ", Self::successor);
    }
}
