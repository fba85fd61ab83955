//! Filling a folder with shards of labelled positions.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use fastrand::Rng;

use super::explorer::Explorer;
use super::samples::Label;
use super::uci_teacher::{Question, UciTeacher};
use super::walk::{Judge, Walker};
use super::{Openings, TrainError, at, load_teacher, samples, write_whole};
use crate::chess::Position;
use crate::nnue::teacher::TeacherEvaluator;
use crate::nnue::{Evaluator, Network};
use crate::search::ThreadPool;

/// A run of data generation. A shard's number seeds its games and shards that exist are skipped,
/// so a run can be resumed, extended, or split among machines by ranges.
///
/// ```no_run
/// use kouprey::train::{Datagen, Openings};
///
/// let (teacher, folder) = ("stockfish".into(), "data".into());
/// let openings = Openings::default();
/// let (player, games, one_in, lines, depth, gloom) = (None, 4000, 9, 7, 1, 0);
/// let run = Datagen { teacher, folder, openings, player, games, one_in, lines, depth, gloom };
/// run.fill(0..10, 2, |labels| println!("a shard with {labels} labels"))?;
/// # Ok::<(), kouprey::train::TrainError>(())
/// ```
pub struct Datagen {
    /// What gives the labels: a UCI engine, or Stockfish 17.1's network if its name ends in
    /// `.nnue`.
    pub teacher: PathBuf,
    /// Where the shards go.
    pub folder: PathBuf,
    /// Where games start.
    pub openings: Openings,
    /// The network that plays the games. Without one there are no real searches, and for a UCI
    /// teacher the classical evaluation plays.
    pub player: Option<Network>,
    /// Games in a shard.
    pub games: u32,
    /// One position in this many goes to a UCI teacher.
    pub one_in: u32,
    /// The moves that are scored in each position; a UCI teacher gets `searchmoves` and `MultiPV`.
    pub lines: u8,
    /// A UCI teacher's depth.
    pub depth: u8,
    /// Centipawns by which a UCI teacher underrates its own side with 32 pieces on the board. They
    /// are given back, less a fortieth for each piece that has gone.
    pub gloom: i16,
}

impl Datagen {
    /// Makes the missing shards on `jobs` threads. `done` hears of each shard with its number of
    /// new labels.
    pub fn fill(
        &self,
        shards: Range<u32>,
        jobs: usize,
        done: impl Fn(usize) + Sync,
    ) -> Result<(), TrainError> {
        fs::create_dir_all(&self.folder).map_err(at(&self.folder))?;
        let is_network = self.teacher.extension().is_some_and(|extension| extension == "nnue");
        let network = is_network.then(|| load_teacher(&self.teacher)).transpose()?;
        let shards = Mutex::new(shards);
        let work = || {
            let start = || UciTeacher::start(&self.teacher, self.lines, self.depth, self.gloom);
            let mut engine = (!is_network).then(start).transpose()?;
            while let Some(number) = shards.lock().ok().and_then(|mut shards| shards.next()) {
                let path = self.folder.join(format!("{number:07}.shard"));
                let judge = || match (&network, &self.player) {
                    (Some(teacher), _) => {
                        Judge::Teacher(TeacherEvaluator::new(teacher.clone()).into())
                    }
                    (None, Some(player)) => Judge::Network(Evaluator::new(player.clone()).into()),
                    (None, None) => Judge::Classical,
                };
                let is_made = path.exists();
                done(if is_made {
                    0
                } else {
                    self.make_shard(number, &path, judge(), engine.as_mut())?
                });
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs)
                .map(|_| {
                    thread::Builder::new().stack_size(ThreadPool::STACK).spawn_scoped(scope, work)
                })
                .collect::<Result<_, _>>()
                .map_err(at(&self.folder))?;
            workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
        })
    }

    /// The judge's scores are the labels, unless there is an `engine` to ask.
    fn make_shard(
        &self,
        number: u32,
        path: &Path,
        judge: Judge,
        engine: Option<&mut UciTeacher>,
    ) -> Result<usize, TrainError> {
        let mut rng = Rng::with_seed(crate::chess::zobrist::scramble(number.into()));
        let walker = Walker::new(rng.fork(), judge, self.lines.into());
        let mut explorer = Explorer::new(rng.fork(), &self.openings, walker, self.player.clone())
            .map_err(at(path))?;
        let (mut families, mut labels, mut asked) = (Vec::new(), 0, Vec::new());
        let mut keep = |position: &Position, members: &[Label]| {
            if !members.is_empty() {
                samples::write_family(&mut families, position.board(), members);
                labels += members.len();
            }
        };
        for _ in 0..self.games {
            explorer.play(&mut |step| match engine {
                None => keep(&step.position, &step.labels),
                Some(_) if step.moves.is_empty() || rng.u32(..self.one_in.max(1)) > 0 => {}
                Some(_) => {
                    asked.push(Question { position: step.position, moves: step.moves.to_vec() })
                }
            });
        }
        if let Some(engine) = engine {
            // Or what the teacher learned from one position would colour the next of the same game.
            rng.shuffle(&mut asked);
            for (question, members) in asked.iter().zip(engine.label(&asked)?) {
                keep(&question.position, &members);
            }
        }
        write_whole(path, &[&samples::seal(&families)])?;
        Ok(labels)
    }
}
