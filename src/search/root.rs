//! The root's moves, and what has been found out about each.

use super::node::{Candidate, Query};
use super::{Bound, Line};
use crate::chess::{Move, Position};
use crate::score::Score;

pub struct RootMove {
    pub mv: Move,
    /// How many moves the tablebases put before it. A move competes only with its own tier.
    pub tier: usize,
    /// The last line that said something about the move.
    pub line: Line,
    /// For sorting: its score in the latest search, or the least possible if another beat it.
    pub rank: Score,
    /// A running average of its scores, which the aspiration window is centred on.
    pub average: Option<Score>,
    pub nodes: u64,
}

pub struct Root {
    /// Best first.
    pub moves: Vec<RootMove>,
    /// With several lines wanted, the moves before this one are settled at this depth.
    pub current: usize,
    /// Where the tier of the current move ends. The moves from `current` to here are open.
    end: usize,
    pub depth: u32,
    pub selective_depth: u32,
    /// The soft time limit passed while pondering, so a hit ends the search at once.
    pub overdue: bool,
}

impl Root {
    /// `moves` must be in the order of their tiers.
    pub fn new(moves: &[Move], tier: impl Fn(Move) -> usize) -> Self {
        let unsearched = |&mv: &Move| {
            let line = Line::new(vec![mv], Score::DRAW);
            RootMove { mv, tier: tier(mv), line, rank: -Score::INFINITE, average: None, nodes: 0 }
        };
        let mut root = Self {
            moves: moves.iter().map(unsearched).collect(),
            current: 0,
            end: 0,
            depth: 0,
            selective_depth: 0,
            overdue: false,
        };
        root.begin_line(0);
        root
    }

    /// Opens the move at `current`, and the rest of its tier.
    pub fn begin_line(&mut self, current: usize) {
        let tier = self.moves[current].tier;
        self.end = self.moves.partition_point(|root| root.tier <= tier);
        (self.current, self.selective_depth) = (current, 0);
    }

    /// The moves that are being searched.
    pub fn open(&self) -> &[RootMove] {
        &self.moves[self.current..self.end]
    }

    /// Whether only one move can be chosen.
    pub fn is_forced(&self) -> bool {
        self.moves.get(1).is_none_or(|second| second.tier > 0)
    }

    /// Makes `line` the best one.
    pub fn promote(&mut self, line: Line) {
        if let Some(place) = self.moves.iter().position(|root| root.mv == line.moves[0]) {
            (self.moves[place].average, self.moves[place].line) = (Some(line.score), line);
            self.moves[..=place].rotate_right(1);
        }
    }

    /// The move to try first.
    pub fn leader(&self) -> Move {
        self.moves[self.current].mv
    }

    /// Whether a legal move is among those being searched.
    pub fn is_open(&self, mv: Move) -> bool {
        self.open().iter().any(|root| root.mv == mv)
    }

    /// Whether some legal moves are being left out.
    pub fn is_partial(&self, position: &Position) -> bool {
        self.open().len() < position.count_moves()
    }

    /// Forgets the ranks of the open moves, whose order remains, before they are searched again.
    pub fn reopen(&mut self) {
        self.moves[self.current..self.end].iter_mut().for_each(|root| root.rank = -Score::INFINITE);
    }

    pub fn record(
        &mut self,
        candidate: Candidate,
        score: Score,
        query: &Query,
        rest: &[Move],
        nodes: u64,
    ) {
        let Some(root) = self.moves.iter_mut().find(|root| root.mv == candidate.mv) else { return };
        root.nodes += nodes;
        if candidate.number == 1 || score > query.alpha {
            root.rank = score;
            root.average = Some(root.average.map_or(score, |average| score.towards(average, 50)));
            root.line.moves.truncate(1);
            root.line.moves.extend(rest);
            root.line.bound = Bound::of(score, query.alpha, query.beta);
            (root.line.score, root.line.depth, root.line.selective_depth) =
                (score, self.depth, self.selective_depth);
        }
    }

    /// Brings the best open move to the front. The sort is stable, so ties keep their order.
    pub fn sort_open(&mut self) {
        self.moves[self.current..self.end].sort_by_key(|root| -root.rank);
    }

    /// Orders the settled moves: a later line can come out better than an earlier one.
    pub fn sort_settled(&mut self) {
        self.moves[..=self.current].sort_by_key(|root| (root.tier, -root.rank));
    }
}
