//! Games that cost nothing. In each position a few plausible moves are scored, which makes a family
//! of labels, and the best of them is played.
//!
//! Left alone, such games are soon decided by a blunder, and a decided position teaches little.
//! So the side that is too far ahead plays a move that gives some of its lead back, and moves that
//! decide the game all the same are taken back.

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::policy::{Policy, winning_capture};
use super::samples::{Label, MAX_MEMBERS};
use crate::chess::{Move, Position};
use crate::cpu::Cpu;
use crate::eval;
use crate::nnue::teacher::TeacherEvaluator;
use crate::nnue::{self, Evaluator};

/// Each game draws one of these as the lead at which a side eases off, in centipawns.
const LEADS: [i32; 12] = [30, 40, 60, 60, 80, 80, 100, 120, 150, 200, 350, 800];
/// Moves are taken back if they leave a lead this much larger.
const TOO_MUCH: i32 = 80;
/// A game tries at most this many positions for each family that it may give.
const TRIES: usize = 2;
/// Centipawns taken at random from each move's score.
const NOISE: i32 = 10;
/// The most moves that are played unscored between two families.
const MOST_DRIFT: usize = 2;
/// The longest run of captures and evasions that is played out before a position is scored.
const SETTLING_PLIES: usize = 5;
/// A search also evaluates positions with a piece hanging, so one in this many is labelled too.
const UNSETTLED_ONE_IN: u8 = 3;
/// Beyond this many centipawns a score teaches nothing more.
pub const LARGEST_SCORE: i32 = 2000;

/// What scores the positions of a game.
pub enum Judge {
    Teacher(Box<TeacherEvaluator>),
    Network(Box<Evaluator>),
    Classical,
}

/// A position of a game, with the moves that were tried and the positions that they led to.
pub struct Step {
    pub position: Position,
    pub moves: ArrayVec<Move, MAX_MEMBERS>,
    pub labels: ArrayVec<Label, MAX_MEMBERS>,
}

pub struct Walker {
    rng: Rng,
    judge: Judge,
    policy: Policy,
    /// The moves to try in each position.
    breadth: usize,
    /// The keys of the game's positions. No move may return to one.
    visited: Vec<u64>,
}

impl Judge {
    /// Centipawns for the side to move.
    pub fn score(&mut self, position: &Position) -> i32 {
        let score = match self {
            Self::Teacher(teacher) => teacher.evaluate(position),
            Self::Network(network) => {
                network.reset();
                nnue::to_centipawns(network.evaluate(Cpu::best(), position))
            }
            Self::Classical => eval::classical(position),
        };
        score.clamp(-LARGEST_SCORE, LARGEST_SCORE)
    }
}

impl Walker {
    pub fn new(mut rng: Rng, judge: Judge, breadth: usize) -> Self {
        let (policy, breadth) = (Policy::new(rng.fork()), breadth.clamp(1, MAX_MEMBERS));
        Self { rng, judge, policy, breadth, visited: Vec::new() }
    }

    pub fn judge(&mut self) -> &mut Judge {
        &mut self.judge
    }

    /// Plays on from `start` for at most so many `steps`, and shows each to `sink`.
    pub fn walk(&mut self, start: &Position, steps: usize, sink: &mut dyn FnMut(&Step)) {
        let lead = LEADS[self.rng.usize(..LEADS.len())];
        self.visited.clear();
        self.policy.start_game();
        Cpu::best().run(
            #[inline(always)]
            || {
                // The last position that was close enough to go on from.
                let mut close = None;
                for _ in 0..TRIES * steps {
                    let position = close.map_or(*start, |close| self.drift(close));
                    let mut step =
                        Step { position, moves: ArrayVec::new(), labels: ArrayVec::new() };
                    let score =
                        if position.in_check() { 0 } else { self.label(&position, &mut step) };
                    if close.is_none() || score.abs() <= lead + TOO_MUCH {
                        close = self.step(&mut step, lead).or(close);
                        if !step.labels.is_empty() {
                            sink(&step);
                        }
                    }
                    if self.visited.len() >= steps || close.is_none_or(|close| close.is_dead()) {
                        return;
                    }
                }
            },
        );
    }

