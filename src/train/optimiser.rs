//! AdamW over the model's weights.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::model::{Floats, Model, add};
use crate::cpu::Cpu;
use crate::nnue::WIDTH;
use crate::nnue::features::{INPUTS, KING_BUCKETS};

/// What fits the kernels once quantised. An input's weight is the sum of two clipped parts.
const INPUT_LIMIT: f32 = 0.99;
const OUTPUT_LIMIT: f32 = 1.98;
const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;

/// A row of weights, with running means of its gradient and of the gradient's square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Learner {
    weights: Floats,
    mean: Floats,
    square: Floats,
}

/// One input's weights are a part that all king buckets share plus a part for each, so that a
/// rare bucket starts from what the common ones have learned.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Input {
    shared: Learner,
    buckets: [Learner; KING_BUCKETS],
}

/// All that training must keep to go on later.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Optimiser {
    inputs: [Input; INPUTS],
    outputs: [Learner; Model::BIASES + 1],
}

/// The size of one step.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rate: f32,
    pub decay: f32,
    /// Turns a batch's summed gradient into a mean.
    pub per_label: f32,
}

impl Optimiser {
    pub fn randomise(&mut self, rng: &mut fastrand::Rng) {
        let mut fill = |learner: &mut Learner, size: f32| {
            learner.weights.0.fill_with(|| size * (2.0 * rng.f32() - 1.0))
        };
        self.inputs.iter_mut().for_each(|input| fill(&mut input.shared, 0.08));
        self.outputs.iter_mut().for_each(|output| fill(output, 0.04));
    }

    /// Takes over a model's weights. The buckets' mean becomes the shared part.
    pub fn adopt(&mut self, model: &Model) {
        for (number, input) in self.inputs.iter_mut().enumerate() {
            let rows = || model.inputs.iter().skip(number).step_by(INPUTS);
            let mean = |total: f32| (total / KING_BUCKETS as f32).clamp(-INPUT_LIMIT, INPUT_LIMIT);
            input.shared.weights.0 = sum(rows()).0.map(mean);
            for (learner, row) in input.buckets.iter_mut().zip(rows()) {
                learner.weights = *row;
                add(&mut learner.weights.0, &input.shared.weights.0, -1.0);
            }
        }
        for (learner, row) in self.outputs.iter_mut().zip(&model.outputs) {
            learner.weights = *row;
        }
    }

    /// Moves every weight against the sum of `gradients`.
    pub fn step(&mut self, gradients: &[&Model], pace: Pace) {
        self.inputs.par_iter_mut().enumerate().for_each(|(number, input)| {
            Cpu::best().run(
                #[inline(always)]
                || {
                    let mut all_buckets = Floats::zeroed();
                    for (bucket, learner) in input.buckets.iter_mut().enumerate() {
                        let slopes = sum(gradients
                            .iter()
                            .map(|part| &part.inputs[bucket * INPUTS + number]));
                        learner.step(&slopes, pace, INPUT_LIMIT);
                        add(&mut all_buckets.0, &slopes.0, 1.0);
                    }
                    input.shared.step(&all_buckets, pace, INPUT_LIMIT);
                },
            );
        });
        for (row, learner) in self.outputs.iter_mut().enumerate() {
            learner.step(&sum(gradients.iter().map(|part| &part.outputs[row])), pace, OUTPUT_LIMIT);
        }
    }

    /// Writes the weights into `model`, with the shared part folded in.
    pub fn publish(&self, model: &mut Model) {
        model.inputs.par_iter_mut().enumerate().for_each(|(row, weights)| {
            let input = &self.inputs[row % INPUTS];
            let (shared, own) = (&input.shared.weights.0, &input.buckets[row / INPUTS].weights.0);
            weights
                .0
                .iter_mut()
                .zip(shared)
                .zip(own)
                .for_each(|((sum, shared), own)| *sum = shared + own);
        });
        model.outputs = self.outputs.map(|learner| learner.weights);
    }
}

#[inline(always)]
fn sum<'a>(rows: impl Iterator<Item = &'a Floats>) -> Floats {
    let mut total = Floats::zeroed();
    for row in rows {
        add(&mut total.0, &row.0, 1.0);
    }
    total
}

impl Learner {
    #[inline(always)]
    fn step(&mut self, slopes: &Floats, pace: Pace, limit: f32) {
        // Arithmetic on numbers that have decayed to almost nothing is very slow.
        let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
        for at in 0..WIDTH {
            let slope = slopes.0[at] * pace.per_label;
            let mean = flush(MEAN_MEMORY * self.mean.0[at] + (1.0 - MEAN_MEMORY) * slope);
            let square =
                flush(SQUARE_MEMORY * self.square.0[at] + (1.0 - SQUARE_MEMORY) * slope * slope);
            let change = mean / (square.sqrt() + 1e-8) + pace.decay * self.weights.0[at];
            self.weights.0[at] = (self.weights.0[at] - pace.rate * change).max(-limit).min(limit);
            (self.mean.0[at], self.square.0[at]) = (mean, square);
        }
    }
}
