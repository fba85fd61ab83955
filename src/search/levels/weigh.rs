//! One depth of a level's search: each move's score, weighed with the level's liking for it.

use crate::score::Score;
use crate::search::searcher::{Searcher, Stopped};

impl Searcher<'_> {
    /// Brings the `wanted` moves that the level prefers to the front.
    pub fn weigh_moves(&mut self, wanted: usize) -> Result<(), Stopped> {
        let position = self.job.request.history.position();
        self.root.reopen();
        for nth in 0..self.root.moves.len() {
            let mv = self.root.moves[nth].mv;
            let liking = self.job.liking(mv);
            let alpha = match nth < wanted {
                true => -Score::INFINITE,
                false => shifted(self.root.moves[wanted - 1].rank, -liking),
            };
            // Most moves fall short, and a null window shows that with the fewest nodes.
            if nth >= wanted && self.search_among(position, &[mv], alpha, alpha + 1)?.score <= alpha
            {
                continue;
            }
            let line = self.search_among(position, &[mv], alpha, Score::INFINITE)?;
            if line.score > alpha {
                let root = &mut self.root.moves[nth];
                (root.rank, root.line) = (shifted(line.score, liking), line);
                self.root.sort_open();
            }
        }
        Ok(())
    }
}

/// No liking outweighs a mate that has been seen.
fn shifted(score: Score, by: i32) -> Score {
    if score.is_decisive() { score } else { Score::estimate(score.0 + by) }
}
