//! The folds, patterns and passes that dialects provide.

use std::sync::{LazyLock, OnceLock};

use ir::{Attr, Attrs, Op, Type};
use itertools::Itertools;
use ods::{Defined, OpDef};
use rustc_hash::FxHashMap;

use crate::{Effects, FlowHooks, Fold, Folded, Kind, Pass, Plan};

/// Rules are registered for `ops`: op names, or names of traits and interfaces, separated by spaces. An op tries its
/// rules in the order of their registration.
pub struct Hooks {
    folds: Vec<(&'static str, Box<FoldFn>)>,
    patterns: Vec<(&'static str, Kind, Box<PatternFn>)>,
    effects: Vec<(&'static str, Query<Effects>)>,
    speculation: Vec<(&'static str, Query<bool>)>,
    block_keepers: Vec<&'static str>,
    parent_readers: Vec<&'static str>,
    needs: Vec<(&'static str, Needs)>,
    materializers: FxHashMap<&'static str, Materializer>,
    pub flow: FlowHooks,
    pub(crate) passes: Vec<Pass>,
}

/// The name and the attributes of the op that yields a constant of a type.
pub type Materializer = fn(&Attr, Type) -> Option<(&'static str, Attrs)>;

/// The positions of the rules for each op or trait.
type ByName = FxHashMap<&'static str, smallvec::SmallVec<[usize; 4]>>;
type Query<T> = fn(Op<'_>) -> T;
type Needs = for<'a> fn(Op<'a>, Op<'a>) -> bool;
type FoldFn = dyn for<'a> Fn(&Fold<'a>) -> Option<Folded<'a>> + Send + Sync;
type PatternFn = dyn for<'a> Fn(Op<'a>, &mut Plan<'a>) -> Option<()> + Send + Sync;

/// The rules of one kind of op.
pub(crate) struct Rules {
    pub folds: Vec<&'static FoldFn>,
    pub patterns: Vec<(Kind, &'static PatternFn)>,
    pub declared_effects: Option<Effects>,
    pub computed_effects: Option<Query<Effects>>,
    pub has_recursive_effects: bool,
    pub keeps_blocks: bool,
    pub reads_parent: bool,
    pub needs: Option<Needs>,
    pub is_speculatable: bool,
    pub computed_speculation: Option<Query<bool>>,
}

static INSTALLED: OnceLock<Hooks> = OnceLock::new();

/// The installed hooks, or only the dialect-free ones.
pub(crate) fn hooks() -> &'static Hooks {
    static BASIC: LazyLock<Hooks> = LazyLock::new(Hooks::default);
    INSTALLED.get().unwrap_or_else(|| &BASIC)
}

/// Holds the rules and passes that need no dialect.
impl Default for Hooks {
    fn default() -> Hooks {
        let mut hooks = Hooks {
            folds: Vec::new(),
            patterns: Vec::new(),
            effects: Vec::new(),
            speculation: Vec::new(),
            block_keepers: Vec::new(),
            parent_readers: Vec::new(),
            needs: Vec::new(),
            materializers: FxHashMap::default(),
            flow: FlowHooks::default(),
            passes: Vec::new(),
        };
        crate::traits::register(&mut hooks);
        crate::passes::register(&mut hooks);
        hooks
    }
}

impl Hooks {
    /// Makes these the hooks of the process. Only the first call counts.
    pub fn install(self) {
        INSTALLED.get_or_init(|| self);
    }

    pub fn fold(
        &mut self,
        ops: &'static str,
        rule: impl for<'a> Fn(&Fold<'a>) -> Option<Folded<'a>> + Send + Sync + 'static,
    ) {
        self.folds.push((ops, Box::new(rule)));
    }

    /// Adds a pattern of any kind. It matches if it returns `Some`; otherwise its plan is dropped.
    pub fn pattern(
        &mut self,
        kind: Kind,
        ops: &'static str,
        rule: impl for<'a> Fn(Op<'a>, &mut Plan<'a>) -> Option<()> + Send + Sync + 'static,
    ) {
        self.patterns.push((ops, kind, Box::new(rule)));
    }

    /// Adds a pattern that is a [`Kind::Simplification`].
    pub fn simplify(
        &mut self,
        ops: &'static str,
        rule: impl for<'a> Fn(Op<'a>, &mut Plan<'a>) -> Option<()> + Send + Sync + 'static,
    ) {
        self.pattern(Kind::Simplification, ops, rule);
    }

    /// Computes the effects of ops whose definitions cannot declare them.
    pub fn effects(&mut self, ops: &'static str, compute: Query<Effects>) {
        self.effects.push((ops, compute));
    }

    /// Decides for ops that are defined for some operands only whether they are speculatable.
    pub fn speculation(&mut self, ops: &'static str, test: Query<bool>) {
        self.speculation.push((ops, test));
    }

    /// Marks ops whose blocks have roles by their position, and so must stay even if they are unreachable.
    pub fn keep_blocks(&mut self, ops: &'static str) {
        self.block_keepers.push(ops);
    }

    /// Marks ops whose results depend on the op directly around them.
    pub fn reads_parent(&mut self, ops: &'static str) {
        self.parent_readers.push(ops);
    }

    /// Marks ops that are invalid without certain ops inside them. `test` is given such an op, and one with regions at
    /// any depth inside it, which no rewrite touches if it holds.
    pub fn needs(&mut self, ops: &'static str, test: Needs) {
        self.needs.push((ops, test));
    }

    /// Says how a dialect makes constants. The one for `""` serves wherever a dialect's own does not.
    pub fn materializer(&mut self, dialect: &'static str, make: Materializer) {
        self.materializers.insert(dialect, make);
    }

    pub fn pass(&mut self, pass: Pass) {
        self.passes.push(pass);
    }

    pub(crate) fn materialize(&self, dialect: &str, value: &Attr, ty: Type) -> Option<(&'static str, Attrs)> {
        [dialect, ""].into_iter().find_map(|dialect| self.materializers.get(dialect)?(value, ty))
    }
}

/// Whether ops of this kind have a fold or a canonicalization pattern.
pub fn has_rules(def: &OpDef) -> bool {
    let rules = Rules::collect(def);
    !rules.folds.is_empty() || rules.patterns.iter().any(|&(kind, _)| kind != Kind::Refactoring)
}

impl Rules {
    /// The rules of an op that is fully understood.
    pub fn of(op: Op<'_>) -> Option<&'static Rules> {
        let def = op.def().filter(|_| op.is_whole())?;
        Some(def.rewrite_slot.get_or_init(|| Rules::collect(def)))
    }

    fn collect(def: &OpDef) -> Rules {
        static BY_NAME: LazyLock<[ByName; 2]> = LazyLock::new(|| {
            [by_name(hooks().folds.iter().map(|(ops, _)| *ops)), by_name(hooks().patterns.iter().map(|(ops, ..)| *ops))]
        });
        let names = || def.traits.iter().map(|own| own.name.as_str()).chain([def.name.as_str()]);
        let [own_folds, own_patterns] = BY_NAME
            .each_ref()
            .map(|index| names().filter_map(|name| index.get(name)).flatten().copied().sorted().dedup());
        let applies = |ops: &str| ops.split_ascii_whitespace().any(|name| name == def.name || def.has_trait(name));
        let Hooks { folds, patterns, effects, speculation, block_keepers, parent_readers, needs, .. } = hooks();
        let mut patterns: Vec<_> = own_patterns.map(|rule| (patterns[rule].1, &*patterns[rule].2)).collect();
        patterns.sort_by_key(|&(kind, _)| kind == Kind::Refactoring);
        Rules {
            folds: own_folds.map(|rule| &*folds[rule].1).collect(),
            patterns,
            declared_effects: Effects::declared(def),
            computed_effects: effects.iter().find(|(ops, _)| applies(ops)).map(|&(_, compute)| compute),
            has_recursive_effects: applies("HasRecursiveMemoryEffects"),
            keeps_blocks: block_keepers.iter().any(|ops| applies(ops)),
            reads_parent: parent_readers.iter().any(|ops| applies(ops)),
            needs: needs.iter().find(|(ops, _)| applies(ops)).map(|&(_, test)| test),
            is_speculatable: applies("AlwaysSpeculatableImplTrait RecursivelySpeculatableImplTrait"),
            computed_speculation: speculation.iter().find(|(ops, _)| applies(ops)).map(|&(_, test)| test),
        }
    }
}

fn by_name(rules: impl Iterator<Item = &'static str>) -> ByName {
    let mut index = ByName::default();
    for (rule, ops) in rules.enumerate() {
        ops.split_ascii_whitespace().for_each(|name| index.entry(name).or_default().push(rule));
    }
    index
}
