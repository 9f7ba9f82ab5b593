//! Globals, aliases, and the ops that refer to them.

use super::{calls::Signature, *};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Global>(global);
    hooks.regions::<Global>(global_initializer);
    hooks.op::<Alias>(alias);
    hooks.regions::<Alias>(|op| {
        let returned = terminator(op.initializer())?.operand_types().next();
        ensure!(returned.is_some_and(is_pointer), op, "initializer region must always return a pointer");
        no_effects(op.initializer(), "ops with side effects are not allowed in alias initializers")
    });
    hooks.symbols::<IFunc>(ifunc);
    hooks.symbols::<AddressOf>(address_of);
    hooks.symbols::<DSOLocalEquivalent>(dso_local_equivalent);
    hooks.staged(Stage::Symbols, &[GlobalCtors::NAME], |op| structors(op, "ctors"));
    hooks.staged(Stage::Symbols, &[GlobalDtors::NAME], |op| structors(op, "dtors"));
    hooks.symbols::<BlockAddress>(block_address);
    hooks.regions::<Comdat>(|op| {
        match op.body().ops().find(|inner| inner.is_whole() && inner.name() != ComdatSelector::NAME) {
            Some(inner) => fail!(inner.plain(), "only comdat selector symbols can appear in a comdat region"),
            None => Ok(()),
        }
    });
    hooks.ops(&[LinkerOptions::NAME, ModuleFlags::NAME], at_module_level);
    hooks.op::<ModuleFlags>(|op| {
        let are_flags = op.flags().iter().all(|flag| flag.as_named("llvm.mlir.module_flag").is_some());
        ensure!(are_flags, op, "expected a module flag attribute");
        Ok(())
    });
}

pub(super) fn linkage(op: Op<'_>) -> Linkage {
    op.attr("linkage").and_then(Linkage::of).unwrap_or(Linkage::External)
}

pub(super) fn comdat(op: Op<'_>) -> Checked {
    let Some(reference) = op.attr("comdat") else { return Ok(()) };
    let is_selector = symbol_of(op, reference, ComdatSelector::NAME)?.is_some();
    ensure!(is_selector, op.coded(Code::UndefinedSymbol).plain().on_attr("comdat"), "expected comdat symbol");
    Ok(())
}

fn is_module(op: Op<'_>) -> bool {
    op.might_have(Traits::SYMBOL_TABLE | Traits::ISOLATED_FROM_ABOVE)
}

fn at_module_level(op: Op<'_>) -> Checked {
    ensure!(op.parent().is_none_or(is_module), op, "must appear at the module level");
    Ok(())
}

fn global_symbol<'a>(op: Op<'a>, reference: &Attr) -> Checked<Option<Op<'a>>> {
    symbol(op.ancestors().find(|&outer| is_module(outer)).known()?, reference)
}

fn storable(op: Op<'_>, ty: Type, noun: &str) -> Checked {
    let is_valid = is_outwardly_compatible(ty) && !is_any(ty, &["void", "token", "metadata", "label"]);
    ensure!(is_valid, op, "expects type to be a valid element type for an LLVM {noun}");
    Ok(())
}

fn is_zero(value: &Attr) -> bool {
    match value.kind() {
        ir::AttrKind::Integer(value, _) => value.is_zero(),
        ir::AttrKind::Float(value, _) => value.to_f64() == 0.0,
        ir::AttrKind::Dense(ty, elements) => match ty.element_or_self().float_kind() {
            Some(kind) => elements.floats(kind).all(|x| x.to_f64() == 0.0),
            None => elements.bytes().iter().all(|&byte| byte == 0),
        },
        ir::AttrKind::Sparse { values, .. } => is_zero(values),
        ir::AttrKind::Array(items) => items.iter().all(is_zero),
        _ => false,
    }
}

fn global(op: Global<'_>) -> Checked {
    let ty = op.global_type();
    storable(*op, ty, "global")?;
    at_module_level(*op)?;
    let fits = op.value().and_then(Attr::as_bytes).is_none_or(|string| constants::holds_string(ty, string));
    ensure!(fits, op, "requires an i8 array type of the length equal to that of the string attribute");
    if let Some(name) = target_name(ty) {
        ensure!(name.starts_with("spirv."), op, "this target extension type cannot be used in a global");
        ensure!(
            op.value().is_none(),
            op,
            "global with target extension type can only be initialized with zero-initializer"
        );
    }
    match linkage(*op) {
        Linkage::Common if !op.value().is_none_or(is_zero) => fail!(op, "expected zero value for 'common' linkage"),
        Linkage::Appending if as_array(ty).is_none() => fail!(op, "expected array type for 'appending' linkage"),
        _ => {}
    }
    comdat(*op)?;
    let is_aligned = op.alignment().is_none_or(|alignment| alignment.count_ones() == 1);
    ensure!(is_aligned, op.plain().on_attr("alignment"), "alignment attribute is not a power of 2");
    Ok(())
}

fn no_effects(initializer: ir::Region<'_>, message: &str) -> Checked {
    let is_access = |op: Op<'_>| matches!(op.name().as_str(), Load::NAME | Store::NAME);
    match initializer.ops().find(|&inner| has_effects(inner) || is_access(inner)) {
        Some(inner) => fail!(inner.plain(), "{message}"),
        None => Ok(()),
    }
}

