//! Prints ops, blocks and regions as MLIR does.

mod numbering;
mod opaque;
mod region;

use std::{
    fmt,
    ops::{Deref, DerefMut},
};

use ir::{Attr, Attrs, Block, Code, Failure, Key, Location, Module, Name, Op, Value, ValueId};
use numbering::Numbering;
pub use numbering::{NameHints, Naming};
use ods::Defined;
pub use opaque::{Piece, SOURCE_TEXT};
pub use region::RegionStyle;
use rustc_hash::FxHashMap;

use crate::{PROPERTIES, Printer, format, separated};

/// How to print a program.
#[derive(Clone, Copy, Default)]
pub struct PrintOptions {
    /// Use the generic form for all ops. Custom forms are safe only for IR that has been verified.
    pub generic: bool,
    /// Write types and attributes in place, without aliases.
    pub local_scope: bool,
    /// Write locations. One that was never set is `unknown`.
    pub debug_info: bool,
}

/// Prints ops. It dereferences to the [`Printer`] of types and attributes.
pub struct OpPrinter<'p> {
    printer: Printer,
    naming: &'p dyn Naming,
    options: PrintOptions,
    /// The dialect whose prefix the names of ops leave out.
    pub default_dialect: &'static str,
    /// Whether to write the locations that ops and arguments have, even without [`PrintOptions::debug_info`].
    pub keeps_locations: bool,
    /// The width of one level of indentation.
    pub indent_step: usize,
    /// Arguments that are spelled like an outer value.
    shadows: FxHashMap<Key<ValueId>, String>,
    scratch: String,
    /// Whether other threads may print parts.
    may_share_out: bool,
}

/// A program's text, which `Display` writes.
pub struct ModuleText {
    printer: Printer,
    /// Where the file's metadata starts.
    end: usize,
}

/// The whole text of a program.
pub fn print_module(module: &Module, options: &PrintOptions) -> Result<ModuleText, Failure> {
    let too_large = || module.top().walk().find(|&op| is_too_large(op));
    let (numbering, too_large) = rayon::join(|| Numbering::new(module.top(), options.generic), too_large);
    if let Some(op) = too_large {
        return Err(op.error(format_args!("has a type or attribute of more than {MAX_NODES} parts")).code(Code::Limit));
    }
    let printer = if options.local_scope { Printer::local() } else { Printer::with_aliases() };
    let mut printer = OpPrinter::new(printer, &numbering, *options);
    printer.may_share_out = true;
    printer.op(module.top());
    printer.text("\n");
    let end = printer.position();
    if !options.local_scope {
        printer.file_metadata(&module.resources);
    }
    Ok(ModuleText { printer: printer.into_printer(), end })
}

impl fmt::Display for ModuleText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (body, metadata) = self.printer.out.split_at(self.end);
        self.printer.aliases.write(body, metadata, f)
    }
}

/// One op in generic form, with the values numbered as in `scope`.
pub fn generic_op_text(scope: Op<'_>, op: Op<'_>) -> String {
    let numbering = Numbering::new(scope, true);
    let options = PrintOptions { generic: true, local_scope: true, debug_info: false };
    let mut printer = OpPrinter::new(Printer::local().limited(super::DISPLAY_LIMIT), &numbering, options);
    printer.op(op);
    printer.into_printer().into_text()
}

/// Aliases let a short text describe a type or attribute that could never be written out.
const MAX_NODES: u32 = 1 << 24;

fn is_too_large(op: Op<'_>) -> bool {
    let arguments = op.regions().flat_map(|region| region.blocks()).flat_map(Block::arguments);
    let types = op.results().chain(arguments).map(|value| value.ty().extent());
    types.chain(op.attrs().iter().map(|(_, attr)| attr.extent())).any(|extent| extent.nodes > MAX_NODES)
}

impl<'p> OpPrinter<'p> {
    /// A printer for single ops, whose values and blocks the caller names.
    pub fn new(printer: Printer, naming: &'p dyn Naming, options: PrintOptions) -> Self {
        let (shadows, scratch) = Default::default();
        Self {
            printer,
            naming,
            options,
            default_dialect: "builtin",
            keeps_locations: false,
            indent_step: 2,
            shadows,
            scratch,
            may_share_out: false,
        }
    }

    pub fn into_printer(self) -> Printer {
        self.printer
    }

    /// Writes an op with its results and its location.
    pub fn op(&mut self, op: Op<'_>) {
        self.located(op, Self::custom_or_generic_op);
    }

