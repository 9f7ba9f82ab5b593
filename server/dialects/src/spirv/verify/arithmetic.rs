//! Arithmetic, conversions and matrix products.

use super::*;

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("IAddCarry ISubBorrow SMulExtended UMulExtended", |op| {
        let members = members(op.result(0).ty()).known()?;
        ensure!(members.len() == 2, op, "expected result struct type containing two members");
        ensure!(
            op.operand_types().chain(members).all_equal(),
            op,
            "expected all operand types and struct member types are the same"
        );
        Ok(())
    });
    rules.require("VectorTimesScalar", "vector operand and result type mismatch", |op| {
        op.operand(0).ty() == op.result(0).ty()
    });
    rules.require("VectorTimesScalar", "scalar operand and result element type match", |op| {
        op.operand(1).ty() == element(op.result(0))
    });
    rules.require_plain(
        "ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical",
        "expected the same type for the first operand and result",
        |op| op.operand(0).ty() == op.result(0).ty(),
    );
    rules.ops("Select", |op| {
        let (condition, result) = (op.operand(0).ty(), op.result(0).ty());
        if condition.is_vector() {
            ensure!(result.is_vector(), op, "result expected to be of vector type when condition is of vector type");
            let is_alike = count(result) == count(condition);
            ensure!(
                is_alike,
                op,
                "result should have the same number of elements as the condition when condition is of vector type"
            );
        }
        Ok(())
    });
    rules.ops("FConvert SConvert UConvert", |op| {
        let (from, to) = (component(op.operand(0).ty()), component(op.result(0).ty()));
        let differ = from.width().known()? != to.width().known()?;
        ensure!(
            differ,
            op,
            "expected the different bit widths for operand type and result type, but provided '{from}' and '{to}'"
        );
        Ok(())
    });
    rules.ops("Bitcast", bitcast);
    rules.ops("GL.FrexpStruct", frexp);
    rules.require("GL.Ldexp", "operands must both be scalars or vectors", |op| {
        op.operand_types().map(Type::is_vector).all_equal()
    });
    rules.require("GL.Ldexp", "operands must have the same number of elements", |op| {
        op.operand_types().map(count).all_equal()
    });
    rules.ops("SDot SUDot UDot SDotAccSat SUDotAccSat UDotAccSat", integer_dot);
    rules.require(
        "MatrixTimesScalar",
        "input matrix components' type and scaling value must have the same type",
        |op| component(op.operand(0).ty()) == op.operand(1).ty(),
    );
    rules.ops("Transpose", |op| {
        let ((rows, columns), (new_rows, new_columns)) = (matrix(op.operand(0))?, matrix(op.result(0))?);
        ensure!(
            rows == new_columns,
            op.plain(),
            "input matrix rows count must be equal to output matrix columns count"
        );
        ensure!(
            columns == new_rows,
            op.plain(),
            "input matrix columns count must be equal to output matrix rows count"
        );
        ensure!(
            same_components(op.operand(0), op.result(0)),
            op.plain(),
            "input and output matrices must have the same component type"
        );
        Ok(())
    });
    rules.ops("MatrixTimesMatrix", matrix_product);
    rules.ops("MatrixTimesVector", |op| {
        let (rows, columns) = matrix(op.operand(0))?;
        let length = count(op.operand(1).ty());
        let result = count(op.result(0).ty());
        ensure!(columns == length, op, "matrix columns ({columns}) must match vector operand size ({length})");
        ensure!(result == rows, op, "result size ({result}) must match the matrix rows ({rows})");
        ensure!(
            same_components(op.operand(0), op.result(0)),
            op,
            "matrix element type and result element type must match"
        );
        Ok(())
    });
    rules.ops("VectorTimesMatrix", |op| {
        let (rows, columns) = matrix(op.operand(1))?;
        ensure!(
            rows == count(op.operand(0).ty()),
            op,
            "number of components in vector must equal the number of components in each column in matrix"
        );
        ensure!(
            columns == count(op.result(0).ty()),
            op,
            "number of columns in matrix must equal the number of components in result"
        );
        let is_alike = same_components(op.operand(1), op.result(0));
        ensure!(is_alike, op, "matrix must be a matrix with the same component type as the component type in result");
        Ok(())
    });
    rules.ops("KHR.CooperativeMatrixMulAdd", cooperative_product);
}

fn same_components(a: Value<'_>, b: Value<'_>) -> bool {
    component(a.ty()) == component(b.ty())
}

fn bits(ty: Type) -> Checked<i64> {
    Ok(times(count(ty), ty.element_or_self().width().known()?.into()))
}

