//! Why a move cannot be played. This runs only after the generator has refused a move, and reads
//! the same table of steps.

use super::movement::{Gait, forward};
use super::{Board, Color, Move, Piece, Played, Position, Role, Square, SquareSet, Wing, attacks};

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
        let piece = self[from].ok_or(IllegalMove::NoPiece { from })?;
        let (color, is_pawn) = (piece.color(), piece.role() == Role::Pawn);
        let attacks_it = Self::empty().reach(from, Gait::of(piece)).contains(to);
        let ahead = from.step(forward(color));
        let two_ahead = ahead
            .filter(|_| from.rank() == color.rank(1))
            .and_then(|square| square.step(forward(color)));
        let pushes = is_pawn && [ahead, two_ahead].contains(&Some(to));
        if !attacks_it && !pushes {
            return Err(IllegalMove::NotItsMove { role: piece.role(), from, to });
        }
        let end = SquareSet::of(to) & if pushes { self.occupied() } else { self.side(color) };
        let in_the_way = attacks::between(from, to) & self.occupied() | end;
        match in_the_way.min_by_key(|square| square.distance(from)) {
            Some(at) => Err(IllegalMove::Blocked { at }),
            None if is_pawn && !pushes && self[to].is_none() => {
                Err(IllegalMove::NothingToCapture { to })
            }
            None => Ok(()),
        }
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

    pub(crate) fn require_legal(&self, mv: Move) -> Result<(), IllegalMove> {
        if self.is_legal(mv) {
            Ok(())
        } else {
            Err(self.objection(mv.from(), mv.to(), mv.promotion()))
        }
    }

    /// What is wrong with a move that the generator does not have.
    #[cold]
    pub(crate) fn objection(
        &self,
        from: Square,
        to: Square,
        promotion: Option<Role>,
    ) -> IllegalMove {
        let (us, mut board) = (self.turn, self.board);
        let Some(piece) = board[from] else { return IllegalMove::NoPiece { from } };
        if piece.color() != us {
            return IllegalMove::NotYours { piece, from };
        }
        let along_home =
            piece.role() == Role::King && from.rank() == us.rank(0) && to.rank() == us.rank(0);
        if along_home && (self.castling.contains(to) || from.file() == 4 && from.distance(to) == 2)
        {
            return self.castling_objection(Wing::of(from, to));
        }
        // A pawn that could take en passant but for its king is told so. The square is not
        // recorded then, so the test is whether the capture fails however the pawn got there.
        if piece.role() == Role::Pawn
            && attacks::pawn(us, from).contains(to)
            && self.was_passed_over(to)
        {
            let victim = Square::at(to.file(), from.rank());
            if !self.en_passant_capturers(to).contains(from) && self.halfmove_clock == 0
                || self.en_passant() == Some(to)
            {
                board.remove(victim);
                board.put(to, Piece::new(!us, Role::Pawn));
            }
        }
        if let Err(objection) = board.make_move(from, to) {
            return objection;
        }
        let king = if piece.role() == Role::King { to } else { self.king(us) };
        let attackers = board.attackers(king, board.occupied()) & board.side(!us);
        let worst =
            board.pieces_on(attackers).max_by_key(|&(square, _)| self.checkers.contains(square));
        let promotes = piece.role() == Role::Pawn && to.rank() == us.rank(7);
        match (worst.map(|(square, piece)| (square, piece.role())), promotion) {
            (Some((attacker, by)), _) if self.checkers.contains(attacker) => {
                IllegalMove::StaysInCheck { king, by, attacker }
            }
            (Some((attacker, by)), _) => IllegalMove::ExposesKing { king, by, attacker },
            (None, None | Some(Role::Pawn | Role::King)) if promotes => IllegalMove::MustPromote,
            (None, Some(_)) if !promotes => IllegalMove::CannotPromote,
            (None, _) => IllegalMove::OtherPosition,
        }
    }

    #[cold]
    pub(crate) fn castling_objection(&self, wing: Wing) -> IllegalMove {
        let king = self.king(self.turn);
        let nearest = |squares: SquareSet| squares.min_by_key(|square| square.distance(king));
        let Some(rook) = self.castling_rook(self.turn, wing) else {
            return IllegalMove::NoCastlingRight { color: self.turn, wing };
        };
        match (nearest(self.castling_obstacles(rook)), nearest(self.castling_dangers(rook))) {
            (Some(at), _) => IllegalMove::Blocked { at },
            _ if self.in_check() => IllegalMove::CastlingInCheck,
            (_, Some(attacked)) => IllegalMove::CastlingThroughCheck { attacked },
            _ => IllegalMove::OtherPosition,
        }
    }
}
