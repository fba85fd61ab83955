//! The whole of the rules of movement, on the 0x88 mailbox alone.
//!
//! It walks rays over the real pieces and reads no bitboard or attack table, so it is a second,
//! independent statement of what the generator computes. It judges moves that are typed or given
//! by their squares, and it is the only code that says why a move is illegal.

use super::movement::{E, Gait, Mailbox, W, forward, walk};
use super::{Color, IllegalMove, Move, MoveKind, Piece, Role, Setup, Square, SquareSet, Wing};

/// A position as the referee sees it.
#[derive(Clone, Copy)]
pub struct Referee {
    cells: Mailbox,
    turn: Color,
    /// The rooks that may still castle.
    castling: SquareSet,
    en_passant: Option<Square>,
}

impl From<Setup> for Referee {
    fn from(Setup { board, turn, castling, en_passant, .. }: Setup) -> Self {
        Self { cells: *board.cells(), turn, castling, en_passant }
    }
}

impl Referee {
    /// The move between two squares and the position after it, or the rule that it breaks.
    /// Castling is the king onto its own rook, or two files along from the e-file.
    pub fn judge(
        &self,
        from: Square,
        to: Square,
        promotion: Option<Role>,
    ) -> Result<(Move, Self), IllegalMove> {
        let us = self.turn;
        let piece = self.cells[from.cell()].ok_or(IllegalMove::NoPiece { from })?;
        if piece.color() != us {
            return Err(IllegalMove::NotYours { piece, from });
        }
        let (role, along_home) = (piece.role(), [from.rank(), to.rank()] == [us.rank(0); 2]);
        let is_leap = from.file() == 4 && from.distance(to) == 2;
        if role == Role::King && along_home && (self.castling.contains(to) || is_leap) {
            let castled = self.castle(from, Wing::of(from, to))?;
            return promotion.map_or(Ok(castled), |_| Err(IllegalMove::CannotPromote));
        }

        let (mut next, mut kind) = (self.hand_over(role, from, to), MoveKind::Plain);
        match check_path(&self.cells, from, to) {
            Err(IllegalMove::NothingToCapture { .. }) if self.en_passant == Some(to) => {
                next.cells[Square::at(to.file(), from.rank()).cell()] = None;
                kind = MoveKind::EnPassant;
            }
            verdict => verdict?,
        }
        next.cells[from.cell()] = None;
        next.cells[to.cell()] = Some(piece);
        self.check_king(&next.cells)?;

        match (role == Role::Pawn && to.rank() == us.rank(7), promotion) {
            (true, None | Some(Role::Pawn | Role::King)) => return Err(IllegalMove::MustPromote),
            (false, Some(_)) => return Err(IllegalMove::CannotPromote),
            (true, Some(role)) => {
                next.cells[to.cell()] = Some(Piece::new(us, role));
                kind = MoveKind::Promotion(role);
            }
            (false, None) => {}
        }
        Ok((Move::new(from, to, kind), next))
    }

    /// Castling by the mover's king, which stands on `king`.
    pub fn castle(&self, king: Square, wing: Wing) -> Result<(Move, Self), IllegalMove> {
        let us = self.turn;
        let is_ours = |rook: &Square| rook.rank() == us.rank(0) && Wing::of(king, *rook) == wing;
        let rook = { self.castling }
            .find(is_ours)
            .ok_or(IllegalMove::NoCastlingRight { color: us, wing })?;
        let (king_to, rook_to) = wing.destinations(king.rank());

        // Both are lifted first: in Chess960 either may land where the other stood.
        let mut next = self.hand_over(Role::King, king, rook);
        (next.cells[king.cell()], next.cells[rook.cell()]) = (None, None);
        let crossed = along_rank(king, king_to).chain(along_rank(rook, rook_to));
        let obstacles = crossed.filter(|square| next.cells[square.cell()].is_some());
        if let Some(at) = obstacles.min_by_key(|square| square.distance(king)) {
            return Err(IllegalMove::Blocked { at });
        }
        if attackers(&self.cells, king, !us).next().is_some() {
            return Err(IllegalMove::CastlingInCheck);
        }
        let is_attacked = |&square: &Square| attackers(&next.cells, square, !us).next().is_some();
        if let Some(attacked) = along_rank(king, king_to).chain([king_to]).find(is_attacked) {
            return Err(IllegalMove::CastlingThroughCheck { attacked });
        }
        next.cells[king_to.cell()] = Some(Piece::new(us, Role::King));
        next.cells[rook_to.cell()] = Some(Piece::new(us, Role::Rook));
        Ok((Move::new(king, rook, MoveKind::Castle), next))
    }

