//! The rules of the `emitc` ops.

mod types;

pub(crate) use self::types::interfaces;
use self::types::{array, inner, is, is_float, is_integer_like, is_offset};
use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    casts(hooks, &["emitc.cast"], |from, to| match array(from) {
        Some((shape, element)) => matches!(shape[..], [1..=i64::MAX]) && inner(to, "ptr") == Some(element),
        None => [from, to].into_iter().all(|ty| is_integer_like(ty) || is_float(ty) || is(ty, "ptr")),
    });
    let rules = &mut Rules(hooks, "emitc");
    rules.ops("constant variable", initial_value);
    rules.require("constant", "value must not be empty", |op| op.attr("value").and_then(opaque_text) != Some(""));
    rules.require("literal", "value must not be empty", |op| op.text("value") != Some(""));
    rules.require("call_opaque", "callee must not be empty", |op| op.text("callee") != Some(""));
    rules.ops("call_opaque", call_opaque);
    rules.require("apply", "applicable operator must not be empty", |op| op.text("applicableOperator") != Some(""));
    rules.require("apply", "applicable operator is illegal", |op| {
        matches!(op.text("applicableOperator"), Some("&" | "*"))
    });
    rules.require("add", "requires that at most one operand is a pointer", |op| {
        !op.operand_types().all(|ty| is(ty, "ptr"))
    });
    rules.require("add", "requires that one operand is an integer or of opaque type if the other is a pointer", |op| {
        !op.operand_types().any(|ty| is(ty, "ptr")) || op.operand_types().any(is_offset)
    });
    rules.ops("sub", subtraction);
    rules.ops("assign", |op| {
        let (wanted, found) = (inner(op.operand(0).ty(), "lvalue").known()?, op.operand(1).ty());
        ensure!(op.operand(0).owner_block().is_none(), op.on_operand(0), "cannot assign to block argument");
        ensure!(
            wanted == found,
            op.on_operand(1),
            "requires value's type ('{found}') to match variable's type ('{wanted}')"
        );
        Ok(())
    });
    rules.ops("func", function);
    rules.ops("return", |op| calls::returns(op, "returns"));
    rules.symbols("call", |op| calls::call(op, "emitc.func"));
    rules.symbols("declare_func", |op| {
        let is_defined = symbol_of(op, op.attr("sym_name").known()?, "emitc.func")?.is_some();
        ensure!(
            is_defined,
            op.coded(Code::UndefinedSymbol),
            "'{}' does not reference a valid function",
            op.text("sym_name").known()?
        );
        Ok(())
    });
    rules.require("global", "cannot have both static and extern specifiers", |op| {
        !(op.flag("static_specifier") && op.flag("extern_specifier"))
    });
    rules.symbols("get_global", get_global);
    rules.ops("subscript", subscript);
    rules.ops("switch", switch);
    rules.ops("verbatim", verbatim);
    rules.require("address_of", "requires result to be a pointer to the type referenced by operand", |op| {
        inner(op.operand(0).ty(), "lvalue") == inner(op.result(0).ty(), "ptr")
    });
    rules.require("dereference", "requires result to be an lvalue of the type pointed to by operand", |op| {
        inner(op.operand(0).ty(), "ptr") == inner(op.result(0).ty(), "lvalue")
    });
    rules.ops("yield", |op| {
        let owner = Some(parent(op)?).filter(|owner| owner.name() != "emitc.do").known()?;
        match (op.operands().len(), owner.results().len()) {
            (1, 0) => fail!(op, "yields a value not returned by parent"),
            (0, 1) => fail!(op, "does not yield a value to be returned by parent"),
            _ => Ok(()),
        }
    });
    rules.regions("for", |op| {
        let Ok(index) = arguments(op.region(0))?.exactly_one() else {
            fail!(op, "expected body to have a single block argument for the induction variable");
        };
        ensure!(
            index.ty() == op.operand(0).ty(),
            op.on_value(index),
            "expected induction variable to be same type as bounds and step"
        );
        Ok(())
    });
    rules.ops("field", |op| {
        ensure!(parent(op)?.name() == "emitc.class", op, "field must be nested within an emitc.class operation");
        Ok(())
    });
    rules.regions("expression", |op| {
        let (last, result) = (terminator(op.region(0))?, op.result(0).ty());
        let Some(value) = last.operands().first() else { fail!(op, "must yield a value at termination") };
        ensure!(value.ty() == result, op, "requires yielded type to match return type");
        ensure!(
            op.region(0).ops().all(|inner| inner == last || may_have_trait(inner, "CExpressionInterface")),
            op,
            "contains an unsupported operation"
        );
        Ok(())
    });
}

fn opaque_text(value: &Attr) -> Option<&str> {
    value.as_named("emitc.opaque")?.param("value")?.as_str()
}

fn initial_value(op: Op<'_>) -> Checked {
    let (value, result) = (op.attr("value").known()?, op.result(0).ty());
    ensure!(
        value.as_bytes().is_none(),
        op.on_attr("value"),
        "string attributes are not supported, use #emitc.opaque instead"
    );
    let own = value.ty().filter(|_| opaque_text(value).is_none()).known()?;
    let wanted = inner(result, "lvalue").unwrap_or(result);
    ensure!(
        own == wanted || (own.is_index() && is(wanted, "size_t ssize_t ptrdiff_t")),
        op.on_attr("value"),
        "requires attribute to either be an #emitc.opaque attribute or it's type ('{own}') to match the op's result type ('{wanted}')"
    );
    Ok(())
}

