//! Turns a file and its includes into tokens, obeying the preprocessor.

use std::{path::Path, sync::Arc};

use rustc_hash::FxHashSet;

use crate::{
    Sources,
    ast::{At, Fallible, Symbol},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// An identifier or a keyword.
    Word(Symbol),
    /// `$name`.
    Label(Symbol),
    /// `!name`.
    Bang(Symbol),
    Int(i64),
    /// `0b…`, with its number of digits.
    Binary(i64, usize),
    /// A string or a code block.
    Text(Symbol),
    Sign(u8),
    Ellipsis,
    End,
}

const MAX_INCLUDE_DEPTH: usize = 100;
/// Files that include each other without guards multiply.
const MAX_TOKENS: usize = 20_000_000;

/// The tokens of `root`, ending with [`Token::End`]. Each file that is read is added to `files`.
pub fn tokens(root: &Path, sources: Sources<'_>, files: &mut Vec<Arc<Path>>) -> Fallible<Vec<(Token, At)>> {
    files.push(root.into());
    let start = At { file: 0, line: 1, column: 1 };
    let text = (sources.read)(root).map_err(|error| start.fault(format_args!("cannot read the file: {error}")))?;
    let mut lexer =
        Lexer { sources, files, tokens: Vec::new(), macros: FxHashSet::default(), symbols: FxHashSet::default() };
    let end = lexer.file(&text, 0, 0)?;
    lexer.tokens.push((Token::End, end));
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    sources: Sources<'a>,
    files: &'a mut Vec<Arc<Path>>,
    tokens: Vec<(Token, At)>,
    macros: FxHashSet<String>,
    symbols: FxHashSet<Symbol>,
}

struct Cursor<'t> {
    rest: &'t str,
    at: At,
    is_line_start: bool,
}

impl Lexer<'_> {
    /// Returns where the file ends.
    fn file(&mut self, text: &str, file: u32, depth: usize) -> Fallible<At> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut cursor = Cursor { rest: &text, at: At { file, line: 1, column: 1 }, is_line_start: true };
        // Whether each open `#ifdef` is in a branch that is taken.
        let mut conditions = Vec::new();
        while cursor.skip_trivia()? {
            let at = cursor.at;
            if cursor.is_line_start && self.directive(&mut cursor, &mut conditions)? {
                continue;
            }
            if conditions.contains(&false) {
                cursor.take(cursor.rest.find('\n').unwrap_or(cursor.rest.len()));
                continue;
            }
            match self.token(&mut cursor)? {
                Token::Word(word) if &*word == "include" => {
                    cursor.skip_trivia()?;
                    let Token::Text(name) = self.token(&mut cursor)? else {
                        return Err(at.fault("expected filename after include"));
                    };
                    self.include(&name, at, depth)?;
                }
                token => self.tokens.push((token, at)),
            }
        }
        if conditions.is_empty() { Ok(cursor.at) } else { Err(cursor.at.fault("reached EOF without matching #endif")) }
    }

    fn include(&mut self, name: &str, at: At, depth: usize) -> Fallible<()> {
        if depth >= MAX_INCLUDE_DEPTH || self.tokens.len() > MAX_TOKENS {
            return Err(
                at.fault(format_args!("includes pass the limit of {MAX_INCLUDE_DEPTH} levels or {MAX_TOKENS} tokens"))
            );
        }
        let including = self.files[at.file as usize].clone();
        let folders =
            including.parent().into_iter().chain(self.sources.include_dirs.iter().map(|folder| folder.as_path()));
        let found =
            folders.map(|folder| folder.join(name)).find_map(|path| Some(((self.sources.read)(&path).ok()?, path)));
        let Some((text, path)) = found else {
            let mut fault = at.fault(format_args!("could not find include file '{name}'"));
            fault.missing_include = Some(name.to_owned());
            return Err(fault);
        };
        let file = self.files.iter().position(|known| **known == *path).unwrap_or_else(|| {
            self.files.push(path.into());
            self.files.len() - 1
        });
        self.file(&text, file as u32, depth + 1).map(drop)
    }

    /// Obeys the preprocessor directive that comes next, if one does.
    fn directive(&mut self, cursor: &mut Cursor<'_>, conditions: &mut Vec<bool>) -> Fallible<bool> {
        let (at, word) = (cursor.at, cursor.rest.strip_prefix('#').map_or("", word_at));
        if !matches!(word, "define" | "ifdef" | "ifndef" | "else" | "endif") {
            return Ok(false);
        }
        cursor.take(1 + word.len());
        if let "else" | "endif" = word {
            let taken = conditions.pop().ok_or_else(|| at.fault(format_args!("#{word} without #ifdef or #ifndef")))?;
            conditions.extend((word == "else").then_some(!taken));
            return Ok(true);
        }
        cursor.take(cursor.rest.len() - cursor.rest.trim_start_matches([' ', '\t']).len());
        let name = cursor.take(word_at(cursor.rest).len());
        match word {
            _ if name.is_empty() => return Err(at.fault(format_args!("expected macro name after #{word}"))),
            "define" => self.macros.extend((!conditions.contains(&false)).then(|| name.to_owned())),
            _ => conditions.push(self.macros.contains(name) == (word == "ifdef")),
        }
        Ok(true)
    }

    fn token(&mut self, cursor: &mut Cursor<'_>) -> Fallible<Token> {
        let (at, rest) = (cursor.at, cursor.rest);
        Ok(match rest.as_bytes() {
            [b'"', ..] => Token::Text(cursor.string()?.into()),
            [b'[', b'{', ..] => {
                let end = rest.find("}]").ok_or_else(|| at.fault("unterminated code block"))?;
                Token::Text(cursor.take(end + 2)[2..end].into())
            }
            [b'.', b'.', b'.', ..] => {
                cursor.take(3);
                Token::Ellipsis
            }
            [sigil @ (b'$' | b'!'), ..] if !word_at(&rest[1..]).is_empty() => {
                let name = self.intern(&cursor.take(1 + word_at(&rest[1..]).len())[1..]);
                if *sigil == b'$' { Token::Label(name) } else { Token::Bang(name) }
            }
            [b'-' | b'+', b'0'..=b'9', ..] => {
                let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
                Token::Int(cursor.take(1 + digits).parse().map_err(|_| at.fault("number out of range"))?)
            }
            _ if !word_at(rest).is_empty() => {
                let word = cursor.take(word_at(rest).len());
                number(word, at).unwrap_or_else(|| Ok(Token::Word(self.intern(word))))?
            }
            [sign, ..] if b"-+[]{}()<>:;,.=?#".contains(sign) => Token::Sign(cursor.take(1).as_bytes()[0]),
            _ => return Err(at.fault("unexpected character")),
        })
    }

    fn intern(&mut self, word: &str) -> Symbol {
        self.symbols.get(word).cloned().unwrap_or_else(|| {
            let symbol = Symbol::from(word);
            self.symbols.insert(symbol.clone());
            symbol
        })
    }
}

