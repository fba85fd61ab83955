//! Filling a folder with shards of labelled positions.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use fastrand::Rng;

use super::games::Player;
use super::teacher::Teacher;
use super::{TrainError, at, samples, write_whole};
use crate::chess::Position;
use crate::nnue::Network;
use crate::notation::Epd;

/// Books of starting positions, each with its share of the games.
///
/// ```no_run
/// let mut openings = kouprey::train::Openings::default();
/// openings.add("popular.epd".as_ref(), 60)?;
/// # Ok::<(), kouprey::train::TrainError>(())
/// ```
#[derive(Default)]
pub struct Openings {
    books: Vec<Vec<Position>>,
    /// Each book's number, as often as its weight.
    lots: Vec<usize>,
}

impl Openings {
    /// Adds a file with one FEN or EPD a line.
    pub fn add(&mut self, path: &Path, weight: u8) -> Result<(), TrainError> {
        let text = fs::read_to_string(path).map_err(at(path))?;
        let book = Epd::read_book(&text).map_err(|why| TrainError::Content(path.into(), why))?;

        self.lots.extend(std::iter::repeat_n(self.books.len(), weight.into()));
        self.books.push(book);
        Ok(())
    }

    /// With no book, a Chess960 start.
    fn pick(&self, rng: &mut Rng) -> Position {
        match rng.choice(&self.lots) {
            Some(&book) => self.books[book][rng.usize(..self.books[book].len())],
            None => Position::chess960(rng.u32(..960)),
        }
    }
}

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
    /// The UCI engine that gives the labels.
    pub teacher: PathBuf,
    /// Where the shards go.
    pub folder: PathBuf,
    /// Where games start.
    pub openings: Openings,
    /// The network that plays the games; without one, the classical evaluation does.
    pub player: Option<Network>,
    /// Games in a shard.
    pub games: u32,
    /// One position in this many goes to the teacher.
    pub one_in: u32,
    /// The moves that it scores in each, with `searchmoves` and `MultiPV`.
    pub lines: u8,
    /// The teacher's depth.
    pub depth: u8,
    /// Centipawns by which the teacher underrates its own side with 32 pieces on the board. They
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
        let shards = Mutex::new(shards);
        let work = || {
            let mut teacher = Teacher::start(&self.teacher, self.lines, self.depth, self.gloom)?;
            while let Some(number) = shards.lock().ok().and_then(|mut shards| shards.next()) {
                let path = self.folder.join(format!("{number:07}.shard"));
                done(if path.exists() { 0 } else { self.make_shard(number, &path, &mut teacher)? });
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
        })
    }

    fn make_shard(
        &self,
        number: u32,
        path: &Path,
        teacher: &mut Teacher,
    ) -> Result<usize, TrainError> {
        let mut rng = Rng::with_seed(crate::chess::zobrist::scramble(number.into()));
        let mut player = Player::new(rng.fork(), self.player.clone());
        let mut asked = Vec::new();
        for _ in 0..self.games {
            let start = self.openings.pick(&mut rng);
            player.play(start, self.one_in.max(1), self.lines.max(1), &mut asked);
        }
        // Or what the teacher learned from one position would colour the next of the same game.
        rng.shuffle(&mut asked);
        let (mut families, mut labels) = (Vec::new(), 0);
        for (question, members) in asked.iter().zip(teacher.label(&asked)?) {
            if !members.is_empty() {
                samples::write_family(&mut families, question.position.board(), &members);
                labels += members.len();
            }
        }
        write_whole(path, &samples::seal(&families))?;
        Ok(labels)
    }
}
