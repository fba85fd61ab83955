//! A short way through the commonest SAN, such as `e4`, `exd5`, `Nf3+` and `Rad1`.
//!
//! What costs time in reading a game is guessing branches wrong, so this uses sums and masks in
//! their place. It answers only where it is sure: all else, and every error, goes the long way
//! through [`Written`](super::Written), and a test holds the two together.

use super::{Claims, Mark};
use crate::chess::{Color, Move, MoveKind, Piece, Position, Role, Square, SquareSet, attacks};

/// For each file's letter and each rank's digit, its squares.
static LINES: [SquareSet; 256] = {
    let (mut lines, mut nth) = ([SquareSet::EMPTY; 256], 0);
    while nth < 8 {
        lines[(b'a' + nth) as usize] = SquareSet::file(nth);
        lines[(b'1' + nth) as usize] = SquareSet::rank(nth);
        nth += 1;
    }
    lines
};

/// For each byte, the role of a move that starts with it.
static ROLES: [Role; 256] = {
    let (mut roles, mut nth) = ([Role::Pawn; 256], 0);
    while nth < Role::ALL.len() {
        roles[Role::ALL[nth].letter() as usize] = Role::ALL[nth];
        nth += 1;
    }
    roles
};

/// For each side and square, the squares from which a pawn could be pushed there.
static PUSHERS: [[SquareSet; 64]; 2] = {
    let (mut pushers, mut nth) = ([[SquareSet::EMPTY; 64]; 2], 0);
    while nth < 2 * 64 {
        let (us, them, to) =
            (Color::ALL[nth / 64], Color::ALL[1 - nth / 64], Square::from_index(nth));
        let behind = SquareSet::of(to).advanced(them, 0);
        let home = if to.rank() == us.rank(3) { behind.advanced(them, 0).0 } else { 0 };
        pushers[nth / 64][nth % 64] = SquareSet(behind.0 | home);
        nth += 1;
    }
    pushers
};

/// The move that a text in English SAN means, unless it castles, promotes or takes en passant.
#[inline(always)]
pub fn find(position: &Position, text: &[u8]) -> Option<(Move, Claims)> {
    let last = *text.last()?;
    let mark = usize::from(last == b'+') + 2 * usize::from(last == b'#');
    let (head, &[file, rank]) = text[..text.len() - mark.min(1)].split_last_chunk()?;
    let (to, role) = (Square::from_ascii(file, rank)?, ROLES[usize::from(text[0])]);

    // Between the piece's letter and the `x` there may be one hint of where it stands. A pawn's
    // first letter is always its file.
    let (is_piece, captures) = (role != Role::Pawn, text[head.len().saturating_sub(1)] == b'x');
    let hints = head.len().wrapping_sub(usize::from(is_piece) + usize::from(captures));
    let hint = text[usize::from(is_piece)];
    let from = LINES[usize::from(hint)] | SquareSet::ALL.only_if(is_piece & (hints == 0));
    let is_pawns_form =
        (hints == usize::from(captures)) & (captures == (hint != file)) & (hint >= b'a');
    if (hints > 1) | !(is_piece | is_pawns_form) {
        return None;
    }

    let occupied = position.board().occupied();
    let is_clear = |&from: &Square| !attacks::between(from, to).meets(occupied);
    let mut origins = origins(position, role, to) & from;
    if origins.has_several() {
        origins = origins.filter(is_clear).collect();
    }
    let from = origins.first().filter(|from| is_clear(from) & !origins.has_several())?;
    let mv = Move::new(from, to, MoveKind::Plain);
    // Only a king's move, a pin or a check can make such a move illegal.
    let is_in_doubt = (role == Role::King) | origins.meets(position.pinned()) | position.in_check();
    let claims =
        Claims { captures, mark: [Mark::None, Mark::Check, Mark::Mate][mark], is_recased: false };
    (!is_in_doubt || position.is_legal(mv)).then_some((mv, claims))
}

/// The mover's pieces of one role that could make a plain move to `to`, were nothing in between
/// and their king safe.
#[inline(always)]
fn origins(position: &Position, role: Role, to: Square) -> SquareSet {
    let (board, us, target) = (position.board(), position.turn(), SquareSet::of(to));
    let is_pawn = role == Role::Pawn;
    let pushes = is_pawn & !target.meets(board.occupied());
    let attackers = attacks::unblocked(Piece::new(!us, role), to).only_if(!pushes);
    let pushers = PUSHERS[us.index()][to.index()].only_if(pushes);
    let barred = board.side(us) | SquareSet::BACK_RANKS.only_if(is_pawn);
    ((attackers | pushers) & board.of(us, role)).only_if(!target.meets(barred))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{PieceLetters, Written};

    #[test]
    fn the_shortcut_never_differs_from_the_long_way() {
        let (mut rng, mut answered) = (fastrand::Rng::with_seed(2), 0);
        let mut position = Position::standard();
        for _ in 0..4000 {
            let moves = position.legal_moves();
            for &mv in &moves {
                // The right spelling, and then ever worse ones.
                let mut text = position.san(mv).into_bytes();
                for _ in 0..4 {
                    if let Some((mv, claims)) = find(&position, &text) {
                        let text = str::from_utf8(&text).unwrap();
                        let long_way =
                            Written::find_fully(&position, text, &PieceLetters::default());
                        assert_eq!(
                            long_way,
                            Ok((Some(mv), claims)),
                            "{text} in {}",
                            position.fen()
                        );
                        answered += 1;
                    }
                    let (at, symbol) =
                        (rng.usize(..text.len()), rng.choice(b"abcdefgh12345678PNBRQKx+#"));
                    text.splice(at..at + rng.usize(..2), symbol.copied());
                }
            }
            let next = rng.choice(moves).filter(|_| position.move_number() < 80);
            position = next.map_or(Position::standard(), |mv| position.after(mv));
        }
        assert!(answered > 100_000);
    }
}
