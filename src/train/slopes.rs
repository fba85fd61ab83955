//! The chain rule, one layer at a time: from the slope of the loss by a layer's results to its
//! slopes by that layer's weights and inputs.

use super::model::Floats;
use crate::nnue::mixer::{Heads, Mixer, TERMS, nearest};
use crate::nnue::{HEADS, INPUT_ONE, Row, THREAT_WIDTH, ThreatRow};

/// A sum of threats beyond this is pulled back, well before it would wrap around.
const RESTRAINT: i16 = 80;

/// The heads' gradient, given the logit's. The mixer's own is added to `gradient`.
#[inline(always)]
pub fn unmix(mixer: &Mixer, heads: &Heads, slope: f32, gradient: &mut Mixer) -> Heads {
    let (mut by_gate, mut by_value) = ([0.0; TERMS], [0.0; TERMS]);
    for term in 0..TERMS {
        let (gate, value) = (mixer.gates.apply(heads, term), mixer.values.apply(heads, term));
        let opening = gate.clamp(0.0, 1.0);
        by_gate[term] = if opening == gate { slope * value } else { 0.0 };
        by_value[term] = slope * opening;
    }
    add_times(&mut gradient.gates.biases, 1.0, &by_gate);
    add_times(&mut gradient.values.biases, 1.0, &by_value);
    let mut slopes = Heads::default();
    for at in 0..2 * HEADS {
        // Or the compiler makes vectors across the heads, which is many times slower.
        let at = std::hint::black_box(at);
        let (side, head) = (at / HEADS, at % HEADS);
        add_times(&mut gradient.gates.weights[side][head], heads[side][head], &by_gate);
        add_times(&mut gradient.values.weights[side][head], heads[side][head], &by_value);
        let (gates, values) = (&mixer.gates.weights[side][head], &mixer.values.weights[side][head]);
        slopes[side][head] = (0..TERMS)
            .map(|term| by_gate[term] * gates[term] + by_value[term] * values[term])
            .sum();
    }
    slopes
}

#[inline(always)]
fn add_times(sums: &mut [f32; TERMS], factor: f32, terms: &[f32; TERMS]) {
    *sums = std::array::from_fn(|at| sums[at] + factor * terms[at]);
}

/// Replaces an accumulator by its gradient, and adds the output weights' gradient to theirs.
/// `dither` is random, so that slopes too small to round up still count on average.
#[inline(always)]
pub fn differentiate(
    values: &mut Row,
    slopes: [f32; HEADS],
    dither: f32,
    leverage: &[Floats; HEADS],
    output_slopes: &mut [Floats; HEADS],
) {
    const ONE: f32 = INPUT_ONE as f32;
    let by_square = slopes.map(|slope| slope / (ONE * ONE));
    let by_value = slopes.map(|slope| 2.0 * slope / ONE);
    for (at, slot) in values.iter_mut().enumerate() {
        let value = f32::from((*slot).clamp(0, INPUT_ONE as i16));
        let mut pull = 0.0;
        for head in 0..HEADS {
            let sum = &mut output_slopes[head].0[at];
            *sum = by_square[head].mul_add(value * value, *sum);
            pull = by_value[head].mul_add(leverage[head].0[at], pull);
        }
        let rising = if value < ONE { value } else { 0.0 };
        *slot = nearest(rising.mul_add(pull, dither)) as i16;
    }
}

/// The gradient of the threats' sums: the accumulator's, and that of a penalty for large sums.
#[inline(always)]
pub fn with_restraint(slopes: &Row, threats: &ThreatRow) -> [i16; THREAT_WIDTH] {
    let mut restrained = [0; _];
    for at in 0..THREAT_WIDTH {
        let sum = i16::from(threats[at]);
        restrained[at] = slopes[at].saturating_add(sum - sum.clamp(-RESTRAINT, RESTRAINT));
    }
    restrained
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_large_sums_of_threats_are_pulled_back() {
        let mut threats = [0; _];
        threats[..5].copy_from_slice(&[80, -80, 81, 127, -128]);
        assert_eq!(with_restraint(&[3; _], &threats)[..6], [3, 3, 4, 50, -45, 3]);
    }
}
