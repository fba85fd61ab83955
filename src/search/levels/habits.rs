//! Which moves come naturally to people: developing, castling, recapturing, moving an attacked
//! piece. It is a log-linear model, in which each trait of a move has a weight fitted to games.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use crate::chess::{Move, Piece, Position, Role, Square, attacks, exchange_value};

/// The opening, the middlegame and the ending each have their own weights.
const STAGES: usize = 3;
/// A stage's weights are rows of 64: by role and target square, by role and starting square, and
/// a last row that holds the kinds of move below.
pub const ROW: usize = 64;
const ROWS: usize = 2 * 6 + 1;
pub const WEIGHTS: usize = STAGES * ROWS * ROW;

/// Where each kind of move starts in the last row, and by what it is divided.
const CASTLES: usize = 0; // wing
const PROMOTES: usize = 2; // whether to a queen
const CHECKS: usize = 4;
const CAPTURES: usize = 8; // victim
const CAPTURES_AT_ONCE: usize = 16; // victim, straight after a capture or pawn move
const LOSES_EXCHANGE: usize = 24; // role
const LEAVES_ATTACK: usize = 32; // role
const LEAVES_LESSER_ATTACKER: usize = 40; // role
const ATTACKS_GREATER: usize = 48; // role

/// In tenths of a natural logarithm.
static TENTHS: LazyLock<[i8; WEIGHTS]> = LazyLock::new(|| {
    let rows = include_str!("habits.txt").lines().filter(|line| !line.starts_with('#'));
    let tenths: Vec<i8> = rows.flat_map(str::split_whitespace).flat_map(str::parse).collect();
    tenths.try_into().expect("a test reads the weights")
});

/// The natural logarithm of how often people play such a move, up to a constant.
pub fn log_odds(position: &Position, mv: Move) -> f64 {
    traits(position, mv).iter().map(|&index| f64::from(TENTHS[index]) / 10.0).sum()
}

/// The indices of the weights that apply to a move.
pub fn traits(position: &Position, mv: Move) -> ArrayVec<usize, 10> {
    let (board, us) = (position.board(), position.turn());
    let (piece, after) = (position.mover(mv), position.after(mv));
    let role = piece.role().index();
    let first_row = stage(position) * ROWS;
    let at = |row: usize, square: Square| (first_row + row) * ROW + square.seen_by(us).index();
    let kind = |index: usize| (first_row + ROWS - 1) * ROW + index;
    if let Some(wing) = mv.wing() {
        return [kind(CASTLES + wing as usize)].into_iter().collect();
    }

    let gap =
        |(_, other): (Square, Piece)| exchange_value(other.role()) - exchange_value(piece.role());
    let theirs = board.side(!us) & !board.role(Role::King);
    let attackers = board.attackers(mv.from(), board.occupied()) & theirs;
    let targets = attacks::of(piece, mv.to(), after.board().occupied()) & theirs;
    let captures = if position.halfmove_clock() == 0 { CAPTURES_AT_ONCE } else { CAPTURES };
    let kinds = [
        mv.promotion().map(|role| PROMOTES + usize::from(role == Role::Queen)),
        after.in_check().then_some(CHECKS),
        position.captured_role(mv).map(|victim| captures + victim.index()),
        (!position.exchange_gains(mv, -50)).then_some(LOSES_EXCHANGE + role),
        (!attackers.is_empty()).then_some(LEAVES_ATTACK + role),
        board.pieces_on(attackers).any(|by| gap(by) < -50).then_some(LEAVES_LESSER_ATTACKER + role),
        board.pieces_on(targets).any(|target| gap(target) > 50).then_some(ATTACKS_GREATER + role),
    ];
    let squares = [at(role, mv.to()), at(6 + role, mv.from())];
    squares.into_iter().chain(kinds.into_iter().flatten().map(kind)).collect()
}

fn stage(position: &Position) -> usize {
    let pieces = (position.board().occupied() & !position.board().role(Role::Pawn)).len();
    match pieces {
        ..=8 => 2,
        13.. if position.move_number() <= 12 => 0,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn people_castle_and_develop_before_they_push_a_rook_pawn() {
        let fen = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4";
        let position: Position = fen.parse().unwrap();
        let odds = ["O-O", "Nc3", "h4", "Ke2"]
            .map(|text| log_odds(&position, position.parse_move(text).unwrap()));
        assert!(odds.is_sorted_by(|a, b| a > b), "{odds:?}");
    }
}
