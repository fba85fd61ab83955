//! Why a move cannot be played, and the checked ways to play one. The reasons come from the
//! [`Referee`].

use super::referee::{Referee, check_path};
use super::{Board, Color, Move, Piece, Played, Position, Role, Setup, Square, Wing};

/// The rule that a move breaks.
///
/// ```
/// use kouprey::{IllegalMove, MoveError, Position};
///
/// let error = Position::standard().parse_move("f1c4").unwrap_err();
/// assert_eq!(error, MoveError::Illegal(IllegalMove::Blocked { at: "e2".parse()? }));
/// assert_eq!(error.to_string(), "the way is blocked at e2");
/// # Ok::<(), kouprey::SquareError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("there is no piece on {from}")]
    NoPiece { from: Square },
    #[error("the {piece} on {from} is not your piece")]
    NotYours { piece: Piece, from: Square },
    #[error("a {role} does not move from {from} to {to}")]
    NotItsMove { role: Role, from: Square, to: Square },
    #[error("a pawn moves diagonally only to capture, and there is nothing to take on {to}")]
    NothingToCapture { to: Square },
    #[error("the way is blocked at {at}")]
    Blocked { at: Square },
    #[error("the king on {king} would be in check from the {by} on {attacker}")]
    ExposesKing { king: Square, by: Role, attacker: Square },
    #[error("the king on {king} must escape check from the {by} on {attacker}")]
    StaysInCheck { king: Square, by: Role, attacker: Square },
    #[error("{color} has no right to castle {}", if *.wing == Wing::King { "kingside" } else { "queenside" })]
    NoCastlingRight { color: Color, wing: Wing },
    #[error("a king cannot castle out of check")]
    CastlingInCheck,
    #[error("a king cannot castle through or into check, and {attacked} is attacked")]
    CastlingThroughCheck { attacked: Square },
    #[error("a pawn on the last rank must become a queen, rook, bishop or knight")]
    MustPromote,
    #[error("only a pawn that reaches the last rank can promote")]
    CannotPromote,
    #[error("a side in check cannot pass")]
    PassInCheck,
    #[error("the move was made for another position")]
    OtherPosition,
}

impl Board {
    /// Whether the piece on `from` can go to `to`, by how it moves and what is in its way. A board
    /// has no turn and no past, so check, castling and en passant do not come into it.
    pub fn check_move(&self, from: Square, to: Square) -> Result<(), IllegalMove> {
        check_path(self.cells(), from, to)
    }

    /// Makes a move that [`Board::check_move`] allows, removing any piece that it captures. A pawn
    /// stays a pawn.
    pub fn make_move(&mut self, from: Square, to: Square) -> Result<Played, IllegalMove> {
        self.check_move(from, to)?;
        let piece = self.remove(from).ok_or(IllegalMove::NoPiece { from })?;
        let captured = self.remove(to).map(|victim| (victim, to));
        self.put(to, piece);
        Ok(Played { piece, from, to, captured, promotion: None, rook: None })
    }
}

impl Position {
    /// Plays a move, if it is legal here.
    pub fn play(&mut self, mv: Move) -> Result<Played, IllegalMove> {
        self.require_legal(mv)?;
        Ok(self.make(mv))
    }

    /// What a move would do, if it is legal here.
    pub fn describe(&self, mv: Move) -> Result<Played, IllegalMove> {
        self.require_legal(mv).map(|()| self.changes(mv))
    }

    /// What a move would capture. An illegal move captures nothing.
    pub fn victim(&self, mv: Move) -> Option<Role> {
        self.is_legal(mv).then(|| self.captured_role(mv))?
    }

    /// The legal move between two squares. Castling may be given in either spelling.
    pub fn find_move(
        &self,
        from: Square,
        to: Square,
        promotion: Option<Role>,
    ) -> Result<Move, IllegalMove> {
        let judge =
            |setup: Setup| Referee::from(setup).judge(from, to, promotion).map(|(mv, _)| mv);
        match judge(self.setup()) {
            // A position forgets an en passant square that is of no use. If the capture would fail
            // even had the pawn just passed, that is the better reason.
            Err(plain @ IllegalMove::NothingToCapture { .. })
                if self.halfmove_clock == 0 && self.was_passed_over(to) =>
            {
                Err(judge(Setup { en_passant: Some(to), ..self.setup() }).err().unwrap_or(plain))
            }
            verdict => verdict,
        }
    }

    pub(crate) fn judge_castling(&self, wing: Wing) -> Result<Move, IllegalMove> {
        Referee::from(self.setup()).castle(self.king(self.turn), wing).map(|(mv, _)| mv)
    }

    /// Puts a move to the referee, and says what it would do.
    pub(crate) fn referee(&self, mv: Move) -> Result<Played, IllegalMove> {
        let judged = self.find_move(mv.from(), mv.to(), mv.promotion())?;
        if judged == mv { Ok(self.changes(mv)) } else { Err(IllegalMove::OtherPosition) }
    }

    /// The generator answers first, since it is the faster.
    pub(crate) fn require_legal(&self, mv: Move) -> Result<(), IllegalMove> {
        if self.is_legal(mv) { Ok(()) } else { self.referee(mv).map(drop) }
    }

    pub(crate) fn require_pass(&self) -> Result<(), IllegalMove> {
        if self.in_check() { Err(IllegalMove::PassInCheck) } else { Ok(()) }
    }
}
