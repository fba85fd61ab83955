//! The network's two layers, as playing and training both run them.

use super::format::Weights;
use super::{INPUT_ONE, OUTPUT_ONE, Row, kernels};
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

    /// The value of White's and Black's sums for the side to move, where [`super::LOGIT_ONE`] is
    /// one logit of winning chances.
    #[inline(always)]
    pub fn output(&self, cpu: Cpu, sums: &[Row; 2], turn: Color, bucket: usize) -> i64 {
        let values = [&sums[turn.index()], &sums[(!turn).index()]];
        let squares = kernels::weighed_squares(cpu, values, &self.outputs[bucket]);
        i64::from(squares)
            + i64::from(self.output_biases[bucket]) * i64::from(INPUT_ONE * OUTPUT_ONE)
    }
}
