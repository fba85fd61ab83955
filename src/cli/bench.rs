//! `kouprey bench`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::Engine;

/// Search fixed positions; the node count identifies the search, and the speed the machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kouprey bench")]
pub struct Arguments {
    /// Search to another depth than the usual
    depth: Option<u32>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    writeln!(io::stdout(), "{}", crate::uci::bench(&mut Engine::new()?, arguments.depth))?;
    Ok(ExitCode::SUCCESS)
}
