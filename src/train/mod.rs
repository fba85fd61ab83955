//! Making the network: games for variety, a teacher for labels, and an optimiser.

mod datagen;
mod dataset;
mod games;
mod model;
mod optimiser;
mod samples;
mod slopes;
mod teacher;
mod trainer;

use std::io;
use std::path::{Path, PathBuf};

pub use datagen::{Datagen, Openings};
pub use trainer::{Status, Training};

/// Why making data or training stopped.
///
/// ```
/// let error = kouprey::train::Openings::default().add("missing.epd".as_ref(), 1).unwrap_err();
/// assert!(error.to_string().starts_with("missing.epd: "));
/// ```
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// A file could not be read or written, or the teacher could not be talked to.
    #[error("{0}: {1}")]
    Io(PathBuf, io::Error),
    /// A file's content, or the teacher's answer, makes no sense.
    #[error("{0}: {1}")]
    Content(PathBuf, String),
}

/// Names the file in an I/O error.
fn at(path: &Path) -> impl Fn(io::Error) -> TrainError + '_ {
    move |error| TrainError::Io(path.into(), error)
}

/// Writes a file whole or not at all, so that an interrupted job leaves nothing half done.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    let unfinished = path.with_added_extension("unfinished");
    std::fs::write(&unfinished, bytes)
        .and_then(|()| std::fs::rename(&unfinished, path))
        .map_err(at(path))
}
