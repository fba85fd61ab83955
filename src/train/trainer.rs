//! The training loop: batches, the learning-rate schedule, validation and checkpoints.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;

use super::dataset::{Dataset, Ticket};
use super::model::{Gradient, Model, Student};
use super::optimiser::{Optimiser, Pace};
use super::samples::Family;
use super::{TrainError, at, write_whole};
use crate::cpu::{Cpu, prefetch};
use crate::memory::Pages;
use crate::nnue::Network;

const WARM_UP_STEPS: u32 = 300;
const STEPS_BETWEEN_CHECKPOINTS: u32 = 2000;

/// A training run. It keeps a checkpoint beside `output`, and goes on from there if it is run
/// again with the same settings and data.
///
/// ```no_run
/// let (folders, output) = (vec!["data".into()], "new.nnue".into());
/// let (steps, batch, rate, decay) = (20_000, 8192, 0.002, 0.05);
/// let run = kouprey::train::Training { folders, output, start: None, steps, batch, rate, decay };
/// run.run(|status| println!("step {}", status.step))?;
/// # Ok::<(), kouprey::train::TrainError>(())
/// ```
pub struct Training {
    /// Where the shards are.
    pub folders: Vec<PathBuf>,
    /// The network file to write.
    pub output: PathBuf,
    /// A network file to go on from, in place of random weights.
    pub start: Option<PathBuf>,
    /// How many batches to learn from.
    pub steps: u32,
    /// Families in a batch.
    pub batch: usize,
    /// The highest learning rate; it falls in a line to zero.
    pub rate: f32,
    /// AdamW's weight decay.
    pub decay: f32,
}

/// How far training has got.
///
/// ```
/// fn show(status: &kouprey::train::Status) {
///     if let Some((training, validation)) = status.losses {
///         println!("step {}: {training} and {validation}", status.step);
///     }
/// }
/// ```
pub struct Status {
    /// Steps done.
    pub step: u32,
    /// Labels in the training set.
    pub labels: u64,
    /// At a checkpoint: the mean squared error since the last one, and on the games kept out.
    pub losses: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Default)]
struct Loss {
    sum: f64,
    labels: usize,
}

impl Training {
    /// Trains on rayon's threads, and writes the network at every checkpoint.
    pub fn run(&self, mut report: impl FnMut(&Status)) -> Result<(), TrainError> {
        let data = Dataset::load(&self.folders)?;
        let mut model = Pages::<Model>::one().map_err(at(&self.output))?;
        let gradients = (0..rayon::current_num_threads()).map(|_| Pages::<Gradient>::one());
        let mut gradients = gradients.collect::<Result<Vec<_>, _>>().map_err(at(&self.output))?;
        let mut optimiser = Pages::<Optimiser>::one().map_err(at(&self.output))?;
        let first_step = self.resume(&data, &mut optimiser)?;
        optimiser.publish(&mut model);

        let batch = self.batch.clamp(1, data.training.len());
        let batches = (data.training.len() / batch) as u32;
        let (mut order, mut recent) = (Vec::new(), Loss::default());
        for step in first_step..self.steps {
            if step % batches == 0 || order.is_empty() {
                order.clone_from(&data.training);
                Rng::with_seed((step / batches).into()).shuffle(&mut order);
            }
            let tickets = &mut order[(step % batches) as usize * batch..][..batch];
            tickets.sort_unstable();
            let loss = learn(&model, &data, tickets, &mut gradients);
            let parts: Vec<&Gradient> = gradients.iter().map(|part| &**part).collect();
            optimiser.step(&parts, self.pace(step, loss.labels), &mut model);
            recent = recent.plus(loss);

            let mut status = Status { step: step + 1, labels: data.labels, losses: None };
            if status.step.is_multiple_of(STEPS_BETWEEN_CHECKPOINTS) || status.step == self.steps {
                let unseen = data
                    .validation
                    .par_chunks(1024)
                    .map(|tickets| study(&model, &data, tickets, None));
                status.losses = Some((
                    std::mem::take(&mut recent).mean(),
                    unseen.reduce(Loss::default, Loss::plus).mean(),
                ));
                let state = bytemuck::bytes_of(&*optimiser);
                let checkpoint =
                    [self.fingerprint(&data).as_bytes(), &status.step.to_le_bytes(), state]
                        .concat();
                write_whole(&self.checkpoint(), &checkpoint)?;
                write_whole(&self.output, &model.weights.encode())?;
            }
            report(&status);
        }
        write_whole(&self.output, &model.weights.encode())
    }

