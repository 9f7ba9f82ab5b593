//! The rules of the `shape` ops, and the result types that follow from their operands.

use ods::{Registry, Signature, Types};

use crate::{checks::*, views::shape::*};

const ARITHMETIC: [&str; 3] = [Add::NAME, Div::NAME, Mul::NAME];
const COUNTS: [&str; 3] = [GetExtent::NAME, NumElements::NAME, Rank::NAME];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.ops(&[ARITHMETIC, COUNTS].concat(), |op| propagates_errors(op, "size"));
    hooks.ops(&[Broadcast::NAME, ShapeOf::NAME], |op| propagates_errors(op, "shape"));
    hooks.op::<AssumingAll>(|op| {
        ensure!(!op.inputs().is_empty(), op, "no operands specified");
        Ok(())
    });
    hooks.op::<CstrBroadcastable>(|op| {
        ensure!(op.shapes().len() >= 2, op, "required at least 2 input shapes");
        Ok(())
    });
    hooks.op::<Reduce>(reduce);
    hooks.op::<Yield>(|op| {
        let parent = parent(*op)?;
        ensure!(
            parent.results().len() == op.operands().len(),
            op,
            "number of operands does not match number of results of its parent"
        );
        ensure!(
            calls::first_mismatch(op.operand_types(), parent.result_types()).is_none(),
            op,
            "types mismatch between yield op and its parent"
        );
        Ok(())
    });
    casts(hooks, &[ToExtentTensor::NAME], |from, to| (is(from, "shape") || from.rank() == Some(1)) && to.is_tensor());
    hooks.attributes("shape", |op, name, value| if name == "shape.lib" { libraries(op, value) } else { Ok(()) });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.region_edges(&[Assuming::NAME], loops::alternative_edges);
    hooks.infer(&[ARITHMETIC, COUNTS].concat(), |op| {
        one(if op.operands.iter().copied().any(may_hold_error) { named("size")? } else { Type::index() })
    });
    hooks.infer(&[Dim::NAME], |op| one(op.operand("index").known()?));
    hooks.infer(&[Max::NAME, Min::NAME], |op| {
        one(op.operands.iter().all_equal_value().map_or_else(|_| named("size"), |ty| Ok(*ty))?)
    });
    hooks.infer(&[Meet::NAME], infer_meet);
    hooks.infer(&[ConstShape::NAME], |op| {
        one(extents(op.attr("shape").and_then(Attr::ty).and_then(Type::element_count).known()?))
    });
    hooks.infer(&[ShapeOf::NAME], |op| {
        let ty = op.operand("arg").known()?;
        one(if is(ty, "value_shape") {
            named("shape")?
        } else {
            extents(ty.rank().map_or(DYNAMIC, |rank| rank as i64))
        })
    });
    hooks.compatible_results(&[&ARITHMETIC[..], &COUNTS, &[Dim::NAME]].concat(), |_, _| true);
    hooks.compatible_results(&[Max::NAME, Min::NAME], |_, _| false);
    hooks.compatible_results(&[ConstShape::NAME], |a, b| a.iter().chain(b).any(|&ty| is(ty, "shape")));
    hooks.compatible_results(&[ShapeOf::NAME, Meet::NAME], |a, b| match (a, b) {
        (&[a], &[b]) if is_size(a) || is_size(b) => is_size(a) && is_size(b),
        (&[a], &[b]) => is(a, "shape") || is(b, "shape") || verify::compatible_shaped(a, b),
        _ => false,
    });
}

fn is(ty: Type, mnemonic: &str) -> bool {
    ty.as_dialect().is_some_and(|ty| ty.name().strip_prefix("shape.") == Some(mnemonic))
}

fn is_size(ty: Type) -> bool {
    ty.is_index() || is(ty, "size")
}

fn may_hold_error(ty: Type) -> bool {
    ["size", "shape", "value_shape"].iter().any(|mnemonic| is(ty, mnemonic))
}

