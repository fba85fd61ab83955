//! AdamW over the network's weights in floating point, and their rounding for use.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::model::{Floats, Gradient, Model};
use crate::cpu::Cpu;
use crate::nnue::features::{INPUTS, KING_BUCKETS, OUTPUT_BUCKETS};
use crate::nnue::format::Weights;
use crate::nnue::mixer::nearest;
use crate::nnue::{ByHead, HEADS, INPUT_ONE, InputRow, OUTPUT_ONE, WIDTH};

/// Once rounded, these fit 8 and 16 bits.
const INPUT_LIMIT: f32 = 1.0;
const OUTPUT_LIMIT: f32 = 8.0;
const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// A king bucket's own part has less data behind it, so it decays this many times as fast.
const BUCKET_DECAY: f32 = 3.0;
/// Steps of a 16-bit gradient for a slope of 1 through a column's typical output weight.
const RESOLUTION: f32 = 1024.0;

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
    outputs: [ByHead<Learner>; OUTPUT_BUCKETS],
    mixers: [Learner; OUTPUT_BUCKETS],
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
        let inputs = self.inputs.iter_mut().map(|input| &mut input.shared);
        for learner in inputs.chain(flat_mut(&mut self.outputs)) {
            learner.weights.0.fill_with(|| 0.16 * (rng.f32() - 0.5));
        }
        for learner in &mut self.mixers {
            let mixer = learner.weights.as_mixer_mut();
            for weights in mixer.gates.weights.iter_mut().chain(&mut mixer.values.weights) {
                weights.as_flattened_mut().fill_with(|| 0.5 * (rng.f32() - 0.5));
            }
            mixer.gates.biases.fill(0.5);
        }
    }

    /// Takes over a network's weights. The buckets' mean becomes the shared part.
    pub fn adopt(&mut self, weights: &Weights) {
        let real =
            |row: [i16; WIDTH], one: i32| Floats(row.map(|weight| f32::from(weight) / one as f32));
        for (number, input) in self.inputs.iter_mut().enumerate() {
            let rows = weights.inputs.iter().skip(number).step_by(INPUTS);
            let mut mean = Floats::zeroed();
            for (learner, row) in input.buckets.iter_mut().zip(rows) {
                learner.weights = real(row.0.map(i16::from), INPUT_ONE);
                mean.add(&learner.weights, 1.0 / KING_BUCKETS as f32);
            }
            input.shared.weights = mean;
            for learner in &mut input.buckets {
                learner.weights.add(&input.shared.weights, -1.0);
            }
        }
        let learners = flat_mut(&mut self.outputs);
        for (learner, row) in learners.iter_mut().zip(flat(&weights.outputs)) {
            learner.weights = real(row.0, OUTPUT_ONE);
        }
        for (learner, mixer) in self.mixers.iter_mut().zip(&weights.mixers) {
            *learner.weights.as_mixer_mut() = *mixer;
        }
    }

    /// Moves every weight against the sum of `gradients`, and writes the result into `model`.
    pub fn step(&mut self, gradients: &[&Gradient], pace: Pace, model: &mut Model) {
        let units = model.units;
        let own = Pace { decay: pace.decay * BUCKET_DECAY, ..pace };
        let inputs = self.inputs.par_iter_mut().zip(rows_by_input(&mut model.weights));
        inputs.enumerate().for_each(|(number, (input, rows))| {
            Cpu::best().run(
                #[inline(always)]
                || {
                    let mut all_buckets = Floats::zeroed();
                    for (bucket, learner) in input.buckets.iter_mut().enumerate() {
                        let mut slopes = Floats::zeroed();
                        for part in gradients {
                            let row = &part.inputs[bucket * INPUTS + number];
                            for at in 0..WIDTH {
                                slopes.0[at] += f32::from(row.0[at]) * units.0[at];
                            }
                        }
                        learner.step(&slopes, own, INPUT_LIMIT);
                        all_buckets.add(&slopes, 1.0);
                    }
                    input.shared.step(&all_buckets, pace, INPUT_LIMIT);
                    input.publish(rows);
                },
            );
        });
        let total = |pick: &dyn Fn(&Gradient) -> &Floats| {
            let mut total = Floats::zeroed();
            gradients.iter().for_each(|part| total.add(pick(part), 1.0));
            total
        };
        for (row, learner) in flat_mut(&mut self.outputs).iter_mut().enumerate() {
            learner.step(&total(&|part| &flat(&part.outputs)[row]), pace, OUTPUT_LIMIT);
        }
        for (bucket, learner) in self.mixers.iter_mut().enumerate() {
            learner.step(&total(&|part| &part.mixers[bucket]), pace, OUTPUT_LIMIT);
        }
        self.publish_outputs(model);
    }

    /// Writes the rounded weights into `model`.
    pub fn publish(&self, model: &mut Model) {
        for (input, rows) in self.inputs.iter().zip(rows_by_input(&mut model.weights)) {
            input.publish(rows);
        }
        self.publish_outputs(model);
    }

    fn publish_outputs(&self, model: &mut Model) {
        let learners = flat(&self.outputs);
        for (at, unit) in model.units.0.iter_mut().enumerate() {
            let squares: f32 = learners.iter().map(|learner| learner.weights.0[at].powi(2)).sum();
            *unit = (squares / (learners.len() / HEADS) as f32).sqrt().max(1e-3) / RESOLUTION;
        }
        for (row, Learner { weights, .. }) in learners.iter().enumerate() {
            flat_mut(&mut model.weights.outputs)[row].0 =
                weights.0.map(|weight| nearest(weight * OUTPUT_ONE as f32) as i16);
            flat_mut(&mut model.leverage)[row].0 =
                std::array::from_fn(|at| weights.0[at] / model.units.0[at]);
        }
        for (mixer, learner) in model.weights.mixers.iter_mut().zip(&self.mixers) {
            *mixer = *learner.weights.as_mixer();
        }
    }
}

