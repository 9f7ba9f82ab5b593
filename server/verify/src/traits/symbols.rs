//! Symbols, symbol tables and functions.

use ir::{Code, Op, SYMBOL_NAME, SYMBOL_VISIBILITY, Traits, Type};
use ods::{Defined, Trait, Types};

use crate::{Blame, Checked, Hooks, Known, Stage, ensure, fail, hooks::installed};

/// The inputs and results of a function, whether its type is builtin or a dialect's.
pub fn function_signature(function: Op<'_>) -> Option<(Types, Types)> {
    let ty = function.attr("function_type")?.as_type()?;
    match ty.as_function() {
        Some((inputs, results)) => Some((inputs.into(), results.into())),
        None => installed().function_types.get(&ty.as_dialect()?.info().name)?(ty.as_dialect()?),
    }
}

pub(super) fn register(hooks: &mut Hooks) {
    hooks.with_trait(Stage::Op, "SymbolOpInterface", symbol);
    hooks.with_trait(Stage::Op, "FunctionOpInterface", function);
    hooks.with_trait(Stage::Regions, "SymbolTable", |op, _| {
        let site = || op.coded(Code::Trait);
        ensure!(op.regions().len() == 1, site(), "Operations with a 'SymbolTable' must have exactly one region");
        ensure!(
            op.region(0).blocks().len() == 1,
            site(),
            "Operations with a 'SymbolTable' must have exactly one block"
        );
        Ok(())
    });
}

fn symbol(op: Op<'_>, _: &Trait) -> Checked {
    let def = op.def().known()?;
    let site = || op.coded(Code::Trait);
    if !op.attrs().contains(SYMBOL_NAME) {
        return Ok(());
    }
    ensure!(
        op.attr(SYMBOL_NAME).is_some_and(|name| name.as_bytes().is_some()),
        site(),
        "requires string attribute 'sym_name'"
    );
    if let Some(visibility) = op.attr(SYMBOL_VISIBILITY) {
        let site = || site().on_attr(SYMBOL_VISIBILITY);
        match visibility.as_str() {
            Some("public" | "private" | "nested") => {}
            Some(_) => fail!(
                site(),
                r#"visibility expected to be one of ["public", "private", "nested"], but got {visibility}"#
            ),
            None => fail!(
                site(),
                "requires visibility attribute 'sym_visibility' to be a string attribute, but got {visibility}"
            ),
        }
    }
    let is_bodiless = op.regions().next().is_some_and(|body| body.is_empty());
    if is_bodiless && op.visibility() == "public" && def.has_trait("DeclarationWithoutBody") {
        fail!(site(), "symbol declaration cannot have public visibility");
    }
    ensure!(op.results().is_empty(), site(), "symbols must not have results");
    let may_hold_symbols = op.parent().is_none_or(|parent| parent.might_have(Traits::SYMBOL_TABLE));
    ensure!(may_hold_symbols, site(), "symbol's parent must have the SymbolTable trait");
    Ok(())
}

fn function(op: Op<'_>, _: &Trait) -> Checked {
    let Some((inputs, results)) = function_signature(op) else { return Ok(()) };
    signature_attributes(op, 0, &inputs)?;
    signature_attributes(op, 1, &results)?;
    ensure!(op.regions().len() == 1, op.coded(Code::Trait), "expects one region");
    if op.def().is_some_and(|def| def.has_trait("OwnEntryArguments")) { Ok(()) } else { entry_arguments(op, &inputs) }
}

/// Checks that the entry block of a function, if it has one, takes the inputs of its signature.
pub fn entry_arguments(op: Op<'_>, inputs: &[Type]) -> Checked {
    let Some(entry) = op.region(0).entry() else { return Ok(()) };
    let count = inputs.len();
    ensure!(
        entry.arguments().len() == count,
        op.coded(Code::Trait),
        "entry block must have {count} arguments to match function signature"
    );
    for (index, (argument, &wanted)) in entry.arguments().zip(inputs).enumerate() {
        let ty = argument.ty();
        ensure!(
            ty == wanted || ty.is_unknown(),
            op.coded(Code::Trait).on_value(argument),
            "type of entry block argument #{index}('{ty}') must match the type of the corresponding argument in \
             function signature('{wanted}')"
        );
    }
    Ok(())
}

/// `side` is 0 for the arguments and 1 for the results.
fn signature_attributes(op: Op<'_>, side: usize, types: &[Type]) -> Checked {
    let (attribute, noun) = [("arg_attrs", "argument"), ("res_attrs", "result")][side];
    let Some(dictionaries) = op.attr(attribute).and_then(ir::Attr::as_array) else { return Ok(()) };
    let site = || op.coded(Code::Trait).on_attr(attribute);
    ensure!(
        dictionaries.len() == types.len(),
        site(),
        "expects {noun} attribute array to have the same number of elements as the number of function {noun}s, \
         got {}, but expected {}",
        dictionaries.len(),
        types.len()
    );
    for (dictionary, &ty) in dictionaries.iter().zip(types) {
        let Some(attrs) = dictionary.as_dictionary() else {
            fail!(site(), "expects {noun} attribute dictionary to be a DictionaryAttr, but got `{dictionary}`");
        };
        for (name, value) in attrs {
            let Some((dialect, _)) = name.split_once('.') else {
                fail!(site(), "{noun}s may only have dialect attributes")
            };
            if let Some(checks) = installed().argument_attributes.get(dialect) {
                checks[side](op, ty, name, value)?;
            }
        }
    }
    Ok(())
}
