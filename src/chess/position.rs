//! A legal position, and the one gate that leads to it.

use std::sync::LazyLock;

use super::zobrist::{self, Keys};
use super::{Board, Color, Move, MoveKind, Piece, Role, Square, SquareSet, Wing, attacks};

/// Which starting placements may castle, and so how castling is read and written.
///
/// ```
/// use kouprey::{Position, Variant};
///
/// assert_eq!(Position::standard().variant(), Variant::Standard);
/// assert_eq!(Position::chess960(0).variant(), Variant::Chess960);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// Kings castle from the e-file, with the corner rooks.
    #[default]
    Standard,
    /// Kings and rooks castle from anywhere on the back rank; the sides need not match.
    Chess960,
}

/// The facts of a position before they are checked.
///
/// ```
/// use kouprey::{Board, Color, Piece, Position, Setup};
///
/// let mut board = Board::empty();
/// board.place("a1".parse()?, Piece::WhiteKing)?;
/// board.place("h8".parse()?, Piece::BlackKing)?;
/// let position = Position::new(Setup::new(board, Color::Black))?;
/// assert_eq!(position.legal_moves().len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    /// Where the pieces stand.
    pub board: Board,
    /// Who is to move.
    pub turn: Color,
    /// The rooks that may still castle.
    pub castling: SquareSet,
    /// The square that a pawn has just passed over.
    pub en_passant: Option<Square>,
    /// Half-moves since the last capture or pawn move.
    pub halfmove_clock: u32,
    /// The number of the move to be played, from 1.
    pub move_number: u32,
}

impl Setup {
    /// A placement with no rights, at move 1.
    pub fn new(board: Board, turn: Color) -> Self {
        let castling = SquareSet::EMPTY;
        Self { board, turn, castling, en_passant: None, halfmove_clock: 0, move_number: 1 }
    }
}

/// Why a [`Setup`] cannot be played from.
///
/// ```
/// use kouprey::{Board, Color, Position, Setup};
///
/// let error = Position::new(Setup::new(Board::empty(), Color::White)).unwrap_err();
/// assert_eq!(error.to_string(), "the white king is missing");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// This side has no king.
    #[error("the {} king is missing", .0.adjective())]
    MissingKing(Color),
    /// This side has several.
    #[error("{0} has more than one king")]
    SeveralKings(Color),
    /// A pawn stands on the first or last rank.
    #[error("a pawn cannot stand on {0}")]
    PawnOnBackRank(Square),
    /// This side's king could be captured.
    #[error("{0} is in check but it is not {0}'s move")]
    OpponentInCheck(Color),
}

/// A board with its turn, rights and counters, from which chess can be played.
///
/// Material need not be reachable from the start: thirty queens are fine.
///
/// ```
/// use kouprey::{Color, Position};
///
/// let mut position = Position::standard();
/// position.play(position.parse_move("e4")?)?;
/// assert_eq!(position.turn(), Color::Black);
/// assert_eq!(position.fen(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Position {
    pub(super) board: Board,
    pub(super) keys: Keys,
    pub(super) castling: SquareSet,
    /// The pieces that give check.
    pub(super) checkers: SquareSet,
    /// The mover's pieces that stand alone between their king and an enemy slider.
    pub(super) pinned: SquareSet,
    pub(super) move_number: u32,
    pub(super) halfmove_clock: u16,
    /// Set only when the capture is legal, so that equal positions have equal keys.
    pub(super) en_passant: EnPassant,
    pub(super) turn: Color,
}

/// An `Option<Square>` in one byte, which keeps a position to four cache lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct EnPassant(u8);

impl Position {
    /// Checks a set-up. Rights that cannot be used (castling without its king or rook, en passant
    /// without a legal capture) are dropped, because other programs write them all the time.
    pub fn new(setup: Setup) -> Result<Self, SetupError> {
        let Setup { board, turn, .. } = setup;
        for color in Color::ALL {
            match board.of(color, Role::King).len() {
                0 => return Err(SetupError::MissingKing(color)),
                1 => {}
                _ => return Err(SetupError::SeveralKings(color)),
            }
        }
        if let Some(square) = (board.role(Role::Pawn) & SquareSet::BACK_RANKS).first() {
            return Err(SetupError::PawnOnBackRank(square));
        }
        let position = Self::from_valid(setup);
        if board.attackers(position.king(!turn), board.occupied()).meets(board.side(turn)) {
            return Err(SetupError::OpponentInCheck(!turn));
        }
        Ok(position)
    }

