//! The network's layers, as the search runs them.

use super::features::PieceChange;
use super::mixer::{gates_and_values, mix};
use super::pawn_pairs::{self, PawnPairs};
use super::shape::{GAP, RELATION_WIDTH, WIDTH, Weights, product};
use super::threats::Scene;
use super::{Accumulator, Row, kernels};
use crate::cpu::{Cpu, Isa};

impl Weights {
    /// Makes `sum` what `start` is after a change.
    #[inline(always)]
    pub(super) fn sum_pieces(&self, cpu: Cpu, start: &Row, change: &PieceChange, sum: &mut Row) {
        // As much at a time as the compiler keeps in registers.
        match cpu.isa() {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => self.sum_by_tiles::<384>(start, change, sum),
            Isa::Portable => self.sum_by_tiles::<96>(start, change, sum),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            _ => self.sum_by_tiles::<128>(start, change, sum),
        }
    }

    #[inline(always)]
    fn sum_by_tiles<const TILE: usize>(&self, start: &Row, change: &PieceChange, sum: &mut Row) {
        const { assert!(WIDTH.is_multiple_of(TILE)) };
        for (nth, out) in sum.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            *out = change.tile(&self.pieces, start, nth);
        }
    }

    /// Makes both sides' relations in `sums[to]` those in `sums[from]`, changed as the scene has.
    #[inline(always)]
    pub(super) fn follow_relations(
        &self,
        cpu: Cpu,
        flips: [u16; 2],
        scenes: [&Scene; 2],
        sums: &mut [[Accumulator; 2]],
        plies: [usize; 2],
    ) {
        // As much of each side's sum at a time as the registers hold.
        match cpu.isa() {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => self.follow_by_tiles::<384>(cpu, flips, scenes, sums, plies),
            Isa::Portable => self.follow_by_tiles::<48>(cpu, flips, scenes, sums, plies),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            _ => self.follow_by_tiles::<96>(cpu, flips, scenes, sums, plies),
        }
    }

    /// Finding the next threat overlaps with adding the last one's rows, so it costs little.
    #[inline(always)]
    fn follow_by_tiles<const TILE: usize>(
        &self,
        cpu: Cpu,
        flips: [u16; 2],
        [before, after]: [&Scene; 2],
        sums: &mut [[Accumulator; 2]],
        [from, to]: [usize; 2],
    ) {
        let (come, gone) = (after.without(cpu, before), before.without(cpu, after));
        let formed = PawnPairs::new(&after.board, &before.board);
        let broken = PawnPairs::new(&before.board, &after.board);
        for nth in 0..RELATION_WIDTH / TILE {
            let tile = |row: u16| &self.relations[usize::from(row)].as_chunks::<TILE>().0[nth];
            let mut white = sums[from][0].relations.as_chunks::<TILE>().0[nth];
            let mut black = sums[from][1].relations.as_chunks::<TILE>().0[nth];
            for threat in come.clone() {
                fold_in(&mut white, tile(threat ^ flips[0]), i16::wrapping_add);
                fold_in(&mut black, tile(threat ^ flips[1]), i16::wrapping_add);
            }
            for threat in gone.clone() {
                fold_in(&mut white, tile(threat ^ flips[0]), i16::wrapping_sub);
                fold_in(&mut black, tile(threat ^ flips[1]), i16::wrapping_sub);
            }
            for pair in formed.clone() {
                fold_in(&mut white, tile(pawn_pairs::row(pair, flips[0])), i16::wrapping_add);
                fold_in(&mut black, tile(pawn_pairs::row(pair, flips[1])), i16::wrapping_add);
            }
            for pair in broken.clone() {
                fold_in(&mut white, tile(pawn_pairs::row(pair, flips[0])), i16::wrapping_sub);
                fold_in(&mut black, tile(pawn_pairs::row(pair, flips[1])), i16::wrapping_sub);
            }
            sums[to][0].relations.as_chunks_mut().0[nth] = white;
            sums[to][1].relations.as_chunks_mut().0[nth] = black;
        }
    }

    /// The logit of winning chances, from the sums of the side to move and of its opponent.
    #[inline(always)]
    pub(super) fn logit(&self, cpu: Cpu, sums: [&Accumulator; 2], bucket: usize) -> f32 {
        let mut products = kernels::Products([0; WIDTH]);
        for (products, sum) in products.0.as_chunks_mut::<GAP>().0.iter_mut().zip(sums) {
            for (at, slot) in products.iter_mut().enumerate() {
                *slot = product(sum.total(at), sum.total(GAP + at));
            }
        }
        let (top, hidden) =
            (&self.tops[bucket], kernels::weigh(cpu, &products, &self.hidden[bucket]));
        mix(&gates_and_values(&top.mixer, &top.inputs(&hidden)))
    }
}

impl PieceChange {
    /// The `nth` tile of `start` after the change. It stays in registers while every row is added.
    #[inline(always)]
    pub fn tile<W: Copy + Into<i16>, const N: usize, const TILE: usize>(
        &self,
        rows: &[[W; N]],
        start: &[i16; N],
        nth: usize,
    ) -> [i16; TILE] {
        let tile = |row: u16| &rows[usize::from(row)].as_chunks::<TILE>().0[nth];
        let mut values = start.as_chunks::<TILE>().0[nth];
        for &row in &self.added {
            fold_in(&mut values, tile(row), i16::wrapping_add);
        }
        for &row in &self.removed {
            fold_in(&mut values, tile(row), i16::wrapping_sub);
        }
        values
    }
}

#[inline(always)]
fn fold_in<W: Copy + Into<i16>, const N: usize>(
    values: &mut [i16; N],
    row: &[W; N],
    operation: impl Fn(i16, i16) -> i16,
) {
    values
        .iter_mut()
        .zip(row)
        .for_each(|(value, &weight)| *value = operation(*value, weight.into()));
}
