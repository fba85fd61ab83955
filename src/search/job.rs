//! What the threads of one search share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::clock::Budget;
use super::correction::Corrections;
use super::table::Table;
use super::{Event, Line, Progress, Request};
use crate::chess::Move;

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
}

impl Job {
    /// Whether a limit other than depth is reached. None is while pondering.
    pub fn is_spent(&self) -> bool {
        let out_of_nodes =
            self.request.limits.nodes.is_some_and(|limit| self.nodes.load(Relaxed) >= limit);
        !self.signals.is_pondering()
            && (out_of_nodes || self.budget.must_stop(self.request.started.elapsed()))
    }

    /// Sends an event. Nobody need be listening.
    pub fn tell(&self, event: Event) {
        let _ = self.events.send(event);
    }

    pub fn report(&self, lines: Vec<Line>, table: &Table) {
        self.tell(Event::Progress(Progress {
            lines,
            nodes: self.nodes.load(Relaxed),
            time: self.request.started.elapsed(),
            hashfull: table.fullness(),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
        }));
    }
}
