//! The network's layers, as playing and training both run them.

use std::num::Wrapping;
use std::ops::{Add, Sub};

use super::features::{Change, INPUTS, KING_BUCKETS, OUTPUT_BUCKETS, PieceChange};
use super::mixer::{Heads, Mixer};
use super::threats::{THREATS, ThreatChange};
use super::{Accumulator, ByHead, HEADS, INPUT_ONE, OUTPUT_ONE, Row, ThreatRow, WIDTH, kernels};
use crate::chess::Color;
use crate::cpu::{Cpu, Isa};

/// The weights of one stage. Fetching the inputs' rows takes longer than adding them, so they are
/// 8-bit.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Weights {
    pub pieces: [[i8; WIDTH]; KING_BUCKETS * INPUTS],
    pub threats: [ThreatRow; THREATS],
    /// For the side to move, then its opponent.
    pub outputs: [ByHead<Row>; OUTPUT_BUCKETS],
    pub mixers: [Mixer; OUTPUT_BUCKETS],
}

impl Weights {
    /// Makes `sum` what `start` is after a change.
    #[inline(always)]
    pub fn sum_pieces(&self, cpu: Cpu, start: &Row, change: &PieceChange, sum: &mut Row) {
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
            *out = change.tile(&self.pieces, 0, start, nth);
        }
    }

    /// What one side's threats sum to after a change. The whole sum fits the registers.
    #[inline(always)]
    pub fn sum_threats(&self, start: &ThreatRow, change: &ThreatChange, flip: u16) -> ThreatRow {
        change.tile(&self.threats, flip, start, 0)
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
    /// The `nth` tile of `start` with the change's rows added and taken away, wrapping around. It
    /// stays in registers throughout. The rows' numbers have the bits of `flip` flipped.
    #[inline(always)]
    pub fn tile<Sum: Copy, Weight: Copy + Into<Sum>, const N: usize, const TILE: usize>(
        &self,
        rows: &[[Weight; N]],
        flip: u16,
        start: &[Sum; N],
        nth: usize,
    ) -> [Sum; TILE]
    where
        Wrapping<Sum>: Add<Output = Wrapping<Sum>> + Sub<Output = Wrapping<Sum>>,
    {
        let tile = |row: u16| &rows[usize::from(row ^ flip)].as_chunks::<TILE>().0[nth];
        let mut values = start.as_chunks::<TILE>().0[nth];
        for &row in &self.added {
            fold_in(&mut values, tile(row), Wrapping::add);
        }
        for &row in &self.removed {
            fold_in(&mut values, tile(row), Wrapping::sub);
        }
        values
    }
}

#[inline(always)]
fn fold_in<Sum: Copy, Weight: Copy + Into<Sum>, const N: usize>(
    values: &mut [Sum; N],
    row: &[Weight; N],
    operation: impl Fn(Wrapping<Sum>, Wrapping<Sum>) -> Wrapping<Sum>,
) {
    values.iter_mut().zip(row).for_each(|(value, &weight)| {
        *value = operation(Wrapping(*value), Wrapping(weight.into())).0
    });
}
