//! Labelled positions on disk.
//!
//! Short lines from one position end in positions that differ from it by a few squares,
//! so they are stored, and trained on, as a *family*: the shared board, then each member's
//! changes. A shard is the magic number, families end to end, and a CRC-32 of those.
//!
//! | Part | Bytes |
//! |---|---|
//! | Occupied squares, little-endian | 8 |
//! | Their pieces from a1 to h8, low nibble first | half a byte each |
//! | Number of members | 1 |
//! | Each member: centipawns for the side to move | 2 |
//! | Twice the number of changes, plus 1 if Black is to move | 1 |
//! | Each change: square, then piece or 15 for none | 2 |

use arrayvec::ArrayVec;

use super::model::view_of;
use crate::chess::{Board, Color, Piece, Position, Role, Square, SquareSet};
use crate::nnue::features::{KING_BUCKETS, OUTPUT_BUCKETS, Stage};

const MAGIC: &[u8; 8] = b"KOUPDAT1";
const NO_PIECE: u8 = 15;
pub const MAX_MEMBERS: usize = 32;

/// A position with the teacher's centipawns for the side to move.
pub struct Label {
    pub position: Position,
    pub centipawns: i16,
}

/// Appends a family to `bytes`.
pub fn write_family(bytes: &mut Vec<u8>, shared: &Board, members: &[Label]) {
    let code = |piece: Option<Piece>| piece.map_or(NO_PIECE, |piece| piece.index() as u8);
    bytes.extend(shared.occupied().0.to_le_bytes());
    let codes: ArrayVec<u8, 64> = shared.occupied().map(|square| code(shared[square])).collect();
    bytes.extend(codes.chunks(2).map(|pair| pair[0] | pair.get(1).map_or(0, |high| high << 4)));
    bytes.push(members.len() as u8);
    for Label { position, centipawns } in members {
        let changes: SquareSet = shared.differences(position.board());
        bytes.extend(centipawns.to_le_bytes());
        bytes.push((2 * changes.len() + position.turn().index()) as u8);
        bytes.extend(
            changes.flat_map(|square| [square.index() as u8, code(position.board()[square])]),
        );
    }
}

/// Wraps families as a shard.
pub fn seal(families: &[u8]) -> Vec<u8> {
    [MAGIC, families, &crc32fast::hash(families).to_le_bytes()].concat()
}

/// The families in a shard, unless it is damaged or something else.
pub fn unseal(shard: &[u8]) -> Option<&[u8]> {
    let (families, checksum) = shard.strip_prefix(MAGIC)?.split_last_chunk()?;
    (crc32fast::hash(families) == u32::from_le_bytes(*checksum)).then_some(families)
}

/// One labelled position of a family.
pub struct Member<'a> {
    pub centipawns: i16,
    pub turn: Color,
    changes: &'a [[u8; 2]],
}

impl Member<'_> {
    /// Its own board, given the family's.
    #[inline(always)]
    pub fn board(&self, shared: &Board) -> Board {
        let mut board = *shared;
        for &[square, code] in self.changes {
            let square = Square::from_index(square.into());
            board.remove(square);
            if let Some(piece) = piece(code) {
                board.put(square, piece);
            }
        }
        board
    }
}

/// A family as it is read back.
pub struct Family<'a> {
    pub shared: Board,
    pub members: ArrayVec<Member<'a>, MAX_MEMBERS>,
}

impl<'a> Family<'a> {
    /// Reads the family at the start of `bytes`, and moves past it.
    #[inline(always)]
    pub fn read(bytes: &mut &'a [u8]) -> Option<Self> {
        let occupied = SquareSet(u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?));
        let codes = bytes.split_off(..occupied.len().div_ceil(2))?;
        let mut family = Self { shared: Board::empty(), members: ArrayVec::new() };
        for (nth, square) in occupied.enumerate() {
            family.shared.put(square, piece(codes[nth / 2] >> (nth % 2 * 4) & 15)?);
        }
        for _ in 0..*bytes.split_off_first()? {
            let &[low, high, count] = bytes.split_off(..3)? else { return None };
            let changes = bytes.split_off(..usize::from(count & !1))?.as_chunks().0;
            let (centipawns, turn) =
                (i16::from_le_bytes([low, high]), Color::ALL[usize::from(count & 1)]);
            family.members.try_push(Member { centipawns, turn, changes }).ok()?;
        }
        Some(family)
    }

    /// Its place in a batch of `stage`, by the weights that it uses; none if no member is in that
    /// stage.
    pub fn order(&self, stage: Stage) -> Option<u16> {
        let mut buckets =
            self.members.iter().map(|member| Stage::and_bucket(&member.board(&self.shared)));
        let (_, output) = buckets.find(|&(its, _)| its == stage)?;
        let [white, black] =
            Color::ALL.map(|side| usize::from(view_of(&self.shared, stage, side).bucket()));
        let kings = white.min(black) * KING_BUCKETS + white.max(black);
        Some((kings * OUTPUT_BUCKETS + output) as u16)
    }
}

#[inline(always)]
fn piece(code: u8) -> Option<Piece> {
    let code = usize::from(code);
    (code < Piece::COUNT).then(|| Piece::new(Color::ALL[code & 1], Role::from_index(code >> 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_read_back_and_damage_is_noticed() {
        let start: Position = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6".parse().unwrap();
        let label = |(centipawns, mv)| Label { position: start.after(mv), centipawns };
        let labels: Vec<Label> =
            (-9..).zip(start.legal_moves()).map(label).take(MAX_MEMBERS).collect();
        let mut bytes = Vec::new();
        write_family(&mut bytes, start.board(), &labels);
        let mut shard = seal(&bytes);
        let mut rest = unseal(&shard).unwrap();
        let family = Family::read(&mut rest).unwrap();
        assert!(rest.is_empty());
        assert_eq!(family.members.len(), labels.len());
        for (member, label) in family.members.iter().zip(&labels) {
            let board = member.board(&family.shared);
            assert_eq!(
                (&board, member.centipawns, member.turn),
                (label.position.board(), label.centipawns, Color::Black)
            );
        }
        drop(family);
        shard[20] ^= 1;
        assert!(unseal(&shard).is_none());
    }
}
