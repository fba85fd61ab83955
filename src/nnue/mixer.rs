//! The last layer: a few numbers from each side's accumulator are mixed into one score.
//!
//! A plain sum can only add advantages up. Here each term is let through by a gate, so the network
//! can also say that one thing matters only with another, as a pawn does unless the ending is dead.
//!
//! Floats are added in a fixed order and nothing is fused, so all processors give the same bits.

use bytemuck::{Pod, Zeroable};

use super::{ByHead, HEADS};

/// The gated terms.
pub const TERMS: usize = 16;
/// Terms are rounded to these parts of a logit, since whole numbers can be added in any order.
const PARTS: f32 = 8192.0;

/// The heads of the side to move, then its opponent's.
pub type Heads = ByHead<f32>;

/// For every term, a weighted sum of the heads.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Linear {
    pub weights: [[[f32; TERMS]; HEADS]; 2],
    pub biases: [f32; TERMS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Mixer {
    pub gates: Linear,
    pub values: Linear,
}

impl Linear {
    #[inline(always)]
    pub fn apply(&self, heads: &Heads, term: usize) -> f32 {
        let part = |side: usize, head: usize| heads[side][head] * self.weights[side][head][term];
        let half = |side| (part(side, 0) + part(side, 1)) + (part(side, 2) + part(side, 3));
        self.biases[term] + half(0) + half(1)
    }
}

impl Mixer {
    /// The logit of the mover's winning chances.
    #[inline(always)]
    pub fn mix(&self, heads: &Heads) -> f32 {
        let mut total = 0_i32;
        for term in 0..TERMS {
            let gate = self.gates.apply(heads, term).clamp(0.0, 1.0);
            total = total.wrapping_add(nearest(gate * (self.values.apply(heads, term) * PARTS)));
        }
        total as f32 / PARTS
    }
}

/// Rounds a number within ±2²² far faster than a cast: in a float as large as `SHIFT`, the last
/// bits are the whole part.
#[inline(always)]
pub fn nearest(value: f32) -> i32 {
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}
