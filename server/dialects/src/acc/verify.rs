//! The rules of the OpenACC dialect.

use crate::checks::{atomics, named::*, *};

const COMPUTE: &str = "acc.parallel acc.kernels acc.serial acc.loop";
const DATA_OPS: &str = "acc.attach acc.copyin acc.copyout acc.create acc.delete acc.detach acc.deviceptr acc.getdeviceptr acc.nocreate acc.present";
const DECLARED_DATA_OPS: &str = "acc.copyin acc.copyout acc.create acc.deviceptr acc.getdeviceptr acc.present \
                                 acc.declare_device_resident acc.declare_link";

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "acc");
    atomics::register(rules);
    rules.require_plain("bounds", "expected extent or upperbound.", |op| {
        op.one("extent").or(op.one("upperbound")).is_some()
    });
    rules.require("init set shutdown", "cannot be nested in a compute operation", |op| {
        !op.ancestors().any(|outer| is_op(outer, COMPUTE))
    });
    rules.require("set", "at least one default_async, device_num, or device_type operand must appear", |op| {
        op.flag("device_type") || op.one("defaultAsync").or(op.one("deviceNum")).is_some()
    });
    rules.require_plain(
        "data",
        "at least one operand or the default attribute must appear on the data operation",
        |op| !op.operands().is_empty() || op.flag("defaultAttr"),
    );
    for (name, message) in [
        ("update", "at least one value must be present in dataOperands"),
        ("enter_data", "at least one operand must be present in dataOperands on the enter data operation"),
        ("exit_data", "at least one operand must be present in dataOperands on the exit data operation"),
        ("host_data", "at least one operand must appear on the host_data operation"),
    ] {
        rules.require_plain(name, message, |op| op.one("dataClauseOperands").is_some());
    }
    rules.require_plain("enter_data exit_data wait", "async attribute cannot appear with asyncOperand", |op| {
        !op.flag("async") || op.one("asyncOperand").is_none()
    });
    rules.require_plain("enter_data exit_data", "wait attribute cannot appear with waitOperands", |op| {
        !op.flag("wait") || op.one("waitOperands").is_none()
    });
    rules.require_plain("enter_data exit_data wait", "wait_devnum cannot appear without waitOperands", |op| {
        op.one("waitDevnum").is_none() || op.one("waitOperands").is_some()
    });
    rules.ops("parallel kernels", |op| {
        let are_few = op.numbers("numGangsSegments").iter().all(|&count| count <= 3);
        ensure!(are_few, op, "num_gangs expects a maximum of 3 values per segment");
        segments(op, "numGangs", "num_gangs")
    });
    rules.ops("kernels parallel serial update", |op| segments(op, "waitOperands", "wait"));
    rules.ops("loop", |op| segments(op, "gangOperands", "gang").and_then(|()| segments(op, "tileOperands", "tile")));
    rules.ops("data kernels parallel serial update", |op| {
        ensure!(
            are_apart(op, "asyncOnly", "asyncOperandsDeviceType"),
            op.plain(),
            "asyncOnly attribute cannot appear with asyncOperand"
        );
        ensure!(
            are_apart(op, "waitOnly", "waitOperandsDeviceType"),
            op.plain(),
            "wait attribute cannot appear with waitOperands"
        );
        Ok(())
    });
    let any_data_op = "expect data entry/exit operation or acc.getdeviceptr as defining op";
    rules.require_plain("data kernels parallel serial", any_data_op, |op| data_comes_from(op, DATA_OPS));
    rules.require_plain("update", any_data_op, |op| {
        data_comes_from(op, "acc.update_device acc.update_host acc.getdeviceptr")
    });
    rules.require_plain("enter_data", "expect data entry operation as defining op", |op| {
        data_comes_from(op, "acc.attach acc.create acc.copyin")
    });
    rules.require_plain("host_data", "expect data entry operation as defining op", |op| {
        data_comes_from(op, "acc.use_device")
    });
    rules.ops("copyin", |op| modifiers(op, "readonly always alwaysin alwaysout capture"));
    rules.ops("copyout", |op| modifiers(op, "zero always alwaysin alwaysout capture"));
    rules.ops("create", |op| modifiers(op, "zero alwaysout capture"));
    rules.ops("cache", |op| modifiers(op, "readonly"));
    rules.ops("delete", |op| modifiers(op, "zero readonly alwaysin capture"));
    rules.ops("declare_device_resident declare_link detach update_device update_host", |op| modifiers(op, ""));
    rules.require_plain(
        "declare declare_enter declare_exit",
        "at least one operand must appear on the declare operation",
        |op| !op.operands().is_empty(),
    );
    rules.require_plain(
        "declare declare_enter declare_exit",
        "expect valid declare data entry operation or acc.getdeviceptr as defining op",
        |op| data_comes_from(op, DECLARED_DATA_OPS),
    );
    rules.require_plain(
        "routine",
        "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time",
        |op| {
            let is_default = |list: &str| op.items(list).iter().any(|device| cases(device) == ["none"]);
            let levels = [
                is_default("gang") || is_default("gangDimDeviceType"),
                is_default("worker"),
                is_default("vector"),
                is_default("seq"),
            ];
            levels.into_iter().filter(|&is_present| is_present).count() <= 1
        },
    );
    rules.ops("attach deviceptr firstprivate nocreate present private reduction use_device", |op| modifiers(op, ""));
    rules.regions("private.recipe firstprivate.recipe reduction.recipe", recipe);
    rules.ops("loop", acc_loop);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.dialect_interfaces(&["MappableType"]);
    // OpenMP has an interface of the same name and meaning.
    hooks.function("PointerLikeType", |x| match x[0].as_type() {
        Some(ty) if ty.as_dialect().is_none() && !ty.is_memref() => false.into(),
        _ => ods::Datum::Unknown,
    });
}

