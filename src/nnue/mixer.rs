//! The last layer, a gated linear unit: a few numbers are mixed into one score.
//!
//! A plain sum can only add advantages up. Here each term is let through by a gate, so the network
//! can also say that one thing matters only with another, as a pawn does unless the ending is dead.
//!
//! Floats are added in a fixed order and nothing is fused, so all processors give the same bits.
//! The GPU's kernels are built from this file too, so it uses only `core`.

/// The gated terms.
pub const TERMS: usize = 16;
/// Terms are rounded to these parts of a logit, since whole numbers can be added in any order.
const PARTS: f32 = 8192.0;

/// A number for each term.
pub type Terms = [f32; TERMS];
/// For the gates and then the values: a row of weights for each input, and last one of biases.
pub type Mixer<const ROWS: usize> = [[Terms; ROWS]; 2];

/// The gates, before they are clipped to 0..1, and the values. Inputs come in fours.
#[inline(always)]
pub fn gates_and_values<const ROWS: usize>(mixer: &Mixer<ROWS>, inputs: &[f32]) -> [Terms; 2] {
    [weigh(&mixer[0], inputs), weigh(&mixer[1], inputs)]
}

#[inline(always)]
fn weigh<const ROWS: usize>(rows: &[Terms; ROWS], inputs: &[f32]) -> Terms {
    let mut sums = rows[ROWS - 1];
    for (rows, inputs) in rows.as_chunks::<4>().0.iter().zip(inputs.as_chunks::<4>().0) {
        for (term, sum) in sums.iter_mut().enumerate() {
            let part = |nth: usize| inputs[nth] * rows[nth][term];
            *sum += (part(0) + part(1)) + (part(2) + part(3));
        }
    }
    sums
}

/// The logit of the mover's winning chances.
#[inline(always)]
pub fn mix([gates, values]: &[Terms; 2]) -> f32 {
    let mut total = 0_i32;
    for term in 0..TERMS {
        total = total.wrapping_add(nearest(gates[term].clamp(0.0, 1.0) * (values[term] * PARTS)));
    }
    total as f32 / PARTS
}

/// Rounds a number within ±2²² far faster than a cast: in a float as large as `SHIFT`, the last
/// bits are the whole part.
#[inline(always)]
pub fn nearest(value: f32) -> i32 {
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}
