//! Making the network: games for variety, a teacher for labels, and an optimiser.

mod datagen;
mod dataset;
mod endings;
mod explorer;
mod model;
mod openings;
mod optimiser;
mod policy;
mod pool;
mod pupil;
mod samples;
mod scout;
mod slopes;
mod timed;
mod trainer;
mod uci_teacher;
mod walk;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use datagen::Datagen;
pub use openings::Openings;
pub use timed::{TimedStatus, TimedTraining};
pub use trainer::{Status, Training};

use crate::nnue::Network;
use crate::nnue::teacher::TeacherNetwork;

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

fn load_network(path: &Path) -> Result<Network, TrainError> {
    Network::load(path).map_err(|why| TrainError::Content(path.into(), why.to_string()))
}

fn load_teacher(path: &Path) -> Result<TeacherNetwork, TrainError> {
    TeacherNetwork::load(path).map_err(|why| TrainError::Content(path.into(), why.to_string()))
}

/// Writes a file whole or not at all, so that an interrupted job leaves nothing half done.
fn write_whole(path: &Path, parts: &[&[u8]]) -> Result<(), TrainError> {
    let unfinished = path.with_added_extension("unfinished");
    File::create(&unfinished)
        .and_then(|mut file| parts.iter().try_for_each(|part| file.write_all(part)))
        .and_then(|()| fs::rename(&unfinished, path))
        .map_err(at(path))
}
