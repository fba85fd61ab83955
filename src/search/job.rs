//! What the threads of one search share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::clock::TimeManager;
use super::correction::Corrections;
use super::endgame::Probing;
use super::table::Table;
use super::{Bound, Event, Level, Line, Progress, Request};
use crate::chess::{Move, Position};
use crate::eval;
use crate::score::{CERTAIN_DRAW, Chances, Score};
use crate::syzygy::{Ranked, Ranking};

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
    /// The legal moves that may be chosen, in the order in which they are first tried.
    pub moves: Vec<Move>,
    pub time_manager: TimeManager,
    pub signals: Arc<Signals>,
    pub events: Sender<Event>,
    /// Threads add to this a batch at a time, so that they rarely contend for it.
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    pub probing: Probing,
    /// What the tablebases say of each move, if they have the root.
    ranked: Vec<Ranked>,
    /// What a level adds to the score of each move.
    likings: Vec<(Move, i32)>,
    has_warned: AtomicBool,
}

impl Job {
    pub fn new(request: Request, signals: Arc<Signals>, events: Sender<Event>) -> Self {
        let mut moves = request.rules.moves(request.history.position());
        if moves.iter().any(|mv| request.moves.contains(mv)) {
            moves.retain(|mv| request.moves.contains(mv));
        }
        let (time_manager, nodes, tablebase_hits) =
            (TimeManager::new(&request.limits), 0.into(), 0.into());
        let mut job = Self {
            request,
            moves,
            time_manager,
            signals,
            events,
            nodes,
            tablebase_hits,
            probing: Probing::default(),
            ranked: Vec::new(),
            likings: Vec::new(),
            has_warned: false.into(),
        };
        let position = *job.request.history.position();
        match job.request.level {
            Some(level) => job.take_up(level.facing(&position), &position),
            None if job.moves.is_empty() => {}
            None => job.consult_tablebases(),
        }
        // With enough queens about, time runs out before the first depth comes to a mate in one.
        // The tablebases put it in the first tier, so the tiers stay in order.
        job.moves.sort_by_cached_key(|&mv| !position.after(mv).is_checkmate());
        job
    }

    /// A level looks first at the moves that it likes best.
    fn take_up(&mut self, level: Level, position: &Position) {
        let liking = level.likings(position);
        self.likings = self.moves.iter().map(|&mv| (mv, liking(mv))).collect();
        self.likings.sort_by_key(|&(_, liking)| -liking);
        self.moves = self.likings.iter().map(|&(mv, _)| mv).collect();
        self.request.level = Some(level);
    }

    pub fn liking(&self, mv: Move) -> i32 {
        self.likings.iter().find(|&&(liked, _)| liked == mv).map_or(0, |&(_, liking)| liking)
    }

    /// A search for a mate is not ranked: the quickest mate need not be the quickest table win.
    fn consult_tablebases(&mut self) {
        let Request { tablebases, history, limits, started, .. } = &self.request;
        let has_time =
            || !self.signals.is_stopped() && !self.time_manager.must_stop(2 * started.elapsed());
        let ranking = match limits.mate {
            Some(_) => None,
            None => tablebases.rank(history, &self.moves, &has_time).unwrap_or_else(|why| {
                self.warn_once(why);
                None
            }),
        };
        self.probing = Probing::new(&self.request, ranking.as_ref());
        if let Some(Ranking { moves, .. }) = ranking {
            self.tablebase_hits = (moves.len() as u64).into();
            self.moves = moves.iter().map(|ranked| ranked.mv).collect();
            self.ranked = moves;
        }
    }

    fn ranked(&self, mv: Move) -> Option<&Ranked> {
        self.ranked.iter().find(|ranked| ranked.mv == mv)
    }

    /// How many moves the tablebases put before this one.
    pub fn tier(&self, mv: Move) -> usize {
        self.ranked(mv).map_or(0, |own| self.ranked.partition_point(|other| other.rank > own.rank))
    }

    pub fn warn_once(&self, warning: String) {
        if !self.has_warned.swap(true, Relaxed) {
            self.tell(Event::Warning(warning));
        }
    }

    /// The result that a line is known to lead to, whatever the search made of it: 1, 0 or -1.
    fn known_result(&self, line: &Line) -> Option<i32> {
        let (mut position, first) = (*self.request.history.position(), line.moves.first());
        if let Some(&mv) = first {
            position.make(mv);
        }
        let by_tables = first.and_then(|&mv| self.ranked(mv)?.result);
        by_tables.or_else(|| eval::is_certain_draw(&position).then_some(0))
    }

    /// A line as callers get it: with what is known for certain in place of an estimate, its
    /// score on the common scale, and its chances.
    fn present(&self, mut line: Line) -> Line {
        let known = self.known_result(&line).filter(|_| line.score.mate_in().is_none());
        if let Some(result) = known {
            (line.score, line.bound) = (Score(result * Score::tablebase_win(0).0), Bound::Exact);
        }
        let chances = Chances::of(self.request.history.position());
        let wdl = if known == Some(0) { CERTAIN_DRAW } else { chances.wdl(line.score) };
        Line { score: chances.normalise(line.score), wdl, ..line }
    }

    /// The limit on nodes, which does not apply while pondering.
    pub fn node_limit(&self) -> u64 {
        self.request.limits.nodes.filter(|_| !self.signals.is_pondering()).unwrap_or(u64::MAX)
    }

    /// Whether a limit other than depth is reached. Limits do not apply while pondering.
    pub fn is_spent(&self) -> bool {
        let out_of_nodes = self.nodes.load(Relaxed) >= self.node_limit();
        !self.signals.is_pondering()
            && (out_of_nodes || self.time_manager.must_stop(self.request.started.elapsed()))
    }

    /// Sends an event. Nobody need be listening.
    pub fn tell(&self, event: Event) {
        let _ = self.events.send(event);
    }

    /// Sends the lines as progress, and returns them as they were sent.
    pub fn report(&self, lines: Vec<Line>, table: &Table) -> Vec<Line> {
        let lines: Vec<Line> = lines.into_iter().map(|line| self.present(line)).collect();
        self.tell(Event::Progress(Progress {
            lines: lines.clone(),
            nodes: self.nodes.load(Relaxed),
            time: self.request.started.elapsed(),
            hashfull: table.fullness(),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
        }));
        lines
    }
}
