//! The network file.
//!
//! A header of the magic number and five little-endian 32-bit words (version, king buckets,
//! width, output buckets, and the CRC-32 of what follows), then [`Weights`], little-endian too.

use std::fs::File;
use std::io::{self, Read};
use std::mem::offset_of;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::features::{INPUTS, KING_BUCKETS, OUTPUT_BUCKETS};
use super::mixer::Mixer;
use super::{ByHead, InputRow, Row, WIDTH};
use crate::memory::Pages;

const MAGIC: &[u8; 8] = b"KOUPNNUE";
const VERSION: u32 = 3;
const SHAPE: [u32; 3] = [KING_BUCKETS as u32, WIDTH as u32, OUTPUT_BUCKETS as u32];
const HEADER_SIZE: usize = MAGIC.len() + 5 * 4;
const FILE_SIZE: usize = HEADER_SIZE + size_of::<Weights>();

#[cfg(not(evalfile))]
static EMBEDDED: &[u8] = include_bytes!("kouprey.nnue");
/// `scripts/Makefile` embeds the network that a test names.
#[cfg(evalfile)]
static EMBEDDED: &[u8] = include_bytes!(env!("EVALFILE"));

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Weights {
    pub inputs: [InputRow; KING_BUCKETS * INPUTS],
    /// For the side to move, then its opponent.
    pub outputs: [ByHead<Row>; OUTPUT_BUCKETS],
    pub mixers: [Mixer; OUTPUT_BUCKETS],
}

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
    #[error("it is in format version {0}, and this build reads version {VERSION}")]
    Version(u32),
    /// It has this shape.
    #[error("its king buckets, width and output buckets are {0:?}, and this build needs {SHAPE:?}")]
    Shape([u32; 3]),
    /// It is cut short or runs on.
    #[error("it is not the {FILE_SIZE} bytes long that its shape needs")]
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
pub struct Network(pub(super) Arc<Pages<Weights>>);

impl Network {
    /// The network inside the program.
    pub fn embedded() -> Result<Self, NetworkError> {
        static LOADED: OnceLock<Network> = OnceLock::new();
        match LOADED.get() {
            Some(network) => Ok(network.clone()),
            None => {
                Self::from_bytes(EMBEDDED).map(|network| LOADED.get_or_init(|| network).clone())
            }
        }
    }

    /// Reads a network file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    #[cfg(feature = "train")]
    pub(crate) fn weights(&self) -> &Weights {
        &self.0
    }

    /// Reads the content of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Magic)?;
        let (header, body) =
            rest.split_at_checked(HEADER_SIZE - MAGIC.len()).ok_or(NetworkError::Size)?;
        let [version, shape @ .., checksum] =
            bytemuck::pod_read_unaligned::<[u32; 5]>(header).map(u32::from_le);
        match () {
            () if version != VERSION => return Err(NetworkError::Version(version)),
            () if shape != SHAPE => return Err(NetworkError::Shape(shape)),
            () if bytes.len() != FILE_SIZE => return Err(NetworkError::Size),
            () if crc32fast::hash(body) != checksum => return Err(NetworkError::Checksum),
            () => {}
        }
        let mut weights = Pages::<Weights>::one()?;
        bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(body);
        swap_if_big_endian(bytemuck::bytes_of_mut(&mut *weights));
        if !bytemuck::cast_slice::<_, f32>(&weights.mixers).iter().all(|weight| weight.is_finite())
        {
            return Err(NetworkError::Weight);
        }
        Ok(Self(Arc::new(weights)))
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

#[cfg(any(test, feature = "train"))]
impl Weights {
    /// The content of a network file.
    pub fn encode(&self) -> Vec<u8> {
        let mut body = bytemuck::bytes_of(self).to_vec();
        swap_if_big_endian(&mut body);
        let header =
            [VERSION, SHAPE[0], SHAPE[1], SHAPE[2], crc32fast::hash(&body)].map(u32::to_le_bytes);
        [MAGIC, header.as_flattened(), &body].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_written_back_unchanged() {
        assert!(Network::embedded().unwrap().0.encode() == EMBEDDED);
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let flipped = |at: usize| {
            let mut bytes = EMBEDDED.to_vec();
            bytes[at] ^= 2;
            Network::from_bytes(&bytes).err()
        };
        assert!(matches!(flipped(0), Some(NetworkError::Magic)));
        assert!(matches!(flipped(8), Some(NetworkError::Version(1))));
        assert!(matches!(flipped(16), Some(NetworkError::Shape(_))));
        assert!(matches!(flipped(100_000), Some(NetworkError::Checksum)));
        for length in [8, 20, FILE_SIZE - 1] {
            assert!(matches!(Network::from_bytes(&EMBEDDED[..length]), Err(NetworkError::Size)));
        }
        let mut weights = Pages::<Weights>::one().unwrap();
        weights.mixers[3].gates.biases[7] = f32::NAN;
        assert!(matches!(Network::from_bytes(&weights.encode()), Err(NetworkError::Weight)));
    }
}
