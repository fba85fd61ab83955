//! Boards as text diagrams.

use std::fmt;

use crate::chess::{Board, Piece, Square, SquareSet};

impl Board {
    /// The diagram, with `*` on the marked squares that are empty and `x` on those that are not.
    pub fn diagram(&self, marked: SquareSet) -> String {
        let mut text = String::from("  a b c d e f g h");
        for rank in (0..8).rev() {
            text.extend(['\n', char::from(b'1' + rank)]);
            for square in (0..8).map(|file| Square::at(file, rank)) {
                let symbol = match (self[square], marked.contains(square)) {
                    (piece, false) => piece.map_or('.', Piece::symbol),
                    (None, true) => '*',
                    (Some(_), true) => 'x',
                };
                text.extend([' ', symbol]);
            }
        }
        text
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.diagram(SquareSet::EMPTY))
    }
}
