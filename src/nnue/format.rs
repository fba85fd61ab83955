//! The network file.
//!
//! A header of the magic number and five little-endian 32-bit words (version, king buckets,
//! width, output buckets, and the CRC-32 of what follows), then each stage's [`Weights`],
//! little-endian too.

use std::fs::File;
use std::io::{self, Read};
use std::mem::offset_of;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::features::{KING_BUCKETS, OUTPUT_BUCKETS, Stage};
use super::layers::Weights;
use super::{WIDTH, version3};
use crate::memory::Pages;

const MAGIC: &[u8; 8] = b"KOUPNNUE";
const VERSION: u32 = 5;
const SHAPE: [u32; 3] = [KING_BUCKETS as u32, WIDTH as u32, OUTPUT_BUCKETS as u32];
const HEADER_SIZE: usize = MAGIC.len() + 5 * 4;
const FILE_SIZE: usize = HEADER_SIZE + size_of::<Stages>();

#[cfg(not(evalfile))]
static EMBEDDED: &Aligned<[u8]> = &Aligned([0; _], *include_bytes!("kouprey.nnue"));
/// `scripts/Makefile` embeds the network that a test names.
#[cfg(evalfile)]
static EMBEDDED: &Aligned<[u8]> = &Aligned([0; _], *include_bytes!(env!("EVALFILE")));

/// A file, placed so that its weights start on a cache line.
#[repr(C, align(64))]
struct Aligned<File: ?Sized>([u8; 64 - HEADER_SIZE], File);

type Stages = [Weights; Stage::ALL.len()];

/// Why a network could not be loaded.
///
/// ```
/// let error = kouprey::Network::from_bytes(b"hello").err().unwrap();
/// assert_eq!(error.to_string(), "it is not a Kouprey network");
/// ```
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    /// It could not be read, or there is no memory for it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not start with the magic number.
    #[error("it is not a Kouprey network")]
    Magic,
    /// It is in this version of the format.
    #[error("it is in format version {0}, and this build reads versions 3 and {VERSION}")]
    Version(u32),
    /// It has this shape.
    #[error(
        "its king buckets, width and output buckets are {0:?}, which is not the shape of its version"
    )]
    Shape([u32; 3]),
    /// It is cut short or runs on.
    #[error("it is not as long as its shape needs")]
    Size,
    /// It is damaged.
    #[error("its checksum does not match, so it is damaged")]
    Checksum,
    /// It could not give a score.
    #[error("it has a weight that is infinite or not a number")]
    Weight,
}

/// The weights of an evaluation network. Clones share them.
///
/// ```
/// let mut engine = kouprey::Engine::new()?;
/// engine.set_network(kouprey::Network::embedded()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Network {
    storage: Storage,
    /// False if the threats' weights are known to be zero, so that the search can save their cost.
    pub(super) sees_threats: bool,
}

#[derive(Clone)]
enum Storage {
    InProgram(&'static Stages),
    Loaded(Arc<Pages<Stages>>),
}

impl Network {
    /// The network inside the program.
    pub fn embedded() -> Result<Self, NetworkError> {
        static LOADED: OnceLock<Network> = OnceLock::new();
        // Using the weights where they lie costs no time at the start, and lets processes share
        // them. A test checks the usual file. One that was named for this build, or that is of
        // an older version, is read like any other.
        let in_place =
            EMBEDDED.1.get(HEADER_SIZE..).and_then(|body| bytemuck::try_from_bytes(body).ok());
        match (in_place, LOADED.get()) {
            (Some(stages), _) if cfg!(all(target_endian = "little", not(evalfile))) => {
                Ok(Self { storage: Storage::InProgram(stages), sees_threats: true })
            }
            (_, Some(network)) => Ok(network.clone()),
            _ => {
                Self::from_bytes(&EMBEDDED.1).map(|network| LOADED.get_or_init(|| network).clone())
            }
        }
    }

    /// Reads a network file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    #[inline(always)]
    pub(crate) fn stage(&self, stage: Stage) -> &Weights {
        match &self.storage {
            Storage::InProgram(stages) => &stages[stage.index()],
            Storage::Loaded(stages) => &stages[stage.index()],
        }
    }