    /// The turn and the rights after a move, with the pieces not yet moved.
    fn hand_over(&self, role: Role, from: Square, to: Square) -> Self {
        let keeps_right = |&rook: &Square| {
            rook != from && rook != to && !(role == Role::King && rook.rank() == self.turn.rank(0))
        };
        let is_double_push = role == Role::Pawn && from.distance(to) == 2;
        Self {
            cells: self.cells,
            turn: !self.turn,
            castling: self.castling.filter(keeps_right).collect(),
            en_passant: from.step(forward(self.turn)).filter(|_| is_double_push),
        }
    }

    /// Refuses a placement in which the mover's king is attacked, naming an old checker if one
    /// is left.
    fn check_king(&self, after: &Mailbox) -> Result<(), IllegalMove> {
        let (us, them) = (self.turn, !self.turn);
        let find_king = |cells: &Mailbox| {
            { SquareSet::ALL }
                .find(|square| cells[square.cell()] == Some(Piece::new(us, Role::King)))
        };
        let Some((old_king, king)) = find_king(&self.cells).zip(find_king(after)) else {
            return Ok(());
        };
        let was_checker =
            |square| attackers(&self.cells, old_king, them).any(|(old, _)| old == square);
        match attackers(after, king, them).max_by_key(|&(square, _)| was_checker(square)) {
            Some((attacker, by)) if was_checker(attacker) => {
                Err(IllegalMove::StaysInCheck { king, by, attacker })
            }
            Some((attacker, by)) => Err(IllegalMove::ExposesKing { king, by, attacker }),
            None => Ok(()),
        }
    }
}

/// Whether the piece on `from` can go to `to`, by how it moves and what is in its way.
pub fn check_path(cells: &Mailbox, from: Square, to: Square) -> Result<(), IllegalMove> {
    let piece = cells[from.cell()].ok_or(IllegalMove::NoPiece { from })?;
    let (color, is_pawn, gait) = (piece.color(), piece.role() == Role::Pawn, Gait::of(piece));
    let leads_there =
        |&(step, slides): &(i8, bool)| walk(from, step, slides, &[None; 128]).contains(to);
    let longest_push = if from.rank() == color.rank(1) { 2 } else { 1 };
    let push =
        is_pawn.then_some((forward(color), true)).filter(|_| from.distance(to) <= longest_push);
    let push = push.filter(leads_there);
    let leaps = gait.leaps.iter().map(|&step| (step, false));
    let mut steps = leaps.chain(gait.slides.iter().map(|&step| (step, true)));
    let (step, slides) = push
        .or_else(|| steps.find(leads_there))
        .ok_or(IllegalMove::NotItsMove { role: piece.role(), from, to })?;

    let mut ray = walk(from, step, slides, cells);
    if !ray.contains(to) {
        let at = ray.find(|square| cells[square.cell()].is_some()).unwrap_or(to);
        return Err(IllegalMove::Blocked { at });
    }
    match cells[to.cell()] {
        Some(other) if other.color() == color || push.is_some() => {
            Err(IllegalMove::Blocked { at: to })
        }
        None if is_pawn && push.is_none() => Err(IllegalMove::NothingToCapture { to }),
        _ => Ok(()),
    }
}

