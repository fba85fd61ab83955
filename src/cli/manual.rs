//! `kouprey manual`

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, ValueEnum};
use clap_complete::Shell;

/// Write the man pages and shell completions into a folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kouprey manual share && man share/man1/kouprey.1")]
pub struct Arguments {
    /// It gets the subfolders man1 and completions
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<ExitCode> {
    let (pages, completions) = (folder.join("man1"), folder.join("completions"));
    let write = || {
        fs::create_dir_all(&pages).and_then(|()| fs::create_dir_all(&completions))?;
        for &shell in Shell::value_variants() {
            clap_complete::generate_to(
                shell,
                &mut super::Arguments::command(),
                "kouprey",
                &completions,
            )?;
        }
        clap_mangen::generate_to(super::Arguments::command(), &pages)
    };
    write().with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(ExitCode::SUCCESS)
}
