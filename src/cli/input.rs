//! The files named on the command line, where `-` is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::progress;

pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    ensure!(!path.is_dir(), "{} is a folder, not a file", name(path));
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", name(path)))?))
}

/// A bar for the bytes of all the files; a counter alone if their size is not known.
pub fn byte_bar(paths: &[PathBuf]) -> ProgressBar {
    let sizes = paths
        .iter()
        .map(|path| path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len()));
    sizes.sum::<Option<u64>>().map_or_else(progress::counter, progress::bar)
}