/// One side's pieces that attack a square. A piece attacks the squares from which the other
/// side's piece of its role would attack it, so the walks start from the target.
fn attackers(cells: &Mailbox, target: Square, by: Color) -> impl Iterator<Item = (Square, Role)> {
    Role::ALL.into_iter().flat_map(move |role| {
        let seen = Gait::of(Piece::new(!by, role)).reach(target, cells);
        let found = seen.filter(move |square| cells[square.cell()] == Some(Piece::new(by, role)));
        found.map(move |square| (square, role))
    })
}

/// The squares after `from`, up to and including `to`.
fn along_rank(from: Square, to: Square) -> impl Iterator<Item = Square> {
    let step = if to > from { E } else { W };
    let squares = std::iter::successors(from.step(step), move |square| square.step(step));
    squares.take(from.distance(to).into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    /// Every legal move, found by putting each pair of squares to the referee.
    fn moves(referee: &Referee) -> Vec<(Move, Referee)> {
        let is_ours = |from: &Square| {
            referee.cells[from.cell()].is_some_and(|piece| piece.color() == referee.turn)
        };
        let mut found = Vec::new();
        for (from, to) in
            SquareSet::ALL.filter(is_ours).flat_map(|from| SquareSet::ALL.map(move |to| (from, to)))
        {
            match referee.judge(from, to, None) {
                Err(IllegalMove::MustPromote) => {
                    found.extend(
                        Role::ALL.iter().flat_map(|&role| referee.judge(from, to, Some(role))),
                    );
                }
                // Castling has two spellings, and counts once.
                verdict => found.extend(verdict.ok().filter(|(mv, _)| mv.to() == to)),
            }
        }
        found
    }

    /// Goes down the tree by the referee's own making of moves, with the generator beside it.
    fn perft(referee: &Referee, position: &Position, depth: u8) -> u64 {
        let (judged, mut generated) = (moves(referee), position.legal_moves());
        let mut listed: Vec<Move> = judged.iter().map(|(mv, _)| *mv).collect();
        listed.sort_by_key(|mv| mv.bits());
        generated.sort_by_key(|mv| mv.bits());
        assert_eq!(listed, generated.as_slice(), "{}", position.fen());
        assert_eq!(&referee.cells, position.board().cells());
        let count = |(mv, next): &(Move, Referee)| perft(next, &position.after(*mv), depth - 1);
        if depth == 1 { judged.len() as u64 } else { judged.iter().map(count).sum() }
    }

    /// The well-known positions that try castling, en passant, promotion and pins, with their
    /// published counts.
    #[test]
    fn the_referee_and_the_generator_both_get_the_perft_counts() {
        for (fen, shallow, deep) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", (3, 8902), (5, 4_865_609)),
            (
                "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
                (3, 97_862),
                (4, 4_085_603),
            ),
            ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", (4, 43_238), (6, 11_030_083)),
            (
                "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
                (3, 9467),
                (4, 422_333),
            ),
            ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", (3, 62_379), (4, 2_103_487)),
            (
                "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf -",
                (3, 12_189),
                (4, 326_672),
            ),
        ] {
            let position: Position = fen.parse().unwrap();
            assert_eq!(perft(&position.setup().into(), &position, shallow.0), shallow.1, "{fen}");
            assert_eq!(position.perft(deep.0), deep.1, "{fen}");
        }
    }

    #[test]
    fn the_referee_and_the_generator_agree_along_random_games() {
        let mut rng = fastrand::Rng::with_seed(14);
        for _ in 0..100 {
            let mut position = Position::chess960(rng.u32(..));
            let mut referee = Referee::from(position.setup());
            for _ in 0..120 {
                perft(&referee, &position, 1);
                let moves = moves(&referee);
                let special = moves.iter().find(|(mv, _)| mv.kind() != MoveKind::Plain);
                let Some(&(mv, next)) = special.filter(|_| rng.bool()).or(rng.choice(&moves))
                else {
                    break;
                };
                (referee, position) = (next, position.after(mv));
            }
        }
    }
}
