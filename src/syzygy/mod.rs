//! Syzygy endgame tablebases.
#![allow(unsafe_code)]

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use shakmaty::Chess;
use shakmaty_syzygy::{SyzygyError, Tablebase, Wdl};

use crate::chess::{Move, Position};
use crate::game::History;
use crate::outside;

/// Distances in the tables may be rounded by a half-move, so the fifty moves are not cut finely.
const SAFE_CLOCK: u32 = 80;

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

/// The root's moves that keep its result, and that result: 1, 0 or -1.
pub(crate) struct Shortlist {
    pub moves: Vec<Move>,
    pub result: i32,
}

impl Tablebases {
    /// Finds the tables in some folders. What cannot be used is described and left out.
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> (Self, Vec<String>) {
        // SAFETY: the files are mapped, so they must not be changed while in use. Every engine
        // asks that of its tablebases.
        let mut tables = unsafe { Tablebase::with_mmap_filesystem() };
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

    /// 1, 0 or -1 for the side to move, just after a capture or pawn move.
    pub(crate) fn result(&self, position: &Position) -> Probe<i32> {
        let counts = |wdl: Wdl| !self.fifty_move_rule || matches!(wdl, Wdl::Win | Wdl::Loss);
        Ok(self
            .probe(position, Tablebase::probe_wdl_after_zeroing)?
            .map(|wdl| if counts(wdl) { wdl.signum() } else { 0 }))
    }

    /// Narrows the root's moves by their distance to the next capture or pawn move. While there
    /// is time the search may choose among all that win; once it is short, or the search has gone
    /// round in a circle, only the quickest are left.
    pub(crate) fn shortlist(&self, history: &History, moves: &[Move]) -> Probe<Shortlist> {
        if history.position().board().occupied().len() > self.pieces() {
            return Ok(None);
        }
        let (clock, hurried) =
            (history.position().halfmove_clock(), !history.repeated_keys().is_empty());
        let mut ranked = Vec::new();
        for &mv in moves {
            let Some((sign, plies)) = self.distance(history, mv)? else { return Ok(None) };
            let in_time = !self.fifty_move_rule
                || plies == 1 && history.position().after(mv).halfmove_clock() == 0
                || clock + plies <= 100;
            let at_leisure = sign > 0 && !hurried && clock + plies <= SAFE_CLOCK;
            ranked.push((
                (
                    sign * i32::from(in_time),
                    sign,
                    if at_leisure { 0 } else { -sign * plies as i32 },
                ),
                mv,
            ));
        }
        let Some(&(best, _)) = ranked.iter().max_by_key(|(rank, _)| rank) else { return Ok(None) };
        let moves =
            ranked.into_iter().filter(|&(rank, _)| rank == best).map(|(_, mv)| mv).collect();
        Ok(Some(Shortlist { moves, result: best.0 }))
    }

    /// Who wins after a move, from the mover's side, and the half-moves from before it to the
    /// capture, pawn move or mate that makes progress.
    fn distance(&self, history: &History, mv: Move) -> Probe<(i32, u32)> {
        let mut after = history.clone();
        after.make(mv);
        let position = after.position();
        if position.is_checkmate() {
            return Ok(Some((1, 0)));
        }
        if after.is_draw() && (self.fifty_move_rule || position.halfmove_clock() < 100) {
            return Ok(Some((0, 0)));
        }
        if position.halfmove_clock() == 0 {
            return Ok(self.result(position)?.map(|result| (-result, 1)));
        }
        let dtz = self.probe(position, Tablebase::probe_dtz)?.map(|dtz| dtz.ignore_rounding().0);
        Ok(dtz.map(|dtz| (-dtz.signum(), dtz.unsigned_abs() + 1)))
    }
}
