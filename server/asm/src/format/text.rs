//! What the `assemblyFormat`s of ops, types and attributes have in common: their tokens and their spacing.

/// The part of a format that is still to be compiled. Blanks between its tokens mean nothing.
pub(crate) struct FormatText(pub &'static str);

/// Decides where the printer puts spaces. That follows from the order of the format's text alone.
#[derive(Clone, Copy)]
pub(crate) struct Spacing {
    pub wants_space: bool,
    pub after_punctuation: bool,
}

impl FormatText {
    pub fn at_end(&self) -> bool {
        self.0.trim_start().is_empty()
    }

    pub fn at(&self, token: &str) -> bool {
        self.0.trim_start().starts_with(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.0.trim_start().strip_prefix(token) else { return false };
        self.0 = rest;
        true
    }

    pub fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    /// Consumes a name, which is empty if none is next.
    pub fn word(&mut self) -> &'static str {
        let text = self.0.trim_start();
        let (word, rest) = text.split_at(text.find(|c: char| c != '_' && !c.is_alphanumeric()).unwrap_or(text.len()));
        self.0 = rest;
        word
    }

    /// Consumes `end` too, and returns what is before it.
    pub fn until(&mut self, end: char) -> Option<&'static str> {
        let (text, rest) = self.0.split_once(end)?;
        self.0 = rest;
        Some(text)
    }
}

impl Spacing {
    /// The spacing after a name or a value, and so at the start of a format.
    pub const AFTER_WORD: Spacing = Spacing { wants_space: true, after_punctuation: false };

    /// Moves past a value, and says whether a space precedes it.
    pub fn value(&mut self) -> bool {
        let has_space = self.wants_space || !self.after_punctuation;
        *self = Spacing::AFTER_WORD;
        has_space
    }

    /// Moves past a keyword or punctuation, and says whether a space precedes it.
    pub fn literal(&mut self, text: &str) -> bool {
        let tight = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        let has_space = self.wants_space && !(text.len() == 1 && tight.contains(text));
        self.wants_space = !matches!(text, "<" | "(" | "{" | "[");
        self.after_punctuation = !text.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic());
        has_space
    }
}
