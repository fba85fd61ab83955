//! AdamW over one stage's weights in floating point, and their rounding for use.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::model::{Floats, Gradient, Model};
use crate::cpu::Cpu;
use crate::nnue::features::{INPUTS, KING_BUCKETS, OUTPUT_BUCKETS};
use crate::nnue::layers::Weights;
use crate::nnue::mixer::nearest;
use crate::nnue::threats::THREATS;
use crate::nnue::{HEADS, INPUT_ONE, OUTPUT_ONE, THREAT_WIDTH, WIDTH};

/// Once rounded, these fit 8 and 16 bits.
const INPUT_LIMIT: f32 = 1.0;
const OUTPUT_LIMIT: f32 = 8.0;
const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// A row's own part has less data behind it than its group's, so it decays this many times as fast.
const OWN_DECAY: f32 = 3.0;
/// The heads and mixers see every label, so their gradients are less noisy than the inputs', and
/// they learn this many times as fast.
const OUTPUT_HASTE: f32 = 3.0;
/// Steps of a 16-bit gradient for a slope of 1 through a column's typical output weight.
const RESOLUTION: f32 = 1024.0;
/// Every output bucket's rows, by side and head.
const OUTPUT_ROWS: usize = OUTPUT_BUCKETS * 2 * HEADS;

/// A row of weights, then running means of its gradient and of the gradient's square.
type Learner<const N: usize> = [[f32; N]; 3];

/// All that training must keep to go on later.
///
/// Inputs come in *groups*: a piece on a square in every king bucket, or a kind of threat on every
/// square. A row's weights are a part that its group shares plus a part of its own, so that a rare
/// row starts from what the common ones have learned. The shared part is the group's last learner.
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C)]
pub struct Optimiser {
    pieces: [[Learner<WIDTH>; KING_BUCKETS + 1]; INPUTS],
    threats: [[Learner<THREAT_WIDTH>; 64 + 1]; THREATS / 64],
    outputs: [Learner<WIDTH>; OUTPUT_ROWS],
    mixers: [Learner<WIDTH>; OUTPUT_BUCKETS],
}

/// The size of one step.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rate: f32,
    pub decay: f32,
}

/// A group's learners, with the rows that they stand for.
struct Group<'a, const N: usize> {
    own: &'a mut [Learner<N>],
    shared: &'a mut Learner<N>,
    /// Each row's number and rounded weights.
    rows: Vec<(usize, &'a mut [i8; N])>,
}

impl Optimiser {
    pub fn randomise(&mut self, rng: &mut fastrand::Rng) {
        let shared = self.pieces.iter_mut().map(|group| &mut group[KING_BUCKETS]);
        for [weights, ..] in shared.chain(&mut self.outputs) {
            weights.fill_with(|| 0.16 * (rng.f32() - 0.5));
        }
        for [weights, ..] in &mut self.mixers {
            let mut row = Floats::zeroed();
            let mixer = row.as_mixer_mut();
            for weights in mixer.gates.weights.iter_mut().chain(&mut mixer.values.weights) {
                weights.as_flattened_mut().fill_with(|| 0.5 * (rng.f32() - 0.5));
            }
            mixer.gates.biases.fill(0.5);
            *weights = row.0;
        }
    }

    /// Takes over a network's weights, which it leaves as they are.
    pub fn adopt(&mut self, weights: &mut Weights) {
        let (pieces, threats) = self.groups(weights);
        pieces.into_iter().for_each(Group::adopt);
        threats.into_iter().for_each(Group::adopt);
        for ([real, ..], row) in self.outputs.iter_mut().zip(flat(&weights.outputs)) {
            *real = row.map(|weight| f32::from(weight) / OUTPUT_ONE as f32);
        }
        for ([real, ..], mixer) in self.mixers.iter_mut().zip(&weights.mixers) {
            let mut row = Floats::zeroed();
            *row.as_mixer_mut() = *mixer;
            *real = row.0;
        }
    }

    /// Moves every weight against the mean of `gradients`, which are of so many `labels`, and
    /// writes the result into `model`.
    pub fn step(&mut self, gradients: &[&Gradient], labels: u64, pace: Pace, model: &mut Model) {
        let per_label = 1.0 / labels.max(1) as f32;
        let units = model.units.0.map(|unit| unit * per_label);
        let (pieces, threats) = self.groups(&mut model.weights);
        let parts: Vec<_> = gradients.iter().map(|part| &part.pieces[..]).collect();
        pieces.into_par_iter().for_each(|group| group.step(&parts, &units, pace));
        let parts: Vec<_> = gradients.iter().map(|part| &part.threats[..]).collect();
        threats.into_par_iter().for_each(|group| group.step(&parts, &units, pace));

        let mean = |pick: &dyn Fn(&Gradient) -> &Floats| {
            let mut mean = [0.0; WIDTH];
            gradients.iter().for_each(|part| add(&mut mean, &pick(part).0, per_label));
            mean
        };
        let pace = Pace { rate: pace.rate * OUTPUT_HASTE, ..pace };
        for (row, learner) in self.outputs.iter_mut().enumerate() {
            adam(learner, &mean(&|part| &flat(&part.outputs)[row]), pace, OUTPUT_LIMIT);
        }
        for (bucket, learner) in self.mixers.iter_mut().enumerate() {
            adam(learner, &mean(&|part| &part.mixers[bucket]), pace, OUTPUT_LIMIT);
        }
        self.publish_outputs(model);
    }