/// The numbers of rows and columns.
fn matrix(value: Value<'_>) -> Checked<(i64, i64)> {
    let ty = value.ty().as_named("spirv.matrix").known()?;
    ty.type_param("columnType").map(count).zip(ty.int_param("numColumns")).known()
}

fn bitcast(op: Op<'_>) -> Checked {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    ensure!(from != to, op.plain(), "result type must be different from operand type");
    match (pointer(from), pointer(to)) {
        (Some(_), None) => fail!(op.plain(), "unhandled bit cast conversion from pointer type to non-pointer type"),
        (None, Some(_)) => fail!(op.plain(), "unhandled bit cast conversion from non-pointer type to pointer type"),
        _ => {}
    }
    let (from, to) = (bits(from)?, bits(to)?);
    ensure!(from == to, op, "mismatch in result type bitwidth {to} and operand type bitwidth {from}");
    Ok(())
}

fn frexp(op: Op<'_>) -> Checked {
    let operand = op.operand(0).ty();
    let site = || op.plain().on_result(0);
    let [significand, exponent] = members(op.result(0).ty()).known()?[..] else {
        fail!(site(), "result type must be a struct type with two memebers")
    };
    ensure!(
        significand == operand,
        site(),
        "member zero of the resulting struct type must be the same type as the operand"
    );
    let is_word = exponent.element_or_self().is_integer() && exponent.element_or_self().width() == Some(32);
    ensure!(
        is_word,
        site(),
        "member one of the resulting struct type must be a scalar or vector of 32 bit integer type"
    );
    let is_alike = exponent.shape() == operand.shape();
    ensure!(
        is_alike,
        site(),
        "member one of the resulting struct type must have the same number of components as the operand type"
    );
    Ok(())
}

fn integer_dot(op: Op<'_>) -> Checked {
    let factor = op.operand(0).ty();
    if factor.is_integer() {
        ensure!(op.flag("format"), op, "requires Packed Vector Format attribute for integer vector operands");
        ensure!(
            factor.width() == Some(32),
            op,
            "with specified Packed Vector Format (PackedVectorFormat4x8Bit) requires integer vector operands to be 32-bits wide"
        );
    } else {
        ensure!(!op.flag("format"), op, "with invalid format attribute for vector operands of type '{factor}'");
    }
    let (needed, result) = (bits(factor)?, bits(op.result(0).ty())?);
    ensure!(
        needed <= result,
        op,
        "result type has insufficient bit-width ({result} bits) for the specified vector operand type ({needed} bits)"
    );
    Ok(())
}

fn matrix_product(op: Op<'_>) -> Checked {
    let left = matrix(op.operand(0))?;
    let right = matrix(op.operand(1))?;
    let result = matrix(op.result(0))?;
    let site = || op.plain();
    ensure!(left.1 == right.0, site(), "left matrix columns' count must be equal to the right matrix rows' count");
    ensure!(right.1 == result.1, site(), "right and result matrices must have equal columns' count");
    ensure!(
        same_components(op.operand(1), op.result(0)),
        site(),
        "right and result matrices' component type must be the same"
    );
    ensure!(
        same_components(op.operand(0), op.result(0)),
        site(),
        "left and result matrices' component type must be the same"
    );
    ensure!(left.0 == result.0, site(), "left and result matrices must have equal rows' count");
    Ok(())
}

fn cooperative_product(op: Op<'_>) -> Checked {
    let matrices: Vec<_> = op.operand_types().map(|ty| ty.as_named("spirv.coopmatrix").known()).try_collect()?;
    for (index, (matrix, role)) in matrices.iter().zip(["MatrixA", "MatrixB", "MatrixAcc"]).enumerate() {
        ensure!(
            parameter_case(matrix, "use", "CooperativeMatrixUseKHR") == role,
            op.on_operand(index),
            "operand #{index} must be of use '{role}'"
        );
    }
    ensure!(matrices.iter().map(|matrix| matrix.param("scope")).all_equal(), op, "matrix scope mismatch");
    let sizes = matrices.iter().filter_map(|matrix| matrix.param("shape")?.to_i64s()).concat();
    let [m, k, depth, n, rows, columns] = sizes[..] else { return Ok(()) };
    for (name, a, b) in [("M", m, rows), ("N", n, columns), ("K", k, depth)] {
        ensure!(a == b, op, "matrix size mismatch on dimension '{name}'");
    }
    let are_integers = op.operand_types().all(|ty| component(ty).is_integer());
    ensure!(
        are_integers || !op.flag("matrix_operands"),
        op,
        "Matrix Operands require all matrix element types to be Integer Types"
    );
    Ok(())
}
