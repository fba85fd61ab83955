//! The mailbox, and the bitboards that are kept in step with it.

use std::ops::Index;

use super::movement::{Gait, Mailbox};
use super::{Color, Piece, Role, Square, SquareSet, attacks};

/// Any placement of pieces, with no turn and no rule about kings.
///
/// ```
/// use kouprey::{Board, Color, Piece, Square};
///
/// let d4: Square = "d4".parse()?;
/// let mut board = Board::empty();
/// board.place(d4, Piece::WhiteKing)?;
/// assert_eq!(board[d4], Some(Piece::WhiteKing));
/// assert_eq!(board.king(Color::White), Some(d4));
/// assert_eq!(board.pieces(Color::Black).count(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    cells: Mailbox,
    sides: [SquareSet; 2],
    roles: [SquareSet; 6],
}

/// A piece was placed on a square that has one.
///
/// ```
/// use kouprey::{Board, Piece};
///
/// let error = Board::standard().place("a1".parse()?, Piece::BlackPawn).unwrap_err();
/// assert_eq!(error.to_string(), "a1 is occupied by a white rook");
/// # Ok::<(), kouprey::SquareError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{square} is occupied by a {by}")]
pub struct Occupied {
    /// The square asked for.
    pub square: Square,
    /// The piece that stands there.
    pub by: Piece,
}

impl Board {
    /// A board with no pieces.
    pub const fn empty() -> Self {
        Self { cells: [None; 128], sides: [SquareSet::EMPTY; 2], roles: [SquareSet::EMPTY; 6] }
    }

    /// The usual starting placement.
    pub fn standard() -> Self {
        use Role::{Bishop, King, Knight, Queen, Rook};
        Self::with_back_rank([Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook])
    }

    pub(super) fn with_back_rank(roles: [Role; 8]) -> Self {
        let mut board = Self::empty();
        for color in Color::ALL {
            for (file, role) in (0..).zip(roles) {
                board.put(Square::at(file, color.rank(0)), Piece::new(color, role));
                board.put(Square::at(file, color.rank(1)), Piece::new(color, Role::Pawn));
            }
        }
        board
    }

    /// Puts `piece` on an empty square. A square off the board cannot be named: see
    /// [`Square::new`].
    pub fn place(&mut self, square: Square, piece: Piece) -> Result<(), Occupied> {
        if let Some(by) = self[square] {
            return Err(Occupied { square, by });
        }
        self.put(square, piece);
        Ok(())
    }

    /// Takes away the piece on `square`, if there is one.
    pub fn remove(&mut self, square: Square) -> Option<Piece> {
        let piece = self[square]?;
        self.lift(square, piece);
        Some(piece)
    }

    /// With `lift`, the only writer: that is what keeps the bitboards in step with the mailbox.
    #[inline(always)]
    pub(crate) fn put(&mut self, square: Square, piece: Piece) {
        debug_assert_eq!(self[square], None);
        self.cells[square.cell()] = Some(piece);
        self.toggle(square, piece);
    }

    #[inline(always)]
    pub(super) fn lift(&mut self, square: Square, piece: Piece) {
        debug_assert_eq!(self[square], Some(piece));
        self.cells[square.cell()] = None;
        self.toggle(square, piece);
    }

    #[inline(always)]
    fn toggle(&mut self, square: Square, piece: Piece) {
        self.sides[piece.color().index()] ^= SquareSet::of(square);
        self.roles[piece.role().index()] ^= SquareSet::of(square);
    }

    /// One side's pieces with their squares, from a1 to h8.
    pub fn pieces(&self, color: Color) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.pieces_on(self.side(color))
    }

    #[inline(always)]
    pub(crate) fn pieces_on(&self, set: SquareSet) -> impl Iterator<Item = (Square, Piece)> + '_ {
        set.filter_map(|square| Some((square, self[square]?)))
    }

    /// Where a side's king stands; the first of them if it has several.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Option<Square> {
        self.of(color, Role::King).first()
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub fn side(&self, color: Color) -> SquareSet {
        self.sides[color.index()]
    }

    /// The squares of both sides' pieces of one role.
    #[inline(always)]
    pub fn role(&self, role: Role) -> SquareSet {
        self.roles[role.index()]
    }

    /// The squares of one side's pieces of one role.
    #[inline(always)]
    pub fn of(&self, color: Color, role: Role) -> SquareSet {
        self.side(color) & self.role(role)
    }

    /// The squares of all pieces.
    #[inline(always)]
    pub fn occupied(&self) -> SquareSet {
        self.sides[0] | self.sides[1]
    }

    /// The squares that a piece with this gait would attack from `from`, by the plain ray walk.
    pub fn reach(&self, from: Square, gait: Gait) -> SquareSet {
        gait.reach(from, &self.cells)
    }

    /// One side's pieces that attack a square, whoever stands on it and whether or not they are
    /// pinned.
    ///
    /// ```
    /// use kouprey::{Board, Color, Square};
    ///
    /// let guards: Vec<Square> = Board::standard().attackers_of(Square::F3, Color::White).collect();
    /// assert_eq!(guards, [Square::G1, Square::E2, Square::G2]);
    /// ```
    #[doc(alias = "attackers", alias = "attacks_to")]
    pub fn attackers_of(&self, square: Square, by: Color) -> SquareSet {
        self.attackers(square, self.occupied()) & self.side(by)
    }

    /// The squares that the piece on a square attacks; none if it is empty.
    pub fn attacks_from(&self, square: Square) -> SquareSet {
        self[square].map_or(SquareSet::EMPTY, |piece| attacks::of(piece, square, self.occupied()))
    }

    pub(super) fn cells(&self) -> &Mailbox {
        &self.cells
    }

    /// Bishops and queens.
    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> SquareSet {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    /// Rooks and queens.
    #[inline(always)]
    pub(crate) fn straight_sliders(&self) -> SquareSet {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    /// Both sides' pieces that attack `square`, if only `occupied` blocked the way.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: SquareSet) -> SquareSet {
        attacks::pawn(Color::White, square) & self.of(Color::Black, Role::Pawn)
            | attacks::pawn(Color::Black, square) & self.of(Color::White, Role::Pawn)
            | attacks::knight(square) & self.role(Role::Knight)
            | attacks::king(square) & self.role(Role::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// The squares that differ between two boards.
    #[inline(always)]
    pub(crate) fn differences(&self, other: &Self) -> SquareSet {
        let sets = self.sides.iter().zip(&other.sides).chain(self.roles.iter().zip(&other.roles));
        sets.fold(SquareSet::EMPTY, |all, (&ours, &theirs)| all | (ours ^ theirs))
    }
}

impl Index<Square> for Board {
    type Output = Option<Piece>;

    #[inline(always)]
    fn index(&self, square: Square) -> &Option<Piece> {
        &self.cells[square.cell()]
    }
}