    fn from_valid(setup: Setup) -> Self {
        let mut position = Self {
            board: setup.board,
            keys: Keys::default(),
            castling: SquareSet::EMPTY,
            checkers: SquareSet::EMPTY,
            pinned: SquareSet::EMPTY,
            move_number: setup.move_number.max(1),
            halfmove_clock: setup.halfmove_clock.try_into().unwrap_or(u16::MAX),
            en_passant: EnPassant::default(),
            turn: setup.turn,
        };
        for (square, piece) in setup.board.pieces_on(setup.board.occupied()) {
            position.keys.toggle_piece(square, piece);
        }
        if setup.turn == Color::Black {
            position.keys.whole ^= zobrist::BLACK_TO_MOVE;
        }
        for color in Color::ALL {
            let (king, home) = (position.king(color), SquareSet::rank(color.rank(0)));
            for rook in setup.castling & setup.board.of(color, Role::Rook) & home {
                if home.contains(king)
                    && position.castling_rook(color, Wing::of(king, rook)).is_none()
                {
                    position.castling |= SquareSet::of(rook);
                }
            }
        }
        position.keys.toggle_rights(position.castling);
        position.find_checks_and_pins();
        if let Some(square) = setup.en_passant.filter(|&square| position.was_passed_over(square)) {
            position.offer_en_passant(square);
        }
        position
    }

    /// Whether the opponent's last move can have been a double push over `square`.
    pub(super) fn was_passed_over(&self, square: Square) -> bool {
        let (passed, board) = (SquareSet::of(square), &self.board);
        square.rank() == self.turn.rank(5)
            && passed.advanced(!self.turn, 0).meets(board.of(!self.turn, Role::Pawn))
            && !(passed | passed.advanced(self.turn, 0)).meets(board.occupied())
    }

    /// The usual starting position.
    pub fn standard() -> Self {
        static STANDARD: LazyLock<Position> =
            LazyLock::new(|| Position::starting_from(Board::standard()));
        *STANDARD
    }

    /// The Chess960 start with this Scharnagl number, taken modulo 960; 518 is the usual one.
    pub fn chess960(number: u32) -> Self {
        const KNIGHTS: [(usize, usize); 10] =
            [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];
        let number = number as usize % 960;
        let (first, second) = KNIGHTS[number / 96];
        let mut rank = vec![Role::Rook, Role::King, Role::Rook];
        rank.insert(first, Role::Knight);
        rank.insert(second, Role::Knight);
        rank.insert(number / 16 % 6, Role::Queen);
        let (light, dark) = (number % 4 * 2 + 1, number / 4 % 4 * 2);
        rank.insert(light.min(dark), Role::Bishop);
        rank.insert(light.max(dark), Role::Bishop);
        Self::starting_from(Board::with_back_rank(std::array::from_fn(|file| rank[file])))
    }

    fn starting_from(board: Board) -> Self {
        Self::from_valid(Setup {
            castling: board.role(Role::Rook),
            ..Setup::new(board, Color::White)
        })
    }

    /// The facts of this position, to be changed and checked again.
    pub fn setup(&self) -> Setup {
        Setup {
            board: self.board,
            turn: self.turn,
            castling: self.castling,
            en_passant: self.en_passant(),
            halfmove_clock: self.halfmove_clock(),
            move_number: self.move_number,
        }
    }

