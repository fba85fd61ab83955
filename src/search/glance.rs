//! Choosing a move without searching, for when there is no time for even the first depth.

use crate::chess::{Move, Position, exchange_value};

/// Mate if there is one; else a move that allows none and loses no exchange, taking what it can.
pub fn at_a_glance(position: &Position, moves: impl Iterator<Item = Move>) -> Option<Move> {
    moves.max_by_key(|&mv| {
        let after = position.after(mv);
        let allows_mate =
            after.legal_moves().iter().any(|&reply| after.after(reply).is_checkmate());
        let spoils = position.captured_role(mv).map_or(0, exchange_value);
        (after.is_checkmate(), !allows_mate, position.exchange_gains(mv, 0), spoils)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_come_before_safety_and_safety_before_material() {
        for (fen, best) in [
            ("6k1/5ppp/8/8/8/8/1n6/R1B3K1 w - -", "a1a8"),
            ("1r4k1/5pp1/7p/n7/8/6b1/5PPP/R5K1 w - -", "h2g3 f2g3"),
            ("4k3/8/2p5/3r4/8/7p/8/3QK2R w - -", "h1h3"),
        ] {
            let position: Position = fen.parse().unwrap();
            let mv = at_a_glance(&position, position.legal_moves().into_iter()).unwrap();
            assert!(best.contains(&mv.to_string()), "{fen}: {mv}");
        }
    }
}
