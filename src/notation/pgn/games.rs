//! Finding where one game ends and the next begins, with or without tags, results or blank lines.

use super::lexer::{Lexer, line_len};
use super::{Kind, Tag, Token};
use crate::notation::Written;

/// Bytes of a line that are looked at to tell prose from moves.
const LONGEST_TITLE: usize = 1000;

/// Such as `e9` or `e2i4`: too much like a move to be passed over as prose.
fn is_mistyped_move(word: &str) -> bool {
    word.len() <= 5 && matches!(word.as_bytes(), [.., b'a'..=b'z', b'0'..=b'9'])
}

/// A game as written, not yet checked.
#[derive(Clone, Default)]
pub struct RawGame<'a> {
    /// The whole of it. The tags and tokens are slices of this.
    pub text: &'a str,
    pub tags: Vec<Tag<'a>>,
    /// Everything else.
    pub tokens: Vec<Token<'a>>,
}

impl<'a> RawGame<'a> {
    pub fn tag(&self, name: &str) -> Option<&Tag<'a>> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }
}

pub enum Item<'g, 'a> {
    Game(&'g RawGame<'a>),
    /// Comments that belong to no game.
    Comments(&'a str),
    /// A line of prose outside any game.
    Title(&'a str),
}

/// The games of a text. One game's buffers serve for all, so this is not an `Iterator`.
pub struct Games<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    game: RawGame<'a>,
}

impl<'a> Games<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, lexer: Lexer::new(text), game: RawGame::default() }
    }

    /// Where a slice of the text starts in it.
    pub fn offset(text: &str, slice: &str) -> usize {
        slice.as_ptr() as usize - text.as_ptr() as usize
    }

    pub fn next_item(&mut self) -> Option<Item<'_, 'a>> {
        self.game.tags.clear();
        self.game.tokens.clear();
        let mut ahead = self.lexer.clone();
        let first = ahead.next_token()?;
        let start = Self::offset(self.text, first.text);
        let mut opener = Some(first);
        let mut end = start;
        while opener.is_some_and(|token| token.kind == Kind::Comment) {
            end = ahead.at;
            opener = ahead.next_token();
        }
        let title = opener.and_then(|token| self.title_from(token));
        if end > start && (title.is_some() || opener.is_none_or(|token| token.kind == Kind::Tag)) {
            self.lexer.at = end;
            return Some(Item::Comments(&self.text[start..end]));
        }
        if let Some(title) = title {
            self.lexer.at = start + title.len();
            return Some(Item::Title(title));
        }
        self.read_game();
        self.game.text = &self.text[start..self.lexer.at];
        Some(Item::Game(&self.game))
    }

    /// The rest of the line, if it is prose: it starts with no move or move number, and most of
    /// its words are neither.
    fn title_from(&self, first: Token<'a>) -> Option<&'a str> {
        let is_chess = |token: &Token| match token.kind {
            Kind::Word => Written::looks_like_move(token.text) || is_mistyped_move(token.text),
            Kind::Number => token.text.ends_with('.'),
            Kind::Glyph(_) | Kind::Open | Kind::Close => false,
            _ => true,
        };
        let rest = &self.text[Self::offset(self.text, first.text)..];
        if is_chess(&first) && !rest.starts_with("**") {
            return None;
        }
        let rest = &rest[..rest.floor_char_boundary(LONGEST_TITLE)];
        let line = rest[..line_len(rest)].trim_end();
        let mut lexer = Lexer::new(line);
        let (mut lead, mut numbered) = (0, false);
        while let Some(token) = lexer.next_token() {
            let is_move = token.kind == Kind::Word && is_chess(&token);
            lead += if is_move || is_chess(&token) && token.kind == Kind::Number { -1 } else { 1 };
            // With a second numbered move, or a tag, skipping the line could lose a game.
            if token.kind == Kind::Tag || is_move && numbered {
                return None;
            }
            numbered = token.kind == Kind::Number && token.text != "1.";
        }
        (lead > 0).then_some(line)
    }

    /// Reads up to a result, or up to the token that starts the next game.
    fn read_game(&mut self) {
        let (mut depth, mut plies, mut in_moves) = (0_usize, 0, false);
        loop {
            let before = self.lexer.at;
            let Some(token) = self.lexer.next_token() else {
                return self.lexer.at = before;
            };
            match token.kind {
                Kind::Word => (plies, in_moves) = (plies + usize::from(depth == 0), true),
                Kind::Number
                    if plies >= 2
                        && depth == 0
                        && token.text == "1."
                        && self.numbering_restarts(before) =>
                {
                    return self.lexer.at = before;
                }
                Kind::Number => {}
                Kind::Tag | Kind::BrokenTag => {
                    let tag = self.lexer.tag;
                    let on_new_line =
                        || self.text[before..self.lexer.at - token.text.len()].contains('\n');
                    let starts_game = match tag {
                        Some(tag) => in_moves || self.repeats_opening_tag(&tag),
                        None => in_moves && on_new_line(),
                    };
                    if starts_game {
                        return self.lexer.at = before;
                    }
                    if let Some(tag) = tag {
                        self.game.tags.push(tag);
                        continue;
                    }
                }
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::UnclosedComment => in_moves = true,
                Kind::Result(_) if depth == 0 => {
                    self.game.tokens.push(token);
                    return self.take_parting_comments();
                }
                _ => {}
            }
            self.game.tokens.push(token);
        }
    }

    /// A game may have no moves, and then only its tags show that another has begun.
    fn repeats_opening_tag(&self, tag: &Tag) -> bool {
        self.game.tags.first().is_some_and(|first| first.name == tag.name)
    }

    /// Whether the `1.` just read starts a line, and is not `1. ...`.
    fn numbering_restarts(&self, before: usize) -> bool {
        self.text[before..self.lexer.at].contains('\n')
            && self.lexer.clone().next_token().is_some_and(|next| next.kind == Kind::Word)
    }

    /// Comments on the line of the result still belong to its game.
    fn take_parting_comments(&mut self) {
        while self.text[self.lexer.at..].trim_start_matches([' ', '\t']).starts_with(['{', ';']) {
            self.game.tokens.extend(self.lexer.next_token());
        }
    }
}