    /// As [`OpPrinter::op`], in generic form. The ops inside it are written as usual.
    pub fn op_in_generic_form(&mut self, op: Op<'_>) {
        self.located(op, Self::generic_op);
    }

    /// Writes an op from its name on and without its location, in its custom form if it has one.
    pub fn op_without_results(&mut self, op: Op<'_>) {
        // MLIR defines the location's alias all the same.
        if let Some(location) = self.shown_location(op.location()) {
            self.prepare_op_location(&location);
        }
        self.custom_or_generic_op(op);
    }

    /// Writes an op from its quoted name on.
    pub fn generic_op(&mut self, op: Op<'_>) {
        self.string(op.name().as_str());
        self.generic_op_after_name(op);
    }

    /// Writes `(operands) [successors] <properties> (regions) {attributes} : type`.
    pub fn generic_op_after_name(&mut self, op: Op<'_>) {
        self.text("(");
        self.values(op.operands());
        self.text(")");
        if op.successors().len() > 0 {
            self.text("[");
            separated(self, op.successors(), ", ", Self::successor);
            self.text("]");
        }
        let is_property =
            |(name, _): &&(Name, Attr)| op.def().map_or(*name == PROPERTIES, |def| def.is_inherent(*name));
        let implied = implied_properties(op);
        let mark = self.alias_mark();
        if !implied.is_empty() {
            self.text(" <");
            self.dictionary(&op.attrs().iter().filter(is_property).cloned().chain(implied).collect::<Attrs>());
            self.text(">");
        } else if op.attrs().iter().any(|entry| is_property(&entry)) {
            self.text(" <");
            match op.attr(PROPERTIES) {
                Some(properties) => self.attr(properties),
                None => self.dictionary(op.attrs().iter().filter(is_property)),
            }
            self.text(">");
        }
        let in_properties = self.hold_aliases(mark);
        if op.regions().len() > 0 {
            self.text(" (");
            let style = RegionStyle { empty_entry: true, ..RegionStyle::FULL };
            separated(self, op.regions(), ", ", |printer, region| printer.region_with(region, style));
            self.text(")");
        }
        let mark = self.alias_mark();
        let derived = op.def().and_then(|def| format::Compiled::of(def).derived_attr?(op));
        let with_derived = derived.map(|derived| [derived].into_iter().chain(op.attrs().clone()).collect::<Attrs>());
        self.optional_dictionary(
            with_derived.as_ref().unwrap_or(op.attrs()).iter().filter(|entry| !is_property(entry)),
        );
        let in_attributes = self.hold_aliases(mark);
        self.text(" : ");
        self.functional_type(op.operand_types(), op.result_types());
        // MLIR does not look for aliases in the properties of an op that it does not know.
        if op.def().is_some() {
            self.release_aliases(in_properties);
        }
        self.release_aliases(in_attributes);
    }

    /// Writes a use of a value.
    pub fn value(&mut self, value: Value<'_>) {
        self.spell(value);
        self.printer.text(&self.scratch);
    }

    /// What [`OpPrinter::value`] would write.
    pub fn value_text(&mut self, value: Value<'_>) -> String {
        self.spell(value);
        self.scratch.clone()
    }

