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

impl<'a> Piece<'a> {
    /// The value of [`SOURCE_TEXT`].
    pub fn store(pieces: impl IntoIterator<Item = Piece<'a>>) -> Attr {
        let numbers = |numbers: &[usize]| Attr::int_array(64, numbers.iter().map(|&number| number as i64));
        Attr::array(pieces.into_iter().map(|piece| match piece {
            Piece::Text(text) => Attr::string(text),
            Piece::Alias(value) => Attr::array([value]),
            Piece::Operand(index) => numbers(&[0, index]),
            Piece::Successor(index) => numbers(&[1, index]),
            Piece::Region(index) => numbers(&[2, index]),
            Piece::Argument { region, index } => numbers(&[3, region, index]),
        }))
    }

    fn load(stored: &'a Attr) -> Option<Piece<'a>> {
        if let Some([value]) = stored.as_array() {
            return Some(Piece::Alias(value.clone()));
        }
        Some(match stored.to_i64s().as_deref() {
            Some(&[0, index]) => Piece::Operand(index as usize),
            Some(&[1, index]) => Piece::Successor(index as usize),
            Some(&[2, index]) => Piece::Region(index as usize),
            Some(&[3, region, index]) => Piece::Argument { region: region as usize, index: index as usize },
            _ => Piece::Text(stored.as_str()?),
        })
    }
}

impl OpPrinter<'_> {
    pub(super) fn opaque_op(&mut self, op: Op<'_>, pieces: &Attr) {
        let (mut declared, mut just_declared) = (Vec::new(), None);
        for piece in pieces.as_array().unwrap_or_default().iter().filter_map(Piece::load) {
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
