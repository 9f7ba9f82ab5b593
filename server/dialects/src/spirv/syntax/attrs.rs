//! The attributes that describe a SPIR-V target and interface.

use super::{case_keyword, parse_case};
use crate::syntax::prelude::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attr_syntax("spirv.interface_var_abi", parse_interface, print_interface);
    hooks.attr_syntax("spirv.target_env", parse_target, print_target);
    hooks.attr_syntax("spirv.vce", parse_triple, print_triple);
}

/// `<(0, 1), StorageBuffer>`.
fn parse_interface(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let mut number = |lead, what| {
        parser.expect(lead)?;
        let value = parser.optional_integer_of(32)?.ok_or_else(|| parser.error_here(format_args!("missing {what}")))?;
        Parse::Ok(Some(Attr::i64(value)))
    };
    let (set, binding) = (number("(", "descriptor set")?, number(",", "binding")?);
    parser.expect(")")?;
    let class = parser.eat(",").then(|| parse_case(parser, "StorageClass", "unknown storage class: ")).transpose()?;
    parser.expect(">").map(|()| params([("descriptorSet", set), ("binding", binding), ("storageClass", class)]))
}

fn print_interface(printer: &mut Printer, abi: &Parametric) {
    printer.delimited(
        "<(",
        ["descriptorSet", "binding"].into_iter().filter_map(|name| abi.param(name)),
        ")",
        Printer::attr_without_type,
    );
    if let Some(class) = abi.param("storageClass") {
        write!(printer, ", {}", case_keyword("StorageClass", Some(class)));
    }
    printer.text(">");
}

/// `<v1.0, [Shader], [SPV_KHR_16bit_storage]>`.
fn parse_triple(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let version = Some(parse_case(parser, "Version", "unknown version: ")?);
    let mut list = |class, unknown| {
        parser.expect(",")?;
        parser
            .list(Delimiter::Square, |parser| parse_case(parser, class, unknown))
            .map(|cases| Some(Attr::array(cases)))
    };
    let capabilities = list("Capability", "unknown capability: ")?;
    let extensions = list("Extension", "unknown extension: ")?;
    parser
        .expect(">")
        .map(|()| params([("version", version), ("capabilities", capabilities), ("extensions", extensions)]))
}

fn print_triple(printer: &mut Printer, triple: &Parametric) {
    let list =
        |name, class| elements(triple.param(name)).iter().map(move |case| case_keyword(class, Some(case))).format(", ");
    let version = case_keyword("Version", triple.param("version"));
    write!(printer, "<{version}, [{}], [{}]>", list("capabilities", "Capability"), list("extensions", "Extension"));
}

/// `<#spirv.vce<…>, api=Vulkan, AMD:DiscreteGPU:42, #spirv.resource_limits<…>>`. What is `Unknown` is left out.
fn parse_target(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let triple =
        parser.between("<", |parser| parser.attr_of_kind(|triple| triple.as_named("spirv.vce").is_some()), ",")?;
    let mut target = params([("triple", Some(triple))]);
    let mut set = |parser: &mut Parser<'_>, name, class, unknown| {
        let is_known = !parser.at_keyword("Unknown");
        parse_case(parser, class, unknown).map(|case| target.extend(is_known.then_some((name, case))))
    };
    if parser.eat_keyword("api") {
        parser.between("=", |parser| set(parser, "clientAPI", "ClientAPI", "unknown client API: "), ",")?;
    }
    let mut device = None;
    if parser.peek_keyword().is_some() {
        set(parser, "vendorID", "Vendor", "unknown vendor: ")?;
        if parser.eat(":") {
            set(parser, "deviceType", "DeviceType", "unknown device type: ")?;
            if parser.eat(":") {
                device = Some(Attr::i64(parser.integer_of(32)?));
            }
        }
        parser.expect(",")?;
    }
    target.extend(device.map(|id| ("deviceID", id)));
    target.set("limits", parser.attr_of_kind(|limits| limits.as_named("spirv.resource_limits").is_some())?);
    parser.expect(">").map(|()| target)
}

fn print_target(printer: &mut Printer, target: &Parametric) {
    let case =
        |lead: &str, name, class| target.param(name).map(|case| format!("{lead}{}", case_keyword(class, Some(case))));
    printer.attr_in("<", target.param("triple"), &case(", api=", "clientAPI", "ClientAPI").unwrap_or_default());
    let device = [
        case(", ", "vendorID", "Vendor"),
        case(":", "deviceType", "DeviceType"),
        target.int_param("deviceID").map(|id| format!(":{id}")),
    ];
    device.into_iter().while_some().for_each(|part| printer.text(&part));
    printer.attr_in(", ", target.param("limits"), ">");
}
