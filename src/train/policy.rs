//! Guessing which moves are plausible, from how the same moves have scored before.

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::samples::MAX_MEMBERS;
use crate::chess::movegen::Filter;
use crate::chess::{MAX_MOVES, Move, Piece, Position, Role, exchange_value};

/// A move's *regret* is the centipawns by which it falls short of the best, up to this many.
const WORST: f32 = 100.0;
/// How far one result moves what is expected of a move in all games.
const LEARNING_RATE: f32 = 0.03;
/// Guesses are blurred by up to this many centipawns, so that every move is tried now and then.
const BLUR: f32 = 35.0;
/// What it is worth to take something, and to move a piece that could be taken.
const CAPTURE: f32 = 25.0;
const ESCAPE: f32 = 45.0;
/// A move that loses material is tried one time in this many.
const RECKLESS_ONE_IN: u8 = 12;

#[derive(Clone, Copy, Default)]
struct Record {
    usual_regret: f32,
    last_regret: f32,
    /// The game in which it was last tried.
    game: u32,
}

pub struct Policy {
    rng: Rng,
    /// By piece, origin and target.
    records: Vec<Record>,
    game: u32,
}

impl Policy {
    pub fn new(rng: Rng) -> Self {
        let unknown = Record { usual_regret: WORST / 3.0, ..Record::default() };
        Self { rng, records: vec![unknown; Piece::COUNT * 64 * 64], game: 0 }
    }

    pub fn start_game(&mut self) {
        self.game = self.game.wrapping_add(1);
    }

    #[inline(always)]
    fn record(&mut self, position: &Position, mv: Move) -> &mut Record {
        &mut self.records[position.mover(mv).index() * 64 * 64 + mv.route()]
    }

    /// Up to `count` legal moves, the likeliest first.
    #[inline(always)]
    pub fn candidates(&mut self, position: &Position, count: usize) -> ArrayVec<Move, MAX_MEMBERS> {
        let mut passed = *position;
        let threatened =
            (!position.in_check()).then(|| passed.pass()).and_then(|()| winning_capture(&passed));
        let mut guesses = ArrayVec::<(i32, Move), MAX_MOVES>::new();
        for mv in position.legal_moves() {
            let Record { usual_regret, last_regret, game } = *self.record(position, mv);
            let mut regret = if game == self.game {
                (usual_regret + 2.0 * last_regret) / 3.0
            } else {
                usual_regret
            };
            regret += BLUR * self.rng.f32();
            regret -= if position.is_noisy(mv) { CAPTURE } else { 0.0 };
            regret -= if threatened.map(Move::to) == Some(mv.from()) { ESCAPE } else { 0.0 };
            guesses.push(((16.0 * regret) as i32, mv));
        }
        let mut chosen = ArrayVec::new();
        while chosen.len() < count
            && let Some(nth) = (0..guesses.len()).min_by_key(|&nth| guesses[nth].0)
        {
            let (_, mv) = guesses.swap_remove(nth);
            if position.exchange_gains(mv, -exchange_value(Role::Pawn) / 2)
                || count > 1 && self.rng.u8(..RECKLESS_ONE_IN) == 0
            {
                chosen.push(mv);
            }
        }
        chosen
    }

    /// Takes note of what some moves scored for the side that makes them.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, scores: &[(Move, i32)]) {
        let (game, best) = (self.game, scores.iter().map(|&(_, score)| score).max().unwrap_or(0));
        for &(mv, score) in scores.iter().filter(|&&(mv, _)| !position.is_noisy(mv)) {
            let record = self.record(position, mv);
            (record.last_regret, record.game) = (((best - score) as f32).min(WORST), game);
            record.usual_regret += LEARNING_RATE * (record.last_regret - record.usual_regret);
        }
    }
}

/// The capture of the most valuable piece, among those that win material.
#[inline(always)]
pub fn winning_capture(position: &Position) -> Option<Move> {
    let (mut best, mut most) = (None, i32::MIN);
    for mv in position.moves_matching(Filter::NOISY) {
        let worth = 16 * position.captured_role(mv).map_or(0, exchange_value)
            - position.mover(mv).index() as i32;
        // Bishop for knight is no gain.
        if worth > most && position.exchange_gains(mv, exchange_value(Role::Pawn) / 2) {
            (best, most) = (Some(mv), worth);
        }
    }
    best
}
