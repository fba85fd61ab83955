//! One thread's state, and stepping up and down the line that it is searching.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::HouseRules;
use super::history::{Context, MoveStatistics, PieceTo};
use super::job::{Job, Memory};
use super::root::Root;
use crate::chess::{Move, Position, Role, SquareSet};
use crate::cpu::Cpu;
use crate::game::Trail;
use crate::memory::Pages;
use crate::nnue::{Evaluator, Network};
use crate::score::{MAX_PLY, Score};

/// Nodes between looks at the clock and the stop signal: about a tenth of a millisecond.
const POLL_INTERVAL: u64 = 256;
/// The first depth may take this many nodes whatever the limits, so that there is a move to give.
const FIRST_DEPTH_GRACE: u64 = 4096;

/// The search was told to end. It has no score, so none can be stored by mistake.
pub struct Stopped;

/// What a thread keeps from move to move.
pub struct ThreadData {
    pub statistics: Pages<MoveStatistics>,
    pub evaluator: Evaluator,
}

impl ThreadData {
    pub fn new(network: Network) -> io::Result<Self> {
        Ok(Self { statistics: Pages::one()?, evaluator: Evaluator::new(network) })
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.statistics);
    }
}

/// What other plies need to know about one ply of the current line.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The corrected evaluation; none in check.
    pub eval: Option<Score>,
    /// The move being searched from here; none for a null move.
    pub mv: Option<Move>,
    pub piece_to: PieceTo,
    pub is_quiet: bool,
    pub victim: Option<Role>,
    /// The move's history, if the main search made it.
    pub history: i32,
    pub was_pv: bool,
    /// How many moves have been tried, this one included.
    pub tried: i32,
    /// The plies by which the move's search is reduced.
    pub reduction: i32,
    /// How many nodes at this ply have cut since the grandparent began.
    pub cuts: i32,
    /// What the opponent attacks here.
    pub attacked: SquareSet,
}

/// One thread's part in one search.
pub struct Searcher<'a> {
    pub cpu: Cpu,
    pub job: &'a Job,
    pub memory: &'a Memory,
    pub statistics: &'a mut MoveStatistics,
    pub evaluator: &'a mut Evaluator,
    /// The main thread watches the limits and reports; helpers only search.
    pub is_main: bool,
    pub rules: HouseRules,
    pub root: Root,
    pub trail: Trail,
    pub ply: usize,
    /// Indexed modulo 256, so looking back from near the root finds blank frames.
    frames: [Frame; 256],
    /// For each ply, the best line found from there.
    pub lines: Vec<ArrayVec<Move, MAX_PLY>>,
    /// Null moves are not tried before this ply while one is being verified.
    pub no_null_before: usize,
    pub nodes: u64,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(job: &'a Job, memory: &'a Memory, data: &'a mut ThreadData, is_main: bool) -> Self {
        data.evaluator.reset();
        data.statistics.grow_older();
        Self {
            cpu: Cpu::best(),
            job,
            memory,
            statistics: &mut data.statistics,
            evaluator: &mut data.evaluator,
            is_main,
            rules: job.request.rules,
            root: Root::new(&job.moves, |mv| job.tier(mv)),
            trail: job.request.history.trail.clone(),
            ply: 0,
            frames: [Frame::default(); 256],
            lines: (0..=MAX_PLY).map(|_| ArrayVec::new()).collect(),
            no_null_before: 0,
            nodes: 0,
            published_nodes: 0,
            next_poll: 0,
        }
    }

    /// The frame `offset` plies further along the line; negative looks back.
    #[inline(always)]
    pub fn frame(&mut self, offset: isize) -> &mut Frame {
        &mut self.frames[self.ply.wrapping_add_signed(offset) % 256]
    }

    /// The moves made one, two and four half-moves before the ply at `offset`.
    #[inline(always)]
    pub fn earlier(&mut self, offset: isize) -> [PieceTo; 3] {
        [
            self.frame(offset - 1).piece_to,
            self.frame(offset - 2).piece_to,
            self.frame(offset - 4).piece_to,
        ]
    }

    #[inline(always)]
    pub fn context<'p>(&mut self, position: &'p Position, attacked: SquareSet) -> Context<'p> {
        Context { position, attacked, earlier: self.earlier(0), rules: self.rules }
    }

    /// Steps down the line, leaving the new position in `child`.
    #[inline(always)]
    pub fn enter(&mut self, position: &Position, mv: Move, child: &mut Position) {
        let played = position.make_into(mv, child);
        let frame = self.frame(0);
        (frame.mv, frame.piece_to) = (Some(mv), PieceTo::new(played.piece, mv.to()));
        frame.is_quiet = played.captured.is_none() && played.promotion != Some(Role::Queen);
        (frame.victim, frame.history) = (played.captured.map(|(piece, _)| piece.role()), 0);
        self.evaluator.push(played);
        self.trail.push(position);
        self.ply += 1;
        self.nodes += 1;
        self.memory.corrections.prefetch(child, self.earlier(0));
    }

    /// Steps back up. A stopped search need not, because nothing more is asked of it.
    #[inline(always)]
    pub fn leave(&mut self) {
        self.evaluator.pop();
        self.leave_null();
    }

    #[inline(always)]
    pub fn enter_null(&mut self, position: &Position) -> Position {
        let frame = self.frame(0);
        (frame.mv, frame.piece_to, frame.is_quiet) = (None, PieceTo::NONE, false);
        (frame.victim, frame.history) = (None, 0);
        self.trail.push_barrier();
        self.ply += 1;
        let mut child = *position;
        child.pass();
        self.memory.table.prefetch_position(&child);
        child
    }

    #[inline(always)]
    pub fn leave_null(&mut self) {
        self.trail.pop();
        self.ply -= 1;
    }

    /// Makes this ply's best line `mv` followed by the next ply's.
    pub fn extend_line(&mut self, mv: Move) {
        if let [line, next, ..] = &mut self.lines[self.ply..] {
            line.clear();
            line.push(mv);
            line.extend(next.iter().copied());
        }
    }

    #[inline(always)]
    pub fn check_limits(&mut self) -> Result<(), Stopped> {
        if self.nodes < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        let total = self.publish_nodes();
        // A level's nodes run out even while it ponders, or it would grow stronger.
        let sight = self.job.request.level.map_or(u64::MAX, |level| level.nodes);
        let allowed = self.job.node_limit().min(sight).saturating_sub(total);
        self.next_poll = self.nodes + allowed.clamp(1, POLL_INTERVAL);
        let in_grace = self.is_main && self.root.depth == 1 && self.nodes < FIRST_DEPTH_GRACE;
        let must_stop = self.job.signals.is_stopped()
            || total >= sight
            || self.is_main && (self.job.is_spent() || self.is_overdue());
        if must_stop && !in_grace { Err(Stopped) } else { Ok(()) }
    }

    /// Adds this thread's new nodes to the job's count, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.job.nodes.fetch_add(new, Relaxed) + new
    }
}