/// Whether no device type is in both lists.
fn are_apart(op: Op<'_>, a: &str, b: &str) -> bool {
    op.items(a).iter().unique().chain(op.items(b).iter().unique()).all_unique()
}

fn data_comes_from(op: Op<'_>, names: &str) -> bool {
    op.group("dataClauseOperands").all(|value| may_come_from(value, |source| is_op(source, names)))
}

fn modifiers(op: Op<'_>, allowed: &str) -> Checked {
    let invalid = op.cases("modifiers").into_iter().filter(|modifier| !is_among(modifier, allowed)).join(",");
    ensure!(invalid.is_empty(), op.plain().on_attr("modifiers"), "invalid data clause modifiers: {invalid}");
    Ok(())
}

/// The operands of a clause are in segments, one for each of its device types.
fn segments(op: Op<'_>, group: &str, clause: &str) -> Checked {
    let (sizes, devices) = (op.numbers(&format!("{group}Segments")), op.items(&format!("{group}DeviceType")));
    let count = op.group(group).len();
    let is_matched = sizes.iter().sum::<i64>() == count as i64 && (count == 0 || !devices.is_empty());
    ensure!(is_matched, op, "{clause} operand count does not match count in segments");
    ensure!(
        devices.is_empty() || devices.len() == sizes.len(),
        op,
        "{clause} segment count does not match device_type count"
    );
    Ok(())
}

