//! Modules, functions, globals and specialization constants.

use super::*;

const SPEC_CONSTANTS: &str = "spirv.SpecConstant spirv.SpecConstantComposite";

pub(super) fn attributes(hooks: &mut Hooks) {
    hooks.attributes("spirv", |op, name, value| {
        let site = || op.plain().on_attr(name);
        match name {
            "spirv.entry_point_abi" if value.as_named(name).is_none() => {
                fail!(site(), "'{name}' attribute must be an entry point ABI attribute")
            }
            "spirv.target_env" if value.as_named(name).is_none() => {
                fail!(site(), "'{name}' must be a spirv::TargetEnvAttr")
            }
            "spirv.entry_point_abi" | "spirv.target_env" => Ok(()),
            _ => fail!(site(), "found unsupported '{name}' attribute on operation"),
        }
    });
    hooks.signature_attributes("spirv", argument_attribute, |function, ty, name, value| {
        let is_graph = function.name() == "spirv.ARM.Graph";
        ensure!(
            is_graph,
            function.plain(),
            "cannot attach SPIR-V attributes to region result which is not part of a spirv::GraphARMOp type"
        );
        argument_attribute(function, ty, name, value)
    });
}

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("func", function);
    rules.ops("GlobalVariable", global);
    rules.symbols("EntryPoint", entry_point);
    rules.symbols("mlir.addressof", |op| {
        let Some(global) = referenced(op, "variable", "spirv.GlobalVariable")? else {
            fail!(op, "expected spirv.GlobalVariable symbol")
        };
        ensure!(
            declared_type(global)? == op.result(0).ty(),
            op.on_result(0),
            "result type mismatch with the referenced global variable's type"
        );
        Ok(())
    });
    rules.symbols("mlir.referenceof", |op| {
        let Some(constant) = referenced(op, "spec_const", SPEC_CONSTANTS)? else {
            fail!(op, "expected spirv.SpecConstant or spirv.SpecConstantComposite symbol");
        };
        ensure!(
            declared_type(constant)? == op.result(0).ty(),
            op.on_result(0),
            "result type mismatch with the referenced specialization constant's type"
        );
        Ok(())
    });
    rules.require("SpecConstant", "SpecId cannot be negative", |op| op.number("spec_id").is_none_or(|id| id >= 0));
    rules.require("SpecConstant", "default value can only be a bool, integer, or float scalar", |op| {
        declared_type(op).is_ok_and(Type::is_int_or_float)
    });
    rules.symbols("SpecConstantComposite", composite_constant);
    rules.symbols("EXT.SpecConstantCompositeReplicate", |op| {
        let ty = declared_type(op)?;
        let Some(wanted) = part(ty, 0) else {
            fail!(op.plain(), "result type must be a composite type, but provided '{ty}'")
        };
        let Some(constituent) = referenced(op, "constituent", SPEC_CONSTANTS)? else {
            fail!(op.plain(), "splat spec constant reference defining constituent not found");
        };
        let found = declared_type(constituent)?;
        ensure!(
            found == wanted,
            op.plain(),
            "constituent has incorrect type: expected '{wanted}', but provided '{found}'"
        );
        Ok(())
    });
    rules.ops("EXT.ConstantCompositeReplicate", |op| {
        let found = op.attr("value").and_then(Attr::ty).known()?;
        let parts = std::iter::successors(part(op.result(0).ty(), 0), |&ty| part(ty, 0).filter(|ty| !ty.is_unknown()))
            .collect_vec();
        let wanted = parts.iter().format_with(" or ", |ty, write| write(&format_args!("'{ty}'")));
        ensure!(parts.contains(&found), op.plain(), "expected value attribute type {wanted}, but got: '{found}'");
        Ok(())
    });
    rules.regions("SpecConstantOperation", |op| {
        let Some((inner, _)) = op.region(0).ops().collect_tuple() else { fail!(op, "expected exactly 2 nested ops") };
        ensure!(may_have_trait(inner, "UsableInSpecConstantOp"), op, "invalid enclosed op");
        let is_constant = |source| is_op(source, "spirv.Constant spirv.mlir.referenceof spirv.SpecConstantOperation");
        ensure!(
            inner.operands().all(|value| may_come_from(value, is_constant)),
            op,
            "invalid operand, must be defined by a constant operation"
        );
        Ok(())
    });
}

