//! Interned identifiers.

use std::{cell::RefCell, cmp::Ordering, fmt, ops::Deref};

use internment::Intern;
use rustc_hash::FxHashMap;

/// An identifier that is copied and compared in one step, such as an attribute's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(Intern<String>);

impl Name {
    /// Interns `text`. This takes a lookup, so hot code keeps the result.
    pub fn new(text: &str) -> Name {
        thread_local! {
            /// Spares the lock that interning takes.
            static KNOWN: RefCell<FxHashMap<&'static str, Name>> = RefCell::default();
        }
        KNOWN.with_borrow_mut(|known| {
            known.get(text).copied().unwrap_or_else(|| {
                let name = Name(Intern::from_ref(text));
                known.insert(name.as_str(), name);
                name
            })
        })
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }
}

/// The [`Name`] of a literal, interned once.
#[macro_export]
macro_rules! name {
    ($text:expr) => {{
        static NAME: std::sync::LazyLock<$crate::Name> = std::sync::LazyLock::new(|| $crate::Name::new($text));
        *NAME
    }};
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        if self == other { Ordering::Equal } else { self.as_str().cmp(other.as_str()) }
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
