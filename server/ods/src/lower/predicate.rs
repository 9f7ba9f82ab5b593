//! Recognises predicates and type transformers as terms.

use heck::{ToLowerCamelCase, ToSnakeCase};
use itertools::Itertools;
use tablegen::Def;

use super::{
    Context,
    cpp::{self, Expr, Path},
    names::{Meaning, relative, split},
};
use crate::{Class, Comparison, Constraint, EnumDef, OpDef, Part, Term, class::float_keyword};

const MAX_DEPTH: usize = 64;

/// Lowers code in which `$_self`, or a lambda's parameter, is the subject and `$name` is a part of `op`.
#[derive(Clone, Copy)]
pub(super) struct Lowering<'a> {
    context: Context<'a>,
    op: Option<&'a OpDef>,
    subject: &'a str,
}

impl<'a> Context<'a> {
    /// A constraint on one type, attribute or region.
    pub(super) fn constraint(self, def: Def<'_>) -> Constraint {
        let summary = Some(def.string("summary")).filter(|summary| !summary.is_empty());
        let fallback = if def.name().starts_with("anonymous") { "" } else { def.name() };
        Constraint::new(
            summary.unwrap_or(fallback),
            Lowering { context: self, op: None, subject: "$_self" }.predicate(def),
        )
    }

    pub(super) fn within(self, op: &'a OpDef) -> Lowering<'a> {
        Lowering { context: self, op: Some(op), subject: "$_self" }
    }
}

/// The code of a record's predicate.
pub(super) fn predicate_code(def: Def<'_>) -> String {
    def.def("predicate").map_or_else(|| "true".to_owned(), |predicate| expand(predicate, &[], 0))
}

/// Substitutions apply innermost first.
fn expand(def: Def<'_>, substitutions: &[(&str, &str)], depth: usize) -> String {
    let children = |substitutions: &[(&str, &str)], separator: &str, neutral: &str| {
        let children = def.defs("children").take_while(|_| depth < MAX_DEPTH);
        let code = children.map(|child| format!("({})", expand(child, substitutions, depth + 1))).join(separator);
        if code.is_empty() { neutral.to_owned() } else { code }
    };
    let substitute = |code: &str| substitutions.iter().rev().fold(code.to_owned(), |code, (a, b)| code.replace(a, b));
    match def.def("kind").map_or("", Def::name) {
        "PredCombinerAnd" => children(substitutions, " && ", "true"),
        "PredCombinerOr" => children(substitutions, " || ", "false"),
        "PredCombinerNot" => format!("!{}", children(substitutions, "", "?")),
        "PredCombinerSubstLeaves" => {
            children(&[substitutions, &[(def.string("pattern"), def.string("replacement"))]].concat(), "", "?")
        }
        "PredCombinerConcat" => {
            substitute(def.string("prefix")) + &children(substitutions, "", "?") + &substitute(def.string("suffix"))
        }
        _ => substitute(def.string("predExpr")) + "\n",
    }
}

impl Lowering<'_> {
    pub(super) fn predicate(self, def: Def<'_>) -> Term {
        self.code(&predicate_code(def))
    }

    pub(super) fn code(self, code: &str) -> Term {
        self.term(&cpp::parse(code))
    }

    fn term(self, expr: &Expr<'_>) -> Term {
        self.try_term(expr).unwrap_or(Term::Unknown)
    }