    /// A network with a copy of each stage's weights.
    #[cfg(any(test, feature = "train"))]
    pub(crate) fn of(stages: [&Weights; 2]) -> io::Result<Self> {
        let mut copy = Pages::<Stages>::one()?;
        for (copy, weights) in copy.iter_mut().zip(stages) {
            bytemuck::bytes_of_mut(copy).copy_from_slice(bytemuck::bytes_of(weights));
        }
        Ok(Self { storage: Storage::Loaded(Arc::new(copy)), sees_threats: true })
    }

    /// Reads the content of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Magic)?;
        let (header, body) =
            rest.split_at_checked(HEADER_SIZE - MAGIC.len()).ok_or(NetworkError::Size)?;
        let [version, shape @ .., checksum] =
            bytemuck::pod_read_unaligned::<[u32; 5]>(header).map(u32::from_le);
        let (its_shape, its_size) = match version {
            3 => (version3::SHAPE, version3::BODY_SIZE),
            VERSION => (SHAPE, size_of::<Stages>()),
            _ => return Err(NetworkError::Version(version)),
        };
        match () {
            () if shape != its_shape => return Err(NetworkError::Shape(shape)),
            () if body.len() != its_size => return Err(NetworkError::Size),
            () if crc32fast::hash(body) != checksum => return Err(NetworkError::Checksum),
            () => {}
        }
        let mut stages = Pages::<Stages>::one()?;
        match version {
            3 => version3::grow(body, &mut stages),
            _ => bytemuck::bytes_of_mut(&mut *stages).copy_from_slice(body),
        }
        for weights in stages.iter_mut() {
            swap_if_big_endian(bytemuck::bytes_of_mut(weights));
            if !bytemuck::cast_slice::<_, f32>(&weights.mixers).iter().all(|x| x.is_finite()) {
                return Err(NetworkError::Weight);
            }
        }
        Ok(Self { storage: Storage::Loaded(Arc::new(stages)), sees_threats: version > 3 })
    }

    /// The content of a network file.
    #[cfg(any(test, feature = "train"))]
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut body = Stage::ALL.map(|stage| bytemuck::bytes_of(self.stage(stage))).concat();
        body.chunks_mut(size_of::<Weights>()).for_each(swap_if_big_endian);
        let header =
            [VERSION, SHAPE[0], SHAPE[1], SHAPE[2], crc32fast::hash(&body)].map(u32::to_le_bytes);
        [MAGIC, header.as_flattened(), &body].concat()
    }
}

fn swap_if_big_endian(weights: &mut [u8]) {
    let (whole, mixers) = weights.split_at_mut(offset_of!(Weights, mixers));
    for bytes in whole[offset_of!(Weights, outputs)..].as_chunks_mut().0 {
        *bytes = i16::from_le_bytes(*bytes).to_ne_bytes();
    }
    for bytes in mixers.as_chunks_mut().0 {
        *bytes = u32::from_le_bytes(*bytes).to_ne_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_embedded_file_is_sound_and_is_written_back_unchanged() {
        let file = Network::from_bytes(&EMBEDDED.1).unwrap().encode();
        assert!(file == Network::embedded().unwrap().encode());
        assert!(file == EMBEDDED.1);
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let file = Network::embedded().unwrap().encode();
        let flipped = |at: usize| {
            let mut bytes = file.clone();
            bytes[at] ^= 2;
            Network::from_bytes(&bytes).err()
        };
        assert!(matches!(flipped(0), Some(NetworkError::Magic)));
        assert!(matches!(flipped(8), Some(NetworkError::Version(7))));
        assert!(matches!(flipped(16), Some(NetworkError::Shape(_))));
        assert!(matches!(flipped(100_000), Some(NetworkError::Checksum)));
        for length in [8, 20, FILE_SIZE - 1] {
            assert!(matches!(Network::from_bytes(&file[..length]), Err(NetworkError::Size)));
        }
        let mut weights = Pages::<Weights>::one().unwrap();
        weights.mixers[3].gates.biases[7] = f32::NAN;
        let file = Network::of([&weights, &weights]).unwrap().encode();
        assert!(matches!(Network::from_bytes(&file), Err(NetworkError::Weight)));
    }
}
