//! `#sparse_tensor.encoding`. A level's type is kept as its normal spelling, such as `compressed(nonunique)`.

use ir::{AffineExpr, AffineMap, Code, DYNAMIC};

use crate::syntax::prelude::*;

const FORMATS: [&str; 6] = ["dense", "batch", "compressed", "loose_compressed", "singleton", "structured"];
const PROPERTIES: [&str; 3] = ["nonunique", "nonordered", "soa"];
const SLICE_PARTS: [&str; 3] = ["offset", "size", "stride"];

type Names<'a> = Vec<(&'a str, AffineExpr)>;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attr_syntax("sparse_tensor.encoding", parse_encoding, print_encoding);
    hooks.attr_syntax("sparse_tensor.slice", parse_slice, |printer, slice| {
        printer.delimited(
            "(",
            SLICE_PARTS.into_iter().filter_map(|part| slice.int_param(part)),
            ")",
            Printer::dimension,
        );
    });
    hooks.attr_aliases("sparse_tensor", |attr| (attr.name() == "sparse_tensor.encoding").then_some("sparse".into()));
}

fn parse_slice(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let mut slice = Attrs::new();
    for (lead, part) in ["(", ",", ","].into_iter().zip(SLICE_PARTS) {
        parser.expect(lead)?;
        let (start, value) = (parser.offset(), parser.optional_integer()?);
        match value {
            Some(value) if value < i64::from(part != "offset") => {
                let part = if value < 0 { "offset/size/stride" } else { part };
                return Err(parser.error_from(start, format_args!("expect positive value or ? for slice {part}")));
            }
            None => parser.expect("?")?,
            Some(_) => {}
        }
        slice.set(part, Attr::i64(value.unwrap_or(DYNAMIC)));
    }
    parser.expect(")").map(|()| slice)
}

fn parse_encoding(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let (start, mut encoding) = (parser.offset(), Attrs::new());
    parser.expect("<")?;
    parser.expect("{")?;
    while let Some(key) = parser.optional_keyword() {
        if !matches!(key, "map" | "posWidth" | "crdWidth" | "explicitVal" | "implicitVal") {
            return Err(parser.error_from(start, format_args!("unexpected key: {key}")));
        }
        parser.expect("=")?;
        if key == "map" {
            parse_map(parser, &mut encoding)?;
        } else {
            let value = parse_setting(key, parser.attr()?).map_err(|message| parser.error_from(start, message))?;
            encoding.extend(value.map(|value| (key, value)));
        }
        if !parser.eat(",") {
            break;
        }
    }
    parser.expect("}")?;
    parser.expect(">")?;
    let levels = elements(encoding.get("lvlTypes")).iter().filter_map(Attr::as_str).collect_vec();
    match level_problem(&levels) {
        Some(message) => Err(parser.error_from(start, message).code(Code::InvalidAttribute)),
        None => Ok(encoding),
    }
}

/// The value to store for a width or a value; `None` for the default.
fn parse_setting(key: &str, value: Attr) -> Result<Option<Attr>, String> {
    if key.ends_with("Val") {
        let is_number =
            value.as_int().is_some() || value.as_float().is_some() || value.as_named("complex.number").is_some();
        return if is_number { Ok(Some(value)) } else { Err(format!("expected a numeric value for {key}")) };
    }
    let what = if key == "posWidth" { "position" } else { "coordinate" };
    match value.as_i64() {
        Some(0) => Ok(None),
        Some(width @ (8 | 16 | 32 | 64)) => Ok(Some(Attr::i64(width))),
        Some(width) => Err(format!("unexpected {what} bitwidth: {width}")),
        None => Err(format!("expected an integral {} bitwidth", if key == "posWidth" { "position" } else { "index" })),
    }
}

fn level_problem(levels: &[&str]) -> Option<&'static str> {
    let is = |level: &str, format: &str| level.split(['(', '[']).next() == Some(format);
    let structured = levels.iter().position(|level| is(level, "structured"));
    let singleton = levels.iter().position(|level| is(level, "singleton"));
    let after_batches = || levels.iter().skip_while(|level| is(level, "batch"));
    if levels.is_empty() {
        Some("expected a non-empty array for lvlTypes")
    } else if singleton.is_some_and(|first| first == 0 || !levels[first - 1].contains("compressed")) {
        Some("expected compressed or loose_compressed level before singleton level")
    } else if after_batches().any(|level| is(level, "batch")) {
        Some("Batch lvlType can only be leading levels.")
    } else if levels.iter().any(|level| level.contains("soa") && !is(level, "singleton")) {
        Some("SoA is only applicable to singleton lvlTypes.")
    } else if structured.is_some_and(|at| at + 1 != levels.len()) {
        Some("expected n_out_of_m to be the last level type")
    } else if structured.is_some_and(|at| !levels[..at].iter().all(|level| is(level, "dense"))) {
        Some("expected all dense lvlTypes before a n_out_of_m level")
    } else {
        None
    }
}

/// Reads a name, and lets it stand for `input` of the next position.
fn declare<'a>(parser: &mut Parser<'a>, names: &mut Names<'a>, input: fn(usize) -> AffineExpr) -> Parse {
    let name = parser.optional_keyword().ok_or_else(|| parser.error_here("expected bare identifier"))?;
    names.push((name, input(names.len())));
    Ok(())
}

