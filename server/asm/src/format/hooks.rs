//! The hand-written syntax of ops and of `custom<…>` directives.

use ir::{Attr, Name, Op};
use ods::OpDef;
use rustc_hash::FxHashMap;

use super::{Arguments, Parsed};
use crate::{Hooks, NameHints, OpParser, OpPrinter, OpState, Parse};

type ParseOp = fn(&mut OpParser<'_>, &mut OpState) -> Parse;
type PrintOp = fn(&mut OpPrinter<'_>, Op<'_>);
type ParseDirective = fn(&mut OpParser<'_>, &mut Parsed<'_>) -> Parse;
type PrintDirective = fn(&mut OpPrinter<'_>, &Arguments<'_>);
pub(crate) type NamesFn = for<'a> fn(Op<'a>, &mut NameHints<'a>);
pub(crate) type DerivedAttrFn = fn(Op<'_>) -> Option<(Name, Attr)>;

#[derive(Default)]
pub(crate) struct OpHooks {
    syntax: FxHashMap<String, OpSyntax>,
    directives: FxHashMap<String, Directive>,
    names: FxHashMap<String, NamesFn>,
    derived_attrs: FxHashMap<String, DerivedAttrFn>,
}

#[derive(Clone, Copy)]
pub(super) struct OpSyntax {
    pub parse: ParseOp,
    pub print: PrintOp,
}

pub(super) struct Directive {
    pub parse: ParseDirective,
    pub print: PrintDirective,
}

impl Hooks {
    /// Gives ops their syntax, which starts right after the name. It takes the place of a declared format.
    pub fn op(&mut self, ops: &[&str], parse: ParseOp, print: PrintOp) {
        self.ops.syntax.extend(ops.iter().map(|&op| (op.to_owned(), OpSyntax { parse, print })));
    }

    /// Defines `custom<Name>`: as `dialect.Name` for the ops of one dialect, or as `Name` for all.
    /// At the start of an optional group, a directive that consumes nothing says that the group is absent.
    pub fn directive(&mut self, name: &str, parse: ParseDirective, print: PrintDirective) {
        self.ops.directives.insert(name.to_owned(), Directive { parse, print });
    }

    /// Lets ops suggest names for their results, and for the blocks and arguments of their regions.
    pub fn names(&mut self, ops: &[&str], suggest: NamesFn) {
        self.ops.names.extend(ops.iter().map(|&op| (op.to_owned(), suggest)));
    }

    /// Adds to the generic form of ops an attribute that MLIR caches on them, and that is not stored here.
    pub fn derived_attr(&mut self, ops: &[&str], derive: DerivedAttrFn) {
        self.ops.derived_attrs.extend(ops.iter().map(|&op| (op.to_owned(), derive)));
    }
}

impl OpHooks {
    pub(super) fn derived_attr_for(&self, def: &OpDef) -> Option<DerivedAttrFn> {
        self.derived_attrs.get(&def.name).copied().filter(|_| def.familiar)
    }

    pub(super) fn syntax_for(&self, def: &OpDef) -> Option<OpSyntax> {
        self.syntax.get(&def.name).copied().filter(|_| def.familiar)
    }

    pub(super) fn directive_for(&self, def: &OpDef, name: &str) -> Option<&Directive> {
        let own = self.directives.get(&format!("{}.{name}", def.dialect())).filter(|_| def.familiar);
        own.or_else(|| self.directives.get(name))
    }

    pub(super) fn names_for(&self, def: &OpDef) -> Option<NamesFn> {
        self.names.get(&def.name).copied().filter(|_| def.familiar)
    }
}
