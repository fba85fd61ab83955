//! The shards of a training run, held in memory and dealt out in batches.

use std::fs;
use std::path::{Path, PathBuf};

use super::samples::{self, Family};
use super::{TrainError, at};
use crate::chess::Color;
use crate::nnue::features::{KING_BUCKETS, View, output_bucket};

/// One shard in this many is kept out of training. Shards hold whole games, so the validation
/// loss cannot be flattered by positions from games that were trained on.
const VALIDATE_ONE_IN: usize = 100;

/// Where a family starts. Sorting brings together families that use the same weights, which
/// keeps those weights in the cache.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    /// Both kings' buckets, then the output bucket.
    buckets: [u8; 2],
    shard: u16,
    pub offset: u32,
}

#[derive(Default)]
pub struct Dataset {
    shards: Vec<Vec<u8>>,
    pub training: Vec<Ticket>,
    pub validation: Vec<Ticket>,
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
        if dataset.training.is_empty() {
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
            let bucket = |side| {
                let king = family.shared.king(side).ok_or_else(damaged)?;
                Ok(View::new(side, king).bucket())
            };
            let (white, black) = (bucket(Color::White)?, bucket(Color::Black)?);
            let kings = white.min(black) * KING_BUCKETS as u8 + white.max(black);
            let output = output_bucket(family.shared.occupied().len()) as u8;
            let ticket = Ticket { buckets: [kings, output], shard, offset };
            if validate {
                self.validation.push(ticket);
            } else {
                self.training.push(ticket);
                self.labels += family.members.len() as u64;
            }
        }
        self.shards.push(families.to_vec());
        Ok(())
    }

    /// The bytes from a family's start onwards.
    #[inline(always)]
    pub fn bytes(&self, ticket: Ticket) -> &[u8] {
        &self.shards[usize::from(ticket.shard)][ticket.offset as usize..]
    }
}