fn call_opaque(op: Op<'_>) -> Checked {
    for argument in op.items("args") {
        let index = argument.as_i64().filter(|_| argument.ty() == Some(Type::index()));
        ensure!(
            index.is_none_or(|index| position(index, op.operands().len()).is_some()),
            op,
            "index argument is out of range"
        );
        ensure!(argument.as_array().is_none(), op, "array argument has no type");
    }
    let is_constant =
        |x: &Attr| x.as_type().is_some() || x.as_int().is_some() || x.as_float().is_some() || opaque_text(x).is_some();
    ensure!(op.items("template_args").iter().all(is_constant), op, "template argument has invalid type");
    ensure!(!op.result_types().any(|ty| is(ty, "array")), op, "cannot return array type");
    Ok(())
}

fn subtraction(op: Op<'_>) -> Checked {
    let (left, right, result) = (op.operand(0).ty(), op.operand(1).ty(), op.result(0).ty());
    match (is(left, "ptr"), is(right, "ptr")) {
        (false, true) => fail!(op, "rhs can only be a pointer if lhs is a pointer"),
        (true, false) if !is_offset(right) => {
            fail!(op, "requires that rhs is an integer, pointer or of opaque type if lhs is a pointer")
        }
        (true, true) if !is_offset(result) && !is(result, "ptrdiff_t") => {
            fail!(op, "requires that the result is an integer, ptrdiff_t or of opaque type if lhs and rhs are pointers")
        }
        _ => Ok(()),
    }
}

fn function(op: Op<'_>) -> Checked {
    let (inputs, results) = verify::function_signature(op).known()?;
    ensure!(!inputs.iter().any(|&ty| is(ty, "lvalue")), op, "cannot have lvalue type as argument");
    ensure!(results.len() <= 1, op, "requires zero or exactly one result, but has {}", results.len());
    ensure!(!results.iter().any(|&ty| is(ty, "array")), op, "cannot return array type");
    Ok(())
}

fn get_global(op: Op<'_>) -> Checked {
    let (name, result) = (op.text("name").known()?, op.result(0).ty());
    let Some(global) = symbol_of(op, op.attr("name").known()?, "emitc.global")? else {
        fail!(op.coded(Code::UndefinedSymbol), "'{name}' does not reference a valid emitc.global");
    };
    let wanted = global.attr("type").and_then(Attr::as_type).known()?;
    if is(wanted, "array") {
        ensure!(
            result == wanted,
            op,
            "on array type expects result type '{result}' to match type '{wanted}' of the global @{name}"
        );
        return Ok(());
    }
    let Some(found) = inner(result, "lvalue") else {
        fail!(op, "on non-array type expects result type to be an lvalue type for the global @{name}")
    };
    ensure!(
        found == wanted,
        op,
        "on non-array type expects result inner type '{found}' to match type '{wanted}' of the global @{name}"
    );
    Ok(())
}

fn subscript(op: Op<'_>) -> Checked {
    let base = op.operand(0).ty();
    let indices = op.group("indices");
    let result = inner(op.result(0).ty(), "lvalue").known()?;
    let (count, odd) = (indices.len(), indices.types().find_position(|&ty| !is_integer_like(ty)));
    if let Some((shape, element)) = array(base) {
        ensure!(
            count == shape.len(),
            op,
            "on array operand requires number of indices ({count}) to match the rank of the array type ({})",
            shape.len()
        );
        if let Some((index, ty)) = odd {
            fail!(op, "on array operand requires index operand {index} to be integer-like, but got '{ty}'");
        }
        ensure!(
            element == result,
            op,
            "on array operand requires element type ('{element}') and result type ('{result}') to match"
        );
    } else if let Some(pointee) = inner(base, "ptr") {
        ensure!(count == 1, op, "on pointer operand requires one index operand, but got {count}");
        if let Some((_, ty)) = odd {
            fail!(op, "on pointer operand requires index operand to be integer-like, but got '{ty}'");
        }
        ensure!(
            pointee == result,
            op,
            "on pointer operand requires pointee type ('{pointee}') and result type ('{result}') to match"
        );
    }
    Ok(())
}

fn switch(op: Op<'_>) -> Checked {
    let (regions, cases) = (op.regions().len() - 1, op.numbers("cases"));
    ensure!(regions == cases.len(), op, "has {regions} case regions but {} case values", cases.len());
    if let Some(case) = cases.iter().duplicates().next() {
        fail!(op.on_attr("cases"), "has duplicate case value: {case}");
    }
    for region in op.regions() {
        let last = terminator(region)?.name();
        ensure!(last == "emitc.yield", op, "expected region to end with emitc.yield, but got {last}");
    }
    Ok(())
}

fn verbatim(op: Op<'_>) -> Checked {
    let format = op.text("value").filter(|_| !op.operands().is_empty()).known()?.replace("{{", "");
    let placeholders = format.matches("{}").count();
    ensure!(format.matches('{').count() == placeholders, op, "expected '}}' after unescaped '{{'");
    ensure!(placeholders == op.operands().len(), op, "requires operands for each placeholder in the format string");
    Ok(())
}
