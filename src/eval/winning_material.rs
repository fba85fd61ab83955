//! Telling won positions apart. The network learns winning chances, which are the same with a rook
//! more as with two queens, so alone it would see no need to take what is offered.

use crate::chess::{Color, Position, Role, exchange_value};

/// The estimate from which material begins to count, and how much further until it counts in full.
const WON: i32 = 1000;
const FADE: i32 = 300;

/// `estimate` for the side to move. Beyond a win it is half believed, and the winner's lead in
/// material is added.
#[inline(always)]
pub fn with_material_bonus(position: &Position, estimate: i32) -> i32 {
    let beyond = estimate.abs() - WON;
    if beyond <= 0 {
        return estimate;
    }
    let winner = if estimate > 0 { position.turn() } else { !position.turn() };
    // A winner who is behind in material has an attack, which the network has judged already.
    let lead = (material(position, winner) - material(position, !winner)).max(0);
    estimate.signum() * (WON + beyond / 2 + lead * beyond.min(FADE) / FADE)
}

#[inline(always)]
pub fn material(position: &Position, side: Color) -> i32 {
    let worth = |role| exchange_value(role) * position.board().of(side, role).len() as i32;
    Role::ALL.into_iter().map(worth).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_winner_is_given_its_lead_and_with_no_jump() {
        let ahead: Position = "4k3/8/8/8/8/8/8/3QK3 w - -".parse().unwrap();
        let behind: Position = "4k3/8/8/8/8/8/8/3QK3 b - -".parse().unwrap();
        let queen = exchange_value(Role::Queen);
        assert_eq!(with_material_bonus(&ahead, WON), WON);
        assert_eq!(with_material_bonus(&ahead, WON + FADE / 2), WON + FADE / 4 + queen / 2);
        assert_eq!(with_material_bonus(&ahead, 3000), 2000 + queen);
        assert_eq!(with_material_bonus(&behind, -3000), -2000 - queen);
        assert_eq!(with_material_bonus(&behind, 3000), 2000);
    }
}
