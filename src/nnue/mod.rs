//! The network that evaluates positions.
//!
//! Each side sees the board as a few active inputs ([`features`]), whose rows of weights add up
//! to its *accumulator*. A move changes at most four inputs, so the sum is updated, not redone
//! ([`accumulator`]). Each sum is clipped, squared and weighed into a few *heads* ([`kernels`]), and
//! those are mixed into one score ([`mixer`]).

mod accumulator;
pub mod features;
pub mod format;
mod kernels;
mod layers;
pub mod mixer;
#[cfg(feature = "train")]
pub mod teacher;

pub use accumulator::Evaluator;
pub use format::{Network, NetworkError};
pub use kernels::ByHead;

/// Values in each side's accumulator.
pub const WIDTH: usize = 768;
/// The numbers that each side's accumulator is weighed into.
pub const HEADS: usize = 4;
/// The whole number that stands for 1.0 in an accumulator, and in an output weight.
pub const INPUT_ONE: i32 = 127;
pub const OUTPUT_ONE: i32 = 512;
/// A teacher's centipawns for one unit of the network's output, which is a logit.
#[cfg(feature = "train")]
pub const CENTIPAWNS_PER_LOGIT: f32 = 130.0;

/// One input's weights. Fetching rows takes longer than adding them, so they are kept small.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct InputRow(pub [i8; WIDTH]);

/// A sum of inputs' rows, or the output weights for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [i16; WIDTH]);

impl Row {
    pub const ZERO: Self = Self([0; WIDTH]);
}

impl Default for Row {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}
