//! The files of a training run: the network, and beside it all that is needed to go on.
//!
//! A checkpoint is a line of settings, each stage's steps, how far the run has got, and each
//! stage's weights and optimiser, in this machine's byte order.

use std::fs;
use std::path::{Path, PathBuf};

use super::device::Device;
use super::pupil::Pupil;
use super::{TrainError, at, write_whole};
use crate::nnue::Network;

type Counts = [u64; 3];

pub struct Checkpoint {
    output: PathBuf,
    path: PathBuf,
    /// What must match for the file to be of this run.
    settings: String,
}

impl Checkpoint {
    pub fn beside(output: &Path, settings: &str) -> Self {
        let path = output.with_added_extension("checkpoint");
        Self { output: output.into(), path, settings: format!("{settings}\n") }
    }

    /// The pupil and the progress that were last saved. If there are none, it starts from `start`,
    /// or else from random weights.
    pub fn resume(
        &self,
        device: Device,
        start: Option<&Network>,
    ) -> Result<(Pupil, u64), TrainError> {
        let Self { output, path, settings } = self;
        if start.is_some_and(|network| !network.is_current()) {
            let why = "training cannot go on from a network of version 3; start from another";
            return Err(TrainError::Content(output.clone(), why.into()));
        }
        let mut pupil = Pupil::new(device, start).map_err(at(output))?;
        if !path.exists() {
            return Ok((pupil, 0));
        }
        let file = fs::read(path).map_err(at(path))?;
        let body = file.strip_prefix(settings.as_bytes());
        let Some(body) = body.filter(|body| body.len() == size_of::<Counts>() + 2 * Pupil::LASTING)
        else {
            let why = "it is from a run with other settings or data; delete it to start again";
            return Err(TrainError::Content(path.clone(), why.into()));
        };
        let (counts, models) = body.split_at(size_of::<Counts>());
        let [steps @ .., progress]: Counts = bytemuck::pod_read_unaligned(counts);
        pupil.steps = steps;
        for (model, bytes) in pupil.models.iter_mut().zip(models.chunks(Pupil::LASTING)) {
            model.write(0, bytes).map_err(at(path))?;
        }
        Ok((pupil, progress))
    }

    /// Writes both files, and returns the network. `progress` is in the run's own unit.
    pub fn save(&self, pupil: &Pupil, progress: u64) -> Result<Network, TrainError> {
        let network = pupil.network().map_err(at(&self.output))?;
        write_whole(&self.output, &[&network.encode()])?;
        let mut models = vec![0_u8; 2 * Pupil::LASTING];
        for (model, bytes) in pupil.models.iter().zip(models.chunks_mut(Pupil::LASTING)) {
            model.read(0, bytes).map_err(at(&self.path))?;
        }
        let counts: Counts = [pupil.steps[0], pupil.steps[1], progress];
        write_whole(&self.path, &[self.settings.as_bytes(), bytemuck::bytes_of(&counts), &models])?;
        Ok(network)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn training_starts_from_exactly_the_network_given_and_resumes_exactly() {
        let (folder, network) = (tempfile::tempdir().unwrap(), Network::embedded().unwrap());
        let output = folder.path().join("new.nnue");
        let checkpoint = Checkpoint::beside(&output, "these");
        let (pupil, _) = checkpoint.resume(Device::Processor, Some(&network)).unwrap();
        checkpoint.save(&pupil, 7).unwrap();
        assert!(fs::read(&output).unwrap() == network.encode());

        let (resumed, progress) = checkpoint.resume(Device::Processor, None).unwrap();
        assert_eq!(progress, 7);
        assert!(resumed.network().unwrap().encode() == network.encode());
        assert!(Checkpoint::beside(&output, "those").resume(Device::Processor, None).is_err());
    }
}