    /// Tries some moves, and returns the position after the chosen one if the game is still close.
    #[inline(always)]
    fn step(&mut self, step: &mut Step, lead: i32) -> Option<Position> {
        let position = &{ step.position };
        if let Judge::Teacher(teacher) = &mut self.judge {
            teacher.focus(position);
        }
        self.visited.push(position.key());
        step.moves = self.policy.candidates(position, self.breadth);
        let (mut scores, mut chosen) = (ArrayVec::<(Move, i32), MAX_MEMBERS>::new(), None);
        for nth in 0..step.moves.len() {
            let mv = step.moves[nth];
            let child = position.after(mv);
            let Some(end) = settle(&child) else { continue };
            if end.key() != child.key() && !child.in_check() && self.rng.u8(..UNSETTLED_ONE_IN) == 0
            {
                self.label(&child, step);
            }
            let score = self.label(&end, step) * end.turn().sign() * position.turn().sign();
            scores.push((mv, score));
            let appeal = -(score - lead).abs() - self.rng.i32(0..=NOISE);
            if chosen.is_none_or(|(best, _, _)| appeal > best) && !self.visited.contains(&end.key())
            {
                chosen = Some((appeal, score, end));
            }
        }
        self.policy.learn(position, &scores);
        chosen.filter(|(_, score, _)| score.abs() <= lead + TOO_MUCH).map(|(_, _, end)| end)
    }

    #[inline(always)]
    fn label(&mut self, position: &Position, step: &mut Step) -> i32 {
        let score = self.judge.score(position);
        let _ = step.labels.try_push(Label { position: *position, centipawns: score as i16 });
        score
    }

    /// Plays some moves unscored. Families that lay one move apart would teach much the same.
    #[inline(always)]
    fn drift(&mut self, mut position: Position) -> Position {
        for _ in 0..self.rng.usize(1..=MOST_DRIFT) {
            let mv = self.policy.candidates(&position, 1).pop();
            position = mv.and_then(|mv| settle(&position.after(mv))).unwrap_or(position);
        }
        position
    }
}

/// The position once checks have been answered and captures that win material have been made; none
/// if it is still in check.
#[inline(always)]
pub fn settle(start: &Position) -> Option<Position> {
    let mut position = *start;
    for _ in 0..SETTLING_PLIES {
        let evasion = || {
            let moves = position.legal_moves();
            let safe = moves.iter().copied().find(|&mv| position.exchange_gains(mv, 0));
            safe.or(moves.first().copied())
        };
        match winning_capture(&position).or_else(|| position.in_check().then(evasion)?) {
            Some(mv) => _ = position.make(mv),
            None => break,
        }
    }
    (!position.in_check()).then_some(position)
}

#[cfg(test)]
mod tests {
    use super::super::endings::random_ending;
    use super::*;

    #[test]
    fn labels_are_the_judges_scores_out_of_check_and_games_stay_close() {
        let (mut rng, mut leads) = (Rng::with_seed(1), Vec::new());
        let mut walker = Walker::new(rng.fork(), Judge::Classical, 7);
        for game in 0..60 {
            let start = if game % 2 == 0 { Position::standard() } else { random_ending(&mut rng) };
            walker.walk(&start, 30, &mut |step| {
                assert!(
                    step.moves.len() <= 7
                        && step.moves.iter().all(|&mv| step.position.is_legal(mv))
                );
                for Label { position, centipawns } in &step.labels {
                    assert!(!position.in_check());
                    assert_eq!(i32::from(*centipawns), Judge::Classical.score(position));
                }
                leads.extend((game % 2 == 0).then(|| eval::classical(&step.position).abs()));
            });
        }
        leads.sort_unstable();
        assert!(leads.len() > 500 && leads[leads.len() / 2] < 150, "{leads:?}");
    }

    #[test]
    fn a_position_is_settled_by_winning_captures_and_evasions_only() {
        let settled =
            |fen: &str| settle(&fen.parse().unwrap()).map(|end| end.board().occupied().len());
        assert_eq!(settled("4k3/8/2p5/3n4/4P3/8/8/4K3 w - -"), Some(3), "exd5 cxd5");
        assert_eq!(settled("4k3/8/2p5/3p4/4P3/8/8/4K3 w - -"), Some(5), "an even trade");
        assert_eq!(settled("r3k3/2N5/8/8/8/8/8/4K3 b - -"), Some(3), "a fork");
        assert_eq!(settled("R3k3/8/4K3/8/8/8/8/8 b - -"), None, "mate");
    }
}
