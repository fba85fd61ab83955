//! Network files of version 3, which have one stage, coarser king buckets and no threats.
//!
//! Today's shape holds that one: with the weights copied to every stage and bucket that they
//! covered, and the threats' at zero, it gives the same evaluations bit for bit.

use super::features::{INPUTS, KING_BUCKET, OUTPUT_BUCKETS};
use super::layers::Weights;
use super::mixer::Mixer;
use super::{ByHead, Row, WIDTH};

/// King buckets, width and output buckets.
pub const SHAPE: [u32; 3] = [8, WIDTH as u32, 8];
pub const BODY_SIZE: usize = 8 * (BUCKET_SIZE + size_of::<ByHead<Row>>() + size_of::<Mixer>());
const BUCKET_SIZE: usize = INPUTS * WIDTH;

/// By the king's rank, then its file after mirroring.
const OLD_BUCKET: [[u8; 4]; 8] =
    [[0, 0, 1, 2], [3, 3, 4, 4], [5; 4], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]];

/// Fills blank `stages` from a body of [`BODY_SIZE`] bytes, which stay little-endian.
pub fn grow(body: &[u8], stages: &mut [Weights; 2]) {
    let (pieces, rest) = body.split_at(8 * BUCKET_SIZE);
    let (outputs, mixers) = rest.split_at(8 * size_of::<ByHead<Row>>());
    for (stage, weights) in stages.iter_mut().enumerate() {
        let buckets = KING_BUCKET[stage].as_flattened().iter().zip(OLD_BUCKET.as_flattened());
        for (&new, &old) in buckets {
            let rows = &mut weights.pieces[usize::from(new) * INPUTS..][..INPUTS];
            copy_nth(pieces, old.into(), rows);
        }
        copy_nth(outputs, stage, &mut weights.outputs[..OUTPUT_BUCKETS]);
        copy_nth(mixers, stage, &mut weights.mixers[..OUTPUT_BUCKETS]);
    }
}

/// Fills `part` from the `nth` run of its size in `bytes`.
fn copy_nth<T: bytemuck::Pod>(bytes: &[u8], nth: usize, part: &mut [T]) {
    let part: &mut [u8] = bytemuck::cast_slice_mut(part);
    part.copy_from_slice(&bytes[nth * part.len()..][..part.len()]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Cpu;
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