    /// Writes the rounded weights into `model`.
    pub fn publish(&mut self, model: &mut Model) {
        let (pieces, threats) = self.groups(&mut model.weights);
        pieces.into_iter().for_each(Group::publish);
        threats.into_iter().for_each(Group::publish);
        self.publish_outputs(model);
    }

    fn publish_outputs(&self, model: &mut Model) {
        for (at, unit) in model.units.0.iter_mut().enumerate() {
            let squares: f32 = self.outputs.iter().map(|[weights, ..]| weights[at].powi(2)).sum();
            *unit = (squares / (OUTPUT_ROWS / HEADS) as f32).sqrt().max(1e-3) / RESOLUTION;
        }
        for (row, [weights, ..]) in self.outputs.iter().enumerate() {
            flat_mut(&mut model.weights.outputs)[row] =
                weights.map(|weight| nearest(weight * OUTPUT_ONE as f32) as i16);
            flat_mut(&mut model.leverage)[row].0 =
                std::array::from_fn(|at| weights[at] / model.units.0[at]);
        }
        for (mixer, [weights, ..]) in model.weights.mixers.iter_mut().zip(&self.mixers) {
            *mixer = *Floats(*weights).as_mixer();
        }
    }

    fn groups<'a>(
        &'a mut self,
        weights: &'a mut Weights,
    ) -> (Vec<Group<'a, WIDTH>>, Vec<Group<'a, THREAT_WIDTH>>) {
        (
            Group::all(&mut self.pieces, &mut weights.pieces, |row| row % INPUTS),
            Group::all(&mut self.threats, &mut weights.threats, |row| row / 64),
        )
    }
}

/// The rows of every output bucket, side and head.
fn flat<T>(outputs: &[[[T; HEADS]; 2]]) -> &[T] {
    outputs.as_flattened().as_flattened()
}

fn flat_mut<T>(outputs: &mut [[[T; HEADS]; 2]]) -> &mut [T] {
    outputs.as_flattened_mut().as_flattened_mut()
}

impl<'a, const N: usize> Group<'a, N> {
    fn all<const SIZE: usize>(
        learners: &'a mut [[Learner<N>; SIZE]],
        rows: &'a mut [[i8; N]],
        group_of: impl Fn(usize) -> usize,
    ) -> Vec<Self> {
        let split = learners.iter_mut().filter_map(|group| group.split_last_mut());
        let mut groups: Vec<_> = split
            .map(|(shared, own)| Self { own, shared, rows: Vec::with_capacity(SIZE) })
            .collect();
        for (number, row) in rows.iter_mut().enumerate() {
            groups[group_of(number)].rows.push((number, row));
        }
        groups
    }

    /// The rows' mean becomes the shared part.
    fn adopt(self) {
        for ([own, ..], (_, row)) in self.own.iter_mut().zip(&self.rows) {
            *own = row.map(|weight| f32::from(weight) / INPUT_ONE as f32);
            add(&mut self.shared[0], own, 1.0 / self.rows.len() as f32);
        }
        self.own.iter_mut().for_each(|[own, ..]| add(own, &self.shared[0], -1.0));
    }

    /// Rows that the batch did not use are passed over, which is about half of them.
    fn step(self, gradients: &[&[[i16; N]]], units: &[f32; WIDTH], pace: Pace) {
        Cpu::best().run(
            #[inline(always)]
            || {
                let (mut of_all, mut is_used) = ([0.0; N], false);
                for (learner, &(number, _)) in self.own.iter_mut().zip(&self.rows) {
                    let (mut slopes, mut bits) = ([0.0; N], 0);
                    for part in gradients {
                        for at in 0..N {
                            slopes[at] += f32::from(part[number][at]) * units[at];
                            bits |= part[number][at];
                        }
                    }
                    if bits != 0 {
                        let pace = Pace { decay: pace.decay * OWN_DECAY, ..pace };
                        adam(learner, &slopes, pace, INPUT_LIMIT);
                        add(&mut of_all, &slopes, 1.0);
                        is_used = true;
                    }
                }
                if is_used {
                    adam(self.shared, &of_all, pace, INPUT_LIMIT);
                    self.publish();
                }
            },
        );
    }

    #[inline(always)]
    fn publish(self) {
        for ((_, row), [own, ..]) in self.rows.into_iter().zip(&*self.own) {
            for at in 0..N {
                let weight = (self.shared[0][at] + own[at]).clamp(-INPUT_LIMIT, INPUT_LIMIT);
                row[at] = nearest(weight * INPUT_ONE as f32) as i8;
            }
        }
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    for at in 0..N {
        sums[at] += factor * terms[at];
    }
}

#[inline(always)]
fn adam<const N: usize>(learner: &mut Learner<N>, slopes: &[f32; N], pace: Pace, limit: f32) {
    // Arithmetic on numbers that have decayed to almost nothing is very slow.
    let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
    let [weights, means, squares] = learner;
    for (at, &slope) in slopes.iter().enumerate() {
        means[at] = flush(MEAN_MEMORY * means[at] + (1.0 - MEAN_MEMORY) * slope);
        squares[at] = flush(SQUARE_MEMORY * squares[at] + (1.0 - SQUARE_MEMORY) * slope * slope);
        let change = means[at] / (squares[at].sqrt() + 1e-8) + pace.decay * weights[at];
        weights[at] = flush(weights[at] - pace.rate * change).max(-limit).min(limit);
    }
}
