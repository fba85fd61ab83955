//! What the pieces attack and defend, as the network sees it.
//!
//! A *threat* is a kind of piece bearing on a square, with what stands there: a piece of either
//! colour, or nothing if the square is beside the enemy king. It does not say where the attacker
//! stands, so a whole board's threats are twelve sets of squares. Those are worked out with no
//! branch, and comparing them with an earlier board's gives the few that have changed.

use std::num::NonZero;

use super::features::Change;
use super::kernels::nonzero_lanes;
use crate::chess::{Board, Color, Piece, Role, Square, SquareSet, attacks};
use crate::cpu::Cpu;

/// By the attacker's role, the victim's role, their two colours and the square. Kings are never
/// victims, so their place stands for an empty square beside one.
pub const THREATS: usize = Piece::COUNT * Piece::COUNT * 64;

/// The number of the threat on a1, by the attacker and then the victim, or last for none.
static FIRST_NUMBER: [[u16; 16]; 16] = {
    let (mut numbers, mut case) = ([[0; _]; _], 0);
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

/// Squares by the attacking piece, with room to spare so that they fill whole vectors.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Targets([u64; 16]);

/// Threats by their numbers. On the strangest board, each kind of piece bears on each square.
pub type ThreatChange = Change<{ Piece::COUNT * 64 }>;

/// A board with its threats.
#[derive(Clone, Copy)]
pub struct Scene {
    pub board: Board,
    targets: Targets,
}

/// The numbers of some of a board's threats.
#[derive(Clone)]
pub struct Threats<'a> {
    board: &'a Board,
    targets: Targets,
    /// A bit for each attacker that has targets left.
    attackers: u32,
}

impl Scene {
    pub const EMPTY: Self = Self { board: Board::empty(), targets: Targets([0; _]) };

    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        let sliders = slider_attacks(board);
        let kings = board.role(Role::King);
        let near_king = Color::ALL.map(
            #[inline(always)]
            |side| board.king(side).map_or(SquareSet::EMPTY, attacks::king),
        );
        let mut targets = Targets([0; _]);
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
            for (role, attacked) in by_role.into_iter().enumerate() {
                targets.0[2 * role + at] = (attacked & of_note).0;
            }
        }
        Self { board: *board, targets }
    }

    /// The threats that are here and not in `other`.
    #[inline(always)]
    pub fn without(&self, cpu: Cpu, other: &Self) -> Threats<'_> {
        // A threat is also another one if its victim is.
        let same_victim = !self.board.differences(&other.board).0;
        let mut targets = self.targets;
        for at in 0..targets.0.len() {
            targets.0[at] &= !(other.targets.0[at] & same_victim);
        }
        Threats { board: &self.board, attackers: nonzero_lanes(cpu, &targets.0), targets }
    }
}

impl ThreatChange {
    /// Becomes the change from one scene to another. Each new threat is shown to `on_new` as soon
    /// as it is found.
    #[inline(always)]
    pub fn set(&mut self, cpu: Cpu, before: &Scene, after: &Scene, on_new: impl Fn(u16)) {
        self.clear();
        for threat in after.without(cpu, before) {
            on_new(threat);
            self.added.push(threat);
        }
        for threat in before.without(cpu, after) {
            self.removed.push(threat);
        }
    }
}

impl Iterator for Threats<'_> {
    type Item = u16;

    /// It has no loop over the attackers, since that would often be mispredicted.
    #[inline(always)]
    fn next(&mut self) -> Option<u16> {
        let attacker = NonZero::new(self.attackers)?.trailing_zeros() as usize;
        let set = &mut self.targets.0[attacker % 16];
        let square = Square::from_index(set.trailing_zeros() as usize);
        *set &= *set - 1;
        self.attackers &= self.attackers - u32::from(*set == 0);
        let victim = self.board[square].map_or(Piece::COUNT, Piece::index);
        Some(FIRST_NUMBER[attacker % 16][victim] | square.index() as u16)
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
        let mut rng = fastrand::Rng::with_seed(4);
        let (mut before, mut threats) = (Scene::EMPTY, BTreeSet::new());
        for cpu in Cpu::supported().repeat(7) {
            let mut position = Position::chess960(rng.u32(..));
            for _ in 0..150 {
                let scene = Scene::of(position.board());
                assert!(before.without(cpu, &scene).all(|threat| threats.remove(&threat)));
                assert!(scene.without(cpu, &before).all(|threat| threats.insert(threat)));
                assert_eq!(threats, walked(&position), "{}", position.fen());
                before = scene;
                position =
                    rng.choice(position.legal_moves()).map_or(position, |mv| position.after(mv));
            }
        }
    }
}
