//! Who refers to which symbol.

use ir::{Attr, AttrKind, Element, Op, Traits};
use ods::Defined;
use rustc_hash::FxHashSet;

/// The symbols that an op's attributes name. For `@a::@b` those are both `@a` and `@b`.
pub fn referenced<'a>(op: Op<'a>) -> Vec<Op<'a>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<_> = op.attrs().iter().map(|(_, attr)| attr).collect();
    while let Some(attr) = pending.pop() {
        if let Some(path) = attr.as_symbol_ref() {
            let prefixes = (1..=path.len()).map(|len| Attr::new(AttrKind::SymbolRef(path[..len].into())));
            // A symbol table's own attributes speak of what is around it, or else of what is inside.
            let find = |prefix: Attr| {
                op.parent().and_then(|parent| parent.find_symbol(&prefix)).or_else(|| op.find_symbol(&prefix))
            };
            found.extend(prefixes.map_while(find));
        } else if attr.extent().depth > 1 && seen.insert(attr) {
            attr.kind().for_each_child(|child| {
                if let Element::Attr(child) = child {
                    pending.push(child);
                }
            });
        }
    }
    found
}

/// The function that a call names.
pub fn callee(call: Op<'_>) -> Option<Op<'_>> {
    let reference = call
        .attr("callee")
        .filter(|_| call.is_whole() && call.def().is_some_and(|def| def.has_trait("CallOpInterface")))?;
    call.find_symbol(reference).filter(|callee| callee.has(Traits::FUNCTION) && callee.is_whole())
}

/// Whether nothing outside `root` can refer to a symbol inside it.
pub fn is_hidden(symbol: Op<'_>, root: Op<'_>) -> bool {
    let mut inner = symbol.self_and_ancestors().take_while(|&op| op != root);
    let is_outermost = root == root.module().top();
    inner.any(|op| {
        op.symbol_name().is_some() && (op.visibility() == "private" || (op.visibility() == "nested" && is_outermost))
    })
}

/// Whether `root` holds an op whose references cannot be read.
pub fn has_unknown_references(root: Op<'_>) -> bool {
    root.walk().any(|op| !op.is_whole())
}

/// The functions in `root` that nothing refers to but its calls.
pub(crate) fn only_called(root: Op<'_>) -> FxHashSet<Op<'_>> {
    if has_unknown_references(root) {
        return FxHashSet::default();
    }
    let mut functions: FxHashSet<_> =
        root.walk().filter(|&op| op.has(Traits::FUNCTION) && is_hidden(op, root)).collect();
    for op in root.walk() {
        let mut called = callee(op);
        for symbol in referenced(op) {
            if called.take_if(|called| *called == symbol).is_none() {
                functions.remove(&symbol);
            }
        }
    }
    functions
}
