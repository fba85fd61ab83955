//! Polyglot opening books.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position as _};

use crate::chess::{Move, Position, Role, Square};
use crate::outside;

const LARGEST_BOOK: u64 = 2 << 30;

/// A key, a move, a weight, and four bytes that nothing uses; all big-endian.
type Entry = [u8; 16];

fn key(entry: &Entry) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

/// An opening book in the Polyglot format.
///
/// ```no_run
/// let book = kouprey::Book::open("book.bin")?;
/// for (mv, weight) in book.moves(&kouprey::Position::standard()) {
///     println!("{mv} {weight}");
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Book(Vec<u8>);

impl Book {
    /// Reads a book of up to 2 GB, and checks that it is one.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let refuse = |why: &str| {
            Err(io::Error::new(
                io::ErrorKind::InvalidData,
                format!("it is not a Polyglot book: {why}"),
            ))
        };
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        let size = file.metadata()?.len();
        if size > LARGEST_BOOK {
            return refuse("it is larger than 2 GB");
        }
        file.take(size).read_to_end(&mut bytes)?;
        match bytes.as_chunks() {
            ([], _) | (_, [_, ..]) => {
                refuse("it is empty, or its size is not a multiple of 16 bytes")
            }
            (entries, _) if !entries.is_sorted_by_key(key) => {
                refuse("its entries are not in order")
            }
            _ => Ok(Self(bytes)),
        }
    }

    /// The legal moves that the book has for a position, with their weights.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        let Some(converted) = outside::convert(position) else { return Vec::new() };
        let (Zobrist64(wanted), (entries, _)) =
            (converted.zobrist_hash(EnPassantMode::PseudoLegal), self.0.as_chunks());
        let read = |entry: &Entry| {
            let (bits, weight) = (
                usize::from(u16::from_be_bytes([entry[8], entry[9]])),
                u16::from_be_bytes([entry[10], entry[11]]),
            );
            let promotion = (bits >> 12 != 0).then(|| Role::from_index(bits >> 12));
            Some((
                position
                    .find_move(Square::from_index(bits >> 6), Square::from_index(bits), promotion)
                    .ok()?,
                weight,
            ))
        };
        let first = entries.partition_point(|entry| key(entry) < wanted);
        entries[first..].iter().take_while(|entry| key(entry) == wanted).filter_map(read).collect()
    }

    /// One of the book's moves, by chance in proportion to its weight.
    pub fn pick(&self, position: &Position, seed: u64) -> Option<Move> {
        let moves = self.moves(position);
        let total: u64 = moves.iter().map(|&(_, weight)| u64::from(weight)).sum();
        let (lot, mut passed) =
            (fastrand::Rng::with_seed(seed ^ position.key()).u64(..total.max(1)), 0);
        let wins = |&(_, weight): &(Move, u16)| {
            passed += u64::from(weight);
            passed > lot
        };
        moves.into_iter().find(wins).map(|(mv, _)| mv)
    }
}
