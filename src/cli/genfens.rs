//! `kouprey genfens`, in the form that OpenBench calls it.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use indicatif::ProgressBar;

use super::input::Reading;
use crate::{Engine, Limits, Position, Request, Severity, Variant};

/// Random half-moves after the usual start, and after a book position.
const RANDOM_PLIES: (usize, usize) = (8, 2);
const MOST_CENTIPAWNS: i32 = 200;
const MOST_TRIES: usize = 1000;

/// Print varied, playable openings for OpenBench's data generation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kouprey 'genfens 10 seed 1 book None' quit")]
pub struct Arguments {
    /// How many
    count: u64,
    /// seed S, and book None or book FILE, of EPD or PGN
    settings: Vec<String>,
}

/// OpenBench passes the whole command as one argument, and then `quit`.
pub fn unpack(arguments: Vec<OsString>) -> Vec<OsString> {
    match arguments
        .get(1)
        .and_then(|first| first.to_str())
        .filter(|first| first.starts_with("genfens "))
    {
        Some(command) => arguments
            .iter()
            .take(1)
            .cloned()
            .chain(command.split_whitespace().map(OsString::from))
            .collect(),
        None => arguments,
    }
}

pub fn run(Arguments { count, settings }: Arguments) -> Result<ExitCode> {
    let (mut rng, mut book, mut plies) =
        (Rng::with_seed(0), vec![Position::standard()], RANDOM_PLIES.0);
    for setting in settings.chunks(2) {
        match setting.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["seed", seed] => rng.seed(seed.parse().with_context(|| format!("bad seed {seed}"))?),
            ["book", "None"] => {}
            ["book", path] => (book, plies) = (read_book(path)?, RANDOM_PLIES.1),
            _ => bail!("expected seed S or book FILE, not {}", setting.join(" ")),
        }
    }
    let mut engine = Engine::new()?;
    for _ in 0..count {
        let opening = (0..MOST_TRIES).find_map(|_| {
            let (start, plies) = (*rng.choice(&book)?, plies + rng.usize(..2));
            let position = (0..plies).try_fold(start, |position, _| {
                Some(position.after(rng.choice(position.legal_moves())?))
            })?;
            let verdict = engine.search(Request::new(position, Limits::depth(6))).wait();
            (verdict.best_move().is_some() && verdict.score().centipawns().abs() <= MOST_CENTIPAWNS)
                .then_some(position)
        });
        writeln!(
            io::stdout(),
            "info string genfens {}",
            opening.context("the book leads only to decided positions")?.fen()
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The positions of a book, or the ends of its games. OpenBench can pass no flag, and its Chess960
/// books are in X-FEN.
fn read_book(file: &str) -> Result<Vec<Position>> {
    let (reading, mut book, mut has_warned) = (Reading::chess960(), Vec::new(), false);
    for batch in reading.batches(Path::new(file), &ProgressBar::hidden())? {
        let mut batch = batch?;
        while let Some(record) = batch.next_record() {
            let transcript = record.check();
            for problem in &transcript.problems {
                let words = reading.describe(problem, file, None);
                ensure!(problem.severity != Severity::Error, words);
                // A book that has one warning tends to have it on every line.
                if !std::mem::replace(&mut has_warned, true) {
                    writeln!(io::stderr(), "{words}")?;
                }
            }
            book.extend(transcript.end);
        }
    }
    ensure!(!book.is_empty(), "there is no game or position in {file}");
    if book.iter().any(|position| position.variant() == Variant::Chess960) {
        writeln!(io::stderr(), "{file}: note: its castling rights are read as Chess960's")?;
    }
    Ok(book)
}
