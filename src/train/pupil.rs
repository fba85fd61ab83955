//! A network in training: learning from a batch, and being examined. Training from shards and
//! training by the clock both come through here.
#![allow(unsafe_code)]

use std::io;
use std::mem::offset_of;

use super::device::{Device, Memory};
use super::kernels::Kernel::{self, *};
use super::kernels::layout::{Job, Model, Task, Ticket, Trace};
use super::pool::Pool;
use super::unused::clear_unused_rows;
use crate::memory::Pages;
use crate::nnue::Network;
use crate::nnue::features::Stage;
use crate::nnue::shape::Weights;

/// The rate rises to its full size over this many steps, while the optimiser gets its bearings.
const WARM_UP_STEPS: u64 = 300;

const FORWARD: [Kernel; 5] = [Sum, Activate, Weigh, Mix, Tally];
const BACKWARD: [Kernel; 5] = [Unmix, GatherTop, GatherHidden, Unweigh, Scatter];
const OPTIMISER: [Kernel; 4] = [Pieces, Relations, Hidden, Tops];

/// The size of one step.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    pub rate: f32,
    pub decay: f32,
}

/// The summed squared error of some labels.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub sum: f64,
    pub labels: u64,
}

pub struct Pupil {
    pub device: Device,
    /// These two are by stage.
    pub models: [Memory; 2],
    pub steps: [u64; 2],
    traces: Memory,
    tickets: Memory,
    /// What the kernels have added to the loss since it was last moved to `loss`.
    tally: Memory,
    loss: Loss,
}

impl Pupil {
    /// The bytes at the start of a model that must be kept for training to go on later.
    pub const LASTING: usize = offset_of!(Model, gradient);

    /// Starts from a network, or from random weights.
    pub fn new(device: Device, start: Option<&Network>) -> io::Result<Self> {
        let positions = device.positions_at_once();
        let mut pupil = Self {
            models: [device.allocate(size_of::<Model>())?, device.allocate(size_of::<Model>())?],
            steps: [0; 2],
            traces: device.allocate(positions * size_of::<Trace>())?,
            tickets: device.allocate(positions * size_of::<Ticket>())?,
            tally: device.allocate(size_of::<[f32; 4]>())?,
            loss: Loss::default(),
            device,
        };
        for stage in Stage::ALL {
            match start {
                Some(network) => pupil.models[stage.index()]
                    .write(0, std::slice::from_ref(network.stage(stage)))?,
                None => pupil.launch(stage, &[Randomise], |job| job)?,
            }
            pupil.launch(stage, &OPTIMISER, |job| Job { task: Task::Adopt, ..job })?;
        }
        Ok(pupil)
    }

    pub fn network(&self) -> io::Result<Network> {
        let mut stages = Pages::<[Weights; 2]>::one()?;
        for (stage, weights) in Stage::ALL.into_iter().zip(stages.iter_mut()) {
            self.models[stage.index()].read(0, std::slice::from_mut(weights))?;
            clear_unused_rows(stage, weights);
        }
        Ok(Network::of(stages))
    }

    /// Takes one step against the gradient of a batch.
    pub fn learn(
        &mut self,
        stage: Stage,
        pool: &mut Pool,
        batch: &mut [Ticket],
        pace: Pace,
    ) -> io::Result<()> {
        // Neighbours then use the same weights, which keeps those in the cache.
        batch.sort_unstable_by_key(|ticket| ticket.order);
        self.study(stage, pool, batch, [FORWARD, BACKWARD].as_flattened())?;
        self.steps[stage.index()] += 1;
        let rate = pace.rate * (self.steps[stage.index()] as f32 / WARM_UP_STEPS as f32).min(1.0);
        let share = 1.0 / batch.iter().map(|ticket| ticket.members).sum::<u32>().max(1) as f32;
        self.launch(stage, &OPTIMISER, |job| Job { rate, decay: pace.decay, share, ..job })
    }

    /// The loss on lessons that are not learned from.
    pub fn examine(
        &mut self,
        stage: Stage,
        pool: &mut Pool,
        tickets: &[Ticket],
    ) -> io::Result<Loss> {
        let earlier = self.take_loss()?;
        self.study(stage, pool, &mut tickets.to_vec(), &FORWARD)?;
        let loss = self.take_loss();
        self.loss = earlier;
        loss
    }

    /// The loss of the batches since this was last asked.
    pub fn take_loss(&mut self) -> io::Result<Loss> {
        self.collect_loss().map(|()| std::mem::take(&mut self.loss))
    }

    fn collect_loss(&mut self) -> io::Result<()> {
        let mut sum = [0_f32];
        self.tally.read(0, &mut sum)?;
        self.loss.sum += f64::from(sum[0]);
        self.tally.write(0, &[0_f32])
    }