    /// Writes `%a, %b`.
    pub fn values<'a>(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        separated(self, values, ", ", Self::value);
    }

    /// Writes `%a, %b : type, type`.
    pub fn values_with_types<'a>(&mut self, values: impl IntoIterator<Item = Value<'a>> + Clone) {
        self.values(values.clone());
        self.text(" : ");
        self.type_list(values.into_iter().map(Value::ty));
    }

    /// Writes `%name: type {attributes} loc(…)`.
    pub fn argument(&mut self, argument: Value<'_>, attrs: Option<&Attrs>) {
        self.value(argument);
        self.text(": ");
        self.ty(argument.ty());
        // These attributes use an alias only if something else calls for it.
        let mark = self.alias_mark();
        self.optional_dictionary(attrs.into_iter().flatten());
        self.hold_aliases(mark);
        self.location_of_argument(argument);
    }

    /// Writes the ` loc(…)` of an argument, if locations are written.
    pub fn location_of_argument(&mut self, argument: Value<'_>) {
        if let Some(location) = self.shown_location(argument.location()) {
            self.argument_location(&location);
        }
    }

    /// Writes `^name`.
    pub fn successor(&mut self, block: Block<'_>) {
        self.scratch.clear();
        self.naming.write_block(block, &mut self.scratch);
        self.printer.text(&self.scratch);
    }

    /// Writes `^name(%a, %b : type, type)`, or only the name if there are no operands.
    pub fn successor_with_operands(&mut self, block: Block<'_>, operands: ir::Values<'_>) {
        self.successor(block);
        if !operands.is_empty() {
            self.text("(");
            self.values_with_types(operands);
            self.text(")");
        }
    }

    /// Writes ` {…}` with an op's attributes, unless all are `elided`.
    pub fn attr_dict(&mut self, op: Op<'_>, elided: &[&str]) {
        self.optional_dictionary(op.attrs().iter().filter(|(name, _)| !elided.contains(&name.as_str())));
    }

    /// Writes ` attributes {…}`, unless all are `elided`.
    pub fn attr_dict_with_keyword(&mut self, op: Op<'_>, elided: &[&str]) {
        if op.attrs().iter().any(|(name, _)| !elided.contains(&name.as_str())) {
            self.text(" attributes");
            self.attr_dict(op, elided);
        }
    }

    /// From now on, spells `argument` like `outer`.
    pub fn shadow(&mut self, argument: Value<'_>, outer: Value<'_>) {
        let text = self.value_text(outer);
        self.shadows.insert(argument.key(), text);
    }

    fn custom_or_generic_op(&mut self, op: Op<'_>) {
        if let Some(pieces) = op.attr(SOURCE_TEXT) {
            return self.opaque_op(op, pieces);
        }
        if self.options.generic || !format::is_printable(op) {
            return self.generic_op(op);
        }
        let name = op.name().as_str();
        let short =
            name.split_once('.').filter(|(dialect, rest)| *dialect == self.default_dialect && !rest.contains('.'));
        self.text(short.map_or(name, |(_, rest)| rest));
        format::print(self, op);
    }

    fn located(&mut self, op: Op<'_>, print: fn(&mut Self, Op<'_>)) {
        op.module().cancellation.check();
        let location = self.shown_location(op.location()).map(|location| self.prepare_op_location(&location));
        self.result_names(op);
        print(self, op);
        self.text(location.as_deref().unwrap_or(""));
    }

    /// Writes `%a, %b:2 = `.
    fn result_names(&mut self, op: Op<'_>) {
        let mut index = 0;
        while index < op.results().len() {
            self.text(if index > 0 { ", " } else { "" });
            self.spell(op.result(index));
            let Some(stem) = self.scratch.strip_suffix("#0").map(str::to_owned) else {
                self.printer.text(&self.scratch);
                index += 1;
                continue;
            };
            let shares = |text: String| text.split_once('#').is_some_and(|(own, _)| own == stem);
            let count = op.results().skip(index).take_while(|&result| shares(self.value_text(result))).count();
            write!(self, "{stem}:{count}");
            index += count;
        }
        self.text(if index > 0 { " = " } else { "" });
    }

    fn spell(&mut self, value: Value<'_>) {
        self.scratch.clear();
        match self.shadows.get(&value.key()) {
            Some(text) => self.scratch.push_str(text),
            None => self.naming.write_value(value, &mut self.scratch),
        }
    }

    fn shown_location(&self, location: Option<&Attr>) -> Option<Attr> {
        let unknown = || self.options.debug_info.then(|| Attr::location(Location::Unknown));
        location.filter(|_| self.options.debug_info || self.keeps_locations).cloned().or_else(unknown)
    }
}

/// The properties that the generic form shows otherwise than they are stored, or although they are not.
fn implied_properties(op: Op<'_>) -> Vec<(Name, Attr)> {
    let Some(def) = op.def() else { return Vec::new() };
    let native = def.attributes.iter().filter(|own| own.is_property);
    let mut implied: Vec<_> =
        native.filter_map(|own| Some((own.name, own.generic_form(op.attr(&own.name))?))).collect();
    if def.operand_segments == ods::Segments::Sized && op.attr(ods::OPERAND_SEGMENT_SIZES).is_none() {
        implied.push((ods::OPERAND_SEGMENT_SIZES.into(), Attr::int_array(32, def.operands.iter().map(|_| 0))));
    }
    implied
}

impl Deref for OpPrinter<'_> {
    type Target = Printer;

    fn deref(&self) -> &Printer {
        &self.printer
    }
}

impl DerefMut for OpPrinter<'_> {
    fn deref_mut(&mut self) -> &mut Printer {
        &mut self.printer
    }
}

impl AsMut<Printer> for OpPrinter<'_> {
    fn as_mut(&mut self) -> &mut Printer {
        &mut self.printer
    }
}
