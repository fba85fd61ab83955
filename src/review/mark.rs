//! Marks, and the winning chances that they are given by.

use crate::score::Score;

/// How much a centipawn matters in games between people, who throw away more than engines do.
/// It is the curve that Lichess publishes for its accuracy figure.
const CHANCES_PER_CENTIPAWN: f64 = 0.003_682_08;

/// The winning chances that a move must lose to get each mark.
pub const INACCURACY: f64 = 5.0;
pub const MISTAKE: f64 = 10.0;
pub const BLUNDER: f64 = 15.0;

/// The most moves in a mate that a player can be expected to see.
const SHORT_MATE: i32 = 3;

/// The points that a side can expect, from 0 to 100.
pub fn chances(score: Score) -> f64 {
    100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(score.centipawns())).exp())
}

/// How bad or how good a move is. `mark as u8` is its numeric annotation glyph.
///
/// ```
/// assert_eq!((kouprey::Mark::Blunder.symbol(), kouprey::Mark::Blunder as u8), ("??", 4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Mark {
    Inaccuracy = 6,
    Mistake = 2,
    Blunder = 4,
    /// A hard only move.
    Good = 1,
    /// A sound sacrifice.
    Brilliant = 3,
}

impl Mark {
    /// `?!`, `?`, `??`, `!` or `!!`.
    pub fn symbol(self) -> &'static str {
        move_symbol(self as u8).expect("each mark is one of the glyphs that judge a move")
    }

    /// Whether it is `!` or `!!`.
    pub fn is_praise(self) -> bool {
        matches!(self, Self::Good | Self::Brilliant)
    }

    /// The mark for a move that scores `played` where `best` was to be had.
    pub(super) fn of_error(best: Score, played: Score) -> Option<Self> {
        let loss = chances(best) - chances(played);
        let by_loss =
            [(BLUNDER, Self::Blunder), (MISTAKE, Self::Mistake), (INACCURACY, Self::Inaccuracy)];
        let by_loss = by_loss.into_iter().find(|&(least, _)| loss >= least).map(|(_, mark)| mark);
        by_loss.or(overlooks_short_mate(best, played).then_some(Self::Inaccuracy))
    }
}

/// The symbol of a numeric annotation glyph, if it is one of the six that judge a move.
pub fn move_symbol(nag: u8) -> Option<&'static str> {
    ["!", "?", "!!", "??", "!?", "?!"].get(usize::from(nag).checked_sub(1)?).copied()
}

/// Where the game is decided anyway, a mate that is missed or allowed hardly moves the chances.
fn overlooks_short_mate(best: Score, played: Score) -> bool {
    let moves_to_mate = |score: Score| score.mate_in().filter(|&moves| moves > 0);
    let is_short = |moves: &i32| *moves <= SHORT_MATE;
    let misses = moves_to_mate(best).filter(is_short).is_some_and(|soonest| {
        moves_to_mate(played).is_none_or(|moves| !is_short(&moves) && moves > soonest + 1)
    });
    misses || moves_to_mate(-played).filter(is_short).is_some() && moves_to_mate(-best).is_none()
}
