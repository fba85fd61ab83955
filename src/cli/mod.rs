//! The command line: one file for each subcommand.

mod bench;
#[cfg(feature = "train")]
mod datagen;
mod perft;
mod progress;
#[cfg(feature = "train")]
mod train;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    Bench(bench::Arguments),
Perft(perft::Arguments),
    #[cfg(feature = "train")]
    Datagen(datagen::Arguments),
#[cfg(feature = "train")]
Train(train::Arguments),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    env_logger::init();
    let result = match Arguments::parse().command {
        None => crate::uci::run().map(|()| ExitCode::SUCCESS).map_err(Into::into),
Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Perft(arguments)) => perft::run(arguments),
        #[cfg(feature = "train")]
        Some(Command::Datagen(arguments)) => datagen::run(arguments),
#[cfg(feature = "train")]
Some(Command::Train(arguments)) => train::run(arguments),
    };
    result.unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, is no cause for a message.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
    return ExitCode::FAILURE;
}
let _ = writeln!(io::stderr(), "kouprey: {error:#}");
ExitCode::from(COULD_NOT_RUN)
    })
}

/// The default for `--jobs`.
fn cores() -> u16 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(1024) as u16)
}
