//! Tablebase answers inside the search.

use std::sync::atomic::Ordering::Relaxed;

use super::Bound;
use super::node::Node;
use super::searcher::Searcher;
use super::table::Entry;
use crate::score::Score;

impl Searcher<'_> {
    /// A score from the tablebases that settles the node. They know nothing of moves already
    /// spent, so they are asked only just after a capture or pawn move.
    #[inline(always)]
    pub fn probe_tablebases(&mut self, node: &Node) -> Option<Score> {
        let (pieces, most) = (node.position.board().occupied().len(), self.job.tablebase_pieces);
        let deep_enough =
            || pieces < most || node.query.depth >= self.job.request.tablebases.probe_depth;
        let worth_asking = pieces <= most
            && node.position.halfmove_clock() == 0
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
