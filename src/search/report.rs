//! What a search tells its caller.

use std::time::Duration;

use crate::chess::Move;
use crate::score::Score;

/// How a score relates to the true value at its depth.
///
/// ```
/// use kouprey::{Bound, Engine, Limits, Position, Request};
///
/// let verdict = Engine::new()?.search(Request::new(Position::standard(), Limits::depth(3))).wait();
/// assert_eq!(verdict.lines[0].bound, Bound::Exact);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The value is at least the score.
    Lower = 1,
    /// The value is at most the score.
    Upper = 2,
    /// The value is the score.
    Exact = 3,
}

impl Bound {
    /// The bound on a score that came back from the window `alpha..beta`.
    #[inline(always)]
    pub(super) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match () {
            () if score >= beta => Self::Lower,
            () if score <= alpha => Self::Upper,
            () => Self::Exact,
        }
    }

    /// Whether the value is known to be at least the score if `upwards`, and at most it if not.
    #[inline(always)]
    pub(super) fn holds(self, upwards: bool) -> bool {
        self != if upwards { Self::Upper } else { Self::Lower }
    }
}

/// A move with its score and the play expected after it.
///
/// ```
/// use kouprey::{Engine, Limits, Position, Request};
///
/// let position: Position = "7k/8/5K2/8/8/8/8/6R1 w - -".parse()?;
/// let line = &Engine::new()?.search(Request::new(position, Limits::depth(10))).wait().lines[0];
/// assert_eq!((line.score.mate_in(), line.moves.len()), (Some(2), 3));
/// assert_eq!(line.wdl, [1000, 0, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "principal_variation", alias = "pv")]
pub struct Line {
    /// Legal moves from the root, ending no later than mate or a draw by rule. Empty only when
    /// there is no legal move.
    pub moves: Vec<Move>,
    /// For the side to move at the root.
    pub score: Score,
    /// The chances of a win, a draw and a loss for that side in a game against an equal, per
    /// mille. A draw that is certain has all 1,000.
    pub wdl: [u16; 3],
    /// Whether the score is exact.
    pub bound: Bound,
    /// The depth it was searched to.
    pub depth: u32,
    /// The longest line looked at.
    pub selective_depth: u32,
}

impl Line {
    /// A line from no search. Its chances are filled in when it is reported.
    pub(super) fn new(moves: Vec<Move>, score: Score) -> Self {
        Self { moves, score, wdl: [0; 3], bound: Bound::Exact, depth: 0, selective_depth: 0 }
    }
}

/// The state of a search.
///
/// ```
/// use kouprey::{Engine, Event, Limits, Position, Request};
///
/// let mut engine = Engine::new()?;
/// for event in engine.search(Request::new(Position::standard(), Limits::depth(4))).events() {
///     if let Event::Progress(progress) = event {
///         println!("{} after {} nodes", progress.lines[0].score, progress.nodes);
///     }
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Best first; never empty.
    pub lines: Vec<Line>,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// Time since the request's start.
    pub time: Duration,
    /// How full the hash table is, per mille.
    pub hashfull: u16,
    /// Answers from tablebases.
    pub tablebase_hits: u64,
}

/// The result of a search.
///
/// ```
/// use kouprey::{Engine, Limits, Position, Request};
///
/// let mated: Position = "R5k1/5ppp/8/8/8/8/8/6K1 b - -".parse()?;
/// let verdict = Engine::new()?.search(Request::new(mated, Limits::depth(1))).wait();
/// assert_eq!((verdict.best_move(), verdict.score().mate_in()), (None, Some(0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "SearchResult")]
pub struct Verdict {
    /// The lines of the last [`Progress`]: best first, and never empty.
    pub lines: Vec<Line>,
    /// Positions visited by all threads.
    pub nodes: u64,
}

impl Verdict {
    /// The move to play, unless there is no legal one.
    pub fn best_move(&self) -> Option<Move> {
        self.lines[0].moves.first().copied()
    }

    /// The reply that is expected.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines[0].moves.get(1).copied()
    }

    /// The best move's score, for the side to move.
    pub fn score(&self) -> Score {
        self.lines[0].score
    }
}

/// A message from a running search. The last is always `BestMove`.
///
/// ```
/// use kouprey::{Engine, Event, Limits, Position, Request};
///
/// let mut engine = Engine::new()?;
/// let search = engine.search(Request::new(Position::standard(), Limits::nodes(1000)));
/// assert!(matches!(search.events().iter().last(), Some(Event::BestMove(_))));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A depth is done, or the best line has changed.
    Progress(Progress),
    /// A long search has begun another root move.
    Trying {
        /// The move.
        mv: Move,
        /// Its place in the order, from 1.
        number: usize,
        /// The depth under way.
        depth: u32,
    },
    /// Something went wrong that the search can do without, such as a damaged tablebase file.
    Warning(String),
    /// The search is over.
    BestMove(Verdict),
}
