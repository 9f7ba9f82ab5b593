//! The syntax of function-like ops and of the signatures of calls.

use ir::Name;

use super::prelude::*;

/// The attributes that a function's header spells.
pub(crate) const HEADER_ATTRS: [&str; 5] = ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// Arguments and results, with their attributes.
#[derive(Default)]
pub(crate) struct Signature {
    pub arguments: Vec<Argument>,
    /// Where `...` stands, if it does.
    pub ellipsis: Option<usize>,
    pub results: Vec<Argument>,
}

/// Reads `private @name(%a: type) -> type attributes {…} {…}`.
pub(crate) fn parse(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_visibility(parser, state);
    parser.symbol_into(state)?;
    let signature = Signature::parse(parser)?;
    signature.store(state, signature.function_type());
    let start = parser.offset();
    if parser.eat_keyword("attributes") {
        let attrs = parser.dictionary()?;
        if let Some(name) =
            ["sym_visibility", "sym_name", "function_type"].into_iter().find(|name| attrs.contains(name))
        {
            let rule = "is an inferred attribute and should not be specified in the explicit attribute dictionary";
            return Err(parser.error_from(start, format_args!("'{name}' {rule}")));
        }
        state.attrs.extend(attrs);
    }
    let start = parser.offset();
    let body = parser.optional_region(&signature.arguments)?;
    if body.is_some_and(|body| parser.is_empty_region(body)) {
        return Err(parser.error(start..start + 1, "expected non-empty function body"));
    }
    state.regions.push(body.unwrap_or_else(|| parser.empty_region()));
    Ok(())
}

pub(crate) fn print(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_name(printer, op);
    print_own_signature(printer, op);
    printer.attr_dict_with_keyword(op, &HEADER_ATTRS);
    print_body(printer, op);
}

pub(crate) fn parse_visibility(parser: &mut OpParser<'_>, state: &mut OpState) {
    if let Some(visibility) = parser.eat_one_of(&["public", "private", "nested"]) {
        state.attrs.set(ir::name!("sym_visibility"), Attr::string(visibility));
    }
}

/// Writes ` private @name`.
pub(crate) fn print_name(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    if let Some(visibility) = op.attr("sym_visibility").and_then(Attr::as_str) {
        write!(printer, " {visibility}");
    }
    print_symbol(printer, op);
}

/// Writes ` @name`.
pub(crate) fn print_symbol(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.text(" ");
    printer.symbol_name(op.attr("sym_name").and_then(Attr::as_str).unwrap_or_default());
}

pub(crate) fn print_body(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    if let Some(body) = op.regions().next().filter(|body| !body.is_empty()) {
        printer.region_after(" ", body, RegionStyle::BODY);
    }
}

/// Writes the signature of a function whose `function_type` is the builtin one.
pub(crate) fn print_own_signature(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let (inputs, results) = op.attr("function_type").and_then(|ty| ty.as_type()?.as_function()).unwrap_or_default();
    print_arguments(printer, op, inputs, "");
    print_results(printer, op, results);
}

/// Writes `(%a: type {…}, …)`, or only types and attributes if there is no body. `last` ends the list.
pub(crate) fn print_arguments(printer: &mut OpPrinter<'_>, op: Op<'_>, inputs: &[Type], last: &str) {
    let entry = op.regions().next().and_then(Region::entry);
    printer.text("(");
    separated(printer, inputs.iter().enumerate(), ", ", |printer, (index, &ty)| {
        let attrs = attrs_at(op, "arg_attrs", index);
        match entry.and_then(|entry| Values::get(&entry.arguments(), index)) {
            Some(argument) => printer.argument(argument, attrs),
            None => print_type_with_attrs(printer, ty, attrs),
        }
    });
    write!(printer, "{}{last})", if inputs.is_empty() || last.is_empty() { "" } else { ", " });
}

/// Writes ` -> (type {…}, …)`, unless there are no results.
pub(crate) fn print_results(printer: &mut OpPrinter<'_>, op: Op<'_>, results: &[Type]) {
    if (0..results.len()).all(|index| attrs_at(op, "res_attrs", index).is_none_or(Attrs::is_empty)) {
        return printer.optional_arrow_type_list(results.iter().copied());
    }
    printer.delimited(" -> (", results.iter().enumerate(), ")", |printer, (index, &ty)| {
        print_type_with_attrs(printer, ty, attrs_at(op, "res_attrs", index));
    });
}

