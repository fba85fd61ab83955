//! The one legal move generator, on bitboards. It hands sets of targets to a [`Sink`], which lists, counts or
//! tests them; a [`Filter`] narrows the work to the moves that the caller wants.

use super::movement::{E, W};
use super::{
    Color, Move, MoveKind, MoveList, Piece, Position, Role, Square, SquareSet, Wing, attacks,
};

/// Which moves to generate.
#[derive(Clone, Copy)]
pub struct Filter {
    pub from: SquareSet,
    /// As [`Move::to`] gives it: the rook's square for castling.
    pub to: SquareSet,
    /// Captures, and promotions to a queen.
    pub noisy: bool,
    /// All the rest.
    pub quiet: bool,
}

impl Filter {
    pub const ALL: Self =
        Self { from: SquareSet::ALL, to: SquareSet::ALL, noisy: true, quiet: true };
    pub const NOISY: Self = Self { quiet: false, ..Self::ALL };
    pub const QUIET: Self = Self { noisy: false, ..Self::ALL };
}

/// Receives legal moves, a set at a time.
pub trait Sink {
    /// Moves of the piece on `from`.
    fn piece(&mut self, from: Square, targets: SquareSet, kind: MoveKind);
    /// Moves of several pawns, each from `travel` dense indexes before its target.
    fn pawns(&mut self, travel: isize, targets: SquareSet, kind: MoveKind);
}

/// Hands each move to a function.
pub struct Each<F>(pub F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: SquareSet, kind: MoveKind) {
        for to in targets {
            self.0(Move::new(from, to, kind));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, travel: isize, targets: SquareSet, kind: MoveKind) {
        for to in targets {
            self.0(Move::new(
                Square::from_index(to.index().wrapping_add_signed(-travel)),
                to,
                kind,
            ));
        }
    }
}

struct Count(usize);

impl Sink for Count {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: SquareSet, _: MoveKind) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn pawns(&mut self, _: isize, targets: SquareSet, _: MoveKind) {
        self.0 += targets.len();
    }
}

