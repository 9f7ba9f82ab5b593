//! The bang operators.

use std::{cmp::Ordering, ops::RangeInclusive, sync::Arc};

use regex_lite::Regex;

use super::{Evaluator, Scope, convert::as_int};
use crate::{
    Dag, Value,
    ast::{At, Expr, Fallible, Type},
};

/// How many operands an operator takes, if there is one of that name.
pub fn arity(name: &str) -> Option<RangeInclusive<usize>> {
    Some(match name {
        "cast" | "empty" | "exists" | "getdagop" | "getdagopname" | "head" | "initialized" | "isa" | "listflatten"
        | "logtwo" | "not" | "repr" | "size" | "tail" | "tolower" | "toupper" => 1..=1,
        "div" | "eq" | "ge" | "getdagarg" | "getdagname" | "gt" | "interleave" | "le" | "listremove" | "listsplat"
        | "lt" | "match" | "ne" | "setdagop" | "setdagopname" | "shl" | "sra" | "srl" | "sub" => 2..=2,
        "dag" | "filter" | "foreach" | "if" | "setdagarg" | "setdagname" | "subst" => 3..=3,
        "add" | "and" | "con" | "cond" | "listconcat" | "mul" | "or" | "strconcat" | "xor" => 2..=usize::MAX,
        "find" | "substr" => 2..=3,
        "foldl" => 5..=5,
        "instances" => 0..=1,
        "range" => 1..=3,
        _ => return None,
    })
}

impl<'p> Evaluator<'p> {
    pub(super) fn operator(
        &mut self,
        name: &str,
        ty: Option<&Type>,
        arguments: &'p [Expr],
        scope: &Scope,
        at: At,
    ) -> Fallible<Value> {
        match (name, arguments) {
            ("if", [condition, then, otherwise]) => {
                let taken = if self.int(condition, scope)? != 0 { then } else { otherwise };
                return self.value(taken, scope);
            }
            ("cond", _) => {
                for clause in arguments.chunks_exact(2) {
                    if self.int(&clause[0], scope)? != 0 {
                        return self.value(&clause[1], scope);
                    }
                }
                return Err(at.fault("no condition of '!cond' is true"));
            }
            ("and" | "or", _) => return self.short_circuit(name == "and", arguments, scope),
            _ => {}
        }
        let operands = self.values(arguments, scope)?;
        self.spend_on_elements(elements_made(name, &operands), at)?;
        let result = (integer(name, &operands).map(Value::Int))
            .or_else(|| list(name, &operands))
            .or_else(|| self.string(name, &operands))
            .or_else(|| self.dag(name, ty, &operands))
            .or_else(|| self.typed(name, ty?, &operands));
        let Some(result) = result else {
            let operands = Value::List(operands.into());
            let shown = self.show(&operands, 0);
            return Err(at
                .fault(format_args!("'!{name}' cannot be applied to {}", &shown[..shown.floor_char_boundary(200)]))
                .about(&operands));
        };
        self.spend(result.as_str().map_or(0, str::len), at).map(|()| result)
    }

    fn short_circuit(&mut self, is_and: bool, arguments: &'p [Expr], scope: &Scope) -> Fallible<Value> {
        let (mut result, decided) = if is_and { (-1, 0) } else { (0, -1) };
        for argument in arguments {
            if result != decided {
                let operand = self.int(argument, scope)?;
                result = if is_and { result & operand } else { result | operand };
            }
        }
        Ok(Value::Int(result))
    }

