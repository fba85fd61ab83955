//! The engine: a worker thread that takes commands over one channel, and sends each search's
//! progress and best move back over another.

use std::io;
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use crate::nnue::Network;
use crate::search::{Event, Request, Signals, ThreadPool, Verdict};

type Command = Box<dyn FnOnce(&mut ThreadPool) + Send>;

/// A chess engine that searches on its own threads.
///
/// Commands are carried out in order, so a setting or a new search waits for the search that is
/// running. Dropping the engine stops its searches.
///
/// ```
/// use kouprey::{Engine, Limits, Position, Request};
///
/// let position: Position = "6k1/5ppp/8/8/8/8/8/R3K3 w - -".parse()?;
/// let mut engine = Engine::new()?;
/// let verdict = engine.search(Request::new(position, Limits::depth(8))).wait();
/// assert_eq!(verdict.best_move().unwrap().to_string(), "a1a8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    worker: Option<(Sender<Command>, JoinHandle<()>)>,
    searches: Vec<Weak<Signals>>,
}

impl Engine {
    /// The hash table's size in megabytes until [`Engine::set_hash`] is called.
    pub const DEFAULT_HASH: usize = 16;

    /// An engine with one thread and the embedded network. It fails only if the system refuses
    /// the memory or the thread.
    pub fn new() -> io::Result<Self> {
        let mut pool =
            ThreadPool::new(Network::embedded().map_err(io::Error::other)?, Self::DEFAULT_HASH)?;
        let (commands, inbox) = unbounded::<Command>();
        let work = move || inbox.iter().for_each(|command| command(&mut pool));
        let thread = thread::Builder::new()
            .name("search".into())
            .stack_size(ThreadPool::STACK)
            .spawn(work)?;
        Ok(Self { worker: Some((commands, thread)), searches: Vec::new() })
    }

    fn send(&self, command: impl FnOnce(&mut ThreadPool) + Send + 'static) {
        if let Some((commands, _)) = &self.worker {
            let _ = commands.send(Box::new(command));
        }
    }

    /// Runs a command on the worker and waits for its result.
    fn ask<T: Send + 'static>(
        &self,
        command: impl FnOnce(&mut ThreadPool) -> T + Send + 'static,
    ) -> T {
        let (reply, answer) = bounded(1);
        self.send(move |pool| drop(reply.send(command(pool))));
        answer.recv().expect("the worker outlives the engine")
    }

    /// Starts a search and returns at once.
    pub fn search(&mut self, request: Request) -> Search {
        log::debug!("searching {} with {:?}", request.history.position().fen(), request.limits);
        let (sender, events) = unbounded();
        let signals = Arc::new(Signals::new(request.ponder));
        self.searches.retain(|signals| signals.strong_count() > 0);
        self.searches.push(Arc::downgrade(&signals));
        let stopper = Stopper(Arc::clone(&signals));
        self.send(move |pool| pool.search(request, signals, sender));
        Search { events, stopper }
    }

    /// Runs a search to its end, and only then hands over its events. In a very short search,
    /// waking the caller for each would take a tenth of the time.
    pub(crate) fn search_to_the_end(&mut self, request: Request) -> Receiver<Event> {
        self.ask(move |pool| {
            let (sender, events) = unbounded();
            pool.search(request, Arc::new(Signals::new(false)), sender);
            events
        })
    }

    /// Forgets all that earlier searches learned. After this, a search on one thread with a depth
    /// or node limit gives the same result every time.
    pub fn new_game(&mut self) {
        self.ask(ThreadPool::forget);
    }

    /// Replaces the hash table with an empty one. If the memory cannot be had, the old one stays.
    pub fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        self.ask(move |pool| pool.set_hash(megabytes))
    }

    /// Sets how many threads search. If they cannot be had, the old number stays.
    pub fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        self.ask(move |pool| pool.set_threads(threads))
    }

    /// Evaluates with another network from now on.
    pub fn set_network(&mut self, network: Network) {
        self.ask(move |pool| pool.set_network(network));
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.searches.iter().filter_map(Weak::upgrade).for_each(|signals| signals.stop());
        if let Some((commands, thread)) = self.worker.take() {
            drop(commands);
            let _ = thread.join();
        }
    }
}

/// A search under way. Dropping it stops the search.
///
/// ```
/// use kouprey::{Engine, Limits, Position, Request};
///
/// let mut engine = Engine::new()?;
/// let search = engine.search(Request::new(Position::standard(), Limits::default()));
/// search.stop();
/// assert!(search.wait().best_move().is_some());
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use = "dropping a search stops it"]
pub struct Search {
    events: Receiver<Event>,
    stopper: Stopper,
}

impl Search {
    /// The channel of progress reports, which closes after [`Event::BestMove`].
    pub fn events(&self) -> &Receiver<Event> {
        &self.events
    }

    /// Ends the search soon. It still gives a move.
    pub fn stop(&self) {
        self.stopper.stop();
    }

    /// A handle that stops the search from another thread.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Tells a pondering search that the expected move was played, so that its limits now apply.
    pub fn ponder_hit(&self) {
        self.stopper.0.ponder_hit();
    }

    /// Waits for the result, passing over the progress reports.
    ///
    /// # Panics
    /// If the result has already been taken from [`Search::events`].
    pub fn wait(self) -> Verdict {
        let verdict =
            |event| if let Event::BestMove(verdict) = event { Some(verdict) } else { None };
        self.events.iter().find_map(verdict).expect("the result was already taken")
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Stops one search, from any thread.
///
/// ```
/// use kouprey::{Engine, Limits, Position, Request};
///
/// let mut engine = Engine::new()?;
/// let search = engine.search(Request::new(Position::standard(), Limits::default()));
/// let stopper = search.stopper();
/// std::thread::spawn(move || stopper.stop());
/// assert!(search.wait().best_move().is_some());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stopper(Arc<Signals>);

impl Stopper {
    /// Ends the search soon; nothing happens if it is over.
    pub fn stop(&self) {
        self.0.stop();
    }
}
