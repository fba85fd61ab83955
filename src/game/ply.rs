//! One half-move, with what was said of it.

use crate::chess::{Move, Played, Position};

/// One half-move of a game. [`Comment`](crate::Comment) reads the commands in its comments.
///
/// ```
/// let game = kouprey::Game::from_pgn("1. e4 d5 2. exd5! { a pawn up }")?;
/// let last = &game.plies()[2];
/// assert_eq!((last.san().as_str(), last.comment.as_str()), ("exd5", "a pawn up"));
/// assert_eq!(last.nags, [1]);
/// assert!(last.played().unwrap().captured.is_some());
/// # Ok::<(), kouprey::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// The position that it was played in.
    pub before: Position,
    /// The move; `None` for a null move.
    pub mv: Option<Move>,
    /// The comment after it, or nothing.
    pub comment: String,
    /// The comment that leads up to it, as at the start of a variation, or nothing.
    pub comment_before: String,
    /// Its numeric annotation glyphs: 1 for `!`, 2 for `?`, and so on.
    pub nags: Vec<u8>,
}

impl Ply {
    #[inline(always)]
    pub(crate) fn new(before: Position, mv: Option<Move>) -> Self {
        Self { before, mv, comment: String::new(), comment_before: String::new(), nags: Vec::new() }
    }

    /// The move in standard algebraic notation; a null move is `--`.
    pub fn san(&self) -> String {
        self.mv.map_or("--".into(), |mv| self.before.san(mv))
    }

    /// What the move did.
    pub fn played(&self) -> Option<Played> {
        self.before.describe(self.mv?).ok()
    }

    /// The position after a ply that is part of a game, and so is legal.
    pub(crate) fn after(&self) -> Position {
        let mut position = self.before;
        position.make_or_pass(self.mv);
        position
    }

    /// Adds each glyph that it does not have yet.
    pub(crate) fn add_nags(&mut self, nags: impl IntoIterator<Item = u8>) {
        for nag in nags {
            if !self.nags.contains(&nag) {
                self.nags.push(nag);
            }
        }
    }
}
