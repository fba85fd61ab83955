//! What the opponent attacks, and where the mover could give check: hints for ordering moves.

use crate::chess::{Move, Position, Role, SquareSet, attacks};

#[derive(Clone, Copy, Default)]
pub struct Threats {
    /// By the mover's role: the squares attacked by something cheaper. The king's are all.
    by_cheaper: [SquareSet; 6],
}

impl Threats {
    #[inline(always)]
    pub fn against_mover(position: &Position) -> Self {
        let (board, them) = (position.board(), !position.turn());
        let occupied = board.occupied();
        let by_pawns = attacks::pawns(them, board.of(them, Role::Pawn));
        let mut by_minors = by_pawns;
        for from in board.of(them, Role::Knight) {
            by_minors |= attacks::knight(from);
        }
        for from in board.of(them, Role::Bishop) {
            by_minors |= attacks::bishop(from, occupied);
        }
        let mut by_rooks = by_minors;
        for from in board.of(them, Role::Rook) {
            by_rooks |= attacks::rook(from, occupied);
        }
        let mut by_all = by_rooks | attacks::king(position.king(them));
        for from in board.of(them, Role::Queen) {
            by_all |= attacks::bishop(from, occupied) | attacks::rook(from, occupied);
        }
        Self { by_cheaper: [SquareSet::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, by_all] }
    }

    #[inline(always)]
    pub fn all(&self) -> SquareSet {
        self.by_cheaper[Role::King.index()]
    }

    /// 1 if the move takes a piece out of a cheaper one's attack, -1 if into one, else 0.
    #[inline(always)]
    pub fn escape(&self, role: Role, mv: Move) -> i32 {
        let danger = self.by_cheaper[role.index()];
        i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()))
    }
}

/// By role: the squares from which a piece of the mover's would give check.
#[inline(always)]
pub fn checking_squares(position: &Position) -> [SquareSet; 6] {
    let (them, occupied) = (!position.turn(), position.board().occupied());
    let king = position.king(them);
    let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        SquareSet::EMPTY,
    ]
}

/// Whether the moved piece itself would give check.
#[inline(always)]
pub fn checks_directly(position: &Position, mv: Move) -> bool {
    let king = position.king(!position.turn());
    attacks::unblocked(position.mover(mv), mv.to()).contains(king)
        && !attacks::between(mv.to(), king).meets(position.board().occupied())
}
