//! Prints an op by its declarative format.

use std::ops::Range;

use ir::{Attr, AttrKind, Block, Name, Op, Region, Type, Value, Values};
use ods::{Arity, AttributeDef, EnumDef, OpDef, Spelling, ValueDef};

use super::program::{Element, Group, Item, Literal, Program, Variable};
use crate::{OpPrinter, RegionStyle, parse::is_bare_id, separated};

/// The arguments of a `custom<…>` directive, by position. One of another kind than is asked for is empty.
pub struct Arguments<'a> {
    pub op: Op<'a>,
    def: &'static OpDef,
    variables: &'a [Variable],
}

pub(super) fn print(printer: &mut OpPrinter<'_>, op: Op<'_>, def: &'static OpDef, program: &Program) {
    Writer { printer, op, def, program }.elements(&program.elements);
}

impl<'a> Arguments<'a> {
    /// The number of arguments.
    pub fn count(&self) -> usize {
        self.variables.len()
    }

    /// The position of the argument that is the operand group or attribute called `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        super::program::position_of(self.def, self.variables, name)
    }

    /// A string argument.
    pub fn text(&self, argument: usize) -> &'static str {
        if let Some(Variable::Text(text)) = self.variables.get(argument) { text } else { "" }
    }

    pub fn attr(&self, argument: usize) -> Option<&'a Attr> {
        let Variable::Attribute(index) = self.variables.get(argument)? else { return None };
        self.op.attr(&self.def.attributes[*index].name)
    }

    /// The operands of an argument, or the values whose types it stands for.
    pub fn values(&self, argument: usize) -> Values<'a> {
        values(self.op, self.variables.get(argument).copied().unwrap_or(Variable::Dictionary))
    }

    pub fn value(&self, argument: usize) -> Option<Value<'a>> {
        self.values(argument).next()
    }

    /// The inner lists of a list of lists of operands.
    pub fn value_lists(&self, argument: usize) -> Vec<Values<'a>> {
        self.variables.get(argument).and_then(|&variable| inner_lists(self.op, self.def, variable)).unwrap_or_default()
    }

    pub fn types(&self, argument: usize) -> Vec<Type> {
        self.values(argument).types().collect()
    }

    pub fn ty(&self, argument: usize) -> Option<Type> {
        self.value(argument).map(Value::ty)
    }

    pub fn regions(&self, argument: usize) -> Vec<Region<'a>> {
        let Some(Variable::Regions(group)) = self.variables.get(argument) else { return Vec::new() };
        regions(self.op, self.def, *group).collect()
    }

    pub fn region(&self, argument: usize) -> Option<Region<'a>> {
        self.regions(argument).first().copied()
    }

    pub fn successors(&self, argument: usize) -> Vec<Block<'a>> {
        let Some(Variable::Successors(group)) = self.variables.get(argument) else { return Vec::new() };
        successors(self.op, self.def, *group).collect()
    }
}

struct Writer<'w, 'p, 'a> {
    printer: &'w mut OpPrinter<'p>,
    op: Op<'a>,
    def: &'static OpDef,
    program: &'w Program,
}

