//! Decodes a message's JSON, which may hold a huge text or half a surrogate pair.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::{Result, Value};

/// A longer text is decoded a piece at a time, over its own JSON. In one piece, serde_json takes three times its size.
const PIECE: usize = 16 << 10;

/// Where a message may have the whole text of a document.
const TEXT_FIELDS: [&str; 2] = ["/params/textDocument/text", "/params/contentChanges/0/text"];

pub(crate) fn decode(mut json: Vec<u8>) -> Result<Value> {
    if let Some(span) = first_text(&json).filter(|span| span.len() > PIECE) {
        let mut message: Value = parse(&mut [&json[..span.start], &json[span.end..]].concat())?;
        let field = TEXT_FIELDS.into_iter().find(|field| message.pointer(field).is_some_and(|text| text == ""));
        if let Some(text) = field.and_then(|field| message.pointer_mut(field)) {
            *text = unescape(json, span)?.into();
            return Ok(message);
        }
    }
    parse(&mut json)
}

/// What stands between the quotes of the first field called `text`.
fn first_text(json: &[u8]) -> Option<Range<usize>> {
    const KEY: &[u8] = b"\"text\":";
    let value = json[memchr::memmem::find(json, KEY)? + KEY.len()..].trim_ascii_start().strip_prefix(b"\"")?;
    let is_escaped = |at: usize| value[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let start = json.len() - value.len();
    Some(start..start + memchr::memchr_iter(b'"', value).find(|&at| !is_escaped(at))?)
}

fn unescape(mut json: Vec<u8>, Range { mut start, mut end }: Range<usize>) -> Result<String> {
    /// The length of `\uD83D\uDE00`.
    const LONGEST_ESCAPE: usize = 12;
    let mut length = 0;
    while start < end {
        let is_cut = |&at: &usize| json[at].is_ascii() && !json[at - LONGEST_ESCAPE..at].contains(&b'\\');
        let cut = (start + PIECE..end).find(is_cut).unwrap_or(end);
        let piece: String = parse(&mut [b"\"", &json[start..cut], b"\""].concat())?;
        // Only replacing bytes that are no UTF-8 can make the text overtake its JSON.
        let excess = (length + piece.len()).saturating_sub(cut);
        json.splice(cut..cut, std::iter::repeat_n(0, excess));
        json[length..][..piece.len()].copy_from_slice(piece.as_bytes());
        (start, end, length) = (cut + excess, end + excess, length + piece.len());
    }
    json.truncate(length);
    Ok(String::from_utf8(json).expect("each piece was a string"))
}

fn parse<T: DeserializeOwned>(json: &mut [u8]) -> Result<T> {
    serde_json::from_slice(json).or_else(|_| {
        replace_lone_surrogates(json);
        serde_json::from_str(&String::from_utf8_lossy(json))
    })
}

/// Editors hold UTF-16, which may have half a pair. U+FFFD is as long, so positions stay right.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match unit_at(json, at) {
            Some(0xD800..0xDC00) if matches!(unit_at(json, at + 6), Some(0xDC00..0xE000)) => 12,
            Some(0xD800..0xE000) => {
                json[at..at + 6].copy_from_slice(b"\\uFFFD");
                6
            }
            _ => 1 + usize::from(json[at] == b'\\'),
        };
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_long_text_is_decoded_as_a_short_one_is() {
        let text = "%a = \"npu.op\"() {k = \"é\\\\😀\"} : () -> i32 \\\n".repeat(2000);
        for params in [
            json!({ "textDocument": { "text": text } }),
            json!({ "contentChanges": [{ "text": text }] }),
            json!({ "text": text }),
        ] {
            let message = json!({ "params": params });
            assert_eq!(super::decode(message.to_string().into()).unwrap(), message);
            let escaped = message.to_string().replace('😀', "\\ud83d\\ude00").replace('é', "\\u00e9");
            assert_eq!(super::decode(escaped.into()).unwrap(), message);
        }
    }

    #[test]
    fn a_long_text_survives_bytes_that_are_no_utf8() {
        let json = [&br#"{"params":{"textDocument":{"text":""#[..], &b"a\xFF".repeat(20_000), br#""}}}"#].concat();
        assert_eq!(super::decode(json).unwrap()["params"]["textDocument"]["text"], "a\u{FFFD}".repeat(20_000));
    }
}
