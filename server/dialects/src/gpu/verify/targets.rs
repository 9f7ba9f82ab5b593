//! What kernels are compiled for, and the objects that result.

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<GPUModule>(|op| {
        let targets = op.attr("targets").and_then(Attr::as_array).unwrap_or_default();
        ensure!(
            targets.iter().all(may_be_target),
            op.on_attr("targets").coded(Code::Constraint),
            "attribute 'targets' failed to satisfy constraint: array of GPU target attributes with at least 1 elements"
        );
        Ok(())
    });
}

pub(super) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr("gpu.kernel_metadata", |kernel| {
        require(kernel.param("name").and_then(Attr::as_str) != Some(""), "the kernel name can't be empty")?;
        let arguments = items_in(kernel, "arg_attrs");
        let are_dictionaries = arguments.iter().all(|attrs| attrs.as_dictionary().is_some());
        require(are_dictionaries, "all attributes in the array must be a dictionary attribute")
    });
    hooks.dialect_interfaces(&["OffloadingTranslationAttrTrait"]);
    hooks.verify_attr("gpu.object", |object| {
        require(
            object.param("target").is_none_or(may_be_target),
            "the target attribute must implement or promise the `gpu::TargetAttrInterface`",
        )
    });
    hooks.verify_attr("gpu.kernel_table", |table| {
        let kernels = items_in(table, "kernel_table");
        require(
            kernels.iter().filter_map(|kernel| kernel.as_dialect()?.param("name")).all_unique(),
            "expected all kernels to be uniquely named",
        )
    });
    hooks.verify_attr("gpu.select_object", |selector| {
        require(selector.int_param("target").is_none_or(|index| index >= 0), "the object index must be positive")?;
        let is_target =
            selector.param("target").is_none_or(|target| target.as_int().is_some() || may_be_target(target));
        require(is_target, "the target attribute must be a GPU Target attribute")
    });
}

/// Checks the description of a target, as the dialects of GPU vendors have it.
pub(crate) fn target(target: &Parametric) -> Checked {
    let is_level = target.int_param("O").is_none_or(|level| (0..=3).contains(&level));
    require(is_level, "The optimization level must be a number between 0 and 3.")?;
    for name in ["triple", "chip"] {
        require(
            target.param(name).and_then(Attr::as_str) != Some(""),
            format_args!("The target {name} cannot be empty."),
        )?;
    }
    Ok(())
}

/// Dialects make their attributes targets in code, so only a builtin attribute is known not to be one.
fn may_be_target(attr: &Attr) -> bool {
    attr.as_dialect().is_some() || attr.is_opaque()
}
