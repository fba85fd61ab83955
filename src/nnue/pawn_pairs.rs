//! The pawn structure, as the network sees it: an input for every two pawns, of either colour, on
//! the same or neighbouring files. Passed, doubled and isolated pawns all follow from those.

use super::features::View;
use super::shape::THREATS;
use crate::chess::{Board, Role, SquareSet};

/// By file: that file and its neighbours.
static BANDS: [u64; 8] = {
    let (mut bands, mut file) = ([0; 8], 0);
    while file < 8 {
        bands[file] = (0b111 << file >> 1 & 0xff) * SquareSet::file(0).0;
        file += 1;
    }
    bands
};

/// Some of a board's pawn pairs. A pawn is numbered by its file, then its rank, then its colour, so
/// the two of a pair are less than 32 apart.
#[derive(Clone)]
pub struct PawnPairs {
    black: u64,
    /// The pawns whose pairs are yet to be listed.
    wanted: u64,
    /// All pawns, less those whose pairs have been.
    others: u64,
    /// The number of the pawn in hand, and the pawns left to pair it with.
    pawn: u16,
    partners: u64,
}

impl PawnPairs {
    /// The pairs that are on `board` and not on `other`.
    #[inline(always)]
    pub fn new(board: &Board, other: &Board) -> Self {
        let (pawns, black) = (board.role(Role::Pawn), board.side(crate::chess::Color::Black).0);
        let wanted = (pawns & board.differences(other)).0;
        Self { black, wanted, others: pawns.0, pawn: 0, partners: 0 }
    }

    /// The number of the first pawn in `pawns`.
    #[inline(always)]
    fn number(&self, pawns: u64) -> u16 {
        let square = pawns.trailing_zeros() as u16 % 64;
        ((square % 8) << 4) | ((square / 8) << 1) | (self.black >> square & 1) as u16
    }
}

impl Iterator for PawnPairs {
    type Item = [u16; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[u16; 2]> {
        while self.partners == 0 {
            if self.wanted == 0 {
                return None;
            }
            let square = self.wanted.trailing_zeros() as usize;
            self.pawn = self.number(self.wanted);
            (self.wanted, self.others) = (self.wanted ^ 1 << square, self.others ^ 1 << square);
            self.partners = self.others & BANDS[square % 8];
        }
        let partner = self.number(self.partners);
        self.partners &= self.partners - 1;
        Some([self.pawn, partner])
    }
}

/// A pair's row among the relations, for a side with this [`View::flip`]. Its kind is how far apart
/// the pawns are and the colour of the first; its square is the first's.
#[inline(always)]
pub fn row([one, other]: [u16; 2], flip: u16) -> u16 {
    let flip = View::pawn_flip(flip);
    let (one, other) = (one ^ flip, other ^ flip);
    let first = one.min(other);
    THREATS as u16 + (one.abs_diff(other) << 7 | (first & 1) << 6 | first >> 1)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::chess::Position;
    use crate::nnue::shape::RELATIONS;

    #[test]
    fn the_changes_lead_from_one_boards_pairs_to_the_nexts_and_no_two_share_a_row() {
        let (mut rng, mut meanings) = (fastrand::Rng::with_seed(4), BTreeMap::new());
        let (mut before, mut rows) = (Board::empty(), BTreeSet::new());
        for _ in 0..20 {
            let mut position = Position::chess960(rng.u32(..));
            for _ in 0..150 {
                let board = *position.board();
                assert!(PawnPairs::new(&before, &board).all(|pair| rows.remove(&row(pair, 0))));
                assert!(PawnPairs::new(&board, &before).all(|pair| rows.insert(row(pair, 0))));
                let pawns: Vec<_> = board.pieces_on(board.role(Role::Pawn)).collect();
                let mut expected = BTreeSet::new();
                for (nth, &one) in pawns.iter().enumerate() {
                    for &other in &pawns[..nth] {
                        let mut two = Board::empty();
                        [one, other].into_iter().for_each(|(square, pawn)| two.put(square, pawn));
                        let pair = PawnPairs::new(&two, &Board::empty()).next();
                        assert_eq!(pair.is_some(), one.0.file().abs_diff(other.0.file()) <= 1);
                        if let Some(row) = pair.map(|pair| row(pair, 0)) {
                            assert!((THREATS..RELATIONS).contains(&row.into()));
                            assert_eq!(*meanings.entry(row).or_insert((one, other)), (one, other));
                            expected.insert(row);
                        }
                    }
                }
                assert_eq!(rows, expected, "{}", position.fen());
                before = board;
                position =
                    rng.choice(position.legal_moves()).map_or(position, |mv| position.after(mv));
            }
        }
    }
}
