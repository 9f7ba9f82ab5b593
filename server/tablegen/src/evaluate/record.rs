//! Makes one record: lays out its fields, and then computes them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Binding, Evaluator, Scope};
use crate::{
    Record, RecordId, Value,
    ast::{At, Expr, Fallible, Let, Member, Reference, Symbol, Type},
};

/// A record that is being made.
pub(super) struct Draft<'p> {
    pub id: RecordId,
    /// The cell of each field.
    fields: FxHashMap<&'p str, usize>,
    /// The fields in the order of their declaration, each with its cell and whether it may stay unresolved.
    declared: Vec<(&'p Symbol, usize, bool)>,
    cells: Vec<Cell<'p>>,
    assertions: Vec<(&'p Expr, &'p Expr, Scope)>,
}

/// A field, a template argument or a variable, computed at its first use.
struct Cell<'p> {
    ty: Option<&'p Type>,
    state: State<'p>,
}

enum State<'p> {
    Waiting(Recipe<'p>),
    Running(At),
    Done(Value),
}

#[derive(Clone)]
struct Recipe<'p> {
    value: &'p Expr,
    scope: Scope,
    /// For `let field{bits} = value`: that `let`, and the recipe of the other bits.
    patch: Option<(&'p Let, Rc<Recipe<'p>>)>,
}

/// A record is worth this many steps, for the memory that it takes.
const RECORD_STEPS: usize = 100;

impl<'p> Evaluator<'p> {
    /// Adds a record. `lay_out` gets the number of its draft.
    pub(super) fn make(
        &mut self,
        name: Symbol,
        at: At,
        lay_out: impl FnOnce(&mut Self, usize) -> Fallible<()>,
    ) -> Fallible<RecordId> {
        self.spend(RECORD_STEPS, at)?;
        let id = self.records.add(Record { name, position: Some(at.position(self.files)), ..Record::default() });
        let (fields, declared, cells, assertions) = Default::default();
        let draft = self.drafts.len();
        self.drafts.push(Draft { id, fields, declared, cells, assertions });
        lay_out(self, draft)?;
        let declared = std::mem::take(&mut self.drafts[draft].declared).into_iter();
        let fields = declared.map(|(name, cell, may_be_unresolved)| match self.force(draft, cell) {
            Err(fault) if may_be_unresolved && fault.is_unresolved => {
                self.drafts.truncate(draft + 1);
                Ok((name.clone(), Value::Unset))
            }
            value => Ok((name.clone(), value?)),
        });
        let fields = fields.collect::<Fallible<_>>()?;
        for (condition, message, scope) in std::mem::take(&mut self.drafts[draft].assertions) {
            self.assert(condition, message, &scope)?;
        }
        self.drafts.pop();
        self.records.get_mut(id).fields = fields;
        Ok(id)
    }

    /// `Class<arguments>` as a value.
    pub(super) fn instance(&mut self, reference: &'p Reference, scope: &Scope) -> Fallible<Value> {
        let class = &self.program.classes[reference.index];
        let mut arguments = Vec::new();
        for (parameter, argument) in class.parameters.iter().zip(&reference.arguments) {
            let value = argument.as_ref().map(|value| self.typed_value(value, &parameter.ty, scope)).transpose()?;
            arguments.push(value);
        }
        let key = (reference.index, arguments);
        if let Some(&id) = self.instances.get(&key) {
            return Ok(Value::Record(id));
        }
        let name = self.fresh_name();
        let id = self.make(name, reference.at, |evaluator, draft| {
            evaluator.inherit(reference, Scope { variables: None, draft }, |_, index| {
                key.1[index].clone().map(Binding::Value)
            })
        })?;
        self.instances.insert(key, id);
        Ok(Value::Record(id))
    }

    pub(super) fn lay_out(&mut self, members: &'p [Member], mut scope: Scope) -> Fallible<()> {
        let draft = scope.draft;
        for member in members {
            match member {
                Member::Inherit(reference) => {
                    let parameters = &self.program.classes[reference.index].parameters;
                    self.inherit(reference, Scope { variables: None, draft }, |evaluator, index| {
                        Some(evaluator.defer(reference.arguments[index].as_ref()?, Some(&parameters[index].ty), &scope))
                    })?;
                }
                Member::Field { name, ty, value, may_be_unresolved } => {
                    let Draft { fields, declared, cells, .. } = &mut self.drafts[draft];
                    let state = State::Waiting(Recipe { value, scope: scope.clone(), patch: None });
                    match fields.get(&**name) {
                        Some(&cell) => cells[cell].state = state,
                        None => {
                            fields.insert(name, cells.len());
                            declared.push((name, cells.len(), *may_be_unresolved));
                            cells.push(Cell { ty: Some(ty), state });
                        }
                    }
                }
                Member::Let(item) => self.set(item, &scope)?,
                Member::Variable(variable, value) => scope = scope.with(*variable, self.defer(value, None, &scope)),
                Member::Assert(condition, message) => {
                    self.drafts[draft].assertions.push((condition, message, scope.clone()))
                }
            }
        }
        Ok(())
    }