impl Writer<'_, '_, '_> {
    fn elements(&mut self, elements: &[Element]) {
        elements.iter().for_each(|element| self.element(element));
    }

    fn element(&mut self, element: &Element) {
        match element {
            Element::Literal(literal) => self.literal(literal),
            Element::Space => self.printer.text(" "),
            Element::Newline => self.printer.newline(),
            Element::Item { space, item } => {
                self.space(*space);
                self.item(item);
            }
            Element::AttrDict { keyword } => {
                let has_prop_dict = self.program.has_prop_dict;
                let entries = self.unspelled(|name| !has_prop_dict || !self.def.is_inherent(name));
                if *keyword && !entries.is_empty() {
                    self.printer.text(" attributes");
                }
                self.printer.optional_dictionary(&entries);
            }
            Element::PropDict => {
                let entries = self.unspelled(|name| self.def.is_inherent(name));
                self.printer.text(" ");
                if !entries.is_empty() {
                    self.printer.text("<");
                    self.printer.dictionary(&entries);
                    self.printer.text(">");
                }
            }
            Element::Optional(group) => {
                self.elements(if self.any_present(&group.anchor) != group.inverted {
                    &group.then
                } else {
                    &group.otherwise
                });
            }
            Element::Clauses(clauses) => {
                for clause in clauses {
                    if self.any_present(&clause.variables) {
                        self.literal(&clause.keyword);
                        self.elements(&clause.elements);
                    }
                }
            }
        }
    }

    fn space(&mut self, is_wanted: bool) {
        self.printer.text(if is_wanted { " " } else { "" });
    }

    fn literal(&mut self, literal: &Literal) {
        self.space(literal.space);
        self.printer.text(literal.text);
    }

    /// The attributes for a dictionary: those that the format does not spell, and that differ from their defaults.
    fn unspelled(&self, belongs: impl Fn(Name) -> bool) -> Vec<(Name, Attr)> {
        let is_shown = |(name, value): &&(Name, Attr)| {
            !self.program.elided.contains(name)
                && belongs(*name)
                && self.def.attribute(name).is_none_or(|attribute| default_of(attribute) != Some(value))
        };
        self.op.attrs().iter().filter(is_shown).cloned().collect()
    }

    fn any_present(&self, variables: &[Variable]) -> bool {
        variables.iter().any(|&variable| match variable {
            Variable::Attribute(index) => {
                let attribute = &self.def.attributes[index];
                self.op.attr(&attribute.name).is_some_and(|value| default_of(attribute) != Some(value))
            }
            Variable::Regions(group) if group.of(&self.def.regions).is_some_and(|region| !region.variadic) => {
                regions(self.op, self.def, group).any(|region| !region.is_empty())
            }
            Variable::Regions(group) => regions(self.op, self.def, group).next().is_some(),
            Variable::Successors(group) => successors(self.op, self.def, group).next().is_some(),
            _ => inner_lists(self.op, self.def, variable)
                .map_or(!values(self.op, variable).is_empty(), |lists| !lists.is_empty()),
        })
    }

    fn item(&mut self, item: &Item) {
        let (op, def) = (self.op, self.def);
        match item {
            Item::Variable { variable, qualified } => self.variable(*variable, *qualified),
            Item::FunctionalType { inputs, results } => {
                self.printer.functional_type(values(op, *inputs).types(), values(op, *results).types());
            }
            Item::Custom { directive, arguments } => {
                (directive.print)(self.printer, &Arguments { op, def, variables: arguments });
            }
        }
    }

    fn variable(&mut self, variable: Variable, qualified: bool) {
        let (op, def) = (self.op, self.def);
        if let Some(lists) = inner_lists(op, def, variable) {
            return separated(self.printer, lists, ", ", |printer, list| {
                printer.text("(");
                if matches!(variable, Variable::Operands(_)) {
                    printer.values(list)
                } else {
                    printer.type_list(list.types())
                }
                printer.text(")");
            });
        }
        match variable {
            Variable::Operands(_) => self.printer.values(values(op, variable)),
            Variable::OperandTypes(group) => self.types(variable, group.of(&def.operands).filter(|_| !qualified)),
            Variable::ResultTypes(group) => self.types(variable, group.of(&def.results).filter(|_| !qualified)),
            Variable::Attribute(index) => self.attribute(&def.attributes[index], qualified),
            Variable::Regions(group) => {
                let may_elide = self.program.terminator.is_some();
                separated(self.printer, regions(op, def, group), ", ", |printer, region| {
                    let is_bare =
                        |op: Op<'_>| op.attrs().is_empty() && op.operands().is_empty() && op.results().is_empty();
                    let elides = may_elide && region.entry().and_then(Block::last_op).is_some_and(is_bare);
                    printer.region_with(region, RegionStyle { terminators: !elides, ..RegionStyle::FULL });
                });
            }
            Variable::Successors(group) => {
                separated(self.printer, successors(op, def, group), ", ", OpPrinter::successor)
            }
            Variable::Dictionary | Variable::Text(_) => {}
        }
    }

    /// The single type of a dialect's class goes without its prefix.
    fn types(&mut self, variable: Variable, def: Option<&ValueDef>) {
        let mut types = values(self.op, variable).types();
        match def
            .filter(|def| !def.is_variable() && matches!(def.class, ods::Class::Defined(_)))
            .and_then(|_| types.next())
        {
            Some(ty) => self.printer.stripped_type(ty),
            None => self.printer.type_list(types),
        }
    }

    fn attribute(&mut self, attribute: &AttributeDef, qualified: bool) {
        let Some(value) = self.op.attr(&attribute.name).or_else(|| default_of(attribute)) else { return };
        match (&attribute.spelling, value.kind()) {
            (Spelling::Enum(cases), AttrKind::Integer(bits, _)) => {
                self.enum_case(attribute, cases, bits.to_u64().unwrap_or_default())
            }
            (Spelling::SymbolName, _) => self.printer.symbol_name(value.as_str().unwrap_or_default()),
            (Spelling::Typed(_), _) => self.printer.attr_without_type(value),
            (Spelling::Stripped(_) | Spelling::DenseArray(_), _) if !qualified => self.printer.stripped_attr(value),
            _ => self.printer.attr(value),
        }
    }

    fn enum_case(&mut self, attribute: &AttributeDef, cases: &EnumDef, value: u64) {
        if let Some(keyword) = &attribute.keyword {
            return write!(self.printer, "{keyword}<{}>", cases.spell(value).unwrap_or_default());
        }
        if attribute.is_property {
            return self.printer.enum_keywords(cases, value);
        }
        let text = cases.spell(value).unwrap_or_default();
        let is_one_case = cases.bits.is_none() || value.count_ones() <= 1;
        if is_one_case && is_bare_id(text.as_bytes()) { self.printer.text(&text) } else { self.printer.string(text) }
    }
}

