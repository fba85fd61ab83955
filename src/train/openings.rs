//! Where the games of training start.

use std::fs::File;
use std::path::Path;

use fastrand::Rng;

use super::{TrainError, at};
use crate::chess::{Position, Variant};
use crate::reader::{ReadOptions, Reader};

/// Books of starting positions, each with its share of the games.
///
/// ```no_run
/// let mut openings = kouprey::train::Openings::default();
/// openings.add("popular.epd".as_ref(), 60)?;
/// # Ok::<(), kouprey::train::TrainError>(())
/// ```
#[derive(Default)]
pub struct Openings {
    books: Vec<Vec<Position>>,
    /// Each book's number, as often as its weight.
    lots: Vec<usize>,
}

impl Openings {
    /// Adds a file of FEN or EPD lines, or of games, whose last positions count. Castling rights
    /// are read as Chess960's.
    pub fn add(&mut self, path: &Path, weight: u8) -> Result<(), TrainError> {
        let refuse = |why: &dyn ToString| TrainError::Content(path.into(), why.to_string());
        let options = ReadOptions::default().variant(Variant::Chess960);
        let reader = Reader::with(File::open(path).map_err(at(path))?, options);
        let games = reader.map_err(|why| refuse(&why))?.games();
        let ends = games.map(|game| game.map(|game| *game.position()));
        let book: Vec<_> = ends.collect::<Result<_, _>>().map_err(|why| refuse(&why))?;
        if book.is_empty() {
            return Err(refuse(&"it has no positions"));
        }
        self.lots.extend(std::iter::repeat_n(self.books.len(), weight.into()));
        self.books.push(book);
        Ok(())
    }

    /// With no book, a Chess960 start.
    pub(super) fn pick(&self, rng: &mut Rng) -> Position {
        match rng.choice(&self.lots) {
            Some(&book) => self.books[book][rng.usize(..self.books[book].len())],
            None => Position::chess960(rng.u32(..960)),
        }
    }
}
