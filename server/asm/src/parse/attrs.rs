//! Builtin attributes and attribute dictionaries.

use ir::{Attr, AttrKind, Attrs, Code, DYNAMIC, Failure, FloatKind, Name, Type};
use rustc_hash::FxHashSet;

use super::types::is_foreign_number;
use super::{Delimiter, Parse, Parser};

impl Parser<'_> {
    /// Reads an attribute.
    pub fn attr(&mut self) -> Parse<Attr> {
        self.attr_with(None)
    }

    /// Reads an attribute whose type is known, and so not written. Plain strings have the type `none`.
    pub fn attr_of_type(&mut self, ty: Type) -> Parse<Attr> {
        self.attr_with(Some(ty))
    }

    /// Reads an attribute, which has the type `ty` if that is given.
    pub fn attr_with(&mut self, ty: Option<Type>) -> Parse<Attr> {
        match self.peek() {
            b'0'..=b'9' | b'-' if self.at_number() => self.number_attr(ty),
            b'"' => self.string_attr(ty),
            b'@' => self.symbol_ref(),
            b'#' => self.nested(|parser| parser.dialect_attr(ty)),
            _ => self.nested(|parser| parser.compound_attr(ty)),
        }
    }

    /// Whether an attribute is next. As in MLIR, `array`, `distinct` and `strided` do not count.
    pub fn at_attr(&self) -> bool {
        matches!(self.peek(), b'"' | b'@' | b'#' | b'[')
            || self.at("{")
            || self.at_number()
            || matches!(
                self.peek_keyword(),
                Some(
                    "affine_map"
                        | "affine_set"
                        | "dense"
                        | "dense_resource"
                        | "false"
                        | "loc"
                        | "sparse"
                        | "true"
                        | "unit"
                )
            )
            || self.at_type()
    }

    /// Reads an attribute if one is next.
    pub fn optional_attr(&mut self) -> Parse<Option<Attr>> {
        self.at_attr().then(|| self.attr()).transpose()
    }

    /// Reads an attribute that `accept` holds for.
    pub fn attr_of_kind(&mut self, accept: impl FnOnce(&Attr) -> bool) -> Parse<Attr> {
        let start = self.position;
        let attr = self.attr()?;
        if accept(&attr) { Ok(attr) } else { Err(self.error_from(start, "invalid kind of attribute specified")) }
    }

    /// Reads `{name = attribute, …}`.
    pub fn dictionary(&mut self) -> Parse<Attrs> {
        let mut entries: smallvec::SmallVec<[(Name, Attr); 8]> = smallvec::SmallVec::new();
        let mut many_names = FxHashSet::default();
        Delimiter::Braces.each(self, " in attribute dictionary", |parser| {
            let start = parser.position;
            let name =
                parser.optional_keyword_or_string()?.ok_or_else(|| parser.wrong_token("expected attribute name"))?;
            if name.is_empty() {
                return Err(Failure::syntax(parser.span_from(start), "expected valid attribute name"));
            }
            let name = Name::new(&name);
            let is_among_first = entries.iter().take(16).any(|(known, _)| *known == name);
            if is_among_first || (entries.len() >= 16 && !many_names.insert(name)) {
                let message = format_args!("duplicate key '{name}' in dictionary attribute");
                return Err(Failure::syntax(parser.span_from(start), message));
            }
            entries.push((name, if parser.eat("=") { parser.attr()? } else { Attr::unit() }));
            Ok(())
        })?;
        entries.sort_unstable_by_key(|(name, _)| *name);
        Ok(entries.into_iter().collect())
    }

    /// Reads a dictionary if one is next.
    #[inline]
    pub fn optional_dictionary(&mut self) -> Parse<Attrs> {
        if self.at("{") { self.dictionary() } else { Ok(Attrs::new()) }
    }

    /// Reads `@name` or `@outer::@inner`.
    pub fn symbol_ref(&mut self) -> Parse<Attr> {
        let mut path = vec![self.symbol_name()?.into()];
        while self.at(":") && self.attempt(|parser| (parser.eat(":") && parser.eat(":")).then_some(())).is_some() {
            let name = self.optional_symbol_name()?;
            path.push(name.ok_or_else(|| self.unexpected("expected nested symbol reference identifier"))?.into());
        }
        Ok(Attr::new(AttrKind::SymbolRef(path.into())))
    }

    fn compound_attr(&mut self, ty: Option<Type>) -> Parse<Attr> {
        if self.eat("[") {
            let mut elements = Vec::new();
            self.list_until("]", |parser| parser.attr().map(|element| elements.push(element)))?;
            return Ok(Attr::array(elements));
        }
        if self.at("{") {
            return self.dictionary().map(Attr::dictionary);
        }
        if let Some(value) = self.optional_bool() {
            return Ok(Attr::bool(value));
        }
        match self.peek_keyword().unwrap_or_default() {
            "array" => self.dense_array(),
            "dense" => self.dense(ty),
            "dense_resource" => self.dense_resource(ty),
            "sparse" => self.sparse(ty),
            "affine_map" | "affine_set" => self.affine_attr(),
            "strided" => self.strided(),
            "distinct" => self.distinct(ty),
            "loc" => self.inline_location(),
            "unit" => {
                self.skip_token();
                Ok(Attr::unit())
            }
            _ => self.optional_type()?.map(Attr::of_type).ok_or_else(|| self.wrong_token("expected attribute value")),
        }
    }

    /// The given type, or else the one that is written after a colon.
    fn given_or_written_type(&mut self, given: Option<Type>) -> Parse<Option<Type>> {
        if given.is_none() && self.eat(":") { self.ty().map(Some) } else { Ok(given) }
    }

    fn string_attr(&mut self, ty: Option<Type>) -> Parse<Attr> {
        let bytes = self.optional_bytes()?.unwrap_or_default();
        let ty = self.given_or_written_type(ty)?.filter(|&ty| ty != Type::none());
        Ok(Attr::new(AttrKind::String(bytes.into(), ty)))
    }

    fn number_attr(&mut self, ty: Option<Type>) -> Parse<Attr> {
        let start = self.position;
        let is_negative = self.eat("-");
        let number = self.number(is_negative);
        let number = number.ok_or_else(|| self.wrong_token("expected constant integer or floating point value"))?;
        let default = || if number.is_float { Type::float(FloatKind::F64) } else { Type::int(64) };
        let ty = self.given_or_written_type(ty)?.unwrap_or_else(default);
        if let Some(kind) = ty.float_kind() {
            return number.to_float(kind).map(Attr::float);
        }
        if !ty.is_int_or_index() && is_foreign_number(ty) {
            return Ok(self.opaque_literal(start..number.span().end, Some(ty)));
        }
        let fail = |message| {
            let failure = Failure::syntax(number.span(), message).code(Code::InvalidAttribute);
            if ty.is_unknown() { failure.silenced() } else { failure }
        };
        if number.is_float {
            // MLIR reports this at whatever follows the attribute, which matters where that is on another line.
            let failure = fail("floating point value not valid for specified type");
            let is_last_of_line = self.text[number.start..self.position].contains('\n');
            return Err(if is_last_of_line { failure.at(self.unexpected("").fault.clone()) } else { failure });
        }
        if !ty.is_int_or_index() {
            return Err(fail("integer literal not valid for specified type"));
        }
        if is_negative && ty.is_unsigned_integer() {
            return Err(fail("negative integer literal not valid for unsigned integer type"));
        }
        let value = number.to_int(ty).ok_or_else(|| fail("integer constant out of range for attribute"))?;
        Ok(Attr::integer(value, ty))
    }

    fn strided(&mut self) -> Parse<Attr> {
        self.skip_token();
        self.expect_or("<", "expected '<' after 'strided'")?;
        self.expect("[")?;
        let strides = if self.at("]") { Vec::new() } else { self.list(Delimiter::None, Self::stride)? };
        self.expect("]")?;
        let mut offset = 0;
        if !self.eat(">") {
            self.expect(",")?;
            if !self.eat_keyword("offset") {
                return Err(self.wrong_token("expected 'offset' after comma"));
            }
            self.expect_or(":", "expected ':' after 'offset'")?;
            offset = self.stride()?;
            self.expect(">")?;
        }
        Ok(Attr::new(AttrKind::Strided { offset, strides: strides.into() }))
    }

    fn stride(&mut self) -> Parse<i64> {
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        let sign = if self.eat("-") { -1 } else { 1 };
        let magnitude = self.optional_unsigned::<i64>();
        Ok(sign * magnitude.ok_or_else(|| self.unexpected("expected a 64-bit signed integer or '?'"))?)
    }

    fn distinct(&mut self, ty: Option<Type>) -> Parse<Attr> {
        let start = self.position;
        self.skip_token();
        self.expect_or("[", "expected '[' after 'distinct'")?;
        if !self.at_integer() {
            return Err(self.wrong_token("expected distinct ID"));
        }
        let id: u64 = self.optional_unsigned().ok_or_else(|| self.unexpected("expected an unsigned 64-bit integer"))?;
        self.expect_or("]", "expected ']' to close distinct ID")?;
        self.expect_or("<", "expected '<' after distinct ID")?;
        let referenced = if self.at(">") { Attr::unit() } else { self.attr_with(ty)? };
        self.expect_or(">", "expected '>' to close distinct attribute")?;
        if let Some(previous) = self.redefinition(&Attr::i64(id as i64), referenced.clone()) {
            let message = format_args!("referenced attribute does not match previous definition: {previous}");
            return Err(Failure::syntax(self.span_from(start), message).code(Code::InvalidAttribute));
        }
        Ok(Attr::new(AttrKind::Distinct(id, referenced)))
    }
}
