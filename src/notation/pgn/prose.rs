//! Telling prose from moves.

use super::lexer::{Lexer, line_len};
use super::{Kind, Token};
use crate::notation::Written;

/// Bytes of a line that are looked at.
const LONGEST_TITLE: usize = 1000;

/// A move, or a word such as `e9` or `e2i4` that is too much like one to pass as prose.
fn is_move(token: &Token) -> bool {
    let word = token.text;
    token.kind == Kind::Word
        && (Written::looks_like_move(word)
            || word.len() <= 5 && matches!(word.as_bytes(), [.., b'a'..=b'z', b'0'..=b'9']))
}

/// Such as `12.` or `12)`. Bare digits are more often a year or a count.
fn is_move_number(token: &Token) -> bool {
    matches!(token.kind, Kind::Number(_) | Kind::Dots) && token.text.ends_with(['.', ')'])
}

/// The first line of `rest`, whose first token is `first`, if that line is prose: it starts with
/// no move or move number, and most of its words are neither.
pub(super) fn title<'a>(rest: &'a str, first: &Token) -> Option<&'a str> {
    let is_chess = match first.kind {
        Kind::Word | Kind::Number(_) | Kind::Dots => is_move(first) || is_move_number(first),
        Kind::Glyph(_) | Kind::Open | Kind::Close => false,
        // A heading in Markdown's bold type starts like a result.
        _ => !rest.starts_with("**"),
    };
    if is_chess {
        return None;
    }
    let rest = &rest[..rest.floor_char_boundary(LONGEST_TITLE)];
    let line = rest[..line_len(rest)].trim_end();
    let (mut lead, mut numbered) = (0, false);
    for token in Lexer::new(line) {
        lead += if is_move(&token) || is_move_number(&token) { -1 } else { 1 };
        // With a second numbered move, or a tag, skipping the line could lose a game.
        if token.kind == Kind::Tag || is_move(&token) && numbered {
            return None;
        }
        numbered = matches!(token.kind, Kind::Dots | Kind::Number(0 | 2..));
    }
    (lead > 0).then_some(line)
}

/// Whether a text opens with a move or a move number.
pub fn starts_with_move(text: &str) -> bool {
    Lexer::new(text).next().is_some_and(|token| is_move(&token) || is_move_number(&token))
}

/// Whether prose quotes a line of play: a move after its number, or two moves in a row.
pub fn holds_moves(text: &str) -> bool {
    let mut is_led = false;
    Lexer::new(text).any(|token| {
        let is_sure = token.kind == Kind::Word && Written::looks_like_move(token.text);
        std::mem::replace(&mut is_led, is_sure || is_move_number(&token)) && is_sure
    })
}
