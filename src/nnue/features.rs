//! What the network sees. Playing and training share this file, so they cannot disagree.

use crate::chess::{Color, Piece, Square};

pub const KING_BUCKETS: usize = 8;
/// Inputs in each king bucket: a piece on a square, and last a bias that is always on.
pub const INPUTS: usize = Piece::COUNT * 64 + 1;
pub const OUTPUT_BUCKETS: usize = 8;

/// By the king's rank, then its file after mirroring.
const BUCKET: [[u8; 4]; 8] =
    [[0, 0, 1, 2], [3, 3, 4, 4], [5; 4], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]];

/// How one side looks at the board: from its own back rank, mirrored so that its king is on
/// files a to d, with a set of weights chosen by where the king stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    bucket: u8,
    /// Flips the colour, rank and file bits of an input's number.
    flip: u8,
}

impl View {
    /// Every view, in the order of [`View::index`].
    pub fn all() -> impl Iterator<Item = Self> {
        (0..KING_BUCKETS as u8)
            .flat_map(|bucket| [0, 7, 0o170, 0o177].map(|flip| Self { bucket, flip }))
    }

    #[inline(always)]
    pub fn new(side: Color, king: Square) -> Self {
        let mirror = if king.file() >= 4 { 7 } else { 0 };
        let bucket =
            BUCKET[usize::from(king.seen_by(side).rank())][usize::from((king.file() ^ mirror) & 3)];
        Self { bucket, flip: mirror | (0o170 * side as u8) }
    }

    #[cfg(feature = "train")]
    pub fn bucket(self) -> u8 {
        self.bucket
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.bucket * 4 + (self.flip >> 6) * 2 + (self.flip & 1))
    }

    /// The row of weights for a piece on a square.
    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        usize::from(self.bucket) * INPUTS
            + ((piece.index() * 64 + square.index()) ^ usize::from(self.flip))
    }

    /// The row that is always on.
    #[inline(always)]
    pub fn bias(self) -> usize {
        usize::from(self.bucket) * INPUTS + INPUTS - 1
    }
}

/// Which output weights judge a position with this many pieces.
#[inline(always)]
pub fn output_bucket(pieces: usize) -> usize {
    (pieces.saturating_sub(2) / 4).min(OUTPUT_BUCKETS - 1)
}
