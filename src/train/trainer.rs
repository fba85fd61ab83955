//! Training on shards, for a number of steps.

use std::path::PathBuf;

use fastrand::Rng;

use super::dataset::Dataset;
use super::model::Loss;
use super::optimiser::Pace;
use super::pupil::Pupil;
use super::{TrainError, load_network};
use crate::nnue::features::Stage;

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

impl Training {
    /// Trains on rayon's threads, and writes the network at every checkpoint.
    pub fn run(&self, mut report: impl FnMut(&Status)) -> Result<(), TrainError> {
        let Self { output, start, steps, batch, rate, decay, .. } = self;
        let data = Dataset::load(&self.folders)?;
        let settings = format!(
            "from {start:?}, {steps} steps, batch {batch}, rate {rate}, decay {decay}, {} labels",
            data.labels
        );
        let start = start.as_deref().map(load_network).transpose()?;
        let mut pupil = Pupil::new(output, &settings, start.as_ref())?;

        let (mut epoch, mut recent) = (None, Loss::default());
        let mut tickets = data.training.clone();
        // A batch is of one stage. An epoch has each family once, bar a remainder.
        let size = |stage: Stage| data.training[stage.index()].len().min(*batch).max(1);
        let count = |stage: Stage| data.training[stage.index()].len() / size(stage);
        let batches = Stage::ALL.map(|stage| (0..count(stage)).map(move |nth| (stage, nth)));
        let batches: Vec<_> = batches.into_iter().flatten().collect();
        let mut order = batches.clone();
        for step in pupil.progress() as u32..*steps {
            let number = step as usize / batches.len();
            if epoch.replace(number) != Some(number) {
                let mut rng = Rng::with_seed(number as u64);
                (tickets, order) = (data.training.clone(), batches.clone());
                tickets.iter_mut().for_each(|tickets| rng.shuffle(tickets));
                rng.shuffle(&mut order);
            }
            let (stage, nth) = order[step as usize % order.len()];
            let mut lessons =
                data.lessons(&tickets[stage.index()][nth * size(stage)..][..size(stage)]);
            let pace = Pace { rate: rate * (1.0 - step as f32 / *steps as f32), decay: *decay };
            recent = recent.plus(pupil.learn(stage, &mut lessons, pace));

            let mut status = Status { step: step + 1, labels: data.labels, losses: None };
            if status.step.is_multiple_of(STEPS_BETWEEN_CHECKPOINTS) || status.step == *steps {
                let [a, b] = Stage::ALL.map(|stage| {
                    pupil.examine(stage, &data.lessons(&data.validation[stage.index()]))
                });
                status.losses = Some((std::mem::take(&mut recent).mean(), a.plus(b).mean()));
                pupil.save(status.step.into())?;
            }
            report(&status);
        }
        Ok(())
    }
}
