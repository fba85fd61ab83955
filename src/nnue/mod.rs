//! The network that evaluates positions.
//!
//! Each side sees the board as a few active inputs, for where the pieces stand ([`features`]) and
//! what they attack ([`threats`]). The inputs' rows of weights add up to that side's
//! *accumulator*. A move changes only a few inputs, so the sum is updated, not redone
//! ([`accumulator`]). Each sum is clipped, squared and weighed into a few *heads* ([`kernels`]),
//! and those are mixed into one score ([`mixer`]). Each stage of the game has its own set of
//! weights.

mod accumulator;
pub mod features;
pub mod format;
mod kernels;
pub mod layers;
pub mod mixer;
#[cfg(feature = "train")]
pub mod teacher;
pub mod threats;
mod version3;

pub use accumulator::Evaluator;
pub use format::{Network, NetworkError};
pub use kernels::ByHead;

/// Values in each side's accumulator.
pub const WIDTH: usize = 768;
/// Threats add to only this many of those values. A move changes four times as many threats as
/// pieces, so their rows are most of what the search must fetch.
pub const THREAT_WIDTH: usize = 384;
/// The numbers that each side's accumulator is weighed into.
pub const HEADS: usize = 4;
/// The whole number that stands for 1.0 in an accumulator, and in an output weight.
pub const INPUT_ONE: i32 = 127;
pub const OUTPUT_ONE: i32 = 512;
/// The search's units for one unit of the network's output, which is a logit.
const UNITS_PER_LOGIT: f32 = 380.0;
/// A teacher's centipawns for the same.
#[cfg(feature = "train")]
pub const CENTIPAWNS_PER_LOGIT: f32 = 130.0;

/// A score in the search's units, on a teacher's scale.
#[cfg(feature = "train")]
pub fn to_centipawns(units: i32) -> i32 {
    (units as f32 * CENTIPAWNS_PER_LOGIT / UNITS_PER_LOGIT) as i32
}

/// A sum of inputs' rows, or the output weights for one.
pub type Row = [i16; WIDTH];

/// A threat's weights, or a sum of them. Summing in 8 bits takes a quarter of the instructions.
/// Wrapping around on the way loses nothing: only a whole board's sum has to fit, and training
/// keeps that small.
pub type ThreatRow = [i8; THREAT_WIDTH];

/// One side's sums. They are kept apart because most king moves change every piece's row, but few
/// change the threats'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Accumulator {
    pub pieces: Row,
    pub threats: ThreatRow,
}

impl Accumulator {
    /// Both sums together.
    #[inline(always)]
    pub fn total(&self) -> Row {
        let mut total = self.pieces;
        total.iter_mut().zip(&self.threats).for_each(|(x, &y)| *x = x.wrapping_add(y.into()));
        total
    }
}
