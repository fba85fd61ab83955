//! Syzygy endgame tablebases.
#![allow(unsafe_code)]

mod deadline;
mod root;

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use shakmaty::Chess;
use shakmaty_syzygy::filesystem::MmapFilesystem;
use shakmaty_syzygy::{Dtz, MaybeRounded, SyzygyError, Tablebase, Wdl};

use crate::chess::Position;
use crate::outside;
pub(crate) use root::{Ranked, Ranking};

/// A set of Syzygy tables, and how a search is to use them. Clones share the files.
///
/// ```no_run
/// use kouprey::{Limits, Position, Request, Tablebases};
///
/// let (tablebases, complaints) = Tablebases::open(["syzygy"]);
/// assert!(complaints.is_empty());
/// let request = Request { tablebases, ..Request::new(Position::standard(), Limits::depth(20)) };
/// ```
#[derive(Clone)]
pub struct Tablebases {
    tables: Option<Arc<Tablebase<Chess>>>,
    largest: usize,
    files: usize,
    /// Positions with more pieces than this are not looked up.
    pub probe_limit: usize,
    /// The least depth at which the largest tables are looked up.
    pub probe_depth: i32,
    /// Whether a win that takes more than fifty moves counts as a draw.
    pub fifty_move_rule: bool,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self {
            tables: None,
            largest: 0,
            files: 0,
            probe_limit: 7,
            probe_depth: 1,
            fifty_move_rule: true,
        }
    }
}

impl fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tablebase files of up to {} pieces", self.files, self.largest)
    }
}

/// An answer, nothing if no table has the position, or what is wrong with a file.
pub(crate) type Probe<T> = Result<Option<T>, String>;

impl Tablebases {
    /// Finds the tables in some folders. What cannot be used is described and left out.
    ///
    /// The files are mapped into memory, so they must not be changed or cut short while the
    /// result or a clone of it lives. If one is, the system may end the whole program.
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> (Self, Vec<String>) {
        // SAFETY: the files do not change, as the documentation above demands.
        let mapped = unsafe { MmapFilesystem::new() };
        // A probe reads one small block, so reading ahead would only crowd the cache.
        let mut tables = Tablebase::with_filesystem(Arc::new(mapped.with_advise_random(true)));
        let (mut files, mut complaints) = (0, Vec::new());
        for folder in folders {
            let mut complain = |path: &Path, error| {
                complaints.push(format!("cannot use {}: {error}", path.display()))
            };
            let entries = fs::read_dir(&folder).map_err(|error| complain(folder.as_ref(), error));
            // One by one, so that a bad file does not hide the rest.
            for path in entries.into_iter().flatten().flatten().map(|entry| entry.path()) {
                if path
                    .extension()
                    .is_some_and(|extension| extension == "rtbw" || extension == "rtbz")
                {
                    files += usize::from(
                        tables.add_file(&path).map_err(|error| complain(&path, error)).is_ok(),
                    );
                }
            }
        }
        (
            Self {
                largest: tables.max_pieces(),
                files,
                tables: Some(Arc::new(tables)),
                ..Self::default()
            },
            complaints,
        )
    }

    /// The most pieces that are looked up.
    #[inline(always)]
    pub fn pieces(&self) -> usize {
        self.largest.min(self.probe_limit)
    }

    fn probe<T>(
        &self,
        position: &Position,
        ask: impl FnOnce(&Tablebase<Chess>, &Chess) -> Result<T, SyzygyError>,
    ) -> Probe<T> {
        let covered =
            position.board().occupied().len() <= self.pieces() && position.castling().is_empty();
        let Some((tables, position)) = self
            .tables
            .as_ref()
            .filter(|_| covered)
            .and_then(|tables| Some((tables, outside::convert(position)?)))
        else {
            return Ok(None);
        };
        match ask(tables, &position) {
            Ok(answer) => Ok(Some(answer)),
            Err(error @ SyzygyError::ProbeFailed { .. }) => {
                Err(format!("searching without a damaged tablebase: {error}"))
            }
            Err(_) => Ok(None),
        }
    }

    /// The value for the side to move, were the fifty-move counter at zero.
    fn wdl(&self, position: &Position) -> Probe<Wdl> {
        self.probe(position, Tablebase::probe_wdl_after_zeroing)
    }

    fn dtz(&self, position: &Position) -> Probe<MaybeRounded<Dtz>> {
        self.probe(position, Tablebase::probe_dtz)
    }

    /// 1, 0 or -1 for the side to move, were the fifty-move counter at zero.
    pub(crate) fn result(&self, position: &Position) -> Probe<i32> {
        let counts = |wdl: Wdl| !self.fifty_move_rule || matches!(wdl, Wdl::Win | Wdl::Loss);
        Ok(self.wdl(position)?.map(|wdl| if counts(wdl) { wdl.signum() } else { 0 }))
    }
}
