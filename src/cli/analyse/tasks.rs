//! Turning the input into pieces of work.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;

use super::{Arguments, Format};
use crate::cli::{input, noun};
use crate::review::{Judgement, Reviewer, plays};
use crate::{Batch, Content, Epd, Game, Problem, Record, RecordKind, Request, Verdict};

/// A game, position or other stretch of the input.
pub struct Subject {
    pub file: Arc<str>,
    /// What it is, if it is a game or a position, and its number in the file, from 1.
    pub noun: Option<&'static str>,
    pub number: usize,
    pub problems: Vec<Problem>,
}

pub struct Task {
    pub subject: Arc<Subject>,
    pub work: Work,
    /// What went wrong in its searches.
    pub warnings: Vec<String>,
}

/// What is to be done, with room for the result.
pub enum Work {
    Stretch(Stretch),
    Position(Box<Epd>, Option<Verdict>),
    /// Text to pass through.
    Copy(String),
}

/// Some half-moves of a game.
pub struct Stretch {
    pub game: Arc<Game>,
    pub plies: Range<usize>,
    pub judgements: Vec<Option<Judgement>>,
    pub puzzles: Vec<Game>,
}

impl Task {
    pub fn run(mut self, mut reviewer: Reviewer, arguments: &Arguments) -> Self {
        let wants_puzzles = arguments.format == Format::Puzzles;
        match &mut self.work {
            Work::Stretch(stretch) if wants_puzzles => {
                stretch.make_puzzles(&mut reviewer, arguments.player.as_deref())
            }
            Work::Stretch(Stretch { game, plies, judgements, .. }) => {
                *judgements = reviewer.judge(game, plies.clone())
            }
            Work::Position(epd, verdict) if !wants_puzzles => {
                let request = Request::new(Game::from(&**epd).history(), reviewer.limits);
                reviewer.engine.new_game();
                *verdict = Some(reviewer.run(request));
            }
            Work::Position(..) | Work::Copy(_) => {}
        }
        Self { warnings: reviewer.warnings, ..self }
    }
}

impl Stretch {
    /// From the mistakes of one player, or else of both sides.
    fn make_puzzles(&mut self, reviewer: &mut Reviewer, player: Option<&str>) {
        let Self { game, plies, puzzles, .. } = self;
        let is_wanted = |&ply: &usize| {
            player.is_none_or(|name| plays(name, game, game.plies()[ply].before.turn()))
        };
        if !plies.clone().any(|ply| is_wanted(&ply)) {
            return;
        }
        let judged = plies.clone().zip(reviewer.judge(game, plies.clone()));
        let wanted = judged.filter(|(ply, _)| is_wanted(ply));
        puzzles.extend(wanted.filter_map(|(ply, it)| reviewer.puzzle(game, ply, &it?)));
    }
}

/// The tasks for this shard, in the order of the input.
pub fn read(arguments: &Arguments) -> impl Iterator<Item = Result<Task>> + Send {
    let batches = arguments.files.iter().flat_map(|path| {
        let file: Arc<str> = input::name(path).into();
        let (batches, failure) = match arguments.reading.batches(path, &ProgressBar::hidden()) {
            Ok(batches) => (Some(batches), None),
            Err(error) => (None, Some(Err(error))),
        };
        let name = move |batch: Result<Batch>| Ok((batch?, Arc::clone(&file)));
        batches.into_iter().flatten().map(name).chain(failure)
    });
    let mut dealer = Dealer { shard: arguments.shard, file: "".into(), in_file: 0, in_all: 0 };
    batches.flat_map(move |batch| match batch {
        Ok((batch, file)) => dealer.deal(batch, file).into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    })
}

struct Dealer {
    shard: (usize, usize),
    file: Arc<str>,
    /// Games and positions so far.
    in_file: usize,
    in_all: usize,
}

impl Dealer {
    fn deal(&mut self, mut batch: Batch, file: Arc<str>) -> Vec<Task> {
        if !Arc::ptr_eq(&self.file, &file) {
            (self.file, self.in_file) = (file, 0);
        }
        let (mut tasks, (index, shards)) = (Vec::new(), self.shard);
        while let Some(record) = batch.next_record() {
            // Other text goes to the shard of the game or position before it.
            let noun = noun(&record);
            self.in_file += noun.iter().len();
            self.in_all += noun.iter().len();
            if self.in_all.saturating_sub(1) % shards + 1 == index {
                let (work, problems) = plan(&record);
                let (file, number) = (Arc::clone(&self.file), self.in_file);
                let subject = Arc::new(Subject { file, noun, number, problems });
                let task =
                    |work| Task { subject: Arc::clone(&subject), work, warnings: Vec::new() };
                tasks.extend(work.into_iter().map(task));
            }
        }
        tasks
    }
}

fn plan(record: &Record) -> (Vec<Work>, Vec<Problem>) {
    let entry = record.read();
    let is_sound = entry.error().is_none();
    let work = match entry.content {
        Content::Game(game) if is_sound => {
            let game = Arc::new(game);
            let stretch = |plies| {
                let (judgements, puzzles) = (Vec::new(), Vec::new());
                Work::Stretch(Stretch { game: Arc::clone(&game), plies, judgements, puzzles })
            };
            Reviewer::stretches(&game).map(stretch).collect()
        }
        Content::Position(epd) => vec![Work::Position(epd.into(), None)],
        _ => vec![Work::Copy(copy(record))],
    };
    (work, entry.problems)
}

/// The text of a record that is not analysed, as it is to stand in the output.
fn copy(record: &Record) -> String {
    let text = record.text();
    // Other programs take loose text for a game, but pass over a line that starts with %.
    let escape =
        |line: &str| format!("{}{line}\n", if line.starts_with(['%', ';']) { "" } else { "% " });
    match record.kind() {
        _ if record.is_piece() => text.into(),
        _ if record.is_listed => format!("{text}\n"),
        RecordKind::Game => format!("{text}\n\n"),
        _ => text.lines().map(escape).collect(),
    }
}
