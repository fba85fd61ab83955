//! `kouprey check`

mod findings;

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::{COULD_NOT_RUN, count, input, pipeline};
use crate::{Batch, Outcome, Position, Severity};
use findings::{Findings, Report};

/// Check every move of games in PGN or of bare lists of moves, or check FEN or EPD lines
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 if all is legal, 1 if errors were found, 2 if the check could not run.

Example:
  echo '1. e4 e5 2. Ke3' | kouprey check -")]
pub struct Arguments {
    /// The files, plain or packed by gzip or zstd; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print one JSON object for each game, one to a line
    #[arg(long)]
    json: bool,
    /// For every move, print the board with the moving piece's legal destinations marked
    #[arg(long, conflicts_with = "json")]
    diagrams: bool,
    #[command(flatten)]
    reading: input::Reading,
    #[command(flatten)]
    jobs: super::Jobs,
}

#[derive(serde::Serialize)]
struct JsonLine<'a> {
    file: &'a str,
    game: usize,
    #[serde(flatten)]
    report: &'a Report,
}

/// Prints the findings in order, and adds them up.
struct Tally<'a> {
    arguments: &'a Arguments,
    out: BufWriter<StdoutLock<'static>>,
    games: usize,
    positions: usize,
    errors: usize,
    warnings: usize,
    last_end: Option<(Position, Option<Outcome>)>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    input::keep_apart_from_output(&arguments.files)?;
    let (mut tally, mut all_read) = (Tally::new(&arguments), true);
    let bar = input::byte_bar(&arguments.files);
    for path in &arguments.files {
        match tally.check_file(path, &bar) {
            Err(error) if !super::is_broken_pipe(&error) => {
                bar.suspend(|| super::complain(&error));
                all_read = false;
            }
            result => result?,
        }
    }
    bar.finish_and_clear();
    let has_failed = tally.errors > 0 || arguments.strict && tally.warnings > 0;
    if all_read || tally.records() + tally.errors > 0 {
        tally.sum_up()?;
    }
    Ok(ExitCode::from(if all_read { u8::from(has_failed) } else { COULD_NOT_RUN }))
}

impl<'a> Tally<'a> {
    fn new(arguments: &'a Arguments) -> Self {
        let out = BufWriter::new(io::stdout().lock());
        Self { arguments, out, games: 0, positions: 0, errors: 0, warnings: 0, last_end: None }
    }

    fn records(&self) -> usize {
        self.games + self.positions
    }

    fn check_file(&mut self, path: &Path, bar: &ProgressBar) -> Result<()> {
        let (arguments, file, earlier) = (self.arguments, input::name(path), self.records());
        let work = |batch: Result<Batch>| batch.map(|batch| Findings::of(batch, arguments));
        let mut first_prose = None;
        let batches = arguments.reading.batches(path, bar)?;
        pipeline::in_order(batches, vec![work; arguments.jobs.count()], |findings| {
            let findings = findings?;
            let problems = findings.reports.iter().flat_map(|report| &report.problems);
            let places = findings.titles.iter().copied().chain(problems.map(|it| it.place));
            first_prose = first_prose.or_else(|| places.min());
            if !findings.reports.is_empty() || !findings.titles.is_empty() {
                bar.suspend(|| self.print(&findings, &file, self.records() - earlier))?;
            }
            self.games += findings.games;
            self.positions += findings.positions;
            self.last_end = findings.last_end.or(self.last_end);
            bar.set_message(count(self.games, "game"));
            Ok(())
        })?;
        if self.records() == earlier {
            ensure!(first_prose.is_some(), "there is no game in {file}");
            let place = first_prose.map(|place| place.to_string()).unwrap_or_default();
            self.errors += 1;
            self.say(&format!(
                "{file}:{place}: error: there is text here, but no game: no tags and no moves"
            ))?;
        }
        Ok(())
    }

    /// `before` is how many games and positions the file had before these.
    fn print(&mut self, findings: &Findings, file: &str, before: usize) -> Result<()> {
        let note =
            |place| format!("{file}:{place}: note: this line is read as a title, not as moves\n");
        io::stderr().write_all(findings.titles.iter().map(note).collect::<String>().as_bytes())?;
        for report in &findings.reports {
            let errors = report.problems.iter().filter(|it| it.severity == Severity::Error).count();
            self.errors += errors;
            self.warnings += report.problems.len() - errors;

            let subject = report.subject.map(|(noun, number)| (noun, before + number));
            if let Some((_, game)) = subject.filter(|_| self.arguments.json) {
                let line = JsonLine { file, game, report };
                serde_json::to_writer(&mut self.out, &line).map_err(io::Error::from)?;
                writeln!(self.out)?;
                continue;
            }
            write!(self.out, "{}", report.diagrams)?;
            for problem in &report.problems {
                self.say(&self.arguments.reading.describe(problem, file, subject))?;
            }
        }
        Ok(self.out.flush()?)
    }

    fn sum_up(&mut self) -> io::Result<()> {
        let only = self.last_end.filter(|_| self.records() == 1 && !self.arguments.json);
        if let Some((position, outcome)) = only {
            let check = if position.in_check() { ", in check" } else { "" };
            let going_on = format!("{} to move{check}", position.turn());
            let state = outcome.map_or(going_on, |outcome| outcome.to_string());
            self.say(&format!("{}\n{state}", position.board()))?;
        }
        let checked = match (self.games, self.positions) {
            (games, 0) => count(games, "game"),
            (0, positions) => count(positions, "position"),
            (games, positions) => {
                format!("{}, {}", count(games, "game"), count(positions, "position"))
            }
        };
        let (errors, warnings) = (count(self.errors, "error"), count(self.warnings, "warning"));
        let problems = count(self.errors + self.warnings, "problem");
        self.say(&format!("{checked}, {problems} ({errors}, {warnings})"))?;
        self.out.flush()
    }

    /// Prints words for people, which must not get among lines of JSON.
    fn say(&mut self, text: &str) -> io::Result<()> {
        if self.arguments.json {
            writeln!(io::stderr(), "{text}")
        } else {
            writeln!(self.out, "{text}")
        }
    }
}
