//! The teacher's file, as Stockfish 17.1 writes it when told `export_net FILE`.
//!
//! Numbers are little-endian. After a header come three *packed* arrays (a marker, a byte count,
//! then signed LEB128 numbers) and the layers of eight buckets.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use bytemuck::Zeroable;

use super::layers::Stack;
use crate::memory::Pages;

pub const WIDTH: usize = 3072;
const ROWS: usize = 22_528;
const VERSION: u32 = 0x7af3_2f20;
/// The hash that stands for the large network's inputs and layers.
const SHAPE: u32 = 0x1c10_20f2;
const PACKED: &[u8] = b"COMPRESSED_LEB128";
/// More than the file can hold, with every number at its longest.
const LARGEST_FILE: u64 = 256 << 20;

#[derive(Zeroable)]
#[repr(C)]
pub struct Weights {
    pub biases: [i16; WIDTH],
    pub rows: [[i16; WIDTH]; ROWS],
    pub material: [[i32; 8]; ROWS],
    pub stacks: [Stack; 8],
}

/// Why a teacher's file could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum TeacherError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Stockfish network; `export_net FILE` makes Stockfish 17.1 write one")]
    Foreign,
    #[error("it is a Stockfish network of another shape than the large one of Stockfish 17.1")]
    Shape,
    #[error("it is cut short or damaged, in {0}")]
    Damaged(&'static str),
}

/// The teacher's weights. Clones share them.
#[derive(Clone)]
pub struct TeacherNetwork(pub(super) Arc<Pages<Weights>>);

impl TeacherNetwork {
    pub fn load(path: &Path) -> Result<Self, TeacherError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(LARGEST_FILE).read_to_end(&mut bytes)?;
        let (rest, damaged) = (&mut bytes.as_slice(), TeacherError::Damaged);
        if word(rest) != Some(VERSION) {
            return Err(TeacherError::Foreign);
        }
        if word(rest).ok_or(damaged("its header"))? != SHAPE {
            return Err(TeacherError::Shape);
        }
        let text_and_hash = word(rest).and_then(|length| rest.split_off(..length as usize + 4));
        text_and_hash.ok_or(damaged("its header"))?;

        let mut weights = Pages::<Weights>::one()?;
        unpack(rest, &mut weights.biases).ok_or(damaged("its biases"))?;
        unpack(rest, weights.rows.as_flattened_mut()).ok_or(damaged("its input weights"))?;
        unpack(rest, weights.material.as_flattened_mut()).ok_or(damaged("its material terms"))?;
        let stacks = weights.stacks.iter_mut().try_for_each(|stack| read_stack(rest, stack));
        stacks.filter(|()| rest.is_empty()).ok_or(damaged("its layers"))?;
        Ok(Self(Arc::new(weights)))
    }
}

fn word(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

/// Reads a packed array, which must hold exactly as many numbers as `numbers`.
fn unpack<T: TryFrom<i64>>(bytes: &mut &[u8], numbers: &mut [T]) -> Option<()> {
    *bytes = bytes.strip_prefix(PACKED)?;
    let length = word(bytes)?;
    let mut packed = bytes.split_off(..length as usize)?.iter();
    for number in numbers {
        let (mut value, mut bits, mut more) = (0_i64, 0, true);
        while more {
            let byte = packed.next().filter(|_| bits < 35)?;
            value |= i64::from(byte & 0x7f) << bits;
            (bits, more) = (bits + 7, byte & 0x80 != 0);
        }
        *number = T::try_from(value << (64 - bits) >> (64 - bits)).ok()?;
    }
    packed.next().is_none().then_some(())
}

fn read_stack(bytes: &mut &[u8], stack: &mut Stack) -> Option<()> {
    let _hash = word(bytes)?;
    read_layer(bytes, &mut stack.first_biases, WIDTH, |out, at, weight| {
        stack.first[at / 4].0[out][at % 4] = weight;
    })?;
    read_layer(bytes, &mut stack.second_biases, 32, |out, at, weight| {
        stack.second[at][out] = weight.into();
    })?;
    read_layer(bytes, std::slice::from_mut(&mut stack.third_bias), 32, |_, at, weight| {
        stack.third[at] = weight.into();
    })
}

/// Reads the biases, and hands each weight to `store` with its output and input.
fn read_layer(
    bytes: &mut &[u8],
    biases: &mut [i32],
    inputs: usize,
    mut store: impl FnMut(usize, usize, i8),
) -> Option<()> {
    for bias in &mut *biases {
        *bias = word(bytes)? as i32;
    }
    for (nth, &weight) in bytes.split_off(..biases.len() * inputs)?.iter().enumerate() {
        store(nth / inputs, nth % inputs, weight as i8);
    }
    Some(())
}