/// An identifier may start with digits, so a word is a number only if all of it is.
fn number(word: &str, at: At) -> Option<Fallible<Token>> {
    let (digits, radix) = [("0x", 16), ("0b", 2), ("", 10)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((word.strip_prefix(prefix)?, radix)))?;
    (!digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))).then(|| {
        let value = u64::from_str_radix(digits, radix).map_err(|_| at.fault("number out of range"))? as i64;
        Ok(if radix == 2 { Token::Binary(value, digits.len()) } else { Token::Int(value) })
    })
}

fn word_at(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()]
}

impl<'t> Cursor<'t> {
    fn take(&mut self, len: usize) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        match taken.rfind('\n') {
            Some(last) => {
                self.at.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u32;
                self.at.column = (len - last) as u32;
            }
            None => self.at.column += len as u32,
        }
        self.is_line_start = false;
        taken
    }

    /// Returns whether any text is left.
    fn skip_trivia(&mut self) -> Fallible<bool> {
        loop {
            let len = match self.rest.as_bytes() {
                [b'/', b'/', ..] => self.rest.find('\n').unwrap_or(self.rest.len()),
                [b'/', b'*', ..] => {
                    block_comment_len(self.rest.as_bytes()).ok_or_else(|| self.at.fault("unterminated comment"))?
                }
                _ => self.rest.len() - self.rest.trim_ascii_start().len(),
            };
            if len == 0 {
                return Ok(!self.rest.is_empty());
            }
            let was_line_start = self.is_line_start;
            self.is_line_start = self.take(len).contains('\n') || was_line_start;
        }
    }

    fn string(&mut self) -> Fallible<String> {
        let (mut text, mut chars) = (String::new(), self.rest.char_indices().skip(1));
        while let Some((index, c)) = chars.next().filter(|&(_, c)| c != '\n') {
            text.push(match c {
                '"' => {
                    self.take(index + 1);
                    return Ok(text);
                }
                '\\' => match chars.next().map(|(_, escaped)| escaped) {
                    Some(same @ ('\\' | '\'' | '"')) => same,
                    Some('t') => '\t',
                    Some('n') => '\n',
                    _ => return Err(self.at.fault("invalid escape in string literal")),
                },
                _ => c,
            });
        }
        Err(self.at.fault("end of line in string literal"))
    }
}

/// Block comments nest.
fn block_comment_len(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}
