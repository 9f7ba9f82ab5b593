//! Comma-separated lists.

use ir::Type;
use smallvec::SmallVec;

use super::{Parse, Parser};

/// A list of types, which is nearly always short.
pub type TypeList = SmallVec<[Type; 4]>;

/// What encloses a list. An optional list may be missing with its brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// No brackets, and at least one element.
    None,
    Paren,
    Square,
    Angle,
    Braces,
    OptionalParen,
    OptionalSquare,
    OptionalAngle,
    OptionalBraces,
}

impl Delimiter {
    /// The opening and the closing bracket; empty for [`Delimiter::None`].
    pub fn brackets(self) -> (&'static str, &'static str) {
        match self {
            Self::None => ("", ""),
            Self::Paren | Self::OptionalParen => ("(", ")"),
            Self::Square | Self::OptionalSquare => ("[", "]"),
            Self::Angle | Self::OptionalAngle => ("<", ">"),
            Self::Braces | Self::OptionalBraces => ("{", "}"),
        }
    }

    /// Reads a list with any parser that wraps a [`Parser`]. `context` ends the message about a missing bracket.
    #[inline]
    pub fn each<'a, P: AsMut<Parser<'a>>>(
        self,
        parser: &mut P,
        context: &str,
        mut element: impl FnMut(&mut P) -> Parse,
    ) -> Parse {
        let (open, close) = self.brackets();
        if self != Self::None {
            let parser = parser.as_mut();
            if !parser.eat(open) {
                let is_required = matches!(self, Self::Paren | Self::Square | Self::Angle | Self::Braces);
                return if is_required {
                    Err(parser.wrong_token(format_args!("expected '{open}'{context}")))
                } else {
                    Ok(())
                };
            }
            if parser.eat(close) {
                return Ok(());
            }
        }
        element(parser)?;
        while parser.as_mut().eat(",") {
            element(parser)?;
        }
        if self == Self::None {
            Ok(())
        } else {
            parser.as_mut().expect_or(close, format_args!("expected '{close}'{context}"))
        }
    }

    /// Reads a list with any parser that wraps a [`Parser`], and returns its elements.
    pub fn collect<'a, P: AsMut<Parser<'a>>, T>(
        self,
        parser: &mut P,
        mut element: impl FnMut(&mut P) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let mut elements = Vec::new();
        self.each(parser, "", |parser| element(parser).map(|element| elements.push(element)))?;
        Ok(elements)
    }
}

impl Parser<'_> {
    /// Reads a list and returns its elements.
    pub fn list<T>(&mut self, delimiter: Delimiter, element: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        delimiter.collect(self, element)
    }

    /// Reads the punctuation `open`, what `read` reads, and the punctuation `close`.
    pub fn between<T>(&mut self, open: &str, read: impl FnOnce(&mut Self) -> Parse<T>, close: &str) -> Parse<T> {
        self.expect(open)?;
        let inner = read(self)?;
        self.expect(close).map(|()| inner)
    }

    /// Reads elements up to and including `close`. The opening bracket has been consumed.
    pub fn list_until(&mut self, close: &str, element: impl FnMut(&mut Self) -> Parse) -> Parse {
        if self.eat(close) {
            return Ok(());
        }
        Delimiter::None.each(self, "", element)?;
        self.expect_or(close, format_args!("expected ',' or '{close}'"))
    }

    /// Reads `type, type, …`: one at least.
    pub fn type_list(&mut self) -> Parse<TypeList> {
        let mut types = TypeList::new();
        Delimiter::None.each(self, "", |parser| parser.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// Reads `(type, …)`, which may be empty.
    pub fn paren_type_list(&mut self) -> Parse<TypeList> {
        self.expect("(")?;
        if self.eat(")") {
            return Ok(TypeList::new());
        }
        let types = self.type_list()?;
        self.expect(")")?;
        Ok(types)
    }

    /// Reads `: type`.
    pub fn colon_type(&mut self) -> Parse<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// Reads `: type, …`.
    pub fn colon_type_list(&mut self) -> Parse<TypeList> {
        self.expect(":")?;
        self.type_list()
    }

    /// Reads `: type, …` if a colon is next.
    pub fn optional_colon_type_list(&mut self) -> Parse<TypeList> {
        if self.eat(":") { self.type_list() } else { Ok(TypeList::new()) }
    }

    /// Reads what follows the arrow of a function type: one type, or a list in parentheses.
    pub fn result_types(&mut self) -> Parse<TypeList> {
        if self.at("(") { self.paren_type_list() } else { Ok(TypeList::from_slice(&[self.ty()?])) }
    }

    /// Reads `-> type` or `-> (type, …)`.
    pub fn arrow_type_list(&mut self) -> Parse<TypeList> {
        self.expect("->")?;
        self.result_types()
    }

    /// Reads `-> type` or `-> (type, …)` if an arrow is next.
    pub fn optional_arrow_type_list(&mut self) -> Parse<TypeList> {
        if self.eat("->") { self.result_types() } else { Ok(TypeList::new()) }
    }

    /// Reads a function type as its inputs and results, without making the type.
    pub fn function_signature(&mut self) -> Parse<(TypeList, TypeList)> {
        if !self.at("(") {
            let start = self.position;
            let ty = self.ty()?;
            let (inputs, results) =
                ty.as_function().ok_or_else(|| self.wrong_type_kind(start, "builtin.function", ty))?;
            return Ok((inputs.into(), results.into()));
        }
        let inputs = self.paren_type_list()?;
        self.expect_or("->", "expected '->' in function type")?;
        Ok((inputs, self.result_types()?))
    }
}