fn named(mnemonic: &str) -> Checked<Type> {
    let def = Registry::builtin().dialect("shape").and_then(|dialect| dialect.type_def(mnemonic)).known()?;
    Ok(Type::new(ir::TypeKind::Dialect(def.instance([]))))
}

fn extents(rank: i64) -> Type {
    Type::tensor(&[rank], Type::index())
}

fn one(ty: Type) -> Checked<Option<Types>> {
    Ok(Some([ty].into_iter().collect()))
}

fn infer_meet(op: &Signature<'_>) -> Checked<Option<Types>> {
    let (a, b) = (op.operand("arg0").known()?, op.operand("arg1").known()?);
    let failure = |message| Err(ir::Failure::new(Code::InferredType, message));
    match (a.shape(), b.shape()) {
        _ if is_size(a) != is_size(b) => failure("requires all sizes or shapes"),
        (Some(x), Some(y)) if !compatible_shapes(x, y) => failure("unequal shape cardinality"),
        (Some([DYNAMIC]), Some(_)) => one(a),
        (Some(_), Some(_)) => one(b),
        _ => one(if may_hold_error(b) { b } else { a }),
    }
}

fn propagates_errors(op: Op<'_>, mnemonic: &str) -> Checked {
    ensure!(
        is(op.result(0).ty(), mnemonic) || !op.operand_types().any(may_hold_error),
        op.on_result(0),
        "if at least one of the operands can hold error values then the result must be of type `{mnemonic}` to propagate them"
    );
    Ok(())
}

fn reduce(op: Reduce<'_>) -> Checked {
    let (arguments, count) = (arguments(op.region())?.types().collect_vec(), op.init_vals().len() + 2);
    ensure!(arguments.len() == count, op, "ReduceOp body is expected to have {count} arguments");
    ensure!(arguments[0].is_index(), op, "argument 0 of ReduceOp body is expected to be of IndexType");
    let (fits, wanted, source) = match is(op.shape().ty(), "shape") {
        true => (is(arguments[1], "size"), "SizeType", "a ShapeType"),
        false => (arguments[1].is_index(), "IndexType", "an extent tensor"),
    };
    ensure!(fits, op, "argument 1 of ReduceOp body is expected to be of {wanted} if the ReduceOp operates on {source}");
    if let Some((index, ..)) = calls::first_mismatch(arguments.into_iter().skip(2), op.init_vals().types()) {
        fail!(op, "type mismatch between argument {} of ReduceOp body and initial value {index}", index + 2);
    }
    Ok(())
}

fn libraries(op: Op<'_>, value: &Attr) -> Checked {
    let site = || op.plain().on_attr("shape.lib");
    ensure!(
        op.might_have(Traits::SYMBOL_TABLE),
        site(),
        "shape.lib attribute may only be on op implementing SymbolTable"
    );
    if value.as_symbol_ref().is_some() {
        let Some(library) = symbol(op, value)? else { fail!(site(), "shape function library {value} not found") };
        ensure!(library.name() == FunctionLibrary::NAME, site(), "{value} required to be shape function library");
        return Ok(());
    }
    let Some(references) = value.as_array() else {
        fail!(site(), "only SymbolRefAttr or array of SymbolRefAttrs allowed as shape.lib attribute");
    };
    let mut mapped = rustc_hash::FxHashSet::default();
    for reference in references {
        ensure!(reference.as_symbol_ref().is_some(), site(), "only SymbolRefAttr allowed in shape.lib attribute array");
        let Some(library) = symbol(op, reference)?.and_then(FunctionLibrary::cast) else {
            fail!(site(), "{reference} does not refer to FunctionLibraryOp");
        };
        for (name, _) in library.mapping().as_dictionary().known()? {
            ensure!(
                mapped.insert(*name),
                site(),
                "only one op to shape mapping allowed, found multiple for `\"{name}\"`"
            );
        }
    }
    Ok(())
}
