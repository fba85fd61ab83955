//! Colours, roles and pieces.

use std::fmt;
use std::ops::Not;

/// A side. `!color` is its opponent.
///
/// ```
/// use kouprey::Color;
///
/// assert_eq!((!Color::White).to_string(), "Black");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first, from ranks 1 and 2.
    White,
    /// Starts on ranks 7 and 8.
    Black,
}

impl Color {
    /// White, then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// 0 for White, 1 for Black.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The rank that is the `nth` from this side, both counted from 0.
    #[inline(always)]
    pub(crate) const fn rank(self, nth: u8) -> u8 {
        nth ^ (7 * self as u8)
    }

    /// 1 for White and -1 for Black: turns White's score into this side's, and back.
    #[inline(always)]
    pub(crate) const fn sign(self) -> i32 {
        1 - 2 * self as i32
    }

    pub(crate) const fn adjective(self) -> &'static str {
        ["white", "black"][self.index()]
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        if self == Self::White { Self::Black } else { Self::White }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A kind of piece, of either colour.
///
/// ```
/// use kouprey::Role;
///
/// assert_eq!(Role::from_letter('N'), Some(Role::Knight));
/// assert_eq!(Role::Rook.value(), Some(5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    /// From pawn to king.
    pub const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    /// The place in [`Role::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// A match, not a look-up, because the compiler reduces it to nothing.
    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        match index {
            0 => Self::Pawn,
            1 => Self::Knight,
            2 => Self::Bishop,
            3 => Self::Rook,
            4 => Self::Queen,
            _ => Self::King,
        }
    }

    /// The English capital letter.
    pub const fn letter(self) -> char {
        b"PNBRQK"[self.index()] as char
    }

    /// The role with this English letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        static BY_LETTER: [Option<Role>; 128] = {
            let (mut roles, mut nth) = ([None; 128], 0);
            while nth < Role::ALL.len() {
                let role = Role::ALL[nth];
                roles[role.letter() as usize] = Some(role);
                roles[role.letter().to_ascii_lowercase() as usize] = Some(role);
                nth += 1;
            }
            roles
        };
        *BY_LETTER.get(letter as usize)?
    }

    /// The textbook value in pawns: 1, 3, 3, 5 or 9. A king has none.
    pub const fn value(self) -> Option<u8> {
        [Some(1), Some(3), Some(3), Some(5), Some(9), None][self.index()]
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["pawn", "knight", "bishop", "rook", "queen", "king"][self.index()])
    }
}

/// A role with a colour.
///
/// ```
/// use kouprey::{Color, Piece, Role};
///
/// let piece = Piece::new(Color::Black, Role::Queen);
/// assert_eq!((piece.symbol(), piece.value()), ('q', Some(9)));
/// assert_eq!(piece.to_string(), "black queen");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Piece {
    WhitePawn,
    BlackPawn,
    WhiteKnight,
    BlackKnight,
    WhiteBishop,
    BlackBishop,
    WhiteRook,
    BlackRook,
    WhiteQueen,
    BlackQueen,
    WhiteKing,
    BlackKing,
}

impl Piece {
    pub(crate) const COUNT: usize = 12;

    /// The piece of this colour and role.
    #[inline(always)]
    pub const fn new(color: Color, role: Role) -> Self {
        match 2 * role.index() + color.index() {
            0 => Self::WhitePawn,
            1 => Self::BlackPawn,
            2 => Self::WhiteKnight,
            3 => Self::BlackKnight,
            4 => Self::WhiteBishop,
            5 => Self::BlackBishop,
            6 => Self::WhiteRook,
            7 => Self::BlackRook,
            8 => Self::WhiteQueen,
            9 => Self::BlackQueen,
            10 => Self::WhiteKing,
            _ => Self::BlackKing,
        }
    }

    /// Twice the role's index plus the colour's.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// Whose piece it is.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self.index() & 1 == 0 { Color::White } else { Color::Black }
    }

    /// What kind of piece it is.
    #[inline(always)]
    pub const fn role(self) -> Role {
        Role::from_index(self.index() >> 1)
    }

    /// The FEN letter: a capital for White.
    pub const fn symbol(self) -> char {
        match self.color() {
            Color::White => self.role().letter(),
            Color::Black => self.role().letter().to_ascii_lowercase(),
        }
    }

    /// The piece with this FEN letter.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
        Role::from_letter(symbol).map(|role| Self::new(color, role))
    }

    /// See [`Role::value`].
    pub const fn value(self) -> Option<u8> {
        self.role().value()
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.color().adjective(), self.role())
    }
}
