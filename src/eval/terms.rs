//! The terms of the classical evaluation, for one side.

use std::ops::{Add, AddAssign, Mul};

use crate::chess::{Board, Color, Piece, Position, Role, Square, SquareSet, attacks};

/// Centipawns in the middlegame and in the endgame.
#[derive(Clone, Copy, Default)]
pub struct Phased(pub i32, pub i32);

/// By role, from pawn to king.
const MATERIAL: [Phased; 6] = [
    Phased(85, 110),
    Phased(325, 310),
    Phased(335, 325),
    Phased(460, 550),
    Phased(980, 1000),
    Phased(0, 0),
];
/// By role, for each step towards the centre. The king shuns it until the endgame.
const CENTRE: [Phased; 6] =
    [Phased(5, 0), Phased(9, 7), Phased(4, 4), Phased(1, 0), Phased(0, 5), Phased(-14, 12)];
/// By role, for each safe square that a piece attacks.
const MOBILITY: [Phased; 6] =
    [Phased(0, 0), Phased(4, 4), Phased(5, 4), Phased(3, 4), Phased(1, 3), Phased(0, 0)];
/// By rank, for a pawn that no enemy pawn can stop.
const PASSED: [i32; 8] = [0, 5, 8, 18, 38, 70, 115, 0];
const ADVANCED: Phased = Phased(2, 4);
const BISHOP_PAIR: Phased = Phased(25, 50);
const ROOK_ON_OPEN_FILE: Phased = Phased(20, 8);
const DOUBLED: Phased = Phased(-10, -20);
const ISOLATED: Phased = Phased(-12, -12);
const SUPPORTED: Phased = Phased(7, 6);
const SHIELD_PAWN: Phased = Phased(14, 0);
const ATTACK_NEAR_KING: Phased = Phased(9, 1);

/// One side's terms, in the order of [`TERMS`](super::TERMS).
#[inline(always)]
pub fn of(position: &Position, us: Color) -> [Phased; 6] {
    let board = position.board();
    let (mobility, pressure) = activity(position, us);
    let shield = attacks::king(position.king(us));
    let shield = (shield | shield.advanced(us, 0)) & board.of(us, Role::Pawn);
    let king_safety = SHIELD_PAWN * shield.len().min(3) as i32 + pressure;
    [
        material(board, us),
        placement(board, us),
        advanced_pawns(board, us),
        mobility,
        pawn_structure(board, us),
        king_safety,
    ]
}

#[inline(always)]
fn material(board: &Board, us: Color) -> Phased {
    let mut sum = BISHOP_PAIR * board.of(us, Role::Bishop).has_several().into();
    for role in Role::ALL {
        sum += MATERIAL[role.index()] * board.of(us, role).len() as i32;
    }
    sum
}

#[inline(always)]
fn placement(board: &Board, us: Color) -> Phased {
    let mut sum = Phased::default();
    for (square, piece) in board.pieces(us) {
        sum += CENTRE[piece.role().index()] * centrality(square);
    }
    let open = !whole_files(board.of(us, Role::Pawn));
    sum + ROOK_ON_OPEN_FILE * (board.of(us, Role::Rook) & open).len() as i32
}

/// From 0 in a corner to 6 in the centre.
#[inline(always)]
pub fn centrality(square: Square) -> i32 {
    i32::from(square.file().min(7 - square.file()) + square.rank().min(7 - square.rank()))
}

#[inline(always)]
fn advanced_pawns(board: &Board, us: Color) -> Phased {
    let theirs = board.of(!us, Role::Pawn);
    let mut guarded = theirs | attacks::pawns(!us, theirs);
    for _ in 0..5 {
        guarded |= guarded.advanced(!us, 0);
    }
    let mut sum = Phased::default();
    for pawn in board.of(us, Role::Pawn) {
        let rank = pawn.seen_by(us).rank();
        let passed = PASSED[usize::from(rank)] * i32::from(!guarded.contains(pawn));
        sum += ADVANCED * (i32::from(rank) - 1) + Phased(passed / 2, passed);
    }
    sum
}

/// Mobility, and the pressure on the enemy king.
#[inline(always)]
fn activity(position: &Position, us: Color) -> (Phased, Phased) {
    let board = position.board();
    let safe = !board.side(us) & !attacks::pawns(!us, board.of(!us, Role::Pawn));
    let near_king = attacks::king(position.king(!us));
    let (mut mobility, mut pressure) = (Phased::default(), Phased::default());
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        for square in board.of(us, role) {
            let attacked = attacks::of(Piece::new(us, role), square, board.occupied());
            mobility += MOBILITY[role.index()] * (attacked & safe).len() as i32;
            pressure += ATTACK_NEAR_KING * (attacked & near_king).len() as i32;
        }
    }
    (mobility, pressure)
}

#[inline(always)]
fn pawn_structure(board: &Board, us: Color) -> Phased {
    let pawns = board.of(us, Role::Pawn);
    let files = whole_files(pawns);
    let doubled = pawns.len() - files.len() / 8;
    let isolated = pawns & !attacks::pawns(us, files);
    let supported = pawns & attacks::pawns(us, pawns);
    DOUBLED * doubled as i32 + ISOLATED * isolated.len() as i32 + SUPPORTED * supported.len() as i32
}

/// Every file that has one of `squares`.
#[inline(always)]
fn whole_files(squares: SquareSet) -> SquareSet {
    SquareSet(
        [8, 16, 32].into_iter().fold(squares.0, |files, ranks| files | files.rotate_left(ranks)),
    )
}

impl Add for Phased {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Phased {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<i32> for Phased {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * count, self.1 * count)
    }
}
