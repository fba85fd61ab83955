//! The one way from bytes to games and positions.
//!
//! [`unpack`] undoes compression, [`source`] decodes, [`chunks`] cuts the text between games, a
//! [`Batch`] cuts a chunk into records, and a [`Record`] is checked by [`replay`], which
//! [`builder`] follows to make a tree.

mod batch;
mod builder;
mod chunks;
mod problem;
mod record;
mod replay;
mod source;
mod text;
mod transcript;
mod unpack;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::chess::Variant;
use crate::game::Game;
use crate::notation::PieceLetters;
pub use batch::Batch;
use chunks::Chunks;
pub use problem::{Problem, Severity};
pub use record::{Content, Entry, Record, RecordKind};
pub(crate) use replay::Step;
pub use source::Encoding;
use source::Source;
pub(crate) use source::decode;
pub use transcript::Transcript;

/// What a file cannot say of itself.
///
/// ```
/// use kouprey::{ReadOptions, Reader};
///
/// let options = ReadOptions::default().pieces("KDTLS".parse()?);
/// let game = Reader::with("1. Sf3 d5".as_bytes(), options)?.games().next().unwrap()?;
/// assert_eq!(game.plies()[0].san(), "Nf3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    pieces: PieceLetters,
    encoding: Option<Encoding>,
    variant: Variant,
}

impl ReadOptions {
    /// The letters for the pieces, if they are not English.
    pub fn pieces(self, pieces: PieceLetters) -> Self {
        Self { pieces, ..self }
    }

    /// The encoding of lines that are not UTF-8, if it is not Windows-1252.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// How to read a FEN's castling rights where no Variant tag says.
    pub fn variant(self, variant: Variant) -> Self {
        Self { variant, ..self }
    }
}

/// Why [`Reader::games`] has no game to give.
///
/// ```
/// let error = kouprey::Reader::new("1. e5".as_bytes())?.games().next().unwrap().unwrap_err();
/// assert!(matches!(error, kouprey::ReadError::Problem(problem) if problem.place.column == 4));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The input failed, and nothing follows.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The first error in one game. The games after it can still be read.
    #[error(transparent)]
    Problem(#[from] Problem),
}

/// Reads PGN, bare lists of moves, or lines of FEN or EPD, as they stream.
///
/// It buffers the input itself, and holds little more than the game being read. As an iterator it
/// gives every [`Entry`] with all its problems. [`Reader::games`] gives just the games, and
/// [`Reader::next_record`] leaves it to the caller how much work each is worth.
///
/// ```
/// use kouprey::{Content, Reader};
///
/// let text = "1. e4 e5 1-0\n\n1. d4 d4 *";
/// let entries = Reader::new(text.as_bytes())?.collect::<Result<Vec<_>, _>>()?;
/// assert!(matches!(&entries[0].content, Content::Game(game) if game.plies().len() == 2));
/// assert_eq!(entries[1].problems[0].to_string(), "3:7: 1... d4 is illegal: Black has no pawn that can go to d4");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Reader<R: Read> {
    chunks: Chunks<R>,
    options: ReadOptions,
    batch: Option<Batch>,
}

impl Reader<File> {
    /// Reads a file, as [`Reader::new`] does.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::new(File::open(path)?)
    }
}

impl<R: Read> Reader<R> {
    /// Starts to read. With the `compression` feature it unpacks gzip and zstd. Any other input
    /// that is not text is refused.
    pub fn new(input: R) -> io::Result<Self> {
        Self::with(input, ReadOptions::default())
    }

    /// The same, with other options than the usual.
    pub fn with(input: R, options: ReadOptions) -> io::Result<Self> {
        Ok(Self {
            chunks: Chunks::new(Source::new(input, options.encoding)?),
            options,
            batch: None,
        })
    }

    /// Just the games, each whole or else its first error. A position is a game that starts there.
    pub fn games(self) -> impl Iterator<Item = Result<Game, ReadError>> {
        self.filter_map(|entry| match entry {
            Ok(entry) => entry.into_game().map_err(ReadError::from).transpose(),
            Err(error) => Some(Err(error.into())),
        })
    }

    /// The next record, with none of its moves looked at yet.
    pub fn next_record(&mut self) -> io::Result<Option<Record<'_>>> {
        if self.batch.as_ref().is_none_or(Batch::is_finished) {
            self.batch = self.next_batch()?;
        }
        Ok(self.batch.as_mut().and_then(Batch::next_record))
    }

    /// The next run of records, to be read on another thread.
    pub fn next_batch(&mut self) -> io::Result<Option<Batch>> {
        let mut batch = self.batch.take();
        while batch.as_ref().is_none_or(Batch::is_finished) {
            let Some(chunk) = self.chunks.next().transpose()? else { return Ok(None) };
            batch = Some(Batch::new(chunk, self.options));
        }
        Ok(batch)
    }

    /// Whether some of the text so far was not UTF-8, and was taken for Windows-1252.
    pub fn has_assumed_encoding(&self) -> bool {
        self.chunks.source().has_assumed_encoding()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<io::Result<Entry>> {
        self.next_record().map(|record| record.map(|record| record.read())).transpose()
    }
}
