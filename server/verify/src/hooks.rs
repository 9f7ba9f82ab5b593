//! Where traits and dialects add their checks.

use std::sync::{Arc, OnceLock};

use ir::{Attr, Name, Op, Parametric, Type};
use ods::{OpDef, Trait, Types, View};
use rustc_hash::FxHashMap;

use crate::{Checked, traits};

/// When a check runs. Each stage relies on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// After the numbers of operands, results, regions and successors.
    Structure,
    /// After the declared constraints.
    Op,
    /// After the terminators of the op's blocks.
    Regions,
    /// Last, to look at the symbols that the op refers to.
    Symbols,
}

type Check = Arc<dyn Fn(Op<'_>) -> Checked + Send + Sync>;
type TraitFn = fn(Op<'_>, &'static Trait) -> Checked;
type AttributeFn = fn(Op<'_>, &str, &Attr) -> Checked;
type ArgumentFn = fn(Op<'_>, Type, &str, &Attr) -> Checked;
type SignatureFn = fn(&Parametric) -> Option<(Types, Types)>;

/// Hand-written checks, by the name of their op, trait or dialect.
///
/// The checks of a function look at no ops of its body but those that end blocks: other edits do not run them again.
pub struct Hooks {
    ops: FxHashMap<&'static str, Vec<OpCheck>>,
    traits: FxHashMap<&'static str, Vec<TraitCheck>>,
    attributes: FxHashMap<&'static str, AttributeFn>,
    pub(crate) argument_attributes: FxHashMap<&'static str, [ArgumentFn; 2]>,
    pub(crate) function_types: FxHashMap<Name, SignatureFn>,
}

struct OpCheck {
    stage: Stage,
    /// The interface whose turn it takes, if it does not come after all of them.
    interface: Option<&'static str>,
    check: Check,
}

struct TraitCheck {
    stage: Stage,
    is_of_signature: bool,
    check: TraitFn,
}

/// The checks of one op's traits and hooks.
#[derive(Default)]
pub(crate) struct Plan {
    pub all: Checks,
    /// What is left to check when an op with the same signature has passed.
    pub beyond_signature: Checks,
}

/// In the order of each stage.
#[derive(Default)]
pub(crate) struct Checks([Vec<Check>; 4]);

static INSTALLED: OnceLock<Hooks> = OnceLock::new();

/// The names of the ops that have checks of their own.
pub fn checked_ops() -> impl Iterator<Item = &'static str> {
    installed().ops.keys().copied()
}

/// Whether an op has checks besides those of its definition and its traits.
pub fn has_own_checks(def: &OpDef) -> bool {
    installed().ops.contains_key(def.name.as_str())
}

impl Default for Hooks {
    fn default() -> Self {
        let mut hooks = Hooks {
            ops: FxHashMap::default(),
            traits: FxHashMap::default(),
            attributes: FxHashMap::default(),
            argument_attributes: FxHashMap::default(),
            function_types: FxHashMap::default(),
        };
        traits::register(&mut hooks);
        hooks
    }
}

impl Hooks {
    /// Makes these the hooks of the process. It has no effect once an op has been verified.
    pub fn install(self) {
        INSTALLED.get_or_init(|| self);
    }

    /// Checks one kind of op through its view.
    pub fn op<V: View>(&mut self, check: for<'a> fn(V::At<'a>) -> Checked) {
        self.view::<V>(Stage::Op, check);
    }

    /// As [`Self::op`], for what depends on the op's terminators.
    pub fn regions<V: View>(&mut self, check: for<'a> fn(V::At<'a>) -> Checked) {
        self.view::<V>(Stage::Regions, check);
    }

    /// As [`Self::op`], for what depends on the symbols that the op refers to.
    pub fn symbols<V: View>(&mut self, check: for<'a> fn(V::At<'a>) -> Checked) {
        self.view::<V>(Stage::Symbols, check);
    }

    /// Checks several kinds of ops. The check sees only ops that are [`ods::is_well_formed`].
    pub fn ops(&mut self, names: &[&'static str], check: impl Fn(Op<'_>) -> Checked + Send + Sync + 'static) {
        self.staged(Stage::Op, names, check);
    }

    /// As [`Self::ops`], at any stage.
    pub fn staged(
        &mut self,
        stage: Stage,
        names: &[&'static str],
        check: impl Fn(Op<'_>) -> Checked + Send + Sync + 'static,
    ) {
        self.add(stage, None, names, well_formed(check));
    }

    /// As [`Self::staged`], for what an interface of these ops requires. It runs in the order of the op's traits.
    pub fn interface(
        &mut self,
        stage: Stage,
        interface: &'static str,
        names: &[&'static str],
        check: impl Fn(Op<'_>) -> Checked + Send + Sync + 'static,
    ) {
        self.add(stage, Some(interface), names, well_formed(check));
    }

    /// Checks every op that has a trait or interface, whatever its dialect.
    pub fn with_trait(&mut self, stage: Stage, name: &'static str, check: TraitFn) {
        self.traits.entry(name).or_default().push(TraitCheck { stage, is_of_signature: false, check });
    }

    /// As [`Self::with_trait`], for a check that looks only at an op's attributes and the types of its values.
    pub(crate) fn with_signature_trait(&mut self, stage: Stage, name: &'static str, check: TraitFn) {
        self.traits.entry(name).or_default().push(TraitCheck { stage, is_of_signature: true, check });
    }

    /// Checks the attributes named `dialect.…`, on any op.
    pub fn attributes(&mut self, dialect: &'static str, check: AttributeFn) {
        self.attributes.insert(dialect, check);
    }

    /// Checks the attributes named `dialect.…` on the arguments and on the results of functions.
    pub fn signature_attributes(&mut self, dialect: &'static str, argument: ArgumentFn, result: ArgumentFn) {
        self.argument_attributes.insert(dialect, [argument, result]);
    }

    /// Says what the inputs and results of a dialect's function type are.
    pub fn function_type(&mut self, name: &str, signature: SignatureFn) {
        self.function_types.insert(Name::new(name), signature);
    }

    pub(crate) fn dialect_attributes(&self, op: Op<'_>) -> Checked {
        for (name, value) in op.attrs() {
            if let Some(check) =
                name.bytes().position(|byte| byte == b'.').and_then(|dot| self.attributes.get(&name[..dot]))
            {
                check(op, name, value)?;
            }
        }
        Ok(())
    }

    fn view<V: View>(&mut self, stage: Stage, check: for<'a> fn(V::At<'a>) -> Checked) {
        self.add(stage, None, &[V::NAME], Arc::new(move |op| V::of(op).map_or(Ok(()), check)));
    }

    fn add(&mut self, stage: Stage, interface: Option<&'static str>, names: &[&'static str], check: Check) {
        for name in names {
            self.ops.entry(name).or_default().push(OpCheck { stage, interface, check: check.clone() });
        }
    }
}

impl Plan {
    pub(crate) fn new(def: &'static OpDef) -> Plan {
        let hooks = installed();
        let mut plan = Plan::default();
        let own = |plan: &mut Plan, interface: Option<&str>| {
            for hook in hooks.ops.get(def.name.as_str()).into_iter().flatten().filter(|x| x.interface == interface) {
                plan.add(hook.stage, false, hook.check.clone());
            }
        };
        for found in &def.traits {
            for &TraitCheck { stage, is_of_signature, check } in
                hooks.traits.get(found.name.as_str()).into_iter().flatten()
            {
                plan.add(stage, is_of_signature, Arc::new(move |op| check(op, found)));
            }
            own(&mut plan, Some(&found.name));
        }
        own(&mut plan, None);
        plan
    }

    fn add(&mut self, stage: Stage, is_of_signature: bool, check: Check) {
        self.beyond_signature.0[stage as usize].extend((!is_of_signature).then(|| check.clone()));
        self.all.0[stage as usize].push(check);
    }
}

impl Checks {
    #[inline]
    pub(crate) fn run(&self, stage: Stage, op: Op<'_>) -> Checked {
        self.0[stage as usize].iter().try_for_each(|check| crate::judged(check(op)))
    }
}

pub(crate) fn installed() -> &'static Hooks {
    INSTALLED.get_or_init(Hooks::default)
}

fn well_formed(check: impl Fn(Op<'_>) -> Checked + Send + Sync + 'static) -> Check {
    Arc::new(move |op| if ods::is_well_formed(op) { check(op) } else { Ok(()) })
}