/// The rows of every output bucket, side and head.
fn flat<T>(outputs: &[ByHead<T>]) -> &[T] {
    outputs.as_flattened().as_flattened()
}

fn flat_mut<T>(outputs: &mut [ByHead<T>]) -> &mut [T] {
    outputs.as_flattened_mut().as_flattened_mut()
}

/// For each input, its row in every king bucket.
fn rows_by_input(weights: &mut Weights) -> Vec<Vec<&mut InputRow>> {
    let mut buckets: Vec<_> = weights.inputs.chunks_mut(INPUTS).map(<[_]>::iter_mut).collect();
    (0..INPUTS).map(|_| buckets.iter_mut().filter_map(Iterator::next).collect()).collect()
}

impl Input {
    #[inline(always)]
    fn publish(&self, rows: Vec<&mut InputRow>) {
        for (row, own) in rows.into_iter().zip(&self.buckets) {
            for at in 0..WIDTH {
                let weight = self.shared.weights.0[at] + own.weights.0[at];
                row.0[at] =
                    nearest(weight.clamp(-INPUT_LIMIT, INPUT_LIMIT) * INPUT_ONE as f32) as i8;
            }
        }
    }
}

impl Floats {
    #[inline(always)]
    fn add(&mut self, other: &Self, factor: f32) {
        for at in 0..WIDTH {
            self.0[at] += factor * other.0[at];
        }
    }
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
            self.weights.0[at] =
                flush(self.weights.0[at] - pace.rate * change).max(-limit).min(limit);
            (self.mean.0[at], self.square.0[at]) = (mean, square);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Network;

    #[test]
    fn training_can_start_from_exactly_the_embedded_network() {
        let network = Network::embedded().unwrap();
        let mut optimiser: Box<Optimiser> = bytemuck::zeroed_box();
        let mut model: Box<Model> = bytemuck::zeroed_box();
        optimiser.adopt(network.weights());
        optimiser.publish(&mut model);
        assert!(model.weights.encode() == network.weights().encode());
    }
}
