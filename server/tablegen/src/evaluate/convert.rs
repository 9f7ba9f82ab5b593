//! Conversions between types, and values as text.

use itertools::Itertools;

use super::{Evaluator, Scope};
use crate::{
    Value,
    ast::{At, Expr, Fallible, Symbol, Type},
};

/// A message or `!repr` shows values down to this depth.
const MAX_SHOWN_DEPTH: usize = 8;

impl<'p> Evaluator<'p> {
    pub(super) fn typed_value(&mut self, expr: &'p Expr, ty: &Type, scope: &Scope) -> Fallible<Value> {
        let value = self.value(expr, scope)?;
        self.convert(value, ty, expr.at)
    }

    pub(super) fn int(&mut self, expr: &'p Expr, scope: &Scope) -> Fallible<i64> {
        let value = self.value(expr, scope)?;
        as_int(&value).ok_or_else(|| self.mismatch(&value, "int", expr.at))
    }

    pub(super) fn list(&mut self, expr: &'p Expr, scope: &Scope) -> Fallible<std::sync::Arc<[Value]>> {
        match self.value(expr, scope)? {
            Value::List(values) => Ok(values),
            other => Err(self.mismatch(&other, "list", expr.at)),
        }
    }

    /// A value as `#` pastes it.
    pub(super) fn text(&mut self, expr: &'p Expr, scope: &Scope) -> Fallible<Symbol> {
        let value = self.value(expr, scope)?;
        self.as_text(&value).ok_or_else(|| self.mismatch(&value, "string", expr.at))
    }

    pub(super) fn as_text(&self, value: &Value) -> Option<Symbol> {
        match value {
            Value::String(text) => Some(text.clone()),
            Value::Record(id) => Some(self.records.get(*id).record().name.clone()),
            _ => as_int(value).map(|number| number.to_string().into()),
        }
    }

    pub(super) fn convert(&self, value: Value, ty: &Type, at: At) -> Fallible<Value> {
        self.converted(&value, ty).ok_or_else(|| self.mismatch(&value, ty, at))
    }

    pub(super) fn converted(&self, value: &Value, ty: &Type) -> Option<Value> {
        match (value, ty) {
            (Value::Unset, Type::Bits(width)) => Some(Value::Bits(vec![Value::Unset; *width].into())),
            (Value::Unset, _) | (Value::String(_), Type::String) | (Value::Dag(_), Type::Dag) => Some(value.clone()),
            (Value::Record(id), Type::Class(class)) => self.records.get(*id).is(class).then(|| value.clone()),
            (_, Type::Int) => as_int(value).map(Value::Int),
            (Value::Bits(bits), Type::Bit) if bits.len() == 1 => self.converted(&bits[0], ty),
            (Value::Int(0 | 1), Type::Bit) => Some(value.clone()),
            (&Value::Int(number), &Type::Bits(width)) => {
                let fits = width >= 64 || number >> width == 0 || (width > 0 && number >> (width - 1) == -1);
                fits.then(|| {
                    Value::Bits(
                        (0..width).map(|index| Value::Int((index < 64 && number >> index & 1 == 1).into())).collect(),
                    )
                })
            }
            (Value::Bits(bits), Type::Bits(width)) => (bits.len() == *width).then(|| value.clone()),
            (Value::List(values), Type::List(element)) => match **element {
                // These change no element, so the list is shared.
                Type::String | Type::Dag | Type::Class(_) => {
                    values.iter().all(|it| self.converted(it, element).is_some()).then(|| value.clone())
                }
                _ => values.iter().map(|value| self.converted(value, element)).collect::<Option<_>>().map(Value::List),
            },
            _ => None,
        }
    }

    pub(super) fn mismatch(&self, value: &Value, expected: impl std::fmt::Display, at: At) -> Box<crate::ast::Fault> {
        let shown = self.show(value, 0);
        at.fault(format_args!(
            "expected a value of type '{expected}', but got '{}'",
            &shown[..shown.floor_char_boundary(200)]
        ))
        .about(value)
    }

    pub(super) fn show(&self, value: &Value, depth: usize) -> String {
        let labelled = |value: &Value, name: &Option<Symbol>| {
            self.show(value, depth + 1) + &name.as_ref().map_or_else(String::new, |name| format!(":${name}"))
        };
        match value {
            Value::Unset => "?".to_owned(),
            Value::Int(number) => number.to_string(),
            Value::String(text) => format!("\"{text}\""),
            Value::Record(id) => self.records.get(*id).name().to_owned(),
            _ if depth >= MAX_SHOWN_DEPTH => "...".to_owned(),
            Value::List(values) => format!("[{}]", values.iter().map(|value| self.show(value, depth + 1)).join(", ")),
            Value::Bits(bits) => format!("{{ {} }}", bits.iter().rev().map(|bit| self.show(bit, depth + 1)).join(", ")),
            Value::Dag(dag) => {
                let arguments =
                    dag.arguments.iter().map(|(value, name)| format!(" {}", labelled(value, name))).join(",");
                format!("({}{arguments})", labelled(&dag.operator, &dag.name))
            }
        }
    }
}

/// An integer, or bits that are all set.
pub(super) fn as_int(value: &Value) -> Option<i64> {
    match value {
        Value::Int(number) => Some(*number),
        Value::Bits(bits) if !bits.is_empty() => bits.iter().rev().try_fold(0i64, |high, bit| match bit {
            Value::Int(bit @ (0 | 1)) => Some(high << 1 | bit),
            _ => None,
        }),
        _ => None,
    }
}

pub(super) fn is_bit(value: &Value) -> bool {
    matches!(value, Value::Unset | Value::Int(0 | 1))
}
