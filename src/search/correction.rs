//! Correction history: by how much searches have disagreed with the evaluation in positions that
//! share some feature with this one. All threads learn into the same tables.

use std::io;
use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::history::{PieceTo, with_gravity};
use super::tunables::*;
use crate::chess::{Board, Color, Position, Role, zobrist};
use crate::memory::Pages;

const SLOTS: usize = 16_384;
const LIMIT: i32 = 1024;

#[derive(Zeroable)]
struct Tables {
    /// By pawns, White's pieces, Black's pieces or kings and minor pieces; then the side to move.
    by_key: [[[AtomicI16; 2]; SLOTS]; 4],
    /// By a move of ours and the opponent's last move. It is hashed to stay small.
    by_moves: [AtomicI16; 4 * SLOTS],
}

pub struct Corrections(Pages<Tables>);

#[inline(always)]
fn minor_key(board: &Board) -> u64 {
    let minors = board.role(Role::Knight) | board.role(Role::Bishop) | board.role(Role::King);
    let mixed = minors.0 ^ (minors & board.side(Color::White)).0.rotate_left(29);
    zobrist::spread(mixed) >> (64 - SLOTS.ilog2())
}

impl Corrections {
    pub fn new() -> io::Result<Self> {
        Pages::one().map(Self)
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.0);
    }

    /// The position's entries, each with its weight.
    #[inline(always)]
    fn entries(
        &self,
        position: &Position,
        [last, ours, older]: [PieceTo; 3],
    ) -> [(&AtomicI16, i32); 6] {
        let (tables, keys) = (&*self.0, position.keys());
        let by_key = |table: usize, key: u64| {
            &tables.by_key[table][key as usize % SLOTS][position.turn().index()]
        };
        let by_moves = |before: PieceTo, salt: usize| {
            &tables.by_moves[(before.index() * salt + last.index()) % (4 * SLOTS)]
        };
        [
            (by_key(0, keys.pawns()), pawn_correction()),
            (by_key(1, keys.pieces(Color::White)), piece_correction()),
            (by_key(2, keys.pieces(Color::Black)), piece_correction()),
            (by_key(3, minor_key(position.board())), minor_correction()),
            (by_moves(ours, 40_503), move_correction()),
            (by_moves(older, 25_033), move_correction() / 2),
        ]
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position, earlier: [PieceTo; 3]) {
        for (entry, _) in self.entries(position, earlier) {
            crate::cpu::prefetch(entry);
        }
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub fn get(&self, position: &Position, earlier: [PieceTo; 3]) -> i32 {
        let mut sum = 0;
        for (entry, weight) in self.entries(position, earlier) {
            sum += i32::from(entry.load(Relaxed)) * weight;
        }
        sum / LIMIT
    }

    #[inline(always)]
    pub fn learn(&self, position: &Position, earlier: [PieceTo; 3], error: i32, depth: i32) {
        let step = (error * depth * correction_rate() / 128).clamp(-LIMIT / 4, LIMIT / 4);
        for (entry, _) in self.entries(position, earlier) {
            entry.store(with_gravity(entry.load(Relaxed).into(), step, LIMIT), Relaxed);
        }
    }
}
