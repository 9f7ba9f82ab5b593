//! The rules of data layouts and target descriptions.

use ir::Parametric;

use crate::checks::*;

const LAYOUT: &str = "dlti.dl_spec";
const KNOWN_KEYS: &str = "mangling_mode default_memory_space alloca_memory_space program_memory_space global_memory_space \
                          stack_alignment function_pointer_alignment legal_int_widths";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attributes("dlti", |op, name, value| {
        let site = || op.plain().on_attr(name);
        ensure!(
            matches!(name, LAYOUT | "dlti.target_system_spec" | "dlti.map"),
            site(),
            "attribute '{name}' not supported by dialect"
        );
        let Some(own) = value.as_named(name) else { fail!(site(), "'{name}' is expected to be a #{name} attribute") };
        if name == LAYOUT && op.has(Traits::SYMBOL_TABLE) { layout(op, own) } else { Ok(()) }
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr(LAYOUT, distinct_keys);
    hooks.verify_attr("dlti.map", distinct_keys);
    hooks.verify_attr("dlti.target_device_spec", |device| {
        require(entries(device).all(|(key, _)| key.as_type().is_none()), "type as DLTI key is not allowed")?;
        distinct_keys(device)
    });
    hooks.verify_attr("dlti.target_system_spec", |system| {
        for (key, value) in entries(system) {
            require(key.as_bytes().is_some(), "non-string key of DLTI system spec")?;
            let is_device = value.as_named("dlti.target_device_spec").is_some() || value.is_opaque();
            require(is_device, format_args!("value associated with key {key} is not a DLTI device spec"))?;
        }
        let Some(key) = entries(system).map(|(key, _)| key).duplicates().next() else { return Ok(()) };
        require(false, format_args!("repeated device ID in dlti.target_system_spec: {key}"))
    });
}

fn entries(list: &Parametric) -> impl Iterator<Item = (&Attr, &Attr)> {
    let entries = items_in(list, "entries").iter().filter_map(Attr::as_dialect);
    entries.filter_map(|entry| entry.param("key").zip(entry.param("value")))
}

fn distinct_keys(list: &Parametric) -> Checked {
    require(entries(list).all(|(key, _)| key.as_str() != Some("")), "empty string as DLTI key is not allowed")?;
    let Some(key) = entries(list).map(|(key, _)| key).duplicates().next() else { return Ok(()) };
    let quote = if key.as_type().is_some() { "'" } else { "" };
    require(false, format_args!("repeated DLTI key: {quote}{key}{quote}"))
}

fn layout(op: Op<'_>, own: &Parametric) -> Checked {
    let site = || op.plain().on_attr(LAYOUT);
    let outer = op.ancestors().filter_map(|outer| outer.attr(LAYOUT)?.as_dialect()).flat_map(entries);
    let outer: rustc_hash::FxHashMap<_, _> = outer.filter(|(key, _)| key.as_bytes().is_some()).collect();
    let agrees = entries(own).all(|(key, value)| outer.get(key).is_none_or(|&other| other == value));
    ensure!(agrees, site(), "data layout does not combine with layouts of enclosing ops");
    for (key, value) in entries(own) {
        match (key.as_type(), key.as_str().and_then(|key| key.strip_prefix("dlti."))) {
            (Some(ty), _) => type_entry(op, ty, value)?,
            (_, Some("endianness")) if !matches!(value.as_str(), Some("big" | "little")) => {
                fail!(site(), "'dlti.endianness' data layout entry is expected to be either 'big' or 'little'")
            }
            (_, Some(name)) if name != "endianness" && !named::is_among(name, KNOWN_KEYS) => {
                fail!(site(), "unknown data layout entry name: dlti.{name}")
            }
            _ => {}
        }
    }
    Ok(())
}

/// An entry gives sizes in bits, among them the required alignment and perhaps then the preferred one.
fn type_entry(op: Op<'_>, ty: Type, value: &Attr) -> Checked {
    let site = || op.plain().on_attr(LAYOUT);
    let numbers = value.as_dense().and_then(|_| value.to_i64s());
    let are_i64 = value.ty().and_then(Type::element).is_some_and(|element| element.is_int(64));
    let is_ordered = |alignments: &[i64]| alignments.len() < 2 || alignments[0] as u64 <= alignments[1] as u64;
    let entry = format_args!("data layout entry #dlti.dl_entry<{ty}, {value}>");
    if ty.is_index() {
        ensure!(value.as_int().is_some(), site(), "expected integer attribute in the data layout entry for 'index'");
    } else if ty.is_int_or_float() {
        let Some(numbers) = numbers.filter(|_| are_i64) else {
            fail!(site(), "expected a dense i64 elements attribute in the {entry}")
        };
        ensure!(matches!(numbers.len(), 1 | 2), site(), "expected 1 or 2 elements in the {entry}");
        ensure!(
            is_ordered(&numbers),
            site(),
            "preferred alignment is expected to be greater than or equal to the abi alignment in {entry}"
        );
    } else if let Some(own) = ty.as_dialect() {
        // The entry of a pointer has its size before the alignments.
        let (first, lengths, counts, noun) = match own.name() {
            "llvm.ptr" => (1, 3..=4, "with 3 or 4", "parameters"),
            "llvm.struct" => (0, 1..=2, "of 1 or 2", "entries"),
            _ if own.dialect() == "llvm" && !ods::type_implements(ty, "DataLayoutTypeInterface") => {
                fail!(site(), "data layout specified for a type that does not support it")
            }
            _ => return Ok(()),
        };
        let Some(numbers) = numbers.filter(|numbers| lengths.contains(&numbers.len())) else {
            fail!(
                site(),
                "expected layout attribute for '{ty}' to be a dense integer elements attribute {counts} elements"
            );
        };
        ensure!(are_i64, site(), "expected i64 {noun} for '{ty}'");
        let has_no_members = types_in(own, "body").is_empty();
        ensure!(has_no_members, site(), "unexpected layout attribute for struct '{ty}'");
        ensure!(
            is_ordered(&numbers[first..]),
            site(),
            "preferred alignment is expected to be at least as large as ABI alignment"
        );
    } else {
        ensure!(ty.is_opaque(), site(), "unexpected data layout for a built-in type");
    }
    Ok(())
}
