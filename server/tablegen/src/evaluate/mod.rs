//! Runs a program's statements.
//!
//! A class is a recipe that is followed anew for each record. Fields and template arguments are computed
//! on demand once the whole record has been laid out, which gives TableGen its late binding.

mod convert;
mod expr;
mod operators;
mod record;

use std::{path::Path, rc::Rc, sync::Arc};

use rustc_hash::FxHashMap;

pub use self::operators::arity;
use self::record::Draft;
use crate::{
    MAX_DEPTH, MAX_STEPS, RecordId, Records, Value,
    ast::{At, Expr, Fallible, Member, Program, Reference, Statement, Symbol, Variable},
};

pub fn run(program: &Program, files: &[Arc<Path>]) -> Fallible<Records> {
    let (records, globals, instances, drafts, sets) = Default::default();
    let mut evaluator =
        Evaluator { program, files, records, globals, instances, drafts, sets, steps: 0, depth: 0, anonymous: 0 };
    evaluator.statements(&program.statements, Scope::default(), &[])?;
    Ok(evaluator.records)
}

struct Evaluator<'p> {
    program: &'p Program,
    files: &'p [Arc<Path>],
    records: Records,
    globals: FxHashMap<Symbol, Value>,
    /// A class with the same arguments is the same record.
    instances: FxHashMap<(usize, Vec<Option<Value>>), RecordId>,
    /// The records that are being made, outermost first.
    drafts: Vec<Draft<'p>>,
    /// The members so far of each open `defset`.
    sets: Vec<Vec<Value>>,
    steps: u64,
    depth: usize,
    anonymous: usize,
}

/// What names mean in an expression.
#[derive(Clone, Default)]
struct Scope {
    variables: Option<Rc<Frame>>,
    /// The draft whose fields are meant.
    draft: usize,
}

struct Frame {
    variable: Variable,
    binding: Binding,
    outer: Option<Rc<Frame>>,
}

#[derive(Clone)]
enum Binding {
    Value(Value),
    /// A cell of the scope's draft.
    Cell(usize),
}

/// What each enclosing `defm` adds to the records that it makes, outermost first.
type Additions<'a, 'p> = &'a [(&'p [Member], Scope)];

impl Scope {
    fn with(&self, variable: Variable, binding: Binding) -> Scope {
        Scope {
            variables: Some(Rc::new(Frame { variable, binding, outer: self.variables.clone() })),
            draft: self.draft,
        }
    }

    fn with_value(&self, variable: Variable, value: Value) -> Scope {
        self.with(variable, Binding::Value(value))
    }

    fn find(&self, variable: Variable) -> Option<&Binding> {
        let mut frames = std::iter::successors(self.variables.as_deref(), |frame| frame.outer.as_deref());
        frames.find(|frame| frame.variable == variable).map(|frame| &frame.binding)
    }
}

impl<'p> Evaluator<'p> {
    fn statements(
        &mut self,
        statements: &'p [Statement],
        mut scope: Scope,
        additions: Additions<'_, 'p>,
    ) -> Fallible<()> {
        for statement in statements {
            match statement {
                Statement::Def { at, name, body } => {
                    within(*at, self.def(*at, name.as_ref(), body, &scope, additions))?
                }
                Statement::Defm { at, name, multiclasses, additions: own } => {
                    let additions = [additions, &[(own, scope.clone())]].concat();
                    let prefix = self.text(name, &scope)?;
                    for multiclass in multiclasses {
                        within(*at, self.expand(multiclass, &prefix, &scope, &additions))?;
                    }
                }
                Statement::Defset { at, name, element, body } => {
                    self.sets.push(Vec::new());
                    self.statements(body, scope.clone(), additions)?;
                    let members = self.sets.pop().unwrap_or_default().into_iter();
                    let members = members.map(|member| self.convert(member, element, *at)).collect::<Fallible<_>>()?;
                    self.define(name, Value::List(members), *at)?;
                }
                Statement::Global { name, value } => {
                    let global = self.value(value, &scope)?;
                    self.define(name, global, value.at)?;
                }
                Statement::Variable(variable, value) => scope = scope.with_value(*variable, self.value(value, &scope)?),
                Statement::Foreach(variable, values, body) => {
                    for value in self.list(values, &scope)?.iter() {
                        self.spend(1, values.at)?;
                        self.statements(body, scope.with_value(*variable, value.clone()), additions)?;
                    }
                }
                Statement::If(condition, then, otherwise) => {
                    let taken = if self.int(condition, &scope)? != 0 { then } else { otherwise };
                    self.statements(taken, scope.clone(), additions)?;
                }
                Statement::Group(body) => self.statements(body, scope.clone(), additions)?,
                Statement::Assert(condition, message) => self.assert(condition, message, &scope)?,
            }
        }
        Ok(())
    }

