//! How a search uses the tablebases.

use std::sync::atomic::Ordering::Relaxed;

use super::node::Node;
use super::searcher::Searcher;
use super::table::Entry;
use super::{Bound, Request};
use crate::score::Score;
use crate::syzygy::Ranking;

/// The fifty-move counter from which a search without DTZ files takes any way to a table win.
const HURRY_CLOCK: u32 = 40;

/// Which positions below the root are looked up.
#[derive(Clone, Copy, Default)]
pub struct Probing {
    /// The most pieces that they have.
    pieces: usize,
    /// Whether to look for draws even when the fifty-move counter is running.
    at_any_clock: bool,
    /// Whether a table win ends a line.
    takes_wins: bool,
}

impl Probing {
    pub fn new(request: &Request, root: Option<&Ranking>) -> Self {
        let pieces = request.tablebases.pieces();
        match root {
            None => Self { pieces, at_any_clock: false, takes_wins: true },
            // The search has to find its own way to this win, and the tables fence off the draws.
            // All table wins look alike, so it would give up a queen just to reach the next one.
            Some(Ranking { moves, has_distances: false }) if moves[0].rank.0 > 0 => {
                let takes_wins = request.history.position().halfmove_clock() >= HURRY_CLOCK;
                Self { pieces, at_any_clock: true, takes_wins }
            }
            // The ranking keeps the result, and the search chooses among moves of one rank.
            Some(_) => Self::default(),
        }
    }
}

impl Searcher<'_> {
    /// A score from the tablebases that settles the node.
    #[inline(always)]
    pub fn probe_tablebases(&mut self, node: &Node) -> Option<Score> {
        let (pieces, probing) = (node.position.board().occupied().len(), &self.job.probing);
        let deep_enough = || {
            pieces < probing.pieces || node.query.depth >= self.job.request.tablebases.probe_depth
        };
        let worth_asking = pieces <= probing.pieces
            && (node.position.halfmove_clock() == 0 || probing.at_any_clock)
            && self.ply > 0
            && node.query.excluded.is_none();
        if worth_asking && deep_enough() { self.ask_tablebases(node) } else { None }
    }

    #[cold]
    fn ask_tablebases(&mut self, node: &Node) -> Option<Score> {
        let result = self.job.request.tablebases.result(node.position).unwrap_or_else(|why| {
            self.job.warn_once(why);
            None
        })?;
        self.job.tablebase_hits.fetch_add(1, Relaxed);
        // A draw is one at any clock, but a win is sure only just after a capture or pawn move.
        if result != 0 && (!self.job.probing.takes_wins || node.position.halfmove_clock() > 0) {
            return None;
        }
        let score = Score(result * Score::tablebase_win(self.ply).0);
        // A win is only a bound: the search may yet find the mate.
        let bound = [Bound::Upper, Bound::Exact, Bound::Lower][(result + 1) as usize];
        let entry = Entry {
            mv: None,
            result: Some((score, bound)),
            depth: node.query.depth + 6,
            ..node.entry
        };
        self.memory.table.store(node.position, self.ply, entry);
        let beaten = node
            .entry
            .result
            .is_some_and(|(known, _)| known.mate_in().is_some() && known.0.signum() == result);
        (!beaten).then_some(score)
    }
}
