//! The *oracle*: Kouprey's search with the teacher's network, on all positions or only on some.
//! A match against the plain engine shows what a perfect student of those positions would gain.
//!
//! Only a build with both `train` and `tune` has it. Like the tunables, it is set for the whole
//! process.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::file::TeacherError;
use super::{TeacherEvaluator, TeacherNetwork};
use crate::chess::Position;

static NETWORK: Mutex<Option<TeacherNetwork>> = Mutex::new(None);
/// The teacher is asked about positions with this many pieces, kings and pawns included.
pub static FEWEST_PIECES: AtomicUsize = AtomicUsize::new(2);
pub static MOST_PIECES: AtomicUsize = AtomicUsize::new(64);

/// Sets the teacher for evaluators that are made from now on. An empty path takes it away.
pub fn load(path: &str) -> Result<(), TeacherError> {
    let network = (!path.is_empty()).then(|| TeacherNetwork::load(Path::new(path))).transpose()?;
    *NETWORK.lock().unwrap_or_else(PoisonError::into_inner) = network;
    Ok(())
}

pub struct Oracle(Option<TeacherEvaluator>);

impl Oracle {
    pub fn new() -> Self {
        let network = NETWORK.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Self(network.map(TeacherEvaluator::new))
    }

    /// The teacher's centipawns for the side to move, if it is to be asked about this position.
    pub fn ask(&mut self, position: &Position) -> Option<i32> {
        let range = FEWEST_PIECES.load(Relaxed)..=MOST_PIECES.load(Relaxed);
        let teacher =
            self.0.as_mut().filter(|_| range.contains(&position.board().occupied().len()));
        Some(teacher?.evaluate(position))
    }
}
