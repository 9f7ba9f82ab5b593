//! The rules of complex constants and bit casts.

use crate::{checks::*, views::complex::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<Constant>(constant);
    hooks.op::<Bitcast>(bitcast);
}

fn constant(op: Constant<'_>) -> Checked {
    let site = || op.on_attr("value");
    let [real, imaginary] = op.value() else {
        fail!(site(), "requires 'value' to be a complex constant, represented as array of two values");
    };
    let (Some(real), Some(imaginary)) = (real.ty(), imaginary.ty()) else {
        fail!(site(), "requires attribute's elements to be float or integer attributes");
    };
    let wanted = op.complex().ty().complex_element().known()?;
    ensure!(
        real == wanted && imaginary == wanted,
        site(),
        "requires attribute's element types ('{real}', '{imaginary}') to match the element type of the op's return type ('{wanted}')"
    );
    Ok(())
}

fn bitcast(op: Bitcast<'_>) -> Checked {
    let (from, to) = (op.operand().ty(), op.result().ty());
    if from == to {
        return Ok(());
    }
    let bits = |ty: Type| ty.width().or_else(|| Some(2 * ty.complex_element()?.width()?));
    ensure!(bits(from).is_some(), op.on_operand(0), "operand must be int/float/complex");
    ensure!(bits(to).is_some(), op.on_result(0), "result must be int/float/complex");
    ensure!(
        from.is_int_or_float() != to.is_int_or_float(),
        op,
        "requires that either input or output has a complex type"
    );
    ensure!(bits(from) == bits(to), op, "casting bitwidths do not match");
    Ok(())
}
