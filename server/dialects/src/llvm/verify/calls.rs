//! Functions, calls, returns and exceptions.

use ods::{Defined, Types};

use super::*;
use crate::checks::calls::first_mismatch;

/// How many ops of a function are searched for an earlier one that conflicts.
pub(super) const MAX_SEARCHED: usize = 4096;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.function_type("llvm.func", |function| {
        let signature = Signature::of(function)?;
        Some((signature.parameters.into(), Types::from_iter(signature.result)))
    });
    hooks.op::<LLVMFunc>(function);
    hooks.regions::<LLVMFunc>(|op| match arguments(op.body())?.find(|argument| !is_compatible(argument.ty())) {
        Some(odd) => fail!(op.on_value(odd), "entry block argument #{} is not of LLVM type", odd.index()),
        None => Ok(()),
    });
    hooks.op::<Return>(returns);
    hooks.ops(&[Call::NAME, Invoke::NAME], variadic_callee_type);
    hooks.symbols::<Call>(call);
    hooks.symbols::<Call>(debug_location);
    hooks.op::<Invoke>(|op| {
        let Some(first) = op.unwind_dest().first_op() else {
            fail!(op.plain(), "must have at least one operation in unwind destination")
        };
        ensure!(
            first.name() == Landingpad::NAME,
            op.plain(),
            "first operation in unwind destination should be a llvm.landingpad operation"
        );
        Ok(())
    });
    hooks.op::<CallIntrinsic>(|op| {
        ensure!(op.intrin().starts_with("llvm."), op.on_attr("intrin"), "intrinsic name must start with 'llvm.'");
        Ok(())
    });
    hooks.ops(&[Call::NAME, Invoke::NAME, CallIntrinsic::NAME, Assume::NAME], operand_bundles);
    hooks.op::<InlineAsm>(|op| {
        let is_required = op.attr("tail_call_kind").and_then(TailCallKind::of) == Some(TailCallKind::MustTail);
        ensure!(!is_required, op, "tail call kind 'musttail' is not supported by this operation");
        Ok(())
    });
    hooks.op::<Landingpad>(landingpad);
    hooks.op::<Resume>(|op| exception_type(*op, op.value(), "input"));
    hooks.op::<BlockTag>(|op| {
        let tag = op.tag();
        let mut earlier = op.parent_region().known()?.ops().take(MAX_SEARCHED).take_while(|other| other != &*op);
        if earlier.any(|other| other.name() == op.name() && other.attr("tag") == Some(tag)) {
            let id = tag.as_enum().known()?;
            fail!(op.plain(), "duplicate block tag '{id}' in the same function: ");
        }
        Ok(())
    });
}

/// An `!llvm.func`.
pub(super) struct Signature {
    parameters: Vec<Type>,
    /// `None` for `void`.
    pub result: Option<Type>,
    is_variadic: bool,
}

impl Signature {
    fn of(function: &Parametric) -> Option<Signature> {
        let result = Some(function.type_param("returnType")?).filter(|&ty| !is_any(ty, &["void"]));
        Some(Signature {
            parameters: types_in(function, "params"),
            result,
            is_variadic: function.int_param("varArg") == Some(1),
        })
    }

    pub(super) fn in_attr(op: Op<'_>, name: &str) -> Option<Signature> {
        Signature::of(op.attr(name)?.as_type()?.as_named("llvm.func")?)
    }
}

fn function(op: LLVMFunc<'_>) -> Checked {
    let linkage = globals::linkage(*op);
    ensure!(linkage != Linkage::Common, op, "functions cannot have 'common' linkage");
    globals::comdat(*op)?;
    if op.body().is_empty() {
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        ensure!(is_external, op, "external functions must have 'external' or 'extern_weak' linkage");
        return Ok(());
    }
    ensure!(
        !(op.no_inline() && op.always_inline()),
        op.plain(),
        "no_inline and always_inline attributes are incompatible"
    );
    ensure!(op.no_inline() || !op.optimize_none(), op, "with optimize_none must also be no_inline");
    Ok(())
}

