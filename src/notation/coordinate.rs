//! Moves as two squares and a promotion, as UCI writes them.

use std::fmt;

use crate::chess::{Move, Square, Variant};

impl Move {
    /// The second square in coordinate notation. Castling names the king's destination in
    /// standard chess, and the rook wherever that could be mistaken for a step.
    pub fn written_target(self, variant: Variant) -> Square {
        let usual = variant == Variant::Standard
            && self.from().file() == 4
            && matches!(self.to().file(), 0 | 7);
        if usual { self.destination() } else { self.to() }
    }

    /// The move in coordinate notation, such as `e7e8q`.
    pub fn coordinates(self, variant: Variant) -> String {
        let mut text = format!("{}{}", self.from(), self.written_target(variant));
        text.extend(self.promotion().map(|role| role.letter().to_ascii_lowercase()));
        text
    }
}

/// Coordinate notation for standard chess.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.coordinates(Variant::Standard))
    }
}