    fn terms(self, exprs: &[Expr<'_>]) -> Vec<Term> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    fn try_term(self, expr: &Expr<'_>) -> Option<Term> {
        match expr {
            Expr::Unparsed | Expr::Lambda(..) => None,
            Expr::Int(value) => Some(Term::Int(*value)),
            Expr::Text(text) => Some(Term::Text((*text).to_owned())),
            Expr::List(items) => Some(Term::List(self.terms(items))),
            Expr::Path(path) => self.variable(path.name),
            Expr::Field(name) => self.part(name),
            Expr::Operator(operator, operands) => operation(operator, self.terms(operands)),
            Expr::Method(method, arguments) => self.method(*method, arguments),
            Expr::Call(callee, arguments) => match (&**callee, arguments.as_slice()) {
                (Expr::Path(function), _) => self.function(*function, arguments),
                (Expr::Lambda(..), [argument]) => Some(with(self.term(argument), self.lambda_body(callee)?)),
                _ if callee.as_call()?.0.name.ends_with("equal_to") => operation("==", self.terms(arguments)),
                _ => None,
            },
        }
    }

    fn lambda_body(self, lambda: &Expr<'_>) -> Option<Term> {
        let Expr::Lambda(subject, body) = lambda else { return None };
        Some(Lowering { context: self.context, op: self.op, subject }.term(body))
    }

    fn variable(self, name: &str) -> Option<Term> {
        match name {
            _ if name == self.subject => Some(Term::Subject),
            "true" => Some(Term::True),
            "false" => Some(not(Term::True)),
            "$_op" => Some(Term::Op),
            _ if name.ends_with("ShapedType::kDynamic") => Some(Term::Int(ir::DYNAMIC)),
            _ => match name.strip_prefix('$') {
                Some(part) => self.part(part),
                None => self.context.enum_value(name).map(|value| Term::Int(value as i64)),
            },
        }
    }

    fn part(self, name: &str) -> Option<Term> {
        self.op?.part(name).map(Term::Part)
    }

    /// `getLhs()` is a part, and `getLhsType()` by convention its type.
    fn getter(self, function: &str) -> Option<Term> {
        let part = |name: &str| self.part(&name.to_snake_case()).or_else(|| self.part(&name.to_lower_camel_case()));
        let name = function.strip_prefix("get")?;
        let owner = || name.strip_suffix("VectorType").or_else(|| name.strip_suffix("Type"));
        part(name).or_else(|| Some(type_of(part(owner()?)?)))
    }

    fn function(self, function: Path<'_>, arguments: &[Expr<'_>]) -> Option<Term> {
        let term = |index: usize| arguments.get(index).map(|argument| self.term(argument));
        let (qualifier, name) = split(relative(function.name));
        match (qualifier, name, arguments.len()) {
            ("", "isa" | "isa_and_nonnull" | "isa_and_present", 1) => Some(self.is_any(function.template, &term(0)?)),
            ("", "cast" | "static_cast" | "ArrayRef" | "VectorType" | "Type", 1) | ("VectorType", "Builder", 1) => {
                term(0)
            }
            ("", "bool", 1) => Some(Term::All(vec![term(0)?])),
            ("", "equal", 2) => operation("==", self.terms(arguments)),
            ("", "SmallVector", 2) => Some(call("repeat", self.terms(arguments))),
            ("", "all_of", 2) => Some(each(term(0)?, self.lambda_body(&arguments[1])?)),
            ("", "none_of", 2) => Some(each(term(0)?, not(self.lambda_body(&arguments[1])?))),
            ("", "any_of", 2) => Some(not(each(term(0)?, not(self.lambda_body(&arguments[1])?)))),
            ("", "hasNItems", 2) => operation("==", vec![call("size", vec![term(0)?]), term(1)?]),
            ("", "hasNItemsOrLess", 2) => operation("<=", vec![call("size", vec![term(0)?]), term(1)?]),
            ("", "hasNItemsOrMore", 2) => operation(">=", vec![call("size", vec![term(0)?]), term(1)?]),
            ("", _, 0) => self.getter(name),
            ("IntegerType", "get", 2) => Some(call("integer_type", vec![term(1)?])),
            ("VectorType", "get", _) => Some(call("vector_type", self.terms(arguments))),
            (_, "get", _) => Some(match float_keyword(qualifier) {
                Some(keyword) => call("float_type", vec![Term::Text(keyword.to_owned())]),
                None => {
                    let Class::Defined(name) = self.context.class(qualifier) else { return None };
                    call(&name, self.terms(arguments))
                }
            }),
            ("", _, _) => Some(call(&function_name(name), self.terms(arguments))),
            _ => Some(call(&format!("{}.{}", qualifier.to_snake_case(), function_name(name)), self.terms(arguments))),
        }
    }

    fn method(self, method: Path<'_>, arguments: &[Expr<'_>]) -> Option<Term> {
        let mut terms = self.terms(arguments);
        match (method.name, terms.as_slice()) {
            ("getType" | "getTypes", [_]) => terms.pop().map(type_of),
            ("asArrayRef", [_]) => terms.pop(),
            ("getOperand", &[Term::Op, Term::Int(index)]) => index.try_into().ok().map(Term::OperandAt),
            ("getResult", &[Term::Op, Term::Int(index)]) => index.try_into().ok().map(Term::ResultAt),
            ("isa" | "hasTrait", [object]) => Some(self.is_any(method.template, object)),
            ("clone" | "setElementType", [_, _]) => Some(call("with_element", terms)),
            ("cloneWith", [_, Term::List(shape), _]) if shape.is_empty() => {
                terms.remove(1);
                Some(call("with_element", terms))
            }
            _ if method.template.is_empty() => Some(call(&function_name(method.name), terms)),
            _ => None,
        }
    }

    fn is_any(self, classes: &str, object: &Term) -> Term {
        let is = |path| match (self.context.resolve(path), self.context.class(path)) {
            (Some(Meaning::EnumAttr(def)), _) => with(object.clone(), is_enum_value(&def)),
            (_, Class::Any) => Term::True,
            (_, class) => Term::Is(class, Box::new(object.clone())),
        };
        any(classes.split(',').map(is).collect())
    }
}

