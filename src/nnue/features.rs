//! Where the pieces stand, as the network sees it, and which weights judge a position. Playing and
//! training share this file, so they cannot disagree.

use arrayvec::ArrayVec;

use crate::chess::{Board, Color, Piece, Square};

/// These two are for each stage.
pub const KING_BUCKETS: usize = 16;
pub const OUTPUT_BUCKETS: usize = 4;
/// Inputs in each king bucket: a piece on a square, and last a bias that is always on.
pub const INPUTS: usize = Piece::COUNT * 64 + 1;

/// By stage, the king's rank, and its file after mirroring. The buckets are finest where kings
/// mostly stand.
#[rustfmt::skip]
pub const KING_BUCKET: [[[u8; 4]; 8]; 2] = [
    [[0, 0, 1, 2], [3, 3, 4, 4], [5, 5, 6, 6], [7, 7, 8, 8], [9, 9, 10, 10], [11, 11, 12, 12], [13, 13, 14, 14], [15; 4]],
    [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 12, 13, 13], [14; 4], [15; 4], [15; 4], [15; 4]],
];

/// A stage of the game. Each has its own weights, so the network holds twice what one evaluation
/// must read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Up to 17 pieces, kings and pawns included.
    Ending,
    #[default]
    Middlegame,
}

impl Stage {
    pub const ALL: [Self; 2] = [Self::Ending, Self::Middlegame];

    /// The stage of a board, and which of its output buckets judges it.
    #[inline(always)]
    pub fn and_bucket(board: &Board) -> (Self, usize) {
        let nth = (board.occupied().len().saturating_sub(2) / 4).min(2 * OUTPUT_BUCKETS - 1);
        (Self::ALL[nth / OUTPUT_BUCKETS], nth % OUTPUT_BUCKETS)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }
}

/// One side's perspective: it looks at the board from its own back rank, mirrored so that its king
/// is on files a to d, with a set of weights chosen by where the king stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    bucket: u8,
    /// Flips the colour, rank and file bits of an input's number.
    flip: u8,
}

/// The rows by which two sums differ.
#[derive(Default)]
pub struct Change<const MOST: usize> {
    pub added: ArrayVec<u16, MOST>,
    pub removed: ArrayVec<u16, MOST>,
}

/// Room for a piece on every square, and a bias.
pub type PieceChange = Change<65>;

impl<const MOST: usize> Change<MOST> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.added.clear();
        self.removed.clear();
    }
}

impl PieceChange {
    /// Becomes the change from one board to another, where `input` gives each piece's row.
    #[inline(always)]
    pub fn set(&mut self, before: &Board, after: &Board, input: impl Fn(Piece, Square) -> usize) {
        self.clear();
        let changed = before.differences(after);
        for (square, piece) in after.pieces_on(changed & after.occupied()) {
            self.added.push(input(piece, square) as u16);
        }
        for (square, piece) in before.pieces_on(changed & before.occupied()) {
            self.removed.push(input(piece, square) as u16);
        }
    }
}

impl View {
    /// One more than the largest [`View::index`].
    pub const COUNT: usize = 4 * KING_BUCKETS;

    #[inline(always)]
    pub fn new(stage: Stage, side: Color, king: Square) -> Self {
        let mirror = if king.file() >= 4 { 7 } else { 0 };
        let rank = &KING_BUCKET[stage.index()][usize::from(king.seen_by(side).rank())];
        let bucket = rank[usize::from((king.file() ^ mirror) & 3)];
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

    /// The bits to flip in a threat's number, which has two colours, to get its row.
    #[inline(always)]
    pub fn threat_flip(self) -> u16 {
        u16::from(self.flip | (self.flip & 0o100) << 1)
    }
}