    fn string(&self, name: &str, operands: &[Value]) -> Option<Value> {
        use Value::{Int, List, String as Text};
        let text = |text: &str| Some(Text(text.into()));
        let rest_from = |text: &'_ str, start: Option<&Value>| {
            usize::try_from(start.map_or(Some(0), as_int)?).ok().filter(|&start| start <= text.len())
        };
        match (name, operands) {
            ("strconcat", _) => text(&operands.iter().map(Value::as_str).collect::<Option<String>>()?),
            ("interleave", [List(values), Text(separator)]) => {
                text(&values.iter().map(|value| self.as_text(value)).collect::<Option<Vec<_>>>()?.join(separator))
            }
            ("subst", [Text(old), Text(new), Text(within)]) if !old.is_empty() => text(&within.replace(&**old, new)),
            ("subst", [old, new, within]) => Some(if old == within { new } else { within }.clone()),
            ("substr", [Text(whole), start, length @ ..]) => {
                let rest = &whole.as_bytes()[rest_from(whole, Some(start))?..];
                let length = length.first().map_or(Some(rest.len()), |length| usize::try_from(as_int(length)?).ok())?;
                text(&String::from_utf8_lossy(&rest[..length.min(rest.len())]))
            }
            ("find", [Text(whole), Text(part), start @ ..]) => {
                let start = rest_from(whole, start.first())?;
                Some(Int(whole.get(start..)?.find(&**part).map_or(-1, |at| (start + at) as i64)))
            }
            ("tolower", [Text(own)]) => text(&own.to_ascii_lowercase()),
            ("toupper", [Text(own)]) => text(&own.to_ascii_uppercase()),
            ("match", [Text(own), Text(pattern)]) => Some(Int(Regex::new(pattern).ok()?.is_match(own).into())),
            ("repr", [value]) => text(&self.show(value, 0)),
            _ => None,
        }
    }

    fn dag(&self, name: &str, ty: Option<&Type>, operands: &[Value]) -> Option<Value> {
        let label = |value: &Value| value.as_str().map(Arc::from);
        if let ("dag", [operator, values, names]) = (name, operands) {
            let count = values.as_list().or(names.as_list())?.len();
            let nth = |list: &Value, index| {
                list.as_list()
                    .map_or(Some(Value::Unset), |list| list.get(index).filter(|_| list.len() == count).cloned())
            };
            let arguments = (0..count)
                .map(|index| Some((nth(values, index)?, label(&nth(names, index)?))))
                .collect::<Option<_>>()?;
            return Some(Value::Dag(Arc::new(Dag { operator: operator.clone(), name: None, arguments })));
        }
        let [Value::Dag(first), rest @ ..] = operands else { return None };
        let position = |key: &Value| match key {
            Value::String(key) => first.arguments.iter().position(|(_, name)| name.as_ref() == Some(key)),
            _ => usize::try_from(as_int(key)?).ok().filter(|&index| index < first.arguments.len()),
        };
        let unset_unless = |value: &Value| ty.map_or(Some(value.clone()), |ty| self.converted(value, ty));
        let mut dag = Dag::clone(first);
        match (name, rest) {
            ("getdagop", []) => return unset_unless(&dag.operator),
            ("getdagopname", []) => return Some(dag.name.map_or(Value::Unset, Value::String)),
            ("getdagarg", [key]) => return Some(unset_unless(&dag.arguments[position(key)?].0).unwrap_or_default()),
            ("getdagname", [key]) => {
                return Some(dag.arguments[position(key)?].1.clone().map_or(Value::Unset, Value::String));
            }
            ("setdagop", [operator]) => dag.operator = operator.clone(),
            ("setdagopname", [name]) => dag.name = label(name),
            ("setdagarg", [key, value]) => dag.arguments[position(key)?].0 = value.clone(),
            ("setdagname", [key, name]) => dag.arguments[position(key)?].1 = label(name),
            ("con", _) => {
                for other in rest {
                    let Value::Dag(other) = other else { return None };
                    if dag.operator == Value::Unset {
                        dag.operator = other.operator.clone();
                    }
                    (other.operator == Value::Unset || other.operator == dag.operator).then_some(())?;
                    dag.name = dag.name.or_else(|| other.name.clone());
                    dag.arguments.extend_from_slice(&other.arguments);
                }
            }
            _ => return None,
        }
        Some(Value::Dag(Arc::new(dag)))
    }

    /// The operators that take a type.
    fn typed(&self, name: &str, ty: &Type, operands: &[Value]) -> Option<Value> {
        let named = |name: &str| self.converted(&Value::Record(self.records.id(name)?), ty);
        match (name, operands, ty) {
            ("cast", [Value::String(name)], Type::Class(_)) => named(name),
            ("cast", [value], Type::String) if *value != Value::Unset => self.as_text(value).map(Value::String),
            ("cast", [value], _) => self.converted(value, ty),
            ("isa", [value], _) => Some(Value::Int(self.converted(value, ty).is_some().into())),
            ("exists", [Value::String(name)], _) => Some(Value::Int(named(name).is_some().into())),
            ("instances", _, Type::Class(class)) => {
                let pattern = Regex::new(operands.first().map_or(Some(""), Value::as_str)?).ok()?;
                let mut names: Vec<_> = self
                    .records
                    .derived_from(class)
                    .map(|def| def.name())
                    .filter(|name| pattern.is_match(name))
                    .collect();
                names.sort_unstable();
                names.into_iter().map(named).collect::<Option<_>>().map(Value::List)
            }
            _ => None,
        }
    }
}

