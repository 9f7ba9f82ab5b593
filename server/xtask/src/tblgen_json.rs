//! Compares our evaluation of TableGen with `llvm-tblgen --dump-json`.
//!
//! Anonymous records are numbered in the order of their creation, which is each evaluator's own business, so they
//! are compared by their contents, from the named records that refer to them.

use std::{collections::HashSet, path::Path, process::Command, time::Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value as Json;
use tablegen::{Def, Records, Value};

use crate::definitions::{self, Options};

pub fn run(options: &Options) -> Result<()> {
    let roots = definitions::roots(&options.include)?;
    let (mut compared, mut slowest) = (0, (0.0, 0.0, Path::new("")));
    for root in &roots {
        let started = Instant::now();
        let records = definitions::evaluate(&options.include, root)?;
        let ours = started.elapsed().as_secs_f64();
        let started = Instant::now();
        tblgen(&options.include, root, "--null-backend")?;
        let theirs = started.elapsed().as_secs_f64();
        let dump: Json = serde_json::from_slice(&tblgen(&options.include, root, "--dump-json")?)?;
        let mut comparison = Comparison { dump: &dump, records: &records, seen: HashSet::new() };
        comparison.all().with_context(|| root.display().to_string())?;
        compared += comparison.seen.len();
        if theirs > slowest.1 {
            slowest = (ours, theirs, root);
        }
    }
    println!("{compared} records of {} files are equal", roots.len());
    println!("{}: {:.0} ms, llvm-tblgen {:.0} ms", slowest.2.display(), slowest.0 * 1e3, slowest.1 * 1e3);
    Ok(())
}

fn tblgen(include: &Path, root: &Path, backend: &str) -> Result<Vec<u8>> {
    let mut command = Command::new("llvm-tblgen-22");
    let output = command.arg(backend).arg(root).arg("-I").arg(include).arg("-I").args(root.parent()).output();
    let output = output.context("cannot run llvm-tblgen-22")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

struct Comparison<'a> {
    dump: &'a Json,
    records: &'a Records,
    seen: HashSet<(&'a str, &'a str)>,
}

impl<'a> Comparison<'a> {
    fn all(&mut self) -> Result<()> {
        let is_named = |name: &&str| !name.starts_with('!') && !name.contains("anonymous_");
        let theirs = self.dump.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        for name in theirs.chain(self.records.iter().map(Def::name)).filter(is_named) {
            let id = self.records.id(name).with_context(|| format!("we lack {name}"))?;
            self.record(self.records.get(id), name)?;
        }
        Ok(())
    }

    fn record(&mut self, ours: Def<'a>, name: &'a str) -> Result<()> {
        if !self.seen.insert((ours.name(), name)) {
            return Ok(());
        }
        let theirs = self.dump[name].as_object().with_context(|| format!("llvm-tblgen lacks {name}"))?;
        let superclasses = ours.record().superclasses.iter().map(|class| &**class);
        ensure!(unnumbered(ours.name()) == unnumbered(name), "{} is not {name}", ours.name());
        ensure!(theirs["!superclasses"] == superclasses.collect::<Json>(), "the classes of {name} differ");
        let fields = theirs.iter().filter(|(field, _)| !field.starts_with('!'));
        ensure!(fields.clone().count() == ours.record().fields.len(), "the fields of {name} differ");
        fields.into_iter().try_for_each(|(field, json)| {
            self.value(ours.field(field), json).with_context(|| format!("{name}.{field}"))
        })
    }

    fn value(&mut self, ours: &'a Value, theirs: &'a Json) -> Result<()> {
        match (ours, theirs) {
            (Value::Unset, Json::Null) => {}
            (Value::Int(ours), _) if theirs.as_i64() == Some(*ours) => {}
            (Value::String(ours), Json::String(theirs)) if unnumbered(ours) == unnumbered(theirs) => {}
            (Value::List(ours) | Value::Bits(ours), Json::Array(theirs)) if ours.len() == theirs.len() => {
                ours.iter().zip(theirs).try_for_each(|(ours, theirs)| self.value(ours, theirs))?;
            }
            (Value::Record(id), _) if theirs["kind"] == "def" => {
                self.record(self.records.get(*id), theirs["def"].as_str().unwrap_or(""))?
            }
            (Value::Dag(dag), _) if theirs["args"].as_array().is_some_and(|args| args.len() == dag.arguments.len()) => {
                self.value(&dag.operator, &theirs["operator"])?;
                for (index, (value, name)) in dag.arguments.iter().enumerate() {
                    ensure!(name.as_deref() == theirs["args"][index][1].as_str(), "argument {index} has another name");
                    self.value(value, &theirs["args"][index][0])?;
                }
            }
            _ => bail!("ours is {ours:?}, llvm-tblgen's is {theirs}"),
        }
        Ok(())
    }
}

fn unnumbered(text: &str) -> Vec<&str> {
    text.split("anonymous_")
        .enumerate()
        .map(|(index, part)| part.trim_start_matches(|c: char| index > 0 && c.is_ascii_digit()))
        .collect()
}
