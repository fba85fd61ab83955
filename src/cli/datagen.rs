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
    /// What gives the labels: a UCI engine, or Stockfish 17.1's network in a .nnue file
    #[arg(long)]
    teacher: PathBuf,
    #[command(flatten)]
    books: Books,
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
    /// Send one position in this many to a UCI teacher
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..1000))]
    one_in: u32,
    /// Moves to have scored in each position
    #[arg(long, default_value_t = 7, value_parser = value_parser!(u8).range(1..=32))]
    lines: u8,
    /// The depth of a UCI teacher's search
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    depth: u8,
    /// Centipawns by which a UCI teacher underrates its own side: 22 for Stockfish 17.1 at depth 1
    #[arg(long, default_value_t = 0, value_parser = value_parser!(i16).range(-500..=500), allow_negative_numbers = true)]
    gloom: i16,
    #[command(flatten)]
    jobs: super::Jobs,
}

#[derive(clap::Args)]
pub struct Books {
    /// Starting positions, one FEN or EPD a line, with a weight [default: Chess960 starts]
    #[arg(long, value_name = "FILE[=WEIGHT]")]
    book: Vec<String>,
}

impl Books {
    pub fn read(&self) -> Result<Openings> {
        let mut openings = Openings::default();
        for book in &self.book {
            let weighted =
                book.rsplit_once('=').and_then(|(path, weight)| Some((path, weight.parse().ok()?)));
            let (path, weight) = weighted.unwrap_or((book, 1));
            openings.add(path.as_ref(), weight)?;
        }
        Ok(openings)
    }
}

/// The network that a flag names: the embedded one, a file, or the word for `none`.
pub fn network(name: &str, none: &str) -> Result<Option<Network>> {
    Ok(match name {
        "embedded" => Some(Network::embedded()?),
        _ if name == none => None,
        path => Some(Network::load(path).with_context(|| path.to_owned())?),
    })
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { folder, teacher, first, shards, games, one_in, lines, depth, gloom, .. } =
        arguments;
    let openings = arguments.books.read()?;
    let (bar, total) = (progress::bar(shards.into()), AtomicUsize::new(0));
    let player = network(&arguments.player, "classical")?;
    let run = Datagen { teacher, folder, openings, player, games, one_in, lines, depth, gloom };
    run.fill(first..first.saturating_add(shards), arguments.jobs.count(), |labels| {
        bar.set_message(format!("{} new labels", total.fetch_add(labels, Relaxed) + labels));
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    println!("{} new labels", total.into_inner());
    Ok(ExitCode::SUCCESS)
}
