//! Reading the main line out of a proof.
//!
//! The proof table holds only upper bounds on a mate's length. The length of each line returned
//! here is itself a proved bound, so the line and the claim always agree. Lines are built last move
//! first.

use super::proof_table::ProofNumbers;
use super::prover::{GoOn, Interrupted, Prover};
use crate::chess::{Move, Position};

impl Prover {
    /// The line from a position, the defender to move, that is known to be mate in `moves_left`.
    pub(super) fn defence(
        &mut self,
        position: &Position,
        moves_left: u8,
        go_on: GoOn,
    ) -> Result<Vec<Move>, Interrupted> {
        let mut replies = Vec::new();
        for reply in position.legal_moves() {
            let after = position.after(reply);
            // Only two positions with one key could leave a reply unanswered; then nothing is claimed.
            let answer = self
                .best_try(&after, &after.legal_moves(), moves_left.max(1), go_on)?
                .ok_or(Interrupted)?;
            replies.push((answer.effort.moves, reply, answer.mv));
        }
        loop {
            replies.sort_by_key(|&(moves, ..)| moves);
            let Some((bound, reply, answer)) = replies.pop() else { return Ok(Vec::new()) };
            let after = position.after(reply).after(answer);
            let mut line = self.defence(&after, bound, go_on)?;
            let moves = (line.len() / 2) as u8;
            self.remember(&after, bound, ProofNumbers::proved(moves));
            // The reply may have turned out to lose sooner than another is known to.
            if replies.last().is_none_or(|&(rival, ..)| rival <= moves) {
                line.extend([answer, reply]);
                return Ok(line);
            }
            replies.push((moves, reply, answer));
        }
    }
}
