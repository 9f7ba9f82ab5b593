//! Runs a pipeline on a copy of the IR, to show what it would change.

use asm::PrintOptions;
use ir::{Module, Op};
use itertools::Itertools;
use rewrite::{Pass, Pipeline};

use crate::{Analysis, Diff, Document, TextEdit, Unit, filecheck::Script, rewriting::Draft};

/// A pipeline that may be previewed.
#[derive(Debug, PartialEq, Eq)]
pub struct PipelineChoice {
    pub pipeline: String,
    pub description: String,
}

/// Flags of `mlir-opt` that name no pass, by how they start.
const OTHER_FLAGS: [&str; 7] =
    ["split-input-file", "verify-", "allow-unregistered-dialect", "mlir-", "no-implicit-module", "debug", "o"];

impl Document {
    /// The pipelines of the `RUN` lines, and then each pass.
    pub fn pipelines(&self) -> Vec<PipelineChoice> {
        let commands = if self.is_lit_test() { Script::read(&self.flat_text()).commands } else { Vec::new() };
        let tested = commands.iter().map(|command| pass_flags(command)).filter(|flags| !flags.is_empty()).unique();
        let tested = tested.map(|pipeline| PipelineChoice { pipeline, description: "from a RUN line".to_owned() });
        let passes = Pass::all().iter().sorted_by_key(|pass| pass.name);
        tested
            .chain(passes.map(|pass| PipelineChoice {
                pipeline: format!("--{}", pass.name),
                description: pass.summary.to_owned(),
            }))
            .collect()
    }

    /// What a pipeline does to the function at `offset`, or without one to every unit that has no errors.
    pub fn preview(&self, flags: &str, offset: Option<usize>) -> Result<Diff, String> {
        let pipeline = parse_pipeline(flags)?;
        let edits = match offset {
            Some(offset) => {
                let unit = self.unit_at(offset);
                let function = unit.function_at(unit.local(offset)).ok_or("put the cursor in a function")?;
                function_edits(unit, function, &pipeline)?
            }
            None => {
                let valid: Vec<_> = self.units().filter(|unit| unit.errors().is_empty()).collect();
                valid.first().ok_or(HAS_ERRORS)?;
                valid.into_iter().map(|unit| unit_edits(unit, &run(unit, &pipeline)?)).flatten_ok().try_collect()?
            }
        };
        let before = self.flat_text().into_owned();
        Ok(Diff { title: flags.to_owned(), after: TextEdit::apply_all(&before, &edits), before, edits: Some(edits) })
    }
}

const HAS_ERRORS: &str = "passes run only on IR without errors";

/// The flags of a command that name passes or a pipeline, up to its first pipe.
pub(crate) fn pass_flags(command: &str) -> String {
    let words = shlex::split(command).unwrap_or_default();
    let words = words.iter().take_while(|word| !matches!(word.as_str(), "|" | ">" | "&&" | "2>&1"));
    let mut flags = Vec::new();
    for (word, next) in words.map(Some).chain([None]).tuple_windows() {
        let Some(flag) = word.filter(|word| word.starts_with('-')).map(|word| word.trim_start_matches('-')) else {
            continue;
        };
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let value = next.filter(|_| flag == "pass-pipeline").map_or(value, String::as_str);
        let is_other = OTHER_FLAGS.iter().any(|other| name == *other || (other.len() > 1 && name.starts_with(other)));
        match (name.is_empty() || is_other, value.is_empty()) {
            (true, _) => {}
            (_, true) => flags.push(format!("--{name}")),
            (_, false) => flags.push(format!("--{name}={}", shlex::try_quote(value).unwrap_or_default())),
        }
    }
    flags.join(" ")
}

/// Reads flags as `mlir-opt` takes them, bare names of passes, or a pipeline such as `builtin.module(cse)`.
pub(crate) fn parse_pipeline(flags: &str) -> Result<Pipeline, String> {
    if !flags.trim_start().starts_with('-') && flags.contains('(') {
        return Pipeline::parse(flags);
    }
    let mut pipeline = Pipeline::default();
    for word in shlex::split(flags).ok_or("a quote is not closed")? {
        let flag = word.trim_start_matches('-');
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("pass-pipeline", text) => return Pipeline::parse(text),
            (name, options) => pipeline.push(name, options)?,
        }
    }
    Ok(pipeline)
}

/// A copy of a unit's IR after a pipeline.
pub(crate) fn run(unit: Unit<'_>, pipeline: &Pipeline) -> Result<Module, String> {
    if !unit.errors().is_empty() {
        return Err(HAS_ERRORS.to_owned());
    }
    let mut module = unit.module().clone();
    pipeline.run(&mut module, &mut crate::verify_after_pass)?;
    Ok(module)
}

