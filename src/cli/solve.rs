//! `kouprey solve`

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;

use super::{count, progress};
use crate::notation::pgn::Writer;

/// Find the shortest forced mate and all its key moves, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 if there is a mate, 1 if there is none, 2 if it could not run, 3 if time ran out first.

Example:
  kouprey solve '7k/8/5K2/8/8/8/8/6R1 w - -' --mate 3")]
pub struct Arguments {
    /// The position; the side to move is to mate
    #[arg(required = true)]
    fen: Vec<String>,
    /// The most moves that the mate may take
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=250))]
    mate: u32,
    /// Give up after this many milliseconds; 0 means never
    #[arg(long, value_name = "MS", default_value_t = 60_000)]
    movetime: u64,
    /// Megabytes of memory
    #[arg(long, value_name = "MB", default_value_t = 128, value_parser = value_parser!(u32).range(1..=1 << 20))]
    hash: u32,
    #[command(flatten)]
    castling: super::input::Castling,
}

pub fn run(Arguments { fen, mate, movetime, hash, castling }: Arguments) -> Result<ExitCode> {
    let position = castling.position(&fen.join(" "))?;
    let spinner = progress::counter().with_message("solving");
    spinner.enable_steady_tick(Duration::from_millis(200));
    let solution = crate::solve(
        &position,
        mate,
        (movetime > 0).then(|| Duration::from_millis(movetime)),
        hash as usize,
    )
    .context("--hash")?;
    spinner.finish_and_clear();

    let (mut out, keys) = (io::stdout(), count(solution.keys.len(), "key"));
    let limit = format!("within the limit of {movetime} ms");
    let (status, verdict) = match solution.moves() {
        Some(moves) if solution.complete => {
            (0, format!("mate in {moves}, the shortest, with {keys}"))
        }
        Some(moves) if solution.none_within + 1 == moves => (
            0,
            format!(
                "mate in {moves}, the shortest, with {keys}; others were not ruled out {limit}"
            ),
        ),
        Some(moves) => (0, format!("mate in {moves}; a shorter one was not ruled out {limit}")),
        None if solution.complete => (1, format!("no mate in {mate}: every try has been refuted")),
        None => (3, format!("mate in {mate} not found {limit}")),
    };
    writeln!(out, "{verdict}")?;
    for line in &solution.keys {
        writeln!(out, "{}", Writer::line(&position, line))?;
    }
    Ok(ExitCode::from(status))
}
