//! Where the regions of one text end. What a search passes is kept, or nested regions would be searched at every level.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::split::Braces;

#[derive(Default)]
pub struct RegionEnds {
    /// The partners of opening braces, where they are far away or missing.
    partners: FxHashMap<usize, Option<usize>>,
    /// The offset and the indentation of each closing brace that leads its line.
    leading: OnceCell<Vec<(usize, usize)>>,
}

const FAR: usize = 256;

impl RegionEnds {
    /// The end of the region that opens at `open`, and how far the text was examined to find it.
    ///
    /// A brace without a partner takes the next one that leads a line and is indented no deeper than `indent`.
    pub(super) fn find(&mut self, text: &str, open: usize, indent: usize) -> (usize, usize) {
        if let Some(close) = self.partner(text, open) {
            return (close + 1, close + 1);
        }
        let leading = self.leading.get_or_init(|| leading_braces(text));
        let later = &leading[leading.partition_point(|&(at, _)| at < open)..];
        (later.iter().find(|&&(_, own)| own <= indent).map_or(text.len(), |(at, _)| at + 1), text.len() + 1)
    }

    fn partner(&mut self, text: &str, open: usize) -> Option<usize> {
        if let Some(&close) = self.partners.get(&open) {
            return close;
        }
        let mut opens = vec![open];
        for (at, brace) in Braces::new(text, open + 1) {
            match opens.pop_if(|_| brace == b'}') {
                None => opens.push(at),
                Some(_) if opens.is_empty() => return Some(at),
                Some(inner) => self.partners.extend((at - inner > FAR).then_some((inner, Some(at)))),
            }
        }
        self.partners.extend(opens.into_iter().map(|open| (open, None)));
        None
    }
}

fn leading_braces(text: &str) -> Vec<(usize, usize)> {
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
    let indented = lines.map(|line| (line, crate::indent_at(text, line)));
    indented.map(|(line, indent)| (line + indent, indent)).filter(|&(at, _)| text[at..].starts_with('}')).collect()
}

#[cfg(test)]
mod tests {
    use super::{Braces, RegionEnds};

    #[test]
    fn what_is_kept_is_what_a_search_finds() {
        let text = format!("{}{}", "{ \"}\" { } ".repeat(100), "\n } // }".repeat(90));
        let mut ends = RegionEnds::default();
        for (open, _) in Braces::new(&text, 0).filter(|&(_, brace)| brace == b'{') {
            assert_eq!(ends.partner(&text, open), crate::matching_brace(&text, open));
        }
        assert_eq!(ends.find(&text, 0, 1).0, text.find("\n }").unwrap() + 3);
        assert_eq!(ends.find(&text, 0, 0).0, text.len());
    }
}
