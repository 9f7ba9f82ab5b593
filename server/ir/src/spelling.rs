//! The text of types and attributes that have no definition.

use crate::{Attr, Element};

/// Source text that is not understood. The aliases in it are held by value, since their names mean nothing elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spelling {
    /// Without the names of the aliases.
    pub text: Box<str>,
    /// Each alias's value after its offset in `text`, in order. A type is held as a type attribute.
    pub aliases: Box<[(usize, Attr)]>,
}

impl Spelling {
    /// The dialect after the `!` or `#`. A literal has none.
    pub fn dialect(&self) -> Option<&str> {
        self.text.strip_prefix(['!', '#'])?.split(['.', '<']).next()
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = Element<'_>> {
        self.aliases.iter().map(|(_, value)| Element::Attr(value))
    }
}

impl From<String> for Spelling {
    fn from(text: String) -> Spelling {
        Spelling { text: text.into(), aliases: Box::default() }
    }
}
