//! Keeping the accumulators in step with a search, doing no work until a score is wanted.

use arrayvec::ArrayVec;

use super::features::{View, output_bucket};
use super::format::Weights;
use super::{InputRow, Network, Row, WIDTH};
use crate::chess::{Board, Color, Piece, Played, Position, Role};
use crate::cpu::Cpu;
use crate::score::MAX_PLY;

/// The search's units for one unit of the network's output, which is a logit.
const SCALE: f32 = 380.0;
/// No score is larger, whatever the weights.
const LARGEST: i32 = 1 << 16;

/// The network's view of a line of play.
pub struct Evaluator {
    network: Network,
    /// For each ply and side. Only those marked ready in `plies` hold anything.
    sums: Box<[[Row; 2]; MAX_PLY + 1]>,
    plies: [Ply; MAX_PLY + 1],
    top: usize,
    /// For each view, the last board that was summed in it. When a king changes its view, the
    /// differences from that board are far fewer than the pieces.
    cache: Vec<(Board, Row)>,
    #[cfg(all(feature = "train", feature = "tune"))]
    oracle: super::teacher::oracle::Oracle,
}

#[derive(Clone, Copy, Default)]
struct Ply {
    /// The move that led here.
    played: Option<Played>,
    ready: [bool; 2],
}

impl Evaluator {
    pub fn new(network: Network) -> Self {
        let bias = |view: View| Row(network.0.inputs[view.bias()].0.map(i16::from));
        let cache = View::all().map(|view| (Board::empty(), bias(view))).collect();
        Self {
            network,
            sums: bytemuck::zeroed_box(),
            plies: [Ply::default(); MAX_PLY + 1],
            top: 0,
            cache,
            #[cfg(all(feature = "train", feature = "tune"))]
            oracle: super::teacher::oracle::Oracle::new(),
        }
    }

    /// Starts a new line.
    pub fn reset(&mut self) {
        (self.top, self.plies[0]) = (0, Ply::default());
    }

    #[inline(always)]
    pub fn push(&mut self, played: Played) {
        self.top += 1;
        self.plies[self.top] = Ply { played: Some(played), ready: [false; 2] };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The score for the side to move. `position` must be the end of the line.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: Cpu, position: &Position) -> i32 {
        #[cfg(all(feature = "train", feature = "tune"))]
        if let Some(centipawns) = self.oracle.ask(position) {
            return (centipawns as f32 / super::CENTIPAWNS_PER_LOGIT * SCALE) as i32;
        }
        cpu.run(
            #[inline(always)]
            || {
                for side in Color::ALL {
                    self.catch_up(position, side);
                }
                let bucket = output_bucket(position.board().occupied().len());
                let heads =
                    self.network.0.heads(cpu, &self.sums[self.top], position.turn(), bucket);
                let logit = self.network.0.mixers[bucket].mix(&heads);
                ((logit * SCALE) as i32).clamp(-LARGEST, LARGEST)
            },
        )
    }

    /// Makes one side's sum ready, from the nearest earlier ply that has one in the same view.
    #[inline(always)]
    fn catch_up(&mut self, position: &Position, side: Color) {
        let view = View::new(side, position.king(side));
        let keeps_view = |played: &Played| {
            played.piece != Piece::new(side, Role::King) || View::new(side, played.from) == view
        };
        let mut base = self.top;
        while !self.plies[base].ready[side.index()] {
            if !self.plies[base].played.as_ref().is_some_and(keeps_view) {
                return self.refresh(position.board(), side, view);
            }
            base -= 1;
        }
        for ply in base + 1..=self.top {
            if let (Some(played), [.., before, after]) =
                (&self.plies[ply].played, &mut self.sums[..=ply])
            {
                update(
                    &self.network.0,
                    view,
                    played,
                    &before[side.index()],
                    &mut after[side.index()],
                );
            }
            self.plies[ply].ready[side.index()] = true;
        }
    }

    #[inline(always)]
    fn refresh(&mut self, board: &Board, side: Color, view: View) {
        let (cached, sum) = &mut self.cache[view.index()];
        let (mut added, mut removed) = (ArrayVec::<u16, 64>::new(), ArrayVec::<u16, 64>::new());
        let changed = cached.differences(board);
        for (square, piece) in board.pieces_on(changed & board.occupied()) {
            added.push(view.input(piece, square) as u16);
        }
        for (square, piece) in cached.pieces_on(changed & cached.occupied()) {
            removed.push(view.input(piece, square) as u16);
        }
        let fresh = &mut self.sums[self.top][side.index()];
        self.network.0.sum(sum, &added, &removed, fresh);
        *cached = *board;
        *sum = *fresh;
        self.plies[self.top].ready[side.index()] = true;
    }
}

#[inline(always)]
fn update(weights: &Weights, view: View, played: &Played, before: &Row, after: &mut Row) {
    let row = |piece, square| &weights.inputs[view.input(piece, square)];
    let (left, arrived) = (row(played.piece, played.from), row(played.placed(), played.to));
    if let Some((victim, square)) = played.captured {
        combine(before, [arrived], [left, row(victim, square)], after);
    } else if let Some((from, to)) = played.rook {
        let rook = Piece::new(played.piece.color(), Role::Rook);
        combine(before, [arrived, row(rook, to)], [left, row(rook, from)], after);
    } else {
        combine(before, [arrived], [left], after);
    }
}

/// A plain loop: the compiler turns it into the widest vectors that `Cpu::run` allows.
#[inline(always)]
fn combine<const A: usize, const R: usize>(
    before: &Row,
    added: [&InputRow; A],
    removed: [&InputRow; R],
    after: &mut Row,
) {
    for at in 0..WIDTH {
        let sum = added.iter().fold(before.0[at], |sum, row| sum.wrapping_add(row.0[at].into()));
        after.0[at] = removed.iter().fold(sum, |sum, row| sum.wrapping_sub(row.0[at].into()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Wanders up and down random lines, evaluating only now and then, as a search does.
    #[test]
    fn updated_sums_equal_recomputed_ones_on_every_instruction_set() {
        let network = Network::embedded().unwrap();
        let mut rng = fastrand::Rng::with_seed(2);
        for cpu in Cpu::supported().repeat(10) {
            let mut evaluator = Evaluator::new(network.clone());
            let mut line = vec![Position::chess960(rng.u32(..))];
            while line.len() < MAX_PLY {
                let mut position = line[line.len() - 1];
                if rng.u8(..3) == 0 {
                    let score = evaluator.evaluate(cpu, &position);
                    assert_eq!(
                        score,
                        Evaluator::new(network.clone()).evaluate(Cpu::supported()[0], &position)
                    );
                    for side in Color::ALL {
                        let view = View::new(side, position.king(side));
                        let mut sum = Row(network.0.inputs[view.bias()].0.map(i16::from));
                        for (square, piece) in
                            position.board().pieces_on(position.board().occupied())
                        {
                            combine(
                                &sum.clone(),
                                [&network.0.inputs[view.input(piece, square)]],
                                [],
                                &mut sum,
                            );
                        }
                        assert!(
                            sum == evaluator.sums[evaluator.top][side.index()],
                            "{}",
                            position.fen()
                        );
                    }
                }
                let moves = position.legal_moves();
                let castle = moves.iter().copied().find(|mv| mv.wing().is_some());
                match castle.or(rng.choice(moves)).filter(|_| line.len() == 1 || rng.u8(..4) > 0) {
                    Some(mv) => {
                        evaluator.push(position.make(mv));
                        line.push(position);
                    }
                    None => {
                        evaluator.pop();
                        line.pop();
                    }
                }
            }
        }
    }
}
