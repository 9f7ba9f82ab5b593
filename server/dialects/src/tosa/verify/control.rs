//! Conditionals, loops and variables.

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<If>(conditional);
    hooks.op::<While>(while_loop);
    hooks.symbols::<VariableRead>(|op| variable_access(*op, op.output1(), "'output1'"));
    hooks.symbols::<VariableWrite>(|op| variable_access(*op, op.input1(), "'input1'"));
}

fn same_type(op: Op<'_>, (first, a): (&str, Type), (second, b): (&str, Type)) -> Checked {
    let (x, y) = (a.element().known()?, b.element().known()?);
    ensure!(x == y, op, "require same element type for {first} ('{x}') and {second} ('{y}')");
    ensure!(verify::compatible_shaped(a, b), op, "require same shapes for {first} ('{a}') and {second} ('{b}')");
    Ok(())
}

fn same_types(op: Op<'_>, (first, a): (&str, Values<'_>), (second, b): (&str, Values<'_>)) -> Checked {
    ensure!(
        a.len() == b.len(),
        op,
        "require same number of values in {first} ({}) and {second} ({})",
        a.len(),
        b.len()
    );
    a.types().zip(b.types()).try_for_each(|(a, b)| same_type(op, (first, a), (second, b)))
}

fn may_be_single(ty: Type) -> bool {
    ty.element_count().is_none_or(|count| count == 1)
}

fn conditional(op: If<'_>) -> Checked {
    let (inputs, outputs) = (|| ("'input_list'", op.input_list()), || ("'output_list'", op.output_list()));
    same_types(*op, ("'then_graph' arguments", arguments(op.then_graph())?), inputs())?;
    same_types(*op, ("'else_graph' arguments", arguments(op.else_graph())?), inputs())?;
    for (name, region) in [("'then_graph' results", op.then_graph()), ("'else_graph' results", op.else_graph())] {
        same_types(*op, (name, Yield::cast(terminator(region)?).known()?.inputs()), outputs())?;
    }
    let condition = op.condition().ty();
    ensure!(may_be_single(condition), op.on_operand(0), "'condition' must be a size 1 tensor, got '{condition}'");
    Ok(())
}

fn while_loop(op: While<'_>) -> Checked {
    let inputs = || ("'input_list'", op.input_list());
    let yielded = |region| Yield::cast(terminator(region)?).map(Yield::inputs).known();
    same_types(*op, inputs(), ("'output_list'", op.output_list()))?;
    same_types(*op, ("'cond_graph' arguments", arguments(op.cond_graph())?), inputs())?;
    same_types(*op, ("'body_graph' arguments", arguments(op.body_graph())?), inputs())?;
    same_types(*op, ("'body_graph' results", yielded(op.body_graph())?), inputs())?;
    let Ok(condition) = yielded(op.cond_graph())?.types().exactly_one() else {
        fail!(op, "require 'cond_graph' only have one result");
    };
    ensure!(may_be_single(condition), op, "'cond_graph' result must be a size 1 tensor, got '{condition}'");
    ensure!(
        is_integer(condition.element().known()?, 1),
        op,
        "'cond_graph' result must be a boolean tensor, got '{condition}'"
    );
    Ok(())
}

fn variable_access(op: Op<'_>, value: Value<'_>, role: &str) -> Checked {
    let name = op.attr("name").known()?;
    let Some(variable) = symbol(op, name)?.filter(|found| found.name() == Variable::NAME) else {
        let site = op.coded(Code::UndefinedSymbol).on_attr("name");
        fail!(site, "'{}' has not been declared by 'tosa.variable'", name.as_str().known()?);
    };
    let variable = Variable::cast(variable).known()?;
    let shape = variable.var_shape().to_i64s().known()?.into_iter().map(|size| if size < 0 { DYNAMIC } else { size });
    same_type(op, (role, value.ty()), ("the input tensor", Type::tensor(&shape.collect_vec(), variable.type_())))
}
