//! What classes and defs are made of: template arguments, parents and bodies.

use std::sync::Arc;

use super::Parser;
use crate::{
    Value,
    ast::{At, Expr, ExprKind, Fallible, Let, Member, Parameter, Reference, Symbol},
    lex::Token,
};

impl Parser<'_> {
    /// `<type name = default, …>`, if it is there.
    pub(super) fn parameters(&mut self) -> Fallible<Vec<Parameter>> {
        if !self.eat(b'<') {
            return Ok(Vec::new());
        }
        self.list(b'>', |parser| {
            let (ty, name, variable) = (parser.ty()?, parser.name()?, parser.fresh_variable());
            let default = parser.eat(b'=').then(|| parser.expr()).transpose()?;
            parser.scope().parameters.push((name.clone(), variable));
            Ok(Parameter { name, variable, ty, default })
        })
    }

    /// The parents, the enclosing `let`s and the body of a def, or of the class `own`.
    pub(super) fn record_body(&mut self, own: Option<usize>) -> Fallible<Vec<Member>> {
        let mut members = Vec::new();
        while self.eat(if members.is_empty() { b':' } else { b',' }) {
            let (at, name) = (self.at(), self.name()?);
            let parent = self.class_reference(at, &name)?;
            if Some(parent.index) == own {
                return Err(at.fault(format_args!("Class '{name}' cannot inherit from itself")));
            }
            let fields = self.class_fields[parent.index].clone();
            self.scope().fields.extend(fields);
            members.push(Member::Inherit(parent));
        }
        members.extend(self.lets.iter().cloned().map(Member::Let));
        if self.eat(b';') {
            return Ok(members);
        }
        self.expect(b'{')?;
        while !self.eat(b'}') {
            members.extend(self.member()?);
        }
        Ok(members)
    }

    pub(super) fn class_reference(&mut self, at: At, name: &Symbol) -> Fallible<Reference> {
        let index =
            *self.class_indices.get(name).ok_or_else(|| at.fault(format_args!("Couldn't find class '{name}'")))?;
        self.arguments(at, index, |parser| &parser.classes[index].parameters)
    }

    /// `<value, name = value, …>`, which may be left out.
    pub(super) fn arguments(
        &mut self,
        at: At,
        index: usize,
        parameters: impl Fn(&Self) -> &Vec<Parameter>,
    ) -> Fallible<Reference> {
        let written = if self.eat(b'<') { self.list(b'>', Self::argument)? } else { Vec::new() };
        let parameters = parameters(self);
        let mut arguments: Vec<_> = parameters.iter().map(|_| None).collect();
        for (position, (name, value)) in written.into_iter().enumerate() {
            let position = match &name {
                Some(name) => parameters.iter().position(|parameter| parameter.name == *name),
                None => Some(position),
            };
            match (position.and_then(|position| arguments.get_mut(position)), name) {
                (Some(slot @ None), _) => *slot = Some(value),
                (Some(_), _) => return Err(value.at.fault("We can only specify the template argument once")),
                (None, Some(name)) => return Err(value.at.fault(format_args!("Argument '{name}' doesn't exist"))),
                (None, None) => {
                    return Err(value.at.fault(format_args!("Too many template arguments: {}", parameters.len() + 1)));
                }
            }
        }
        match parameters
            .iter()
            .zip(&arguments)
            .find(|(parameter, argument)| argument.is_none() && parameter.default.is_none())
        {
            Some((missing, _)) => {
                Err(at.fault(format_args!("value not specified for template argument '{}'", missing.name)))
            }
            None => Ok(Reference { at, index, arguments }),
        }
    }

    /// `name{bits} = value`, with the bits between `open` and `close`.
    pub(super) fn let_item(&mut self, open: u8, close: u8) -> Fallible<Let> {
        let (at, name) = (self.at(), self.name()?);
        let bits = self.eat(open).then(|| self.list(close, Self::piece)).transpose()?;
        self.expect(b'=')?;
        Ok(Let { at, name, bits, value: self.expr()? })
    }

    fn argument(&mut self) -> Fallible<(Option<Symbol>, Expr)> {
        let is_named = matches!(self.tokens, [(Token::Word(_), _), (Token::Sign(b'='), _), ..]);
        let name = is_named.then(|| self.name()).transpose()?;
        self.eat(b'=');
        Ok((name, self.expr()?))
    }

    fn member(&mut self) -> Fallible<Option<Member>> {
        Ok(Some(if self.eat_keyword("let") {
            let item = self.let_item(b'{', b'}')?;
            self.expect(b';')?;
            if !self.scope().fields.contains(&item.name) {
                return Err(item.at.fault(format_args!("Value '{}' unknown!", item.name)));
            }
            Member::Let(Arc::new(item))
        } else if self.eat_keyword("defvar") {
            let (at, name, value) = (self.at(), self.name()?, self.initializer()?);
            Member::Variable(self.declare(name, at)?, value)
        } else if self.eat_keyword("assert") {
            self.assertion().map(|(condition, message)| Member::Assert(condition, message))?
        } else if self.eat_keyword("dump") {
            return self.expr().and_then(|_| self.expect(b';')).map(|()| None);
        } else {
            let may_be_unresolved = self.eat_keyword("field");
            let (ty, at, name) = (self.ty()?, self.at(), self.name()?);
            let unset = Expr { at, kind: ExprKind::Constant(Value::Unset) };
            let value = if self.eat(b';') { unset } else { self.initializer()? };
            self.scope().fields.insert(name.clone());
            Member::Field { name, ty, value, may_be_unresolved }
        }))
    }
}
