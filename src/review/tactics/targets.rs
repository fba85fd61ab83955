//! Tactics against pieces that stand badly: forked, undefended, trapped or shut in.

use super::{Attack, Profit, Tactic, defenders, is_en_prise};
use crate::chess::{Position, Role, Square, SquareSet, attacks};
use crate::review::Motif;
use crate::review::course::Step;
use crate::review::material::{listed, named, value, value_on};

impl Attack<'_> {
    pub(super) fn fork(&self, at: usize) -> Option<Tactic> {
        let Step { played, after, .. } = &self.steps[at];
        let (board, forker) = (after.board(), played.to);
        self.sequel(at)?;
        if played.piece.role() == Role::King || is_en_prise(board, forker) {
            return None;
        }
        let pieces = board.side(after.turn()) & !board.role(Role::Pawn);
        let attacked = board.attacks_from(forker) & pieces;
        // An undefended piece that attacks the forker can trade itself off.
        let is_target = |&target: &Square| {
            value_on(board, target) > value_on(board, forker)
                || defenders(board, target).is_empty()
                    && !board.attacks_from(target).contains(forker)
        };
        let mut targets: Vec<Square> = attacked.filter(is_target).collect();
        if targets.len() < 2 {
            return None;
        }
        targets.sort_by_key(|&target| -value_on(board, target));
        let lost = targets.iter().find(|&&target| self.falls(at, target, 2));
        let profit = lost.map_or(Profit::Nothing, |&target| Profit::of(board, target));
        let names = listed(targets.into_iter().map(|target| named(board, target)).collect());
        Some(Tactic { motif: Motif::Fork, at, words: format!("forks {names}"), profit })
    }

    pub(super) fn hanging_piece(&self, at: usize) -> Option<Tactic> {
        let step = self.steps.first().filter(|_| at == 0)?;
        let (role, square) = step.victim().filter(|&(role, _)| role != Role::Pawn)?;
        let completes_trade = self.previous.is_some_and(|previous| {
            step.recaptures(previous)
                && previous.victim().is_some_and(|(given, _)| value(given) >= value(role))
        });
        let hangs = defenders(step.before.board(), square).is_empty() && !completes_trade;
        let words = format!("takes the undefended {role} on {square}");
        hangs.then_some(Tactic {
            motif: Motif::HangingPiece,
            at,
            words,
            profit: Profit::Piece(value(role)),
        })
    }

    pub(super) fn trapped_piece(&self, at: usize) -> Option<Tactic> {
        let (after, (answer, next)) = (&self.steps[at].after, self.sequel(at)?);
        let (_, taken) = next.victim().filter(|&(role, _)| role != Role::Pawn)?;
        let square = if answer.played.to == taken { answer.played.from } else { taken };
        let is_caught = !after.in_check()
            && !after.pinned().contains(square)
            && after.board()[square].is_some_and(|piece| piece.role() != Role::Pawn)
            && is_en_prise(after.board(), square)
            && is_trapped(after, square);
        if !is_caught {
            return None;
        }
        let (name, before) = (named(after.board(), square), self.steps[at].before.board());
        let was_attacked = is_en_prise(before, square);
        let words =
            if was_attacked { format!("leaves {name} trapped") } else { format!("traps {name}") };
        let profit = Profit::of(after.board(), square);
        Some(Tactic { motif: Motif::TrappedPiece, at, words, profit })
    }

    pub(super) fn back_rank_mate(&self, at: usize) -> Option<Tactic> {
        let after = Some(&self.steps[at].after).filter(|after| after.is_checkmate())?;
        let (loser, king) = (after.turn(), after.king(after.turn()));
        let back_rank = SquareSet::rank(loser.rank(0));
        let exits = attacks::king(king) & !back_rank;
        let is_shut_in = back_rank.contains(king)
            && after.checkers().meets(back_rank)
            && (exits & !after.board().side(loser)).is_empty()
            && exits.into_iter().all(|exit| after.board().attackers_of(exit, !loser).is_empty());
        let words = "mates on the back rank".into();
        is_shut_in.then_some(Tactic {
            motif: Motif::BackRankMate,
            at,
            words,
            profit: Profit::Tempo,
        })
    }

    pub(super) fn promotion(&self, at: usize) -> Option<Tactic> {
        self.steps[at].played.promotion?;
        Some(Tactic {
            motif: Motif::Promotion,
            at,
            words: "promotes".into(),
            profit: Profit::Tempo,
        })
    }
}

/// Whether each move of a piece of the side to move leaves it en prise, with less than its own
/// worth taken.
fn is_trapped(position: &Position, square: Square) -> bool {
    let moves = position.legal_moves().into_iter().filter(|mv| mv.from() == square);
    moves.map(|mv| Step::new(position, mv)).all(|step| {
        let taken = step.victim().map_or(0, |(role, _)| value(role));
        taken < value(step.played.piece.role()) && is_en_prise(step.after.board(), step.played.to)
    })
}
