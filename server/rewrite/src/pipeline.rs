//! Passes, and pipelines of them in `mlir-opt`'s notation.

use std::collections::BTreeMap;

use ir::{ItemId, Key, Module, Op, OpId, RegionId, Traits};
use itertools::Itertools;
use rayon::prelude::*;

use crate::{Event, Rewriter, hooks::hooks};

/// A transformation that `opt` runs by name.
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// The names of its options.
    pub options: &'static [&'static str],
    pub run: Run,
}

/// How much of the program a pass needs at once.
#[derive(Clone, Copy)]
pub enum Run {
    /// A region, without the function bodies nested in it. Bodies get runs of their own, in parallel.
    Regions(fn(&mut Rewriter<'_>, RegionId, &Options)),
    /// The whole op that the pass is anchored on.
    Op(fn(&mut Module, Key<OpId>, &Options)),
}

/// The options written for a pass.
#[derive(Default)]
pub struct Options(Vec<(String, String)>);

/// Passes, and pipelines nested on the ops directly inside the anchor.
#[derive(Default)]
pub struct Pipeline {
    /// The name of the op that it runs on; `None` is any.
    anchor: Option<String>,
    stages: Vec<Stage>,
}

/// A pass that has run.
pub struct Finished {
    pub pass: &'static str,
    /// The changes to each item, if they are known.
    pub changes: Option<Vec<(ItemId, Vec<Event>)>>,
}

type Check<'a> = dyn FnMut(&Module, &Finished) -> Result<(), String> + 'a;

enum Stage {
    Pass(&'static Pass, Options),
    Nested(Pipeline),
}

const MAX_DEPTH: usize = 64;

impl Pass {
    /// All registered passes.
    pub fn all() -> &'static [Pass] {
        &hooks().passes
    }

    pub fn find(name: &str) -> Option<&'static Pass> {
        Pass::all().iter().find(|pass| pass.name == name)
    }
}

impl Options {
    /// The value of an option; `true` for one that is only named.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Whether a switch is on.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| !matches!(value, "false" | "0"))
    }
}

impl Pipeline {
    /// Reads the argument of `--pass-pipeline`, such as `builtin.module(func.func(cse, canonicalize{top-down=true}))`.
    pub fn parse(text: &str) -> Result<Pipeline, String> {
        let (mut outer, mut rest) = (Pipeline::default(), text);
        outer.parse_stages(&mut rest, 0)?;
        match (outer.stages.pop(), outer.stages.is_empty() && rest.is_empty()) {
            (Some(Stage::Nested(pipeline)), true) => Ok(pipeline),
            _ => Err("expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'"
                .into()),
        }
    }

    /// Appends a pass, as the flag `--name=options` does.
    pub fn push(&mut self, name: &str, options: &str) -> Result<(), String> {
        let pass = Pass::find(name).ok_or_else(|| {
            let known = Pass::all().iter().map(|pass| pass.name).sorted().join(", ");
            format!("'{name}' does not refer to a registered pass or pass pipeline; the passes are: {known}")
        })?;
        let options =
            options.split_whitespace().map(|option| match option.split_once('=').unwrap_or((option, "true")) {
                (key, value) if pass.options.contains(&key) => Ok((key.to_owned(), value.to_owned())),
                (key, _) => Err(format!("pass '{name}': no such option {key}")),
            });
        self.stages.push(Stage::Pass(pass, Options(options.try_collect()?)));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.stages.is_empty()
    }

    /// Runs on the top op of a valid module. `check` follows each pass, and its error ends the run.
    pub fn run(&self, module: &mut Module, check: &mut Check<'_>) -> Result<(), String> {
        let top = module.top();
        if let Some(anchor) = self.anchor.as_ref().filter(|_| !self.runs_on(top)) {
            return Err(format!("can't run '{anchor}' pass manager on '{}' op", top.name()));
        }
        let top = top.key();
        self.run_on(module, &[top], check)
    }

