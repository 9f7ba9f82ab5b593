//! Renames what is under the cursor, unless the new name is illegal or would clash.

use std::ops::Range;

use ir::{Attr, Block, Op, Region, Value};

use super::{
    Target,
    target::{defined_values, name_of},
};
use crate::{Document, TextEdit, Unit, filecheck::variables};

impl Document {
    /// The name at `offset`, if it can be renamed.
    pub fn renamable(&self, offset: usize) -> Option<Range<usize>> {
        let unit = self.unit_at(offset);
        match Target::at(unit, unit.local(offset)) {
            Some((_, span)) => Some(unit.place(span)),
            None => self.variable_at(offset).into_iter().map(|mention| mention.range).find(|range| offset <= range.end),
        }
    }

    /// The edits that rename what is at `offset`, or the reason against it. `new` may leave its sigil out.
    pub fn rename(&self, offset: usize, new: &str) -> Result<Vec<TextEdit>, String> {
        let (unit, new) = (self.unit_at(offset), new.trim());
        let Some((target, span)) = Target::at(unit, unit.local(offset)) else {
            return self.rename_variable(offset, new);
        };
        let old = unit.slice(span);
        let bare = new.strip_prefix(&old[..1]).unwrap_or(new);
        let spelled = spell(&old[..1], bare)?;
        if spelled == old {
            return Ok(Vec::new());
        }
        let bare = bare.trim_matches('"');
        if let Some(other) = clash(unit, target, &spelled, bare) {
            let line = other.definition(unit).map(|span| self.text().byte_to_line(unit.start + span.start) + 1);
            return Err(format!(
                "'{spelled}' is already defined{}",
                line.map(|line| format!(" on line {line}")).unwrap_or_default()
            ));
        }
        let edits = target.references(unit).into_iter().map(|reference| {
            let is_string = unit.slice(reference.range.clone()).starts_with('"');
            let text = if is_string { Attr::string(bare).to_string() } else { spelled.clone() };
            TextEdit { range: unit.place(reference.range), text }
        });
        Ok(edits.collect())
    }

    fn rename_variable(&self, offset: usize, new: &str) -> Result<Vec<TextEdit>, String> {
        let mentions = self.variable_at(offset);
        let old = mentions.first().ok_or("there is no value, block, symbol, alias or FileCheck variable here")?;
        if new.is_empty() || variables::name_length(new) != new.len() {
            return Err(format!("'{new}' is no FileCheck variable: use letters, digits and '_', and no digit first"));
        }
        if self.text().byte_slice(old.range.clone()) != new
            && variables::is_live_during(&self.flat_text(), new, &mentions)
        {
            return Err(format!("the FileCheck variable '{new}' is already in use here"));
        }
        Ok(mentions.into_iter().map(|mention| TextEdit { range: mention.range, text: new.to_owned() }).collect())
    }
}

/// The name as it is written, if it is legal.
fn spell(sigil: &str, bare: &str) -> Result<String, String> {
    let name = format!("{sigil}{bare}");
    let unquoted = bare.trim_matches('"');
    if unquoted.is_empty() {
        Err("the name is empty".to_owned())
    } else if sigil == "@" {
        Ok(Attr::symbol(unquoted).to_string())
    } else if syntax::name_length(&name) != name.len() {
        Err(format!(
            "'{name}' is no legal name: use only digits, or else letters, digits and '_$.-' with no digit first"
        ))
    } else if matches!(sigil, "#" | "!") && bare.contains('.') {
        Err(format!("'{name}' is no legal alias: names with a '.' belong to dialects"))
    } else {
        Ok(name)
    }
}

/// Whatever has the new name already, and could not keep it.
fn clash<'a>(unit: Unit<'a>, target: Target<'a>, spelled: &str, bare: &str) -> Option<Target<'a>> {
    match target {
        Target::Value(value) => clashing_value(unit, value, spelled).map(Target::Value),
        Target::Block(block) => {
            block.region()?.blocks().find(|&other| unit.program.block_name(other) == Some(spelled)).map(Target::Block)
        }
        Target::Symbol(op) => op.parent()?.child_symbol(bare).map(Target::Symbol),
        Target::Alias(_) => {
            unit.program.environment().aliases.get_key_value(spelled).map(|(name, _)| Target::Alias(name))
        }
    }
}

fn clashing_value<'a>(unit: Unit<'a>, value: Value<'a>, name: &str) -> Option<Value<'a>> {
    let region = value.region()?;
    let own_values =
        |region: Region<'a>| region.blocks().flat_map(Block::arguments).chain(region.ops().flat_map(Op::results));
    let is_namesake = |other: &Value<'a>| name_of(unit, *other) == Some(name);
    let mut outer = region.self_and_ancestors().flat_map(own_values).filter(is_namesake);
    let mut inner = region.walk().flat_map(defined_values).filter(is_namesake);
    outer.find(|&other| hides(unit, value, other)).or_else(|| inner.find(|&other| hides(unit, other, value)))
}

/// Whether two values need different names. A region's names end with it, so a later outer value may reuse one.
fn hides<'a>(unit: Unit<'a>, inner: Value<'a>, outer: Value<'a>) -> bool {
    let Some(scope) = inner.region().filter(|&scope| Some(scope) != outer.region()) else { return true };
    let defined_at = match outer.defining_op() {
        Some(op) => unit.program.op_span(op).map(|span| span.end),
        None => unit.program.value_span(outer).map(|span| span.start),
    };
    let is_used_inside = outer.users().filter_map(Op::parent_region).any(|region| scope.contains(region));
    is_used_inside || defined_at <= unit.program.value_span(inner).map(|span| span.start)
}
