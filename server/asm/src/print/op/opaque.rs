//! Prints an op whose custom syntax is unknown from the text that was read, with its values and regions up to date.

use ir::{Attr, Op};

use super::{OpPrinter, RegionStyle};

/// The attribute in which such an op keeps the [`Piece`]s of its text, from the name on.
pub const SOURCE_TEXT: &str = "<text>";

/// A part of an op's text.
pub enum Piece<'a> {
    Text(&'a str),
    /// What an alias stands for.
    Alias(Attr),
    Operand(usize),
    Successor(usize),
    Region(usize),
    /// An argument of a region, declared before it.
    Argument {
        region: usize,
        index: usize,
    },
}

/// Leads each piece in the stored bytes. UTF-8 never holds it, and the pieces other than text are written in ASCII.
const SEPARATOR: u8 = 0xFF;

impl<'a> Piece<'a> {
    /// The value of [`SOURCE_TEXT`]: one string with a letter for the kind of each piece, and then the aliases' values.
    pub fn store(pieces: impl IntoIterator<Item = Piece<'a>>) -> Attr {
        let (mut bytes, mut aliases, mut digits) = (Vec::with_capacity(256), Vec::new(), itoa::Buffer::new());
        let mut add = |kind: u8, text: &str| {
            bytes.extend([SEPARATOR, kind]);
            bytes.extend_from_slice(text.as_bytes());
        };
        for piece in pieces {
            match piece {
                Piece::Text(text) => add(b't', text),
                Piece::Alias(value) => {
                    aliases.push(value);
                    add(b'v', digits.format(aliases.len()))
                }
                Piece::Operand(index) => add(b'o', digits.format(index)),
                Piece::Successor(index) => add(b's', digits.format(index)),
                Piece::Region(index) => add(b'r', digits.format(index)),
                Piece::Argument { region, index } => add(b'a', &format!("{region} {index}")),
            }
        }
        Attr::array([Attr::string(bytes)].into_iter().chain(aliases))
    }

    fn load(stored: &'a Attr) -> impl Iterator<Item = Piece<'a>> {
        let parts = stored.as_array().unwrap_or_default();
        let bytes = parts.first().and_then(Attr::as_bytes).unwrap_or_default();
        bytes.split(|&byte| byte == SEPARATOR).filter_map(|piece| {
            let (kind, text) = str::from_utf8(piece).ok()?.split_at_checked(1)?;
            let number = |position| -> Option<usize> { text.split(' ').nth(position)?.parse().ok() };
            Some(match kind {
                "v" => Piece::Alias(parts.get(number(0)?).cloned()?),
                "o" => Piece::Operand(number(0)?),
                "s" => Piece::Successor(number(0)?),
                "r" => Piece::Region(number(0)?),
                "a" => Piece::Argument { region: number(0)?, index: number(1)? },
                _ => Piece::Text(text),
            })
        })
    }
}

impl OpPrinter<'_> {
    pub(super) fn opaque_op(&mut self, op: Op<'_>, pieces: &Attr) {
        let (mut declared, mut just_declared) = (Vec::new(), None);
        for piece in Piece::load(pieces) {
            let twin = just_declared.take();
            match piece {
                Piece::Text(text) => self.verbatim(text),
                Piece::Alias(value) => self.attr(&value),
                Piece::Operand(index) => self.values(op.operands().get(index)),
                Piece::Successor(index) => op.successors().skip(index).take(1).for_each(|block| self.successor(block)),
                Piece::Region(index) => {
                    let style = if declared.contains(&index) { RegionStyle::BODY } else { RegionStyle::FULL };
                    op.regions().skip(index).take(1).for_each(|region| self.region_with(region, style));
                }
                Piece::Argument { region, index } => {
                    declared.push(region);
                    let argument = op.regions().nth(region).and_then(|region| region.entry()?.arguments().get(index));
                    // Arguments that follow each other directly share one declaration.
                    match argument.zip(twin) {
                        Some((argument, twin)) => self.shadow(argument, twin),
                        None => self.values(argument),
                    }
                    just_declared = twin.or(argument);
                }
            }
        }
    }
}
