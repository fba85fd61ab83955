//! Hash keys: a random number for each fact about a position, combined by exclusive or.

use super::{Color, Piece, Role, Square, SquareSet};

/// One row for each piece, and a last one for castling rooks and en passant squares, which never
/// share a square.
static NUMBERS: [[u64; 64]; Piece::COUNT + 1] = {
    let mut numbers = [[0; 64]; Piece::COUNT + 1];
    let mut next = 0;
    while next < 64 * numbers.len() {
        numbers[next / 64][next % 64] = scramble(next as u64 + 1);
        next += 1;
    }
    numbers
};

pub const BLACK_TO_MOVE: u64 = scramble(1 << 20);

/// One multiplication that lets every bit of `number` stir the high bits.
#[inline(always)]
pub const fn spread(number: u64) -> u64 {
    number.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The `nth` output of the SplitMix64 generator.
#[inline(always)]
pub const fn scramble(nth: u64) -> u64 {
    let mut bits = spread(nth);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[inline(always)]
pub fn piece(piece: Piece, square: Square) -> u64 {
    NUMBERS[piece.index()][square.index()]
}

/// A position's key, and the partial keys by which the search learns about similar positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    pub whole: u64,
    /// White's pieces, Black's pieces, and all pawns.
    parts: [u64; 3],
}

impl Keys {
    #[inline(always)]
    pub fn toggle_piece(&mut self, square: Square, which: Piece) {
        let part = if which.role() == Role::Pawn { 2 } else { which.color().index() };
        self.parts[part] ^= piece(which, square);
        self.whole ^= piece(which, square);
    }

    /// For castling rooks and en passant squares.
    #[inline(always)]
    pub fn toggle_rights(&mut self, squares: SquareSet) {
        for square in squares {
            self.whole ^= NUMBERS[Piece::COUNT][square.index()];
        }
    }

    #[inline(always)]
    pub fn pawns(&self) -> u64 {
        self.parts[2]
    }

    /// One side's pieces other than pawns.
    #[inline(always)]
    pub fn pieces(&self, color: Color) -> u64 {
        self.parts[color.index()]
    }
}
