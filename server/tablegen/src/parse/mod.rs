//! Parses tokens, and resolves each name as TableGen does: by what has been declared at that point.

mod expr;
mod record;
mod statement;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    MAX_DEPTH,
    ast::{At, Class, ExprKind, Fallible, Let, Multiclass, Program, Symbol, Type, Variable},
    lex::Token,
};

pub fn program(tokens: &[(Token, At)]) -> Fallible<Program> {
    let mut parser = Parser { tokens, ..Parser::default() };
    let mut statements = Vec::new();
    while *parser.peek() != Token::End {
        statements.extend(parser.statement()?);
    }
    Ok(Program { classes: parser.classes, multiclasses: parser.multiclasses, statements })
}

#[derive(Default)]
struct Parser<'t> {
    /// Those that are left. The last is [`Token::End`], and is never consumed.
    tokens: &'t [(Token, At)],
    depth: usize,
    classes: Vec<Class>,
    /// For each class, its fields, inherited ones included.
    class_fields: Vec<FxHashSet<Symbol>>,
    class_indices: FxHashMap<Symbol, usize>,
    multiclasses: Vec<Multiclass>,
    multiclass_indices: FxHashMap<Symbol, usize>,
    type_aliases: FxHashMap<Symbol, Type>,
    scopes: Vec<Scope>,
    /// The `let`s around the current statement, outermost first.
    lets: Vec<Arc<Let>>,
    variables: u32,
    /// The variable that holds `NAME` in the current multiclass.
    prefix: Option<Variable>,
    mentions_prefix: bool,
}

/// Within one scope, variables hide fields, and fields hide template arguments.
#[derive(Default)]
struct Scope {
    variables: Vec<(Symbol, Variable)>,
    fields: FxHashSet<Symbol>,
    parameters: Vec<(Symbol, Variable)>,
    is_class: bool,
}

impl Parser<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[0].0
    }

    fn at(&self) -> At {
        self.tokens[0].1
    }

    fn next(&mut self) -> Token {
        let token = self.peek().clone();
        self.tokens = &self.tokens[usize::from(self.tokens.len() > 1)..];
        token
    }

    fn is_at(&self, sign: u8) -> bool {
        *self.peek() == Token::Sign(sign)
    }

    fn eat(&mut self, sign: u8) -> bool {
        self.is_at(sign) && self.next() != Token::End
    }

    fn expect(&mut self, sign: u8) -> Fallible<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.at().fault(format_args!("expected '{}'", char::from(sign)))) }
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        matches!(self.peek(), Token::Word(word) if **word == *keyword) && self.next() != Token::End
    }

    fn expect_keyword(&mut self, keyword: &str) -> Fallible<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.at().fault(format_args!("expected '{keyword}'"))) }
    }

    fn name(&mut self) -> Fallible<Symbol> {
        let at = self.at();
        if let Token::Word(name) = self.next() { Ok(name) } else { Err(at.fault("expected a name")) }
    }

    /// Elements separated by commas, up to and including `close`. A comma may end them.
    fn list<T>(&mut self, close: u8, mut element: impl FnMut(&mut Self) -> Fallible<T>) -> Fallible<Vec<T>> {
        let mut elements = Vec::new();
        while !self.eat(close) {
            elements.push(element(self)?);
            if !self.eat(b',') {
                self.expect(close)?;
                break;
            }
        }
        Ok(elements)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        self.deepen()?;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn deepen(&mut self) -> Fallible<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(self.at().fault(format_args!("nesting is deeper than the limit of {MAX_DEPTH} levels")))
        } else {
            Ok(())
        }
    }

    fn scoped<T>(&mut self, scope: Scope, parse: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<(T, Scope)> {
        self.scopes.push(scope);
        let parsed = self.nested(parse)?;
        Ok((parsed, self.scopes.pop().unwrap_or_default()))
    }

    /// The innermost scope, of which there is one.
    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("a scope is open")
    }

    fn fresh_variable(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables)
    }

    fn declare(&mut self, name: Symbol, at: At) -> Fallible<Variable> {
        let variable = self.fresh_variable();
        if self.scope().variables.iter().any(|(own, _)| *own == name) {
            return Err(at.fault("local variable of this name already exists"));
        }
        self.scope().variables.push((name, variable));
        Ok(variable)
    }

    /// What a name means, unless it is a global.
    fn resolve(&mut self, name: &Symbol) -> Option<ExprKind> {
        let find = |declared: &[(Symbol, Variable)]| {
            declared.iter().find(|(own, _)| own == name).map(|&(_, it)| ExprKind::Variable(it))
        };
        let found = self.scopes.iter().rev().find_map(|scope| {
            let field = || scope.fields.contains(name).then(|| ExprKind::Field(name.clone()));
            let own_name = || (scope.is_class && &**name == "NAME").then_some(ExprKind::OwnName);
            find(&scope.variables).or_else(field).or_else(|| find(&scope.parameters)).or_else(own_name)
        });
        found.or_else(|| {
            let prefix = self.prefix.filter(|_| &**name == "NAME")?;
            self.mentions_prefix = true;
            Some(ExprKind::Variable(prefix))
        })
    }

    fn ty(&mut self) -> Fallible<Type> {
        let (at, name) = (self.at(), self.name()?);
        Ok(match &*name {
            "bit" => Type::Bit,
            "int" => Type::Int,
            "string" | "code" => Type::String,
            "dag" => Type::Dag,
            "bits" => {
                self.expect(b'<')?;
                let Token::Int(width @ 0..=0xFFFF) = self.next() else {
                    return Err(at.fault("expected a width in bits<n> type"));
                };
                self.expect(b'>')?;
                Type::Bits(width as usize)
            }
            "list" => Type::List(self.angled_type()?.into()),
            _ if self.class_indices.contains_key(&name) => Type::Class(name),
            _ => self
                .type_aliases
                .get(&name)
                .cloned()
                .ok_or_else(|| at.fault(format_args!("unknown class name '{name}'")))?,
        })
    }

    fn angled_type(&mut self) -> Fallible<Type> {
        self.expect(b'<')?;
        let ty = self.nested(Self::ty)?;
        self.expect(b'>').map(|()| ty)
    }
}
