//! Queries of images, and the optional operands of the ops that read them.

use ir::Parametric;

use super::*;

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("ImageQuerySize", query_size);
    rules.ops(
        "ImageDrefGather ImageFetch ImageRead ImageWrite ImageSampleExplicitLod ImageSampleImplicitLod ImageSampleProjDrefImplicitLod",
        image_operands,
    );
}

fn image(op: Op<'_>) -> Checked<&'static Parametric> {
    let ty = op.operand(0).ty().as_dialect().known()?;
    ty.type_param("imageType").map_or(Some(ty), Type::as_dialect).known()
}

fn is_arrayed(image: &Parametric) -> bool {
    parameter_case(image, "arrayedInfo", "ImageArrayedInfo") == "Arrayed"
}

fn is_multisampled(image: &Parametric) -> bool {
    parameter_case(image, "samplingInfo", "ImageSamplingInfo") == "MultiSampled"
}

fn query_size(op: Op<'_>) -> Checked {
    let image = image(op)?;
    let dim = parameter_case(image, "dim", "Dim");
    let sizes = match dim {
        "Dim1D" | "Buffer" => 1,
        "Dim2D" | "Cube" | "Rect" => 2,
        "Dim3D" => 3,
        _ => fail!(op.plain(), "the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect"),
    };
    let wanted = sizes + i64::from(is_arrayed(image));
    ensure!(
        is_among(dim, "Buffer Rect")
            || is_multisampled(image)
            || parameter_case(image, "samplerUseInfo", "ImageSamplerUseInfo") != "NeedSampler",
        op.plain(),
        "if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2"
    );
    let found = count(op.result(0).ty());
    ensure!(
        found == wanted,
        op.plain(),
        "expected the result to have {wanted} component(s), but found {found} component(s)"
    );
    Ok(())
}

fn image_operands(op: Op<'_>) -> Checked {
    let flags = op.cases("image_operands");
    let mut arguments = op.group("operand_arguments").types();
    let site = || op.plain();
    let has_flags = op.flag("image_operands") || arguments.len() == 0;
    ensure!(has_flags, site(), "the Image Operands should encode what operands follow, as per Image Operands");
    ensure!(
        !(flags.contains(&"Lod") && flags.contains(&"Grad")),
        site(),
        "it is invalid to set both the Lod and Grad bits"
    );
    let image = image(op)?;
    let is_explicit = op.name() == "spirv.ImageSampleExplicitLod";
    let is_fetch = op.name() == "spirv.ImageFetch";
    for flag in flags {
        match flag {
            "Bias" | "Lod" => {
                let is_implicit = op.name().as_str().ends_with("ImplicitLod");
                ensure!(flag == "Lod" || is_implicit, site(), "Bias is only valid with implicit-lod instructions");
                ensure!(
                    flag == "Bias" || is_explicit || is_fetch,
                    site(),
                    "Lod is only valid with explicit-lod and fetch instructions"
                );
                let Some(ty) = arguments.next() else { fail!(site(), "{flag} operand requires 1 argument") };
                ensure!(is_fetch || ty.is_float(), site(), "{flag} must be a floating-point type scalar");
                let has_levels = is_among(parameter_case(image, "dim", "Dim"), "Dim1D Dim2D Dim3D Cube");
                ensure!(
                    has_levels,
                    site(),
                    "{flag} must only be used with an image type that has a dim operand of 1D, 2D, 3D, or Cube"
                );
                ensure!(
                    !is_multisampled(image),
                    site(),
                    "{flag} must only be used with an image type that has a MS operand of 0"
                );
            }
            "Grad" => {
                ensure!(is_explicit, site(), "Grad is only valid with explicit-lod instructions");
                let Some((x, y)) = arguments.next_tuple() else {
                    fail!(site(), "Grad operand requires 2 arguments (scalars or vectors)")
                };
                gradients(op, x, y, count(op.operand(1).ty()) - i64::from(is_arrayed(image)))?;
            }
            _ => return Ok(()),
        }
    }
    ensure!(arguments.len() == 0, site(), "too many image operand arguments have been provided");
    Ok(())
}

fn gradients(op: Op<'_>, x: Type, y: Type, components: i64) -> Checked {
    if !(x.is_vector() && y.is_vector()) {
        ensure!(
            x.is_float() && y.is_float(),
            op.plain(),
            "Grad arguments must be a scalar or vector of floating-point type"
        );
        return Ok(());
    }
    ensure!(
        count(x) == components && count(y) == components,
        op.plain(),
        "number of components of each Grad argument must equal the number of components in coordinate, minus the array layer \
         component, if present"
    );
    ensure!(
        component(x).is_float() && component(y).is_float(),
        op.plain(),
        "Grad arguments must be a vector of floating-point type"
    );
    Ok(())
}
