//! Moves: the two-byte form that the search stores, and the full report of a move played.

use std::fmt;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;

use super::{Piece, Role, Square};

/// Enough for any material. `n` pieces have at most `27n` moves, and at most 16 pieces can reach
/// each of the other squares, so 640 is a bound before promotions count fourfold.
pub(crate) const MAX_MOVES: usize = 768;

/// The legal moves of a position, held without allocating.
///
/// ```
/// let moves: kouprey::MoveList = kouprey::Position::standard().legal_moves();
/// assert_eq!(moves.len(), 20);
/// ```
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// What is special about a move.
///
/// ```
/// use kouprey::{MoveKind, Position, Role};
///
/// let position: Position = "4k3/P7/8/8/8/8/8/4K3 w - - 0 1".parse()?;
/// assert_eq!(position.parse_move("a8=N")?.kind(), MoveKind::Promotion(Role::Knight));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// Any other move or capture.
    Plain,
    /// Castling.
    Castle,
    /// A capture en passant.
    EnPassant,
    /// A pawn becomes this piece.
    Promotion(Role),
}

/// A side of the board to castle on.
///
/// ```
/// use kouprey::{Position, Wing};
///
/// let position: Position = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1".parse()?;
/// assert_eq!(position.parse_move("O-O-O")?.wing(), Some(Wing::Queen));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wing {
    /// Towards the h-file.
    King,
    /// Towards the a-file.
    Queen,
}

impl Wing {
    /// The wing on which `rook` stands, seen from `king`.
    #[inline(always)]
    pub(crate) fn of(king: Square, rook: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    /// Where the king and the rook end, in standard chess and Chess960 alike.
    #[inline(always)]
    pub(crate) fn destinations(self, rank: u8) -> (Square, Square) {
        let (king, rook) = if self == Self::King { (6, 5) } else { (2, 3) };
        (Square::at(king, rank), Square::at(rook, rank))
    }
}

/// A move in two bytes. It means something only beside the position that it came from.
///
/// Castling is held as the king taking its own rook, which is unambiguous in Chess960 too.
///
/// ```
/// let knight_out = kouprey::Position::standard().parse_move("Nf3")?;
/// assert_eq!(knight_out.from().to_string(), "g1");
/// assert_eq!(knight_out.to_string(), "g1f3");
/// # Ok::<(), kouprey::MoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16); // 1, kind:3, to:6, from:6

impl Move {
    const CASTLE: u16 = 5;
    const EN_PASSANT: u16 = 6;

    #[inline(always)]
    pub(crate) fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        const MARK: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();
        let kind = match kind {
            MoveKind::Plain => 0,
            MoveKind::Promotion(role) => role as u16,
            MoveKind::Castle => Self::CASTLE,
            MoveKind::EnPassant => Self::EN_PASSANT,
        };
        Self(MARK | (kind << 12 | (to.index() as u16) << 6 | from.index() as u16))
    }

    /// Any bits at all: test the move with [`Position::is_legal`](super::Position::is_legal).
    #[inline(always)]
    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u16 {
        self.0.get()
    }

    /// Where the piece starts.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::from_index(usize::from(self.bits()))
    }

    /// Where the piece ends; for castling, the rook's square.
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::from_index(usize::from(self.bits() >> 6))
    }

    /// Where the piece ends; for castling, where the king does.
    #[inline(always)]
    pub fn destination(self) -> Square {
        self.wing().map_or(self.to(), |wing| wing.destinations(self.from().rank()).0)
    }

    /// The butterfly index: origin and target as one number below 4,096. Moves from one square
    /// have numbers close together, so that a table of them is read from few cache lines.
    #[inline(always)]
    pub(crate) fn route(self) -> usize {
        self.from().index() * 64 + self.to().index()
    }

    /// What is special about the move.
    #[inline(always)]
    pub fn kind(self) -> MoveKind {
        match self.bits() >> 12 & 7 {
            0 => MoveKind::Plain,
            Self::CASTLE => MoveKind::Castle,
            Self::EN_PASSANT => MoveKind::EnPassant,
            role => MoveKind::Promotion(Role::from_index(usize::from(role))),
        }
    }

    /// What a pawn becomes.
    #[inline(always)]
    pub fn promotion(self) -> Option<Role> {
        if let MoveKind::Promotion(role) = self.kind() { Some(role) } else { None }
    }

    /// The wing, if the move is castling.
    #[inline(always)]
    pub fn wing(self) -> Option<Wing> {
        (self.kind() == MoveKind::Castle).then(|| Wing::of(self.from(), self.to()))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} {:?}", self.from(), self.to(), self.kind())
    }
}

/// What a move did: which pieces changed, and where.
///
/// ```
/// use kouprey::{Piece, Position, Role};
///
/// let mut position: Position = "1n2k3/P7/8/8/8/8/8/4K3 w - - 0 1".parse()?;
/// let played = position.play(position.parse_move("axb8=Q+")?)?;
/// assert_eq!(played.piece, Piece::WhitePawn);
/// assert_eq!(played.captured, Some((Piece::BlackKnight, "b8".parse()?)));
/// assert_eq!(played.promotion, Some(Role::Queen));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Played {
    /// What moved; the king, when castling.
    pub piece: Piece,
    /// Where it started.
    pub from: Square,
    /// Where it ended.
    pub to: Square,
    /// What was captured, and where it stood, which is not `to` en passant.
    pub captured: Option<(Piece, Square)>,
    /// What a pawn became.
    pub promotion: Option<Role>,
    /// Where the rook started and ended, when castling.
    pub rook: Option<(Square, Square)>,
}

impl Played {
    /// The piece that now stands on `to`.
    #[inline(always)]
    pub fn placed(&self) -> Piece {
        self.promotion.map_or(self.piece, |role| Piece::new(self.piece.color(), role))
    }
}
