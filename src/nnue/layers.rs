//! The network's layers, as playing and training both run them.

use super::features::{Change, INPUTS, KING_BUCKETS, OUTPUT_BUCKETS, PieceChange, View};
use super::mixer::{Heads, Mixer};
use super::threats::{THREATS, ThreatChange};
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

    #[inline(always)]
    pub fn sum_threats(
        &self,
        cpu: Cpu,
        view: View,
        start: &[i16; THREAT_WIDTH],
        change: &ThreatChange,
        sum: &mut [i16; THREAT_WIDTH],
    ) {
        change.apply(cpu, &self.threats, view.threat_flip(), start, sum);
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
        // Twelve registers' worth at a time.
        match cpu.isa() {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => self.apply_by_tiles::<W, N, 384>(rows, flip, start, sum),
            Isa::Portable => self.apply_by_tiles::<W, N, 96>(rows, flip, start, sum),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            _ => self.apply_by_tiles::<W, N, 192>(rows, flip, start, sum),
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
            values.iter_mut().zip(tile(row)).for_each(|(x, &w)| *x = x.wrapping_add(w.into()));
        }
        for &row in &self.removed {
            values.iter_mut().zip(tile(row)).for_each(|(x, &w)| *x = x.wrapping_sub(w.into()));
        }
        values
    }
}
