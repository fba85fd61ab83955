//! Polyglot opening books.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{EnPassantMode, Position as _};

use crate::chess::{Move, Position, Role, Setup, Square, SquareSet, attacks};
use crate::outside;

const LARGEST_BOOK: u64 = 2 << 30;

/// A key, a move, a weight, and four bytes that nothing uses; all big-endian.
type Entry = [u8; 16];

fn key(entry: &Entry) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

/// The keys that a book may have a position under.
///
/// Polyglot counts en passant whenever a pawn stands ready, even a pinned one. A position forgets
/// a capture that is illegal, so each double push that may just have been made gives another key.
fn keys(position: &Position) -> Vec<u64> {
    let Some(converted) = outside::convert(position) else { return Vec::new() };
    let Zobrist64(plain) = converted.zobrist_hash(EnPassantMode::Legal);
    if position.en_passant().is_some() || position.halfmove_clock() > 0 {
        return vec![plain];
    }
    let (board, us) = (position.board(), position.turn());
    let passed_over = board.of(!us, Role::Pawn).advanced(us, 0) & SquareSet::rank(us.rank(5));
    let is_illegal = |&square: &Square| {
        let with_capture = Setup { en_passant: Some(square), ..position.setup() };
        Position::new(with_capture).is_ok_and(|same| same == *position)
    };
    let targets = passed_over & attacks::pawns(us, board.of(us, Role::Pawn));
    let with_file = |square: Square| {
        let file = shakmaty::File::new(square.file().into());
        plain ^ Zobrist64::zobrist_for_en_passant_file(file).0
    };
    targets.filter(is_illegal).map(with_file).chain([plain]).collect()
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
        let (entries, _) = self.0.as_chunks();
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
        let moves_for = |wanted| {
            let first = entries.partition_point(|entry| key(entry) < wanted);
            let found = entries[first..].iter().take_while(|entry| key(entry) == wanted);
            found.filter_map(read).collect::<Vec<_>>()
        };
        keys(position)
            .into_iter()
            .map(moves_for)
            .find(|moves| !moves.is_empty())
            .unwrap_or_default()
    }

    /// One of the book's moves, by chance in proportion to its weight.
    pub fn pick(&self, position: &Position, seed: u64) -> Option<Move> {
        by_weight(&self.moves(position), seed ^ position.key())
    }
}

/// One of some moves, by chance in proportion to its weight.
pub(crate) fn by_weight(moves: &[(Move, impl Copy + Into<u64>)], seed: u64) -> Option<Move> {
    let total: u64 = moves.iter().map(|&(_, weight)| weight.into()).sum();
    let (lot, mut passed) = (fastrand::Rng::with_seed(seed).u64(..total.max(1)), 0);
    moves.iter().find_map(|&(mv, weight)| {
        passed += weight.into();
        (passed > lot).then_some(mv)
    })
}
