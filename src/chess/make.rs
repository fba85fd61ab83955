//! Making moves. There is no unmaking: a position is small, so callers keep a copy.

use super::position::EnPassant;
use super::{
    Color, Move, MoveKind, Piece, Played, Position, Role, Square, SquareSet, Wing, zobrist,
};

impl Position {
    /// What a move that is known to be legal would do.
    #[inline(always)]
    pub(super) fn changes(&self, mv: Move) -> Played {
        let (piece, from, to) = (self.mover(mv), mv.from(), mv.to());
        let captured = self.board[to].map(|victim| (victim, to));
        let plain = Played { piece, from, to, captured, promotion: None, rook: None };
        match mv.kind() {
            MoveKind::Plain => plain,
            MoveKind::Promotion(role) => Played { promotion: Some(role), ..plain },
            MoveKind::EnPassant => {
                let victim =
                    (Piece::new(!self.turn, Role::Pawn), Square::at(to.file(), from.rank()));
                Played { captured: Some(victim), ..plain }
            }
            MoveKind::Castle => {
                let (king_to, rook_to) = Wing::of(from, to).destinations(from.rank());
                Played { to: king_to, captured: None, rook: Some((to, rook_to)), ..plain }
            }
        }
    }

    /// Makes a move that is known to be legal, and reports which pieces changed.
    #[inline(always)]
    pub(crate) fn make(&mut self, mv: Move) -> Played {
        let played = self.changes(mv);
        self.apply(&played);
        played
    }

    /// Overwrites `next` with the position after a legal move. Reading the move's pieces from the
    /// original is faster than waiting for the copy.
    #[inline(always)]
    pub(crate) fn make_into(&self, mv: Move, next: &mut Self) -> Played {
        let played = self.changes(mv);
        *next = *self;
        next.apply(&played);
        played
    }

    #[inline(always)]
    fn apply(&mut self, played: &Played) {
        let Played { piece, from, to, captured, .. } = *played;
        let us = self.turn;

        // Lift everything first: in Chess960 the king may land where its rook stood.
        self.lift(from, piece);
        if let Some((victim, square)) = captured {
            self.lift(square, victim);
        } else if let Some((rook_from, rook_to)) = played.rook {
            self.lift(rook_from, Piece::new(us, Role::Rook));
            self.put(rook_to, Piece::new(us, Role::Rook));
        }
        self.put(to, played.placed());

        let home =
            if piece.role() == Role::King { SquareSet::rank(us.rank(0)) } else { SquareSet::EMPTY };
        let lost_rights = self.castling & (home | SquareSet::of(from) | SquareSet::of(to));
        self.castling ^= lost_rights;
        self.keys.toggle_rights(lost_rights);

        self.hand_over();
        let by_pawn = piece.role() == Role::Pawn;
        if by_pawn | captured.is_some() {
            self.halfmove_clock = 0;
        }
        if by_pawn & (from.index() ^ to.index() == 16) {
            self.offer_en_passant(Square::at(from.file(), us.rank(2)));
        }
    }

    /// The position after a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.make(mv);
        next
    }

    /// Passes the turn, which the side to move must not do in check.
    #[inline(always)]
    pub(crate) fn pass(&mut self) {
        debug_assert!(!self.in_check());
        self.hand_over();
    }

    /// For records of games, where `None` is a null move.
    #[inline(always)]
    pub(crate) fn make_or_pass(&mut self, mv: Option<Move>) {
        match mv {
            Some(mv) => _ = self.make(mv),
            None => self.pass(),
        }
    }

    /// The key after a move, right for all but the rare ones that change rights or promote. It is
    /// for fetching a table entry while the move is still being made.
    #[inline(always)]
    pub(crate) fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.mover(mv);
        let captured = self.board[mv.to()].map_or(0, |victim| zobrist::piece(victim, mv.to()));
        let moved = zobrist::piece(piece, mv.from()) ^ zobrist::piece(piece, mv.to());
        self.key() ^ zobrist::BLACK_TO_MOVE ^ moved ^ captured
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        if let Some(square) = self.en_passant() {
            self.keys.toggle_rights(SquareSet::of(square));
            self.en_passant = EnPassant::default();
        }
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.move_number = self.move_number.saturating_add(u32::from(self.turn == Color::Black));
        self.turn = !self.turn;
        self.keys.whole ^= zobrist::BLACK_TO_MOVE;
        self.find_checks_and_pins();
    }

    #[inline(always)]
    fn put(&mut self, square: Square, piece: Piece) {
        self.board.put(square, piece);
        self.keys.toggle_piece(square, piece);
    }

    #[inline(always)]
    fn lift(&mut self, square: Square, piece: Piece) {
        self.board.lift(square, piece);
        self.keys.toggle_piece(square, piece);
    }
}
