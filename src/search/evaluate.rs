//! The static score: what a position is worth before any move is looked at.

use super::searcher::Searcher;
use super::tunables::*;
use crate::chess::{Position, Role};
use crate::cpu::Cpu;
use crate::eval::{self, Ruling};
use crate::nnue::{Evaluator, Network};
use crate::score::{Chances, Score};

/// The score that a new search starts from, for the side to move.
pub fn static_score(position: &Position, network: &Network) -> Score {
    let raw = raw_eval(&mut Evaluator::new(network.clone()), Cpu::best(), position);
    Chances::of(position).normalise(Score::estimate(faded(position, raw)))
}

/// The network's value, unless a rule knows better.
#[inline(always)]
fn raw_eval(evaluator: &mut Evaluator, cpu: Cpu, position: &Position) -> i32 {
    match eval::ruling(position) {
        Some(Ruling::Score(score)) => Score::estimate(score).0,
        ruling => {
            let score = network_eval(evaluator, cpu, position);
            if let Some(Ruling::Drawish(divisor)) = ruling { score / divisor } else { score }
        }
    }
}

/// The network's value, scaled down as pieces leave the board.
#[inline(always)]
fn network_eval(evaluator: &mut Evaluator, cpu: Cpu, position: &Position) -> i32 {
    let board = position.board();
    let minors = (board.role(Role::Knight) | board.role(Role::Bishop)).len();
    let material =
        (2 * minors + 3 * board.role(Role::Rook).len() + 6 * board.role(Role::Queen).len()).min(40)
            as i32;
    let scaled = evaluator.evaluate(cpu, position) * (bare_scale() + 4 * material) / 1024 + tempo();
    Score::estimate(eval::with_material_bonus(position, scaled)).0
}

/// An advantage is worth less as the fifty-move draw comes nearer.
#[inline(always)]
fn faded(position: &Position, raw: i32) -> i32 {
    raw * (200 - position.halfmove_clock().min(100) as i32) / 200
}

impl Searcher<'_> {
    /// The evaluation as the hash table keeps it: neither faded nor corrected.
    #[inline(always)]
    pub fn raw_eval(&mut self, position: &Position) -> i32 {
        raw_eval(self.evaluator, self.cpu, position)
    }

    /// For a position that is unlikely to be in the hash table: starts on its evaluation while the
    /// table's entry is still on its way from memory.
    #[inline(always)]
    pub fn anticipate(&mut self, position: &Position) {
        if !position.in_check() {
            self.evaluator.anticipate(self.cpu, position);
        }
    }

    /// The evaluation, faded and corrected, and that correction.
    #[inline(always)]
    pub fn corrected(&mut self, position: &Position, raw: i32) -> (Score, i32) {
        let correction = self.memory.corrections.get(position, self.earlier(0));
        (Score::estimate(faded(position, raw) + correction), correction)
    }
}
