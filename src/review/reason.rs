//! Putting into words why a move is bad, from what happens in its refutation.

use super::Judgement;
use crate::chess::{Move, Position, Role};

/// How many half-moves of a line a reader can be expected to follow.
const HORIZON: usize = 7;

/// What each side is left down by, once even trades are cancelled.
struct Trade {
    lost: Vec<Role>,
    won: Vec<Role>,
    promoted: i32,
}

fn value(role: Role) -> i32 {
    role.value().map_or(0, i32::from)
}

impl Trade {
    /// From the side of the line's first mover, ending at a move that captures nothing.
    fn along(start: &Position, line: &[Move]) -> Self {
        let (mut trade, mut position) =
            (Self { lost: Vec::new(), won: Vec::new(), promoted: 0 }, *start);
        for (ply, &mv) in line.iter().enumerate() {
            if ply >= HORIZON && !position.is_noisy(mv) && !position.in_check() {
                break;
            }
            let (mine, theirs) = if ply % 2 == 0 {
                (&mut trade.won, &mut trade.lost)
            } else {
                (&mut trade.lost, &mut trade.won)
            };
            if let Some(victim) = position.captured_role(mv) {
                match theirs.iter().rposition(|&role| value(role) == value(victim)) {
                    Some(even) => drop(theirs.remove(even)),
                    None => mine.push(victim),
                }
            }
            trade.promoted += mv.promotion().map_or(0, |role| value(role) - 1)
                * if ply % 2 == 0 { 1 } else { -1 };
            position.make(mv);
        }
        trade
    }

    fn balance(&self) -> i32 {
        total(&self.won) - total(&self.lost) + self.promoted
    }
}

fn total(roles: &[Role]) -> i32 {
    roles.iter().map(|&role| value(role)).sum()
}

/// What changes hands, given what is had in return.
fn spoils(taken: &[Role], given: &[Role]) -> String {
    let dearest = |roles: &[Role]| roles.iter().copied().max();
    match (dearest(taken), dearest(given)) {
        (Some(Role::Pawn), None) if taken.len() == 1 => "a pawn".into(),
        (Some(Role::Rook), Some(Role::Knight | Role::Bishop)) if taken.len() == 1 => {
            "the exchange".into()
        }
        (Some(role), None | Some(Role::Pawn)) if role != Role::Pawn => format!("the {role}"),
        (Some(Role::Queen), Some(role)) => format!("the queen for a {role}"),
        _ => "material".into(),
    }
}

impl Judgement {
    /// A few words on what is wrong with the move, for one that has a mark.
    pub fn reason(&self) -> String {
        let Self { before, played, best, .. } = self;
        let (better, after) = (before.san(best.moves[0]), before.after(played.moves[0]));
        let (trade, best_trade) =
            (Trade::along(before, &played.moves), Trade::along(before, &best.moves));
        let shortfall = best_trade.balance() - trade.balance();
        match (
            played.score.mate_in(),
            best.score.mate_in(),
            played.moves.get(1).map(|&reply| after.san(reply)),
        ) {
            (Some(moves @ ..0), ..) => format!("allows mate in {}", -moves),
            _ if after.count_moves() == 0 => "gives stalemate".into(),
            (_, Some(moves @ 1..), _) => format!("misses mate in {moves} with {better}"),
            (.., Some(reply)) if shortfall > 0 && trade.balance() < 0 => {
                format!("loses {} to {reply}", spoils(&trade.lost, &trade.won))
            }
            _ if shortfall > 0 && best_trade.balance() > 0 => {
                format!("misses {better}, which wins {}", spoils(&best_trade.won, &best_trade.lost))
            }
            (.., Some(reply)) => format!("allows {reply}; {better} was better"),
            _ => format!("{better} was better"),
        }
    }
}