    fn pace(&self, step: u32, labels: usize) -> Pace {
        let warmth = ((step + 1) as f32 / WARM_UP_STEPS as f32).min(1.0);
        let rate = self.rate * warmth * (1.0 - step as f32 / self.steps as f32);
        Pace { rate, decay: self.decay, per_label: 1.0 / labels.max(1) as f32 }
    }

    fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }

    /// The checkpoint's first line: what must match for it to be of this run.
    fn fingerprint(&self, data: &Dataset) -> String {
        let Self { start, steps, batch, rate, decay, .. } = self;
        format!(
            "from {start:?}, {steps} steps, batch {batch}, rate {rate}, decay {decay}, {} labels\n",
            data.labels
        )
    }

    /// Loads the checkpoint, or the first weights if there is none, and returns the next step.
    fn resume(&self, data: &Dataset, optimiser: &mut Optimiser) -> Result<u32, TrainError> {
        let path = self.checkpoint();
        if !path.exists() {
            match &self.start {
                None => optimiser.randomise(&mut Rng::with_seed(1)),
                Some(start) => {
                    let network = Network::load(start)
                        .map_err(|why| TrainError::Content(start.clone(), why.to_string()))?;
                    optimiser.adopt(network.weights());
                }
            }
            return Ok(0);
        }
        let bytes = fs::read(&path).map_err(at(&path))?;
        match bytes
            .strip_prefix(self.fingerprint(data).as_bytes())
            .and_then(<[u8]>::split_first_chunk)
        {
            Some((&step, state)) if state.len() == size_of::<Optimiser>() => {
                bytemuck::bytes_of_mut(optimiser).copy_from_slice(state);
                Ok(u32::from_le_bytes(step))
            }
            _ => Err(TrainError::Content(
                path,
                "it is from a run with other settings or data; delete it to start again".into(),
            )),
        }
    }
}

/// Shares a batch among the threads, each with its own gradient.
fn learn(
    model: &Model,
    data: &Dataset,
    tickets: &[Ticket],
    gradients: &mut [Pages<Gradient>],
) -> Loss {
    let threads = gradients.len();
    let share = |(nth, gradient): (usize, &mut Pages<Gradient>)| {
        bytemuck::write_zeroes(&mut **gradient);
        // Alternate runs, because sorting puts the crowded boards together.
        let runs = tickets.chunks(256).skip(nth).step_by(threads);
        runs.fold(Loss::default(), |loss, run| loss.plus(study(model, data, run, Some(gradient))))
    };
    gradients.par_iter_mut().enumerate().map(share).reduce(Loss::default, Loss::plus)
}

fn study(
    model: &Model,
    data: &Dataset,
    tickets: &[Ticket],
    mut gradient: Option<&mut Gradient>,
) -> Loss {
    let mut student = Student::new(model, tickets.first().map_or(0, |ticket| ticket.offset.into()));
    Cpu::best().run(
        #[inline(always)]
        || {
            let mut loss = Loss::default();
            for (nth, &ticket) in tickets.iter().enumerate() {
                if let Some(&next) = tickets.get(nth + 1) {
                    data.bytes(next).iter().step_by(64).take(3).for_each(prefetch);
                }
                if let Some(family) = Family::read(&mut data.bytes(ticket)) {
                    loss.sum += f64::from(student.forward(&family));
                    if let Some(gradient) = gradient.as_deref_mut() {
                        student.backward(&family, gradient);
                    }
                    loss.labels += family.members.len();
                }
            }
            loss
        },
    )
}

impl Loss {
    fn plus(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, labels: self.labels + other.labels }
    }

    fn mean(self) -> f64 {
        self.sum / self.labels.max(1) as f64
    }
}
