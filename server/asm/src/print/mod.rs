//! Prints types, attributes and locations as MLIR does.

mod alias;
mod attrs;
mod elements;
pub(crate) mod op;
mod resources;
mod types;

use std::fmt::{self, Display, Write};

pub(crate) use alias::ExistingAliases;
pub use alias::HeldAliases;
use alias::{Aliases, Key};
use ir::{Attr, Element, Spelling, Type};
use rustc_hash::FxHashMap;

use crate::Environment;
use crate::parse::is_bare_id;

/// How much text `Display` gives of a type or attribute.
const DISPLAY_LIMIT: usize = 1 << 16;

/// Collects text. [`write!`] works on it and cannot fail.
pub struct Printer {
    out: String,
    limit: usize,
    aliases: Aliases,
    /// The text of shaped types that mention no alias.
    type_texts: FxHashMap<Type, Box<str>>,
    /// The builtin resources that the text uses, in order and with repeats.
    resource_keys: Vec<Box<str>>,
    /// For hand-written syntax to keep the names of the recursive types that are being printed.
    pub open_names: Vec<Attr>,
    /// The width of the indentation after [`Printer::newline`].
    pub indent: usize,
}

impl Printer {
    /// A printer that writes everything in place.
    pub fn local() -> Self {
        Self::with(Aliases::default())
    }

    /// A printer that makes up aliases such as `#map` and `#loc`. Their names are known only at the end.
    pub fn with_aliases() -> Self {
        Self::with(Aliases::generating())
    }

    /// A printer that uses the aliases that a unit defines above `offset`, and makes up none.
    pub fn reusing(environment: &Environment, offset: usize) -> Self {
        Self::with(Aliases::reusing(environment, offset))
    }

    /// Writes `...` for whatever begins after the first `limit` bytes.
    pub fn limited(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// The text, after the definitions of the aliases that were made up for it.
    pub fn into_text(self) -> String {
        if !self.out.contains(alias::MARK) {
            return self.out;
        }
        let mut text = String::with_capacity(self.out.len());
        // Writing to a string does not fail.
        _ = self.aliases.write(&self.out, "", &mut text);
        text
    }

    /// The number of bytes written so far.
    pub fn position(&self) -> usize {
        self.out.len()
    }

    /// Takes back what was written since `position`. Aliases in it are placeholders, good for writing here again.
    pub fn take_from(&mut self, position: usize) -> String {
        self.out.split_off(position)
    }

    /// Writes text as it is.
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Serves [`write!`].
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        // Writing to a string does not fail.
        let _ = self.out.write_fmt(arguments);
    }

    /// Writes an integer.
    pub fn integer(&mut self, value: impl itoa::Integer) {
        self.text(itoa::Buffer::new().format(value));
    }

    /// Starts a line at the current indentation.
    pub fn newline(&mut self) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', self.indent));
    }

    /// Writes `elements` with commas between them.
    pub fn list<T>(&mut self, elements: impl IntoIterator<Item = T>, print: impl FnMut(&mut Self, T)) {
        separated(self, elements, ", ", print);
    }

    /// Writes `open`, `elements` with commas between them, and `close`.
    pub fn delimited<T>(
        &mut self,
        open: &str,
        elements: impl IntoIterator<Item = T>,
        close: &str,
        print: impl FnMut(&mut Self, T),
    ) {
        self.text(open);
        self.list(elements, print);
        self.text(close);
    }

    /// Writes a string in quotes.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) {
        self.out.push('"');
        for &byte in bytes.as_ref() {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => write!(self, "\\{byte:02X}"),
            }
        }
        self.out.push('"');
    }

    /// Writes `name` bare if it can be, and else in quotes.
    pub fn keyword_or_string(&mut self, name: &str) {
        if is_bare_id(name.as_bytes()) { self.text(name) } else { self.string(name) }
    }

    /// Writes `@name`.
    pub fn symbol_name(&mut self, name: &str) {
        self.text("@");
        if name.is_empty() { self.text("<<INVALID EMPTY SYMBOL>>") } else { self.keyword_or_string(name) }
    }

    fn with(aliases: Aliases) -> Self {
        let (type_texts, resource_keys, open_names) = Default::default();
        Self { out: String::new(), limit: usize::MAX, aliases, type_texts, resource_keys, open_names, indent: 0 }
    }

    fn is_full(&mut self) -> bool {
        let is_full = self.out.len() > self.limit;
        if is_full && !self.out.ends_with("...") {
            self.text("...");
        }
        is_full
    }

    /// Writes text from the source, in which the byte that marks placeholders must not appear.
    fn verbatim(&mut self, text: &str) {
        self.note_resources_in(text);
        separated(self, text.split(alias::MARK), "\\00", Self::text);
    }

    fn spelling(&mut self, spelling: &Spelling) {
        let mut done = 0;
        for (offset, value) in &spelling.aliases {
            let before = &spelling.text[done..*offset];
            self.verbatim(before);
            if before.ends_with("loc(") {
                self.location(value)
            } else {
                self.attr(value)
            }
            done = *offset;
        }
        self.verbatim(&spelling.text[done..]);
    }

    fn display(&mut self, value: impl Display) {
        write!(self, "{value}");
    }

    fn element(&mut self, key: &Key) {
        match key {
            Key::Type(ty) => self.type_in_place(*ty),
            Key::Attr(attr) => self.attr_in_place(attr, attrs::TypeSuffix::Always),
        }
    }
}

/// Lets a printer that wraps a [`Printer`] use [`separated`].
impl AsMut<Printer> for Printer {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

/// Writes `elements` with `separator` between them, on any printer that wraps a [`Printer`].
pub fn separated<P: AsMut<Printer>, T>(
    printer: &mut P,
    elements: impl IntoIterator<Item = T>,
    separator: &str,
    mut print: impl FnMut(&mut P, T),
) {
    for (index, element) in elements.into_iter().enumerate() {
        if index > 0 {
            if printer.as_mut().is_full() {
                return;
            }
            printer.as_mut().text(separator);
        }
        print(printer, element);
    }
}

pub(crate) fn display(element: Element<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut printer = Printer::local().limited(DISPLAY_LIMIT);
    match element {
        Element::Type(ty) => printer.ty(ty),
        Element::Attr(attr) => printer.attr(attr),
    }
    f.pad(&printer.into_text())
}
