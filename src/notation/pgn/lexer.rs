//! Cutting PGN into tokens. Every character but white space lands in exactly one.

use std::fmt;

use super::{Tag, glyphs};

/// How a game ended, as PGN records it.
///
/// ```
/// use kouprey::{Game, GameResult};
///
/// assert_eq!(Game::from_pgn("1. e4 1-0")?.result(), GameResult::WhiteWins);
/// assert_eq!(GameResult::Draw.to_string(), "1/2-1/2");
/// # Ok::<(), kouprey::Problem>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum GameResult {
    WhiteWins,
    BlackWins,
    Draw,
    #[default]
    Unfinished,
}

impl GameResult {
    pub(crate) fn read(word: &str) -> Option<Self> {
        match word.split_once(['-', '–', '—', '−', '‑', ':']) {
            Some(("1", "0")) => Some(Self::WhiteWins),
            Some(("0", "1")) => Some(Self::BlackWins),
            Some(("1/2", "1/2") | ("½", "½") | ("0.5", "0.5")) => Some(Self::Draw),
            None if word == "1/2" || word == "½" => Some(Self::Draw),
            None if word == "*" => Some(Self::Unfinished),
            _ => None,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["1-0", "0-1", "1/2-1/2", "*"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tag,
    /// A line that starts like a tag and is not one.
    BrokenTag,
    /// In braces, or a line from `;` or `%` on.
    Comment,
    UnclosedComment,
    /// A move number, with the dots or the bracket after it.
    Number(u32),
    /// Dots that stand apart from their number.
    Dots,
    /// A move, or else nothing that can be read.
    Word,
    /// A detached `e.p.`.
    EnPassant,
    Glyph(u8),
    Open,
    Close,
    Result(GameResult),
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

impl<'a> Token<'a> {
    /// A comment without its delimiters.
    pub fn comment(&self) -> &'a str {
        let inside = &self.text[1..];
        if self.text.starts_with('{') { inside.strip_suffix('}').unwrap_or(inside) } else { inside }
            .trim()
    }
}

/// For each byte, whether it can go on an ordinary word.
static IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], b'!');
    while byte < 127 {
        table[byte as usize] = !matches!(
            byte,
            b'{' | b'}' | b'(' | b')' | b'[' | b';' | b'$' | b'!' | b'?' | b',' | b'*'
        );
        byte += 1;
    }
    table
};

/// Includes a byte order mark left by joining files, DOS's end-of-file mark, the commas that part
/// the moves of a bare list, and the `>` that quotes a line.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}' | ',' | '>')
}

/// How far a text has been read.
#[derive(Clone, Copy, Default)]
pub struct Bookmark {
    pub at: usize,
    next_brace: usize,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    /// Where the next token is looked for.
    pub at: usize,
    /// The place of the next `}`, once it has been looked for, so that many unclosed comments do
    /// not each search to the end.
    next_brace: usize,
    /// The last tag read, which is too large to travel in every token.
    pub tag: Option<Tag<'a>>,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        loop {
            match *bytes.get(self.at)? {
                b' ' | b'\n' | b'\r' | b'>' => self.at += 1,
                b'-'..=b'~' => break,
                _ => match self.text[self.at..].chars().next().filter(|&c| is_space(c)) {
                    Some(space) => self.at += space.len_utf8(),
                    None => break,
                },
            }
        }
        let rest = &self.text[self.at..];
        let (kind, len) = match bytes[self.at] {
            b'a'..=b'h' | b'B' | b'K'..=b'R' => word(rest),
            b'0'..=b'9' => number(rest),
            b'{' => self.comment(rest),
            b'[' => {
                let read = Tag::read(rest);
                self.tag = read.map(|(tag, _)| tag);
                read.map_or_else(|| (Kind::BrokenTag, line_len(rest)), |(_, len)| (Kind::Tag, len))
            }
            b';' => (Kind::Comment, line_len(rest)),
            b'%' if self.at == 0 || bytes[self.at - 1] == b'\n' => (Kind::Comment, line_len(rest)),
            b'(' => (Kind::Open, 1),
            b')' => (Kind::Close, 1),
            _ => symbol(rest),
        };
        self.at += len;
        Some(Token { kind, text: &rest[..len] })
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::resume(text, Bookmark::default())
    }

    pub fn resume(text: &'a str, Bookmark { at, next_brace }: Bookmark) -> Self {
        Self { text, at, next_brace, tag: None }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { at: self.at, next_brace: self.next_brace }
    }

    /// A comment runs to the next `}`. But if it has a line that is a tag, and no `}` comes before
    /// another `{`, it was left open and must not swallow the games that follow.
    fn comment(&mut self, rest: &str) -> (Kind, usize) {
        if let Some(end) = memchr::memchr2(b'}', b'\n', rest.as_bytes())
            && rest.as_bytes()[end] == b'}'
        {
            return (Kind::Comment, end + 1);
        }
        if self.next_brace <= self.at {
            self.next_brace = self.at + memchr::memchr(b'}', rest.as_bytes()).unwrap_or(rest.len());
        }
        let end = self.next_brace - self.at;
        let (inside, closed) = (&rest[..end], end < rest.len());
        let line_starts = memchr::memchr_iter(b'\n', inside.as_bytes()).map(|at| at + 1);
        match line_starts.into_iter().find(|&at| Tag::read(&inside[at..]).is_some()) {
            Some(tag) if !closed || inside[tag..].contains('{') => (Kind::UnclosedComment, tag),
            _ if closed => (Kind::Comment, end + 1),
            _ => (Kind::UnclosedComment, end),
        }
    }
}

