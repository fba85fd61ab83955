//! The past of a position, as far as the repetition rule cares.

use crate::chess::{IllegalMove, Move, Position, Role, SquareSet, attacks, zobrist};

/// Half-moves without a capture or pawn move after which a draw can be claimed.
pub(crate) const FIFTY_MOVES: u32 = 100;
/// Those after which the game is drawn with no claim.
pub(crate) const SEVENTY_FIVE_MOVES: u32 = 150;

#[derive(Clone, Copy, Debug)]
struct Footprint {
    key: u64,
    occupied: SquareSet,
}

/// The repetition stack: the positions before the current one, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trail(Vec<Footprint>);

impl Trail {
    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        self.0.push(Footprint { key: position.key(), occupied: position.board().occupied() });
    }

    /// Records a pass. Nothing before it can be repeated by real moves.
    #[inline(always)]
    pub fn push_barrier(&mut self) {
        self.0.push(Footprint { key: 0, occupied: SquareSet::EMPTY });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// Records a step of a game, by a move or else a pass, and forgets what cannot come again.
    #[inline(always)]
    pub fn follow(&mut self, before: &Position, after: &Position, by_move: bool) {
        if by_move && after.halfmove_clock() > 0 {
            self.push(before);
        } else {
            self.0.clear();
        }
    }

    /// How often `position` has stood, counting now.
    pub fn occurrences(&self, position: &Position) -> usize {
        1 + self.recent(position).filter(|(_, past)| past.key == position.key()).count()
    }

    /// The positions that could come again, latest first, with how many half-moves ago each was.
    /// The seventy-five-move rule ends a game before anything older could matter.
    #[inline(always)]
    fn recent(&self, position: &Position) -> impl Iterator<Item = (usize, &Footprint)> {
        let reversible = position.halfmove_clock().min(SEVENTY_FIVE_MOVES) as usize;
        (1..).zip(self.0.iter().rev().take(reversible).take_while(|past| !past.occupied.is_empty()))
    }

    /// Whether a search may score `position`, `ply` half-moves below its root, as a draw. One
    /// recurrence inside the search is enough, since what could be forced once can be forced
    /// again; a position from the game must already have stood twice.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position, ply: usize) -> bool {
        let mut seen = false;
        for (ago, past) in self.recent(position) {
            if past.key == position.key() {
                if ago < ply || seen {
                    return true;
                }
                seen = true;
            }
        }
        position.is_dead() || position.halfmove_clock() >= FIFTY_MOVES && !position.is_checkmate()
    }

    /// Whether the side to move can return, in one move, to a position inside the search.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let (board, occupied) = (position.board(), position.board().occupied());
        for (ago, past) in self.recent(position).take(ply.saturating_sub(1)) {
            let (left, entered) = (occupied & !past.occupied, past.occupied & !occupied);
            if ago % 2 == 1
                && !left.has_several()
                && let (Some(from), Some(to)) = (left.first(), entered.first())
                && let Some(piece) = board[from]
                && position.key() ^ past.key
                    == zobrist::BLACK_TO_MOVE
                        ^ zobrist::piece(piece, from)
                        ^ zobrist::piece(piece, to)
                && piece.color() == position.turn()
                && piece.role() != Role::Pawn
                && attacks::of(piece, from, occupied).contains(to)
            {
                return true;
            }
        }
        false
    }
}

/// A position with as much of its past as the draw rules need: what a search starts from.
///
/// ```
/// use kouprey::{History, Position};
///
/// let mut history = History::from(Position::standard());
/// for text in ["Nf3", "Nf6", "Ng1", "Ng8"] {
///     history.play(history.position().parse_move(text)?)?;
/// }
/// assert_eq!(history.occurrences(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct History {
    position: Position,
    pub(crate) trail: Trail,
}

impl From<Position> for History {
    fn from(position: Position) -> Self {
        Self { position, trail: Trail::default() }
    }
}

impl History {
    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a move, if it is legal here.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.position.require_legal(mv).map(|()| self.make(mv))
    }

    /// Makes a move that is known to be legal.
    pub(crate) fn make(&mut self, mv: Move) {
        self.follow(&self.position.after(mv), true);
    }

    /// Passes the turn, as analysis sometimes does.
    pub fn pass(&mut self) -> Result<(), IllegalMove> {
        self.position.require_pass()?;
        let mut next = self.position;
        next.pass();
        self.follow(&next, false);
        Ok(())
    }

    /// Goes on to the position after a move, or after a pass.
    #[inline(always)]
    pub(crate) fn follow(&mut self, next: &Position, by_move: bool) {
        self.trail.follow(&self.position, next, by_move);
        self.position = *next;
    }

    /// How often the current position has stood, counting now.
    pub fn occurrences(&self) -> usize {
        self.trail.occurrences(&self.position)
    }

    /// The keys of the positions that have stood twice since the last capture or pawn move.
    pub(crate) fn repeated_keys(&self) -> Vec<u64> {
        let mut keys: Vec<u64> = self
            .trail
            .recent(&self.position)
            .map(|(_, past)| past.key)
            .chain([self.position.key()])
            .collect();
        keys.sort_unstable();
        keys.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]).collect()
    }

    /// Whether the game is drawn, or can be claimed drawn, by a rule other than stalemate.
    pub(crate) fn is_draw(&self) -> bool {
        self.trail.is_draw(&self.position, 0)
    }
}
