//! What a move changes on the board when it costs no material.

use crate::chess::{Board, Color, Position, Role, Square, SquareSet, attacks};
use crate::review::material::{counted, named};

/// The position before the move, and the calm ends of its refutation and of the better line.
pub struct Ends<'a> {
    pub start: &'a Position,
    /// A move or two into the refutation.
    pub soon: &'a Position,
    pub played: &'a Position,
    pub better: &'a Position,
}

impl Ends<'_> {
    /// A drawback that the mover has after the refutation, but neither had before nor has after
    /// the better line.
    pub fn drawback(&self) -> Option<String> {
        let finders = [
            Self::pawn_ending,
            Self::king_shelter,
            Self::passed_pawn,
            Self::castling,
            Self::piece_shut_in,
        ];
        finders.iter().find_map(|find| find(self))
    }

    fn mover(&self) -> Color {
        self.start.turn()
    }

    fn is_new(&self, holds: impl Fn(&Position) -> bool) -> bool {
        holds(self.played) && !holds(self.start) && !holds(self.better)
    }

    /// The same, and from early on. What comes later is more the doing of later moves.
    fn is_caused(&self, holds: impl Fn(&Position) -> bool) -> bool {
        holds(self.soon) && self.is_new(holds)
    }

    pub fn pawn_ending(&self) -> Option<String> {
        let has_only_pawns = |it: &Position| Color::ALL.iter().all(|&side| !it.has_pieces(side));
        self.is_new(has_only_pawns).then(|| "trades into a pawn ending".into())
    }

    pub fn bishop_pair(&self) -> Option<String> {
        let bishops = |position: &Position, side| position.board().of(side, Role::Bishop).len();
        let mover = self.mover();
        (self.is_caused(|position| bishops(position, mover) < 2)
            && bishops(self.played, !mover) >= 2)
            .then(|| format!("leaves only {} with the bishop pair", !mover))
    }

    fn king_shelter(&self) -> Option<String> {
        let (mover, board) = (self.mover(), self.played.board());
        let pawns = shelter(self.played, mover);
        let is_weaker = self.is_caused(|position| shelter(position, mover) <= pawns);
        let may_castle = self.played.castling().meets(SquareSet::rank(mover.rank(0)));
        let is_at_risk = !board.of(!mover, Role::Queen).is_empty() && !may_castle;
        (is_weaker && pawns <= 1 && is_at_risk).then(|| {
            let pawns = if pawns == 1 { "one pawn".into() } else { counted(pawns, Role::Pawn) };
            format!("leaves the king on {} with {pawns} for shelter", self.played.king(mover))
        })
    }

    fn passed_pawn(&self) -> Option<String> {
        let opponent = !self.mover();
        let passed = |position: &Position| passed_pawns(position.board(), opponent);
        let on_its_file = |pawn: Square| SquareSet::file(pawn.file());
        let pawn = passed(self.played)
            .filter(|pawn| pawn.seen_by(opponent).rank() >= 4)
            .find(|&pawn| self.is_new(|position| passed(position).meets(on_its_file(pawn))))?;
        self.is_new(|position| passed(position).len() >= passed(self.played).len())
            .then(|| format!("gives {opponent} a passed pawn on {pawn}"))
    }

    fn castling(&self) -> Option<String> {
        let (mover, king) = (self.mover(), self.played.king(self.mover()));
        let home = SquareSet::rank(mover.rank(0));
        let is_stuck = |position: &Position| {
            !position.castling().meets(home) && (3..=5).contains(&position.king(mover).file())
        };
        let is_at_risk = !self.played.board().of(!mover, Role::Queen).is_empty();
        (self.start.castling().meets(home) && self.is_caused(is_stuck) && is_at_risk)
            .then(|| format!("leaves the king on {king}, unable to castle"))
    }

    fn piece_shut_in(&self) -> Option<String> {
        let shut_in = |position: &Position, role| {
            let board = position.board();
            board.of(self.mover(), role).find(|&square| is_shut_in(board, square, self.mover()))
        };
        [Role::Bishop, Role::Knight].into_iter().find_map(|role| {
            let square = shut_in(self.played, role)?;
            self.is_caused(|position| shut_in(position, role).is_some())
                .then(|| format!("leaves {} shut in", named(self.played.board(), square)))
        })
    }
}

/// A side's pawns on the king's file and the next ones, up to two ranks in front of it.
fn shelter(position: &Position, side: Color) -> usize {
    let king = position.king(side);
    let covers = |pawn: &Square| {
        let ahead = (i32::from(pawn.rank()) - i32::from(king.rank())) * side.sign();
        pawn.file().abs_diff(king.file()) <= 1 && (0..=2).contains(&ahead)
    };
    position.board().of(side, Role::Pawn).filter(covers).count()
}

fn passed_pawns(board: &Board, side: Color) -> SquareSet {
    let stops = |pawn: Square, enemy: Square| {
        enemy.file().abs_diff(pawn.file()) <= 1
            && enemy.seen_by(side).rank() > pawn.seen_by(side).rank()
    };
    let is_passed = |&pawn: &Square| !board.of(!side, Role::Pawn).any(|enemy| stops(pawn, enemy));
    board.of(side, Role::Pawn).filter(is_passed).collect()
}

/// Whether each square that a piece reaches holds one of its own pawns or is guarded by an enemy
/// pawn. Its other pieces can step aside, so they do not count.
fn is_shut_in(board: &Board, square: Square, side: Color) -> bool {
    let guarded = attacks::pawns(!side, board.of(!side, Role::Pawn));
    let has_left_home = square.rank() != side.rank(0);
    has_left_home
        && (board.attacks_from(square) & !board.of(side, Role::Pawn) & !guarded).is_empty()
}
