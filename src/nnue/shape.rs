//! The network's sizes, and how its weights lie in memory and in a file.
//!
//! The GPU's kernels are built from this file too, so it uses only `core`.

use bytemuck::{Pod, Zeroable};

use super::mixer::Mixer;

/// These two are for each stage.
pub const KING_BUCKETS: usize = 16;
pub const OUTPUT_BUCKETS: usize = 4;
/// Inputs in each king bucket: a piece on a square, and last a bias that is always on.
pub const INPUTS: usize = 12 * 64 + 1;
/// Inputs that say how two pieces stand to each other: the threats, then the pawn pairs. Both come
/// in kinds, with an input for each square.
pub const RELATIONS: usize = THREATS + PAWN_PAIRS;
pub const THREATS: usize = 12 * 12 * 64;
const PAWN_PAIRS: usize = 64 * 64;

/// Values in each side's accumulator.
pub const WIDTH: usize = 768;
/// Relations add to only this many of those values. A move changes four times as many relations
/// as pieces, so their rows are most of what the search must fetch.
pub const RELATION_WIDTH: usize = 384;
/// Values are multiplied in pairs that lie this far apart.
pub const GAP: usize = WIDTH / 2;
/// The sums that both sides' products are weighed into.
pub const HIDDEN: usize = 16;

/// The whole number that stands for 1.0, in a weight and in an accumulator.
pub const ONE: i16 = 127;
/// No hidden weight is further from zero, so that four weighed products fit 16 bits.
pub const LARGEST_HIDDEN: i8 = 64;
/// A product of two values loses this many bits, so that it fits seven.
pub const PRODUCT_SHIFT: u32 = 7;
/// What a 1 stands for in a product, and in a sum of weighed products.
pub const PRODUCT_UNIT: f32 = (1 << PRODUCT_SHIFT) as f32 / (ONE * ONE) as f32;
pub const HIDDEN_UNIT: f32 = PRODUCT_UNIT / ONE as f32;

/// The weights of one stage. Fetching them takes longer than using them, so nearly all are 8-bit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Weights {
    pub pieces: [[i8; WIDTH]; KING_BUCKETS * INPUTS],
    pub relations: [[i8; RELATION_WIDTH]; RELATIONS],
    /// For the products of the side to move, then its opponent's.
    pub hidden: [[[i8; WIDTH]; HIDDEN]; OUTPUT_BUCKETS],
    pub tops: [Top; OUTPUT_BUCKETS],
}

/// The few weights that are floats.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Top {
    pub mixer: Mixer<{ 2 * HIDDEN + 1 }>,
    pub biases: [f32; HIDDEN],
}

/// The activation: two values of an accumulator, clipped to 0..1 and multiplied.
#[inline(always)]
pub fn product(first: i16, second: i16) -> u8 {
    ((first.clamp(0, ONE) * second.clamp(0, ONE)) >> PRODUCT_SHIFT) as u8
}

impl Top {
    /// What the mixer is given: each hidden value, and then its SCReLU.
    #[inline(always)]
    pub fn inputs(&self, sums: &[i32; HIDDEN]) -> [f32; 2 * HIDDEN] {
        let mut inputs = [0.0; _];
        for at in 0..HIDDEN {
            let value = sums[at] as f32 * HIDDEN_UNIT + self.biases[at];
            let clipped = value.clamp(0.0, 1.0);
            (inputs[at], inputs[HIDDEN + at]) = (value, clipped * clipped);
        }
        inputs
    }
}
