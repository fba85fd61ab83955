//! Mating a bare king. To the network all such positions are simply won, so it cannot tell which
//! of them are nearer to mate.

use super::rout::material;
use super::terms::centrality;
use crate::chess::{Color, Position, Role, SquareSet};

/// Above what the network gives a won position, so that reaching one of these is progress.
const WON: i32 = 6000;

/// The score for the side to move, in the search's units, if one side has only its king and the
/// other has the pieces to force mate.
#[inline(always)]
pub fn lone_king(position: &Position) -> Option<i32> {
    let loser = Color::ALL.into_iter().find(|&side| !position.board().side(side).has_several())?;
    Some(hunt(position, loser)? * if loser == position.turn() { -1 } else { 1 })
}

#[inline(never)]
fn hunt(position: &Position, loser: Color) -> Option<i32> {
    let (board, prey) = (position.board(), position.king(loser));
    let bishops = board.role(Role::Bishop);
    let (light, dark) = (bishops.meets(SquareSet::LIGHT), bishops.meets(!SquareSet::LIGHT));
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
    if position.turn() == loser && !position.in_check() && position.count_moves() == 0 {
        return Some(0);
    }
    let material = material(position, !loser);
    let advance: i32 =
        board.role(Role::Pawn).map(|pawn| 10 * i32::from(pawn.seen_by(!loser).rank())).sum();
    Some(
        WON + material + advance + cornering - 50 * i32::from(prey.distance(position.king(!loser))),
    )
}