    /// Sends lessons through the kernels, as many at a time as there are traces for.
    fn study(
        &mut self,
        stage: Stage,
        pool: &mut Pool,
        mut rest: &mut [Ticket],
        kernels: &[Kernel],
    ) -> io::Result<()> {
        while !rest.is_empty() {
            let (mut families, mut positions) = (0, 0);
            while let Some(ticket) = rest.get_mut(families)
                && positions + ticket.members as usize <= self.device.positions_at_once()
            {
                ticket.first = positions as u32;
                (families, positions) = (families + 1, positions + ticket.members as usize);
            }
            // This waits for the work before, which has overlapped with choosing this batch.
            self.collect_loss()?;
            self.loss.labels += positions as u64;
            self.tickets.write(0, &rest[..families])?;
            let (words, word_count) = (pool.memory.address(), pool.capacity);
            self.launch(stage, kernels, |job| Job {
                words,
                word_count,
                families,
                positions,
                ..job
            })?;
            rest = &mut rest[families..];
        }
        Ok(())
    }

    /// Runs kernels, on a job that `fill` makes from one with no lessons.
    fn launch(
        &mut self,
        stage: Stage,
        kernels: &[Kernel],
        fill: impl FnOnce(Job) -> Job,
    ) -> io::Result<()> {
        let job = fill(Job {
            model: self.models[stage.index()].address(),
            loss: self.tally.address(),
            words: std::ptr::dangling(),
            word_count: 0,
            tickets: self.tickets.address(),
            families: 0,
            traces: self.traces.address(),
            positions: 0,
            task: Task::Step,
            rate: 0.0,
            decay: 0.0,
            share: 0.0,
        });
        // SAFETY: the memory is this pupil's and its pool's, on its device, and `study` asks for no
        // more traces or tickets than were allocated.
        kernels.iter().try_for_each(|&kernel| unsafe { self.device.launch(kernel, &job) })
    }
}

impl Loss {
    pub fn plus(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, labels: self.labels + other.labels }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.labels.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::super::kernels::layout::Gradient;
    use super::super::kernels::{CORRELATION, TILT, sigmoid};
    use super::super::lessons::Lessons;
    use super::super::samples::Label;
    use super::super::walk::Step;
    use super::*;
    use crate::Position;
    use crate::cpu::Cpu;
    use crate::nnue::features::View;
    use crate::nnue::shape::{HIDDEN, ONE, OUTPUT_BUCKETS, RELATIONS, THREATS, Top, WIDTH};
    use crate::nnue::{CENTIPAWNS_PER_LOGIT, Evaluator};

    /// The position and its children, each with a label far from its worth.
    fn family(fen: &str) -> (Step, Lessons) {
        let position: Position = fen.parse().unwrap();
        let members = position.legal_moves().into_iter().map(|mv| position.after(mv));
        let members = [position].into_iter().chain(members).take(32);
        let labels = members.map(|position| Label { position, centipawns: 260 }).collect();
        let (step, mut lessons) =
            (Step { position, moves: Default::default(), labels }, Lessons::default());
        lessons.add_step(&step);
        (step, lessons)
    }

    /// Runs kernels on one stage's lesson, and returns its members' logits.
    fn logits(pupil: &mut Pupil, stage: Stage, lessons: &Lessons, kernels: &[Kernel]) -> Vec<f32> {
        let mut pool = Pool::of(&pupil.device, lessons).unwrap();
        let mut tickets = lessons.tickets[stage.index()].clone();
        pupil.study(stage, &mut pool, &mut tickets, kernels).unwrap();
        let place = |nth: u32| nth as usize * size_of::<Trace>() + offset_of!(Trace, logit);
        (0..tickets[0].members).map(|nth| read::<f32>(&pupil.traces, place(nth), 1)[0]).collect()
    }

    fn read<T: bytemuck::Pod>(memory: &Memory, at: usize, count: usize) -> Vec<T> {
        let mut values = vec![T::zeroed(); count];
        memory.read(at, &mut values).unwrap();
        values
    }

