//! Bitboards: sets of squares in 64 bits.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Color, Square};

/// A bitboard: a set of squares, one bit each. It iterates from a1 to h8.
///
/// ```
/// use kouprey::{Board, Color, Role};
///
/// let board = Board::standard();
/// let knights = board.side(Color::White) & board.role(Role::Knight);
/// assert_eq!(knights.map(|square| square.to_string()).collect::<Vec<_>>(), ["b1", "g1"]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "Bitboard")]
pub struct SquareSet(pub(crate) u64);

impl SquareSet {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const ALL: Self = Self(!0);
    pub(crate) const LIGHT: Self = Self(0x55aa_55aa_55aa_55aa);
    pub(crate) const BACK_RANKS: Self = Self(0xff00_0000_0000_00ff);

    /// The set of one square.
    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        Self(1 << square.index())
    }

    #[inline(always)]
    pub(crate) const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    #[inline(always)]
    pub(crate) const fn rank(rank: u8) -> Self {
        Self(0xff << (8 * rank))
    }

    /// Whether `square` is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// Whether the set has no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether two sets share a square.
    #[inline(always)]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// How many squares the set has.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub(crate) const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The set, or else the empty one, with no branch.
    #[inline(always)]
    pub(crate) fn only_if(self, condition: bool) -> Self {
        std::hint::select_unpredictable(condition, self, Self::EMPTY)
    }

    /// The lowest square.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.0 == 0 { None } else { Some(Square::from_index(self.0.trailing_zeros() as usize)) }
    }

    /// The set moved one rank towards `color`'s opponent and `sideways` files (-1, 0 or 1)
    /// towards h. Squares that leave the board are lost.
    #[inline(always)]
    pub(crate) const fn advanced(self, color: Color, sideways: i8) -> Self {
        let moved = match sideways {
            -1 => (self.0 & !Self::file(0).0) >> 1,
            1 => (self.0 & !Self::file(7).0) << 1,
            _ => self.0,
        };
        Self(if matches!(color, Color::White) { moved << 8 } else { moved >> 8 })
    }
}

impl Iterator for SquareSet {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.first()?;
        self.0 &= self.0 - 1;
        Some(square)
    }

    #[inline(always)]
    fn last(self) -> Option<Square> {
        self.0.checked_ilog2().map(|index| Square::from_index(index as usize))
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

impl Not for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operator {
    ($plain:ident $method:ident, $assigning:ident $assign:ident) => {
        impl $plain for SquareSet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for SquareSet {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);