/// The edits inside a function, from a run on its whole unit.
fn function_edits(unit: Unit<'_>, function: Op<'_>, pipeline: &Pipeline) -> Result<Vec<TextEdit>, String> {
    let span = unit.place(unit.program.op_span(function).unwrap_or_default());
    let overlaps = |edit: &TextEdit| edit.range.start < span.end && span.start < edit.range.end;
    let edits: Vec<_> = unit_edits(unit, &run(unit, pipeline)?)?.into_iter().filter(overlaps).collect();
    let is_inside = edits.iter().all(|edit| span.start <= edit.range.start && edit.range.end <= span.end);
    match is_inside && reread(unit, &edits).is_some() {
        true => Ok(edits),
        false => Err("these passes change more than the function, so preview them on the file".to_owned()),
    }
}

/// The smallest edits that give `result`. Where those cannot be found, the printed result replaces all but comments at the top.
fn unit_edits(unit: Unit<'_>, result: &Module) -> Result<Vec<TextEdit>, String> {
    let printed = print(result)?;
    let items = unit.module().items().filter_map(|item| result.try_item(item));
    let edits: Option<Vec<_>> = items.map(|ir| Draft::of_result(unit, ir.clone()).edits()).collect();
    let edits = edits
        .map(|edits| edits.concat().into_iter().sorted_by_key(|edit| (edit.range.start, edit.range.end)).collect_vec());
    let gives_result = |edits: &Vec<TextEdit>| {
        edits.iter().tuple_windows().all(|(edit, next)| edit.range.end <= next.range.start)
            && reread(unit, edits).is_some_and(|module| print(&module).as_ref() == Ok(&printed))
    };
    Ok(edits.filter(gives_result).unwrap_or_else(|| {
        let first_op = unit.module().root().walk().find_map(|op| unit.program.op_span(op));
        let starts = unit.program.directives().get(0).into_iter().chain(first_op.clone()).map(|span| span.start);
        vec![TextEdit { range: unit.place(starts.min().unwrap_or(0)..unit.text.len_bytes()), text: printed }]
    }))
}

/// The unit's IR after edits, if it has no errors.
fn reread(unit: Unit<'_>, edits: &[TextEdit]) -> Option<Module> {
    let (analysis, text) = Analysis::after_edits(unit, edits);
    analysis.view(0, &*text).errors().is_empty().then(|| analysis.into_program().into_module())
}

pub(crate) fn print(module: &Module) -> Result<String, String> {
    asm::print_module(module, &PrintOptions::default())
        .map(|text| text.to_string())
        .map_err(|failure| failure.message.clone())
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::fixture;

    const TWO_FUNCTIONS: &str = "\
func.func @f(%a: i8) -> i8 {
  %zero = arith.constant 0 : i8
  // The sum.
  %sum = arith.addi %a, %zero : i8
  %kept = npu.op %sum
  return %kept : i8
}
func.func @g(%a: i8) -> i8 {$0
  %same = arith.andi %a, %a : i8
  return %same : i8
}
";

    fn check(marked: &str, flags: &str, in_function: bool, expected: Expect) {
        let (document, at) = fixture::cursor(marked);
        expected.assert_eq(
            &document.preview(flags, in_function.then_some(at)).map_or_else(|reason| reason, |diff| diff.after),
        );
    }

    #[test]
    fn keeps_names_comments_and_unknown_ops() {
        check(
            TWO_FUNCTIONS,
            "--canonicalize",
            false,
            expect![[r#"
            func.func @f(%a: i8) -> i8 {
              // The sum.
              %kept = npu.op %a
              return %kept : i8
            }
            func.func @g(%a: i8) -> i8 {
              return %a : i8
            }
        "#]],
        );
    }

    #[test]
    fn changes_only_the_function_asked_for() {
        check(
            TWO_FUNCTIONS,
            "builtin.module(func.func(canonicalize))",
            true,
            expect![[r#"
            func.func @f(%a: i8) -> i8 {
              %zero = arith.constant 0 : i8
              // The sum.
              %sum = arith.addi %a, %zero : i8
              %kept = npu.op %sum
              return %kept : i8
            }
            func.func @g(%a: i8) -> i8 {
              return %a : i8
            }
        "#]],
        );
    }

    #[test]
    fn refuses_half_typed_text_and_names_missing_passes() {
        check("%0 = arith.addi$0", "canonicalize", false, expect!["passes run only on IR without errors"]);
        let reason = fixture::document("").preview("--convert-to-magic", None).unwrap_err();
        assert!(reason.starts_with("'convert-to-magic' does not refer"), "{reason}");
    }

    #[test]
    fn takes_pipelines_from_run_lines() {
        let text = "// RUN: mlir-opt %s -split-input-file -cse \\\n// RUN: --canonicalize=\"a=1 b\" -o - | FileCheck %s --check-prefix=A\n\
                    // RUN: mlir-opt --pass-pipeline 'builtin.module(cse)' %s";
        let choices = fixture::document(text).pipelines();
        expect![[r#"
            --cse --canonicalize='a=1 b'
            --pass-pipeline='builtin.module(cse)'"#]]
        .assert_eq(&format!("{}\n{}", choices[0].pipeline, choices[1].pipeline));
    }
}