/// Writes `(type {…}, …) -> …` for a call.
pub(crate) fn print_call_signature(printer: &mut OpPrinter<'_>, op: Op<'_>, arguments: Values<'_>) {
    print_arguments(printer, op, &arguments.types().collect_vec(), "");
    if op.results().is_empty() {
        printer.text(" -> ()")
    } else {
        print_results(printer, op, &op.result_types().collect_vec())
    }
}

/// The dictionary at `index` of an op's array of dictionaries.
pub(crate) fn attrs_at<'a>(op: Op<'a>, name: &str, index: usize) -> Option<&'a Attrs> {
    op.attr(name)?.as_array()?.get(index)?.as_dictionary()
}

/// Stores the attributes of `arguments` as an array of dictionaries, unless all are empty.
pub(crate) fn store_attrs(state: &mut OpState, name: Name, arguments: &[Argument]) {
    if arguments.iter().any(|argument| !argument.attrs.is_empty()) {
        state.attrs.set(name, Attr::array(arguments.iter().map(|argument| Attr::dictionary(argument.attrs.clone()))));
    }
}

impl Signature {
    /// Reads `(%a: type {…}, …) -> …`. Either all arguments have names, or none has.
    pub fn parse(parser: &mut OpParser<'_>) -> Parse<Self> {
        let signature = Self::parse_variadic(parser)?;
        match signature.ellipsis {
            Some(at) => Err(ir::Failure::syntax(at..at + 3, "expected non-function type")),
            None => Ok(signature),
        }
    }

    /// As [`Signature::parse`], where the arguments may end with `...`.
    pub fn parse_variadic(parser: &mut OpParser<'_>) -> Parse<Self> {
        let mut signature = Self::default();
        Delimiter::Paren.each(parser, "", |parser| {
            if signature.ellipsis.is_some() {
                return Err(parser.error_here("variadic arguments must be in the end of the argument list"));
            }
            let start = parser.offset();
            if parser.eat("...") {
                signature.ellipsis = Some(start);
                return Ok(());
            }
            let is_named = parser.peek() == b'%';
            if signature.arguments.last().is_some_and(|last| last.name.is_some() != is_named) {
                return Err(parser.error_here(if is_named {
                    "expected type instead of SSA identifier"
                } else {
                    "expected SSA identifier"
                }));
            }
            let argument = if is_named { parser.argument_with_attrs()? } else { parse_type_with_attrs(parser)? };
            if !is_named {
                parser.optional_location()?;
            }
            signature.arguments.push(argument);
            Ok(())
        })?;
        if parser.eat("->") {
            signature.results = parse_results(parser)?;
        }
        Ok(signature)
    }

    /// Reads `(type {…}, …) -> …`, the signature of a call.
    pub fn parse_call(parser: &mut OpParser<'_>) -> Parse<Self> {
        let arguments = Delimiter::Paren.collect(parser, parse_type_with_attrs)?;
        let results = if parser.eat("->") { parse_results(parser)? } else { Vec::new() };
        Ok(Self { arguments, ellipsis: None, results })
    }

    pub fn input_types(&self) -> Vec<Type> {
        self.arguments.iter().map(|argument| argument.ty).collect()
    }

    pub fn result_types(&self) -> Vec<Type> {
        self.results.iter().map(|result| result.ty).collect()
    }

    pub fn function_type(&self) -> Type {
        Type::function(self.input_types(), self.result_types())
    }

    /// Sets a function's type and the attributes of its arguments and results.
    pub fn store(&self, state: &mut OpState, ty: Type) {
        state.attrs.set(ir::name!("function_type"), Attr::of_type(ty));
        self.store_attrs(state);
    }

    pub fn store_attrs(&self, state: &mut OpState) {
        store_attrs(state, ir::name!("arg_attrs"), &self.arguments);
        store_attrs(state, ir::name!("res_attrs"), &self.results);
    }
}

fn parse_results(parser: &mut OpParser<'_>) -> Parse<Vec<Argument>> {
    if parser.at("(") {
        Delimiter::Paren.collect(parser, parse_type_with_attrs)
    } else {
        Ok(vec![Argument::unnamed(parser.ty()?)])
    }
}

fn parse_type_with_attrs(parser: &mut OpParser<'_>) -> Parse<Argument> {
    let argument = Argument::unnamed(parser.ty()?);
    Ok(Argument { attrs: parser.optional_dictionary()?, ..argument })
}

fn print_type_with_attrs(printer: &mut Printer, ty: Type, attrs: Option<&Attrs>) {
    printer.ty(ty);
    printer.optional_dictionary(attrs.into_iter().flatten());
}
