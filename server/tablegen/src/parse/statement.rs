//! Statements.

use std::sync::Arc;

use super::{Parser, Scope};
use crate::{
    ast::{At, Class, Expr, ExprKind, Fallible, Member, Multiclass, Statement, Type},
    lex::Token,
};

impl Parser<'_> {
    /// `None` for a statement that only declares something.
    pub(super) fn statement(&mut self) -> Fallible<Option<Statement>> {
        let at = self.at();
        let keyword = if let Token::Word(keyword) = self.next() { keyword } else { "".into() };
        Ok(Some(match &*keyword {
            "class" => return self.class().map(|()| None),
            "multiclass" => return self.multiclass().map(|()| None),
            "deftype" => return self.type_alias().map(|()| None),
            "dump" => return self.expr().and_then(|_| self.expect(b';')).map(|()| None),
            "def" => self.def()?,
            "defm" => self.defm()?,
            "defset" => self.defset(at)?,
            "defvar" => self.defvar()?,
            "foreach" => self.foreach()?,
            "if" => self.conditional()?,
            "let" => self.let_statement()?,
            "assert" => self.assertion().map(|(condition, message)| Statement::Assert(condition, message))?,
            _ => return Err(at.fault("expected assert, class, def, defm, defset, dump, foreach, if, or let")),
        }))
    }

    pub(super) fn assertion(&mut self) -> Fallible<(Expr, Expr)> {
        let condition = self.expr()?;
        self.expect(b',')?;
        let message = self.expr()?;
        self.expect(b';').map(|()| (condition, message))
    }

    /// `= value;`
    pub(super) fn initializer(&mut self) -> Fallible<Expr> {
        self.expect(b'=')?;
        let value = self.expr()?;
        self.expect(b';').map(|()| value)
    }

    /// One statement, or several in braces.
    fn block(&mut self, scope: Scope) -> Fallible<Vec<Statement>> {
        self.scoped(scope, Self::statements).map(|(statements, _)| statements)
    }

    fn statements(&mut self) -> Fallible<Vec<Statement>> {
        if !self.eat(b'{') {
            return Ok(self.statement()?.into_iter().collect());
        }
        let mut statements = Vec::new();
        while !self.eat(b'}') {
            statements.extend(self.statement()?);
        }
        Ok(statements)
    }

    fn class(&mut self) -> Fallible<()> {
        let (at, name) = (self.at(), self.name()?);
        let index = *self.class_indices.entry(name.clone()).or_insert(self.classes.len());
        if index == self.classes.len() {
            self.classes.push(Class { name: name.clone(), parameters: Vec::new(), body: Vec::new() });
            self.class_fields.push(Default::default());
        } else if !self.classes[index].parameters.is_empty() || !self.class_fields[index].is_empty() {
            return Err(at.fault(format_args!("Class '{name}' already defined")));
        }
        // A class may instantiate itself, so its parameters are recorded before its body is read.
        let (body, scope) = self.scoped(Scope { is_class: true, ..Scope::default() }, |parser| {
            parser.classes[index].parameters = parser.parameters()?;
            parser.record_body(Some(index))
        })?;
        (self.classes[index].body, self.class_fields[index]) = (body, scope.fields);
        Ok(())
    }

    fn multiclass(&mut self) -> Fallible<()> {
        let (at, name) = (self.at(), self.name()?);
        let prefix = self.fresh_variable();
        let outer = self.prefix.replace(prefix);
        let (multiclass, _) = self.scoped(Scope::default(), |parser| {
            let parameters = parser.parameters()?;
            let mut body = Vec::new();
            if parser.is_at(b':') {
                body.push(parser.defm_parents(at, Expr { at, kind: ExprKind::Variable(prefix) })?);
            }
            if !parser.eat(b';') {
                body.extend(parser.statements()?);
            }
            Ok(Multiclass { prefix, parameters, body })
        })?;
        self.prefix = outer;
        if self.multiclass_indices.insert(name.clone(), self.multiclasses.len()).is_some() {
            return Err(at.fault(format_args!("multiclass '{name}' already defined")));
        }
        self.multiclasses.push(multiclass);
        Ok(())
    }

    fn type_alias(&mut self) -> Fallible<()> {
        let name = self.name()?;
        self.expect(b'=')?;
        let ty = self.ty()?;
        self.type_aliases.insert(name, ty);
        self.expect(b';')
    }

    fn def(&mut self) -> Fallible<Statement> {
        let (at, name) = (self.at(), self.record_name()?);
        let (body, _) = self.scoped(Scope::default(), |parser| parser.record_body(None))?;
        Ok(Statement::Def { at, name, body })
    }

    fn defm(&mut self) -> Fallible<Statement> {
        let (at, name) = (self.at(), self.record_name()?);
        let name = name.unwrap_or_else(|| self.prefixed(Expr { at, kind: ExprKind::FreshName }));
        let statement = self.defm_parents(at, name)?;
        self.expect(b';').map(|()| statement)
    }

    /// `: multiclasses, classes`
    fn defm_parents(&mut self, start: At, name: Expr) -> Fallible<Statement> {
        self.expect(b':')?;
        let (mut multiclasses, mut additions) = (Vec::new(), Vec::new());
        loop {
            let (at, parent) = (self.at(), self.name()?);
            let is_class = !multiclasses.is_empty() && self.class_indices.contains_key(&parent);
            match self.multiclass_indices.get(&parent).filter(|_| !is_class) {
                Some(&index) => {
                    multiclasses.push(self.arguments(at, index, |parser| &parser.multiclasses[index].parameters)?)
                }
                None if multiclasses.is_empty() => {
                    return Err(at.fault(format_args!("Couldn't find multiclass '{parent}'")));
                }
                None => additions.push(Member::Inherit(self.class_reference(at, &parent)?)),
            }
            if !self.eat(b',') {
                additions.extend(self.lets.iter().cloned().map(Member::Let));
                return Ok(Statement::Defm { at: start, name, multiclasses, additions });
            }
        }
    }

    /// In a multiclass, a name that does not mention `NAME` starts with it.
    fn record_name(&mut self) -> Fallible<Option<Expr>> {
        if b":;{".iter().any(|&sign| self.is_at(sign)) {
            return Ok(None);
        }
        self.mentions_prefix = false;
        let name = self.name_expr()?;
        Ok(Some(if self.mentions_prefix { name } else { self.prefixed(name) }))
    }

    fn prefixed(&self, name: Expr) -> Expr {
        let (at, Some(prefix)) = (name.at, self.prefix) else { return name };
        Expr { at, kind: ExprKind::Paste(vec![Expr { at, kind: ExprKind::Variable(prefix) }, name]) }
    }

    fn defset(&mut self, at: At) -> Fallible<Statement> {
        let Type::List(element) = self.ty()? else { return Err(at.fault("expected list type")) };
        let name = self.name()?;
        self.expect(b'=')?;
        Ok(Statement::Defset { at, name, element: Type::clone(&element), body: self.nested(Self::statements)? })
    }

    fn defvar(&mut self) -> Fallible<Statement> {
        let (at, name, value) = (self.at(), self.name()?, self.initializer()?);
        Ok(if self.scopes.is_empty() {
            Statement::Global { name, value }
        } else {
            Statement::Variable(self.declare(name, at)?, value)
        })
    }

    fn foreach(&mut self) -> Fallible<Statement> {
        let (name, variable) = (self.name()?, self.fresh_variable());
        self.expect(b'=')?;
        let at = self.at();
        let pieces = if self.eat(b'{') { self.list(b'}', Self::piece)? } else { vec![self.piece()?] };
        self.expect_keyword("in")?;
        let body = self.block(Scope { parameters: vec![(name, variable)], ..Scope::default() })?;
        Ok(Statement::Foreach(variable, Expr { at, kind: ExprKind::Ranges(pieces) }, body))
    }

    fn conditional(&mut self) -> Fallible<Statement> {
        let condition = self.expr()?;
        self.expect_keyword("then")?;
        let then = self.block(Scope::default())?;
        let otherwise = if self.eat_keyword("else") { self.block(Scope::default())? } else { Vec::new() };
        Ok(Statement::If(condition, then, otherwise))
    }

    fn let_statement(&mut self) -> Fallible<Statement> {
        let outer = self.lets.len();
        loop {
            let item = self.let_item(b'<', b'>')?;
            self.lets.push(Arc::new(item));
            if !self.eat(b',') {
                break;
            }
        }
        self.expect_keyword("in")?;
        let body = self.block(Scope::default())?;
        self.lets.truncate(outer);
        Ok(Statement::Group(body))
    }
}
