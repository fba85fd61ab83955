//! What a search is asked to do.

use std::time::{Duration, Instant};

use super::{HouseRules, Level};
use crate::chess::Move;
use crate::game::History;
use crate::syzygy::Tablebases;

/// The mover's clock.
///
/// ```
/// use std::time::Duration;
///
/// let clock = kouprey::Clock { left: Duration::from_secs(60), ..Default::default() };
/// let limits = kouprey::Limits { clock: Some(clock), ..Default::default() };
/// assert!(!limits.is_endless());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// Time left.
    pub left: Duration,
    /// Time added after each move.
    pub increment: Duration,
    /// Moves until more time is given; `None` in sudden death.
    pub moves_to_go: Option<u32>,
    /// Time lost on each move outside the engine.
    pub overhead: Duration,
}

/// When a search ends. Limits combine and the first one reached wins; with none, the search
/// runs until it is stopped.
///
/// ```
/// use kouprey::Limits;
///
/// let limits = Limits { nodes: Some(50_000), ..Limits::depth(12) };
/// assert!(!limits.is_endless() && Limits::default().is_endless());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Half-moves to look ahead.
    pub depth: Option<u32>,
    /// Positions to visit, over all threads.
    pub nodes: Option<u64>,
    /// Time to think.
    pub movetime: Option<Duration>,
    /// End on finding a mate in at most this many moves.
    pub mate: Option<u32>,
    /// A clock to budget from.
    pub clock: Option<Clock>,
}

impl Limits {
    /// Only a depth limit.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Only a node limit.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Whether there is no limit at all.
    pub fn is_endless(&self) -> bool {
        *self == Self::default()
    }
}

/// A search to be run.
///
/// ```
/// use kouprey::{Limits, Position, Request};
///
/// let request = Request { lines: 3, ..Request::new(Position::standard(), Limits::depth(5)) };
/// assert_eq!(kouprey::Engine::new()?.search(request).wait().lines.len(), 3);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Request {
    /// The position, with its past.
    pub history: History,
    /// When to end.
    pub limits: Limits,
    /// How many of the best moves get a score and a line.
    pub lines: usize,
    /// The moves to choose from. Illegal ones are ignored; if none is left, all are allowed.
    pub moves: Vec<Move>,
    /// Think on the opponent's time: give no move until told of a hit, or stopped.
    pub ponder: bool,
    /// When the time limits start to run.
    pub started: Instant,
    /// The strength to play at; `None` is full strength. A search for a mate ignores it.
    pub level: Option<Level>,
    /// The endgame tables to consult; by default there are none.
    pub tablebases: Tablebases,
    /// Kinds of move that neither side may make; by default there are none.
    pub rules: HouseRules,
}

impl Request {
    /// A search for the one best move, starting now.
    pub fn new(history: impl Into<History>, limits: Limits) -> Self {
        Self {
            history: history.into(),
            limits,
            lines: 1,
            moves: Vec::new(),
            ponder: false,
            started: Instant::now(),
            level: None,
            tablebases: Tablebases::default(),
            rules: HouseRules::default(),
        }
    }
}
