//! The network that evaluates positions.
//!
//! Each side sees the board as a few active inputs, for where the pieces stand ([`features`]), what
//! they attack ([`threats`]) and how the pawns stand ([`pawn_pairs`]). The inputs' rows of weights
//! add up to that side's *accumulator*. A move changes only a few inputs, so the sum is updated,
//! not redone ([`accumulator`]). Its values are clipped, multiplied in pairs and weighed into a few
//! hidden ones ([`layers`]), and those are mixed into one score ([`mixer`]). Each stage of the game
//! has its own set of weights ([`shape`]).

mod accumulator;
pub mod features;
pub mod format;
mod kernels;
mod layers;
pub mod mixer;
pub mod pawn_pairs;
pub mod shape;
#[cfg(feature = "train")]
pub mod teacher;
pub mod threats;
mod version3;

pub use accumulator::Evaluator;
pub use format::{Network, NetworkError};
use shape::{RELATION_WIDTH, WIDTH};

/// The search's units for one unit of the network's output, which is a logit.
const UNITS_PER_LOGIT: f32 = 380.0;
/// No score is larger, whatever the weights.
const LARGEST: i32 = 1 << 16;
/// A teacher's centipawns for a logit.
#[cfg(feature = "train")]
pub const CENTIPAWNS_PER_LOGIT: f32 = 130.0;

/// The network's output in the search's units.
#[inline(always)]
pub fn to_units(logit: f32) -> i32 {
    ((logit * UNITS_PER_LOGIT) as i32).clamp(-LARGEST, LARGEST)
}

/// A score in the search's units, on a teacher's scale.
#[cfg(feature = "train")]
pub fn to_centipawns(units: i32) -> i32 {
    (units as f32 * CENTIPAWNS_PER_LOGIT / UNITS_PER_LOGIT) as i32
}

/// A sum of the pieces' rows.
type Row = [i16; WIDTH];

/// One side's sums. They are kept apart because most king moves change every piece's row, but few
/// change the relations'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Accumulator {
    pieces: Row,
    relations: [i16; RELATION_WIDTH],
}

impl Accumulator {
    /// Both sums together, at one place.
    #[inline(always)]
    fn total(&self, at: usize) -> i16 {
        self.pieces[at].wrapping_add(self.relations.get(at).copied().unwrap_or(0))
    }
}
