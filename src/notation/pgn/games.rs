//! Finding where one game ends and the next begins, with or without tags, results or blank lines.

use super::lexer::{Bookmark, Lexer};
use super::{GameResult, Kind, Tag, Token, prose};
use crate::notation::offset;

/// Room for a usual game, so that its buffers seldom grow.
const USUAL_TAGS: usize = 24;
const USUAL_TOKENS: usize = 400;

/// A game as written, not yet checked.
pub struct RawGame<'a> {
    /// The whole of it. All else here is a slice of this.
    pub text: &'a str,
    /// A FEN that stands above the moves in place of tags.
    pub fen: Option<&'a str>,
    pub tags: Vec<Tag<'a>>,
    /// Everything else.
    pub tokens: Vec<Token<'a>>,
    /// Whether its lines start with `>`, as in a reply to a letter.
    pub is_quoted: bool,
}

impl<'a> RawGame<'a> {
    /// The game whose text is a FEN and then moves.
    pub fn after_fen(text: &'a str, fen: &'a str) -> Self {
        let tokens = Lexer::new(&text[offset(text, fen) + fen.len()..]).collect();
        Self { text, fen: Some(fen), tags: Vec::new(), tokens, is_quoted: false }
    }

    pub fn tag(&self, name: &str) -> Option<&Tag<'a>> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// The last token that is not a comment, which should be the result.
    pub fn last_token(&self) -> Option<&Token<'a>> {
        self.tokens.iter().rfind(|token| token.kind != Kind::Comment)
    }

    /// A forfeit may end in `0-0` or `+/-`, which only the Result tag tells from castling or a
    /// glyph.
    fn find_forfeit(&mut self) {
        let tagged = self.tag("Result").map(Tag::value).filter(|value| value.contains('-'));
        let mut backwards =
            self.tokens.iter_mut().rev().filter(|token| token.kind != Kind::Comment);
        if let Some(last) = backwards.next()
            && tagged.is_some_and(|result| result == last.text)
            && matches!(last.kind, Kind::Word | Kind::Glyph(_))
            && backwards.next().is_none_or(|token| !matches!(token.kind, Kind::Number(_)))
        {
            last.kind = Kind::Result(GameResult::Unfinished);
        }
    }
}

pub enum Item<'a> {
    Game(RawGame<'a>),
    /// Comments that belong to no game.
    Comments(&'a str),
    /// A line of prose outside any game.
    Title(&'a str),
}

impl<'a> Item<'a> {
    pub fn text(&self) -> &'a str {
        let (Self::Game(RawGame { text, .. }) | Self::Comments(text) | Self::Title(text)) = self;
        text
    }
}

/// The games of a text, and what stands between them.
pub struct Games<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
}

impl<'a> Iterator for Games<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let mut ahead = self.lexer.clone();
        let mut opener = ahead.next();
        let start = offset(self.text, opener?.text);
        // The ends of the leading comments: of all, and of those that run to the end of a line.
        let (mut comments_end, mut lines_end) = (start, start);
        while let Some(comment) = opener.filter(|token| token.kind == Kind::Comment) {
            comments_end = ahead.at;
            lines_end = if comment.text.starts_with('{') { lines_end } else { ahead.at };
            opener = ahead.next();
        }
        let title = opener
            .and_then(|token| prose::title(&self.text[offset(self.text, token.text)..], &token));
        let loose_end = match opener {
            Some(token) if token.kind == Kind::Tag => lines_end,
            Some(_) if title.is_none() => start,
            _ => comments_end,
        };
        if loose_end > start {
            self.lexer.at = loose_end;
            return Some(Item::Comments(&self.text[start..loose_end]));
        }
        if let Some(title) = title {
            self.lexer.at = start + title.len();
            return Some(Item::Title(title));
        }
        let mut game = RawGame {
            text: "",
            fen: None,
            tags: Vec::with_capacity(USUAL_TAGS),
            tokens: Vec::with_capacity(USUAL_TOKENS),
            is_quoted: self.text[self.lexer.at..start].trim_end().ends_with('>'),
        };
        if self.read_game(&mut game) {
            self.take_parting_comments(&mut game);
        } else {
            game.find_forfeit();
        }
        game.text = &self.text[start..self.lexer.at];
        Some(Item::Game(game))
    }
}

impl<'a> Games<'a> {
    pub fn resume(text: &'a str, bookmark: Bookmark) -> Self {
        Self { text, lexer: Lexer::resume(text, bookmark) }
    }

    pub fn bookmark(&self) -> Bookmark {
        self.lexer.bookmark()
    }

    /// Reads up to the token that starts the next game, or through a result, and says whether it
    /// was a result.
    fn read_game(&mut self, game: &mut RawGame<'a>) -> bool {
        let (mut depth, mut plies, mut in_moves) = (0_usize, 0, false);
        self.lexer.at = loop {
            let before = self.lexer.at;
            let Some(token) = self.lexer.next() else { break before };
            match token.kind {
                Kind::Word => (plies, in_moves) = (plies + usize::from(depth == 0), true),
                Kind::Number(1)
                    if plies >= 2 && depth == 0 && self.numbering_restarts(&token, before) =>
                {
                    break before;
                }
                Kind::Tag | Kind::BrokenTag => match self.lexer.tag {
                    // A game may have no moves, and then only a repeated tag shows the next.
                    Some(tag) if in_moves || repeats_first_tag(game, &tag) => break before,
                    Some(tag) => {
                        game.tags.push(tag);
                        continue;
                    }
                    None if in_moves && self.line_ends_after(before) > 0 => break before,
                    None => {}
                },
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::UnclosedComment => in_moves = true,
                Kind::Result(_) if depth == 0 => {
                    game.tokens.push(token);
                    return true;
                }
                _ => {}
            }
            game.tokens.push(token);
        };
        false
    }

    /// Whether the number 1, just read, starts a line and is White's.
    fn numbering_restarts(&self, number: &Token, before: usize) -> bool {
        matches!(number.text, "1." | "1)")
            && self.line_ends_after(before) > 0
            && self.lexer.clone().next().is_some_and(|next| next.kind == Kind::Word)
    }

    /// How many line ends lie between `at` and the next token.
    fn line_ends_after(&self, at: usize) -> usize {
        self.text[at..].chars().take_while(|&c| super::is_space(c)).filter(|&c| c == '\n').count()
    }

    /// Comments on the line of the result belong to its game. So do those in braces below it,
    /// unless they stand nearer to what follows.
    fn take_parting_comments(&mut self, game: &mut RawGame<'a>) {
        while self.text[self.lexer.at..].trim_start_matches([' ', '\t']).starts_with(['{', ';']) {
            game.tokens.extend(self.lexer.next());
        }
        let (mut ahead, own_tokens) = (self.lexer.clone(), game.tokens.len());
        let rest = |lexer: &Lexer| self.text[lexer.at..].trim_start_matches(super::is_space);
        while rest(&ahead).starts_with('{') {
            let mut further = ahead.clone();
            let Some(comment) = further.next().filter(|token| token.kind == Kind::Comment) else {
                break;
            };
            game.tokens.push(comment);
            ahead = further;
        }
        if rest(&ahead).is_empty()
            || self.line_ends_after(self.lexer.at) <= self.line_ends_after(ahead.at)
        {
            self.lexer = ahead;
        } else {
            game.tokens.truncate(own_tokens);
        }
    }
}

fn repeats_first_tag(game: &RawGame, tag: &Tag) -> bool {
    game.tags.first().is_some_and(|first| first.name == tag.name)
}
