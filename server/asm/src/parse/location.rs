//! Locations.

use ir::{Attr, Code, Failure, Location};
use itertools::Itertools;

use super::{Delimiter, Parse, Parser};

impl Parser<'_> {
    /// Reads the `loc(…)` after an op or an argument if it is there.
    ///
    /// It may name an alias that is defined further down, which reads as [`Location::Deferred`].
    pub fn optional_location(&mut self) -> Parse<Option<Attr>> {
        if !self.eat_keyword("loc") {
            return Ok(None);
        }
        self.expect_or("(", "expected '(' in location")?;
        let (span, token) = (self.token_span(), self.token());
        let location = match token.strip_prefix('#').filter(|name| !name.is_empty() && !name.contains('.')) {
            Some(name) => {
                let value = self.visible_alias(token).and_then(|alias| alias.value.clone());
                self.skip_token();
                match value {
                    Some(value) if !is_location(&value) => {
                        return Err(Failure::syntax(span, format_args!("expected location, but found '{value}'")));
                    }
                    Some(value) => value,
                    None => Attr::location(Location::Deferred(name.into())),
                }
            }
            None => self.location()?,
        };
        self.expect_or(")", "expected ')' in location")?;
        Ok(Some(location))
    }

    pub(super) fn inline_location(&mut self) -> Parse<Attr> {
        self.skip_token();
        self.expect_or("(", "expected '(' in inline location")?;
        let location = self.location()?;
        self.expect_or(")", "expected ')' in inline location")?;
        Ok(location)
    }

    fn location(&mut self) -> Parse<Attr> {
        if self.peek() == b'#' {
            let start = self.position;
            let attr = self.attr()?;
            if !is_location(&attr) {
                let message = format_args!("expected location attribute, but got{attr}");
                return Err(Failure::syntax(self.span_from(start), message).code(Code::InvalidAttribute));
            }
            return Ok(attr);
        }
        self.nested(|parser| {
            if let Some(name) = parser.optional_bytes()? {
                return parser.named_location(name.into()).map(Attr::location);
            }
            match parser.eat_one_of(&["unknown", "callsite", "fused"]) {
                Some("unknown") => Ok(Attr::location(Location::Unknown)),
                Some("callsite") => parser.call_site(),
                Some(_) => parser.fused_location(),
                None => Err(parser.wrong_token("expected location instance")),
            }
        })
    }

    fn named_location(&mut self, name: Box<[u8]>) -> Parse<Location> {
        if self.eat(":") {
            return self.file_location(name);
        }
        if !self.eat("(") {
            return Ok(Location::Name(name, None));
        }
        let child = self.location()?;
        self.expect_or(")", "expected ')' after child location of NameLoc")?;
        Ok(Location::Name(name, Some(child).filter(|child| !is_unknown(child))))
    }

    fn file_location(&mut self, file: Box<[u8]>) -> Parse<Location> {
        let line = self.coordinate("line")?;
        if !self.eat(":") {
            return Ok(Location::File { file, line, column: None, end: None });
        }
        let column = Some(self.coordinate("column")?);
        if !self.eat_keyword("to") {
            return Ok(Location::File { file, line, column, end: None });
        }
        let end_line = if self.at_integer() { self.coordinate("line")? } else { line };
        self.expect_or(":", "expected either integer or `:` post `to` in FileLineColRange")?;
        Ok(Location::File { file, line, column, end: Some((end_line, self.coordinate("column")?)) })
    }

    fn coordinate(&mut self, what: &str) -> Parse<u32> {
        self.optional_unsigned()
            .ok_or_else(|| self.wrong_token(format_args!("expected integer {what} number in FileLineColRange")))
    }

    fn call_site(&mut self) -> Parse<Attr> {
        self.expect_or("(", "expected '(' in callsite location")?;
        let callee = self.location()?;
        if !self.eat_keyword("at") {
            return Err(self.wrong_token("expected 'at' in callsite location"));
        }
        let caller = self.location()?;
        self.expect_or(")", "expected ')' in callsite location")?;
        Ok(Attr::location(Location::CallSite { callee, caller }))
    }

    fn fused_location(&mut self) -> Parse<Attr> {
        let mut metadata = None;
        if self.eat("<") {
            metadata = Some(self.attr()?);
            self.expect_or(">", "expected '>' after fused location metadata")?;
        }
        let mut parts = Vec::new();
        Delimiter::Square.each(self, " in fused location", |parser| {
            let part = parser.location()?;
            match part.as_location() {
                Some(Location::Unknown) => {}
                Some(Location::Fused { locations, metadata: own }) if *own == metadata => {
                    parts.extend_from_slice(locations)
                }
                _ => parts.push(part),
            }
            Ok(())
        })?;
        let mut locations = parts.into_iter().unique().collect_vec();
        if locations.is_empty() {
            locations.push(Attr::location(Location::Unknown));
        }
        Ok(match &locations[..] {
            [only] if metadata.is_none() => only.clone(),
            _ => Attr::location(Location::Fused { locations: locations.into(), metadata }),
        })
    }
}

/// A dialect may define locations too.
pub(crate) fn is_location(attr: &Attr) -> bool {
    attr.as_location().is_some() || attr.is_opaque() || ods::attr_implements(attr, "IsLocation")
}

fn is_unknown(location: &Attr) -> bool {
    location.as_location() == Some(&Location::Unknown)
}
