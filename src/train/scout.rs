//! Games of real searches. The ends of their best lines are the positions that decide a search, and
//! a search steers straight for those that its network overrates.

use std::io;
use std::sync::Arc;

use crossbeam_channel::unbounded;

use super::walk::Judge;
use crate::chess::Position;
use crate::game::History;
use crate::nnue::{Evaluator, Network};
use crate::search::{Event, Limits, Line, Request, Signals, ThreadPool};

/// A game is given up when a side leads by this many centipawns.
const DECIDED: i32 = 600;
/// It is also given up after this many half-moves with no capture or pawn move. That is long, so
/// that a fortress is tried from many sides.
const PATIENCE: u32 = 60;

/// The end of a search's best line.
pub struct Leaf {
    pub position: Position,
    /// What the search made of it, for the side to move there.
    pub centipawns: i32,
}

pub struct Scout {
    pool: ThreadPool,
    judge: Judge,
    game: Option<History>,
}

impl Scout {
    pub fn new(network: Network) -> io::Result<Self> {
        let judge = Judge::Network(Evaluator::new(network.clone()).into());
        Ok(Self { pool: ThreadPool::new(network, 1)?, judge, game: None })
    }

    pub fn set_network(&mut self, network: Network) {
        self.judge = Judge::Network(Evaluator::new(network.clone()).into());
        self.pool.set_network(network);
    }

    /// The network's centipawns for the side to move, with no search.
    pub fn glance(&mut self, position: &Position) -> i32 {
        self.judge.score(position)
    }

    /// Searches the game's position, and plays the first `plies` of the best line. If there is no
    /// game under way, one begins at `start`.
    pub fn advance(&mut self, nodes: u64, plies: usize, start: Position) -> Option<Leaf> {
        let mut game = self.game.take().unwrap_or_else(|| start.into());
        let (root, line) = (*game.position(), self.search(&game, nodes)?);
        let centipawns = line.score.centipawns();
        line.moves.iter().take(plies).for_each(|&mv| game.make(mv));
        let goes_on = !line.moves.is_empty()
            && centipawns.abs() < DECIDED
            && game.position().halfmove_clock() < PATIENCE
            && game.occurrences() == 1
            && !game.position().is_dead();
        self.game = goes_on.then_some(game);

        let position = line.moves.iter().fold(root, |position, &mv| position.after(mv));
        let centipawns = centipawns * root.turn().sign() * position.turn().sign();
        (!position.in_check()).then_some(Leaf { position, centipawns })
    }

    fn search(&mut self, game: &History, nodes: u64) -> Option<Line> {
        let (sender, events) = unbounded();
        let request = Request::new(game.clone(), Limits::nodes(nodes));
        self.pool.search(request, Arc::new(Signals::new(false)), sender);
        match events.try_iter().last()? {
            Event::BestMove(verdict) => verdict.lines.into_iter().next(),
            _ => None,
        }
    }
}
