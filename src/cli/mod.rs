//! The command line: one file for each subcommand.

mod analyse;
mod bench;
mod check;
#[cfg(feature = "train")]
mod datagen;
mod genfens;
mod input;
mod manual;
mod perft;
mod pipeline;
mod play;
mod progress;
mod solve;
#[cfg(feature = "tune")]
mod spsa;
#[cfg(feature = "train")]
mod train;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{Record, RecordKind};

/// The exit status when a command could not run.
const COULD_NOT_RUN: u8 = 2;

/// A chess engine. With no subcommand it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "kouprey", version)]
#[command(after_help = "Example:\n  printf 'position startpos\\ngo depth 20\\n' | kouprey")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Arguments),
    Check(check::Arguments),
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    Solve(solve::Arguments),
    Bench(bench::Arguments),
    Perft(perft::Arguments),
    Genfens(genfens::Arguments),
    Manual(manual::Arguments),
    /// Print the search's parameters as OpenBench's SPSA input
    #[cfg(feature = "tune")]
    #[command(after_help = "Example:\n  kouprey spsa")]
    Spsa,
    #[cfg(feature = "train")]
    Datagen(datagen::Arguments),
    #[cfg(feature = "train")]
    Train(train::Arguments),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    env_logger::init();
    let result = match Arguments::parse_from(genfens::unpack(std::env::args_os().collect())).command
    {
        None => crate::uci::run().map(|()| ExitCode::SUCCESS).map_err(Into::into),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Analyse(arguments)) => analyse::run(arguments),
        Some(Command::Solve(arguments)) => solve::run(arguments),
        Some(Command::Genfens(arguments)) => genfens::run(arguments),
        Some(Command::Manual(arguments)) => manual::run(arguments),
        #[cfg(feature = "tune")]
        Some(Command::Spsa) => spsa::run(),
        Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Perft(arguments)) => perft::run(arguments),
        #[cfg(feature = "train")]
        Some(Command::Datagen(arguments)) => datagen::run(arguments),
        #[cfg(feature = "train")]
        Some(Command::Train(arguments)) => train::run(arguments),
    };
    result.unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, is no cause for a message.
        if is_broken_pipe(&error) {
            return ExitCode::FAILURE;
        }
        complain(&error);
        ExitCode::from(COULD_NOT_RUN)
    })
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn complain(error: &anyhow::Error) {
    let _ = writeln!(io::stderr(), "kouprey: {error:#}");
}

#[derive(clap::Args)]
struct Jobs {
    /// How many things to do at once [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    fn count(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }
}

/// Such as `1 game` or `2 games`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What to call a record, if it is one of those that are numbered.
fn noun(record: &Record) -> Option<&'static str> {
    match record.kind() {
        RecordKind::Game => Some("game"),
        RecordKind::Position => Some("position"),
        _ => None,
    }
}
