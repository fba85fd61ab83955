//! The transposition table: what earlier searches found out about a position.
//!
//! Threads share it without locks. A race, like two positions with the same 16 key bits, can give
//! a wrong entry; that costs at most a poor score, because a move from here is always tested.

use std::io;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::Bound;
use crate::chess::{Move, Position, zobrist};
use crate::cpu::prefetch;
use crate::memory::Pages;
use crate::score::Score;

const WAYS: usize = 3;
const AGES: u8 = 32;
/// Stored depths are raised by this, so that an empty entry is below them all.
const DEPTH_OFFSET: i32 = 2;
/// The depth of an entry that has only an evaluation.
pub const UNSEARCHED: i32 = -1;
const NO_EVAL: i16 = i16::MIN;

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Cluster {
    entries: [AtomicU64; WAYS],
    keys: [AtomicU16; WAYS],
}

/// An entry as it is stored.
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C)]
struct Packed {
    mv: u16,
    score: i16,
    eval: i16,
    depth: u8,
    /// age:5, was on the PV:1, bound:2
    flags: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mv: Option<Move>,
    /// With the distance of a mate counted from the root.
    pub result: Option<(Score, Bound)>,
    /// The network's own value, without any correction.
    pub eval: Option<i32>,
    pub depth: i32,
    pub was_pv: bool,
}

impl Entry {
    pub const EMPTY: Self =
        Self { mv: None, result: None, eval: None, depth: UNSEARCHED, was_pv: false };

    /// The score, if the true value is known to be at least as far from `mark` on the same side.
    #[inline(always)]
    pub fn beyond(&self, mark: Score) -> Option<Score> {
        self.result.filter(|&(score, bound)| bound.holds(score >= mark)).map(|(score, _)| score)
    }
}

pub struct Table {
    clusters: Pages<[Cluster]>,
    age: AtomicU8,
}

/// Near the fifty-move limit the same placement is a different problem, so it gets another key.
#[inline(always)]
fn key_with_clock(key: u64, halfmove_clock: u32) -> u64 {
    key ^ zobrist::spread(u64::from(halfmove_clock.saturating_sub(8) / 8))
}

