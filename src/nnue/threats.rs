//! What the pieces attack and defend, as the network sees it.
//!
//! A *threat* is a kind of piece bearing on a square, with what stands there: a piece of either
//! colour, or nothing if the square is beside the enemy king. It does not say where the attacker
//! stands, so a whole board's threats are twelve sets of squares. Those are worked out with no
//! branch, and comparing them with an earlier board's gives the few that have changed.

use arrayvec::ArrayVec;

use super::features::Change;
use crate::chess::{Board, Color, Piece, Role, Square, SquareSet, attacks};

/// By the attacker's role, the victim's role, their two colours and the square. Kings are never
/// victims, so their place stands for an empty square beside one.
pub const THREATS: usize = Piece::COUNT * Piece::COUNT * 64;

/// The number of the threat on a1, by the attacker and then the victim, or last for none.
static FIRST_NUMBER: [[u16; Piece::COUNT + 1]; Piece::COUNT] = {
    let (mut numbers, mut case) = ([[0; Piece::COUNT + 1]; Piece::COUNT], 0);
    while case < Piece::COUNT * (Piece::COUNT + 1) {
        let (attacker, found) = (case % Piece::COUNT, case / Piece::COUNT);
        let enemy_king = Piece::new(Color::ALL[1 - attacker % 2], Role::King).index();
        let victim = if found < Piece::COUNT { found } else { enemy_king };
        let (roles, colors) = (attacker / 2 * 6 + victim / 2, attacker % 2 * 2 + victim % 2);
        numbers[attacker][found] = ((roles * 4 + colors) * 64) as u16;
        case += 1;
    }
    numbers
};

/// On the strangest board, each kind of piece bears on each square.
const MOST: usize = Piece::COUNT * 64;

/// Threats by their numbers.
pub type ThreatChange = Change<MOST>;

/// A board with its threats.
#[derive(Clone, Copy)]
pub struct Scene {
    pub board: Board,
    /// By the attacking piece.
    targets: [SquareSet; Piece::COUNT],
}

impl Scene {
    pub const EMPTY: Self = Self { board: Board::empty(), targets: [SquareSet::EMPTY; 12] };

    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        let sliders = slider_attacks(board);
        let kings = board.role(Role::King);
        let near_king = Color::ALL.map(
            #[inline(always)]
            |side| board.king(side).map_or(SquareSet::EMPTY, attacks::king),
        );
        let mut targets = [SquareSet::EMPTY; Piece::COUNT];
        for side in Color::ALL {
            let at = side.index();
            let of_note = (board.occupied() | near_king[1 - at]) & !kings;
            let by_role = [
                attacks::pawns(side, board.of(side, Role::Pawn)),
                knight_attacks(board.of(side, Role::Knight)),
                SquareSet(sliders[at]),
                SquareSet(sliders[4 + at]),
                SquareSet(sliders[2 + at] | sliders[6 + at]),
                near_king[at],
            ];
            for role in 0..6 {
                targets[2 * role + at] = by_role[role] & of_note;
            }
        }
        Self { board: *board, targets }
    }

    /// Makes `change` the threats that have come and gone since `before`.
    #[inline(always)]
    pub fn changes_since(&self, before: &Self, change: &mut ThreatChange) {
        change.clear();
        // A threat is also another one if its victim is.
        let same_victim = !before.board.differences(&self.board);
        let (mut come, mut gone) = (self.targets, before.targets);
        for at in 0..Piece::COUNT {
            let kept = come[at] & gone[at] & same_victim;
            (come[at], gone[at]) = (come[at] ^ kept, gone[at] ^ kept);
        }
        self.list(come, &mut change.added);
        before.list(gone, &mut change.removed);
    }

    /// One loop for all the sets, since a loop for each would often be mispredicted.
    #[inline(always)]
    fn list(&self, mut sets: [SquareSet; Piece::COUNT], list: &mut ArrayVec<u16, MOST>) {
        let mut left = 0_u32;
        for (at, set) in sets.iter().enumerate() {
            left |= u32::from(!set.is_empty()) << at;
        }
        while left != 0 {
            let attacker = left.trailing_zeros() as usize;
            let set = &mut sets[attacker].0;
            let square = Square::from_index(set.trailing_zeros() as usize);
            *set &= *set - 1;
            left &= left - u32::from(*set == 0);
            let victim = self.board[square].map_or(Piece::COUNT, Piece::index);
            list.push(FIRST_NUMBER[attacker][victim] | square.index() as u16);
        }
    }
}

