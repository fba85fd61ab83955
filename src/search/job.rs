//! What the threads of one search share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::clock::Budget;
use super::correction::Corrections;
use super::table::Table;
use super::{Bound, Event, Line, Progress, Request};
use crate::chess::Move;
use crate::score::Score;

/// How the outside reaches a search. They are made with the request, so a stop that comes before
/// the search has begun is not lost.
#[derive(Debug)]
pub struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
    bell: (Sender<()>, Receiver<()>),
}

impl Signals {
    pub fn new(pondering: bool) -> Self {
        Self { stopped: false.into(), pondering: pondering.into(), bell: bounded(1) }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        let _ = self.bell.0.try_send(());
    }

    pub fn ponder_hit(&self) {
        self.pondering.store(false, Relaxed);
        let _ = self.bell.0.try_send(());
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }

    /// Sleeps until a finished search may give its move.
    pub(super) fn wait_for_leave(&self, endless: bool) {
        while !self.is_stopped() && (endless || self.is_pondering()) {
            let _ = self.bell.1.recv();
        }
    }
}

/// The tables that all threads read and write, and that last from move to move.
pub struct Memory {
    pub table: Table,
    pub corrections: Corrections,
}

pub struct Job {
    pub request: Request,
    /// The legal moves that may be chosen.
    pub moves: Vec<Move>,
    pub budget: Budget,
    pub signals: Arc<Signals>,
    pub events: Sender<Event>,
    /// Threads add to this a batch at a time, so that they rarely contend for it.
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    /// The most pieces that the search looks up in the tablebases.
    pub tablebase_pieces: usize,
    /// What the tablebases say of the root.
    root_score: Option<Score>,
    has_warned: AtomicBool,
}

impl Job {
    pub fn new(request: Request, signals: Arc<Signals>, events: Sender<Event>) -> Self {
        let mut moves = request.history.position().legal_moves().to_vec();
        if moves.iter().any(|mv| request.moves.contains(mv)) {
            moves.retain(|mv| request.moves.contains(mv));
        }
        let (budget, nodes, tablebase_hits) = (Budget::new(&request.limits), 0.into(), 0.into());
        let mut job = Self {
            request,
            moves,
            budget,
            signals,
            events,
            nodes,
            tablebase_hits,
            tablebase_pieces: 0,
            root_score: None,
            has_warned: false.into(),
        };
        if job.request.level.is_none() {
            job.consult_tablebases();
        }
        job
    }

    /// If the tables know the root, only the moves that keep its result are searched. The search
    /// then goes without them, since it could not tell one tablebase win from another.
    fn consult_tablebases(&mut self) {
        let Request { tablebases, history, lines, limits, .. } = &self.request;
        match tablebases
            .shortlist(history, &self.moves)
            .inspect_err(|why| self.warn_once(why.clone()))
        {
            Ok(Some(shortlist))
                if shortlist.moves.len() >= (*lines).min(self.moves.len())
                    && limits.mate.is_none() =>
            {
                self.tablebase_hits = (self.moves.len() as u64).into();
                (self.moves, self.root_score) =
                    (shortlist.moves, Some(Score(shortlist.result * Score::tablebase_win(0).0)));
            }
            _ => self.tablebase_pieces = tablebases.pieces(),
        }
    }

    pub fn warn_once(&self, warning: String) {
        if !self.has_warned.swap(true, Relaxed) {
            self.tell(Event::Warning(warning));
        }
    }

    /// Gives lines the tablebases' score for the root, unless they have found the mate itself.
    pub fn correct(&self, lines: &mut [Line]) {
        for line in lines.iter_mut().filter(|line| line.score.mate_in().is_none()) {
            if let Some(score) = self.root_score {
                (line.score, line.bound) = (score, Bound::Exact);
            }
        }
    }
    /// There is none while pondering.
    pub fn node_limit(&self) -> u64 {
        self.request.limits.nodes.filter(|_| !self.signals.is_pondering()).unwrap_or(u64::MAX)
    }

    /// Whether a limit other than depth is reached. None is while pondering.
    pub fn is_spent(&self) -> bool {
        let out_of_nodes = self.nodes.load(Relaxed) >= self.node_limit();
        !self.signals.is_pondering()
            && (out_of_nodes || self.budget.must_stop(self.request.started.elapsed()))
    }

    /// Sends an event. Nobody need be listening.
    pub fn tell(&self, event: Event) {
        let _ = self.events.send(event);
    }

    pub fn report(&self, mut lines: Vec<Line>, table: &Table) {
        self.correct(&mut lines);
        self.tell(Event::Progress(Progress {
            lines,
            nodes: self.nodes.load(Relaxed),
            time: self.request.started.elapsed(),
            hashfull: table.fullness(),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
        }));
    }
}
