//! The shards of a training run, held in memory.

use std::fs;
use std::path::{Path, PathBuf};

use super::pupil::Lesson;
use super::samples::{self, Family};
use super::{TrainError, at};
use crate::nnue::features::Stage;

/// One shard in this many is kept out of training. Shards hold whole games, so the validation
/// loss cannot be flattered by positions from games that were trained on.
const VALIDATE_ONE_IN: usize = 100;

/// Where a family starts, in a third of the room that a [`Lesson`] takes.
#[derive(Clone, Copy)]
pub struct Ticket {
    order: u16,
    shard: u16,
    offset: u32,
}

#[derive(Default)]
pub struct Dataset {
    shards: Vec<Vec<u8>>,
    /// These two are by stage. A family with members in both stages is listed under both.
    pub training: [Vec<Ticket>; 2],
    pub validation: [Vec<Ticket>; 2],
    /// Labels in the training set.
    pub labels: u64,
}

impl Dataset {
    pub fn load(folders: &[PathBuf]) -> Result<Self, TrainError> {
        let mut dataset = Self::default();
        for folder in folders {
            let entries = fs::read_dir(folder)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let mut paths: Vec<PathBuf> = entries.map_err(at(folder))?;
            paths.retain(|path| path.extension().is_some_and(|extension| extension == "shard"));
            paths.sort();
            for (nth, path) in paths.iter().enumerate() {
                dataset.add(path, nth % VALIDATE_ONE_IN == 0)?;
            }
        }
        if dataset.labels == 0 {
            let folder = folders.first().cloned().unwrap_or_default();
            return Err(TrainError::Content(
                folder,
                "training needs at least two shards with labels".into(),
            ));
        }
        Ok(dataset)
    }

    fn add(&mut self, path: &Path, validate: bool) -> Result<(), TrainError> {
        let refuse = |why: &str| TrainError::Content(path.into(), why.into());
        let damaged = || refuse("it is damaged or not a shard; delete it and run datagen again");
        let file = fs::read(path).map_err(at(path))?;
        let families = samples::unseal(&file).ok_or_else(damaged)?;
        let shard = self
            .shards
            .len()
            .try_into()
            .map_err(|_| refuse("a run takes at most 65,536 shards"))?;
        let mut rest = families;
        while !rest.is_empty() {
            let offset =
                (families.len() - rest.len()).try_into().map_err(|_| refuse("it is over 4 GB"))?;
            let family = Family::read(&mut rest).ok_or_else(damaged)?;
            let lists = if validate { &mut self.validation } else { &mut self.training };
            for stage in Stage::ALL {
                let ticket = family.order(stage).map(|order| Ticket { order, shard, offset });
                lists[stage.index()].extend(ticket);
            }
            self.labels += if validate { 0 } else { family.members.len() as u64 };
        }
        self.shards.push(families.to_vec());
        Ok(())
    }

    pub fn lessons(&self, tickets: &[Ticket]) -> Vec<Lesson<'_>> {
        let bytes =
            |ticket: &Ticket| &self.shards[usize::from(ticket.shard)][ticket.offset as usize..];
        tickets.iter().map(|ticket| (ticket.order, bytes(ticket))).collect()
    }
}