fn argument_attribute(function: Op<'_>, ty: Type, name: &str, value: &Attr) -> Checked {
    let site = || function.plain();
    ensure!(
        is_among(name, "spirv.interface_var_abi spirv.decoration"),
        site(),
        "found unsupported '{name}' attribute on region argument"
    );
    let Some(own) = value.as_named(name) else { fail!(site(), "'{name}' must be a spirv::InterfaceVarABIAttr") };
    let fits = own.param("storageClass").is_none() || ty.is_int_or_float() || ty.is_index();
    ensure!(fits, site(), "'{name}' attribute cannot specify storage class when attaching to a non-scalar value");
    Ok(())
}

fn referenced<'a>(op: Op<'a>, attribute: &str, names: &str) -> Checked<Option<Op<'a>>> {
    Ok(symbol(op, op.attr(attribute).known()?)?.filter(|&found| is_op(found, names)))
}

fn declared_type(op: Op<'_>) -> Checked<Type> {
    op.attr("type").and_then(Attr::as_type).or_else(|| op.attr("default_value")?.ty()).known()
}

fn function(op: Op<'_>) -> Checked {
    let (inputs, results) = verify::function_signature(op).known()?;
    ensure!(results.len() <= 1, op, "cannot have more than one result");
    verify::entry_arguments(op, &inputs)?;
    for (index, (pointee, class)) in
        inputs.into_iter().enumerate().filter_map(|(index, ty)| Some((index, pointer(ty)?)))
    {
        let attrs = op.items("arg_attrs").get(index).and_then(Attr::as_dictionary);
        let decoration = attrs.and_then(|attrs| cases(attrs.get("spirv.decoration")?).pop()).unwrap_or("");
        let is_buffer = |ty| pointer(ty).is_some_and(|(_, class)| class == "PhysicalStorageBuffer");
        if is_buffer(pointee) {
            ensure!(
                is_among(decoration, "AliasedPointer RestrictPointer"),
                op,
                "with a pointer points to a physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'"
            );
        } else if class == "PhysicalStorageBuffer"
            && pointer(pointee).is_none()
            && pointee.as_named("spirv.array").is_none()
        {
            ensure!(
                is_among(decoration, "Aliased Restrict"),
                op,
                "with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'"
            );
        }
    }
    let linkage = op.attr("linkage_attributes").and_then(|linkage| linkage.as_dialect()?.param("linkage_type"));
    let is_imported = linkage.is_some_and(|linkage| cases(linkage) == ["Import"]);
    ensure!(
        !op.region(0).is_empty() || is_imported || parent(op)?.name() != "spirv.module",
        op.plain(),
        "'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)"
    );
    Ok(())
}

fn global(op: Op<'_>) -> Checked {
    let Some((_, class)) = pointer(declared_type(op)?) else { fail!(op, "result must be of a !spv.ptr type") };
    ensure!(!is_among(class, "Generic Function"), op, "storage class cannot be '{class}'");
    let is_constant = referenced(op, "initializer", SPEC_CONSTANTS)?.is_some();
    ensure!(is_constant, op, "initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op");
    Ok(())
}

fn entry_point(op: Op<'_>) -> Checked {
    give_up_unless(parent(op)?.name() == "spirv.module")?;
    let name = op.text("fn").known()?;
    ensure!(referenced(op, "fn", "spirv.func")?.is_some(), op.plain(), "function '{name}' not found in 'spirv.module'");
    for variable in op.items("interface") {
        let is_global = symbol_of(op, variable, "spirv.GlobalVariable")?.is_some();
        ensure!(is_global, op.plain(), "expected spirv.GlobalVariable symbol reference instead of'{variable}'");
    }
    let is_repeated = op.previous().is_some_and(|other| {
        other.name() == op.name()
            && other.text("fn") == Some(name)
            && other.attr("execution_model") == op.attr("execution_model")
    });
    ensure!(!is_repeated, op.plain(), "duplicate of a previous EntryPointOp");
    Ok(())
}

fn composite_constant(op: Op<'_>) -> Checked {
    let ty = declared_type(op)?;
    let constituents = op.items("constituents");
    let site = || op.plain();
    ensure!(part(ty, 0).is_some(), site(), "result type must be a composite type, but provided '{ty}'");
    ensure!(ty.as_named("spirv.coopmatrix").is_none(), site(), "unsupported composite type  '{ty}'");
    let (wanted, found) = (length(ty).known()?, constituents.len());
    ensure!(
        wanted == found as i64,
        site(),
        "has incorrect number of operands: expected {wanted}, but provided {found}"
    );
    for (index, constituent) in (0..).zip(constituents) {
        let (wanted, found) = (part(ty, index).known()?, declared_type(symbol(op, constituent)?.known()?)?);
        ensure!(
            wanted == found,
            site(),
            "has incorrect types of operands: expected '{wanted}', but provided '{found}'"
        );
    }
    Ok(())
}
