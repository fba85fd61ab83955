//! Playing below full strength by seeing less: fewer positions, a blurred judgement of each, and
//! now and then a capture that goes unnoticed. The search itself is the same, so the line that it
//! prints is the one that it believes.

use crate::chess::{Move, Position, zobrist::scramble};

/// A rating, and the nodes, blur and captures overlooked in 100 that play at it. Ratings between
/// two rows lie on a straight line, for nodes a logarithmic one.
const SCALE: [(u32, f64, f64, f64); 6] = [
    (500, 15.0, 1400.0, 80.0),
    (1000, 25.0, 640.0, 38.0),
    (1500, 63.0, 435.0, 17.0),
    (2000, 215.0, 280.0, 3.0),
    (2500, 650.0, 160.0, 0.0),
    (3000, 9000.0, 0.0, 0.0),
];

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
    pub(super) nodes: u64,
    /// The most by which an evaluation is off, in the search's units.
    blur: i32,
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
        let (below, above) = (SCALE[row - 1], SCALE[row]);
        let between = |low: f64, high: f64| {
            low + (high - low) * f64::from(elo - below.0) / f64::from(above.0 - below.0)
        };
        Self {
            nodes: between(below.1.ln(), above.1.ln()).exp().round() as u64,
            blur: between(below.2, above.2) as i32,
            oversight: (between(below.3, above.3) * 10.24) as u64,
            seed: scramble(seed),
        }
    }

    /// How far off the level's judgement of a position is. Small errors are the commonest.
    pub(super) fn misjudgement(&self, position: &Position) -> i32 {
        let dice = scramble(position.key() ^ self.seed);
        (i32::from(dice as u8) - i32::from((dice >> 8) as u8)) * self.blur / 256
    }

    /// Whether a capture at the end of a line goes unnoticed. As with people, a long move is missed
    /// more often than a short one, and it is missed in every line of one search alike.
    /// Taking the piece that has just moved is the hardest to miss.
    pub(super) fn overlooks(&self, root: &Position, mv: Move, takes_last_mover: bool) -> bool {
        let length = u64::from(mv.from().distance(mv.to()));
        let odds = self.oversight * (1 + length).min(6) / if takes_last_mover { 12 } else { 3 };
        scramble(root.key() ^ self.seed ^ u64::from(mv.bits())) % 1024 < odds
    }
}
