//! The mix of games that training learns from.

use std::io;

use fastrand::Rng;

use super::Openings;
use super::endings::random_ending;
use super::model::chance;
use super::scout::Scout;
use super::walk::{Step, Walker, settle};
use crate::chess::Position;
use crate::nnue::Network;

/// The share of games that start from the leaf of a real search.
const FROM_LEAVES: f32 = 0.5;
/// Of the other games, the share that start from a random ending; and the same of the searches' own.
const FROM_ENDINGS: f32 = 0.35;
const SEARCHES_FROM_ENDINGS: f32 = 0.25;
/// Most random endings are easy, so a game starts from the hardest of this many.
const ENDINGS_TRIED: usize = 12;
/// The most families in a game from a book, from a random ending and from a leaf.
const BOOK_STEPS: usize = 36;
const ENDING_STEPS: usize = 24;
const LEAF_STEPS: usize = 10;
/// The size of a search, and the half-moves of its best line that are played before the next.
const NODES: u64 = 500;
const PLIES: usize = 3;
const EXAM_NODES: u64 = 1000;
/// For every such gap between the search's winning chances and the teacher's, a leaf starts one
/// more game, up to a limit.
const GAP: f32 = 0.05;
const MOST_GAMES_A_LEAF: usize = 6;

/// Plays games from books, from random endings, and from the leaves of real searches.
pub struct Explorer<'a> {
    rng: Rng,
    openings: &'a Openings,
    walker: Walker,
    scout: Option<Scout>,
}

impl<'a> Explorer<'a> {
    /// Without a `player` there are no real searches.
    pub fn new(
        rng: Rng,
        openings: &'a Openings,
        walker: Walker,
        player: Option<Network>,
    ) -> io::Result<Self> {
        Ok(Self { rng, openings, walker, scout: player.map(Scout::new).transpose()? })
    }

    pub fn set_player(&mut self, network: &Network) {
        self.scout.iter_mut().for_each(|scout| scout.set_network(network.clone()));
    }

    /// Plays one game, and shows its steps to `sink`.
    pub fn play(&mut self, sink: &mut dyn FnMut(&Step)) {
        let Self { rng, openings, walker, scout } = self;
        let Some(scout) = scout.as_mut().filter(|_| rng.f32() < FROM_LEAVES) else {
            let (start, steps) = if self.rng.f32() < FROM_ENDINGS {
                (self.hard_ending(), ENDING_STEPS)
            } else {
                (self.openings.pick(&mut self.rng), BOOK_STEPS)
            };
            return self.walker.walk(&start, steps, sink);
        };
        let start =
            if rng.f32() < SEARCHES_FROM_ENDINGS { random_ending(rng) } else { openings.pick(rng) };
        let Some(leaf) = scout.advance(NODES, PLIES, start) else { return };
        let gap = gap(walker.judge().score(&leaf.position), leaf.centipawns);
        for _ in 0..(1 + (gap / GAP) as usize).min(MOST_GAMES_A_LEAF) {
            walker.walk(&leaf.position, LEAF_STEPS, sink);
        }
    }

    /// Of some random endings, the one on which the player and the teacher disagree most.
    fn hard_ending(&mut self) -> Position {
        let mut hardest = (0.0, random_ending(&mut self.rng));
        let Some(scout) = &mut self.scout else { return hardest.1 };
        for _ in 0..ENDINGS_TRIED {
            let Some(ending) = settle(&random_ending(&mut self.rng)) else { continue };
            let gap = gap(self.walker.judge().score(&ending), scout.glance(&ending));
            if gap > hardest.0 {
                hardest = (gap, ending);
            }
        }
        hardest.1
    }

    /// Shows `sink` the family around the end of one search's best line, in a game from a book.
    pub fn sample_search(&mut self, sink: &mut dyn FnMut(&Step)) {
        let Self { rng, openings, walker, scout } = self;
        if let Some(leaf) =
            scout.as_mut().and_then(|scout| scout.advance(EXAM_NODES, PLIES, openings.pick(rng)))
        {
            walker.walk(&leaf.position, 1, sink);
        }
    }
}

/// How far apart two scores are, in winning chances.
fn gap(centipawns: i32, other: i32) -> f32 {
    (chance(centipawns) - chance(other)).abs()
}
