//! One side's figures for some moves.

use super::mark::BLUNDER;
use super::{Judgement, Mark};

/// How well one side played; [`Review`](super::Review) has an example. Forced moves do not count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Player {
    /// From 0 to 100; none for a side that never had a choice.
    pub accuracy: Option<f64>,
    /// Moves marked `?!`.
    pub inaccuracies: usize,
    /// Moves marked `?`.
    pub mistakes: usize,
    /// Moves marked `??`.
    pub blunders: usize,
}

/// The running totals that a [`Player`] is made from.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// The moves that were not forced.
    pub choices: usize,
    loss: f64,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

impl Tally {
    pub fn add(&mut self, judgement: &Judgement) {
        let has = |mark| usize::from(judgement.mark() == Some(mark));
        if !judgement.is_forced() {
            self.choices += 1;
            self.loss += judgement.loss();
            self.inaccuracies += has(Mark::Inaccuracy);
            self.mistakes += has(Mark::Mistake);
            self.blunders += has(Mark::Blunder);
        }
    }
}

impl From<Tally> for Player {
    fn from(Tally { choices, loss, inaccuracies, mistakes, blunders }: Tally) -> Self {
        // A move's accuracy halves with each blunder's worth of chances lost, and the game's is
        // the geometric mean, which a few bad moves pull down as they do the result.
        let accuracy = || (1000.0 * 0.5_f64.powf(loss / choices as f64 / BLUNDER)).round() / 10.0;
        Self { accuracy: (choices > 0).then(accuracy), inaccuracies, mistakes, blunders }
    }
}