fn recipe(op: Op<'_>) -> Checked {
    let (ty, is_reduction) = (op.attr("type").and_then(Attr::as_type).known()?, op.name() == "acc.reduction.recipe");
    let noun = if is_reduction { "reduction" } else { "privatization" };
    let starts_with =
        |region, count| arguments(region).map(|all| all.types().take(count).filter(|&own| own == ty).count() == count);
    ensure!(!op.region(0).is_empty(), op, "expects non-empty init region");
    ensure!(starts_with(op.region(0), 1)?, op, "expects init region first argument of the {noun} type");
    if is_reduction {
        ensure!(!op.region(1).is_empty(), op, "expects non-empty combiner region");
        ensure!(
            starts_with(op.region(1), 2)?,
            op,
            "expects combiner region with the first two arguments of the reduction type"
        );
        let yields = exits(op.region(1), "acc.yield").all(|exit| exit.operand_types().eq([ty]));
        ensure!(yields, op, "expects combiner region to yield a value of the reduction type");
        return Ok(());
    }
    if op.regions().len() == 3 {
        ensure!(!op.region(1).is_empty(), op, "expects non-empty copy region");
        let copies = arguments(op.region(1))?.len() >= 2 && starts_with(op.region(1), 1)?;
        ensure!(copies, op, "expects copy region with two arguments of the privatization type");
    }
    ensure!(
        starts_with(op.regions().next_back().known()?, 1)?,
        op,
        "expects destroy region first argument of the privatization type"
    );
    Ok(())
}

fn acc_loop(op: Op<'_>) -> Checked {
    for list in ["gang", "worker", "vector"] {
        if let Some(device) = op.items(list).iter().duplicates().next() {
            fail!(op.on_attr(list), "duplicate device_type `{}` found in {list} attribute", cases(device).concat());
        }
    }
    let modes = ["auto_", "independent", "seq"].into_iter().flat_map(|list| op.items(list)).collect_vec();
    ensure!(
        modes.iter().all_unique(),
        op.plain(),
        "only one of auto, independent, seq can be present at the same time"
    );
    let has_default = modes.iter().any(|device| cases(device) == ["none"]);
    ensure!(has_default, op.plain(), "at least one of auto, independent, seq must be present");
    let levels = "gang worker vector gangOperandsDeviceType workerNumOperandsDeviceType vectorOperandsDeviceType";
    let is_sequential = levels.split_whitespace().all(|list| are_apart(op, "seq", list));
    ensure!(is_sequential, op.plain(), "gang, worker or vector cannot appear with seq");
    ensure!(!op.region(0).is_empty(), op.plain(), "expected non-empty body.");
    contained_loops(op)
}

/// How many nested loops an `acc.loop` must hold: none if it has bounds of its own, or else as many as it collapses.
fn nest_depth(op: Op<'_>) -> usize {
    let is_container = op.one("lowerbound").is_none() && !op.flag("unstructured");
    if is_container { op.numbers("collapse").into_iter().max().unwrap_or(1).max(1) as usize } else { 0 }
}

fn is_loop(op: &Op<'_>) -> bool {
    may_have_trait(*op, "LoopLikeOpInterface")
}

/// Whether `op` is a loop that, in the place of `at`, could be a sibling of those that an `acc.loop` collapses.
pub(crate) fn breaks_nest(op: Op<'_>, at: Op<'_>) -> bool {
    let is_open = |(between, outer): (usize, Op<'_>)| outer.name() == "acc.loop" && nest_depth(outer) > between.max(1);
    is_loop(&op) && at.ancestors().filter(is_loop).enumerate().any(is_open)
}

/// Whether `inner` is or holds one of the loops that the `acc.loop` must have.
pub(super) fn needs_loop<'a>(op: Op<'a>, inner: Op<'a>) -> bool {
    let depth = nest_depth(op);
    let mut nest = op.walk().skip(1).filter(is_loop).take(depth);
    depth > 0 && inner.walk().find(is_loop).is_some_and(|first| nest.any(|own| own == first))
}

fn contained_loops(op: Op<'_>) -> Checked {
    let wanted = nest_depth(op);
    if wanted == 0 {
        return Ok(());
    }
    give_up_unless(op.walk().all(|inner| ods::Defined::def(inner).is_some()))?;
    let (mut outer, mut found) = (op, 0);
    for inner in op.region(0).walk().filter(is_loop).take(wanted) {
        ensure!(
            inner.ancestors().find(is_loop) == Some(outer),
            op.plain(),
            "found sibling loops inside container-like acc.loop"
        );
        (outer, found) = (inner, found + 1);
    }
    ensure!(found == wanted, op.plain(), "failed to find enough loop-like operations inside container-like acc.loop");
    Ok(())
}
