//! Parses the C++ expressions that TableGen records hold. What is beyond it becomes [`Expr::Unparsed`].

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr<'a> {
    Unparsed,
    Int(i64),
    Text(&'a str),
    Path(Path<'a>),
    /// `{a, b}`.
    List(Vec<Expr<'a>>),
    Call(Box<Expr<'a>>, Vec<Expr<'a>>),
    /// `object.method(arguments)`, with the object as the first argument.
    Method(Path<'a>, Vec<Expr<'a>>),
    Field(&'a str),
    /// An operator with its operands. Indexing is `[`.
    Operator(&'a str, Vec<Expr<'a>>),
    /// `[](T parameter) { return body; }`.
    Lambda(&'a str, Box<Expr<'a>>),
}

/// `a::b<template>`. A name may start with `$`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Path<'a> {
    pub name: &'a str,
    pub template: &'a str,
}

/// From the loosest to the tightest.
const BINARY: [&[&str]; 8] =
    [&["||"], &["&&"], &["|"], &["&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
const MAX_DEPTH: usize = 100;

pub(super) fn parse(text: &str) -> Expr<'_> {
    Parser { rest: text.trim_end().trim_end_matches(';'), depth: 0 }.whole()
}

impl<'a> Expr<'a> {
    /// The function and arguments of a plain call.
    pub(super) fn as_call(&self) -> Option<(Path<'a>, &[Expr<'a>])> {
        let Expr::Call(callee, arguments) = self else { return None };
        if let Expr::Path(path) = **callee { Some((path, arguments)) } else { None }
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn whole(mut self) -> Expr<'a> {
        self.expression().filter(|_| self.peek().is_empty()).unwrap_or(Expr::Unparsed)
    }

    fn peek(&mut self) -> &'a str {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.get(..2) {
                Some("/*") => "*/",
                Some("//") => "\n",
                _ => return self.rest,
            };
            self.rest = self.rest.split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_doubled = |rest: &str| matches!(token, "|" | "&") && rest.starts_with(token);
        let rest = self.peek().strip_prefix(token).filter(|rest| !is_doubled(rest));
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// The text up to the bracket that closes one just read.
    fn take_balanced(&mut self, open: char, close: char) -> Option<&'a str> {
        let mut depth = 1;
        let end = self.rest.find(|c| {
            depth += i32::from(c == open) - i32::from(c == close);
            depth == 0
        })?;
        let inside = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        Some(inside)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth < MAX_DEPTH { parse(self) } else { None };
        self.depth -= 1;
        result
    }

    fn expression(&mut self) -> Option<Expr<'a>> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.eat("?") {
                return Some(condition);
            }
            let then = parser.expression()?;
            parser.expect(":")?;
            Some(Expr::Operator("?", vec![condition, then, parser.expression()?]))
        })
    }

    fn binary(&mut self, level: usize) -> Option<Expr<'a>> {
        let Some(operators) = BINARY.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator)) {
            let right = self.binary(level + 1)?;
            match &mut left {
                Expr::Operator(own @ ("&&" | "||"), operands) if *own == operator => operands.push(right),
                _ => left = Expr::Operator(operator, vec![left, right]),
            }
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr<'a>> {
        let Some(operator) = ["!", "-", "~"].into_iter().find(|operator| self.eat(operator)) else {
            return self.postfix();
        };
        Some(match (operator, self.nested(Self::unary)?) {
            ("-", Expr::Int(value)) => Expr::Int(value.wrapping_neg()),
            ("~", Expr::Int(value)) => Expr::Int(!value),
            (_, operand) => Expr::Operator(operator, vec![operand]),
        })
    }

    fn postfix(&mut self) -> Option<Expr<'a>> {
        let mut expr = self.primary()?;
        for _ in 0..MAX_DEPTH {
            expr = if self.eat("(") {
                Expr::Call(Box::new(expr), self.list(")")?)
            } else if self.eat("[") {
                Expr::Operator("[", [expr].into_iter().chain(self.list("]")?).collect())
            } else if self.eat(".") || self.eat("->") {
                let member = self.path()?;
                if self.eat("(") {
                    Expr::Method(member, [expr].into_iter().chain(self.list(")")?).collect())
                } else {
                    Expr::Field(member.name)
                }
            } else if matches!(expr, Expr::Path(_)) && self.eat("{") {
                Expr::Call(Box::new(expr), vec![Expr::List(self.list("}")?)])
            } else {
                return Some(expr);
            };
        }
        None
    }

    fn primary(&mut self) -> Option<Expr<'a>> {
        if self.eat("(") {
            // One fragment that is not understood leaves those around it alone.
            Some(Parser { rest: self.take_balanced('(', ')')?, depth: self.depth }.whole())
        } else if self.eat("{") {
            self.list("}").map(Expr::List)
        } else if self.eat("[") {
            self.lambda()
        } else if self.eat("\"") {
            let text = self.take_while(|c| c != '"');
            self.expect("\"").map(|()| Expr::Text(text))
        } else if self.peek().starts_with(|c: char| c.is_ascii_digit()) {
            let digits =
                self.take_while(|c| c.is_ascii_alphanumeric() || c == '.').trim_end_matches(['u', 'U', 'l', 'L']);
            let value = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
            value.ok().map(|value| Expr::Int(value as i64))
        } else {
            self.path().map(Expr::Path)
        }
    }

    fn path(&mut self) -> Option<Path<'a>> {
        let start = self.peek();
        loop {
            self.take_while(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$');
            let Some(rest) = self.rest.strip_prefix("::") else { break };
            self.rest = rest;
        }
        let name = Some(&start[..start.len() - self.rest.len()]).filter(|name| !name.is_empty())?;
        // A comparison has a space before its `<`, and a template has none.
        let template = if self.rest.starts_with('<') && self.eat("<") { self.take_balanced('<', '>')? } else { "" };
        Some(Path { name, template: template.trim() })
    }

    fn list(&mut self, close: &str) -> Option<Vec<Expr<'a>>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(self.expression()?);
        }
        Some(items)
    }

    fn lambda(&mut self) -> Option<Expr<'a>> {
        self.take_balanced('[', ']')?;
        let parameters = if self.eat("(") { self.take_balanced('(', ')')? } else { "" };
        self.take_while(|c| c != '{');
        self.expect("{")?;
        let mut body = Parser { rest: self.take_balanced('{', '}')?, depth: self.depth };
        let returned = body.expect("return").and_then(|()| body.expression());
        let name = parameters.trim().rsplit([' ', '&', '*']).next()?;
        Some(match returned.filter(|_| body.eat(";") && body.peek().is_empty() && !parameters.contains(',')) {
            Some(returned) => Expr::Lambda(name, Box::new(returned)),
            None => Expr::Unparsed,
        })
    }
}