    /// Where the pieces stand.
    #[inline(always)]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Who is to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// Where a side's king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.board.of(color, Role::King).0.trailing_zeros() as usize)
    }

    /// The rooks that may still castle.
    #[inline(always)]
    pub fn castling(&self) -> SquareSet {
        self.castling
    }

    /// The rook with which a side may still castle on a wing.
    pub fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        (self.castling & self.board.side(color))
            .find(|&rook| Wing::of(self.king(color), rook) == wing)
    }

    /// `Chess960` if some castling right could not exist in standard chess.
    pub fn variant(&self) -> Variant {
        let usual = |(rook, piece): (Square, Piece)| {
            matches!(rook.file(), 0 | 7) && self.king(piece.color()).file() == 4
        };
        if self.board.pieces_on(self.castling).all(usual) {
            Variant::Standard
        } else {
            Variant::Chess960
        }
    }

    /// The square on which a pawn can legally capture en passant.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        (self.en_passant.0 != 0).then(|| Square::from_index(self.en_passant.0.into()))
    }

    /// Half-moves since the last capture or pawn move. It stops counting at 65,535.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock.into()
    }

    /// The number of the move to be played, from 1.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// A hash of all that the repetition rule compares.
    #[doc(alias = "zobrist")]
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.keys.whole
    }

    #[inline(always)]
    pub(crate) fn keys(&self) -> &Keys {
        &self.keys
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        !self.checkers.is_empty()
    }

    /// The pieces that give check.
    pub fn checkers(&self) -> SquareSet {
        self.checkers
    }

    /// The mover's pieces that are pinned to their king.
    #[inline(always)]
    pub fn pinned(&self) -> SquareSet {
        self.pinned
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    /// Whether no series of legal moves could mate, judging by material alone: bare kings, one
    /// knight, or bishops that all stand on one colour.
    #[doc(alias = "insufficient_material")]
    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        let board = &self.board;
        let (knights, bishops) = (board.role(Role::Knight), board.role(Role::Bishop));
        let one_shade = !bishops.meets(SquareSet::LIGHT) || !bishops.meets(!SquareSet::LIGHT);
        (board.role(Role::Pawn) | board.straight_sliders()).is_empty()
            && (!(knights | bishops).has_several() || knights.is_empty() && one_shade)
    }

    /// Whether a side has anything but its king and pawns.
    #[inline(always)]
    pub(crate) fn has_pieces(&self, color: Color) -> bool {
        (self.board.side(color) & !self.board.role(Role::Pawn)).has_several()
    }

    /// The piece that makes a legal move.
    #[inline(always)]
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        self.board[mv.from()].unwrap_or(Piece::WhitePawn)
    }

    /// What a move that is known to be legal would capture.
    #[inline(always)]
    pub(crate) fn captured_role(&self, mv: Move) -> Option<Role> {
        match mv.kind() {
            MoveKind::Castle => None,
            MoveKind::EnPassant => Some(Role::Pawn),
            _ => self.board[mv.to()].map(Piece::role),
        }
    }

    /// Whether a legal move captures or makes a queen.
    #[inline(always)]
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        self.captured_role(mv).is_some() || mv.promotion() == Some(Role::Queen)
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (board, king) = (&self.board, self.king(self.turn));
        let (theirs, occupied) = (board.side(!self.turn), board.occupied());
        let mut checkers = attacks::pawn(self.turn, king) & board.role(Role::Pawn)
            | attacks::knight(king) & board.role(Role::Knight);
        let mut pinned = SquareSet::EMPTY;
        let aimed = attacks::unblocked(Piece::WhiteBishop, king) & board.diagonal_sliders()
            | attacks::unblocked(Piece::WhiteRook, king) & board.straight_sliders();
        for slider in aimed & theirs {
            let shields = attacks::between(king, slider) & occupied;
            if shields.is_empty() {
                checkers |= SquareSet::of(slider);
            } else if !shields.has_several() {
                pinned |= shields;
            }
        }
        (self.checkers, self.pinned) = (checkers & theirs, pinned & !theirs);
    }

    /// Records that a pawn has passed over `square`, if it can legally be taken there.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        if !self.en_passant_capturers(square).is_empty() {
            self.en_passant = EnPassant(square.index() as u8);
            self.keys.toggle_rights(SquareSet::of(square));
        }
    }
}