impl Position {
    /// Every legal move.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        self.moves_matching(Filter::ALL)
    }

    #[inline(always)]
    pub(crate) fn moves_matching(&self, filter: Filter) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(filter, &mut Each(|mv| moves.push(mv)));
        moves
    }

    /// How many legal moves there are.
    #[inline(always)]
    pub fn count_moves(&self) -> usize {
        self.count_matching(Filter::ALL)
    }

    #[inline(always)]
    pub(crate) fn count_matching(&self, filter: Filter) -> usize {
        let mut count = Count(0);
        self.generate(filter, &mut count);
        count.0
    }

    /// Whether a move, perhaps from another position, is legal in this one.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let filter =
            Filter { from: SquareSet::of(mv.from()), to: SquareSet::of(mv.to()), ..Filter::ALL };
        let mut found = false;
        self.generate(filter, &mut Each(|legal| found |= legal == mv));
        found
    }

    #[inline(always)]
    pub(crate) fn generate(&self, filter: Filter, sink: &mut impl Sink) {
        let (board, king) = (&self.board, self.king(self.turn));
        let (occupied, movers) = (board.occupied(), board.side(self.turn) & filter.from);
        let wanted = filter.to
            & (board.side(!self.turn).only_if(filter.noisy) | (!occupied).only_if(filter.quiet));

        if !self.checkers.has_several() {
            // In check, another piece must take the checker or step in its way.
            let helpful = match self.checkers.first() {
                Some(checker) => self.checkers | attacks::between(king, checker),
                None => SquareSet::ALL,
            };
            // Two copies, so that each shifts its pawns by constants.
            match self.turn {
                Color::White => self.pawn_moves(Color::White, filter, helpful, sink),
                Color::Black => self.pawn_moves(Color::Black, filter, helpful, sink),
            }
            let (targets, free) = (wanted & helpful, movers & !self.pinned);
            for from in free & board.role(Role::Knight) {
                sink.piece(from, attacks::knight(from) & targets, MoveKind::Plain);
            }
            for from in free & board.diagonal_sliders() {
                sink.piece(from, attacks::bishop(from, occupied) & targets, MoveKind::Plain);
            }
            for from in free & board.straight_sliders() {
                sink.piece(from, attacks::rook(from, occupied) & targets, MoveKind::Plain);
            }
            for (from, piece) in board.pieces_on(movers & self.pinned & !board.role(Role::Pawn)) {
                let along_pin = attacks::of(piece, from, occupied) & attacks::ray(king, from);
                sink.piece(from, along_pin & targets, MoveKind::Plain);
            }
        }
        if movers.contains(king) {
            let steps = attacks::king(king) & wanted;
            if !steps.is_empty() {
                let safe = steps & !self.attacked_among(steps, occupied ^ SquareSet::of(king));
                sink.piece(king, safe, MoveKind::Plain);
            }
            if filter.quiet && !self.in_check() {
                for rook in self.castling & board.side(self.turn) & filter.to {
                    if self.castling_obstacles(rook).is_empty()
                        && self.castling_dangers(rook).is_empty()
                    {
                        sink.piece(king, SquareSet::of(rook), MoveKind::Castle);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, us: Color, filter: Filter, helpful: SquareSet, sink: &mut impl Sink) {
        let pawns = self.board.of(us, Role::Pawn) & filter.from;
        if pawns.is_empty() {
            return;
        }
        self.pawn_steps(us, pawns & !self.pinned, filter, filter.to & helpful, sink);
        for from in pawns & self.pinned {
            let along_pin = attacks::ray(self.king(us), from);
            self.pawn_steps(us, SquareSet::of(from), filter, filter.to & helpful & along_pin, sink);
        }
        if let Some(to) = self.en_passant().filter(|&to| filter.noisy && filter.to.contains(to)) {
            for from in self.en_passant_capturers(to) & pawns {
                sink.piece(from, SquareSet::of(to), MoveKind::EnPassant);
            }
        }
    }

    /// Pushes, captures and promotions of `pawns` that end in `allowed`.
    #[inline(always)]
    fn pawn_steps(
        &self,
        us: Color,
        pawns: SquareSet,
        filter: Filter,
        allowed: SquareSet,
        sink: &mut impl Sink,
    ) {
        let (empty, last_rank) = (!self.board.occupied(), SquareSet::rank(us.rank(7)));
        let ahead = 8 * us.sign() as isize;
        let pushes = pawns.advanced(us, 0) & empty;
        let prey = (self.board.side(!us) & allowed).only_if(filter.noisy);
        let (west, east) = (pawns.advanced(us, W) & prey, pawns.advanced(us, E) & prey);

        sink.pawns(ahead - 1, west & !last_rank, MoveKind::Plain);
        sink.pawns(ahead + 1, east & !last_rank, MoveKind::Plain);
        if filter.quiet {
            let doubles = (pushes & SquareSet::rank(us.rank(2))).advanced(us, 0) & empty;
            sink.pawns(ahead, pushes & allowed & !last_rank, MoveKind::Plain);
            sink.pawns(2 * ahead, doubles & allowed, MoveKind::Plain);
        }
        if (pushes | west | east).meets(last_rank) {
            for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                let kind = MoveKind::Promotion(role);
                let wanted = if role == Role::Queen { filter.noisy } else { filter.quiet };
                sink.pawns(ahead - 1, west & last_rank, kind);
                sink.pawns(ahead + 1, east & last_rank, kind);
                sink.pawns(ahead, (pushes & allowed & last_rank).only_if(wanted), kind);
            }
        }
    }

    /// The pawns that can legally take en passant on `to`. Two pawns leave their squares at once,
    /// so the test for pins does not do, and the king's safety is worked out afresh.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, to: Square) -> SquareSet {
        let (board, us) = (&self.board, self.turn);
        let victim = SquareSet::of(to).advanced(!us, 0);
        let mut capturers = attacks::pawn(!us, to) & board.of(us, Role::Pawn);
        for from in capturers {
            let occupied = board.occupied() ^ SquareSet::of(from) ^ SquareSet::of(to) ^ victim;
            if board.attackers(self.king(us), occupied).meets(board.side(!us) & !victim) {
                capturers ^= SquareSet::of(from);
            }
        }
        capturers
    }

    /// The other pieces in the way of the king and `rook`.
    #[inline(always)]
    fn castling_obstacles(&self, rook: Square) -> SquareSet {
        let king = self.king(self.turn);
        let (king_to, rook_to) = Wing::of(king, rook).destinations(king.rank());
        let others = self.board.occupied() ^ SquareSet::of(king) ^ SquareSet::of(rook);
        (path(king, king_to) | path(rook, rook_to)) & others
    }

    /// The attacked squares on the king's way. The rook is lifted, for it may be a shield.
    #[inline(always)]
    fn castling_dangers(&self, rook: Square) -> SquareSet {
        let king = self.king(self.turn);
        let (king_to, _) = Wing::of(king, rook).destinations(king.rank());
        self.attacked_among(path(king, king_to), self.board.occupied() ^ SquareSet::of(rook))
    }

    /// The squares of `zone` that the opponent attacks. Sliders that do not even point at the
    /// zone cost no look-up.
    #[inline(always)]
    fn attacked_among(&self, zone: SquareSet, occupied: SquareSet) -> SquareSet {
        let (board, them) = (&self.board, !self.turn);
        let mut attacked =
            attacks::pawns(them, board.of(them, Role::Pawn)) | attacks::king(self.king(them));
        for from in board.of(them, Role::Knight) {
            attacked |= attacks::knight(from);
        }
        for from in board.diagonal_sliders() & board.side(them) {
            if attacks::unblocked(Piece::WhiteBishop, from).meets(zone) {
                attacked |= attacks::bishop(from, occupied);
            }
        }
        for from in board.straight_sliders() & board.side(them) {
            if attacks::unblocked(Piece::WhiteRook, from).meets(zone) {
                attacked |= attacks::rook(from, occupied);
            }
        }
        attacked & zone
    }
}

/// The squares after `from`, up to and including `to`.
#[inline(always)]
fn path(from: Square, to: Square) -> SquareSet {
    attacks::between(from, to) | SquareSet::of(to)
}
