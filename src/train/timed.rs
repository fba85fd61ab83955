//! Training by the clock, on positions that are made and labelled as it goes.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use fastrand::Rng;
use rayon::prelude::*;

use super::explorer::Explorer;
use super::model::Loss;
use super::optimiser::Pace;
use super::pool::{Pool, Pooled};
use super::pupil::Pupil;
use super::walk::{Judge, Walker};
use super::{Openings, TrainError, at, load_teacher};
use crate::nnue::Network;
use crate::nnue::features::Stage;
use crate::nnue::teacher::{TeacherEvaluator, TeacherNetwork};

/// All threads make families for this long, then all learn from them.
const ROUND: Duration = Duration::from_millis(200);
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(120);
/// Batches' worth of families that each stage keeps in the pool, once the run is under way.
const RESERVE: usize = 100;
/// Until then it keeps one family for this many labels made, which is about a third of its own.
const LABELS_PER_RESERVED_FAMILY: u64 = 50;
/// The moves that are labelled in each position.
const BREADTH: usize = 7;
/// The searches that make the exam, and the fewer that a short run makes for each second it lasts.
const EXAM_SEARCHES: usize = 8000;
const EXAM_SEARCHES_A_SECOND: f64 = 200.0;

/// A training run that lasts a given time and stores no data. It keeps a checkpoint beside
/// `output`, and goes on from there if it is run again with the same settings.
///
/// ```no_run
/// use kouprey::train::{Openings, TimedTraining};
///
/// let (teacher, output) = ("teacher.nnue".into(), "new.nnue".into());
/// let (openings, start) = (Openings::default(), Some(kouprey::Network::embedded()?));
/// let (time, batch, rate, decay) = (std::time::Duration::from_secs(3600), 8192, 0.001, 0.03);
/// let run = TimedTraining { teacher, openings, output, start, time, batch, rate, decay };
/// run.run(|status| println!("{} labels", status.labels))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TimedTraining {
    /// The file of Stockfish 17.1's large network.
    pub teacher: PathBuf,
    /// Where games start.
    pub openings: Openings,
    /// The network file to write.
    pub output: PathBuf,
    /// The network to go on from; without one, the weights start at random.
    pub start: Option<Network>,
    /// How long to train, counting the runs that this one resumes.
    pub time: Duration,
    /// Families in a batch.
    pub batch: usize,
    /// The highest learning rate; it falls in a line to zero as the time runs out.
    pub rate: f32,
    /// AdamW's weight decay.
    pub decay: f32,
}

/// How far training by the clock has got.
///
/// ```
/// fn show(status: &kouprey::train::TimedStatus) {
///     if let Some([endings, middlegames]) = status.exam {
///         println!("after {:?}: {endings} and {middlegames}", status.elapsed);
///     }
/// }
/// ```
pub struct TimedStatus {
    /// Time spent, counting the runs that this one resumes.
    pub elapsed: Duration,
    /// Labels made since this run began or resumed.
    pub labels: u64,
    /// The mean squared error of the batches since the last checkpoint.
    pub loss: f64,
    /// At the start and at each checkpoint: the same on positions from real searches, which are
    /// not learned from, for endings and for middlegames.
    pub exam: Option<[f64; 2]>,
}

