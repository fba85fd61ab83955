//! What the options have been set to, and what that makes of a search.

use std::error::Error;
use std::fs::File;
use std::io;
use std::time::Duration;

use super::output::Output;
use crate::{Book, Engine, Level, Network, Request, Tablebases};

pub const DEFAULT_OVERHEAD: u64 = 10;
pub const DEFAULT_ELO: u32 = 1500;
pub const FULL_SKILL: u32 = 20;
/// The depth to which a book move is searched.
const BOOK_DEPTH: u32 = 6;

/// Why a setting stays as it was, if it does.
pub type Applied = Result<(), Box<dyn Error>>;

/// All that options can change.
pub struct Settings {
    pub engine: Engine,
    pub output: Output,
    pub network: Network,
    pub lines: usize,
    pub overhead: Duration,
    pub tablebases: Tablebases,
    book: Option<Book>,
    pub uses_book: bool,
    pub is_analysing: bool,
    pub skill: u32,
    pub elo: u32,
    pub limits_strength: bool,
    /// The option's value, and the seed in use for this game.
    seed: (u64, u64),
}

impl Settings {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            engine: Engine::new()?,
            output: Output::default(),
            network: Network::embedded().map_err(io::Error::other)?,
            lines: 1,
            overhead: Duration::from_millis(DEFAULT_OVERHEAD),
            tablebases: Tablebases::default(),
            book: None,
            uses_book: false,
            is_analysing: false,
            skill: FULL_SKILL,
            elo: DEFAULT_ELO,
            limits_strength: false,
            seed: (0, fastrand::u64(..)),
        })
    }

    pub fn new_game(&mut self) {
        self.engine.new_game();
        self.reseed(self.seed.0);
    }

    pub fn reseed(&mut self, seed: u64) {
        self.seed = (seed, if seed == 0 { fastrand::u64(..) } else { seed });
    }

    /// Adds what the options say to a request.
    pub fn complete(&mut self, request: Request) -> Request {
        let by_skill = (self.skill < FULL_SKILL).then(|| {
            Level::WEAKEST + (Level::STRONGEST - Level::WEAKEST) * self.skill / FULL_SKILL
        });
        let level = self
            .limits_strength
            .then_some(self.elo)
            .or(by_skill)
            .map(|elo| Level::new(elo, self.seed.1));
        let mut request =
            Request { lines: self.lines, level, tablebases: self.tablebases.clone(), ..request };

        let is_analysis = self.is_analysing
            || request.limits.is_endless()
            || request.limits.mate.is_some()
            || !request.moves.is_empty()
            || self.lines > 1;
        let book = self.book.as_ref().filter(|_| self.uses_book && !is_analysis);
        if let Some(mv) = book.and_then(|book| book.pick(request.history.position(), self.seed.1)) {
            // A moment's search gives the move an honest score and a reply to ponder on.
            self.output.note(&format!("book move {}", mv.coordinates(self.output.variant)));
            (request.moves, request.limits.depth) =
                (vec![mv], Some(request.limits.depth.unwrap_or(BOOK_DEPTH).min(BOOK_DEPTH)));
        }
        request
    }

    pub fn load_network(&mut self, path: &str) -> Applied {
        self.network = if path.is_empty() { Network::embedded()? } else { Network::load(path)? };
        self.engine.set_network(self.network.clone());
        Ok(())
    }

    pub fn open_book(&mut self, path: &str) -> Applied {
        self.book = (!path.is_empty()).then(|| Book::open(path)).transpose()?;
        Ok(())
    }

    /// Folders are parted as in the system's `PATH`.
    pub fn open_tablebases(&mut self, paths: &str) -> Applied {
        let (mut opened, complaints) = Tablebases::open(
            std::env::split_paths(paths).filter(|path| !path.as_os_str().is_empty()),
        );
        let old = &self.tablebases;
        (opened.probe_limit, opened.probe_depth, opened.fifty_move_rule) =
            (old.probe_limit, old.probe_depth, old.fifty_move_rule);
        complaints.iter().for_each(|complaint| self.output.note(complaint));
        if !paths.is_empty() {
            self.output.note(&format!("found {opened:?}"));
        }
        self.tablebases = opened;
        Ok(())
    }

    /// Appends, so that naming an existing file loses nothing.
    pub fn open_log(&mut self, path: &str) -> Applied {
        self.output.log = (!path.is_empty())
            .then(|| File::options().create(true).append(true).open(path))
            .transpose()?;
        Ok(())
    }
}