fn integer(name: &str, operands: &[Value]) -> Option<i64> {
    let ints = || operands.iter().map(as_int);
    let shift =
        |shift: fn(i64, u32) -> Option<i64>| shift(as_int(&operands[0])?, as_int(&operands[1])?.try_into().ok()?);
    let order = || match operands {
        [Value::String(a), Value::String(b)] => Some(a.cmp(b)),
        _ => Some(as_int(&operands[0])?.cmp(&as_int(&operands[1])?)),
    };
    let are_equal = || match operands {
        [Value::Record(a), Value::Record(b)] => Some(a == b),
        _ => order().map(Ordering::is_eq),
    };
    let size = || match &operands[0] {
        Value::List(values) => Some(values.len()),
        Value::Dag(dag) => Some(dag.arguments.len()),
        other => other.as_str().map(str::len),
    };
    match name {
        "add" => ints().try_fold(0i64, |sum, it| Some(sum.wrapping_add(it?))),
        "mul" => ints().try_fold(1i64, |product, it| Some(product.wrapping_mul(it?))),
        "xor" => ints().try_fold(0, |sum, it| Some(sum ^ it?)),
        "sub" => Some(as_int(&operands[0])?.wrapping_sub(as_int(&operands[1])?)),
        "div" => as_int(&operands[0])?.checked_div(as_int(&operands[1])?),
        "shl" => shift(i64::checked_shl),
        "sra" => shift(i64::checked_shr),
        "srl" => shift(|value, by| (value as u64).checked_shr(by).map(|it| it as i64)),
        "logtwo" => as_int(&operands[0])?.checked_ilog2().map(i64::from),
        "not" => Some((as_int(&operands[0])? == 0).into()),
        "eq" => are_equal().map(i64::from),
        "ne" => are_equal().map(|equal| i64::from(!equal)),
        "lt" => order().map(|order| order.is_lt().into()),
        "le" => order().map(|order| order.is_le().into()),
        "gt" => order().map(|order| order.is_gt().into()),
        "ge" => order().map(|order| order.is_ge().into()),
        "size" => size().map(|size| size as i64),
        "empty" => size().map(|size| (size == 0).into()),
        "initialized" => Some((operands[0] != Value::Unset).into()),
        _ => None,
    }
}

fn list(name: &str, operands: &[Value]) -> Option<Value> {
    use Value::List;
    Some(List(match (name, operands) {
        ("head", [List(values)]) => return values.first().cloned(),
        ("tail", [List(values)]) => values.get(1..)?.into(),
        ("listconcat", _) => operands.iter().map(Value::as_list).collect::<Option<Vec<_>>>()?.concat().into(),
        ("listflatten", [List(values)]) => {
            values.iter().flat_map(|value| value.as_list().unwrap_or(std::slice::from_ref(value))).cloned().collect()
        }
        ("listremove", [List(values), List(unwanted)]) => {
            values.iter().filter(|value| !unwanted.contains(value)).cloned().collect()
        }
        ("listsplat", [value, count]) => vec![value.clone(); as_int(count)?.try_into().ok()?].into(),
        ("range", _) => {
            let (start, step, count) = range(operands)?;
            (0..count as i64).map(|index| Value::Int(start.wrapping_add(index.wrapping_mul(step)))).collect()
        }
        _ => return None,
    }))
}

/// The start, the step and the length of `!range`.
fn range(operands: &[Value]) -> Option<(i64, i64, usize)> {
    let (start, end, step) = match operands {
        [Value::List(values)] => (0, values.len() as i64, 1),
        [end] => (0, as_int(end)?, 1),
        [start, end, step @ ..] => {
            (as_int(start)?, as_int(end)?, step.first().map_or(Some(1), as_int).filter(|&step| step != 0)?)
        }
        [] => return None,
    };
    let count = if (end > start) == (step > 0) { start.abs_diff(end).div_ceil(step.unsigned_abs()) } else { 0 };
    Some((start, step, count as usize))
}

/// A bound on the elements that an operator allocates, so that it is refused before it does.
fn elements_made(name: &str, operands: &[Value]) -> usize {
    let len = |value: &Value| match value {
        Value::Dag(dag) => dag.arguments.len(),
        _ => value.as_list().map_or(0, <[Value]>::len),
    };
    match (name, operands) {
        ("listsplat", [_, count]) => as_int(count).unwrap_or(0).max(0) as usize,
        ("range", _) => range(operands).map_or(0, |(.., count)| count),
        ("listflatten", [Value::List(values)]) => values.iter().map(len).sum(),
        ("listconcat" | "con", _) => operands.iter().map(len).sum(),
        ("interleave", [Value::List(values), separator]) => {
            values
                .iter()
                .map(|value| value.as_str().map_or(0, str::len) + separator.as_str().map_or(0, str::len))
                .sum::<usize>()
                / size_of::<Value>()
        }
        ("subst", [Value::String(old), Value::String(new), Value::String(within)]) => {
            within.matches(&**old).count() * new.len() / size_of::<Value>()
        }
        _ => 0,
    }
}
