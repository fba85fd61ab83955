//! `go mate`: the proof search takes turns with the ordinary one, which finds mates of other kinds
//! and has a move ready if there is none.

use std::sync::atomic::Ordering::Relaxed;

use super::Line;
use super::searcher::Searcher;
use crate::mate::{Interrupted, MOST_MOVES, Prover};
use crate::score::Score;

/// Positions for the proof search for each node of the ordinary one. They cost far less.
const PROOF_SHARE: u64 = 60;

impl Searcher<'_> {
    /// A prover, if the search is for a mate.
    pub fn prover(&self) -> Option<Prover> {
        self.job.request.limits.mate.filter(|_| self.is_main && self.rules.are_usual())?;
        let prover = Prover::for_game(&self.job.request.history, self.memory.table.megabytes());
        prover
            .inspect_err(|error| {
                self.job.warn_once(format!("searching without the mate prover: {error}"))
            })
            .ok()
    }

    /// Gives the prover its turn, or all the time that is left. Returns whether the question is
    /// settled; a mate becomes the best line.
    pub fn try_proof(
        &mut self,
        prover: &mut Prover,
        lines: &mut Vec<Line>,
        to_the_end: bool,
    ) -> bool {
        let job = self.job;
        let moves = job.request.limits.mate.unwrap_or(1).min(MOST_MOVES);
        let (allowance, mut counted) =
            (if to_the_end { u64::MAX } else { self.nodes * PROOF_SHARE }, prover.nodes());
        let mut go_on = |nodes: u64| {
            job.nodes.fetch_add(nodes - std::mem::replace(&mut counted, nodes), Relaxed);
            nodes < allowance && !job.signals.is_stopped() && !job.is_spent()
        };
        match prover.find(job.request.history.position(), &job.moves, moves, &mut go_on) {
            Err(Interrupted) => return false,
            Ok(None) => job.tell(super::Event::Warning(format!(
                "there is no mate in {moves}: every try has been refuted"
            ))),
            Ok(Some(moves)) => {
                let (count, plies) = (lines.len(), moves.len());
                lines.retain(|line| line.moves[0] != moves[0]);
                let (depth, selective_depth) = (self.root.depth, plies as u32);
                let line = Line::new(moves, Score::mating(plies));
                lines.insert(0, Line { depth, selective_depth, ..line });
                lines.truncate(count);
            }
        }
        true
    }
}
