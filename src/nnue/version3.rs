//! Network files of version 3, which have one stage, coarser king buckets, no relations and other
//! output layers.
//!
//! Their pieces' rows are copied to every stage and bucket that they covered, and their output
//! layers are run here. So they give the same evaluations, bit for bit.

use bytemuck::Zeroable;

use super::features::{KING_BUCKET, Stage};
use super::mixer::{Mixer, gates_and_values, mix};
use super::shape::{INPUTS, ONE, OUTPUT_BUCKETS, WIDTH, Weights};
use super::{Accumulator, NetworkError, Row};
use crate::cpu::Cpu;

/// King buckets, width and output buckets.
pub const SHAPE: [u32; 3] = [8, WIDTH as u32, 8];
pub const BODY_SIZE: usize = 8 * BUCKET_SIZE + size_of::<Outputs>();
const BUCKET_SIZE: usize = INPUTS * WIDTH;
/// The numbers that each side's accumulator is weighed into, and what a 1 stands for in them.
const HEADS: usize = 4;
const UNIT: f32 = 1.0 / (127 * 127 * 512) as f32;

/// By the king's rank, then its file after mirroring.
const OLD_BUCKET: [[u8; 4]; 8] =
    [[0, 0, 1, 2], [3, 3, 4, 4], [5; 4], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]];

/// The layers after the accumulators, by output bucket.
#[derive(Zeroable)]
pub struct Outputs {
    /// For the side to move, then its opponent.
    heads: [[[Row; HEADS]; 2]; 8],
    mixers: [Mixer<{ 2 * HEADS + 1 }>; 8],
}

/// Reads a body of [`BODY_SIZE`] bytes. The pieces' rows go into `stages`.
pub fn read(body: &[u8], stages: &mut [Weights; 2]) -> Result<Box<Outputs>, NetworkError> {
    let (pieces, rest) = body.split_at(8 * BUCKET_SIZE);
    for (weights, buckets) in stages.iter_mut().zip(&KING_BUCKET) {
        for (&new, &old) in buckets.as_flattened().iter().zip(OLD_BUCKET.as_flattened()) {
            let rows = &pieces[usize::from(old) * BUCKET_SIZE..][..BUCKET_SIZE];
            weights.pieces[usize::from(new) * INPUTS..][..INPUTS]
                .copy_from_slice(bytemuck::cast_slice(rows));
        }
    }
    let mut outputs: Box<Outputs> = bytemuck::zeroed_box();
    let (heads, mixers) = rest.split_at(size_of_val(&outputs.heads));
    let weights = bytemuck::cast_slice_mut::<_, i16>(&mut outputs.heads).iter_mut();
    weights
        .zip(heads.as_chunks().0)
        .for_each(|(weight, &bytes)| *weight = i16::from_le_bytes(bytes));
    let floats: &mut [f32] = bytemuck::cast_slice_mut(&mut outputs.mixers);
    floats
        .iter_mut()
        .zip(mixers.as_chunks().0)
        .for_each(|(x, &bytes)| *x = f32::from_le_bytes(bytes));
    floats.iter().all(|weight| weight.is_finite()).then_some(outputs).ok_or(NetworkError::Weight)
}

impl Outputs {
    /// Each value is clipped and squared (SCReLU), and weighed into its side's heads.
    #[inline(never)]
    pub(super) fn logit(
        &self,
        cpu: Cpu,
        sums: [&Accumulator; 2],
        stage: Stage,
        bucket: usize,
    ) -> f32 {
        cpu.run(
            #[inline(always)]
            || {
                let (bucket, mut heads) =
                    (stage.index() * OUTPUT_BUCKETS + bucket, [0.0; 2 * HEADS]);
                for (side, sum) in sums.into_iter().enumerate() {
                    let mut squares = sum.pieces;
                    squares.iter_mut().for_each(|value| *value = (*value).clamp(0, ONE).pow(2));
                    for (head, weights) in self.heads[bucket][side].iter().enumerate() {
                        let mut total = 0_i32;
                        for at in 0..WIDTH {
                            total =
                                total.wrapping_add(i32::from(squares[at]) * i32::from(weights[at]));
                        }
                        heads[side * HEADS + head] = total as f32 * UNIT;
                    }
                }
                mix(&gates_and_values(&self.mixers[bucket], &heads))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nnue::{Evaluator, Network};

    /// A version 3 file of weights from a linear congruential generator.
    fn file() -> Vec<u8> {
        let mut state = 1_u32;
        let mut numbers = std::iter::repeat_with(|| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 24) as i16 - 128
        });
        let mut body: Vec<u8> =
            numbers.by_ref().take(8 * BUCKET_SIZE).map(|x| (x >> 3) as u8).collect();
        body.extend(numbers.by_ref().take(8 * 8 * WIDTH).flat_map(|x| (x >> 1).to_le_bytes()));
        body.extend(
            numbers.take(8 * 2 * 9 * 16).flat_map(|x| (f32::from(x) / 128.0).to_le_bytes()),
        );
        let header = [3, 8, 768, 8, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [b"KOUPNNUE", header.as_flattened(), &body].concat()
    }

    /// The figures are what Kouprey 0.1.0's `eval` prints with this file: White's centipawns, at
    /// 249 units to the pawn.
    #[test]
    fn a_version_3_file_gives_the_evaluations_that_it_gave() {
        let mut evaluator = Evaluator::new(Network::from_bytes(&file()).unwrap());
        for (fen, centipawns) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -", 164),
            ("r1bq1rk1/pp3ppp/4pn2/8/1bB5/2N1PN2/PP3PPP/R1BQ1RK1 b - -", -153),
            ("2kr4/pp3p1p/8/2p2P1n/8/2P5/PPKbB1PP/5R2 w - -", 102),
            ("8/p3r3/2p1np1R/Pp1p1kp1/1P1P4/3NPPK1/8/8 b - -", 184),
            ("r7/pp3p2/8/2k5/5K2/2P5/PP3PPP/R5N1 w - -", -222),
            ("r5k1/8/8/p1R2B1p/7b/4P3/P3K3/8 w - -", -109),
            ("1K6/8/2P2n2/8/3p4/8/6k1/4R3 b - -", 348),
            ("R7/6k1/P4r2/8/8/8/4K3/8 w - -", -99),
            ("r1b4r/pp2Kppp/8/8/8/2k5/PP3PPP/R1B3NR b - -", 107),
        ] {
            let position: crate::Position = fen.parse().unwrap();
            evaluator.reset();
            let units = evaluator.evaluate(Cpu::best(), &position) * position.turn().sign();
            assert_eq!((f64::from(units) / 2.49).round() as i32, centipawns, "{fen}");
        }
    }
}
