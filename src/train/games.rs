//! Cheap, noisy games. Their job is variety: the teacher supplies the judgement.
//!
//! Left alone, such games are soon decided by a blunder, and a decided position teaches little.
//! So the side that falls too far behind takes its move back and tries another.

use fastrand::Rng;

use super::teacher::Question;
use crate::chess::movegen::Filter;
use crate::chess::{Move, MoveList, Position, exchange_value};
use crate::cpu::Cpu;
use crate::eval;
use crate::nnue::{Evaluator, Network};

const RANDOM_OPENING_MOVES: usize = 2;
/// Centipawns taken at random from each move's score, usually and now and then.
const NOISE: i32 = 12;
const WILD_NOISE: i32 = 80;
/// The same when choosing the moves that the teacher is asked about.
const QUESTION_NOISE: i32 = 50;
/// A game ends after this many half-moves with no capture or pawn move.
const PATIENCE: u32 = 20;
/// Each game draws one of these as the largest lead that is allowed, in centipawns.
const LEADS: [i32; 8] = [100, 120, 140, 160, 200, 250, 350, 700];
const TAKE_BACKS: u32 = 30;
/// With this many pieces left, half the questions are skipped: every game passes through there.
const OPENING_PIECES: usize = 28;
/// A quiet move that fell this far short of the best is mostly passed over in later positions,
/// unless the other moves fall as far short of what was expected.
const POOR: i32 = 30;
const CAPTURE_PLIES: u32 = 3;
const MATE: i32 = 30_000;

/// Plays by one ply and a short search of captures.
pub struct Player {
    rng: Rng,
    /// Without one, the classical evaluation plays.
    network: Option<Evaluator>,
    /// The keys of the game's positions, taken back or not. No move may return to one.
    visited: Vec<u64>,
    /// By origin and target: whether the move was poor when it was last tried.
    poor: [bool; 4096],
}

impl Player {
    pub fn new(rng: Rng, network: Option<Network>) -> Self {
        Self { rng, network: network.map(Evaluator::new), visited: Vec::new(), poor: [false; 4096] }
    }

    /// Plays one game, and adds a question about `lines` moves for one position in `one_in`.
    pub fn play(&mut self, start: Position, one_in: u32, lines: u8, asked: &mut Vec<Question>) {
        let mut line = vec![start];
        for at in 0..RANDOM_OPENING_MOVES {
            let Some(mv) = self.rng.choice(line[at].legal_moves()) else { return };
            line.push(line[at].after(mv));
        }
        self.visited.clear();
        self.poor.fill(false);
        let largest_lead = LEADS[self.rng.usize(..LEADS.len())];
        // Evenly spaced questions overlap less than ones drawn at random.
        let (mut plies, mut take_backs, mut lead) = (self.rng.u32(..one_in), 0, 0);
        while let Some(&position) = line.last()
            && take_backs <= TAKE_BACKS
            && position.halfmove_clock().min(line.len() as u32) < PATIENCE
            && !position.is_dead()
        {
            self.visited.push(position.key());
            // The side that is ahead is the more careless.
            let wild = self.rng.u8(..8) < if lead > largest_lead / 2 { 4 } else { 1 };
            let best =
                self.best_moves(&position, 1, if wild { WILD_NOISE } else { NOISE }, lead - POOR);
            let Some(&(mv, score)) = best.first() else { return };
            if score.abs() > largest_lead {
                if line.len() == 1 {
                    return;
                }
                // The loser's mistake may be older than its last move.
                let back = if score > 0 { 1 } else { 2 } + 2 * self.rng.usize(..2);
                line.truncate(line.len().saturating_sub(back).max(1));
                (take_backs, lead) = (take_backs + 1, 0);
                continue;
            }
            (plies, lead) = (plies + 1, -score);
            let is_opening = position.board().occupied().len() >= OPENING_PIECES;
            if plies % one_in == 0 && (!is_opening || self.rng.bool()) {
                let moves = self.best_moves(&position, lines.into(), QUESTION_NOISE, 2 * MATE);
                asked.push(Question { position, moves: moves.iter().map(|&(mv, _)| mv).collect() });
            }
            line.push(position.after(mv));
        }
    }

    /// Up to `count` moves with their noisy scores, best first. Poor moves are tried only until
    /// some score is `enough`.
    fn best_moves(
        &mut self,
        position: &Position,
        count: usize,
        noise: i32,
        enough: i32,
    ) -> Vec<(Move, i32)> {
        if let Some(network) = &mut self.network {
            network.reset();
            network.evaluate(Cpu::best(), position);
        }
        let (mut moves, mut put_off) = (position.moves_matching(Filter::NOISY), MoveList::new());
        for mv in position.moves_matching(Filter::QUIET) {
            if self.poor[mv.route()] && self.rng.u8(..6) > 0 {
                put_off.push(mv);
            } else {
                moves.push(mv);
            }
        }
        let (mut best, mut top) = (Vec::<(Move, i32)>::with_capacity(count + 1), -2 * MATE);
        let mut tried = Vec::with_capacity(moves.len() + put_off.len());
        for (nth, &mv) in moves.iter().chain(&put_off).enumerate() {
            if nth >= moves.len() && top >= enough {
                break;
            }
            let luck = self.rng.i32(-noise..=0);
            let to_beat = best.get(count - 1).map_or(-2 * MATE, |&(_, score)| score);
            let score = luck - self.reply(position, mv, -2 * MATE, luck - to_beat, CAPTURE_PLIES);
            tried.push((mv, score - luck));
            if score > to_beat && !self.visited.contains(&position.after(mv).key()) {
                best.insert(best.partition_point(|&(_, other)| other >= score), (mv, score));
                best.truncate(count);
                top = top.max(score);
            }
        }
        for (mv, score) in tried {
            self.poor[mv.route()] = score < top - POOR;
        }
        best
    }

    /// The opponent's score after `mv`, once the captures have been played out.
    fn reply(&mut self, before: &Position, mv: Move, alpha: i32, beta: i32, plies: u32) -> i32 {
        let mut position = *before;
        let played = position.make(mv);
        self.network.iter_mut().for_each(|network| network.push(played));
        let score = Cpu::best().run(
            #[inline(always)]
            || self.settle(&position, alpha, beta, plies),
        );
        self.network.iter_mut().for_each(Evaluator::pop);
        score
    }

    #[inline(always)]
    fn settle(&mut self, position: &Position, alpha: i32, beta: i32, plies: u32) -> i32 {
        if position.is_checkmate() {
            return -MATE;
        }
        let mut best = match &mut self.network {
            // About three of the network's units make one of the teacher's centipawns.
            Some(network) => network.evaluate(Cpu::best(), position) / 3,
            None => eval::classical(position),
        };
        if best >= beta || plies == 0 {
            return best;
        }
        let mut captures = position.moves_matching(Filter::NOISY);
        captures.retain(|&mut mv| position.exchange_gains(mv, 0));
        captures.sort_by_key(|&mv| -position.victim(mv).map_or(0, exchange_value));
        for &mv in captures.iter().take(2) {
            best = best.max(-self.reply(position, mv, -beta, -alpha.max(best), plies - 1));
            if best >= beta {
                break;
            }
        }
        best
    }
}
