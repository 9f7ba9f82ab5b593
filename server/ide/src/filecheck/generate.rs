//! Writes the `CHECK` lines for a function from what the test's `RUN` pipeline makes of it.

use std::fmt::Write;

use ir::{Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::directives::{Script, prefixes_of};
use crate::{TextEdit, Unit, passes};

/// The first `RUN` line that pipes passes, all of which we have, into FileCheck.
pub(crate) struct Run {
    flags: String,
    prefix: String,
    options: asm::PrintOptions,
}

impl Run {
    pub fn find(script: &Script<'_>) -> Option<Run> {
        script.commands.iter().find_map(|command| {
            let (tools, check) = command.split_once("FileCheck")?;
            let (first, later) = tools.split_once('|')?;
            let flags = passes::pass_flags(first);
            // A later stage may only read the output back.
            let is_ours = first.contains("opt")
                && later.split('|').all(|stage| {
                    stage.trim().is_empty() || (stage.contains("opt") && passes::pass_flags(stage).is_empty())
                });
            let has = |flag: &str| tools.contains(flag);
            let options = asm::PrintOptions {
                generic: has("print-op-generic"),
                local_scope: has("print-local-scope"),
                debug_info: false,
            };
            let prefix = prefixes_of(check).last().unwrap_or("CHECK").to_owned();
            (is_ours && !has("print-debuginfo") && passes::parse_pipeline(&flags).is_ok()).then_some(Run {
                flags,
                prefix,
                options,
            })
        })
    }

    /// Whether the function, or the comments before it, hold a directive.
    pub fn is_checked(&self, unit: Unit<'_>, function: Op<'_>) -> bool {
        let Some(span) = unit.program.op_span(function) else { return true };
        let start =
            function.previous().and_then(|previous| unit.program.op_span(previous)).map_or(0, |previous| previous.end);
        let text = unit.slice(start..span.end);
        Script::read(&text).lines().any(|line| line.word.starts_with(&self.prefix))
    }

    pub fn checks(&self, unit: Unit<'_>, function: Op<'_>) -> Option<TextEdit> {
        let result = passes::run(unit, &passes::parse_pipeline(&self.flags).ok()?).ok()?;
        let printed = self.printed_function(unit, &result, function)?;
        let line = unit.line_span(unit.program.op_span(function)?.start);
        let lead = unit.slice(line.clone());
        let (indent, line_end) =
            (&lead[..syntax::indent_at(&lead, 0)], if lead.ends_with('\r') { "\r\n" } else { "\n" });
        let mut text = String::new();
        for (suffix, pattern) in patterns(&printed) {
            _ = write!(
                text,
                "{indent}// {:>width$}: {pattern}{line_end}",
                format!("{}{suffix}", self.prefix),
                width = self.prefix.len() + 6
            );
        }
        Some(TextEdit { range: unit.place(line.start..line.start), text })
    }

    /// The function's text within the printed module, since only there its values get their names.
    fn printed_function(&self, unit: Unit<'_>, result: &Module, function: Op<'_>) -> Option<String> {
        let text = asm::print_module(result, &self.options).ok()?.to_string();
        let program = asm::Program::read(&text, unit.program.environment().without_aliases());
        let path = |op: Op<'_>| {
            op.self_and_ancestors().filter_map(|op| op.symbol_name().map(str::to_owned)).collect::<Vec<_>>()
        };
        let printed =
            program.module().root().walk().find(|&op| op.name() == function.name() && path(op) == path(function))?;
        let span = program.op_span(printed)?;
        Some(text[span.clone()].replace(&format!("\n{}", " ".repeat(syntax::indent_at(&text, span.start))), "\n"))
    }
}

/// The suffix and the pattern of each directive that matches `printed`, whatever its values and aliases are called.
fn patterns(printed: &str) -> Vec<(&'static str, String)> {
    let label_end = syntax::names(printed).find(|name| printed[name.start..].starts_with('@')).map(|name| name.end + 1);
    let label_end = label_end.filter(|&end| end <= syntax::line_end(printed, 0) && printed[..end].ends_with('('));
    let (label, rest) = printed.split_at(label_end.unwrap_or(0));
    let mut variables = Variables::default();
    let first = if label.is_empty() { "" } else { "-SAME" };
    let lines = rest
        .lines()
        .enumerate()
        .map(|(index, line)| (if index == 0 { first } else { "-NEXT" }, variables.pattern(line)));
    Some(("-LABEL", label.to_owned())).filter(|_| !label.is_empty()).into_iter().chain(lines).collect()
}

/// The FileCheck variable of each printed name. A name that is printed again for another value gets the same one.
#[derive(Default)]
struct Variables {
    by_name: FxHashMap<String, String>,
    taken: FxHashSet<String>,
}

impl Variables {
    fn pattern(&mut self, line: &str) -> String {
        let code = syntax::comments(line).next().map_or(line, |comment| line[..comment.start].trim_end());
        let (mut pattern, mut copied) = (String::new(), 0);
        for span in syntax::names(code) {
            let name = &code[span.clone()];
            let replacement = match name.as_bytes()[0] {
                b'%' => self.mention(name),
                // Aliases are numbered across the whole file.
                b'#' | b'!' if !name.contains('.') && !code[span.end..].starts_with('<') => {
                    format!("{}{{{{[a-z_0-9]+}}}}", &name[..1])
                }
                _ => continue,
            };
            pattern.extend([escape(&code[copied..span.start]), replacement]);
            copied = span.end;
        }
        pattern + &escape(&code[copied..])
    }

    fn mention(&mut self, name: &str) -> String {
        if let Some(variable) = self.by_name.get(name) {
            return format!("%[[{variable}]]");
        }
        let stem = name[1..].to_ascii_uppercase().replace(|next: char| !next.is_ascii_alphanumeric(), "_");
        let mut variable =
            if stem.starts_with(|first: char| first.is_ascii_digit()) { format!("V{stem}") } else { stem };
        while !self.taken.insert(variable.clone()) {
            variable.push('_');
        }
        self.by_name.insert(name.to_owned(), variable.clone());
        format!("%[[{variable}:.*]]")
    }
}

/// Makes the double brackets and braces of plain text match themselves.
fn escape(text: &str) -> String {
    text.replace("{{", "{{[{][{]}}").replace("[[", "{{\\[\\[}}")
}
