//! Values.

use super::{Parser, Scope};
use crate::{
    Value,
    ast::{At, Expr, ExprKind, Fallible, Piece, Symbol},
    lex::Token,
};

/// What an identifier that is not a local name means.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Global,
    /// Its own spelling, as in a def's name and after a `#`.
    Spelling,
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Fallible<Expr> {
        self.nested(|parser| parser.paste(Mode::Global))
    }

    pub(super) fn name_expr(&mut self) -> Fallible<Expr> {
        self.paste(Mode::Spelling)
    }

    /// `value`, `value...value`, or the older `1-3`.
    pub(super) fn piece(&mut self) -> Fallible<Piece> {
        let first = self.expr()?;
        let (at, token) = (self.at(), self.peek().clone());
        let last = match token {
            Token::Ellipsis | Token::Sign(b'-') => {
                self.next();
                Some(self.expr()?)
            }
            Token::Int(negated @ ..=0) => {
                self.next();
                Some(Expr { at, kind: ExprKind::Constant(Value::Int(negated.wrapping_neg())) })
            }
            _ => None,
        };
        Ok(Piece { first, last })
    }

    fn paste(&mut self, mode: Mode) -> Fallible<Expr> {
        let first = self.suffixed(mode, mode)?;
        if !self.is_at(b'#') {
            return Ok(first);
        }
        let (at, mut parts) = (first.at, vec![first]);
        while self.eat(b'#') && !b":;{".iter().any(|&sign| self.is_at(sign)) {
            parts.push(self.suffixed(Mode::Spelling, mode)?);
        }
        Ok(Expr { at, kind: ExprKind::Paste(parts) })
    }

    /// In the name of a def, which `whole` tells, a brace starts the body and not a range of bits.
    fn suffixed(&mut self, mode: Mode, whole: Mode) -> Fallible<Expr> {
        let (at, depth) = (self.at(), self.depth);
        let mut kind = self.simple(mode)?;
        while self.is_at(b'.') || self.is_at(b'[') || (self.is_at(b'{') && whole == Mode::Global) {
            self.deepen()?;
            let base = Box::new(Expr {
                at,
                kind: if let ExprKind::Word(name) = kind { ExprKind::Global(name) } else { kind },
            });
            kind = match self.next() {
                Token::Sign(b'.') => ExprKind::Access(base, self.name()?),
                Token::Sign(b'{') => ExprKind::BitSlice(base, self.list(b'}', Self::piece)?),
                _ => self.index(base)?,
            };
        }
        self.depth = depth;
        Ok(Expr { at, kind })
    }

    /// One index gives an element. Anything else, even a comma after it, gives a list.
    fn index(&mut self, base: Box<Expr>) -> Fallible<ExprKind> {
        let first = self.piece()?;
        if first.last.is_none() && self.eat(b']') {
            return Ok(ExprKind::Element(base, first.first.into()));
        }
        self.eat(b',');
        Ok(ExprKind::Slice(base, [first].into_iter().chain(self.list(b']', Self::piece)?).collect()))
    }

    fn simple(&mut self, mode: Mode) -> Fallible<ExprKind> {
        let at = self.at();
        let bit = |value: i64, index: usize| Value::Int(value.unbounded_shr(index as u32) & 1);
        Ok(match self.next() {
            Token::Int(value) => ExprKind::Constant(Value::Int(value)),
            Token::Binary(value, width) => {
                ExprKind::Constant(Value::Bits((0..width).map(|index| bit(value, index)).collect()))
            }
            Token::Text(mut text) => {
                while let Token::Text(more) = self.peek() {
                    text = [&*text, more].concat().into();
                    self.next();
                }
                ExprKind::Constant(Value::String(text))
            }
            Token::Sign(b'?') => ExprKind::Constant(Value::Unset),
            Token::Sign(b'{') => ExprKind::Bits(self.list(b'}', Self::expr)?),
            Token::Sign(b'[') => {
                let elements = self.list(b']', Self::expr)?;
                self.is_at(b'<').then(|| self.angled_type()).transpose()?;
                ExprKind::List(elements)
            }
            Token::Sign(b'(') => {
                let operator = self.dag_argument()?;
                ExprKind::Dag([operator].into_iter().chain(self.list(b')', Self::dag_argument)?).collect())
            }
            Token::Bang(name) => self.operator(name, at)?,
            Token::Word(word) if matches!(&*word, "true" | "false") => {
                ExprKind::Constant(Value::Int((&*word == "true").into()))
            }
            Token::Word(class) if self.is_at(b'<') => ExprKind::Instance(self.class_reference(at, &class)?),
            Token::Word(name) => match (self.resolve(&name), mode) {
                (Some(local), _) => local,
                (None, Mode::Global) => ExprKind::Global(name),
                (None, Mode::Spelling) => ExprKind::Word(name),
            },
            _ => return Err(at.fault("Unknown or reserved token when parsing a value")),
        })
    }

    /// `value`, `value:$name` or `$name`.
    fn dag_argument(&mut self) -> Fallible<(Expr, Option<Symbol>)> {
        let is_bare = matches!(self.peek(), Token::Label(_));
        let value = if is_bare { Expr { at: self.at(), kind: ExprKind::Constant(Value::Unset) } } else { self.expr()? };
        if !is_bare && !self.eat(b':') {
            return Ok((value, None));
        }
        let at = self.at();
        if let Token::Label(name) = self.next() {
            Ok((value, Some(name)))
        } else {
            Err(at.fault("expected variable name in dag literal"))
        }
    }

    fn operator(&mut self, name: Symbol, at: At) -> Fallible<ExprKind> {
        let arity =
            crate::evaluate::arity(&name).ok_or_else(|| at.fault(format_args!("unknown operator '!{name}'")))?;
        let ty = self.is_at(b'<').then(|| self.angled_type()).transpose()?;
        self.expect(b'(')?;
        let arguments = match &*name {
            "foreach" | "filter" | "foldl" => return self.iteration(name),
            "cond" => self
                .list(b')', |parser| Ok([parser.expr()?, parser.expect(b':').and_then(|()| parser.expr())?]))?
                .into_iter()
                .flatten()
                .collect(),
            _ => self.list(b')', Self::expr)?,
        };
        if !arity.contains(&arguments.len()) {
            return Err(at.fault(format_args!("wrong number of operands for '!{name}'")));
        }
        Ok(ExprKind::Operator(name, ty, arguments))
    }

    /// `(x, list, body)`, or `(start, list, accumulator, x, body)` for `!foldl`.
    fn iteration(&mut self, name: Symbol) -> Fallible<ExprKind> {
        let declares: &[bool] = if &*name == "foldl" { &[false, false, true, true] } else { &[true, false] };
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for &is_variable in declares {
            if is_variable {
                parameters.push((self.name()?, self.fresh_variable()));
            } else {
                arguments.push(self.expr()?);
            }
            self.expect(b',')?;
        }
        let variables = parameters.iter().map(|&(_, variable)| variable).collect();
        arguments.push(self.scoped(Scope { parameters, ..Scope::default() }, Self::expr)?.0);
        self.expect(b')').map(|()| ExprKind::Iteration(name, variables, arguments))
    }
}
