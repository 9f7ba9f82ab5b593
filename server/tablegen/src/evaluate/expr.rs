//! Computes values.

use std::sync::Arc;

use super::{Binding, Evaluator, Scope, convert::is_bit};
use crate::{
    Dag, Value,
    ast::{At, Expr, ExprKind, Fallible, Piece, Symbol, Type, Variable},
};

impl<'p> Evaluator<'p> {
    pub(super) fn value(&mut self, expr: &'p Expr, scope: &Scope) -> Fallible<Value> {
        self.nested(expr.at, |evaluator| evaluator.compute(expr, scope))
    }

    pub(super) fn values(&mut self, exprs: &'p [Expr], scope: &Scope) -> Fallible<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr, scope)).collect()
    }

    pub(super) fn indices(&mut self, pieces: &'p [Piece], scope: &Scope) -> Fallible<Vec<i64>> {
        let at = pieces.first().map(|piece| piece.first.at).unwrap_or_default();
        let values = self.ranges(pieces, scope)?.into_iter();
        values
            .map(|value| if let Value::Int(index) = value { Ok(index) } else { Err(self.mismatch(&value, "int", at)) })
            .collect()
    }

    fn compute(&mut self, expr: &'p Expr, scope: &Scope) -> Fallible<Value> {
        let at = expr.at;
        let undefined = |name: &str| at.fault(format_args!("Variable not defined: '{name}'"));
        Ok(match &expr.kind {
            ExprKind::Constant(value) => value.clone(),
            ExprKind::Variable(variable) => {
                match scope.find(*variable).ok_or_else(|| at.fault("this variable has no value here"))? {
                    Binding::Value(value) => value.clone(),
                    Binding::Cell(cell) => self.force(scope.draft, *cell)?,
                }
            }
            ExprKind::Field(name) => self.field(scope.draft, name).ok_or_else(|| undefined(name))??,
            ExprKind::OwnName => Value::String(self.records.get(self.drafts[scope.draft].id).record().name.clone()),
            ExprKind::FreshName => Value::String(self.fresh_name()),
            ExprKind::Global(name) => self.global(name).ok_or_else(|| undefined(name))?,
            ExprKind::Word(word) => Value::String(word.clone()),
            ExprKind::List(elements) => Value::List(self.values(elements, scope)?.into()),
            ExprKind::Bits(parts) => self.bits(parts, scope)?,
            ExprKind::Dag(parts) => {
                let mut arguments = parts
                    .iter()
                    .map(|(value, name)| Ok((self.value(value, scope)?, name.clone())))
                    .collect::<Fallible<Vec<_>>>()?;
                let (operator, name) = arguments.remove(0);
                Value::Dag(Arc::new(Dag { operator, name, arguments }))
            }
            ExprKind::Instance(reference) => self.instance(reference, scope)?,
            ExprKind::Access(record, name) => self.access(record, name, scope)?,
            ExprKind::Element(list, index) => match (self.list(list, scope)?, self.value(index, scope)?) {
                (list, Value::Int(index)) => element(&list, index, at)?,
                (list, Value::List(indices)) => {
                    let pick = |index: &Value| element(&list, super::convert::as_int(index).unwrap_or(-1), at);
                    Value::List(indices.iter().map(pick).collect::<Fallible<_>>()?)
                }
                (_, other) => return Err(self.mismatch(&other, "int", at)),
            },
            ExprKind::Slice(list, pieces) => {
                let list = self.list(list, scope)?;
                Value::List(
                    self.indices(pieces, scope)?
                        .into_iter()
                        .map(|index| element(&list, index, at))
                        .collect::<Fallible<_>>()?,
                )
            }
            ExprKind::BitSlice(bits, pieces) => {
                let value = self.value(bits, scope)?;
                let bits = if let Value::Int(_) = value { self.convert(value, &Type::Bits(64), at)? } else { value };
                let bits = bits.as_list().ok_or_else(|| self.mismatch(&bits, "bits", at))?;
                Value::Bits(
                    self.indices(pieces, scope)?
                        .into_iter()
                        .rev()
                        .map(|index| element(bits, index, at))
                        .collect::<Fallible<_>>()?,
                )
            }
            ExprKind::Ranges(pieces) => Value::List(self.ranges(pieces, scope)?.into()),
            ExprKind::Paste(parts) => self.paste(parts, scope)?,
            ExprKind::Operator(name, ty, arguments) => self.operator(name, ty.as_ref(), arguments, scope, at)?,
            ExprKind::Iteration(name, variables, arguments) => self.iterate(name, variables, arguments, scope)?,
        })
    }

    fn access(&mut self, record: &'p Expr, name: &Symbol, scope: &Scope) -> Fallible<Value> {
        let value = self.value(record, scope)?;
        let found = match value {
            Value::Record(id) => match self.drafts.iter().rposition(|draft| draft.id == id) {
                Some(draft) => self.field(draft, name),
                None => self.records.get(id).record().fields.get(name).cloned().map(Ok),
            },
            _ => None,
        };
        found.ok_or_else(|| {
            record
                .at
                .fault(format_args!("Cannot access field '{name}' of value '{}'", self.show(&value, 0)))
                .about(&value)
        })?
    }

