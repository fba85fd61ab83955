//! Stockfish 17.1's large network, run in this process so that training can ask it for labels.
//!
//! It is a training aid: only the `train` feature builds it, and none of its weights enters
//! Kouprey's network. The scores are those of Stockfish's `eval` with the fifty-move counter at 0.

mod file;
mod layers;
#[cfg(feature = "tune")]
pub mod oracle;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::chess::{Board, Color, Piece, Position, Role, Square};
use crate::cpu::Cpu;
pub use file::{TeacherError, TeacherNetwork};
use file::{WIDTH, Weights};

/// Values of each half of a sum that stay in registers while every row is added to them.
const TILE: usize = 128;

/// An input's weights, or a sum of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Row([i16; WIDTH]);

/// What both sides' sums give the first layer; the mover's come first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Activations([u8; WIDTH]);

/// The last board that was summed for one side with its king on one square.
#[derive(Clone)]
struct Cached {
    board: Board,
    sum: Row,
    material: [i32; 8],
}

/// The rows by which two boards differ.
#[derive(Default)]
struct Change {
    added: ArrayVec<u16, 64>,
    removed: ArrayVec<u16, 64>,
}

/// Scores positions with the teacher's network, fastest when each is like the one before.
pub struct TeacherEvaluator {
    network: TeacherNetwork,
    /// By side, then the king's square.
    cache: Vec<Cached>,
    activations: Activations,
}

impl TeacherEvaluator {
    pub fn new(network: TeacherNetwork) -> Self {
        let blank = Cached { board: Board::empty(), sum: network.0.biases, material: [0; 8] };
        Self { network, cache: vec![blank; 2 * 64], activations: Zeroable::zeroed() }
    }

    /// Centipawns for the side to move.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        /// Up to this many rows are not worth storing a new sum for: a move and a recapture.
        const FEW: usize = 5;
        let (cpu, weights, board) = (Cpu::best(), &*self.network.0, position.board());
        let bucket = ((board.occupied().len() - 1) / 4).min(7);
        cpu.run(
            #[inline(always)]
            || {
                let mut material = [0; 2];
                let halves = self.activations.0.as_chunks_mut::<{ WIDTH / 2 }>().0;
                for (nth, side) in [position.turn(), !position.turn()].into_iter().enumerate() {
                    let cached = &mut self.cache[64 * side.index() + position.king(side).index()];
                    let mut change = Change::between(&cached.board, position, side);
                    if change.added.len() + change.removed.len() > FEW {
                        cached.follow(weights, &change, board);
                        change = Change::default();
                    }
                    material[nth] = change.material(weights, cached.material)[bucket];
                    change.activate(weights, &cached.sum, &mut halves[nth]);
                }
                let positional = weights.stacks[bucket].run(cpu, &self.activations);
                centipawns(board, material[0].wrapping_sub(material[1]) / 32, positional / 16)
            },
        )
    }
}

impl Cached {
    #[inline(always)]
    fn follow(&mut self, weights: &Weights, change: &Change, board: &Board) {
        for tile in 0..WIDTH / TILE {
            self.sum.0.as_chunks_mut().0[tile] = change.tile(weights, &self.sum, tile);
        }
        self.material = change.material(weights, self.material);
        self.board = *board;
    }
}

impl Change {
    #[inline(always)]
    fn between(before: &Board, position: &Position, side: Color) -> Self {
        let (after, king) = (position.board(), position.king(side));
        let (mut change, changed) = (Self::default(), before.differences(after));
        for (square, piece) in after.pieces_on(changed & after.occupied()) {
            change.added.push(input(side, king, piece, square));
        }
        for (square, piece) in before.pieces_on(changed & before.occupied()) {
            change.removed.push(input(side, king, piece, square));
        }
        change
    }

    /// One tile of `sum` after the change.
    #[inline(always)]
    fn tile(&self, weights: &Weights, sum: &Row, tile: usize) -> [i16; TILE] {
        let of = |row: u16| &weights.rows[usize::from(row)].0.as_chunks::<TILE>().0[tile];
        let mut values = sum.0.as_chunks::<TILE>().0[tile];
        for &row in &self.added {
            values.iter_mut().zip(of(row)).for_each(|(x, &w)| *x = x.wrapping_add(w));
        }
        for &row in &self.removed {
            values.iter_mut().zip(of(row)).for_each(|(x, &w)| *x = x.wrapping_sub(w));
        }
        values
    }

    /// Multiplies each value of the changed sum's first half by its fellow in the second.
    #[inline(always)]
    fn activate(&self, weights: &Weights, sum: &Row, activations: &mut [u8; WIDTH / 2]) {
        for (tile, out) in activations.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let first = self.tile(weights, sum, tile);
            let second = self.tile(weights, sum, tile + WIDTH / 2 / TILE);
            for at in 0..TILE {
                out[at] = ((first[at].clamp(0, 127) * second[at].clamp(0, 127)) >> 7) as u8;
            }
        }
    }

    #[inline(always)]
    fn material(&self, weights: &Weights, mut sums: [i32; 8]) -> [i32; 8] {
        let of = |row: u16| &weights.material[usize::from(row)];
        for &row in &self.added {
            sums.iter_mut().zip(of(row)).for_each(|(x, &w)| *x = x.wrapping_add(w));
        }
        for &row in &self.removed {
            sums.iter_mut().zip(of(row)).for_each(|(x, &w)| *x = x.wrapping_sub(w));
        }
        sums
    }
}

/// The row for a piece, as seen by a side that turns the board until its king is on files e to h.
#[inline(always)]
fn input(side: Color, king: Square, piece: Piece, square: Square) -> u16 {
    let flip = (56 * side.index()) ^ if king.file() < 4 { 7 } else { 0 };
    let king = king.index() ^ flip;
    let bucket = 4 * (7 - king / 8) + 7 - king % 8;
    let kind = (piece.index() ^ side.index()).min(10);
    (704 * bucket + 64 * kind + (square.index() ^ flip)) as u16
}

/// Blends the network's two outputs, and scales them so that 100 is an even chance of winning.
#[inline(always)]
fn centipawns(board: &Board, material: i32, positional: i32) -> i32 {
    let total = |values: [i64; 5]| {
        Role::ALL
            .iter()
            .zip(values)
            .map(|(&role, x)| x * board.role(role).len() as i64)
            .sum::<i64>()
    };
    let (material, positional) = (i64::from(material), i64::from(positional));
    let blend = (125 * material + 131 * positional) / 128;
    let doubted = blend - blend * (material - positional).abs() / 18_000;
    let value = doubted.saturating_mul(77_777 + total([535, 781, 825, 1276, 2538])) / 77_777;
    let m = total([1, 3, 3, 5, 9]).clamp(17, 78) as f32 / 58.0;
    let even_chance = ((-13.5003 * m + 40.9278) * m - 36.8275) * m + 386.83;
    (100.0 * value as f32 / even_chance).round() as i32
}
