//! `kouprey check`

use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::{Map, Value};

use super::{COULD_NOT_RUN, count, input, oversize_problem, pipeline};
use crate::game::{Locator, Step};
use crate::notation::pgn::{Chunk, Chunks, Games, Item, RawGame};
use crate::{Color, Outcome, PieceLetters, Place, Position, Problem, Severity, Transcript};

/// Check every move of games in PGN, or of bare lists of moves
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 if all is legal, 1 if errors were found, 2 if the check could not run.

Example:
  echo '1. e4 e5 2. Ke3' | kouprey check -")]
pub struct Arguments {
    /// The files; - is standard input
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
    /// The letters for king, queen, rook, bishop and knight, such as KDTLS for German
    #[arg(long, default_value = "KQRBN", value_name = "LETTERS")]
    pieces: PieceLetters,
    #[command(flatten)]
    jobs: super::Jobs,
}

/// What one chunk came to. Games with nothing to print are only counted.
#[derive(Default)]
struct Findings {
    games: usize,
    /// Each with its number within the chunk, from 1.
    reports: Vec<(usize, Report)>,
    titles: Vec<Place>,
    last_end: Option<(Position, Option<Outcome>)>,
}

#[derive(Default, serde::Serialize)]
struct Report {
    tags: Map<String, Value>,
    ok: bool,
    plies: usize,
    fen: Option<String>,
    outcome: Option<&'static str>,
    problems: Vec<Problem>,
    #[serde(skip)]
    diagrams: String,
}

#[derive(serde::Serialize)]
struct JsonLine<'a> {
    file: &'a str,
    game: usize,
    #[serde(flatten)]
    report: &'a Report,
}

#[derive(Default)]
struct Totals {
    games: usize,
    errors: usize,
    warnings: usize,
    last_end: Option<(Position, Option<Outcome>)>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (mut out, mut totals, mut all_read) =
        (BufWriter::new(io::stdout().lock()), Totals::default(), true);
    let bar = input::byte_bar(&arguments.files);
    for path in &arguments.files {
        match check_file(path, &arguments, &bar, &mut totals, &mut out) {
            Err(error) if !super::is_broken_pipe(&error) => {
                bar.suspend(|| super::complain(&error));
                all_read = false;
            }
            result => result?,
        }
    }
    bar.finish_and_clear();

    let Totals { games, errors, warnings, last_end } = totals;
    let summary = format!(
        "{}, {} ({}, {})",
        count(games, "game"),
        count(errors + warnings, "problem"),
        count(errors, "error"),
        count(warnings, "warning")
    );
    if arguments.json {
        writeln!(io::stderr(), "{summary}")?;
    } else {
        if let Some((position, outcome)) = last_end.filter(|_| games == 1) {
            let going_on = || {
                format!(
                    "{} to move{}",
                    position.turn(),
                    if position.in_check() { ", in check" } else { "" }
                )
            };
            writeln!(
                out,
                "{}\n{}",
                position.board(),
                outcome.map_or_else(going_on, |outcome| outcome.to_string())
            )?;
        }
        writeln!(out, "{summary}")?;
    }
    out.flush()?;
    Ok(ExitCode::from(if all_read {
        u8::from(errors > 0 || arguments.strict && warnings > 0)
    } else {
        COULD_NOT_RUN
    }))
}

fn check_file(
    path: &Path,
    arguments: &Arguments,
    bar: &ProgressBar,
    totals: &mut Totals,
    out: &mut impl Write,
) -> Result<()> {
    let file = input::name(path);
    let chunks = Chunks::new(bar.wrap_read(input::open(path)?));
    let (mut games_before, mut first_title) = (0, None);
    let workers = vec![
        |chunk: io::Result<Chunk>| chunk.map(|chunk| check_chunk(&chunk, arguments));
        arguments.jobs.count()
    ];
    pipeline::in_order(chunks, workers, |findings| {
        let findings = findings.with_context(|| format!("cannot read {file}"))?;
        bar.set_message(count(totals.games + findings.games, "game"));
        first_title = first_title.or(findings.titles.first().copied());
        if !findings.reports.is_empty() || !findings.titles.is_empty() {
            bar.suspend(|| print(&findings, &file, games_before, arguments.json, out))?;
        }
        for problem in findings.reports.iter().flat_map(|(_, report)| &report.problems) {
            *(if problem.severity == Severity::Error {
                &mut totals.errors
            } else {
                &mut totals.warnings
            }) += 1;
        }
        games_before += findings.games;
        (totals.games, totals.last_end) =
            (totals.games + findings.games, findings.last_end.or(totals.last_end));
        Ok(())
    })?;
    if let Some(place) = first_title.filter(|_| games_before == 0) {
        totals.errors += 1;
        let mut errors = io::stderr();
        let out: &mut dyn Write = if arguments.json { &mut errors } else { out };
        writeln!(
            out,
            "{file}:{place}: error: there is text here, but no game: no tags and no moves"
        )?;
    }
    Ok(())
}

