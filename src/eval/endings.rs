//! Endings in which a rule knows better than the network. To the network all wins against a bare
//! king are alike, so it cannot tell which is nearer to mate; and it takes extra material for a
//! win where that can never be forced.

use super::draws::{bare_side, holds, is_stalemate};
use super::terms::centrality;
use super::winning_material::material;
use crate::chess::{Color, Position, Role, SquareSet, attacks};

/// Above what the network gives a won position, so that reaching one of these is progress.
const WON: i32 = 6000;
/// The most that a certain draw scores. It is not nothing, so that the stronger side keeps its
/// material for as long as the opponent might yet go wrong.
const TOKEN: i32 = 16;

/// What a rule says of an ending.
pub enum Ruling {
    /// The score for the side to move, in the search's units.
    Score(i32),
    /// The ending is nearly always drawn, so the network's score is to be divided by this.
    Drawish(i32),
}

/// What the rules say of a position, if anything.
#[inline(always)]
pub fn ruling(position: &Position) -> Option<Ruling> {
    match bare_side(position) {
        Some(defender) => against_bare_king(position, defender).map(Ruling::Score),
        None if position.board().occupied().len() == 4 => one_against_one(position),
        None => None,
    }
}

#[inline(never)]
fn against_bare_king(position: &Position, defender: Color) -> Option<i32> {
    let score = if holds(position, defender) {
        (material(position, !defender) / 32).min(TOKEN)
    } else {
        hunt(position, defender)?
    };
    Some(match position.turn() == defender {
        true if is_stalemate(position) => 0,
        true => -score,
        false => score,
    })
}

/// The winner's score, if it has the pieces to force mate.
fn hunt(position: &Position, loser: Color) -> Option<i32> {
    let (board, prey) = (position.board(), position.king(loser));
    let bishops = board.role(Role::Bishop);
    let (light, dark) = (bishops.meets(SquareSet::LIGHT), bishops.meets(!SquareSet::LIGHT));
    let army = board.side(!loser) & !board.role(Role::King);
    // Two minor pieces are both needed, and a king that forks them may well take one.
    if army.len() == 2 && board.straight_sliders().is_empty() && army & attacks::king(prey) == army
    {
        return None;
    }
    let cornering = if !board.straight_sliders().is_empty() || light && dark {
        60 * (6 - centrality(prey))
    } else if (light || dark) && !board.role(Role::Knight).is_empty() {
        // Bishop and knight mate only in a corner of the bishop's colour. The slope is steep, or
        // the search's margins would prune the long way there.
        let file = if light { 7 - prey.file() } else { prey.file() };
        400 * (i32::from((file + prey.rank()).abs_diff(7)) - 7)
    } else {
        return None;
    };
    let material = material(position, !loser);
    let advance: i32 =
        board.role(Role::Pawn).map(|pawn| 10 * i32::from(pawn.seen_by(!loser).rank())).sum();
    Some(
        WON + material + advance + cornering - 50 * i32::from(prey.distance(position.king(!loser))),
    )
}

/// A rook beats a minor piece only by winning it or by mate, which the search sees for itself.
#[inline(never)]
fn one_against_one(position: &Position) -> Option<Ruling> {
    let has = |role| !position.board().role(role).is_empty();
    match () {
        () if has(Role::Rook) && has(Role::Bishop) => Some(Ruling::Drawish(4)),
        () if has(Role::Rook) && has(Role::Knight) => Some(Ruling::Drawish(2)),
        () => None,
    }
}
