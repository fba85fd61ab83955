//! The history heuristic: how well moves have done in this game's searches, by several kinds of
//! context.

use bytemuck::Zeroable;

use super::HouseRules;
use super::tunables::history_kept;
use crate::chess::{Color, Move, Piece, Position, Role, Square, SquareSet};
use crate::cpu::prefetch;

const LIMIT: i32 = 16_384;
const PAWN_SLOTS: usize = 256;

/// A piece and the square it goes to, or no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    pub const COUNT: usize = Piece::COUNT * 64;
    /// No white pawn ever arrives on a1, so that slot is free.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self((piece.index() * 64 + to.index()) as u16)
    }

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.mover(mv), mv.to())
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A running score that moves less the nearer it is to its limit, and so cannot pass it.
#[derive(Clone, Copy, Zeroable)]
pub struct HistoryEntry(i16);

impl HistoryEntry {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn add(&mut self, change: i32) {
        self.0 = with_gravity(self.get(), change, LIMIT);
    }
}

/// History gravity: the larger the value, the more of it a change takes away.
#[inline(always)]
pub fn with_gravity(value: i32, change: i32, limit: i32) -> i16 {
    let change = change.clamp(-limit, limit);
    (value + change - value * change.abs() / limit) as i16
}

type ByPieceTo = [HistoryEntry; PieceTo::COUNT];

#[derive(Zeroable)]
pub struct MoveStatistics {
    /// Butterfly history: by side, origin and target, and whether each of those is attacked.
    quiet: [[[HistoryEntry; 4096]; 4]; 2],
    /// Capture history: by victim; a king stands for none.
    noisy: [ByPieceTo; 6],
    /// By an earlier move of the line.
    continuation: [ByPieceTo; PieceTo::COUNT],
    /// By where the pawns stand.
    pawns: [ByPieceTo; PAWN_SLOTS],
}

/// What a move's history depends on, besides the move.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub position: &'a Position,
    pub attacked: SquareSet,
    /// The moves of one, two and four half-moves ago.
    pub earlier: [PieceTo; 3],
    pub rules: HouseRules,
}

#[inline(always)]
fn danger(attacked: SquareSet, mv: Move) -> usize {
    2 * usize::from(attacked.contains(mv.from())) + usize::from(attacked.contains(mv.to()))
}

impl Context<'_> {
    #[inline(always)]
    fn pawn_slot(&self) -> usize {
        self.position.keys().pawns() as usize % PAWN_SLOTS
    }

    #[inline(always)]
    fn noisy_slot(&self, mv: Move) -> (usize, usize) {
        (
            self.position.captured_role(mv).map_or(5, |role| role.index()),
            PieceTo::of(self.position, mv).index(),
        )
    }
}

impl MoveStatistics {
    /// Fades the butterfly history, which says least about a new position.
    pub fn grow_older(&mut self) {
        for entry in self.quiet.as_flattened_mut().as_flattened_mut() {
            entry.0 = (entry.get() * (history_kept() * 256 / 100) / 256) as i16;
        }
    }

    /// The part of a quiet move's history that decides pruning and reductions.
    #[inline(always)]
    pub fn quiet(&self, context: &Context, mv: Move) -> i32 {
        let piece_to = PieceTo::of(context.position, mv).index();
        self.quiet[context.position.turn().index()][danger(context.attacked, mv)][mv.route()].get()
            + self.continuation[context.earlier[0].index()][piece_to].get()
            + self.continuation[context.earlier[1].index()][piece_to].get()
    }

    /// Starts fetching what the node's quiet moves will be ordered by.
    #[inline(always)]
    pub fn prefetch_quiet(&self, context: &Context) {
        let [last, ours, older] = context.earlier.map(|before| &self.continuation[before.index()]);
        for role in Role::ALL {
            let first = Piece::new(context.position.turn(), role).index() * 64;
            for row in [last, ours, older, &self.pawns[context.pawn_slot()]] {
                prefetch(&row[first]);
                prefetch(&row[first + 32]);
            }
        }
    }

    /// All of a quiet move's history, for ordering.
    #[inline(always)]
    pub fn quiet_order(&self, context: &Context, mv: Move) -> i32 {
        let piece_to = PieceTo::of(context.position, mv).index();
        self.quiet(context, mv)
            + self.continuation[context.earlier[2].index()][piece_to].get() / 2
            + self.pawns[context.pawn_slot()][piece_to].get()
    }

    #[inline(always)]
    pub fn noisy(&self, context: &Context, mv: Move) -> i32 {
        let (victim, piece_to) = context.noisy_slot(mv);
        self.noisy[victim][piece_to].get()
    }

    #[inline(always)]
    pub fn credit_noisy(&mut self, context: &Context, mv: Move, change: i32) {
        let (victim, piece_to) = context.noisy_slot(mv);
        self.noisy[victim][piece_to].add(change);
    }

    #[inline(always)]
    pub fn credit_capture(&mut self, victim: Role, piece_to: PieceTo, change: i32) {
        self.noisy[victim.index()][piece_to.index()].add(change);
    }

    #[inline(always)]
    pub fn credit_quiet(&mut self, context: &Context, mv: Move, change: i32) {
        let piece_to = PieceTo::of(context.position, mv);
        self.credit_route(context.position.turn(), context.attacked, mv, change);
        self.credit_continuations(context.earlier, piece_to, change);
        self.pawns[context.pawn_slot()][piece_to.index()].add(change);
    }

    #[inline(always)]
    pub fn credit_route(&mut self, side: Color, attacked: SquareSet, mv: Move, change: i32) {
        self.quiet[side.index()][danger(attacked, mv)][mv.route()].add(change);
    }

    #[inline(always)]
    pub fn credit_continuations(&mut self, earlier: [PieceTo; 3], piece_to: PieceTo, change: i32) {
        for (before, change) in earlier.into_iter().zip([change, change, change / 2]) {
            if before != PieceTo::NONE {
                self.continuation[before.index()][piece_to.index()].add(change);
            }
        }
    }
}
