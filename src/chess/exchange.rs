//! Static exchange evaluation (SEE): who comes out ahead if both sides keep capturing on one square.

use super::movegen::Filter;
use super::{IllegalMove, Move, MoveKind, Position, Role, SquareSet, attacks};

/// A piece's worth in an exchange, in the search's units.
#[inline(always)]
pub fn exchange_value(role: Role) -> i32 {
    [100, 400, 420, 640, 1250, 0][role.index()]
}

impl Position {
    /// The material that a move wins, in pawns by [`Role::value`], if each side then recaptures on
    /// that square with its cheapest piece for as long as that pays. Only legal captures count.
    ///
    /// ```
    /// let position: kouprey::Position = "4k3/8/2p5/3p4/8/4N3/8/4K3 w - -".parse()?;
    /// assert_eq!(position.exchange(position.parse_move("Nxd5")?)?, 1 - 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "see", alias = "static_exchange_evaluation")]
    pub fn exchange(&self, mv: Move) -> Result<i32, IllegalMove> {
        let pawns = |role: Role| role.value().map_or(0, i32::from);
        let promoted = mv.promotion().map_or(0, |role| pawns(role) - pawns(Role::Pawn));
        let (played, after) = (self.describe(mv)?, self.after(mv));
        let takes_mover = |reply: &Move| {
            after.changes(*reply).captured.is_some_and(|(_, square)| square == played.to)
        };
        let replies = after.moves_matching(Filter::NOISY).into_iter().filter(takes_mover);
        let cheapest = replies.min_by_key(|&reply| after.mover(reply).role());
        let lost = cheapest.map_or(Ok(0), |reply| after.exchange(reply))?.max(0);
        Ok(self.captured_role(mv).map_or(0, pawns) + promoted - lost)
    }

    /// The search's SEE, which makes no moves: whether a legal move gains at least `threshold`.
    /// Only the mover's pins are respected.
    #[inline(always)]
    pub(crate) fn exchange_gains(&self, mv: Move, threshold: i32) -> bool {
        if mv.kind() == MoveKind::Castle {
            return threshold <= 0;
        }
        let (board, to) = (&self.board, mv.to());
        let promoted =
            mv.promotion().map_or(0, |role| exchange_value(role) - exchange_value(Role::Pawn));
        let mut balance = self.captured_role(mv).map_or(0, exchange_value) + promoted - threshold;
        if balance < 0 {
            return false;
        }
        balance -= exchange_value(mv.promotion().unwrap_or(self.mover(mv).role()));
        if balance >= 0 {
            return true;
        }

        let mut occupied = board.occupied() ^ SquareSet::of(mv.from());
        if mv.kind() == MoveKind::EnPassant {
            occupied ^= SquareSet::of(to).advanced(!self.turn, 0);
        }
        let free = !self.pinned | attacks::ray(self.king(self.turn), to);
        let mut attackers = board.attackers(to, occupied);
        // `side` is the one that loses the test unless it recaptures.
        let mut side = !self.turn;
        loop {
            attackers &= occupied;
            let ready = attackers & board.side(side) & free;
            let Some(role) = Role::ALL.into_iter().find(|&role| ready.meets(board.role(role)))
            else {
                return side != self.turn;
            };
            if role == Role::King {
                return attackers.meets(board.side(!side)) != (side == self.turn);
            }
            balance = -balance - 1 - exchange_value(role);
            if balance >= 0 {
                return side == self.turn;
            }
            let cheapest = (ready & board.role(role)).0;
            occupied ^= SquareSet(cheapest & cheapest.wrapping_neg());
            if matches!(role, Role::Pawn | Role::Bishop | Role::Queen) {
                attackers |= attacks::bishop(to, occupied) & board.diagonal_sliders();
            }
            if matches!(role, Role::Rook | Role::Queen) {
                attackers |= attacks::rook(to, occupied) & board.straight_sliders();
            }
            side = !side;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_come_to_their_exact_values() {
        let [pawn, knight, _, rook, queen, _] = Role::ALL.map(exchange_value);
        for (fen, text, value) in [
            ("4k3/8/2p5/3p4/8/4N3/8/4K3 w - -", "Nxd5", pawn - knight),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", pawn),
            ("3rk3/3r4/8/3p4/8/8/3R4/3QK3 w - -", "Rxd5", pawn - rook),
            ("8/8/4k3/3p4/8/8/3R4/4K3 w - -", "Rxd5", pawn - rook),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "Rxd5", pawn),
            ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6", pawn),
            ("4k3/P7/8/8/8/8/8/4K3 w - -", "a8=Q", queen - pawn),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b8=Q", -pawn),
        ] {
            let position: Position = fen.parse().unwrap();
            let mv = position.parse_move(text).unwrap();
            assert!(
                position.exchange_gains(mv, value) && !position.exchange_gains(mv, value + 1),
                "{fen}"
            );
        }
    }
}
