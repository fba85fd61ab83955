//! How well moves have done in this game's searches, by several kinds of context.

use bytemuck::Zeroable;

use crate::chess::{Color, Move, Piece, Position, Role, Square, SquareSet};
use crate::cpu::prefetch;

const LIMIT: i32 = 16_384;
const PAWN_SLOTS: usize = 256;

/// A piece and the square it goes to, or no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrival(u16);

impl Arrival {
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
pub struct Merit(i16);

impl Merit {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn add(&mut self, change: i32) {
        self.0 = damped(self.get(), change, LIMIT);
    }
}

#[inline(always)]
pub fn damped(value: i32, change: i32, limit: i32) -> i16 {
    let change = change.clamp(-limit, limit);
    (value + change - value * change.abs() / limit) as i16
}

type ByArrival = [Merit; Arrival::COUNT];

#[derive(Zeroable)]
pub struct Histories {
    /// By side, origin and target, and whether each of those is attacked.
    quiet: [[[Merit; 4096]; 4]; 2],
    /// By victim; a king stands for none.
    noisy: [ByArrival; 6],
    /// By an earlier move of the line.
    continuation: [ByArrival; Arrival::COUNT],
    /// By where the pawns stand.
    pawns: [ByArrival; PAWN_SLOTS],
}

/// What a move's history depends on, besides the move.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub position: &'a Position,
    pub attacked: SquareSet,
    /// The moves of one, two and four half-moves ago.
    pub earlier: [Arrival; 3],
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
            self.position.victim(mv).map_or(5, |role| role.index()),
            Arrival::of(self.position, mv).index(),
        )
    }
}

impl Histories {
    /// The part of a quiet move's history that decides pruning and reductions.
    #[inline(always)]
    pub fn quiet(&self, context: &Context, mv: Move) -> i32 {
        let arrival = Arrival::of(context.position, mv).index();
        self.quiet[context.position.turn().index()][danger(context.attacked, mv)][mv.route()].get()
            + self.continuation[context.earlier[0].index()][arrival].get()
            + self.continuation[context.earlier[1].index()][arrival].get()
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
        let arrival = Arrival::of(context.position, mv).index();
        self.quiet(context, mv)
            + self.continuation[context.earlier[2].index()][arrival].get() / 2
            + self.pawns[context.pawn_slot()][arrival].get()
    }

    #[inline(always)]
    pub fn noisy(&self, context: &Context, mv: Move) -> i32 {
        let (victim, arrival) = context.noisy_slot(mv);
        self.noisy[victim][arrival].get()
    }

    #[inline(always)]
    pub fn credit_noisy(&mut self, context: &Context, mv: Move, change: i32) {
        let (victim, arrival) = context.noisy_slot(mv);
        self.noisy[victim][arrival].add(change);
    }

    #[inline(always)]
    pub fn credit_quiet(&mut self, context: &Context, mv: Move, change: i32) {
        let arrival = Arrival::of(context.position, mv);
        self.credit_route(context.position.turn(), context.attacked, mv, change);
        self.credit_continuations(context.earlier, arrival, change);
        self.pawns[context.pawn_slot()][arrival.index()].add(change);
    }

    #[inline(always)]
    pub fn credit_route(&mut self, side: Color, attacked: SquareSet, mv: Move, change: i32) {
        self.quiet[side.index()][danger(attacked, mv)][mv.route()].add(change);
    }

    #[inline(always)]
    pub fn credit_continuations(&mut self, earlier: [Arrival; 3], arrival: Arrival, change: i32) {
        for (before, change) in earlier.into_iter().zip([change, change, change / 2]) {
            if before != Arrival::NONE {
                self.continuation[before.index()][arrival.index()].add(change);
            }
        }
    }
}