fn default_of(attribute: &AttributeDef) -> Option<&Attr> {
    attribute.default.as_ref()?.attr()
}

fn values(op: Op<'_>, variable: Variable) -> Values<'_> {
    match variable {
        Variable::Operands(group) | Variable::OperandTypes(group) => {
            group.index().map_or_else(|| op.operands(), |index| ods::operand_group(op, index))
        }
        Variable::ResultTypes(group) => {
            group.index().map_or_else(|| op.results(), |index| ods::result_group(op, index))
        }
        _ => op.operands().slice(0..0),
    }
}

fn inner_lists<'a>(op: Op<'a>, def: &OpDef, variable: Variable) -> Option<Vec<Values<'a>>> {
    let (Variable::Operands(group) | Variable::OperandTypes(group)) = variable else { return None };
    let Arity::Nested(name) = group.of(&def.operands)?.arity else { return None };
    let (all, mut end) = (values(op, variable), 0usize);
    let lists = op.attr(&name)?.to_i64s()?.into_iter().map(|length| {
        let start = end;
        end = start.saturating_add(length as usize);
        all.slice(start..end)
    });
    Some(lists.collect())
}

fn regions<'a>(op: Op<'a>, def: &OpDef, group: Group) -> impl Iterator<Item = Region<'a>> + use<'a> {
    let range = tail_range(group, group.of(&def.regions).is_some_and(|region| region.variadic));
    op.regions().take(range.end).skip(range.start)
}

fn successors<'a>(op: Op<'a>, def: &OpDef, group: Group) -> impl Iterator<Item = Block<'a>> + use<'a> {
    let range = tail_range(group, group.of(&def.successors).is_some_and(|successor| successor.variadic));
    op.successors().take(range.end).skip(range.start)
}

/// Only the last group of regions or successors may be variadic.
fn tail_range(group: Group, is_variadic: bool) -> Range<usize> {
    group.index().map_or(0..usize::MAX, |index| index..if is_variadic { usize::MAX } else { index + 1 })
}