fn global_initializer(op: Global<'_>) -> Checked {
    let Some(returned) = terminator(op.initializer())?.operand_types().next() else {
        fail!(op, "initializer region cannot return void")
    };
    let ty = op.global_type();
    ensure!(returned == ty, op, "initializer region type '{returned}' does not match global type '{ty}'");
    no_effects(op.initializer(), "ops with side effects not allowed in global initializers")?;
    ensure!(op.value().is_none(), op, "cannot have both initializer value and region");
    Ok(())
}

fn alias(op: Alias<'_>) -> Checked {
    storable(*op, op.alias_type(), "global alias")?;
    let linkage = linkage(*op);
    ensure!(
        !matches!(linkage, Linkage::Common | Linkage::Appending | Linkage::ExternWeak),
        op,
        "'{}' linkage not supported in aliases, available options: private, internal, linkonce, weak, linkonce_odr, weak_odr, \
         external or available_externally",
        linkage.keyword()
    );
    Ok(())
}

fn ifunc(op: IFunc<'_>) -> Checked {
    let own = linkage(*op);
    ensure!(
        !matches!(own, Linkage::Common | Linkage::Appending | Linkage::ExternWeak | Linkage::AvailableExternally),
        op,
        "'{}' linkage not supported in ifuncs, available options: private, internal, linkonce, weak, linkonce_odr, weak_odr, \
         or external linkage",
        own.keyword()
    );
    let found = global_symbol(*op, op.resolver())?;
    let Some(resolver) = found.and_then(LLVMFunc::cast) else {
        ensure!(found.is_some_and(|found| found.name() == Alias::NAME), op, "must have a function resolver");
        return Ok(());
    };
    let is_defined = !resolver.body().is_empty() && linkage(*resolver) != Linkage::AvailableExternally;
    ensure!(is_defined, op, "resolver must be a definition");
    let result = Signature::in_attr(*resolver, "function_type").known()?.result;
    ensure!(result.is_some_and(is_pointer), op, "resolver must return a pointer");
    ensure!(address_space(op.resolver_type()) == Some(op.address_space()), op, "resolver has incorrect type");
    Ok(())
}

fn address_of(op: AddressOf<'_>) -> Checked {
    let is_global =
        |found: &Op<'_>| matches!(found.name().as_str(), Global::NAME | Alias::NAME | LLVMFunc::NAME | IFunc::NAME);
    let Some(target) = global_symbol(*op, op.global_name())?.filter(is_global) else {
        fail!(
            op.coded(Code::UndefinedSymbol).on_attr("global_name"),
            "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'"
        );
    };
    let space = Global::cast(target).known()?.addr_space();
    ensure!(
        address_space(op.res().ty()).known()? == space,
        op.on_result(0),
        "pointer address space must match address space of the referenced global or alias"
    );
    Ok(())
}

fn dso_local_equivalent(op: DSOLocalEquivalent<'_>) -> Checked {
    let is_callable = |found: &Op<'_>| matches!(found.name().as_str(), Alias::NAME | LLVMFunc::NAME);
    let Some(target) = global_symbol(*op, op.function_name())?.filter(is_callable) else {
        fail!(op.coded(Code::UndefinedSymbol), "must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'");
    };
    for address in
        Alias::cast(target).into_iter().flat_map(|alias| alias.initializer().ops()).filter_map(AddressOf::cast)
    {
        let is_data = global_symbol(*address, address.global_name())?.is_some_and(|found| found.name() == Global::NAME);
        ensure!(!is_data, op, "must reference an alias to a function");
    }
    ensure!(linkage(target) != Linkage::ExternWeak, op, "target function with 'extern_weak' linkage not allowed");
    Ok(())
}

fn structors(op: Op<'_>, name: &str) -> Checked {
    let list = |name| op.attr(name).and_then(Attr::as_array).known();
    let (functions, data) = (list(name)?, list("data")?);
    let is_data = |item: &Attr| item.as_flat_symbol().is_some() || item.as_named("llvm.zero").is_some();
    ensure!(data.iter().all(is_data), op.plain(), "data element must be symbol or #llvm.zero");
    let are_matched = [list("priorities")?.len(), data.len()] == [functions.len(); 2];
    ensure!(are_matched, op.plain(), "{name}, priorities, and data must have the same number of elements");
    for reference in functions {
        let name = reference.as_flat_symbol().known()?;
        let site = || op.coded(Code::UndefinedSymbol);
        let Some(function) = symbol(op, reference)?.and_then(LLVMFunc::cast) else {
            fail!(site(), "'{name}' does not reference a valid LLVM function");
        };
        ensure!(!function.body().is_empty(), site(), "'{name}' does not have a definition");
    }
    Ok(())
}

fn block_address(op: BlockAddress<'_>) -> Checked {
    let address = op.block_addr().as_dialect().known()?;
    let site = || op.coded(Code::UndefinedSymbol);
    let Some(function) = global_symbol(*op, address.param("function").known()?)?.and_then(LLVMFunc::cast) else {
        fail!(site(), "must reference a function defined by 'llvm.func'");
    };
    // The body of another function is not this op's to depend on.
    let is_tagged = |inner: Op<'_>| {
        !inner.is_whole() || BlockTag::cast(inner).is_some_and(|tag| Some(tag.tag()) == address.param("tag"))
    };
    let mut ops = function.body().ops();
    let may_exist =
        !function.contains(*op) || ops.by_ref().take(calls::MAX_SEARCHED).any(is_tagged) || ops.next().is_some();
    ensure!(may_exist, site(), "expects an existing block label target in the referenced function");
    Ok(())
}
