//! Endings that a bare king draws however much material it faces. Each rule is exact: it may
//! miss a draw, but never takes a win for one.

use super::pawn_ending;
use crate::chess::{Color, Position, Role, Square, SquareSet};

/// The side that has only its king, if there is one.
#[inline(always)]
pub fn bare_side(position: &Position) -> Option<Color> {
    Color::ALL.into_iter().find(|&side| !position.board().side(side).has_several())
}

/// Whether best play is known to end in a draw: by a dead position, stalemate or a rule here.
pub fn is_certain_draw(position: &Position) -> bool {
    position.is_dead()
        || is_stalemate(position)
        || bare_side(position).is_some_and(|defender| holds(position, defender))
}

pub fn is_stalemate(position: &Position) -> bool {
    !position.in_check() && position.count_moves() == 0
}

/// Whether the bare king of `defender` is known to hold the draw.
pub fn holds(position: &Position, defender: Color) -> bool {
    let board = position.board();
    let army = board.side(!defender) & !board.role(Role::King);
    if army == board.role(Role::Knight) {
        army.len() <= 2 && !is_mate_at_hand(position, defender)
    } else if army == board.role(Role::Pawn) && !army.has_several() {
        !pawn_ending::wins(position, !defender)
    } else {
        army == board.role(Role::Pawn) | board.role(Role::Bishop)
            && holds_the_corner(position, defender)
    }
}

/// Two knights cannot force mate, but can give it to a king that has walked into it.
fn is_mate_at_hand(position: &Position, defender: Color) -> bool {
    if position.turn() == defender {
        return position.is_checkmate();
    }
    let king = position.king(defender);
    (matches!(king.file(), 0 | 7) || matches!(king.rank(), 0 | 7))
        && position.legal_moves().iter().any(|&mv| position.after(mv).is_checkmate())
}

/// Rook pawns with no bishop or only the wrong one: nothing can check a king on the promotion
/// square, or keep it from stepping back there.
fn holds_the_corner(position: &Position, defender: Color) -> bool {
    let (pawns, bishops) = (position.board().role(Role::Pawn), position.board().role(Role::Bishop));
    [0, 7].into_iter().any(|file| {
        let corner = Square::at(file, defender.rank(0));
        let shade =
            if SquareSet::LIGHT.contains(corner) { SquareSet::LIGHT } else { !SquareSet::LIGHT };
        !pawns.meets(!SquareSet::file(file))
            && !bishops.meets(shade)
            && position.king(defender).distance(corner) <= 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tablebases;
    use crate::chess::{Board, Piece, Setup};

    /// Every table of up to four pieces that a rule covers, by the attacker's pieces.
    const ARMIES: [&str; 7] = ["P", "N", "B", "NN", "BB", "PP", "BP"];

    /// Holds the rules against every `stride`th placement, with each side attacking and to move.
    fn hold_against_tables(stride: usize) {
        let Some(folder) = crate::eval::data::public_data("syzygy") else { return };
        let (tables, _) = Tablebases::open([folder]);
        for (army, attacker) in ARMIES.iter().flat_map(|army| Color::ALL.map(|side| (army, side))) {
            let roles = army.chars().filter_map(Role::from_letter).chain([Role::King]);
            let mut pieces: Vec<_> = roles.map(|role| Piece::new(attacker, role)).collect();
            pieces.push(Piece::new(!attacker, Role::King));
            let is_solved = *army == "P";
            let placements =
                (0..2 << (6 * pieces.len())).step_by(if is_solved { 1 } else { stride });
            let mut draws = 0;
            for position in placements.filter_map(|number| placement(&pieces, number)) {
                let is_ruled_a_draw = holds(&position, !attacker);
                if is_ruled_a_draw || is_solved {
                    let is_draw = tables.result(&position).unwrap().unwrap() == 0;
                    assert_eq!(is_ruled_a_draw, is_draw, "{}", position.fen());
                    draws += usize::from(is_draw);
                }
            }
            println!("K{army}vK for {attacker}: {draws} draws");
            assert!(draws > 0, "{army}");
        }
    }

    /// The lowest bit of `number` is the turn, and each six after it are a piece's square.
    fn placement(pieces: &[Piece], number: usize) -> Option<Position> {
        let square = |nth: usize| number >> (1 + 6 * nth) & 63;
        // Twins in the other order make the same position.
        if pieces[0] == pieces[1] && square(0) > square(1) {
            return None;
        }
        let mut board = Board::empty();
        for (nth, &piece) in pieces.iter().enumerate() {
            board.place(Square::from_index(square(nth)), piece).ok()?;
        }
        Position::new(Setup::new(board, Color::ALL[number & 1])).ok()
    }

    #[test]
    fn the_rules_agree_with_a_sample_of_the_tables() {
        hold_against_tables(1009);
    }

    #[test]
    #[ignore = "it takes half a minute"]
    fn the_rules_agree_with_all_of_the_tables() {
        hold_against_tables(1);
    }
}