fn enclosing_function(op: Op<'_>) -> Checked<LLVMFunc<'_>> {
    op.ancestors().find(|outer| outer.name() == LLVMFunc::NAME).and_then(LLVMFunc::cast).known()
}

fn returns(op: Return<'_>) -> Checked {
    let function = enclosing_function(*op)?;
    let message = match (Signature::in_attr(*function, "function_type").known()?.result, op.arg()) {
        (None, Some(_)) => "expected no operands",
        (Some(_), None) => "expected 1 operand",
        (Some(wanted), Some(value)) if wanted != value.ty() => "mismatching result types",
        _ => return Ok(()),
    };
    Err(op.error(message).note(*function, "when returning from function"))
}

/// The operands of a call, without the callee of an indirect one.
fn call_arguments(op: Op<'_>) -> Values<'_> {
    ods::operand_group(op, 0).slice(usize::from(!op.attrs().contains("callee"))..usize::MAX)
}

fn variadic_callee_type(op: Op<'_>) -> Checked {
    let Some(signature) = Signature::in_attr(op, "var_callee_type") else { return Ok(()) };
    let arguments = call_arguments(op);
    let site = || op.on_attr("var_callee_type");
    ensure!(signature.is_variadic, site(), "expected var_callee_type to be a variadic function type");
    let count = arguments.len();
    ensure!(signature.parameters.len() <= count, site(), "expected var_callee_type to have at most {count} parameters");
    if let Some((_, declared, passed)) = first_mismatch(signature.parameters, arguments.types()) {
        fail!(site(), "var_callee_type parameter type mismatch: '{declared}' != '{passed}'");
    }
    match (signature.result, op.result_types().next()) {
        (Some(_), None) => fail!(site(), "expected var_callee_type to return void"),
        (declared, Some(result)) if declared != Some(result) => {
            let declared = declared.map_or("!llvm.void".to_owned(), |ty| ty.to_string());
            fail!(site(), "var_callee_type return type mismatch: '{declared}' != '{result}'")
        }
        _ => Ok(()),
    }
}

fn operand_bundles(op: Op<'_>) -> Checked {
    let tags = op.attr("op_bundle_tags").and_then(Attr::as_array).unwrap_or_default();
    ensure!(tags.iter().all(|tag| tag.as_bytes().is_some()), op.plain(), "operand bundle tag must be a StringAttr");
    let count = op.attr("op_bundle_sizes").and_then(Attr::to_i64s).known()?.len();
    ensure!(count == tags.len(), op.plain(), "expected {count} operand bundle tags, but actually got {}", tags.len());
    Ok(())
}

fn call(op: Call<'_>) -> Checked {
    let Some(reference) = op.callee() else {
        let Some(callee) = op.operands().first() else {
            fail!(op, "must have either a `callee` attribute or at least an operand")
        };
        let ty = callee.ty();
        ensure!(
            is_pointer(ty) || ty.is_opaque(),
            op.on_operand(0),
            "indirect call expects a pointer as callee: '{ty}'"
        );
        return Ok(());
    };
    let name = reference.as_flat_symbol().known()?;
    let site = || op.coded(Code::UndefinedSymbol).on_attr("callee");
    let Some(callee) = symbol(*op, reference)? else {
        fail!(site(), "'{name}' does not reference a symbol in the current scope")
    };
    let signature = match callee.name().as_str() {
        LLVMFunc::NAME => Signature::in_attr(callee, "function_type"),
        IFunc::NAME => Signature::in_attr(callee, "i_func_type"),
        _ => {
            give_up_unless(callee.def().is_some())?;
            fail!(site(), "'{name}' does not reference a valid LLVM function or IFunc")
        }
    };
    arguments_and_result(op, signature.known()?).map_err(|failure| failure.note(callee, "the callee is defined here"))
}

fn arguments_and_result(op: Call<'_>, callee: Signature) -> Checked {
    let (count, wanted) = (op.callee_operands().len(), callee.parameters.len());
    if callee.is_variadic {
        ensure!(op.var_callee_type().is_some(), op, "missing var_callee_type attribute for vararg call");
        ensure!(
            count >= wanted,
            op,
            "incorrect number of operands ({count}) for varargs callee (expecting at least: {wanted})"
        );
    } else {
        ensure!(count == wanted, op, "incorrect number of operands ({count}) for callee (expecting: {wanted})");
    }
    if let Some((index, found, wanted)) = first_mismatch(op.operand_types(), callee.parameters) {
        fail!(op.on_operand(index), "operand type mismatch for operand {index}: '{found}' != '{wanted}'");
    }
    match (op.result().map(Value::ty), callee.result) {
        (None, Some(_)) => fail!(op, "expected function call to produce a value"),
        (Some(_), None) => fail!(op, "calling function with void result must not produce values"),
        (Some(found), Some(wanted)) if found != wanted => {
            fail!(op.on_result(0), "result type mismatch: '{found}' != '{wanted}'")
        }
        _ => Ok(()),
    }
}

/// All exceptions of a function have the type of its first.
fn exception_type(op: Op<'_>, value: Value<'_>, role: &str) -> Checked {
    let exception =
        |other| Landingpad::cast(other).map(Landingpad::res).or_else(|| Resume::cast(other).map(Resume::value));
    let function = enclosing_function(op)?;
    let first = function.body().ops().take(MAX_SEARCHED).find_map(exception).known()?.ty();
    ensure!(
        first == value.ty() || first.is_unknown(),
        function.plain(),
        "'{}' should have a consistent {role} type inside a function",
        op.name()
    );
    Ok(())
}

fn landingpad(op: Landingpad<'_>) -> Checked {
    exception_type(*op, op.res(), "result")?;
    let has_personality = enclosing_function(*op).ok().is_none_or(|function| function.personality().is_some());
    ensure!(has_personality, op.plain(), "llvm.landingpad needs to be in a function with a personality");
    ensure!(
        op.cleanup() || !op.operands().is_empty(),
        op.plain(),
        "landingpad instruction expects at least one clause or cleanup attribute"
    );
    for (index, clause) in op.operands().enumerate().filter(|(_, x)| as_array(x.ty()).is_none() && !x.is_placeholder())
    {
        let is_made_by = |value: Value<'_>, name| value.defining_op().is_some_and(|maker| maker.name() == name);
        match clause.defining_op().and_then(Bitcast::cast) {
            Some(cast) if !is_made_by(cast.arg(), AddressOf::NAME) => {
                fail!(op.plain().on_operand(index), "constant clauses expected")
            }
            None if !is_made_by(clause, Zero::NAME) && !is_made_by(clause, AddressOf::NAME) => {
                fail!(
                    op.plain().on_operand(index),
                    "clause #{index} is not a known constant - null, addressof, bitcast"
                )
            }
            _ => {}
        }
    }
    Ok(())
}

/// LLVM cannot inline a call that has no location, between functions that have debug information.
fn debug_location(op: Call<'_>) -> Checked {
    if !matches!(op.location().and_then(Attr::as_location), Some(ir::Location::Unknown)) {
        return Ok(());
    }
    let has_subprogram = |function: Op<'_>| match function.location().and_then(Attr::as_location) {
        Some(ir::Location::Fused { metadata: Some(scope), .. }) => scope.as_named("llvm.di_subprogram").is_some(),
        _ => false,
    };
    let caller = op.ancestors().find(|outer| outer.has(Traits::FUNCTION)).known()?;
    let callee = symbol(*op, op.attr("callee").known()?)?.known()?;
    ensure!(
        !(has_subprogram(caller) && has_subprogram(callee) && callee.regions().any(|body| !body.is_empty())),
        op.plain(),
        "inlinable function call in a function with a DISubprogram location must have a debug location"
    );
    Ok(())
}
