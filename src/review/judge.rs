//! Judging moves by the winning chances that they give away.

use std::ops::Range;

use crate::Engine;
use crate::chess::{Move, Position};
use crate::game::{Game, History};
use crate::score::Score;
use crate::search::{Limits, Line, Request};

/// How much a centipawn matters in games between people, who throw away more than engines do.
/// It is the curve that Lichess publishes for its accuracy figure.
const CHANCES_PER_CENTIPAWN: f64 = 0.003_682_08;

/// The points that a side can expect, from 0 to 100.
pub fn chances(score: Score) -> f64 {
    100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(score.centipawns())).exp())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Mark {
    #[serde(rename = "?!")]
    Inaccuracy = 6,
    #[serde(rename = "?")]
    Mistake = 2,
    #[serde(rename = "??")]
    Blunder = 4,
}

/// The move played and the engine's choice, scored from the same position for its mover.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub played: Line,
    pub best: Line,
    /// Whether there was no other move.
    pub forced: bool,
}

impl Judgement {
    /// Winning chances lost. It is nothing for the engine's own choice, a forced move or a slower
    /// mate, and so those are never marked.
    pub fn loss(&self) -> f64 {
        (chances(self.best.score) - chances(self.played.score)).max(0.0)
    }

    pub fn mark(&self) -> Option<Mark> {
        let marks = [(15.0, Mark::Blunder), (10.0, Mark::Mistake), (5.0, Mark::Inaccuracy)];
        marks.into_iter().find(|&(least, _)| self.loss() >= least).map(|(_, mark)| mark)
    }

    /// The score after the move, from White's side.
    pub fn score_after(&self, before: &Position) -> Score {
        Score(self.played.score.delayed(-1).0 * before.turn().sign())
    }
}

/// An engine with the limits for each of its searches.
pub struct Reviewer<'a> {
    pub engine: &'a mut Engine,
    pub limits: Limits,
}

impl Reviewer<'_> {
    /// A game's half-moves in stretches that can be judged apart. The stretches depend only on the
    /// game, so the result is the same however many are judged at once.
    pub fn stretches(game: &Game) -> impl Iterator<Item = Range<usize>> + use<> {
        const LENGTH: usize = 20;
        let plies = game.plies().len();
        (0..plies.max(1)).step_by(LENGTH).map(move |start| start..plies.min(start + LENGTH))
    }

    /// Judges one stretch; a null move gets no judgement. It goes backwards, so that each search
    /// already knows where the game went.
    pub fn judge(&mut self, game: &Game, stretch: Range<usize>) -> Vec<Option<Judgement>> {
        self.engine.new_game();
        let judge = |ply: usize| {
            game.plies()[ply].mv.map(|mv| self.judge_move(game.history_after(ply), mv))
        };
        let mut judgements: Vec<_> = stretch.rev().map(judge).collect();
        judgements.reverse();
        judgements
    }

    fn judge_move(&mut self, history: History, mv: Move) -> Judgement {
        let forced = history.position().count_moves() == 1;
        let best = self.search(&history, Vec::new(), self.limits);
        if best.moves[0] == mv {
            return Judgement { played: best.clone(), best, forced };
        }
        let played =
            self.search(&history, vec![mv], Limits { depth: Some(best.depth), ..self.limits });
        Judgement {
            best: if played.score >= best.score { played.clone() } else { best },
            played,
            forced,
        }
    }

    fn search(&mut self, history: &History, moves: Vec<Move>, limits: Limits) -> Line {
        self.engine
            .search(Request { moves, ..Request::new(history.clone(), limits) })
            .wait()
            .lines
            .swap_remove(0)
    }
}
