//! Scores: the search's own scale, and what it means to people.

mod chances;

use std::fmt;
use std::ops::{Add, Neg, Sub};

pub use chances::{CERTAIN_DRAW, Chances};

/// The most half-moves that a search looks ahead.
pub(crate) const MAX_PLY: usize = 240;

/// The units that are shown as 100 centipawns.
const PAWN: f64 = 250.0;

/// How good a position is for one side. Larger is better; `-score` is the other side's view.
///
/// From the top down, the range holds mates by distance, tablebase wins, and estimates.
///
/// ```
/// use kouprey::Score;
///
/// assert_eq!(Score::DRAW.centipawns(), 0);
/// assert_eq!(Score::DRAW.mate_in(), None);
/// assert_eq!(Score::DRAW.wdl().iter().sum::<u16>(), 1000);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    /// Neither side is better.
    pub const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(32_001);
    const MATE: i32 = 32_000;
    /// Leaves room for the long mates that the mate search proves.
    const LEAST_MATE: i32 = Self::MATE - 1000;
    const TABLEBASE_WIN: i32 = Self::LEAST_MATE - 1;
    const LEAST_WIN: i32 = Self::TABLEBASE_WIN - 1000;

    /// An estimate, kept out of the range of proven results.
    #[inline(always)]
    pub(crate) fn estimate(units: i32) -> Self {
        Self(units.clamp(1 - Self::LEAST_WIN, Self::LEAST_WIN - 1))
    }

    /// Giving mate `plies` half-moves from the root.
    #[inline(always)]
    pub(crate) fn mating(plies: usize) -> Self {
        Self(Self::MATE - plies as i32)
    }

    /// Reaching a won tablebase position `plies` half-moves from the root.
    pub(crate) fn tablebase_win(plies: usize) -> Self {
        Self(Self::TABLEBASE_WIN - plies as i32)
    }

    #[inline(always)]
    pub(crate) fn is_win(self) -> bool {
        self.0 >= Self::LEAST_WIN
    }

    #[inline(always)]
    pub(crate) fn is_loss(self) -> bool {
        (-self).is_win()
    }

    /// Whether it is a proven win or loss: a mate, or a tablebase result.
    #[inline(always)]
    pub fn is_decisive(self) -> bool {
        self.0.abs() >= Self::LEAST_WIN
    }

    /// The same result when it lies `plies` further away. The table holds distances from the
    /// node, and the search distances from the root.
    #[inline(always)]
    pub(crate) fn delayed(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 - plies * self.0.signum()) } else { self }
    }

    /// The score `percent` of the way towards `other`, unless either is proven.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self, percent: i32) -> Self {
        if self.is_decisive() || other.is_decisive() {
            self
        } else {
            self + (other - self) * percent / 100
        }
    }

    /// Half-moves until either side is mated.
    pub(crate) fn plies_to_mate(self) -> Option<usize> {
        (self.0.abs() >= Self::LEAST_MATE).then(|| (Self::MATE - self.0.abs()).max(0) as usize)
    }

    /// Moves until mate: negative when being mated, and 0 when already mated.
    pub fn mate_in(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| plies.div_ceil(2) as i32 * self.0.signum())
    }

    /// The score on the scale where +100 is an even chance of winning, whatever the material.
    /// Proven wins are near 20,000.
    pub fn centipawns(self) -> i32 {
        if self.is_decisive() {
            (20_000 + self.0.abs() - Self::TABLEBASE_WIN) * self.0.signum()
        } else {
            (f64::from(self.0) * 100.0 / PAWN).round() as i32
        }
    }

    /// The chances of a win, a draw and a loss in a middlegame against an equal, per mille.
    /// [`Line::wdl`](crate::Line::wdl) is better where there is one: it knows the material, and which
    /// draws are certain.
    pub fn wdl(self) -> [u16; 3] {
        Chances::typical().wdl(self)
    }
}

/// Pawns such as `0.35`, or moves to mate such as `#-3`: the form that PGN's `[%eval]` uses.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_in() {
            Some(moves) => write!(f, "#{moves}"),
            None => write!(f, "{:.2}", f64::from(self.centipawns()) / 100.0),
        }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}