impl Table {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let len = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Cluster>());
        Ok(Self { clusters: Pages::slice(len)?, age: 0.into() })
    }

    /// Empties the table. Writing every page now also spares the search from waiting for them.
    pub fn clear(&mut self) {
        const CLUSTERS_PER_THREAD: usize = (64 << 20) / size_of::<Cluster>();
        self.age = 0.into();
        if self.clusters.len() <= CLUSTERS_PER_THREAD {
            return bytemuck::fill_zeroes(&mut self.clusters);
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let share = self.clusters.len().div_ceil(cores).max(CLUSTERS_PER_THREAD);
        std::thread::scope(|scope| {
            for part in self.clusters.chunks_mut(share) {
                scope.spawn(|| bytemuck::fill_zeroes(part));
            }
        });
    }

    pub fn megabytes(&self) -> usize {
        size_of_val(&*self.clusters) >> 20
    }

    /// Marks all entries as being from an earlier search.
    pub fn grow_older(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// The index comes from the key's high bits, so the low ones are those that are stored.
    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        &self.clusters[((u128::from(key) * self.clusters.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch_position(&self, position: &Position) {
        prefetch(self.cluster(key_with_clock(position.key(), position.halfmove_clock())));
    }

    /// Starts fetching the entry for the position after `mv`.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, mv: Move) {
        let resets =
            position.board()[mv.to()].is_some() | (position.mover(mv).role() == crate::Role::Pawn);
        let clock = if resets { 0 } else { position.halfmove_clock() + 1 };
        prefetch(self.cluster(key_with_clock(position.likely_key_after(mv), clock)));
    }

    #[inline(always)]
    pub fn probe(&self, position: &Position, ply: usize) -> Entry {
        let key = key_with_clock(position.key(), position.halfmove_clock());
        let cluster = self.cluster(key);
        let Some(packed) =
            cluster.find(key).map(|way| cluster.load(way)).filter(|packed| packed.depth > 0)
        else {
            return Entry::EMPTY;
        };
        let bound = [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)]
            [usize::from(packed.flags & 3)];
        let score = Score(packed.score.into()).delayed(ply as i32);
        Entry {
            mv: Move::from_bits(packed.mv),
            result: bound.map(|bound| (score, bound)),
            eval: (packed.eval != NO_EVAL).then_some(packed.eval.into()),
            depth: i32::from(packed.depth) - DEPTH_OFFSET,
            was_pv: packed.flags & 4 != 0,
        }
    }

    #[inline(always)]
    pub fn store(&self, position: &Position, ply: usize, entry: Entry) {
        let key = key_with_clock(position.key(), position.halfmove_clock());
        let (cluster, age) = (self.cluster(key), self.age.load(Relaxed));
        let searches_ago = |packed: Packed| i32::from(age.wrapping_sub(packed.flags >> 3) % AGES);
        let (score, bound) = entry
            .result
            .map_or((0, 0), |(score, bound)| (score.delayed(-(ply as i32)).0, bound as u8));
        let mut new = Packed {
            mv: entry.mv.map_or(0, Move::bits),
            score: score as i16,
            eval: entry.eval.map_or(NO_EVAL, |eval| eval as i16),
            depth: (entry.depth + DEPTH_OFFSET).min(255) as u8,
            flags: age << 3 | u8::from(entry.was_pv) << 2 | bound,
        };
        let way = if let Some(way) = cluster.find(key) {
            let old = cluster.load(way);
            // Failing low finds no move, and the old one is still the best guess.
            new.mv = if new.mv == 0 { old.mv } else { new.mv };
            let much_shallower =
                i32::from(new.depth) + 4 + 2 * i32::from(entry.was_pv) <= i32::from(old.depth);
            if much_shallower && bound != Bound::Exact as u8 && searches_ago(old) == 0 {
                new = Packed { mv: new.mv, ..old };
            }
            way
        } else {
            let worth = |way: usize| {
                (i32::from(cluster.load(way).depth) - 4 * searches_ago(cluster.load(way))) << 2
                    | way as i32
            };
            (worth(0).min(worth(1)).min(worth(2)) & 3) as usize
        };
        cluster.keys[way].store(key as u16, Relaxed);
        cluster.entries[way].store(bytemuck::cast(new), Relaxed);
    }

    /// Per mille of a sample of entries that this search has written.
    pub fn fullness(&self) -> u16 {
        let sample = self
            .clusters
            .iter()
            .flat_map(|cluster| (0..WAYS).map(|way| cluster.load(way)))
            .take(1000);
        sample
            .filter(|packed| packed.depth > 0 && packed.flags >> 3 == self.age.load(Relaxed))
            .count() as u16
    }
}

impl Cluster {
    #[inline(always)]
    fn find(&self, key: u64) -> Option<usize> {
        // Without a branch for each way, which could not be predicted.
        let matches = |way: usize| u32::from(self.keys[way].load(Relaxed) == key as u16) << way;
        let way = (matches(0) | matches(1) | matches(2)).trailing_zeros() as usize;
        (way < WAYS).then_some(way)
    }

    #[inline(always)]
    fn load(&self, way: usize) -> Packed {
        bytemuck::cast(self.entries[way].load(Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_keep_their_distance_from_the_node_and_moves_survive_failing_low() {
        let (table, position) = (Table::new(1).unwrap(), Position::standard());
        assert_eq!(table.probe(&position, 0), Entry::EMPTY);
        let mv = position.legal_moves().pop();
        let mate = Entry {
            mv,
            result: Some((Score::mating(7), Bound::Exact)),
            eval: Some(-5),
            depth: 9,
            was_pv: true,
        };
        table.store(&position, 4, mate);
        assert_eq!(
            table.probe(&position, 2),
            Entry { result: Some((Score::mating(5), Bound::Exact)), ..mate }
        );

        let low = Entry { mv: None, result: Some((Score(-30), Bound::Upper)), ..mate };
        table.store(&position, 4, Entry { depth: 1, ..low });
        assert_eq!(table.probe(&position, 4), mate, "a much shallower bound does not replace it");
        table.store(&position, 4, low);
        assert_eq!(table.probe(&position, 4), Entry { mv, ..low });
    }
}
