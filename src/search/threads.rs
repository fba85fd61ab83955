//! Lazy SMP: every thread runs the same search, and they help each other only through the
//! shared tables. Small differences in timing soon send them down different lines.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock};
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::correction::Corrections;
use super::job::{Job, Memory};
use super::searcher::{Searcher, ThreadData};
use super::table::Table;
use super::{Bound, Event, HouseRules, Level, Line, Request, Signals, Verdict};
use crate::memory::require_free;
use crate::nnue::{Evaluator, Network};
use crate::score::Score;

/// Roughly what one thread keeps in memory.
const BYTES_PER_THREAD: usize = 6 << 20;

enum Order {
    Search(Arc<Job>),
    Forget,
    Adopt(Network),
}

struct Helper {
    orders: Sender<Order>,
    results: Receiver<Vec<Line>>,
    thread: JoinHandle<()>,
}

/// The search threads and their tables. The thread that calls [`ThreadPool::search`] is the main
/// one.
pub struct ThreadPool {
    /// Searches hold the lock for reading; resizing and clearing take it for writing.
    memory: Arc<RwLock<Memory>>,
    data: ThreadData,
    helpers: Vec<Helper>,
    network: Network,
    /// Those of the last search.
    manner: (Option<Level>, HouseRules),
}

impl ThreadPool {
    /// Stack for a thread that searches: a full line of nodes, each with its moves, twice over.
    pub const STACK: usize = 32 << 20;

    pub fn new(network: Network, megabytes: usize) -> io::Result<Self> {
        let memory = Memory { table: Table::new(megabytes)?, corrections: Corrections::new()? };
        Ok(Self {
            memory: Arc::new(memory.into()),
            data: ThreadData::new(network.clone())?,
            helpers: Vec::new(),
            network,
            manner: Default::default(),
        })
    }

    /// On failure the old table stays.
    pub fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        let table = &mut self.memory.write().unwrap_or_else(PoisonError::into_inner).table;
        if table.megabytes() != megabytes {
            *table = Table::new(megabytes)?;
        }
        table.clear();
        Ok(())
    }

    /// On failure the old threads stay.
    pub fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        let (before, wanted) = (self.helpers.len(), threads.saturating_sub(1));
        require_free(wanted.saturating_sub(before).saturating_mul(BYTES_PER_THREAD))?;
        let result = (before..wanted).try_for_each(|_| self.spawn_helper());
        self.dismiss_down_to(if result.is_ok() { wanted } else { before });
        result
    }

    fn spawn_helper(&mut self) -> io::Result<()> {
        let (mut data, memory) = (ThreadData::new(self.network.clone())?, Arc::clone(&self.memory));
        let ((orders, inbox), (outbox, results)) = (unbounded(), unbounded());
        let thread = thread::Builder::new().name("helper".into()).stack_size(Self::STACK).spawn(
            move || {
                for order in inbox {
                    match order {
                        Order::Search(job) => {
                            let memory = memory.read().unwrap_or_else(PoisonError::into_inner);
                            let _ = outbox
                                .send(Searcher::new(&job, &memory, &mut data, false).deepen());
                        }
                        Order::Forget => data.forget(),
                        Order::Adopt(network) => data.evaluator = Evaluator::new(network),
                    }
                }
            },
        )?;
        self.helpers.push(Helper { orders, results, thread });
        Ok(())
    }

    fn dismiss_down_to(&mut self, count: usize) {
        for Helper { orders, thread, .. } in self.helpers.drain(count..) {
            drop(orders);
            let _ = thread.join();
        }
    }

    fn tell_helpers(&self, order: impl Fn() -> Order) {
        for helper in &self.helpers {
            let _ = helper.orders.send(order());
        }
    }

    /// The tables hold the old network's evaluations, so they are cleared too.
    pub fn set_network(&mut self, network: Network) {
        self.tell_helpers(|| Order::Adopt(network.clone()));
        self.data.evaluator = Evaluator::new(network.clone());
        self.network = network;
        self.forget();
    }

    /// Clears all that has been learned.
    pub fn forget(&mut self) {
        self.tell_helpers(|| Order::Forget);
        self.data.forget();
        let mut memory = self.memory.write().unwrap_or_else(PoisonError::into_inner);
        memory.table.clear();
        memory.corrections.clear();
    }

    /// Runs a search to its end, sending its progress and then its verdict.
    pub fn search(&mut self, mut request: Request, signals: Arc<Signals>, events: Sender<Event>) {
        // Whether there is a mate is a question of fact, and no level may get it wrong.
        request.level = request.level.filter(|_| request.limits.mate.is_none());
        if !request.rules.are_usual() {
            request.tablebases = Default::default();
        }
        // What was found at one level, or under other rules, must not be believed now.
        let manner = (request.level, request.rules);
        if std::mem::replace(&mut self.manner, manner) != manner {
            self.forget();
        }
        let job = Arc::new(Job::new(request, signals, events));
        let shared = Arc::clone(&self.memory);
        let memory = shared.read().unwrap_or_else(PoisonError::into_inner);

        let lines =
            if job.moves.is_empty() { game_over(&job, &memory) } else { self.think(&job, &memory) };
        job.tell(Event::BestMove(Verdict { lines, nodes: job.nodes.load(Relaxed) }));
    }

    fn think(&mut self, job: &Arc<Job>, memory: &Memory) -> Vec<Line> {
        memory.table.grow_older();
        let helpers = if job.request.level.is_some() { &[] } else { self.helpers.as_slice() };
        for helper in helpers {
            let _ = helper.orders.send(Order::Search(Arc::clone(job)));
        }
        let mut lines = Searcher::new(job, memory, &mut self.data, true).deepen();
        job.signals.wait_for_leave(job.request.limits.is_endless());
        job.signals.stop();

        let others: Vec<Line> = helpers
            .iter()
            .filter_map(|helper| helper.results.recv().ok()?.into_iter().next())
            .collect();
        if lines.len() == 1 && job.request.limits.depth.is_none() {
            lines[0] = vote(&lines[0], &others).clone();
        }
        job.report(lines, &memory.table)
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.dismiss_down_to(0);
    }
}

fn game_over(job: &Job, memory: &Memory) -> Vec<Line> {
    let score =
        if job.request.history.position().in_check() { -Score::mating(0) } else { Score::DRAW };
    let lines = job.report(vec![Line::new(Vec::new(), score)], &memory.table);
    job.signals.wait_for_leave(job.request.limits.is_endless());
    lines
}

/// Each thread votes for its move, with more weight the deeper it got and the better its score.
/// A proven result outranks any vote.
fn vote<'a>(main: &'a Line, others: &'a [Line]) -> &'a Line {
    const LEAST_WEIGHT: i32 = 14;
    // `max_by_key` keeps the last of equals, so the main thread comes last.
    let all = || others.iter().filter(|line| line.depth > 0).chain([main]);
    let worst = all().map(|line| line.score).min().unwrap_or(main.score);
    let weight = |line: &Line| i64::from(line.score - worst + LEAST_WEIGHT) * i64::from(line.depth);
    let votes = |line: &Line| {
        all().filter(|other| other.moves[0] == line.moves[0]).map(weight).sum::<i64>()
    };
    let proven = |line: &Line| if line.score.is_decisive() { line.score } else { Score::DRAW };
    all()
        .max_by_key(|line| (proven(line), votes(line), line.bound == Bound::Exact, weight(line)))
        .unwrap_or(main)
}
