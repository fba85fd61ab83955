//! Training by the clock, on positions that are made and labelled as it goes.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use fastrand::Rng;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::device::Device;
use super::explorer::Explorer;
use super::lessons::Lessons;
use super::pool::Pool;
use super::pupil::{Pace, Pupil};
use super::walk::{Judge, Walker};
use super::{Openings, TrainError, at, load_teacher};
use crate::nnue::Network;
use crate::nnue::features::Stage;
use crate::nnue::teacher::{TeacherEvaluator, TeacherNetwork};
use crate::search::ThreadPool;

/// A thread hands its lessons over when they fill this many words, and so many lots may be waiting.
const LOT: usize = 1 << 20;
const LOTS_WAITING: usize = 256;
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(120);
/// How often a lesson is used, on average. Learning waits for lessons rather than pass the most,
/// and making them waits rather than get more than some batches ahead of the fewest.
const FEWEST_USES: usize = 2;
const MOST_USES: usize = 12;
const BATCHES_AHEAD: usize = 100;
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
/// let gpu = None;
/// let run = TimedTraining { teacher, openings, output, start, time, batch, rate, decay, gpu };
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
    /// The kernels that `scripts/gpu/build.sh` made, to learn on a GPU.
    pub gpu: Option<PathBuf>,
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
    /// Labels learned from since then, up to the last checkpoint. Each use counts.
    pub learned: u64,
    /// The mean squared error of the batches between the last two checkpoints.
    pub loss: f64,
    /// At the start and at each checkpoint: the same on positions from real searches, which are
    /// not learned from, for endings and for middlegames.
    pub exam: Option<[f64; 2]>,
}

impl TimedTraining {
    /// Makes positions on as many threads as rayon has, and writes the network at every checkpoint.
    /// Rayon's threads also search, so give them stacks of 32 MB.
    pub fn run(&self, mut report: impl FnMut(&TimedStatus)) -> Result<(), TrainError> {
        let Self { output, batch, rate, decay, .. } = self;
        let (began, teacher) = (Instant::now(), load_teacher(&self.teacher)?);
        let device = match &self.gpu {
            Some(kernels) => Device::gpu(kernels).map_err(at(kernels))?,
            None => Device::Processor,
        };
        let start = self.start.as_ref().map(|network| crc32fast::hash(&network.encode()));
        let settings =
            format!("by the clock from {start:x?}, batch {batch}, rate {rate}, decay {decay}");
        let checkpoint = Checkpoint::beside(output, &settings);
        let (mut pupil, progress) = checkpoint.resume(device, self.start.as_ref())?;
        let before = Duration::from_millis(progress);
        if before >= self.time {
            return Ok(());
        }
        // Saving at once shows that the output can be written, before any time is spent.
        let mut player = checkpoint.save(&pupil, progress)?;
        if start.is_none() && progress == 0 {
            // The searches of random weights would lead nowhere that real ones do.
            player = Network::embedded().map_err(io::Error::other).map_err(at(output))?;
        }
        let exam = self.exam(&teacher).map_err(at(output))?;
        let first_marks = marks(&mut pupil, &exam).map_err(at(output))?;
        let mut status = TimedStatus {
            elapsed: before,
            labels: 0,
            learned: 0,
            loss: 0.0,
            exam: Some(first_marks),
        };
        report(&status);

        let room = pupil.device.room_for_lessons();
        let mut pool = room.and_then(|room| Pool::new(&pupil.device, room)).map_err(at(output))?;
        // A new seed for every run, or one that goes on from another would replay its games.
        let mut rng = Rng::new();
        thread::scope(|scope| {
            let ((lots, fresh), mut players) = (bounded(LOTS_WAITING), Vec::new());
            for _ in 0..rayon::current_num_threads() {
                let explorer =
                    self.explorer(rng.fork(), &teacher, player.clone()).map_err(at(output))?;
                let (lots, (sender, receiver)) = (lots.clone(), unbounded());
                players.push(sender);
                thread::Builder::new()
                    .stack_size(ThreadPool::STACK)
                    .spawn_scoped(scope, move || explore(explorer, &receiver, &lots))
                    .map_err(at(output))?;
            }
            // Lessons that have been made and used.
            let (mut made, mut used, mut saved) = (0, 0, Instant::now());
            while status.elapsed < self.time {
                let can_learn = MOST_USES * made >= used + (*batch).max(1);
                let is_wanted = FEWEST_USES * made <= used + BATCHES_AHEAD * batch;
                let patience = if can_learn { Duration::ZERO } else { self.time - status.elapsed };
                if is_wanted && let Ok(lessons) = fresh.recv_timeout(patience) {
                    pool.add(&lessons).map_err(at(output))?;
                    made += lessons.tickets.iter().map(Vec::len).sum::<usize>();
                    status.labels += lessons.labels;
                } else if can_learn {
                    used += batch;
                    let left = 1.0 - status.elapsed.div_duration_f32(self.time);
                    let (stage, mut drawn) = pool.draw(*batch, &mut rng);
                    let pace = Pace { rate: rate * left, decay: *decay };
                    pupil.learn(stage, &mut pool, &mut drawn, pace).map_err(at(output))?;
                }
                (status.elapsed, status.exam) = (before + began.elapsed(), None);
                if status.elapsed >= self.time || saved.elapsed() >= BETWEEN_CHECKPOINTS {
                    let player = checkpoint.save(&pupil, status.elapsed.as_millis() as u64)?;
                    players.iter().for_each(|sender| _ = sender.send(player.clone()));
                    let recent = pupil.take_loss().map_err(at(output))?;
                    (status.learned, status.loss) = (status.learned + recent.labels, recent.mean());
                    status.exam = Some(marks(&mut pupil, &exam).map_err(at(output))?);
                    saved = Instant::now();
                }
                report(&status);
            }
            Ok(())
        })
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
    fn exam(&self, teacher: &TeacherNetwork) -> io::Result<Lessons> {
        const PARTS: usize = 8;
        let searches =
            EXAM_SEARCHES.min((self.time.as_secs_f64() * EXAM_SEARCHES_A_SECOND) as usize);
        let part = |seed: usize| {
            let player = Network::embedded().map_err(io::Error::other)?;
            let mut explorer = self.explorer(Rng::with_seed(seed as u64), teacher, player)?;
            let mut lessons = Lessons::default();
            (0..searches.div_ceil(PARTS))
                .for_each(|_| explorer.sample_search(&mut |step| lessons.add_step(step)));
            Ok(lessons)
        };
        (0..PARTS).into_par_iter().map(part).try_reduce(Lessons::default, |a, b| Ok(a.append(b)))
    }
}

/// Makes lessons until nobody takes them, with the searches of the newest of `players`.
fn explore(mut explorer: Explorer, players: &Receiver<Network>, lots: &Sender<Lessons>) {
    loop {
        players.try_iter().for_each(|player| explorer.set_player(&player));
        let mut lessons =
            Lessons { words: Vec::with_capacity(LOT + LOT / 4), ..Lessons::default() };
        while lessons.words.len() < LOT {
            explorer.play(&mut |step| lessons.add_step(step));
        }
        if lots.send(lessons).is_err() {
            return;
        }
    }
}

/// The loss on each stage's part of the exam.
fn marks(pupil: &mut Pupil, exam: &Lessons) -> io::Result<[f64; 2]> {
    let (mut pool, mut marks) = (Pool::of(&pupil.device, exam)?, [0.0; 2]);
    for stage in Stage::ALL {
        marks[stage.index()] =
            pupil.examine(stage, &mut pool, &exam.tickets[stage.index()])?.mean();
    }
    Ok(marks)
}
