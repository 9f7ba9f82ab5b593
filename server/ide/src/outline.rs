//! The nested list of a document's dumps, aliases, symbols and blocks.

use std::ops::Range;

use ir::{Op, Region, Traits};

use crate::{Document, Unit, navigation::symbols};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    pub name: String,
    pub detail: String,
    pub kind: ItemKind,
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<OutlineItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Dump,
    Module,
    Function,
    Global,
    Block,
    AttributeAlias,
    TypeAlias,
}

/// Symbols nested deeper are not listed.
const MAX_DEPTH: usize = 32;
/// Of one region. Editors ask for the outline after every edit.
const MAX_BLOCKS: usize = 1000;

impl Document {
    pub fn outline(&self) -> Vec<OutlineItem> {
        self.units().flat_map(unit_items).collect()
    }
}

impl OutlineItem {
    /// The item of a symbol or a module, without children.
    pub(crate) fn of(unit: Unit<'_>, op: Op<'_>) -> Option<OutlineItem> {
        let kind = if op.has(Traits::FUNCTION) {
            ItemKind::Function
        } else if op.has(Traits::SYMBOL_TABLE) || op.name().as_str().ends_with("module") {
            ItemKind::Module
        } else if op.name().as_str().ends_with("func") || (!op.is_whole() && op.regions().len() > 0) {
            ItemKind::Function
        } else {
            ItemKind::Global
        };
        let name_range = symbols::definition_span(unit, op).or_else(|| unit.op_name_span(op))?;
        let name =
            op.symbol_name().map_or_else(|| unit.slice(name_range.clone()).into_owned(), |name| format!("@{name}"));
        let ty = ["function_type", "type"].iter().find_map(|name| op.attr(name)?.as_type());
        let detail = ty.map_or_else(|| op.name().to_string(), |ty| crate::shorten(ty.to_string()));
        let (range, name_range) = (unit.place(unit.program.op_span(op)?), unit.place(name_range));
        Some(OutlineItem { name, detail, kind, range, name_range, children: Vec::new() })
    }
}

fn unit_items(unit: Unit<'_>) -> Vec<OutlineItem> {
    let mut items: Vec<_> = unit.program.directives().iter().filter_map(|span| alias_item(unit, &span)).collect();
    add_symbols(unit, unit.module().root(), 0, &mut items);
    items.sort_by_key(|item| item.range.start);
    let Some(name) = unit.dump_title() else { return items };
    let (range, name_range) = (unit.place(0..unit.text.len_bytes()), unit.place(unit.line_span(0)));
    vec![OutlineItem { name, detail: String::new(), kind: ItemKind::Dump, range, name_range, children: items }]
}

fn alias_item(unit: Unit<'_>, span: &Range<usize>) -> Option<OutlineItem> {
    let text = unit.slice(span.start..span.end.min(span.start + 256));
    let (name, value) = text.split_once('=')?;
    let kind = match name.as_bytes().first()? {
        // Locations are as many as ops.
        b'#' if !value.trim_start().starts_with("loc(") => ItemKind::AttributeAlias,
        b'!' => ItemKind::TypeAlias,
        _ => return None,
    };
    let (name, detail) = (name.trim_end().to_owned(), crate::shorten(value.trim().to_owned()));
    let name_range = unit.place(span.start..span.start + name.len());
    Some(OutlineItem { name, detail, kind, range: unit.place(span.clone()), name_range, children: Vec::new() })
}

fn add_symbols(unit: Unit<'_>, parent: Op<'_>, depth: usize, items: &mut Vec<OutlineItem>) {
    for op in parent.regions().flat_map(Region::ops).filter(|_| depth < MAX_DEPTH) {
        unit.check_cancelled();
        let is_listed = symbols::defines(op) || op.has(Traits::SYMBOL_TABLE);
        let Some(mut item) = is_listed.then(|| OutlineItem::of(unit, op)).flatten() else {
            add_symbols(unit, op, depth + 1, items);
            continue;
        };
        item.children.extend(op.regions().flat_map(|region| block_items(unit, region)));
        if !op.has(Traits::FUNCTION) {
            add_symbols(unit, op, depth + 1, &mut item.children);
        }
        items.push(item);
    }
}

fn block_items<'a>(unit: Unit<'a>, region: Region<'a>) -> impl Iterator<Item = OutlineItem> {
    let count = region.blocks().len();
    region.blocks().take(MAX_BLOCKS).zip(1..).filter(move |_| count > 1).filter_map(move |(block, number)| {
        let is_cut = number == MAX_BLOCKS && count > MAX_BLOCKS;
        Some(OutlineItem {
            name: unit.program.block_name(block)?.to_owned(),
            detail: if is_cut { format!("and {} more blocks", count - MAX_BLOCKS) } else { String::new() },
            kind: ItemKind::Block,
            range: unit.place(unit.block_extent(block)?),
            name_range: unit.place(unit.program.block_span(block)?),
            children: Vec::new(),
        })
    })
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::OutlineItem;
    use crate::fixture;

    fn render(items: &[OutlineItem], indent: &str) -> String {
        let line =
            |item: &OutlineItem| format!("{indent}{:?} {} {}", item.kind, item.name, item.detail).trim_end().to_owned();
        items.iter().map(|item| format!("{}\n{}", line(item), render(&item.children, &format!("{indent}  ")))).collect()
    }

    fn check(text: &str, expected: Expect) {
        expected.assert_eq(&render(&fixture::document(text).outline(), ""));
    }

    #[test]
    fn nests_symbols_and_blocks() {
        check(
            "!t = i8\n#l = loc(unknown)\nmodule @m {\n  memref.global @g : memref<2xi8>\n  func.func @f(%a: !t) {\n    cf.br ^end\n  ^end:\n    return\n  }\n}",
            expect![[r#"
                TypeAlias !t i8
                Module @m builtin.module
                  Global @g memref<2xi8>
                  Function @f (i8) -> ()
                    Block ^end
            "#]],
        );
    }

    #[test]
    fn lists_unknown_and_half_typed_symbols() {
        check(
            "npu.kernel @k(%a: i8) {\n  npu.stop\n}\nfunc.func @half(%a: {\n}\nfunc.func private @next()",
            expect![[r#"
                Function @k npu.kernel
                Function @half func.func
                Function @next () -> ()
            "#]],
        );
    }

    #[test]
    fn lists_dumps_by_pass() {
        let dump = |pass| format!("// -----// IR Dump After {pass} //----- //\nfunc.func private @f()\n");
        check(
            &(dump("CSE (cse)") + &dump("Canonicalizer (canonicalize)")),
            expect![[r#"
                Dump After CSE (cse)
                  Function @f () -> ()
                Dump After Canonicalizer (canonicalize)
                  Function @f () -> ()
            "#]],
        );
    }

    #[test]
    fn says_how_many_blocks_it_leaves_out() {
        let blocks: String = (0..1005).map(|index| format!("^b{index}:\n  return\n")).collect();
        let outline = fixture::document(&format!("func.func @f() {{\n{blocks}}}")).outline();
        assert_eq!(outline[0].children.last().unwrap().detail, "and 5 more blocks");
    }
}