const NOT_A: u64 = !SquareSet::file(0).0;
const NOT_H: u64 = !SquareSet::file(7).0;

#[inline(always)]
fn knight_attacks(knights: SquareSet) -> SquareSet {
    let (west, east) = (knights.0 >> 1 & NOT_H, knights.0 << 1 & NOT_A);
    let (near, far) = (west | east, west >> 1 & NOT_H | east << 1 & NOT_A);
    SquareSet(near << 16 | near >> 16 | far << 8 | far >> 8)
}

/// What White's and Black's bishops attack, their queens diagonally, their rooks, and their queens
/// straight. It is a Kogge-Stone fill, in eight lanes that the compiler makes one vector.
#[inline(always)]
fn slider_attacks(board: &Board) -> [u64; 8] {
    /// A diagonal and a straight step, as rotations, each with the squares that it can land on.
    const STEPS: [[(u32, u64); 2]; 4] = [
        [(9, NOT_A & !0xff), (8, !0xff)],
        [(7, NOT_H & !0xff), (1, NOT_A)],
        [(64 - 9, NOT_H & !0 >> 8), (64 - 8, !0 >> 8)],
        [(64 - 7, NOT_A & !0 >> 8), (64 - 1, NOT_H)],
    ];
    const ROLES: [Role; 4] = [Role::Bishop, Role::Queen, Role::Rook, Role::Queen];
    let (empty, mut attacked) = (!board.occupied().0, [0; 8]);
    for steps in STEPS {
        for lane in 0..8 {
            let (step, landing) = steps[lane / 4];
            let mut reached = board.of(Color::ALL[lane % 2], ROLES[lane / 2]).0;
            let mut open = empty & landing;
            for stride in [step, 2 * step, 4 * step] {
                reached |= open & reached.rotate_left(stride);
                open &= open.rotate_left(stride);
            }
            attacked[lane] |= reached.rotate_left(step) & landing;
        }
    }
    attacked
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::chess::{Gait, Position};

    /// The definition, by the ray walk.
    fn walked(position: &Position) -> BTreeSet<u16> {
        let (board, mut threats) = (position.board(), BTreeSet::new());
        for (from, attacker) in board.pieces_on(board.occupied()) {
            let enemy = !attacker.color();
            for to in board.reach(from, Gait::of(attacker)) {
                let victim = match board[to] {
                    Some(piece) if piece.role() != Role::King => piece,
                    None if to.distance(position.king(enemy)) == 1 => Piece::new(enemy, Role::King),
                    _ => continue,
                };
                let roles = attacker.role().index() * 6 + victim.role().index();
                let colors = attacker.color().index() * 2 + victim.color().index();
                threats.insert((roles * 256 + colors * 64 + to.index()) as u16);
            }
        }
        threats
    }

    #[test]
    fn the_changes_lead_from_one_boards_threats_to_the_nexts() {
        let (mut rng, mut change) = (fastrand::Rng::with_seed(4), ThreatChange::default());
        let (mut before, mut threats) = (Scene::EMPTY, BTreeSet::new());
        for _ in 0..20 {
            let mut position = Position::chess960(rng.u32(..));
            for _ in 0..150 {
                let scene = Scene::of(position.board());
                scene.changes_since(&before, &mut change);
                assert!(change.removed.iter().all(|threat| threats.remove(threat)));
                assert!(change.added.iter().all(|&threat| threats.insert(threat)));
                assert_eq!(threats, walked(&position), "{}", position.fen());
                before = scene;
                position =
                    rng.choice(position.legal_moves()).map_or(position, |mv| position.after(mv));
            }
        }
    }
}
