//! Squares, as 0x88 indexes.

use std::fmt;
use std::str::FromStr;

use super::Color;

/// One of the 64 squares.
///
/// Inside it is the 0x88 index `0rrr_0fff`. A step that leaves the board in any direction sets
/// one of the two spare bits, so `& 0x88` is the only off-board test there is.
///
/// ```
/// use kouprey::Square;
///
/// let e4: Square = "e4".parse()?;
/// assert_eq!(e4, Square::E4);
/// assert_eq!((e4.file(), e4.rank()), (4, 3));
/// assert_eq!(e4.step(16).unwrap().to_string(), "e5");
/// assert!(Square::new(8, 0).is_err());
/// # Ok::<(), kouprey::SquareError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    cell: u8,
    /// The same square from 0 to 63, for sets and tables. Carrying both lets the compiler drop
    /// whichever a loop does not use, instead of converting there and back.
    index: u8,
}

/// A name or a pair of coordinates that is not on the board.
///
/// ```
/// let error = "e9".parse::<kouprey::Square>().unwrap_err();
/// assert_eq!(error.to_string(), "e9 is not on the board, whose squares run from a1 to h8");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not on the board, whose squares run from a1 to h8")]
pub struct SquareError(String);

macro_rules! name_squares {
    ($($name:ident)*) => {
        /// Only there to number the names.
        enum Dense { $($name),* }

        #[allow(missing_docs)]
        impl Square {
            $(pub const $name: Self = Self::from_index(Dense::$name as usize);)*
        }
    };
}

name_squares! {
    A1 B1 C1 D1 E1 F1 G1 H1
    A2 B2 C2 D2 E2 F2 G2 H2
    A3 B3 C3 D3 E3 F3 G3 H3
    A4 B4 C4 D4 E4 F4 G4 H4
    A5 B5 C5 D5 E5 F5 G5 H5
    A6 B6 C6 D6 E6 F6 G6 H6
    A7 B7 C7 D7 E7 F7 G7 H7
    A8 B8 C8 D8 E8 F8 G8 H8
}

impl Square {
    /// The square on `file` and `rank`, both counted from 0.
    pub fn new(file: u8, rank: u8) -> Result<Self, SquareError> {
        if file < 8 && rank < 8 {
            Ok(Self::at(file, rank))
        } else {
            Err(SquareError(format!("file {file}, rank {rank}")))
        }
    }

    /// For coordinates already known to be below 8.
    #[inline(always)]
    pub(crate) const fn at(file: u8, rank: u8) -> Self {
        Self { cell: (rank & 7) << 4 | file & 7, index: (rank & 7) << 3 | file & 7 }
    }

    /// Reads the low six bits as a dense index.
    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self { cell: ((index & 0o70) + (index & 0o77)) as u8, index: (index & 0o77) as u8 }
    }

    #[inline(always)]
    pub(crate) fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        let (file, rank) = (file.wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        (file < 8 && rank < 8).then(|| Self::at(file, rank))
    }

    /// The dense index, from 0 for a1 to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.index as usize & 63
    }

    /// The mailbox cell.
    #[inline(always)]
    pub(crate) const fn cell(self) -> usize {
        self.cell as usize & 0x7f
    }

    /// The file, from 0 for a to 7 for h.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.index & 7
    }

    /// The rank, from 0 for the first to 7 for the eighth.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.index >> 3 & 7
    }

    /// The file's letter.
    pub const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    /// The square one 0x88 step away (1 is a file, 16 a rank), unless that is off the board.
    #[inline(always)]
    pub const fn step(self, by: i8) -> Option<Self> {
        let to = self.cell.wrapping_add_signed(by);
        if to & 0x88 == 0 { Some(Self::at(to & 7, to >> 4)) } else { None }
    }

    /// The square as `color` sees it, with its own back rank as the first.
    #[inline(always)]
    pub const fn seen_by(self, color: Color) -> Self {
        Self::at(self.file(), color.rank(self.rank()))
    }

    /// How many king moves lie between two squares.
    pub fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }
}

impl FromStr for Square {
    type Err = SquareError;

    fn from_str(name: &str) -> Result<Self, SquareError> {
        match *name.as_bytes() {
            [file, rank] => Self::from_ascii(file.to_ascii_lowercase(), rank),
            _ => None,
        }
        .ok_or_else(|| SquareError(name.to_owned()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
