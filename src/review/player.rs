//! One side's figures for a game.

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

impl Player {
    pub(super) fn new<'a>(moves: impl Iterator<Item = &'a Judgement>) -> Self {
        let choices: Vec<&Judgement> = moves.filter(|judgement| !judgement.forced).collect();
        let count =
            |mark| choices.iter().filter(|judgement| judgement.mark() == Some(mark)).count();
        // A move's accuracy halves with each blunder's worth of chances lost, and the game's is
        // the geometric mean, which a few bad moves pull down as they do the result.
        let mean_loss =
            choices.iter().map(|judgement| judgement.loss()).sum::<f64>() / choices.len() as f64;
        Self {
            accuracy: (!choices.is_empty())
                .then(|| (1000.0 * 0.5_f64.powf(mean_loss / 15.0)).round() / 10.0),
            inaccuracies: count(Mark::Inaccuracy),
            mistakes: count(Mark::Mistake),
            blunders: count(Mark::Blunder),
        }
    }
}
