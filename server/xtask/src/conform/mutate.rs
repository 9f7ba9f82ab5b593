//! Small seeded changes to MLIR text, of the kinds that people make by mistake.

use std::ops::Range;

use fastrand::Rng;

const ELEMENT_TYPES: [&str; 12] =
    ["i1", "i8", "i16", "i32", "i64", "ui8", "si32", "index", "f16", "bf16", "f32", "f64"];
const SHAPED: [&str; 3] = ["tensor<", "memref<", "vector<"];
const CHANGES: [fn(&str, &mut Rng) -> Option<String>; 6] =
    [dimension, element_type, attribute_value, dropped_operand, swapped_operands, moved_op];

/// About `count` changed texts; fewer if the texts offer nothing to change.
pub fn mutants(texts: &[&str], count: usize, seed: u64) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    let mutant = |_| {
        let (text, change) = (*rng.choice(texts)?, rng.choice(CHANGES)?);
        change(text, &mut rng).filter(|changed| changed != text)
    };
    (0..count * 20).filter_map(mutant).take(count).collect()
}

/// The runs of characters that make up names and numbers.
fn words(text: &str) -> Vec<Range<usize>> {
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric() && !"_%#@^.$".contains(letter);
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    text.split(is_separator).filter(|word| !word.is_empty()).map(|word| start(word)..start(word) + word.len()).collect()
}

fn pick_word(text: &str, rng: &mut Rng, is_wanted: impl Fn(&Range<usize>) -> bool) -> Option<Range<usize>> {
    rng.choice(words(text).into_iter().filter(is_wanted).collect::<Vec<_>>())
}

fn replaced(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// Changes the start of a shaped type, such as `tensor<4x?xf32`. Mostly all types that start so are changed,
/// which keeps uses in step with definitions, and so reaches the verifiers.
fn shaped_type(
    text: &str,
    rng: &mut Rng,
    change: impl FnOnce(&mut Vec<String>, &mut Rng) -> Option<()>,
) -> Option<String> {
    let starts: Vec<_> = SHAPED.iter().flat_map(|keyword| text.match_indices(keyword)).collect();
    let (start, keyword) = rng.choice(starts)?;
    let inside = &text[start + keyword.len()..];
    let inside = &inside[..inside.find([',', '>', '<'])?];
    let mut parts: Vec<_> = inside.replace("index", "i0").split('x').map(|part| part.replace("i0", "index")).collect();
    change(&mut parts, rng)?;
    let (old, new) = (format!("{keyword}{inside}"), format!("{keyword}{}", parts.join("x")));
    Some(if rng.u8(..4) == 0 { replaced(text, start..start + old.len(), &new) } else { text.replace(&old, &new) })
}

fn dimension(text: &str, rng: &mut Rng) -> Option<String> {
    shaped_type(text, rng, |parts, rng| {
        let (at, size) = (rng.usize(..parts.len()), rng.choice(["?", "0", "1", "2", "3", "4", "8"])?.to_owned());
        match rng.u8(..4) {
            _ if at + 1 == parts.len() => parts.insert(at, size),
            0 => drop(parts.remove(at)),
            _ => parts[at] = size,
        }
        Some(())
    })
}

fn element_type(text: &str, rng: &mut Rng) -> Option<String> {
    let new = rng.choice(ELEMENT_TYPES)?;
    if rng.bool() {
        return shaped_type(text, rng, |parts, _| parts.last_mut().map(|element| *element = new.to_owned()));
    }
    let one = pick_word(text, rng, |word| ELEMENT_TYPES.contains(&&text[word.clone()]))?;
    Some(match rng.u8(..3) {
        0 => replaced(text, one, new),
        _ => words(text)
            .into_iter()
            .rev()
            .filter(|word| text[word.clone()] == text[one.clone()])
            .fold(text.to_owned(), |text, word| replaced(&text, word, new)),
    })
}

fn attribute_value(text: &str, rng: &mut Rng) -> Option<String> {
    let word = pick_word(text, rng, |word| {
        text[word.clone()].parse::<i64>().is_ok() || matches!(&text[word.clone()], "true" | "false")
    })?;
    let new = match text[word.clone()].parse::<i64>() {
        Ok(value) => rng
            .choice([-1, 0, 1, 2, value.saturating_add(1), value.saturating_sub(1), value.saturating_mul(2)])?
            .to_string(),
        Err(_) => (&text[word.clone()] == "false").to_string(),
    };
    Some(replaced(text, word, &new))
}

/// Whether a word names a value, and is not followed by what makes it a definition.
fn is_use(text: &str, word: &Range<usize>) -> bool {
    text[word.start..].starts_with('%') && !text[word.end..].starts_with(':') && !text[word.end..].starts_with(" =")
}

fn dropped_operand(text: &str, rng: &mut Rng) -> Option<String> {
    let word = pick_word(text, rng, |word| is_use(text, word))?;
    let with_comma = match (text[..word.start].ends_with(", "), text[word.end..].starts_with(", ")) {
        (true, _) => word.start - 2..word.end,
        (_, true) => word.start..word.end + 2,
        _ => word,
    };
    Some(replaced(text, with_comma, ""))
}

/// Exchanges two uses that are near each other.
fn swapped_operands(text: &str, rng: &mut Rng) -> Option<String> {
    let uses: Vec<_> = words(text).into_iter().filter(|word| is_use(text, word)).collect();
    let at = rng.choice(0..uses.len())?;
    let (first, second) = (uses[at].clone(), uses.get(at + rng.usize(1..3))?.clone());
    Some(replaced(&replaced(text, second.clone(), &text[first.clone()]), first, &text[second]))
}

/// Moves an op that is all on one line a few lines up or down.
fn moved_op(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let is_whole = |line: &str| line.starts_with(' ') && line.matches('{').count() == line.matches('}').count();
    let from = rng.choice((0..lines.len()).filter(|&at| is_whole(lines[at])).collect::<Vec<_>>())?;
    let line = lines.remove(from);
    lines.insert(from.saturating_add_signed(rng.isize(-4..=4)).min(lines.len()), line);
    Some(lines.concat())
}
