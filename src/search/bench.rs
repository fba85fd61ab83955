//! The positions of `bench`, whose node count is the signature of the search's behaviour.

use crate::chess::Position;

/// The depth that `bench` searches to unless it is told otherwise.
pub const BENCH_DEPTH: u32 = 13;

/// Openings, middlegames and endings from the engine's games against itself.
pub fn bench_positions() -> impl Iterator<Item = Position> {
    include_str!("bench.epd").lines().filter_map(|fen| fen.parse().ok())
}