fn print(
    findings: &Findings,
    file: &str,
    games_before: usize,
    json: bool,
    out: &mut impl Write,
) -> Result<()> {
    let notes: String = findings
        .titles
        .iter()
        .map(|place| format!("{file}:{place}: note: this line is read as a title, not as moves\n"))
        .collect();
    io::stderr().write_all(notes.as_bytes())?;
    for (number, report) in &findings.reports {
        let game = games_before + number;
        if json {
            serde_json::to_writer(&mut *out, &JsonLine { file, game, report })
                .map_err(io::Error::from)?;
            writeln!(out)?;
            continue;
        }
        write!(out, "{}", report.diagrams)?;
        for problem in &report.problems {
            writeln!(out, "{}", super::describe(problem, file, game))?;
        }
    }
    Ok(out.flush()?)
}

fn check_chunk(chunk: &Chunk, arguments: &Arguments) -> Findings {
    if chunk.oversize > 0 {
        let report = oversize_problem(chunk)
            .map(|problem| (1, Report { problems: vec![problem], ..Report::default() }));
        return Findings {
            games: report.iter().len(),
            reports: report.into_iter().collect(),
            ..Findings::default()
        };
    }
    let (mut games, mut locator) =
        (Games::new(&chunk.text), Locator::new(&chunk.text, chunk.place));
    let mut findings = Findings::default();
    while let Some(item) = games.next_item() {
        match item {
            Item::Game(game) => check_game(game, arguments, &mut locator, &mut findings),
            Item::Title(title) => findings.titles.push(locator.locate(title, title)),
            Item::Comments(_) => {}
        }
    }
    findings
}

fn check_game(
    game: &RawGame,
    arguments: &Arguments,
    locator: &mut Locator,
    findings: &mut Findings,
) {
    let mut diagrams = String::new();
    let transcript = Transcript::check(game, &arguments.pieces, locator, |step| {
        if arguments.diagrams {
            draw(&step, &mut diagrams);
        }
    });
    findings.games += 1;
    findings.last_end = transcript.end.map(|end| (end, transcript.outcome));
    if !arguments.json && diagrams.is_empty() && transcript.problems.is_empty() {
        return;
    }
    let mut report = Report { diagrams, ..Report::default() };
    if arguments.json {
        report.tags = game.tags.iter().map(|tag| (tag.name.into(), tag.value().into())).collect();
        report.ok =
            if arguments.strict { transcript.problems.is_empty() } else { transcript.is_ok() };
        (report.plies, report.fen, report.outcome) = (
            transcript.plies,
            transcript.end.map(|end| end.fen()),
            transcript.outcome.map(Outcome::name),
        );
    }
    findings.reports.push((findings.games, Report { problems: transcript.problems, ..report }));
}

#[cold]
fn draw(step: &Step, diagrams: &mut String) {
    let (position, Some(mv)) = (step.before, step.mv) else { return };
    let destinations = position.legal_moves().into_iter().filter(|other| other.from() == mv.from());
    let marked = destinations.map(|mv| mv.written_target(crate::Variant::Standard)).collect();
    let dots = if position.turn() == Color::White { "." } else { "..." };
    let aside = if step.depth > 0 { ", in a variation" } else { "" };
    let (number, san, piece) = (position.move_number(), position.san(mv), position.mover(mv));
    let _ = writeln!(
        diagrams,
        "{number}{dots} {san}: the {piece} on {}{aside}\n{}\n",
        mv.from(),
        position.board().diagram(marked)
    );
}
