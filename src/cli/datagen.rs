//! `kouprey datagen`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result};
use clap::value_parser;

use super::progress;
use crate::Network;
use crate::train::{Datagen, Openings};

/// Play quick games and have a teacher label positions from them; run it again to resume
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  kouprey datagen data --teacher stockfish --book popular.epd=60 --book endings.epd=10"
)]
pub struct Arguments {
    /// The folder for the shards
    folder: PathBuf,
    /// The UCI engine that gives the labels
    #[arg(long)]
    teacher: PathBuf,
    /// Starting positions, one FEN or EPD a line, with a weight [default: Chess960 starts]
    #[arg(long, value_name = "FILE[=WEIGHT]")]
    book: Vec<String>,
    /// What plays the games: "embedded", "classical", or a network file
    #[arg(long, default_value = "embedded")]
    player: String,
    /// The number of the first shard, which seeds its games
    #[arg(long, default_value_t = 0)]
    first: u32,
    /// How many shards to make
    #[arg(long, default_value_t = 100)]
    shards: u32,
    /// Games in each shard
    #[arg(long, default_value_t = 4000)]
    games: u32,
    /// Send one position in this many to the teacher
    #[arg(long, default_value_t = 9, value_parser = value_parser!(u32).range(1..1000))]
    one_in: u32,
    /// Moves to have scored in each position
    #[arg(long, default_value_t = 7, value_parser = value_parser!(u8).range(1..=32))]
    lines: u8,
    /// The depth of the teacher's search
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    depth: u8,
    /// Centipawns by which the teacher underrates its own side: 22 for Stockfish 17.1 at depth 1
    #[arg(long, default_value_t = 0, value_parser = value_parser!(i16).range(-500..=500), allow_negative_numbers = true)]
    gloom: i16,
    #[command(flatten)]
    jobs: super::Jobs,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { folder, teacher, first, shards, games, one_in, lines, depth, gloom, .. } =
        arguments;
    let mut openings = Openings::default();
    for book in &arguments.book {
        let weighted =
            book.rsplit_once('=').and_then(|(path, weight)| Some((path, weight.parse().ok()?)));
        let (path, weight) = weighted.unwrap_or((book, 1));
        openings.add(path.as_ref(), weight)?;
    }
    let (bar, total) = (progress::bar(shards.into()), AtomicUsize::new(0));
    let player = match arguments.player.as_str() {
        "classical" => None,
        "embedded" => Some(Network::embedded()?),
        path => Some(Network::load(path).with_context(|| path.to_owned())?),
    };
    let run = Datagen { teacher, folder, openings, player, games, one_in, lines, depth, gloom };
    run.fill(first..first.saturating_add(shards), arguments.jobs.count(), |labels| {
        bar.set_message(format!("{} new labels", total.fetch_add(labels, Relaxed) + labels));
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    println!("{} new labels", total.into_inner());
    Ok(ExitCode::SUCCESS)
}