    fn bits(&mut self, parts: &'p [Expr], scope: &Scope) -> Fallible<Value> {
        let mut bits = Vec::new();
        for part in parts.iter().rev() {
            let value = self.value(part, scope)?;
            let own = value.as_list().unwrap_or(std::slice::from_ref(&value));
            if !own.iter().all(is_bit) {
                return Err(self.mismatch(&value, "bit", part.at));
            }
            self.spend(own.len(), part.at)?;
            bits.extend_from_slice(own);
        }
        Ok(Value::Bits(bits.into()))
    }

    fn ranges(&mut self, pieces: &'p [Piece], scope: &Scope) -> Fallible<Vec<Value>> {
        let mut values = Vec::new();
        for Piece { first, last } in pieces {
            let Some(last) = last else {
                let value = self.value(first, scope)?;
                values.extend_from_slice(value.as_list().unwrap_or(std::slice::from_ref(&value)));
                continue;
            };
            let (from, to) = (self.int(first, scope)?, self.int(last, scope)?);
            self.spend_on_elements(from.abs_diff(to) as usize, first.at)?;
            values.extend(
                (0..=from.abs_diff(to) as i64)
                    .map(|step| Value::Int(if from <= to { from + step } else { from - step })),
            );
        }
        Ok(values)
    }

    fn paste(&mut self, parts: &'p [Expr], scope: &Scope) -> Fallible<Value> {
        let (at, first) = (parts[0].at, self.value(&parts[0], scope)?);
        if let Value::List(first) = first {
            let mut all = first.to_vec();
            for part in &parts[1..] {
                let global = if let ExprKind::Word(name) = &part.kind { self.global(name) } else { None };
                let more = if let Some(Value::List(more)) = global { more } else { self.list(part, scope)? };
                all.extend_from_slice(&more);
            }
            return self.spend_on_elements(all.len(), at).map(|()| Value::List(all.into()));
        }
        let mut text = self.as_text(&first).ok_or_else(|| self.mismatch(&first, "string", at))?.to_string();
        for part in &parts[1..] {
            text += &self.text(part, scope)?;
        }
        self.spend(text.len(), at).map(|()| Value::String(text.into()))
    }

    fn iterate(&mut self, name: &str, variables: &[Variable], arguments: &'p [Expr], scope: &Scope) -> Fallible<Value> {
        let bound = |value: &Value| scope.with_value(variables[variables.len() - 1], value.clone());
        match (name, arguments) {
            ("foldl", [start, list, body]) => {
                let start = self.value(start, scope)?;
                self.list(list, scope)?
                    .iter()
                    .try_fold(start, |sum, value| self.value(body, &bound(value).with_value(variables[0], sum)))
            }
            ("filter", [list, predicate]) => {
                let mut kept = Vec::new();
                for value in self.list(list, scope)?.iter() {
                    kept.extend((self.int(predicate, &bound(value))? != 0).then(|| value.clone()));
                }
                Ok(Value::List(kept.into()))
            }
            (_, [sequence, .., body]) => match self.value(sequence, scope)? {
                Value::List(list) => {
                    list.iter().map(|value| self.value(body, &bound(value))).collect::<Fallible<_>>().map(Value::List)
                }
                dag @ Value::Dag(_) => self.map_dag(&dag, body, &bound),
                other => Err(self.mismatch(&other, "list", sequence.at)),
            },
            _ => unreachable!("the parser gives an iteration its arguments"),
        }
    }

    fn map_dag(&mut self, value: &Value, body: &'p Expr, bound: &dyn Fn(&Value) -> Scope) -> Fallible<Value> {
        let Value::Dag(dag) = value else { return self.value(body, &bound(value)) };
        self.nested(body.at, |evaluator| {
            let operator = evaluator.map_dag(&dag.operator, body, bound)?;
            let arguments =
                dag.arguments.iter().map(|(value, name)| Ok((evaluator.map_dag(value, body, bound)?, name.clone())));
            Ok(Value::Dag(Arc::new(Dag {
                operator,
                name: dag.name.clone(),
                arguments: arguments.collect::<Fallible<_>>()?,
            })))
        })
    }

    /// An element is worth as many steps as it takes bytes.
    pub(super) fn spend_on_elements(&mut self, count: usize, at: At) -> Fallible<()> {
        self.spend(count.saturating_mul(size_of::<Value>()), at)
    }
}

fn element(list: &[Value], index: i64, at: At) -> Fallible<Value> {
    let found = usize::try_from(index).ok().and_then(|index| list.get(index));
    found.cloned().ok_or_else(|| at.fault(format_args!("index {index} is out of range for {} elements", list.len())))
}