    /// A field of a draft, if it has one of that name.
    pub(super) fn field(&mut self, draft: usize, name: &str) -> Option<Fallible<Value>> {
        let cell = *self.drafts.get(draft)?.fields.get(name)?;
        Some(self.force(draft, cell))
    }

    pub(super) fn force(&mut self, draft: usize, cell: usize) -> Fallible<Value> {
        let Cell { ty, state } = &mut self.drafts[draft].cells[cell];
        let (ty, recipe) = match state {
            State::Done(value) => return Ok(value.clone()),
            State::Running(at) => return Err(at.fault("this value depends on itself").about(&Value::Unset)),
            State::Waiting(recipe) => (*ty, recipe.clone()),
        };
        *state = State::Running(recipe.value.at);
        let value = self.follow(&recipe, ty);
        self.drafts[draft].cells[cell].state =
            value.as_ref().map_or(State::Waiting(recipe), |value| State::Done(value.clone()));
        value
    }

    /// Lays out a class. `argument` gives each of its arguments that was written.
    fn inherit(
        &mut self,
        reference: &'p Reference,
        mut scope: Scope,
        argument: impl Fn(&mut Self, usize) -> Option<Binding>,
    ) -> Fallible<()> {
        let (class, id) = (&self.program.classes[reference.index], self.drafts[scope.draft].id);
        for (index, parameter) in class.parameters.iter().enumerate() {
            let given = (index < reference.arguments.len()).then(|| argument(self, index)).flatten();
            let binding = given.or_else(|| Some(self.defer(parameter.default.as_ref()?, Some(&parameter.ty), &scope)));
            scope = scope.with(parameter.variable, binding.unwrap_or(Binding::Value(Value::Unset)));
        }
        self.spend(class.body.len(), reference.at)?;
        self.nested(reference.at, |evaluator| evaluator.lay_out(&class.body, scope))?;
        self.records.get_mut(id).superclasses.push(class.name.clone());
        Ok(())
    }

    fn defer(&mut self, value: &'p Expr, ty: Option<&'p Type>, scope: &Scope) -> Binding {
        let cells = &mut self.drafts[scope.draft].cells;
        cells.push(Cell { ty, state: State::Waiting(Recipe { value, scope: scope.clone(), patch: None }) });
        Binding::Cell(cells.len() - 1)
    }

    fn set(&mut self, item: &'p Let, scope: &Scope) -> Fallible<()> {
        let Draft { fields, cells, .. } = &mut self.drafts[scope.draft];
        let cell =
            fields.get(&*item.name).ok_or_else(|| item.at.fault(format_args!("Value '{}' unknown!", item.name)))?;
        let state = &mut cells[*cell].state;
        let patch = match (&item.bits, &*state) {
            (Some(_), State::Waiting(rest)) => Some((item, Rc::new(rest.clone()))),
            _ => None,
        };
        *state = State::Waiting(Recipe { value: &item.value, scope: scope.clone(), patch });
        Ok(())
    }

    fn follow(&mut self, recipe: &Recipe<'p>, ty: Option<&'p Type>) -> Fallible<Value> {
        let Recipe { value, scope, patch } = recipe;
        let Some((item, rest)) = patch else {
            return match ty {
                Some(ty) => self.typed_value(value, ty, scope),
                None => self.value(value, scope),
            };
        };
        let whole = self.nested(item.at, |evaluator| evaluator.follow(rest, ty))?;
        let Value::Bits(bits) = whole else {
            return Err(item.at.fault(format_args!("Value '{}' is not a bits type", item.name)));
        };
        let (mut bits, places) = (bits.to_vec(), self.indices(item.bits.as_deref().unwrap_or_default(), scope)?);
        let new = self.typed_value(value, &Type::Bits(places.len()), scope)?;
        for (place, bit) in places.into_iter().rev().zip(new.as_list().unwrap_or_default()) {
            *bits.get_mut(place as usize).ok_or_else(|| item.at.fault("bit index out of range"))? = bit.clone();
        }
        Ok(Value::Bits(bits.into()))
    }
}
