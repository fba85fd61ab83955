//! `kouprey perft`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::Position;

/// Count every series of legal moves to a depth, on one thread and with no hash table
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kouprey perft 5 --fen '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -'")]
pub struct Arguments {
    /// Half-moves
    #[arg(value_parser = clap::value_parser!(u8).range(0..=64))]
    depth: u8,
    /// The position, in FEN or Shredder-FEN, or with --chess960 in X-FEN [default: the starting position]
    #[arg(long)]
    fen: Option<String>,
    #[command(flatten)]
    castling: super::input::Castling,
}

pub fn run(Arguments { depth, fen, castling }: Arguments) -> Result<ExitCode> {
    let position = fen.map_or(Ok(Position::standard()), |fen| castling.position(&fen))?;
    writeln!(io::stdout(), "{}", position.perft(depth))?;
    Ok(ExitCode::SUCCESS)
}
