//! Reads tokens, types and attributes straight from the text.

mod affine;
mod attrs;
mod dialect;
mod directives;
mod elements;
mod environment;
mod error;
mod list;
mod literal;
mod location;
mod metadata;
mod token;
pub(crate) mod types;

pub use directives::Directives;
pub use environment::{Alias, Environment};
use ir::{Attr, Code, Failure, OpName};
pub use list::{Delimiter, TypeList};
pub(crate) use location::is_location;
use rustc_hash::FxHashMap;
pub(crate) use token::is_bare_id;

/// The outcome of reading something.
pub type Parse<T = ()> = Result<T, Failure>;

/// What each `distinct` id and each named type stands for.
pub(crate) type Definitions = FxHashMap<Attr, Attr>;

/// A cursor that always rests on the start of a token.
///
/// Methods named `at…` and `peek…` consume nothing. `eat…` and `optional_…` consume only what is there. The others
/// fail in MLIR's words.
pub struct Parser<'a> {
    text: &'a str,
    environment: &'a Environment,
    /// Where `text` begins in its unit, which decides the aliases in sight.
    base: usize,
    position: usize,
    last_end: usize,
    /// How far the parser has looked beyond where it now is.
    furthest: usize,
    depth: usize,
    custom_op: Option<OpName>,
    /// Counts what was read whose meaning depends on more than its text, and so cannot be cached.
    contextual_reads: usize,
    definitions: Definitions,
    /// The names of the recursive types that are being read.
    open_names: Vec<Attr>,
    pub(crate) attr_type: Option<ir::Type>,
}

impl<'a> Parser<'a> {
    /// A parser at the start of `text`, which sees every alias of `environment`.
    pub fn new(text: &'a str, environment: &'a Environment) -> Self {
        let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Self::within(text, environment, usize::MAX / 2, start)
    }

    /// A parser at `offset` of a `text` that begins at `base` of its unit. It sees the aliases defined above.
    pub fn within(text: &'a str, environment: &'a Environment, base: usize, offset: usize) -> Self {
        let mut parser = Parser {
            text,
            environment,
            base,
            position: 0,
            last_end: 0,
            furthest: 0,
            depth: 0,
            custom_op: None,
            contextual_reads: 0,
            definitions: FxHashMap::default(),
            open_names: Vec::new(),
            attr_type: None,
        };
        parser.advance_to(offset.min(text.len()));
        parser
    }

    /// The whole text, into which all offsets point.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The definitions and aliases in force.
    pub fn environment(&self) -> &'a Environment {
        self.environment
    }

    /// Where the next token starts.
    #[inline]
    pub fn offset(&self) -> usize {
        self.position
    }

    /// Where the last consumed token ends.
    #[inline]
    pub fn last_end(&self) -> usize {
        self.last_end
    }

    /// Continues at the first token from `offset` on.
    pub fn seek(&mut self, offset: usize) {
        if offset < self.position {
            self.furthest = self.reach();
        }
        self.advance_to(offset.min(self.text.len()));
    }

    /// The end of the furthest token that was looked at.
    pub fn reach(&self) -> usize {
        self.furthest.max(self.token_span().end)
    }

    /// A parser at the start of `span`, whose text ends with it.
    pub(crate) fn rewound(&self, span: std::ops::Range<usize>) -> Parser<'a> {
        Parser::within(&self.text[..span.end], self.environment, self.base, span.start)
    }

    /// Runs `read`, and goes back to where it began if that gives nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.last_end;
        let result = read(self);
        if result.is_none() {
            self.seek(start);
        }
        result
    }

    /// Says whose custom syntax is being read, and returns whose it was. [`Parser::error`] names that op.
    pub fn set_custom_op(&mut self, op: Option<OpName>) -> Option<OpName> {
        std::mem::replace(&mut self.custom_op, op)
    }

    /// Goes one level deeper, unless that passes the limit. On success, call [`Parser::leave`] later.
    pub fn enter(&mut self) -> Parse {
        if self.depth >= ir::MAX_NESTING {
            return Err(too_deep(self.token_span()));
        }
        self.depth += 1;
        Ok(())
    }

    /// Undoes [`Parser::enter`].
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Runs `read` one level deeper.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.enter()?;
        let result = read(self);
        self.leave();
        result
    }

    /// The type that is written after the dialect attribute whose parameters are about to be read.
    pub fn attr_type(&self) -> Option<ir::Type> {
        self.attr_type
    }

    /// Whether the body of the recursive type or attribute called `name` is being read.
    pub fn is_open(&mut self, name: &Attr) -> bool {
        self.contextual_reads += 1;
        self.open_names.contains(name)
    }

    /// Records what `name` stands for. If it already stands for something else in this text, returns that.
    pub fn redefinition(&mut self, name: &Attr, value: Attr) -> Option<Attr> {
        self.contextual_reads += 1;
        let known = self.definitions.entry(name.clone()).or_insert_with(|| value.clone());
        (*known != value).then(|| known.clone())
    }

    pub(crate) fn into_definitions(self) -> Definitions {
        self.definitions
    }

    /// Records what another parser has met, unless some of it contradicts what this one has.
    pub(crate) fn adopt(&mut self, other: &Definitions) -> bool {
        let agrees = other.iter().all(|(name, value)| self.definitions.get(name).is_none_or(|own| own == value));
        self.definitions.extend(other.clone().into_iter().filter(|_| agrees));
        agrees
    }

    /// Reads the body of the recursive type or attribute called `name`.
    pub fn with_open<T>(&mut self, name: Attr, read: impl FnOnce(&mut Self) -> T) -> T {
        self.open_names.push(name);
        let result = read(self);
        self.open_names.pop();
        result
    }
}

/// Lets a parser that wraps a [`Parser`] use its list readers.
impl<'a> AsMut<Parser<'a>> for Parser<'a> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

fn too_deep(span: std::ops::Range<usize>) -> Failure {
    Failure::syntax(span, format_args!("nesting is deeper than the limit of {} levels", ir::MAX_NESTING))
        .code(Code::Limit)
}
