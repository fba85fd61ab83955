//! The network's layers, as playing and training both run them.

use super::format::Weights;
use super::mixer::Heads;
use super::{HEADS, INPUT_ONE, OUTPUT_ONE, Row, kernels};
use crate::chess::Color;
use crate::cpu::Cpu;

/// Values that stay in registers while every row is added to them.
const TILE: usize = 256;

impl Weights {
    /// Makes `sum` the `start` with the rows of some inputs added and of others taken away.
    #[inline(always)]
    pub fn sum(&self, start: &Row, added: &[u16], removed: &[u16], sum: &mut Row) {
        for (at, out) in sum.0.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let tile = |row: u16| &self.inputs[usize::from(row)].0.as_chunks::<TILE>().0[at];
            let mut values = start.0.as_chunks::<TILE>().0[at];
            for &row in added {
                values.iter_mut().zip(tile(row)).for_each(|(x, &w)| *x = x.wrapping_add(w.into()));
            }
            for &row in removed {
                values.iter_mut().zip(tile(row)).for_each(|(x, &w)| *x = x.wrapping_sub(w.into()));
            }
            *out = values;
        }
    }

    /// What the mixer is given for White's and Black's sums.
    #[inline(always)]
    pub fn heads(&self, cpu: Cpu, sums: &[Row; 2], turn: Color, bucket: usize) -> Heads {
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