/// Whether the subject is an integer attribute that holds a value of an enum.
fn is_enum_value(def: &EnumDef) -> Term {
    let values = def.cases.iter().map(|case| case.value as i64);
    let is_case = match def.bits {
        Some(_) => not(call("&", vec![Term::Subject, Term::Int(!values.fold(0, |all, bits| all | bits))])),
        None => call("is_contained", vec![Term::List(values.map(Term::Int).collect()), Term::Subject]),
    };
    let is_integer = Term::Is(Class::Named("IntegerAttr".to_owned()), Box::new(Term::Subject));
    all(vec![
        is_integer,
        call("is_signless_integer", vec![type_of(Term::Subject), Term::Int(def.width.into())]),
        is_case,
    ])
}

fn function_name(name: &str) -> String {
    name.strip_prefix("get").filter(|rest| !rest.is_empty()).unwrap_or(name).to_snake_case()
}

pub(super) fn operation(operator: &str, mut operands: Vec<Term>) -> Option<Term> {
    let compare =
        |comparison, operands: Vec<Term>| Some(Term::Compare(comparison, Box::new(operands.try_into().ok()?)));
    match (operator, operands.len()) {
        ("&&", _) => Some(all(operands)),
        ("||", _) => Some(any(operands)),
        ("!", _) => operands.pop().map(not),
        ("?", _) => Some(Term::If(Box::new(operands.try_into().ok()?))),
        _ if operands.contains(&Term::Unknown) => None,
        ("==", _) => compare(Comparison::Equal, operands),
        ("!=", _) => compare(Comparison::Equal, operands).map(not),
        ("<", _) => compare(Comparison::Less, operands),
        (">=", _) => compare(Comparison::Less, operands).map(not),
        (">", _) => compare(Comparison::Greater, operands),
        ("<=", _) => compare(Comparison::Greater, operands).map(not),
        ("[", 2) => Some(call("at", operands)),
        (_, 2) => Some(call(operator, operands)),
        _ => None,
    }
}

fn call(name: &str, arguments: Vec<Term>) -> Term {
    if arguments.is_empty() || arguments.contains(&Term::Unknown) { Term::Unknown } else { Term::call(name, arguments) }
}

pub(super) fn type_of(term: Term) -> Term {
    match term {
        Term::Part(Part::Operand(_) | Part::Result(_)) | Term::OperandAt(_) | Term::ResultAt(_) | Term::Unknown => term,
        _ => Term::TypeOf(Box::new(term)),
    }
}

pub(super) fn with(subject: Term, body: Term) -> Term {
    match (subject, body) {
        (_, body @ (Term::True | Term::Unknown)) | (Term::Subject, body) => body,
        (subject, Term::Subject) => subject,
        (subject, body) => Term::With(Box::new([subject, body])),
    }
}

fn each(list: Term, body: Term) -> Term {
    Term::Each(Box::new([list, body]))
}

pub(super) fn not(term: Term) -> Term {
    if term == Term::Unknown { term } else { Term::Not(Box::new(term)) }
}

fn all(terms: Vec<Term>) -> Term {
    let flatten = |term| if let Term::All(inner) = term { inner } else { vec![term] };
    let terms = terms.into_iter().flat_map(flatten).filter(|term| *term != Term::True);
    match terms.dedup().at_most_one() {
        Ok(term) => term.unwrap_or(Term::True),
        Err(terms) => Term::All(terms.collect()),
    }
}

pub(super) fn any(terms: Vec<Term>) -> Term {
    if terms.contains(&Term::True) {
        return Term::True;
    }
    let flatten = |term| if let Term::Any(inner) = term { inner } else { vec![term] };
    terms.into_iter().flat_map(flatten).dedup().exactly_one().unwrap_or_else(|terms| Term::Any(terms.collect()))
}
