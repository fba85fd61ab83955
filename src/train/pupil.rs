//! A network in training: learning from a batch, being examined, and being saved. Training from
//! shards and training by the clock both come through here.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use rayon::prelude::*;

use super::model::{Gradient, Loss, Model, Student};
use super::optimiser::{Optimiser, Pace};
use super::samples::Family;
use super::{TrainError, at, write_whole};
use crate::cpu::{Cpu, prefetch};
use crate::memory::Pages;
use crate::nnue::Network;
use crate::nnue::features::Stage;

/// The rate rises to its full size over this many steps, while the optimiser gets its bearings.
const WARM_UP_STEPS: u64 = 300;
/// Families that a thread takes at a time.
const RUN: usize = 128;

/// The bytes of a family, after what to sort it by. Sorting brings together families that use the
/// same weights, which keeps those weights in the cache.
pub type Lesson<'a> = (u16, &'a [u8]);

/// All that a checkpoint holds after its first line, in this machine's byte order.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct State {
    optimisers: [Optimiser; 2],
    steps: [u64; 2],
    /// How far the run has got, in its own unit.
    progress: u64,
}

pub struct Pupil {
    output: PathBuf,
    /// The checkpoint's first line: what must match for it to be of this run.
    settings: String,
    state: Pages<State>,
    models: Pages<[Model; 2]>,
    /// One for each thread.
    gradients: Vec<Pages<Gradient>>,
}

impl Pupil {
    /// Goes on from the checkpoint beside `output` if there is one, else from `start`, else from
    /// random weights.
    pub fn new(output: &Path, settings: &str, start: Option<&Network>) -> Result<Self, TrainError> {
        let gradients = (0..rayon::current_num_threads()).map(|_| Pages::one());
        let mut pupil = Self {
            output: output.into(),
            settings: format!("{settings}\n"),
            state: Pages::one().map_err(at(output))?,
            models: Pages::one().map_err(at(output))?,
            gradients: gradients.collect::<Result<_, _>>().map_err(at(output))?,
        };
        let resumed = pupil.resume()?;
        for stage in Stage::ALL {
            let optimiser = &mut pupil.state.optimisers[stage.index()];
            let model = &mut pupil.models[stage.index()];
            match start {
                _ if resumed => {}
                Some(network) => {
                    let weights = bytemuck::bytes_of(network.stage(stage));
                    bytemuck::bytes_of_mut(&mut model.weights).copy_from_slice(weights);
                    optimiser.adopt(&mut model.weights);
                }
                None => optimiser.randomise(&mut Rng::with_seed(1)),
            }
            optimiser.publish(model);
        }
        Ok(pupil)
    }

    fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }

    /// Whether there was a checkpoint to load.
    fn resume(&mut self) -> Result<bool, TrainError> {
        let path = self.checkpoint();
        if !path.exists() {
            return Ok(false);
        }
        let (mut file, mut first_line) = (File::open(&path).map_err(at(&path))?, Vec::new());
        let (state, length) = (bytemuck::bytes_of_mut(&mut *self.state), self.settings.len());
        (&mut file).take(length as u64).read_to_end(&mut first_line).map_err(at(&path))?;
        if first_line != self.settings.as_bytes()
            || fs::metadata(&path).map_err(at(&path))?.len() != (length + state.len()) as u64
        {
            let why = "it is from a run with other settings or data; delete it to start again";
            return Err(TrainError::Content(path, why.into()));
        }
        file.read_exact(state).map_err(at(&path))?;
        Ok(true)
    }

    /// What was last given to [`Pupil::save`], in this run or the one that it resumes.
    pub fn progress(&self) -> u64 {
        self.state.progress
    }

    /// Writes the checkpoint and the network file, and returns that network.
    pub fn save(&mut self, progress: u64) -> Result<Network, TrainError> {
        self.state.progress = progress;
        let network = self.network().map_err(at(&self.output))?;
        write_whole(&self.output, &[&network.encode()])?;
        let parts = [self.settings.as_bytes(), bytemuck::bytes_of(&*self.state)];
        write_whole(&self.checkpoint(), &parts)?;
        Ok(network)
    }

    pub fn network(&self) -> io::Result<Network> {
        Network::of(self.models.each_ref().map(|model| &model.weights))
    }

    /// Takes one step against the gradient of a batch, on all of rayon's threads.
    pub fn learn(&mut self, stage: Stage, batch: &mut [Lesson], pace: Pace) -> Loss {
        let (model, steps) =
            (&mut self.models[stage.index()], &mut self.state.steps[stage.index()]);
        batch.sort_unstable_by_key(|&(order, _)| order);
        *steps += 1;
        let (next_run, seed) = (AtomicUsize::new(0), *steps);
        let share = |(nth, gradient): (usize, &mut Pages<Gradient>)| {
            bytemuck::write_zeroes(&mut **gradient);
            let mut student = Student::new(model, stage, seed << 16 | nth as u64);
            let runs = std::iter::from_fn(|| batch.chunks(RUN).nth(next_run.fetch_add(1, Relaxed)));
            runs.map(|run| study(&mut student, run, Some(gradient)))
                .fold(Loss::default(), Loss::plus)
        };
        let shares = self.gradients.par_iter_mut().enumerate().map(share);
        let loss = shares.reduce(Loss::default, Loss::plus);

        let rate = pace.rate * (*steps as f32 / WARM_UP_STEPS as f32).min(1.0);
        let parts: Vec<&Gradient> = self.gradients.iter().map(|part| &**part).collect();
        self.state.optimisers[stage.index()].step(
            &parts,
            loss.labels,
            Pace { rate, ..pace },
            model,
        );
        loss
    }

    /// The loss on families that are not learned from.
    pub fn examine(&self, stage: Stage, lessons: &[Lesson]) -> Loss {
        let model = &self.models[stage.index()];
        let losses = lessons
            .par_chunks(8 * RUN)
            .map(|run| study(&mut Student::new(model, stage, 0), run, None));
        losses.reduce(Loss::default, Loss::plus)
    }
}

fn study(student: &mut Student, lessons: &[Lesson], mut gradient: Option<&mut Gradient>) -> Loss {
    let cpu = Cpu::best();
    cpu.run(
        #[inline(always)]
        || {
            let mut loss = Loss::default();
            for (nth, &(_, mut bytes)) in lessons.iter().enumerate() {
                if let Some((_, next)) = lessons.get(nth + 1) {
                    next.iter().step_by(64).take(3).for_each(prefetch);
                }
                if let Some(family) = Family::read(&mut bytes) {
                    loss = loss.plus(student.forward(cpu, &family));
                    if let Some(gradient) = gradient.as_deref_mut() {
                        student.backward(gradient);
                    }
                }
            }
            loss
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn training_starts_from_exactly_the_network_given_and_resumes_exactly() {
        let (folder, network) = (tempfile::tempdir().unwrap(), Network::embedded().unwrap());
        let output = folder.path().join("new.nnue");
        Pupil::new(&output, "these", Some(&network)).unwrap().save(7).unwrap();
        assert!(fs::read(&output).unwrap() == network.encode());

        let resumed = Pupil::new(&output, "these", None).unwrap();
        assert_eq!(resumed.progress(), 7);
        assert!(resumed.network().unwrap().encode() == network.encode());
        assert!(Pupil::new(&output, "those", None).is_err());
    }
}
