//! A game's moves as the engine judges them. `analyse` and the play page both use this.
//!
//! [`reviewer`] searches. For a bad move it plays out two lines, each a [`course`]; [`point`] finds
//! what each wins and by which [`tactics`]; and [`reason`] words what differs between them.

mod course;
mod judgement;
#[cfg(feature = "cli")]
mod lesson;
mod mark;
mod material;
mod motif;
mod notes;
mod player;
mod point;
mod praise;
mod puzzle;
mod reason;
mod reviewer;
#[cfg(feature = "cli")]
mod summary;
mod tactics;
#[cfg(test)]
mod tests;

use crate::chess::Color;
use crate::game::{Game, Ply};
use crate::{Engine, Limits};
pub use judgement::Judgement;
#[cfg(feature = "cli")]
pub use lesson::{Lesson, plays};
pub use mark::{Mark, move_symbol};
pub use motif::Motif;
pub use notes::{Note, annotate, set_figures, without_notes};
pub use player::Player;
use player::Tally;
pub use reviewer::Reviewer;
#[cfg(feature = "cli")]
pub use summary::{Eval, Shown, Summary};

/// A game with the engine's judgement of each move of its main line.
///
/// ```
/// use kouprey::{Color, Engine, Game, Limits, Mark};
///
/// let game = Game::from_pgn("1. f3 e5 2. g4 Qh4#")?;
/// let review = Engine::new()?.review(&game, Limits::nodes(5000));
/// let (ply, judgement) = review.moves().nth(2).unwrap();
/// assert_eq!((ply.san().as_str(), judgement.unwrap().mark()), ("g4", Some(Mark::Blunder)));
/// assert_eq!(review.player(Color::Black).blunders, 0);
/// assert!(review.annotated().plies()[2].comment.contains("allows mate in 1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Review<'a> {
    pub(crate) game: &'a Game,
    /// One for each half-move.
    pub(crate) judgements: Vec<Option<Judgement>>,
}

impl Review<'_> {
    /// Each half-move with its judgement. A null move has none.
    pub fn moves(&self) -> impl Iterator<Item = (&Ply, Option<&Judgement>)> {
        self.game.plies().iter().zip(self.judgements.iter().map(Option::as_ref))
    }

    /// How well one side played.
    pub fn player(&self, color: Color) -> Player {
        let own = self.moves().filter(|(ply, _)| ply.before.turn() == color);
        let mut tally = Tally::default();
        own.filter_map(|(_, judgement)| judgement).for_each(|judgement| tally.add(judgement));
        tally.into()
    }
}

impl Engine {
    /// Judges each move of a game's main line, with `limits` for each search. Limits that would
    /// never end one become 200,000 nodes. The engine forgets what it learned before.
    pub fn review<'a>(&mut self, game: &'a Game, limits: Limits) -> Review<'a> {
        Reviewer::new(self, limits).review(game)
    }
}
