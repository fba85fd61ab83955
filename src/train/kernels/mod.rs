//! All the arithmetic of training, written once for the processor and for a GPU.
//!
//! It is cut into *kernels*. A kernel is a function that is called once for every cell of a grid,
//! in any order and all at once. A column of the grid is usually a [tile](tiles) of the weights'
//! columns, and a row is a position, a family or a group of weights. Calls never wait for each
//! other, so a GPU can give each a thread, and a processor can run them in a loop.
//!
//! A call may write only what belongs to its cell, and [add](tiles::add) only to what belongs to
//! its column. It may read only what no other call of that kernel writes.
//!
//! `scripts/gpu` builds this folder for the GPU, so it uses only `core`.
#![allow(unsafe_code)]

mod backward;
mod forward;
pub mod layout;
mod optimiser;
pub mod tiles;

use crate::nnue::shape::{GAP, HIDDEN, INPUTS, OUTPUT_BUCKETS, RELATION_WIDTH, RELATIONS, WIDTH};
#[cfg(test)]
pub use backward::{CORRELATION, TILT};
pub use forward::sigmoid;
use layout::{Job, TOP_ROWS};

/// Positions that one call sums over, where every position adds to the same few numbers.
const RUN: usize = 128;

/// Lists the kernels: each one's name, its function, and whether it adds.
#[macro_export]
#[doc(hidden)]
macro_rules! with_kernels {
    ($then:ident) => {
        $then! {
            Sum forward::sum, false;
            Activate forward::activate, false;
            Weigh forward::weigh, false;
            Mix forward::mix, false;
            Tally forward::tally, true;
            Unmix backward::unmix, false;
            GatherTop backward::gather_top, true;
            GatherHidden backward::gather_hidden, true;
            Unweigh backward::unweigh, false;
            Scatter backward::scatter, true;
            Randomise optimiser::randomise, false;
            Pieces optimiser::pieces, false;
            Relations optimiser::relations, false;
            Hidden optimiser::hidden, false;
            Tops optimiser::tops, false;
        }
    };
}

macro_rules! define {
    ($($name:ident $function:path, $adds:literal;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Kernel { $($name),* }

        impl Kernel {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Whether the calls in one column add to the same numbers.
            pub fn adds(self) -> bool {
                match self { $(Self::$name => $adds),* }
            }

            /// Makes the call for one cell.
            ///
            /// # Safety
            /// The job's pointers must be valid, and no other kernel may be running. On a
            /// processor, calls that add must not run at once if they are in the same column.
            #[inline(always)]
            pub unsafe fn call(self, job: &Job, column: usize, row: usize) {
                // SAFETY: the caller's promise.
                unsafe { match self { $(Self::$name => $function(job, column, row)),* } }
            }
        }
    };
}
with_kernels!(define);

impl Kernel {
    /// The columns and rows of its grid, where a tile has so many `lanes`.
    #[inline(always)]
    pub fn grid(self, job: &Job, lanes: usize) -> (usize, usize) {
        let (positions, runs) = (job.positions, job.positions.div_ceil(RUN));
        match self {
            Self::Sum | Self::Scatter => (WIDTH / lanes, 2 * job.families),
            Self::Activate | Self::Unweigh => (GAP / lanes, 2 * positions),
            Self::Weigh => (HIDDEN, positions),
            Self::Mix | Self::Unmix => (1, positions),
            Self::Tally => (1, runs),
            Self::GatherTop => (TOP_ROWS, OUTPUT_BUCKETS * runs),
            Self::GatherHidden => (WIDTH / lanes, OUTPUT_BUCKETS * runs),
            Self::Randomise => (WIDTH, INPUTS),
            Self::Pieces => (WIDTH / lanes, INPUTS),
            Self::Relations => (RELATION_WIDTH / lanes, RELATIONS / 64),
            Self::Hidden => (WIDTH / lanes, OUTPUT_BUCKETS * HIDDEN),
            Self::Tops => (TOP_ROWS, OUTPUT_BUCKETS),
        }
    }
}
