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

/// Half-moves of the better line that are shown, unless it mates.
const LINE_LENGTH: usize = 8;

/// Nodes for each search, where no limit is given.
const USUAL_NODES: u64 = 200_000;

/// The points that a side can expect, from 0 to 100.
pub fn chances(score: Score) -> f64 {
    100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(score.centipawns())).exp())
}

/// How bad a move is. `mark as u8` is its numeric annotation glyph.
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
}

impl Mark {
    /// `?!`, `?` or `??`.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

/// The move played and the engine's choice, scored from the same position for its mover.
/// [`Review`](super::Review) has an example.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub(super) before: Position,
    pub(super) played: Line,
    pub(super) best: Line,
    pub(super) forced: bool,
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
        self.forced
    }

    /// Winning chances lost, out of 100. It is nothing for the engine's own choice, a forced move or a slower
    /// mate, and so those are never marked.
    pub fn loss(&self) -> f64 {
        (chances(self.best.score) - chances(self.played.score)).max(0.0)
    }

    /// The mark that the loss earns.
    pub fn mark(&self) -> Option<Mark> {
        let marks = [(15.0, Mark::Blunder), (10.0, Mark::Mistake), (5.0, Mark::Inaccuracy)];
        marks.into_iter().find(|&(least, _)| self.loss() >= least).map(|(_, mark)| mark)
    }

    /// The score after the move, from White's side.
    pub fn score_after(&self) -> Score {
        Score(self.played.score.delayed(-1).0 * self.before.turn().sign())
    }

    /// As much of the best line as is worth showing.
    pub(super) fn better_line(&self) -> &[Move] {
        let Line { moves, score, .. } = &self.best;
        if score.mate_in().is_some() { moves } else { &moves[..moves.len().min(LINE_LENGTH)] }
    }
}

/// An engine with the limits for each of its searches.
pub struct Reviewer<'a> {
    pub engine: &'a mut Engine,
    pub limits: Limits,
}

impl<'a> Reviewer<'a> {
    pub fn new(engine: &'a mut Engine, limits: Limits) -> Self {
        Self {
            engine,
            limits: if limits.is_endless() { Limits::nodes(USUAL_NODES) } else { limits },
        }
    }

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
        let judge =
            |ply: usize| Some(self.judge_move(game.after(ply)?.history(), game.plies()[ply].mv?));
        let mut judgements: Vec<_> = stretch.rev().map(judge).collect();
        judgements.reverse();
        judgements
    }

    fn judge_move(&mut self, history: History, mv: Move) -> Judgement {
        let before = *history.position();
        let forced = before.count_moves() == 1;
        let best = self.search(&history, Vec::new(), self.limits);
        if best.moves[0] == mv {
            return Judgement { before, played: best.clone(), best, forced };
        }
        let played =
            self.search(&history, vec![mv], Limits { depth: Some(best.depth), ..self.limits });
        Judgement {
            before,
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
