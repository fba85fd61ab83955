//! Turning the input into pieces of work.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Arguments;
use crate::cli::{input, oversize_problem};
use crate::game::Locator;
use crate::notation::Epd;
use crate::notation::pgn::{Chunk, Chunks, Games, Item};
use crate::review::{Judgement, Reviewer};
use crate::{Game, Place, Problem, Request, Severity, Verdict};

/// A game, position or other stretch of the input.
pub struct Subject {
    pub file: Arc<str>,
    /// Its number in the file, from 1.
    pub number: usize,
    pub text: String,
}

pub struct Task {
    pub subject: Arc<Subject>,
    pub work: Work,
}

/// What is to be done, with room for the result.
pub enum Work {
    Stretch(Arc<Game>, Range<usize>, Vec<Option<Judgement>>),
    Position(Box<Epd>, Option<Verdict>),
    /// Text to pass through, and what is wrong with it if anything is.
    Copy(Option<Problem>),
}

impl Task {
    pub fn run(mut self, reviewer: &mut Reviewer) -> Self {
        match &mut self.work {
            Work::Stretch(game, plies, judgements) => {
                *judgements = reviewer.judge(game, plies.clone())
            }
            Work::Position(epd, verdict) => {
                reviewer.engine.new_game();
                *verdict = Some(
                    reviewer.engine.search(Request::new(epd.position, reviewer.limits)).wait(),
                );
            }
            Work::Copy(_) => {}
        }
        self
    }
}

/// The tasks for this shard, in the order of the input.
pub fn read(arguments: &Arguments) -> impl Iterator<Item = Result<Task>> + Send {
    let chunks = arguments.files.iter().flat_map(|path| {
        let file: Arc<str> = input::name(path).into();
        let (chunks, failure) = input::open(path).map_or_else(
            |error| (None, Some(Err(error))),
            |input| (Some(Chunks::new(input)), None),
        );
        let name = move |chunk: std::io::Result<Chunk>| {
            Ok((chunk.with_context(|| format!("cannot read {file}"))?, Arc::clone(&file)))
        };
        chunks.into_iter().flatten().map(name).chain(failure)
    });
    let mut dealer =
        Dealer { arguments, file: "".into(), in_file: 0, in_all: 0, tasks: Vec::new() };
    chunks.flat_map(move |chunk| {
        chunk.map_or_else(|error| vec![Err(error)], |(chunk, file)| dealer.deal(&chunk, file))
    })
}

struct Dealer<'a> {
    arguments: &'a Arguments,
    file: Arc<str>,
    /// Games and positions so far.
    in_file: usize,
    in_all: usize,
    tasks: Vec<Result<Task>>,
}

impl Dealer<'_> {
    fn deal(&mut self, chunk: &Chunk, file: Arc<str>) -> Vec<Result<Task>> {
        if !Arc::ptr_eq(&self.file, &file) {
            (self.file, self.in_file) = (file, 0);
        }
        if chunk.oversize > 0 {
            self.add(chunk.text.clone(), chunk.oversize == 1, || {
                vec![Work::Copy(oversize_problem(chunk))]
            });
        } else if chunk.has_positions {
            self.deal_positions(chunk);
        } else {
            self.deal_games(chunk);
        }
        std::mem::take(&mut self.tasks)
    }

    fn deal_positions(&mut self, chunk: &Chunk) {
        for (line, text) in
            (chunk.place.line..).zip(chunk.text.lines()).filter(|(_, text)| !text.trim().is_empty())
        {
            // A remark, or a title above the first position, is no mistake.
            let counts = Epd::is_attempt(text)
                || self.in_file > 0 && !text.trim_start().starts_with(['#', ';', '%']);
            let problem = |message| Problem {
                severity: Severity::Error,
                place: Place { line, column: 1 },
                written: None,
                message,
            };
            self.add(format!("{text}\n"), counts, || match Epd::read(text) {
                Ok(epd) => vec![Work::Position(epd.into(), None)],
                Err(error) => vec![Work::Copy(counts.then(|| problem(error.to_string())))],
            });
        }
    }

    fn deal_games(&mut self, chunk: &Chunk) {
        let (mut games, mut locator, letters) = (
            Games::new(&chunk.text),
            Locator::new(&chunk.text, chunk.place),
            self.arguments.pieces,
        );
        while let Some(item) = games.next_item() {
            match item {
                Item::Game(raw) => self.add(format!("{}\n\n", raw.text), true, || {
                    match Game::from_raw(raw, &letters, &mut locator).map(Arc::new) {
                        Ok(game) => Reviewer::stretches(&game)
                            .map(|plies| Work::Stretch(Arc::clone(&game), plies, Vec::new()))
                            .collect(),
                        Err(problem) => vec![Work::Copy(Some(problem))],
                    }
                }),
                // Other programs take loose text for a game, but pass over a line that starts with %.
                Item::Comments(text) | Item::Title(text) => {
                    let escape = |line: &str| {
                        format!("{}{line}\n", if line.starts_with(['%', ';']) { "" } else { "% " })
                    };
                    self.add(text.lines().map(escape).collect(), false, || vec![Work::Copy(None)]);
                }
            }
        }
    }

    /// Text that is not a game or position of its own goes to the shard of the one before it.
    fn add(&mut self, text: String, counts: bool, work: impl FnOnce() -> Vec<Work>) {
        (self.in_file, self.in_all) =
            (self.in_file + usize::from(counts), self.in_all + usize::from(counts));
        let (index, shards) = self.arguments.shard;
        if self.in_all.saturating_sub(1) % shards + 1 == index {
            let subject =
                Arc::new(Subject { file: Arc::clone(&self.file), number: self.in_file, text });
            self.tasks.extend(
                work().into_iter().map(|work| Ok(Task { subject: Arc::clone(&subject), work })),
            );
        }
    }
}
