//! `!dialect.type` and `#dialect.attribute`, in their full and stripped forms, and uses of aliases.

use std::ops::Range;

use ir::{Attr, AttrKind, Code, Failure, Spelling, Type, TypeKind};
use ods::ParametricDef;

use super::{Parse, Parser};
use crate::parametric::{self, Sort};

/// A dialect's symbol, cut into its parts.
struct Symbol<'a> {
    span: Range<usize>,
    dialect: &'a str,
    /// The mnemonic and the parameters.
    body: Range<usize>,
}

impl<'a> Parser<'a> {
    /// Reads the dialect type called `name`, with or without its `!dialect.mnemonic` prefix.
    pub fn stripped_type(&mut self, name: &str) -> Parse<Type> {
        match self.environment.registry.type_def(name).filter(|_| self.peek() != b'!') {
            Some(def) => Ok(as_type(&self.stripped(Sort::Type, def, None)?)),
            None => self.type_of_kind(name, |ty| ty.is_opaque() || ty.as_named(name).is_some()),
        }
    }

    /// Reads the dialect attribute called `name`, with or without its `#dialect.mnemonic` prefix.
    pub fn stripped_attr(&mut self, name: &str) -> Parse<Attr> {
        match self.environment.registry.attr_def(name).filter(|_| self.peek() != b'#') {
            Some(def) => self.stripped(Sort::Attr, def, None),
            None => self.attr_of_kind(|attr| attr.is_opaque() || attr.as_named(name).is_some()),
        }
    }

    /// Reads what follows the mnemonic of the dialect type called `name`.
    pub fn type_body(&mut self, name: &str) -> Parse<Type> {
        let def = self.environment.registry.type_def(name);
        let def = def.ok_or_else(|| self.error_here(format_args!("unknown type '!{name}'")))?;
        Ok(as_type(&self.stripped(Sort::Type, def, None)?))
    }

