//! Removing a defender, by taking it or by drawing it away.

use super::{Attack, Profit, Tactic, defenders};
use crate::chess::{Role, Square};
use crate::review::Motif;
use crate::review::material::named;

impl Attack<'_> {
    /// The piece that the attacker's next move takes for nothing, if `guard` defended it before
    /// the move `at`.
    fn left_undefended(&self, at: usize, guard: Square) -> Option<Square> {
        let (step, (answer, next)) = (&self.steps[at], self.sequel(at)?);
        let (role, square) = next.victim()?;
        let is_left = ![step.played.to, answer.played.to].contains(&square)
            && (role != Role::Pawn || next.after.is_checkmate())
            && step.before.board().attacks_from(guard).contains(square)
            && defenders(next.before.board(), square).is_empty();
        is_left.then_some(square)
    }

    pub(super) fn captured_defender(&self, at: usize) -> Option<Tactic> {
        let step = &self.steps[at];
        let square = self.left_undefended(at, step.victim()?.1)?;
        let words = format!("removes the defender of {}", named(step.before.board(), square));
        Some(Tactic {
            motif: Motif::CapturingDefender,
            at,
            words,
            profit: Profit::of(step.before.board(), square),
        })
    }

    pub(super) fn deflection(&self, at: usize) -> Option<Tactic> {
        let (step, (answer, _)) = (&self.steps[at], self.sequel(at)?);
        let is_compelled = answer.played.to == step.played.to || step.after.in_check();
        let square = self.left_undefended(at, answer.played.from).filter(|_| is_compelled)?;
        let board = step.after.board();
        let (guard, ward) = (named(board, answer.played.from), named(board, square));
        let words = format!("deflects {guard} from the defence of {ward}");
        Some(Tactic {
            motif: Motif::Deflection,
            at,
            words,
            profit: Profit::of(step.before.board(), square),
        })
    }
}