    fn def(
        &mut self,
        at: At,
        name: Option<&'p Expr>,
        body: &'p [Member],
        scope: &Scope,
        additions: Additions<'_, 'p>,
    ) -> Fallible<()> {
        let name = match name {
            Some(name) => self.text(name, scope)?,
            None => self.fresh_name(),
        };
        if self.global(&name).is_some() {
            return Err(at.fault(format_args!("def already exists: {name}")));
        }
        let id = self.make(name, at, |evaluator, draft| {
            let mut parts =
                [(body, scope)].into_iter().chain(additions.iter().rev().map(|(members, scope)| (*members, scope)));
            parts.try_for_each(|(members, scope)| evaluator.lay_out(members, Scope { draft, ..scope.clone() }))
        })?;
        self.sets.iter_mut().for_each(|set| set.push(Value::Record(id)));
        Ok(())
    }

    fn expand(
        &mut self,
        reference: &'p Reference,
        prefix: &Symbol,
        scope: &Scope,
        additions: Additions<'_, 'p>,
    ) -> Fallible<()> {
        let multiclass = &self.program.multiclasses[reference.index];
        let mut inner = Scope::default().with_value(multiclass.prefix, Value::String(prefix.clone()));
        for (parameter, argument) in multiclass.parameters.iter().zip(&reference.arguments) {
            let given = argument
                .iter()
                .map(|value| (value, scope))
                .chain(parameter.default.iter().map(|value| (value, &inner)))
                .next();
            let value =
                given.map_or(Ok(Value::Unset), |(value, scope)| self.typed_value(value, &parameter.ty, scope))?;
            inner = inner.with_value(parameter.variable, value);
        }
        self.nested(reference.at, |evaluator| evaluator.statements(&multiclass.body, inner, additions))
    }

    fn assert(&mut self, condition: &'p Expr, message: &'p Expr, scope: &Scope) -> Fallible<()> {
        match self.int(condition, scope)? {
            0 => Err(condition.at.fault(format_args!("assertion failed: {}", self.text(message, scope)?))),
            _ => Ok(()),
        }
    }

    fn global(&self, name: &str) -> Option<Value> {
        self.records.id(name).map(Value::Record).or_else(|| self.globals.get(name).cloned())
    }

    fn define(&mut self, name: &Symbol, value: Value, at: At) -> Fallible<()> {
        if self.global(name).is_some() {
            return Err(at.fault("def or global variable of this name already exists"));
        }
        self.globals.insert(name.clone(), value);
        Ok(())
    }

    fn fresh_name(&mut self) -> Symbol {
        self.anonymous += 1;
        format!("anonymous_{}", self.anonymous - 1).into()
    }

    fn spend(&mut self, steps: usize, at: At) -> Fallible<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > MAX_STEPS {
            Err(at.fault(format_args!("evaluation takes more than the limit of {MAX_STEPS} steps")))
        } else {
            Ok(())
        }
    }

    fn nested<T>(&mut self, at: At, evaluate: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.depth >= MAX_DEPTH {
            return Err(at.fault(format_args!("evaluation nests deeper than the limit of {MAX_DEPTH} levels")));
        }
        self.spend(1, at)?;
        self.depth += 1;
        let result = evaluate(self);
        self.depth -= 1;
        result
    }
}

fn within(at: At, result: Fallible<()>) -> Fallible<()> {
    result.map_err(|mut fault| {
        fault.within = Some(at);
        fault
    })
}
