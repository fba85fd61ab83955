//! Cheap, noisy games. Their job is variety: the teacher supplies the judgement.

use fastrand::Rng;

use crate::chess::movegen::Filter;
use crate::chess::{Move, Position, exchange_value};
use crate::cpu::Cpu;
use crate::eval;
use crate::nnue::Evaluator;

const RANDOM_OPENING_MOVES: usize = 2;
/// Centipawns added at random to each move's score, usually and on one move in eight.
const NOISE: i32 = 12;
const WILD_NOISE: i32 = 80;
/// A game ends after this many half-moves with no capture or pawn move.
const PATIENCE: u32 = 20;
/// A game ends after `DECIDED_PLIES` half-moves in a row with a score beyond this.
const DECIDED: i32 = 600;
const DECIDED_PLIES: u32 = 4;
const CAPTURE_PLIES: u32 = 3;
const MATE: i32 = 30_000;

/// Plays by one ply and a short search of captures.
pub struct Player {
    pub rng: Rng,
    /// Without one, the classical evaluation plays.
    pub network: Option<Evaluator>,
}

impl Player {
    /// Plays one game and shows `visit` each position in it.
    pub fn play(&mut self, mut position: Position, mut visit: impl FnMut(&Position)) {
        for _ in 0..RANDOM_OPENING_MOVES {
            let Some(mv) = self.rng.choice(position.legal_moves()) else { return };
            position.make(mv);
        }
        let (mut keys, mut decided) = (Vec::new(), 0);
        let mut idle = 0;
        while decided < DECIDED_PLIES
            && idle < PATIENCE
            && !position.is_dead()
            && !keys.contains(&position.key())
        {
            let Some((mv, score)) = self.choose(&position) else { return };
            visit(&position);
            keys.push(position.key());
            position.make(mv);
            decided = if score.abs() > DECIDED { decided + 1 } else { 0 };
            idle = position.halfmove_clock().min(idle + 1);
        }
    }

    fn choose(&mut self, position: &Position) -> Option<(Move, i32)> {
        let noise = if self.rng.u8(..8) == 0 { WILD_NOISE } else { NOISE };
        if let Some(network) = &mut self.network {
            network.reset();
            network.evaluate(Cpu::best(), position);
        }
        let mut best = None;
        for mv in [Filter::NOISY, Filter::QUIET]
            .into_iter()
            .flat_map(|filter| position.moves_matching(filter))
        {
            let (luck, to_beat) =
                (self.rng.i32(0..=noise), best.map_or(-2 * MATE, |(_, score)| score));
            let score = luck - self.reply(position, mv, -2 * MATE, luck - to_beat, CAPTURE_PLIES);
            if score > to_beat {
                best = Some((mv, score));
            }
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