    /// Consumes a bracket and everything up to its partner, and returns all that.
    pub fn balanced(&mut self) -> Parse<&'a str> {
        let start = self.position;
        let end = self.balanced_end(start)?;
        self.advance_to(end);
        Ok(&self.text[start..end])
    }

    pub(super) fn dialect_type(&mut self) -> Parse<Type> {
        let Some(symbol) = self.dialect_symbol()? else {
            return Ok(self.alias_use(self.token_span())?.map_or_else(Type::unknown, |value| as_type(&value)));
        };
        Ok(as_type(&self.symbol_value(Sort::Type, &symbol, None)?))
    }

    pub(super) fn dialect_attr(&mut self, given: Option<Type>) -> Parse<Attr> {
        let start = self.position;
        let attr = match self.dialect_symbol()? {
            Some(symbol) => {
                self.advance_to(symbol.span.end);
                let ty = if self.eat(":") { Some(self.ty()?) } else { given };
                let end = self.last_end;
                let attr = self.symbol_value(Sort::Attr, &symbol, ty)?;
                self.seek(end);
                attr
            }
            None => {
                let span = self.token_span();
                self.alias_use(span.clone())?.ok_or_else(|| Failure::syntax(span, "the alias is broken").silenced())?
            }
        };
        match (given, attr.ty()) {
            (Some(given), Some(own)) if given != own && !given.is_unknown() => {
                let message =
                    format_args!("attribute type different than expected: expected '{given}', but got '{own}'");
                Err(Failure::syntax(self.span_from(start), message).code(Code::InvalidAttribute))
            }
            _ => Ok(attr),
        }
    }

    /// Keeps the literal at `span` as it is written.
    #[cold]
    pub(super) fn opaque_literal(&mut self, span: Range<usize>, ty: Option<Type>) -> Attr {
        Attr::new(AttrKind::Opaque(self.spelling(&self.text[span]), ty))
    }

    /// The symbol at the cursor, which stays; `None` for an alias.
    fn dialect_symbol(&mut self) -> Parse<Option<Symbol<'a>>> {
        let token = self.token_span();
        if token.len() == 1 || self.at("#-}") {
            return Err(self.wrong_token("expected attribute value"));
        }
        let name = &self.text[token.start + 1..token.end];
        let has_brackets = self.byte(token.end) == b'<';
        let end = if has_brackets { self.balanced_end(token.end)? } else { token.end };
        let (dialect, body) = match name.split_once('.') {
            Some((dialect, mnemonic)) => (dialect, token.end - mnemonic.len()..end),
            None if has_brackets => (name, token.end + 1..end - 1),
            None => return Ok(None),
        };
        Ok(Some(Symbol { span: token.start..end, dialect, body }))
    }

    /// Consumes `symbol`. A type is returned as a type attribute.
    fn symbol_value(&mut self, sort: Sort, symbol: &Symbol<'a>, ty: Option<Type>) -> Parse<Attr> {
        // An op's name does not prefix the errors in a symbol.
        let op = self.set_custom_op(None);
        self.seek(symbol.body.start);
        let value = self.defined_value(sort, symbol, ty);
        self.set_custom_op(op);
        let value = value?;
        self.seek(symbol.span.end);
        Ok(value.unwrap_or_else(|| self.opaque(sort, symbol.dialect, &self.text[symbol.body.clone()], ty)))
    }

    /// `None` if the symbol's syntax is not known.
    fn defined_value(&mut self, sort: Sort, symbol: &Symbol<'a>, ty: Option<Type>) -> Parse<Option<Attr>> {
        let Some(dialect) = self.environment.registry.dialect(symbol.dialect) else {
            return self.check_unregistered(sort, symbol, ty).map(|()| None);
        };
        let start = self.position;
        let mnemonic = self.optional_keyword();
        let def = mnemonic.and_then(|mnemonic| match sort {
            Sort::Type => dialect.type_def(mnemonic),
            Sort::Attr => dialect.attr_def(mnemonic),
        });
        let Some(def) = def else {
            if self.environment.may_extend(symbol.dialect) {
                return Ok(None);
            }
            let known: Vec<String> = match sort {
                Sort::Type => dialect.type_defs().map(|def| def.mnemonic().into()).collect(),
                Sort::Attr => dialect.attr_defs().map(|def| def.mnemonic().into()).collect(),
            };
            let name = symbol.dialect;
            let message = match (mnemonic, sort) {
                _ if known.is_empty() => format!("dialect '{name}' provides no {} parsing hook", sort.noun()),
                (None, _) => return Err(self.error_here("expected valid keyword")),
                (Some(mnemonic), Sort::Type) => parametric::unknown_type_message(name, mnemonic),
                (Some(mnemonic), Sort::Attr) => format!("unknown attribute `{mnemonic}` in dialect `{name}`"),
            };
            return Err(self.error_from(start, message).one_of(known));
        };
        parametric::parse(self, sort, def, start, ty)
    }

    fn check_unregistered(&self, sort: Sort, symbol: &Symbol<'a>, ty: Option<Type>) -> Parse {
        let (dialect, body) = (symbol.dialect, &self.text[symbol.body.clone()]);
        if !super::is_bare_id(dialect.as_bytes()) {
            return Err(Failure::syntax(symbol.span.clone(), format_args!("invalid dialect namespace '{dialect}'")));
        }
        if self.environment.allow_unregistered {
            return Ok(());
        }
        let subject = match sort {
            Sort::Type => format!("`!{dialect}<\"{body}\">` type"),
            Sort::Attr => format!("#{dialect}<\"{body}\"> : '{}' attribute", ty.unwrap_or_else(Type::none)),
        };
        let message = format_args!(
            "{subject} created with unregistered dialect. If this is intended, please use --allow-unregistered-dialect"
        );
        Err(Failure::syntax(symbol.span.clone(), message).code(Code::UnknownDialect))
    }

    fn stripped(&mut self, sort: Sort, def: &'static ParametricDef, ty: Option<Type>) -> Parse<Attr> {
        let start = self.position;
        if let Some(value) = self.nested(|parser| parametric::parse(parser, sort, def, start, ty))? {
            return Ok(value);
        }
        let body = if self.at("<") { self.balanced()? } else { "" };
        Ok(self.opaque(sort, def.dialect(), &format!("{}{body}", def.mnemonic()), ty))
    }

    fn opaque(&mut self, sort: Sort, dialect: &str, body: &str, ty: Option<Type>) -> Attr {
        let (open, close) = if parametric::has_pretty_form(body) { (".", "") } else { ("<", ">") };
        let mut spelled = |sigil: &str| self.spelling(&[sigil, dialect, open, body, close].concat());
        match sort {
            Sort::Type => Attr::of_type(Type::new(TypeKind::Opaque(spelled("!")))),
            Sort::Attr => Attr::new(AttrKind::Opaque(spelled("#"), ty.filter(|&ty| ty != Type::none()))),
        }
    }

    /// Takes the aliases out of text that is not understood.
    fn spelling(&mut self, written: &str) -> Spelling {
        let (mut text, mut aliases, mut done) = (String::new(), Vec::new(), 0);
        for span in syntax::alias_names(written) {
            let name = &written[span.clone()];
            self.contextual_reads += 1;
            if let Some(value) = self.visible_alias(name).and_then(|alias| alias.value.clone()) {
                text += &written[done..span.start];
                aliases.push((text.len(), value));
                done = span.end;
            }
        }
        Spelling { text: (text + &written[done..]).into(), aliases: aliases.into() }
    }

    fn balanced_end(&mut self, start: usize) -> Parse<usize> {
        let mut offset = start;
        let end = self.pass_brackets(&mut offset).map(|()| self.text.ceil_char_boundary(offset));
        // An edit to what was looked at may change the outcome, although the parser has not moved.
        self.furthest = self.furthest.max(offset + 1);
        end
    }

    fn pass_brackets(&self, offset: &mut usize) -> Parse {
        let (start, mut open) = (*offset, smallvec::SmallVec::<[u8; 16]>::new());
        loop {
            let byte = self.byte(*offset);
            let closes = match byte {
                b'<' | b'[' | b'(' | b'{' => {
                    open.push(byte);
                    None
                }
                b'-' if self.byte(*offset + 1) == b'>' => {
                    *offset += 1;
                    None
                }
                b'"' => {
                    let (quote, end) = (*offset, self.string_end(*offset));
                    *offset = end.unwrap_or_else(|(end, _)| end + 1) - 1;
                    end.map_err(|(end, message)| Failure::syntax(quote..end, message))?;
                    None
                }
                b'>' => Some(b'<'),
                b']' => Some(b'['),
                b')' => Some(b'('),
                b'}' => Some(b'{'),
                0 => Some(0),
                _ => None,
            };
            *offset += 1;
            if let Some(partner) = closes {
                let innermost = open.pop().unwrap_or(b'<');
                if innermost != partner {
                    let message =
                        format_args!("unbalanced '{}' character in pretty dialect name", char::from(innermost));
                    return Err(Failure::syntax(start..self.text.ceil_char_boundary(start + 1), message));
                }
            }
            if open.is_empty() {
                return Ok(());
            }
        }
    }
}

fn as_type(value: &Attr) -> Type {
    value.as_type().unwrap_or_else(Type::unknown)
}
