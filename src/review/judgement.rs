//! What the engine makes of one move.

use super::mark::chances;
use super::{Mark, Motif};
use crate::chess::{Move, Position};
use crate::score::Score;
use crate::search::Line;

/// A mark, its reason, and the lines that bear the reason out.
#[derive(Clone, Debug, Default)]
pub(super) struct Explanation {
    pub mark: Option<Mark>,
    pub reason: String,
    /// Whether the reason is a mate, a draw or a win of material.
    pub is_tactical: bool,
    pub better: Vec<Move>,
    pub refutation: Vec<Move>,
    pub continuation: Vec<Move>,
    pub threat: Vec<Move>,
    pub motifs: Vec<Motif>,
    pub missed_motifs: Vec<Motif>,
}

/// The move played and the engine's choice, scored from the same position for its mover.
/// [`Review`](super::Review) has an example.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub(super) before: Position,
    pub(super) played: Line,
    pub(super) best: Line,
    pub(super) explanation: Explanation,
}

impl Judgement {
    /// The move played, with the best play after it.
    pub fn played(&self) -> &Line {
        &self.played
    }

    /// The engine's choice, with the best play after it.
    pub fn best(&self) -> &Line {
        &self.best
    }

    /// Whether there was no other move.
    pub fn is_forced(&self) -> bool {
        self.before.count_moves() == 1
    }

    /// Winning chances lost, out of 100. It is nothing for the engine's own choice, a forced move
    /// or a slower mate.
    pub fn loss(&self) -> f64 {
        (chances(self.best.score) - chances(self.played.score)).max(0.0)
    }

    /// The move's mark, bad or good.
    pub fn mark(&self) -> Option<Mark> {
        self.explanation.mark
    }

    /// The score after the move, from White's side.
    pub fn score_after(&self) -> Score {
        let score = self.played.score;
        let after = if score.mate_in().is_some() { score.delayed(-1) } else { score };
        Score(after.0 * self.before.turn().sign())
    }

    /// A few words on why the move has its mark, such as `loses the exchange: Nc7+ forks the king
    /// and the rook on a8`. They are empty if it has none.
    pub fn reason(&self) -> String {
        self.explanation.reason.clone()
    }

    /// For a bad move, the line to play in its place.
    pub fn better_line(&self) -> &[Move] {
        &self.explanation.better
    }

    /// For a bad move, the reply and as much more as makes its point. It is empty if the move
    /// itself draws the game.
    pub fn refutation(&self) -> &[Move] {
        &self.explanation.refutation
    }

    /// For a praised move, the reply and what follows it.
    pub fn continuation(&self) -> &[Move] {
        &self.explanation.continuation
    }

    /// For a bad move that ignores a threat, what the opponent would have played after a pass.
    pub fn threat(&self) -> &[Move] {
        &self.explanation.threat
    }

    /// The motifs that the refutation shows.
    pub fn motifs(&self) -> &[Motif] {
        &self.explanation.motifs
    }

    /// The motifs that the better line shows.
    pub fn missed_motifs(&self) -> &[Motif] {
        &self.explanation.missed_motifs
    }
}
