//! The syntax of GPU types and attributes, and the directives of GPU ops.

mod kernels;

use crate::syntax::prelude::*;
use crate::views::gpu::*;

const TOKEN: &str = "gpu.async.token";

pub(crate) fn register(hooks: &mut Hooks) {
    kernels::register(hooks);
    for name in [TOKEN, "gpu.sparse.dntensor_handle", "gpu.sparse.spgemmop_handle", "gpu.sparse.spmat_handle"] {
        hooks.type_syntax(name, |_| Ok(Attrs::new()), |_, _| {});
    }
    hooks.type_syntax("gpu.mma_matrix", parse_matrix, print_matrix);
    hooks.unknown_type_message("gpu", "unknown gpu type: ");
    hooks.parameter_directive("gpu.Object", parse_object, print_object);
    hooks.parameter_syntax("gpu.kernel_table.kernel_table", parse_kernels, |printer, kernels| {
        printer.list(elements(Some(kernels)), Printer::attr)
    });
    hooks.directive("gpu.AllReduceOperation", parse_reduction, |printer, arguments| {
        printer.list(arguments.attr(0), Printer::stripped_attr)
    });
    hooks.directive("gpu.AsyncDependencies", parse_dependencies, print_dependencies);
    hooks.directive("gpu.LaunchDimType", parse_dimension_type, print_dimension_type);
    hooks.directive("gpu.LaunchFuncOperands", parse_kernel_operands, print_kernel_operands);
    hooks.directive("gpu.OffloadingHandler", parse_handler, print_handler);
    let indices = [
        BlockDim::NAME,
        BlockId::NAME,
        ClusterBlockId::NAME,
        ClusterDim::NAME,
        ClusterDimBlocks::NAME,
        ClusterId::NAME,
        GlobalId::NAME,
        GridDim::NAME,
        ThreadId::NAME,
    ];
    hooks.names(&indices, |op, hints| {
        if let Some((result, dimension)) = op.results().first().zip(op.attr("dimension").and_then(enum_keyword)) {
            hints.value(result, format!("{}_{dimension}", op.name().as_str().trim_start_matches("gpu.")));
        }
    });
}

fn parse_matrix(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let mut matrix = shaped::parse_start(parser)?;
    matrix.set("operand", Attr::string(&*parser.between(",", Parser::string, ">")?));
    Ok(matrix)
}

fn print_matrix(printer: &mut Printer, matrix: &Parametric) {
    shaped::print_start(printer, matrix);
    printer.attr_in(", ", matrix.param("operand"), ">");
}

/// A table keeps its kernels sorted by name.
fn parse_kernels(parser: &mut Parser<'_>) -> Parse<Attr> {
    let mut kernels = parser.list(Delimiter::None, |parser| parser.stripped_attr("gpu.kernel_metadata"))?;
    kernels.sort_by_cached_key(|kernel| kernel.as_dialect()?.param("name")?.as_bytes().map(<[u8]>::to_vec));
    Ok(Attr::array(kernels))
}

/// `assembly = "…"`, where a fat binary states no format.
fn parse_object(parser: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parse {
    let [format, object] = arguments else { return Ok(()) };
    if parser.peek_keyword().is_some() {
        *format = Some(Attr::i64(parser.enum_keywords(enum_def("gpu", "CompilationTarget"))? as i64));
        parser.expect("=")?;
    }
    *object = Some(parser.attr_of_kind(|object| object.as_bytes().is_some())?);
    Ok(())
}

fn print_object(printer: &mut Printer, arguments: &[Option<Attr>]) {
    let [format, object] = arguments else { return };
    let format =
        format.as_ref().and_then(|format| enum_def("gpu", "CompilationTarget").case_keyword(format.as_i64()? as u64));
    if let Some(format) = format.filter(|&format| format != "fatbin") {
        write!(printer, "{format} = ");
    }
    printer.list(object, Printer::attr);
}

fn parse_reduction(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    const KIND: &str = "gpu.all_reduce_op";
    if let Some(keyword) = parser.peek_keyword() {
        let invalid = || parser.error_here("invalid op kind").one_of(crate::syntax::enum_attr_keywords(parser, KIND));
        parsed.set_attr(0, enum_attr(parser, KIND, keyword).ok_or_else(invalid)?);
        parser.skip_token();
    }
    Ok(())
}

/// Reads `async [%token]`, where both parts are optional. Returns the type of tokens too.
fn parse_async(parser: &mut OpParser<'_>) -> Parse<(bool, Vec<Operand>, Type)> {
    if parser.at_keyword("async") && !parser.names_results() {
        return Err(parser.error(parser.token_span(), "needs to be named when marked 'async'"));
    }
    let is_async = parser.eat_keyword("async");
    let dependencies = parser.operands_in(Delimiter::OptionalSquare)?;
    Ok((is_async, dependencies, dialect_type(parser, TOKEN, Attrs::new())))
}

fn parse_dependencies(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let (is_async, dependencies, token) = parse_async(parser)?;
    parsed.add_types(0, is_async.then_some(token));
    parsed.add_operands(1, dependencies);
    Ok(())
}

fn print_dependencies(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let is_async = arguments.ty(0).is_some();
    printer.text(if is_async { "async" } else { "" });
    if !arguments.values(1).is_empty() {
        printer.values_in(if is_async { " [" } else { "[" }, arguments.values(1), "]");
    }
}

fn parse_dimension_type(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let ty = if parser.eat(":") { parser.ty()? } else { Type::index() };
    parsed.add_type(0, ty);
    if !parsed.operands(1).is_empty() {
        (2..5).for_each(|cluster| parsed.add_type(cluster, ty));
    }
    Ok(())
}

fn print_dimension_type(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    if let Some(ty) = arguments.ty(0).filter(|ty| !ty.is_index()) {
        printer.type_after(": ", ty);
    }
}

fn parse_kernel_operands(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if !parser.eat_keyword("args") {
        return Ok(());
    }
    Delimiter::Paren.each(parser, " in argument list", |parser| parser.typed_operand_into(parsed, 0))
}

fn print_kernel_operands(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    if !arguments.values(0).is_empty() {
        printer.each_typed_in("args(", arguments.values(0), ")");
    }
}

fn parse_handler(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let mut handler = dialect_attr(parser, "gpu.select_object", Attrs::new());
    if parser.eat("<") {
        handler = parser.attr()?;
        parser.expect(">")?;
    }
    parsed.set_attr(0, handler);
    Ok(())
}

fn print_handler(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let is_default = |handler: &&Attr| handler.as_named("gpu.select_object").is_some_and(|own| own.params().is_empty());
    printer.attr_in("<", arguments.attr(0).filter(|handler| !is_default(handler)), ">");
}
