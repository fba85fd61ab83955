//! Stockfish 17.1's large network, run in this process so that training can ask it for labels.
//!
//! It is a training aid: only the `train` feature builds it, and none of its weights enters
//! Kouprey's network. The scores are those of Stockfish's `eval` with the fifty-move counter at 0.

mod file;
mod layers;
#[cfg(feature = "tune")]
pub mod oracle;

use bytemuck::{Pod, Zeroable};

use super::features::PieceChange;
use crate::chess::{Board, Color, Piece, Position, Role, Square};
use crate::cpu::Cpu;
pub use file::TeacherNetwork;
use file::{WIDTH, Weights};

/// Values of each half of a sum that stay in registers while every row is added to them.
const TILE: usize = 128;

/// What both sides' sums give the first layer; the mover's come first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Activations([u8; WIDTH]);

/// The last board that was summed for one side with its king on one square.
#[derive(Clone)]
#[repr(C, align(64))]
struct Cached {
    sum: [i16; WIDTH],
    board: Board,
    material: [i32; 8],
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

    /// Makes `position` the one that the next are worked out from.
    pub fn focus(&mut self, position: &Position) {
        Cpu::best().run(
            #[inline(always)]
            || {
                for side in Color::ALL {
                    let cached = &mut self.cache[64 * side.index() + position.king(side).index()];
                    let change = cached.change_to(position, side);
                    cached.follow(&self.network.0, &change, position.board());
                }
            },
        );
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
                    let mut change = cached.change_to(position, side);
                    if change.added.len() + change.removed.len() > FEW {
                        cached.follow(weights, &change, board);
                        change.clear();
                    }
                    material[nth] = cached.material_after(weights, &change)[bucket];
                    cached.activate(weights, &change, &mut halves[nth]);
                }
                let positional = weights.stacks[bucket].run(cpu, &self.activations);
                centipawns(board, material[0].wrapping_sub(material[1]) / 32, positional / 16)
            },
        )
    }
}

impl Cached {
    #[inline(always)]
    fn change_to(&self, position: &Position, side: Color) -> PieceChange {
        let (mut change, king) = (PieceChange::default(), position.king(side));
        change.set(&self.board, position.board(), |piece, square| input(side, king, piece, square));
        change
    }

    #[inline(always)]
    fn follow(&mut self, weights: &Weights, change: &PieceChange, board: &Board) {
        for nth in 0..WIDTH / (2 * TILE) {
            let tile: [i16; 2 * TILE] = change.tile(&weights.rows, 0, &self.sum, nth);
            self.sum.as_chunks_mut().0[nth] = tile;
        }
        self.material = self.material_after(weights, change);
        self.board = *board;
    }

    /// Multiplies each value of the changed sum's first half by its fellow in the second.
    #[inline(always)]
    fn activate(&self, weights: &Weights, change: &PieceChange, out: &mut [u8; WIDTH / 2]) {
        for (nth, out) in out.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let first: [i16; TILE] = change.tile(&weights.rows, 0, &self.sum, nth);
            let second: [i16; TILE] =
                change.tile(&weights.rows, 0, &self.sum, nth + WIDTH / 2 / TILE);
            for at in 0..TILE {
                out[at] = ((first[at].clamp(0, 127) * second[at].clamp(0, 127)) >> 7) as u8;
            }
        }
    }

    #[inline(always)]
    fn material_after(&self, weights: &Weights, change: &PieceChange) -> [i32; 8] {
        let (mut sums, of) = (self.material, |row: u16| &weights.material[usize::from(row)]);
        for &row in &change.added {
            sums.iter_mut().zip(of(row)).for_each(|(x, &w)| *x = x.wrapping_add(w));
        }
        for &row in &change.removed {
            sums.iter_mut().zip(of(row)).for_each(|(x, &w)| *x = x.wrapping_sub(w));
        }
        sums
    }
}

/// The row for a piece, as seen by a side that turns the board until its king is on files e to h.
#[inline(always)]
fn input(side: Color, king: Square, piece: Piece, square: Square) -> usize {
    let flip = (56 * side.index()) ^ if king.file() < 4 { 7 } else { 0 };
    let king = king.index() ^ flip;
    let bucket = 4 * (7 - king / 8) + 7 - king % 8;
    let kind = (piece.index() ^ side.index()).min(10);
    704 * bucket + 64 * kind + (square.index() ^ flip)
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

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::*;
    use crate::chess::Setup;

    /// Positions from random games, with material within a pawn. Given a larger lead, Stockfish
    /// turns to its small network.
    fn even_positions(count: usize) -> Vec<Position> {
        let (mut rng, mut found) = (fastrand::Rng::with_seed(1), Vec::new());
        let mut position = Position::standard();
        while found.len() < count {
            let mv = rng.choice(position.legal_moves()).filter(|_| position.move_number() < 150);
            position = mv.map_or(Position::standard(), |mv| position.after(mv));
            let worth = |(_, piece): (Square, Piece)| {
                i32::from(piece.value().unwrap_or(0)) * piece.color().sign()
            };
            let lead: i32 =
                position.board().pieces_on(position.board().occupied()).map(worth).sum();
            if lead.abs() <= 1 && !position.in_check() && rng.u8(..16) == 0 {
                found.extend(Position::new(Setup::new(*position.board(), position.turn())));
            }
        }
        found
    }

    #[test]
    fn the_teacher_agrees_with_stockfish() {
        let Some(stockfish) = std::env::var_os("KOUPREY_STOCKFISH") else {
            let _ =
                writeln!(std::io::stderr(), "skipped: KOUPREY_STOCKFISH must name Stockfish 17.1");
            return;
        };
        let (folder, positions) = (tempfile::tempdir().unwrap(), even_positions(1000));
        let questions =
            positions.iter().map(|position| format!("position fen {}\neval\n", position.fen()));
        let script = folder.path().join("script");
        std::fs::write(
            &script,
            format!("export_net large.nnue\n{}", questions.collect::<String>()),
        )
        .unwrap();
        let mut command = Command::new(stockfish);
        command.current_dir(&folder).stdin(Stdio::from(std::fs::File::open(script).unwrap()));
        let output = String::from_utf8(command.output().unwrap().stdout).unwrap();
        let answers = output.lines().filter_map(|line| line.strip_prefix("Final evaluation"));
        let pawns: Vec<f32> =
            answers.map(|line| line.split_whitespace().next().unwrap().parse().unwrap()).collect();
        assert_eq!(pawns.len(), positions.len());

        let mut teacher =
            TeacherEvaluator::new(TeacherNetwork::load(&folder.path().join("large.nnue")).unwrap());
        let mut worst = 0;
        for (nth, (position, pawns)) in positions.iter().zip(pawns).enumerate() {
            if nth % 2 == 0 {
                teacher.focus(position);
            }
            let ours = teacher.evaluate(position) * position.turn().sign();
            worst = worst.max(ours.abs_diff((100.0 * pawns).round() as i32));
            assert!(worst <= 2, "{ours} against {pawns} in {}", position.fen());
        }
        println!("the largest difference is {worst} centipawns");
    }
}
