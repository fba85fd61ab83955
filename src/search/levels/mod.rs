//! Playing below full strength, the way people do.
//!
//! A level opens from a [`repertoire`], is drawn to the moves that people make by [`habits`], looks
//! only a little way ahead, and now and then fails to notice a capture. [`weigh`] sets its liking
//! for each move against the score that it sees. The search itself is the ordinary one, so the
//! line that a level prints is the one that it believes.

#[cfg(test)]
mod fit;
mod habits;
mod repertoire;
mod weigh;

use crate::chess::{Move, Position, Role, zobrist::scramble};
use crate::eval;

/// A rating, and what plays at it: nodes, habit, whim, and captures overlooked in 100. Ratings
/// between two rows lie on a straight line, for nodes a logarithmic one.
const SCALE: [(u32, [f64; 4]); 6] = [
    (500, [15.0, 600.0, 950.0, 90.0]),
    (1000, [25.0, 270.0, 285.0, 55.0]),
    (1500, [60.0, 190.0, 125.0, 22.0]),
    (2000, [240.0, 100.0, 56.0, 4.0]),
    (2500, [900.0, 55.0, 28.0, 0.0]),
    (3000, [14000.0, 0.0, 0.0, 0.0]),
];

/// The liking for the repertoire's move, in the search's units. Only a disaster outweighs it.
const BOOK_LIKING: i32 = 2000;
/// The nodes that it takes to drive a bare king to mate against the longest defence.
const MATING_NODES: u64 = 50_000;

/// A playing strength.
///
/// ```
/// use kouprey::{Engine, Level, Limits, Position, Request};
///
/// let request = Request::new(Position::standard(), Limits::depth(20));
/// let request = Request { level: Some(Level::new(800, 7)), ..request };
/// assert!(Engine::new()?.search(request).wait().nodes < 1000);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    elo: u32,
    pub(super) nodes: u64,
    /// The score that it would give up for a move that people play e times as often.
    habit: i32,
    /// The scale of its random preferences, in the search's units.
    whim: i32,
    /// Captures overlooked in 1,024.
    oversight: u64,
    seed: u64,
}

impl Level {
    /// The lowest rating.
    pub const WEAKEST: u32 = SCALE[0].0;
    /// The highest rating short of full strength.
    pub const STRONGEST: u32 = SCALE[SCALE.len() - 1].0;

    /// The level for a rating, which is brought into range. The same seed makes the same mistakes.
    pub fn new(elo: u32, seed: u64) -> Self {
        let elo = elo.clamp(Self::WEAKEST, Self::STRONGEST);
        let row = SCALE.iter().position(|row| row.0 > elo).unwrap_or(SCALE.len() - 1);
        let ((low_elo, low), (high_elo, high)) = (SCALE[row - 1], SCALE[row]);
        let share = f64::from(elo - low_elo) / f64::from(high_elo - low_elo);
        let between = |column: usize| low[column] + (high[column] - low[column]) * share;
        Self {
            elo,
            nodes: (low[0] * (high[0] / low[0]).powf(share)).round() as u64,
            habit: between(1) as i32,
            whim: between(2) as i32,
            oversight: (between(3) * 10.24) as u64,
            seed: scramble(seed),
        }
    }

    /// The level as it plays `position`. People mate a bare king by a method that they have
    /// learned, so a level that knows the method does not stumble.
    pub(super) fn facing(self, position: &Position) -> Self {
        if rating_to_mate(position).is_some_and(|needed| self.elo >= needed) {
            Self { nodes: MATING_NODES, habit: 0, whim: 0, oversight: 0, ..self }
        } else {
            self
        }
    }

    /// What the level adds to the score of each move when it chooses, in the search's units.
    pub(super) fn likings(&self, position: &Position) -> impl Fn(Move) -> i32 {
        let book_move = repertoire::pick(position, self.elo, self.seed);
        move |mv| {
            // With Gumbel noise, a move's odds of coming first grow as the exponential of its lead.
            let uniform = ((self.dice(position, mv) >> 40) as f64 + 0.5) / f64::from(1 << 24);
            let whim = f64::from(self.whim) * -(-uniform.ln()).ln();
            let habit = f64::from(self.habit) * habits::log_odds(position, mv);
            (whim + habit) as i32 + BOOK_LIKING * i32::from(Some(mv) == book_move)
        }
    }

    /// Whether a capture at the end of a line goes unnoticed. As with people, a long move is missed
    /// more often than a short one, and it is missed in every line of one search alike.
    /// Taking the piece that has just moved is the hardest to miss.
    pub(super) fn overlooks(&self, root: &Position, mv: Move, takes_last_mover: bool) -> bool {
        let length = u64::from(mv.from().distance(mv.to()));
        let odds = self.oversight * (1 + length).min(6) / if takes_last_mover { 12 } else { 3 };
        self.dice(root, mv) % 1024 < odds
    }

    fn dice(&self, root: &Position, mv: Move) -> u64 {
        scramble(root.key() ^ self.seed ^ u64::from(mv.bits()))
    }
}

/// The rating from which people can force mate, if the side to move faces a bare king.
fn rating_to_mate(position: &Position) -> Option<u32> {
    eval::bare_side(position).filter(|&side| side != position.turn())?;
    let count = |role| position.board().role(role).len();
    match (count(Role::Queen), count(Role::Rook), count(Role::Bishop), count(Role::Knight)) {
        (1.., ..) | (_, 2.., ..) => Some(1000),
        (_, 1, ..) => Some(1400),
        (_, _, 2.., _) => Some(1800),
        (_, _, 1, 1..) => Some(2200),
        _ => None,
    }
}
