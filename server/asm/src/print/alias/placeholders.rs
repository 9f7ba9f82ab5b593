//! Fills in the placeholders of printed text, and renumbers those of a part that another thread printed.

use std::fmt::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Aliases, Definition, MARK, Use};
use crate::Printer;

/// How many bytes are turned into digits at a time.
const HEX_CHUNK: usize = 32 << 10;

impl Printer {
    /// An empty printer for a part of the text, which [`Printer::append`] takes back.
    pub(crate) fn for_part(&self) -> Printer {
        let aliases = Aliases { generates: self.aliases.generates, ..Aliases::default() };
        Printer { indent: self.indent, ..Printer::with(aliases) }
    }

    /// Continues with a part's text, as if it had been printed here.
    pub(crate) fn append(&mut self, part: Printer) {
        let own = &mut self.aliases;
        let mut numbers = Renumbering { aliases: Vec::new(), first_blob: own.blobs.len() };
        own.blobs.extend(part.aliases.blobs);
        // A definition comes after those that it uses.
        let keys = part.aliases.indices.into_iter().sorted_unstable_by_key(|&(_, index)| index);
        for ((key, _), definition) in keys.zip(part.aliases.definitions) {
            let index = *own.indices.entry(key).or_insert_with(|| {
                let mut text = String::new();
                numbers.text(&definition.text, &mut text);
                own.definitions.push(Definition { text, uses: numbers.uses(&definition.uses).collect(), ..definition });
                own.definitions.len() - 1
            });
            numbers.aliases.push(index);
        }
        own.uses.extend(numbers.uses(&part.aliases.uses));
        numbers.text(&part.out, &mut self.out);
        self.resource_keys.extend(part.resource_keys);
    }
}

impl Aliases {
    /// Writes the definitions that go above `body`, the body, those that only ops' locations use, and `trailer`.
    pub fn write(&self, body: &str, trailer: &str, out: &mut dyn Write) -> fmt::Result {
        let (order, is_needed_above) = self.visit_order();
        let order = order.into_iter().sorted_by_key(|&index| {
            let definition = &self.definitions[index];
            (definition.depth, !definition.is_type, &definition.name)
        });
        let order = order.collect_vec();
        let mut filler =
            Filler { aliases: self, names: self.unique_names(&order), distinct_ids: FxHashMap::default(), out };
        for (is_above, text) in [(true, body), (false, trailer)] {
            for &index in order.iter().filter(|&&index| is_needed_above[index] == is_above) {
                write!(filler.out, "{} = ", filler.names[index])?;
                filler.fill(&self.definitions[index].text)?;
                filler.out.write_str("\n")?;
            }
            filler.fill(text)?;
        }
        Ok(())
    }
}

/// What a part's aliases and blobs are called in the whole.
struct Renumbering {
    aliases: Vec<usize>,
    first_blob: usize,
}

impl Renumbering {
    fn uses(&self, uses: &[Use]) -> impl Iterator<Item = Use> {
        uses.iter().map(|&used| Use { index: self.aliases[used.index], ..used })
    }

    fn text(&self, text: &str, out: &mut String) {
        for piece in pieces(text) {
            _ = match piece {
                Piece::Text(text) => out.write_str(text),
                Piece::Alias(index) => write!(out, "{MARK}{}{MARK}", self.aliases[index]),
                Piece::Blob(index) => write!(out, "{MARK}x{}{MARK}", self.first_blob + index),
                Piece::Distinct(id) => write!(out, "{MARK}{id}{MARK}"),
            };
        }
    }
}

/// Text, or a placeholder in it.
enum Piece<'a> {
    Text(&'a str),
    Alias(usize),
    Blob(usize),
    Distinct(&'a str),
}

fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let marks = memchr::memchr_iter(MARK as u8, text.as_bytes());
    let bounds = [0].into_iter().chain(marks.map(|mark| mark + 1)).chain([text.len() + 1]);
    bounds.tuple_windows().map(|(start, next)| &text[start..next - 1]).enumerate().map(|(index, piece)| {
        if index % 2 == 0 {
            return Piece::Text(piece);
        }
        let blob = || piece.strip_prefix('x')?.parse().ok().map(Piece::Blob);
        piece.parse().ok().map(Piece::Alias).or_else(blob).unwrap_or(Piece::Distinct(piece))
    })
}

struct Filler<'a> {
    aliases: &'a Aliases,
    /// Empty for an alias that nothing counted uses.
    names: Vec<String>,
    distinct_ids: FxHashMap<&'a str, usize>,
    out: &'a mut dyn Write,
}

impl<'a> Filler<'a> {
    fn fill(&mut self, text: &'a str) -> fmt::Result {
        for piece in pieces(text) {
            match piece {
                Piece::Text(text) => self.out.write_str(text)?,
                Piece::Alias(index) if self.names[index].is_empty() => {
                    self.fill(&self.aliases.definitions[index].text)?
                }
                Piece::Alias(index) => self.out.write_str(&self.names[index])?,
                Piece::Blob(index) => {
                    for chunk in self.aliases.blobs[index].chunks(HEX_CHUNK) {
                        self.out.write_str(&faster_hex::hex_string_upper(chunk))?;
                    }
                }
                Piece::Distinct(id) => {
                    let next = self.distinct_ids.len();
                    write!(self.out, "{}", self.distinct_ids.entry(id).or_insert(next))?;
                }
            }
        }
        Ok(())
    }
}