    fn run_on(&self, module: &mut Module, anchors: &[Key<OpId>], check: &mut Check<'_>) -> Result<(), String> {
        for stage in &self.stages {
            match stage {
                Stage::Nested(nested) => {
                    let regions = anchors.iter().flat_map(|&anchor| module.get(anchor).regions());
                    let inner = regions.flat_map(|region| region.ops()).filter(|&op| nested.runs_on(op));
                    let inner: Vec<_> = inner.map(Op::key).collect();
                    nested.run_on(module, &inner, check)?;
                }
                Stage::Pass(pass, options) => {
                    let changes = match pass.run {
                        Run::Regions(run) => {
                            Some(rewrite_regions(module, anchors, |rewriter, root| run(rewriter, root, options)))
                        }
                        Run::Op(run) => {
                            anchors.iter().for_each(|&anchor| run(module, anchor, options));
                            None
                        }
                    };
                    check(module, &Finished { pass: pass.name, changes })?;
                }
            }
        }
        Ok(())
    }

    fn runs_on(&self, op: Op<'_>) -> bool {
        op.has(Traits::ISOLATED_FROM_ABOVE) && self.anchor.as_ref().is_none_or(|anchor| op.name() == anchor.as_str())
    }

    fn parse_stages(&mut self, rest: &mut &str, depth: usize) -> Result<(), String> {
        let unbalanced = || "encountered unbalanced parentheses or braces while parsing pipeline".to_owned();
        loop {
            let (name, after) = rest.split_at(rest.find(['(', ')', '{', ',']).unwrap_or(rest.len()));
            let name = name.trim();
            *rest = after;
            if let Some(inner) = after.strip_prefix('(').filter(|_| depth < MAX_DEPTH) {
                let mut nested = Pipeline { anchor: (name != "any").then(|| name.to_owned()), stages: Vec::new() };
                *rest = inner;
                nested.parse_stages(rest, depth + 1)?;
                *rest = rest.strip_prefix(')').ok_or_else(unbalanced)?;
                self.stages.push(Stage::Nested(nested));
            } else if let Some(inner) = after.strip_prefix('{') {
                let options;
                (options, *rest) = inner.split_once('}').ok_or_else(unbalanced)?;
                self.push(name, options)?;
            } else if !name.is_empty() {
                self.push(name, "")?;
            }
            *rest = rest.trim_start();
            let Some(next) = rest.strip_prefix(',') else { return Ok(()) };
            *rest = next;
        }
    }
}

/// Calls `rewrite` on the regions of `anchors`, and on each function body inside them, bodies in parallel.
/// Returns the changes to each item.
pub fn rewrite_regions(
    module: &mut Module,
    anchors: &[Key<OpId>],
    rewrite: impl Fn(&mut Rewriter<'_>, RegionId) + Sync,
) -> Vec<(ItemId, Vec<Event>)> {
    let mut roots: BTreeMap<ItemId, Vec<RegionId>> = BTreeMap::new();
    for anchor in anchors.iter().map(|&anchor| module.get(anchor)) {
        for op in anchor.walk().within_item() {
            for region in op.regions().filter(|region| op == anchor || region.key().item != op.key().item) {
                roots.entry(region.key().item).or_default().push(region.id());
            }
        }
    }
    // Bodies read the outline, so it has its turn after theirs.
    let (outline, bodies): (Vec<_>, Vec<_>) = roots.into_iter().partition(|(item, _)| *item == ItemId::OUTLINE);
    let mut changes = Vec::new();
    for group in [bodies, outline] {
        let mut taken: Vec<_> = group.into_iter().map(|(item, roots)| (module.take(item), roots)).collect();
        changes.par_extend(taken.par_iter_mut().map(|(ir, roots)| {
            module.cancellation.check();
            let mut rewriter = Rewriter::new(module, ir);
            roots.iter().for_each(|&root| rewrite(&mut rewriter, root));
            (rewriter.ir().item(), rewriter.into_events())
        }));
        taken.into_iter().for_each(|(ir, _)| module.put(ir));
    }
    changes
}
