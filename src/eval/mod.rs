//! The classical evaluation: a few readable terms. It plays the first training games, and
//! explains a position where the network can only give a number. Beside it are the rules for
//! the endings that the network gets wrong.

#[cfg(test)]
#[path = "../../tests/suite/data.rs"]
pub mod data;
mod draws;
mod endings;
mod pawn_ending;
mod terms;
mod winning_material;

use crate::chess::{Color, Position, Role};
pub use draws::{bare_side, is_certain_draw};
pub use endings::{Ruling, ruling};
use terms::Phased;
pub use winning_material::with_material_bonus;

/// The names of the terms, in the order of [`explain`].
pub const TERMS: [&str; 6] =
    ["material", "placement", "advanced pawns", "mobility", "pawn structure", "king safety"];

/// Each term in centipawns, from White's side.
#[inline(always)]
pub fn explain(position: &Position) -> [i32; 6] {
    let board = position.board();
    // From 24 with all the pieces on the board down to 0 with only pawns.
    let minors = board.role(Role::Knight) | board.role(Role::Bishop);
    let phase =
        (minors.len() + 2 * board.role(Role::Rook).len() + 4 * board.role(Role::Queen).len())
            .min(24) as i32;
    let (white, black) = (terms::of(position, Color::White), terms::of(position, Color::Black));
    std::array::from_fn(|term| {
        let Phased(middlegame, endgame) = white[term] + black[term] * -1;
        (middlegame * phase + endgame * (24 - phase)) / 24
    })
}

/// The sum of the terms in centipawns, for the side to move.
#[cfg(feature = "train")]
#[inline(always)]
pub fn classical(position: &Position) -> i32 {
    explain(position).iter().sum::<i32>() * position.turn().sign()
}
