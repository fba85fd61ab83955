//! The network's layers, as playing and training both run them.

use super::features::{Change, INPUTS, KING_BUCKETS, OUTPUT_BUCKETS, PieceChange};
use super::mixer::{Heads, Mixer};
use super::threats::{Scene, THREATS};
use super::{Accumulator, ByHead, HEADS, INPUT_ONE, OUTPUT_ONE, Row, THREAT_WIDTH, WIDTH, kernels};
use crate::chess::Color;
use crate::cpu::{Cpu, Isa};

/// The weights of one stage. Fetching the inputs' rows takes longer than adding them, so they are
/// 8-bit.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Weights {
    pub pieces: [[i8; WIDTH]; KING_BUCKETS * INPUTS],
    pub threats: [[i8; THREAT_WIDTH]; THREATS],
    /// For the side to move, then its opponent.
    pub outputs: [ByHead<Row>; OUTPUT_BUCKETS],
    pub mixers: [Mixer; OUTPUT_BUCKETS],
}

impl Weights {
    /// Makes `sum` what `start` is after a change.
    #[inline(always)]
    pub fn sum_pieces(&self, cpu: Cpu, start: &Row, change: &PieceChange, sum: &mut Row) {
        change.apply(cpu, &self.pieces, 0, start, sum);
    }

    /// Makes both sides' threats in `sums[to]` those in `sums[from]`, changed as the scene has.
    #[inline(always)]
    pub fn follow_threats(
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
        for nth in 0..THREAT_WIDTH / TILE {
            let tile = |row: u16| &self.threats[usize::from(row)].as_chunks::<TILE>().0[nth];
            let mut white = sums[from][0].threats.as_chunks::<TILE>().0[nth];
            let mut black = sums[from][1].threats.as_chunks::<TILE>().0[nth];
            for threat in come.clone() {
                fold_in(&mut white, tile(threat ^ flips[0]), i16::wrapping_add);
                fold_in(&mut black, tile(threat ^ flips[1]), i16::wrapping_add);
            }
            for threat in gone.clone() {
                fold_in(&mut white, tile(threat ^ flips[0]), i16::wrapping_sub);
                fold_in(&mut black, tile(threat ^ flips[1]), i16::wrapping_sub);
            }
            sums[to][0].threats.as_chunks_mut().0[nth] = white;
            sums[to][1].threats.as_chunks_mut().0[nth] = black;
        }
    }

    /// What the mixer is given for White's and Black's sums.
    #[inline(always)]
    pub fn heads(&self, cpu: Cpu, sums: &[Accumulator; 2], turn: Color, bucket: usize) -> Heads {
        const UNIT: f32 = 1.0 / (INPUT_ONE * INPUT_ONE * OUTPUT_ONE) as f32;
        let values = [&sums[turn.index()], &sums[(!turn).index()]];
        let squares = kernels::weighed_squares(cpu, values, &self.outputs[bucket]);
        let mut heads = Heads::default();
        for at in 0..2 * HEADS {
            heads.as_flattened_mut()[at] = squares.as_flattened()[at] as f32 * UNIT;
        }
        heads
    }
}

impl<const MOST: usize> Change<MOST> {
    /// Makes `sum` the `start` with the change's rows added and taken away. Their numbers have the
    /// bits of `flip` flipped.
    #[inline(always)]
    pub fn apply<W: Copy + Into<i16>, const N: usize>(
        &self,
        cpu: Cpu,
        rows: &[[W; N]],
        flip: u16,
        start: &[i16; N],
        sum: &mut [i16; N],
    ) {
        // As much at a time as the compiler keeps in registers.
        match cpu.isa() {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => self.apply_by_tiles::<W, N, 384>(rows, flip, start, sum),
            Isa::Portable => self.apply_by_tiles::<W, N, 96>(rows, flip, start, sum),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            _ => self.apply_by_tiles::<W, N, 128>(rows, flip, start, sum),
        }
    }

    #[inline(always)]
    fn apply_by_tiles<W: Copy + Into<i16>, const N: usize, const TILE: usize>(
        &self,
        rows: &[[W; N]],
        flip: u16,
        start: &[i16; N],
        sum: &mut [i16; N],
    ) {
        const { assert!(N.is_multiple_of(TILE)) };
        for (nth, out) in sum.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            *out = self.tile(rows, flip, start, nth);
        }
    }

    /// The `nth` tile of `start` after the change. It stays in registers while every row is added.
    #[inline(always)]
    pub fn tile<W: Copy + Into<i16>, const N: usize, const TILE: usize>(
        &self,
        rows: &[[W; N]],
        flip: u16,
        start: &[i16; N],
        nth: usize,
    ) -> [i16; TILE] {
        let tile = |row: u16| &rows[usize::from(row ^ flip)].as_chunks::<TILE>().0[nth];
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
