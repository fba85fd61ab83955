//! `kouprey analyse`

mod print;
mod tasks;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;

use super::{input, pipeline};
use crate::review::Reviewer;
use crate::{Engine, Limits, Tablebases};
use print::Printer;

/// Annotate games, or search positions and score a test suite
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 if all was analysed, 1 if a bad game or position was passed through, 2 if it could not run.

Example:
  kouprey analyse games.pgn --format html > review.html")]
pub struct Arguments {
    /// PGN, or FEN or EPD lines, plain or packed by gzip or zstd; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Nodes for each search [default: 200000, unless another limit is given]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The depth of each search
    #[arg(long, value_parser = value_parser!(u32).range(1..=200))]
    depth: Option<u32>,
    /// Milliseconds for each search
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    movetime: Option<u64>,
    /// What to write on standard output
    #[arg(long, value_enum, default_value_t = Format::Pgn)]
    format: Format,
    /// Sum up this player's games in JSON and HTML, or make puzzles of only this player's mistakes
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Folders of Syzygy tablebases, parted as in the system's PATH
    #[arg(long, value_name = "PATH")]
    syzygy: Option<OsString>,
    /// Take only the Ith of every N games or positions, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = read_shard)]
    shard: (usize, usize),
    #[command(flatten)]
    reading: input::Reading,
    #[command(flatten)]
    jobs: super::Jobs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Games as annotated PGN, and positions as EPD
    #[value(alias = "epd")]
    Pgn,
    /// One object for each game or position, one to a line
    Json,
    /// One page that needs no other file
    Html,
    /// The mistakes that have one clear answer, as PGN with FEN tags
    Puzzles,
}

fn read_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("give I/N, with I from 1 to N")
}

fn open_tablebases(paths: &OsStr) -> Result<Tablebases> {
    let folders = std::env::split_paths(paths).filter(|path| !path.as_os_str().is_empty());
    let (tablebases, complaints) = Tablebases::open(folders);
    if !complaints.is_empty() {
        bail!("--syzygy: {}", complaints.join("; "));
    }
    ensure!(tablebases.pieces() > 0, "--syzygy: there is no table in {}", paths.display());
    Ok(tablebases)
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { nodes, depth, movetime, .. } = arguments;
    let limits =
        Limits { nodes, depth, movetime: movetime.map(Duration::from_millis), ..Limits::default() };
    ensure!(
        arguments.player.is_none() || arguments.format != Format::Pgn,
        "--player needs --format json, html or puzzles"
    );
    let tablebases = arguments.syzygy.as_deref().map(open_tablebases).transpose()?;
    input::keep_apart_from_output(&arguments.files)?;
    // Find out about a mistyped name now, not after hours on the files before it.
    for path in
        arguments.files.iter().filter(|path| path.is_file() || path.is_dir() || !path.exists())
    {
        input::open(path)?;
    }

    let worker = |_| {
        let mut engine = Engine::new().context("cannot start so many jobs")?;
        // The table is cleared for every stretch of a game, which takes longer than small searches.
        if let Some(nodes) = nodes.filter(|&nodes| nodes < 1000 * Engine::DEFAULT_HASH as u64) {
            engine.set_hash(nodes.div_ceil(1000) as usize)?;
        }
        let (arguments, tablebases) = (&arguments, tablebases.clone().unwrap_or_default());
        Ok(move |task: Result<tasks::Task>| {
            let mut reviewer = Reviewer::new(&mut engine, limits);
            reviewer.tablebases = tablebases.clone();
            task.map(|task| task.run(reviewer, arguments))
        })
    };
    let workers = (0..arguments.jobs.count()).map(worker).collect::<Result<_>>()?;
    let mut printer = Printer::start(&arguments)?;
    pipeline::in_order(tasks::read(&arguments), workers, |task| printer.take(task?))?;
    printer.finish()
}