impl TimedTraining {
    /// Trains on rayon's threads, and writes the network at every checkpoint. The threads also
    /// search, so give them stacks of 32 MB.
    pub fn run(&self, mut report: impl FnMut(&TimedStatus)) -> Result<(), TrainError> {
        let Self { output, batch, rate, decay, .. } = self;
        let (began, teacher) = (Instant::now(), load_teacher(&self.teacher)?);
        let start = self.start.as_ref().map(|network| crc32fast::hash(&network.encode()));
        let settings =
            format!("by the clock from {start:x?}, batch {batch}, rate {rate}, decay {decay}");
        let mut pupil = Pupil::new(output, &settings, self.start.as_ref())?;
        let before = Duration::from_millis(pupil.progress());
        if before >= self.time {
            return Ok(());
        }
        let elapsed = || before + began.elapsed();
        // Saving at once shows that the output can be written, before any time is spent.
        let player = pupil.save(pupil.progress())?;
        let exam = self.exam(&teacher).map_err(at(output))?;
        // A new seed for every run, or one that goes on from another would replay its games.
        let mut rng = Rng::new();
        let explorers = (0..rayon::current_num_threads())
            .map(|_| self.explorer(rng.fork(), &teacher, player.clone()));
        let mut explorers: Vec<_> = explorers.collect::<Result<_, _>>().map_err(at(output))?;

        let (mut pool, mut recent, mut saved) = (Pool::default(), Loss::default(), Instant::now());
        let mut status =
            TimedStatus { elapsed: before, labels: 0, loss: 0.0, exam: Some(marks(&pupil, &exam)) };
        report(&status);
        while status.elapsed < self.time {
            let until = Instant::now() + ROUND;
            let fresh: Vec<Pool> =
                explorers.par_iter_mut().map(|explorer| explore(explorer, until)).collect();
            fresh.into_iter().for_each(|fresh| pool.absorb(fresh));
            // The reserve builds up from nothing, so that learning starts at once.
            let reserve =
                (RESERVE * batch).min((pool.labels / LABELS_PER_RESERVED_FAMILY) as usize);
            for stage in Stage::ALL {
                while let Some(left) = self.time.checked_sub(elapsed())
                    && let Some(drawn) = pool.draw(stage, (*batch).max(1), reserve, &mut rng)
                {
                    let pace =
                        Pace { rate: rate * left.div_duration_f32(self.time), decay: *decay };
                    let mut lessons: Vec<_> = drawn.iter().map(Pooled::lesson).collect();
                    recent = recent.plus(pupil.learn(stage, &mut lessons, pace));
                    pool.give_back(stage, drawn);
                }
            }
            status = TimedStatus {
                elapsed: elapsed(),
                labels: pool.labels,
                loss: recent.mean(),
                exam: None,
            };
            if status.elapsed >= self.time || saved.elapsed() >= BETWEEN_CHECKPOINTS {
                let player = pupil.save(status.elapsed.as_millis() as u64)?;
                explorers.iter_mut().for_each(|explorer| explorer.set_player(&player));
                (status.exam, recent, saved) =
                    (Some(marks(&pupil, &exam)), Loss::default(), Instant::now());
            }
            report(&status);
        }
        Ok(())
    }

    fn explorer(
        &self,
        mut rng: Rng,
        teacher: &TeacherNetwork,
        player: Network,
    ) -> io::Result<Explorer<'_>> {
        let judge = Judge::Teacher(TeacherEvaluator::new(teacher.clone()).into());
        let walker = Walker::new(rng.fork(), judge, BREADTH);
        Explorer::new(rng, &self.openings, walker, Some(player))
    }

    /// Families around the leaves of the embedded network's searches. With the same books they are
    /// the same in every run that is not very short, so that runs can be compared.
    fn exam(&self, teacher: &TeacherNetwork) -> io::Result<Pool> {
        const PARTS: usize = 8;
        let searches =
            EXAM_SEARCHES.min((self.time.as_secs_f64() * EXAM_SEARCHES_A_SECOND) as usize);
        let part = |seed: usize| {
            let player = Network::embedded().map_err(io::Error::other)?;
            let mut explorer = self.explorer(Rng::with_seed(seed as u64), teacher, player)?;
            let mut pool = Pool::default();
            (0..searches.div_ceil(PARTS))
                .for_each(|_| explorer.sample_search(&mut |step| pool.add(step)));
            Ok(pool)
        };
        let mut exam = Pool::default();
        let parts: io::Result<Vec<Pool>> = (0..PARTS).into_par_iter().map(part).collect();
        parts?.into_iter().for_each(|part| exam.absorb(part));
        Ok(exam)
    }
}

fn explore(explorer: &mut Explorer, until: Instant) -> Pool {
    let mut pool = Pool::default();
    while Instant::now() < until {
        explorer.play(&mut |step| pool.add(step));
    }
    pool
}

/// The loss on each stage's part of the exam.
fn marks(pupil: &Pupil, exam: &Pool) -> [f64; 2] {
    Stage::ALL.map(|stage| {
        let lessons: Vec<_> = exam.families[stage.index()].iter().map(Pooled::lesson).collect();
        pupil.examine(stage, &lessons).mean()
    })
}