pub fn line_len(rest: &str) -> usize {
    memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())
}

#[inline(always)]
fn run_len(rest: &str, belongs: impl Fn(u8) -> bool) -> usize {
    rest.bytes().position(|byte| !belongs(byte)).unwrap_or(rest.len())
}

/// At least one character, and then up to a space or a delimiter.
#[inline(always)]
fn word_len(rest: &str) -> usize {
    let belongs = |byte: u8| IN_WORD[usize::from(byte)];
    // Looking at eight bytes at once saves guessing where a move ends.
    let bits =
        |bytes: &[u8; 8]| (0..8).fold(0_u8, |bits, at| bits | u8::from(belongs(bytes[at])) << at);
    let len = match rest.as_bytes().first_chunk().map(bits) {
        Some(bits) if bits != u8::MAX => bits.trailing_ones() as usize,
        _ => run_len(rest, belongs),
    };
    if len > 0 && rest.as_bytes().get(len).is_none_or(u8::is_ascii) {
        return len;
    }
    let ends_word = |c: char| is_space(c) || c.is_ascii_graphic() && !IN_WORD[c as usize];
    rest.char_indices().skip(1).find(|&(_, c)| ends_word(c)).map_or(rest.len(), |(at, _)| at)
}

#[inline(always)]
fn word(rest: &str) -> (Kind, usize) {
    let len = word_len(rest);
    let (word, after) = rest.as_bytes().split_at(len);
    // Such as `e8(Q)+`.
    if let ([b'(', b'A'..=b'Z', b')', ..], [.., b'1' | b'8']) = (after, word) {
        return (Kind::Word, len + 3 + run_len(&rest[len + 3..], |byte| b"+#".contains(&byte)));
    }
    let is_checking = (word[len - 1] == b'+') | (word[len - 1] == b'#');
    let last = word[(len - 1).saturating_sub(is_checking.into())];
    if last.is_ascii_digit() | (last == b'O') {
        (Kind::Word, len)
    } else {
        unusual_word(&rest[..len])
    }
}

fn unusual_word(word: &str) -> (Kind, usize) {
    if matches!(word.trim_end_matches(['+', '#']), "e.p." | "e.p" | "ep") {
        return (Kind::EnPassant, word.len());
    }
    if let Some(kind) =
        GameResult::read(word).map(Kind::Result).or_else(|| glyphs::number(word).map(Kind::Glyph))
    {
        return (kind, word.len());
    }
    // A glyph may be written against its move, as in `Nf3±` or `Nf3+-`.
    let suffixes = word.char_indices().rev().take(3).map(|(at, _)| at).filter(|&at| at >= 2);
    let glyph =
        suffixes.filter(|&at| !word.ends_with('N') && glyphs::number(&word[at..]).is_some()).last();
    (Kind::Word, glyph.unwrap_or(word.len()))
}

/// A move number, or else a result or castling written with zeros.
#[inline(always)]
fn number(rest: &str) -> (Kind, usize) {
    let (bytes, mut digits, mut value) = (rest.as_bytes(), 0, 0_u32);
    while let Some(digit @ b'0'..=b'9') = bytes.get(digits) {
        value = value.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
        digits += 1;
    }
    let len = match bytes[digits..] {
        // The start of `0.5-0.5`.
        [b'.', b'5', ..] if value == 0 => return unusual_word(&rest[..word_len(rest)]),
        [b'.', ..] => digits + run_len(&rest[digits..], |byte| byte == b'.'),
        [b')', ..] => digits + 1,
        _ if value > 0 && (word_len(rest) == digits || rest[digits..].starts_with('…')) => digits,
        _ => return unusual_word(&rest[..word_len(rest)]),
    };
    (Kind::Number(value), len)
}

fn symbol(rest: &str) -> (Kind, usize) {
    let glyph_or_word = |number: Option<u8>, len| (number.map_or(Kind::Word, Kind::Glyph), len);
    match rest.as_bytes()[0] {
        b'$' => {
            let len = 1 + run_len(&rest[1..], |byte| byte.is_ascii_digit());
            glyph_or_word(rest[1..len].parse().ok(), len)
        }
        b'!' | b'?' => {
            let len = run_len(rest, |byte| byte == b'!' || byte == b'?');
            glyph_or_word(glyphs::number(&rest[..len.min(2)]), len)
        }
        b'*' => (Kind::Result(GameResult::Unfinished), 1),
        b'.' => (Kind::Dots, run_len(rest, |byte| byte == b'.')),
        _ if rest.starts_with('…') => (Kind::Dots, '…'.len_utf8()),
        _ => word(rest),
    }
}
