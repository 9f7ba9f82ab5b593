//! Clauses that bind operands to the arguments of a region, such as `private(@recipe %a -> %own : type)`.
//!
//! One pair of functions serves every such directive. It finds a clause's parts by the names of the arguments:
//! `private_vars`, `private_syms` and so on.

use crate::syntax::prelude::*;

/// The stem of each clause's arguments and its keyword, in the order of the text and of the region's arguments.
const CLAUSES: [(&str, &str); 9] = [
    ("has_device_addr", "has_device_addr"),
    ("host_eval", "host_eval"),
    ("in_reduction", "in_reduction"),
    ("map", "map_entries"),
    ("private", "private"),
    ("reduction", "reduction"),
    ("task_reduction", "task_reduction"),
    ("use_device_addr", "use_device_addr"),
    ("use_device_ptr", "use_device_ptr"),
];

pub(super) fn register(hooks: &mut Hooks) {
    for name in [
        "InReductionPrivate",
        "InReductionPrivateReduction",
        "Private",
        "PrivateReduction",
        "TargetOp",
        "TaskReduction",
        "UseDeviceAddrUseDevicePtr",
    ] {
        hooks.directive(&format!("omp.{name}Region"), parse_region, print_region);
    }
}

fn parse_region(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let mut arguments = Vec::new();
    for (stem, keyword) in CLAUSES {
        if parser.at_keyword(keyword) {
            let values = parsed.position(&format!("{stem}_vars"));
            let values = values.ok_or_else(|| parser.error_here(format_args!("invalid `{keyword}` format")))?;
            parser.skip_token();
            arguments.extend(parse_clause(parser, parsed, stem, values)?);
        }
    }
    parser.region(&arguments).map(|region| parsed.add_region(0, region))
}

fn parse_clause(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>, stem: &str, values: usize) -> Parse<Vec<Argument>> {
    let [modifier, byref, symbols, maps, barrier] =
        ["mod", "byref", "syms", "maps", "needs_barrier"].map(|part| parsed.position(&format!("{stem}_{part}")));
    parser.expect("(")?;
    if let Some(modifier) = modifier.filter(|_| parser.eat_keyword("mod")) {
        parser.expect(":")?;
        super::clauses::parse_case(parser, parsed, modifier)?;
        parser.expect(",")?;
    }
    let (start, mut flags, mut names, mut indices) = (parser.offset(), Vec::new(), Vec::new(), Vec::new());
    let mut arguments = Delimiter::None.collect(parser, |parser| {
        flags.push(i64::from(byref.is_some() && parser.eat_keyword("byref")));
        names.extend(symbols.map(|_| parser.attr_of_kind(|symbol| symbol.as_symbol_ref().is_some())).transpose()?);
        parsed.add_operand(values, parser.operand()?);
        parser.expect("->")?;
        let argument = parser.untyped_argument()?;
        let has_index = maps.is_some() && parser.eat("[");
        indices.push(if has_index {
            parser.expect_keyword("map_idx").and_then(|()| parser.between("=", Parser::integer, "]"))?
        } else {
            -1
        });
        Ok(argument)
    })?;
    let types = parser.colon_type_list()?;
    if types.len() != arguments.len() {
        return Err(parser.error_from(start, format_args!("expected as many types as operands in `{stem}`")));
    }
    parser.expect(")")?;
    arguments.iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
    parsed.add_types(values + 1, types);
    let attrs = [
        (byref, Attr::int_array(1, flags)),
        (symbols, Attr::array(names)),
        (maps, Attr::int_array(64, indices)),
        (barrier.filter(|_| parser.eat_keyword("private_barrier")), Attr::unit()),
    ];
    for (position, value) in attrs {
        if let Some(position) = position {
            parsed.set_attr(position, value);
        }
    }
    Ok(arguments)
}

fn print_region(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let Some(region) = arguments.region(0) else { return };
    let mut names = entry_arguments(region);
    for (stem, keyword) in CLAUSES {
        let position = |part| arguments.position(&format!("{stem}_{part}"));
        let attr = |part| arguments.attr(position(part)?);
        let Some(values) = position("vars").map(|values| arguments.values(values)).filter(|values| !values.is_empty())
        else {
            continue;
        };
        write!(printer, "{keyword}(");
        if let Some(modifier) = attr("mod").and_then(enum_keyword) {
            write!(printer, "mod: {modifier}, ");
        }
        let (flags, indices) = (integers(attr("byref")), integers(attr("maps")));
        separated(printer, values.clone().zip(names.by_ref()).enumerate(), ", ", |printer, (index, (value, name))| {
            printer.text(if flags.get(index) == Some(&1) { "byref " } else { "" });
            printer.attr_in("", elements(attr("syms")).get(index), " ");
            separated(printer, [value, name], " -> ", OpPrinter::value);
            if let Some(map) = indices.get(index).filter(|&&map| map != -1) {
                write!(printer, " [map_idx={map}]");
            }
        });
        printer.types_in(" : ", values.types(), ") ");
        printer.text(if attr("needs_barrier").is_some() { "private_barrier " } else { "" });
    }
    printer.region_with(region, RegionStyle::BODY);
}
