//! King and pawn against king, solved: the KPK bitbase.
//!
//! It is worked out by retrograde analysis when first needed. Each bitboard holds all the squares
//! of the defending king at once, so that takes about a millisecond.

use std::sync::LazyLock;

use crate::chess::{Color, Position, Role, Square, SquareSet, attacks};

/// By the squares of White's pawn and king: where Black's king loses.
type Losses = [[SquareSet; 64]; 64];

/// With White to move, and with Black.
static LOSSES: LazyLock<Box<[Losses; 2]>> = LazyLock::new(solve);

/// Whether `attacker` wins, having a pawn when the board is otherwise bare.
pub fn wins(position: &Position, attacker: Color) -> bool {
    let index = |square: Square| square.seen_by(attacker).index();
    let losses = &LOSSES[usize::from(position.turn() != attacker)];
    position.board().role(Role::Pawn).any(|pawn| {
        losses[index(pawn)][index(position.king(attacker))]
            .contains(position.king(!attacker).seen_by(attacker))
    })
}

fn solve() -> Box<[Losses; 2]> {
    let mut losses = Box::new([[[SquareSet::EMPTY; 64]; 64]; 2]);
    let [white, black] = &mut *losses;
    // A pawn never goes back, so each of its squares rests only on those that are done.
    for pawn in (8..56).rev().map(Square::from_index) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for king in !SquareSet::of(pawn) {
                let lost = lost_with_white_to_move(black, pawn, king);
                has_grown |=
                    std::mem::replace(&mut white[pawn.index()][king.index()], lost) != lost;
                let guarded = attacks::king(king) | attacks::pawn(Color::White, pawn);
                black[pawn.index()][king.index()] = cornered(guarded, lost) & free(pawn, king);
            }
        }
    }
    losses
}

/// White needs one move that wins.
fn lost_with_white_to_move(black: &Losses, pawn: Square, king: Square) -> SquareSet {
    let mut lost = SquareSet::EMPTY;
    for step in attacks::king(king) & !SquareSet::of(pawn) {
        lost |= black[pawn.index()][step.index()];
    }
    let ahead = |ranks| Square::at(pawn.file(), pawn.rank() + ranks);
    if king != ahead(1) {
        lost |= match pawn.rank() {
            6 => lost_to_promotion(ahead(1), king),
            _ => black[ahead(1).index()][king.index()],
        };
        if pawn.rank() == 1 && king != ahead(2) {
            lost |= black[ahead(2).index()][king.index()] & !SquareSet::of(ahead(1));
        }
    }
    lost & free(pawn, king) & !attacks::pawn(Color::White, pawn)
}

/// A new queen or rook wins unless it can be taken. One of the two always avoids stalemate.
fn lost_to_promotion(square: Square, king: Square) -> SquareSet {
    let is_guarded = attacks::king(king).contains(square);
    free(square, king) & if is_guarded { SquareSet::ALL } else { !attacks::king(square) }
}

/// Where Black has a move, and every move leads to a `lost` square. A lone pawn cannot mate, so
/// having none is stalemate.
fn cornered(guarded: SquareSet, lost: SquareSet) -> SquareSet {
    beside(!guarded) & !beside(!guarded & !lost)
}

/// Where Black's king can stand.
fn free(pawn: Square, king: Square) -> SquareSet {
    !(attacks::king(king) | SquareSet::of(king) | SquareSet::of(pawn))
}

/// The squares one king's step from any of `squares`.
fn beside(squares: SquareSet) -> SquareSet {
    let (west, east) = (squares & !SquareSet::file(0), squares & !SquareSet::file(7));
    let sideways = SquareSet(west.0 >> 1 | east.0 << 1);
    let row = sideways | squares;
    sideways | row.advanced(Color::White, 0) | row.advanced(Color::Black, 0)
}