/// `[s0] {l0, l1} (d0 = l0, d1 : slice) -> (l0 = d0 : dense, …)`, where only the dimensions and levels are required.
fn parse_map<'a>(parser: &mut Parser<'a>, encoding: &mut Attrs) -> Parse {
    let (mut symbols, mut declared, mut dims, mut slices) = (Names::new(), Names::new(), Names::new(), Vec::new());
    Delimiter::OptionalSquare
        .each(parser, " in symbol binding list", |parser| declare(parser, &mut symbols, AffineExpr::symbol))?;
    Delimiter::OptionalBraces
        .each(parser, " in level declaration list", |parser| declare(parser, &mut declared, AffineExpr::dim))?;
    let over_levels = [&symbols[..], &declared].concat();
    Delimiter::Paren.each(parser, " in dimension-specifier list", |parser| {
        declare(parser, &mut dims, AffineExpr::dim)?;
        // The way back from levels to dimensions follows from the map, so it is not kept.
        if parser.eat("=") {
            parser.affine_expr(&over_levels)?;
        }
        let is_slice = |attr: &Attr| attr.as_named("sparse_tensor.slice").is_some();
        slices.push(parser.eat(":").then(|| parser.attr_of_kind(is_slice)).transpose()?);
        Ok(())
    })?;
    parser.expect("->")?;
    let (over_dims, mut results, mut levels) = ([&symbols[..], &dims].concat(), Vec::new(), Vec::new());
    Delimiter::Paren.each(parser, " in level-specifier list", |parser| {
        if !declared.is_empty() {
            let (span, name) = (parser.token_span(), parser.keyword()?);
            let Some(position) = declared.iter().position(|(known, _)| *known == name) else {
                return Err(parser.error(span, format_args!("use of undeclared identifier '{name}'")));
            };
            if position != levels.len() {
                let (declared, bound) = (ordinal(position), ordinal(levels.len()));
                return Err(parser.error(span, format_args!(
                    "Level-variable ordering mismatch. The variable '{name}' was forward-declared as the {declared} level; \
                     but is bound by the {bound} specification."
                )));
            }
            parser.expect("=")?;
        }
        results.push(parser.affine_expr(&over_dims)?);
        parser.expect(":")?;
        parse_level(parser).map(|level| levels.push(Attr::string(level)))
    })?;
    if !declared.is_empty() && declared.len() != levels.len() {
        let counts = format!("Declared {} level-variables; but got {} level-specifiers.", declared.len(), levels.len());
        let message = format_args!("Level-rank mismatch between forward-declarations and specifiers. {counts}");
        return Err(parser.error_from(parser.last_end() - 1, message));
    }
    if slices.iter().any(Option::is_some) {
        let whole = SLICE_PARTS.into_iter().zip([0, DYNAMIC, 1].map(Attr::i64)).collect();
        let whole = dialect_attr(parser, "sparse_tensor.slice", whole);
        encoding.set("dimSlices", Attr::array(slices.into_iter().map(|slice| slice.unwrap_or_else(|| whole.clone()))));
    }
    encoding.extend([
        ("dimToLvl", Attr::affine_map(AffineMap::new(dims.len(), symbols.len(), results))),
        ("lvlTypes", Attr::array(levels)),
    ]);
    Ok(())
}

fn ordinal(number: usize) -> String {
    format!("{number}{}", ["th", "st", "nd"].get(number).unwrap_or(&"th"))
}

fn parse_level(parser: &mut Parser<'_>) -> Parse<String> {
    let start = parser.offset();
    let format = parser
        .optional_keyword()
        .ok_or_else(|| parser.error_here("expected valid level format (e.g. dense, compressed or singleton)"))?;
    let mut level = format.to_owned();
    if format == "structured" {
        match parser.list(Delimiter::OptionalSquare, Parser::integer)?[..] {
            [kept, of] if kept <= of => level += &format!("[{kept}, {of}]"),
            [_, _] => return Err(parser.error_from(start, "expected n <= m in n_out_of_m")),
            _ => return Err(parser.error_from(start, "expected exactly 2 structured sizes")),
        }
    }
    let written = parser.list(Delimiter::OptionalParen, Parser::keyword)?;
    if let Some(unknown) = written.iter().find(|property| !PROPERTIES.contains(property)) {
        return Err(parser.error_from(start, format_args!("unknown level property: {unknown}")));
    }
    if !FORMATS.contains(&format) {
        return Err(parser.error_from(start, format_args!("unknown level format: {format}")).one_of(FORMATS));
    }
    if !written.is_empty() {
        level += &format!("({})", PROPERTIES.iter().filter(|property| written.contains(property)).format(", "));
    }
    Ok(level)
}

fn print_encoding(printer: &mut Printer, encoding: &Parametric) {
    let Some(map) = encoding.param("dimToLvl").and_then(Attr::as_affine_map) else { return };
    printer.text("<{ map = ");
    if map.num_symbols() > 0 {
        write!(printer, "[{}]", (0..map.num_symbols()).map(AffineExpr::symbol).format(", "));
    }
    printer.delimited("(", 0..map.num_dims(), ")", |printer, dim| {
        write!(printer, "d{dim}");
        printer.attr_in(" : ", elements(encoding.param("dimSlices")).get(dim), "");
    });
    let levels = map.results().iter().zip(elements(encoding.param("lvlTypes")).iter().filter_map(Attr::as_str));
    printer.delimited(" -> (", levels, ")", |printer, (expr, level)| write!(printer, "{expr} : {level}"));
    for key in ["posWidth", "crdWidth"] {
        if let Some(width) = encoding.int_param(key) {
            write!(printer, ", {key} = {width}");
        }
    }
    printer.attr_in(", explicitVal = ", encoding.param("explicitVal"), "");
    printer.attr_in(", implicitVal = ", encoding.param("implicitVal"), "");
    printer.text(" }>");
}
