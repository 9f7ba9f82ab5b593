//! What a text is read against: definitions, options and aliases.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use ir::{Attr, Cancellation, Code, Failure};
use ods::Registry;
use rustc_hash::FxHashMap;

use super::{Directives, Parse, Parser, too_deep};
use crate::print::ExistingAliases;

/// The definitions and options with which a unit is read, and its aliases.
#[derive(Clone)]
pub struct Environment {
    pub registry: &'static Registry,
    /// Whether dialects without definitions are accepted.
    pub allow_unregistered: bool,
    /// By name, with the `#` or `!`.
    pub aliases: FxHashMap<Box<str>, Alias>,
    pub directives: Directives,
    pub cancellation: Cancellation,
    /// Worked out when something is first printed with the aliases.
    pub(crate) aliases_by_value: OnceLock<Arc<ExistingAliases>>,
}

/// The definition of `#name` or `!name`.
#[derive(Clone, Debug, PartialEq)]
pub struct Alias {
    /// The index of its definition among the directives.
    pub directive: usize,
    /// A type alias holds a type attribute. `None` if the definition is broken.
    pub value: Option<Attr>,
}

impl Environment {
    /// An environment without aliases.
    pub fn new(registry: &'static Registry, allow_unregistered: bool) -> Self {
        let (aliases, directives, cancellation, aliases_by_value) = Default::default();
        Self { registry, allow_unregistered, aliases, directives, cancellation, aliases_by_value }
    }

    /// Where an alias's definition starts in its unit.
    pub fn offset_of(&self, alias: &Alias) -> usize {
        self.directives.get(alias.directive).map_or(0, |span| span.start)
    }

    /// The same definitions and options, for another text.
    pub fn without_aliases(&self) -> Self {
        Self { cancellation: self.cancellation.clone(), ..Self::new(self.registry, self.allow_unregistered) }
    }

    /// Whether a name may be missing from a known dialect because another project adds to that dialect.
    pub(crate) fn may_extend(&self, dialect: &str) -> bool {
        self.allow_unregistered && matches!(dialect, "transform" | "amdgpu" | "nvgpu")
    }
}

impl Parser<'_> {
    /// Reads `#name = attribute` or `!name = type` without recording it.
    pub fn alias_definition(&mut self) -> Parse<Attr> {
        let (span, token) = (self.token_span(), self.token());
        let (kind, name) = match token.split_at_checked(1) {
            Some(("#", name)) if !name.is_empty() => ("attribute", name),
            Some(("!", name)) if !name.is_empty() => ("type", name),
            _ => return Err(self.unexpected("expected an alias definition")),
        };
        if self.visible_alias(token).is_some() {
            return Err(self
                .unexpected(format_args!("redefinition of {kind} alias id '{name}'"))
                .code(Code::Redefinition));
        }
        if name.contains('.') {
            return Err(self.unexpected(format_args!("{kind} names with a '.' are reserved for dialect-defined names")));
        }
        self.advance_to(span.end);
        self.expect_or("=", format_args!("expected '=' in {kind} alias definition"))?;
        let value = if kind == "type" { Attr::of_type(self.ty()?) } else { self.attr()? };
        if value.extent().depth as usize > ir::MAX_NESTING {
            return Err(too_deep(span));
        }
        Ok(value)
    }

    pub(super) fn visible_alias(&self, name: &str) -> Option<&Alias> {
        self.environment.aliases.get(name).filter(|alias| self.environment.offset_of(alias) < self.base + self.position)
    }

    /// Consumes the use of an alias at `span`, and returns what it stands for.
    pub(super) fn alias_use(&mut self, span: Range<usize>) -> Parse<Option<Attr>> {
        let name = &self.text[span.clone()];
        let value = self.visible_alias(name).map(|alias| alias.value.clone());
        self.contextual_reads += 1;
        self.advance_to(span.end);
        value.ok_or_else(|| {
            let known = self.environment.aliases.keys().filter(|known| known[..].get(..1) == name.get(..1));
            let mut known: Vec<_> =
                known.take(1000).filter(|known| &known[..] != name).map(|known| known.to_string()).collect();
            known.sort();
            Failure::syntax(span, format_args!("undefined symbol alias id '{}'", &name[1..]))
                .code(Code::UndefinedAlias)
                .one_of(known)
        })
    }
}