    #[test]
    fn training_sees_the_scores_that_the_engine_gives() {
        // Captures reach the other stage, and the king's moves change its bucket and its mirroring.
        let (step, lessons) = family("r3k3/ppp2pp1/8/3p4/2n1P3/8/PP3PPP/R3K3 w Qq -");
        let mut pupil = Pupil::new(Device::Processor, Some(&Network::embedded().unwrap())).unwrap();
        let mut evaluator = Evaluator::new(Network::embedded().unwrap());
        for stage in Stage::ALL {
            let positions = step.labels.iter().map(|label| &label.position);
            let in_stage = positions.filter(|one| Stage::and_bucket(one.board()).0 == stage);
            let engines = in_stage.map(|position| {
                evaluator.reset();
                evaluator.evaluate(Cpu::best(), position)
            });
            let ours = logits(&mut pupil, stage, &lessons, &FORWARD).into_iter();
            let ours: Vec<_> = ours.map(crate::nnue::to_units).collect();
            assert_eq!(ours, engines.collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let (step, lessons) = family("r3k3/8/8/3p4/4P3/8/8/4K2R w Kq -");
        let (stage, bucket) = Stage::and_bucket(step.position.board());
        let mut pupil = Pupil::new(Device::Processor, None).unwrap();
        logits(&mut pupil, stage, &lessons, [FORWARD, BACKWARD].as_flattened());
        let loss = |pupil: &mut Pupil| {
            let curve = |logit: f32| f64::from(sigmoid(logit) + TILT * logit);
            let guesses = logits(pupil, stage, &lessons, &FORWARD).into_iter().zip(&step.labels);
            let errors: Vec<_> = guesses
                .map(|(logit, label)| {
                    let error = curve(logit) - curve(260.0 / CENTIPAWNS_PER_LOGIT);
                    error * f64::from(label.position.turn().sign())
                })
                .collect();
            let (total, correlation): (f64, _) = (errors.iter().sum(), f64::from(CORRELATION));
            let common = correlation / (1.0 + (errors.len() - 1) as f64 * correlation);
            (errors.iter().map(|x| x * x).sum::<f64>() - common * total * total)
                / (1.0 - correlation)
        };
        // Nudges weights, `stride` apart, each in the direction of its slope. One weight alone would
        // be lost in the rounding.
        let mut check = |name: &str,
                         weights: usize,
                         gradient: usize,
                         count: usize,
                         stride: usize,
                         is_float: bool| {
            let model = &pupil.models[stage.index()];
            let mut slopes: Vec<f32> = read(model, offset_of!(Model, gradient) + gradient, count);
            slopes.chunks_mut(stride).for_each(|run| run[1..].fill(0.0));
            let before: Vec<u8> = read(model, weights, if is_float { 4 * count } else { count });
            let size = if is_float { 0.01 } else { 1.0 / f32::from(ONE) };
            let [above, below, _] = [1.0, -1.0, 0.0].map(|way: f32| {
                let mut after = before.clone();
                for (at, &slope) in slopes.iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
                    if is_float {
                        let bytes = &mut after.as_chunks_mut().0[at];
                        *bytes = (f32::from_ne_bytes(*bytes) + way * size * slope.signum())
                            .to_ne_bytes();
                    } else {
                        after[at] = after[at].wrapping_add_signed((way * slope.signum()) as i8);
                    }
                }
                pupil.models[stage.index()].write(weights, &after).unwrap();
                loss(&mut pupil)
            });
            let expected = f64::from(2.0 * size * slopes.iter().map(|x| x.abs()).sum::<f32>());
            let ratio = (above - below) / expected;
            assert!((ratio - 1.0).abs() < 0.1, "{name}: the loss moves {ratio} times as far");
        };

        // A piece that some members move, one that none does, and the bias.
        let view = View::new(stage, crate::Color::White, "e1".parse().unwrap());
        let input = |piece, name: &str| view.input(piece, name.parse().unwrap());
        let rooks = [input(crate::Piece::WhiteRook, "h1"), input(crate::Piece::BlackRook, "a8")];
        for row in [rooks[0], rooks[1], view.bias()] {
            check("a piece", row * WIDTH, 4 * row * WIDTH, WIDTH, 1, false);
        }
        let (weights, gradient) = (offset_of!(Weights, relations), offset_of!(Gradient, relations));
        let width = crate::nnue::shape::RELATION_WIDTH;
        check("threats", weights, gradient, THREATS * width, 1, false);
        let (first, count) = (THREATS * width, (RELATIONS - THREATS) * width);
        check("pawn pairs", weights + first, gradient + 4 * first, count, 1, false);
        let (weights, gradient) = (offset_of!(Weights, hidden), offset_of!(Gradient, hidden));
        check("hidden weights", weights, gradient, OUTPUT_BUCKETS * HIDDEN * WIDTH, 101, false);
        let half = size_of::<Top>() / 2 - 2 * HIDDEN;
        for (name, at, bytes) in
            [("gates", 0, half), ("values", half, half), ("biases", 2 * half, 4 * HIDDEN)]
        {
            let at = bucket * size_of::<Top>() + at;
            let (weights, gradient) = (offset_of!(Weights, tops), offset_of!(Gradient, tops));
            check(name, weights + at, gradient + at, bytes / 4, 1, true);
        }
    }
}
