//! Endings set up at random. Games reach each of them too seldom, and in too few of its forms, for
//! the network to learn which are won and which are fortresses.

use fastrand::Rng;

use crate::chess::{Board, Color, Piece, Position, Role, Setup, Square};

/// What a side may have besides king and pawns, each about as often as it comes up in play.
const FORCES: [&str; 24] = [
    "", "", "", "N", "N", "B", "B", "B", "R", "R", "R", "R", "R", "R", "R", "Q", "Q", "RB", "RN",
    "RR", "BN", "BB", "NN", "QR",
];
const PAWNS: [usize; 10] = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3];
/// The largest lead in material, counted in pawns.
const LARGEST_LEAD: i32 = 6;

/// A legal ending of up to twelve pieces, in which neither side is hopelessly outnumbered.
pub fn random_ending(rng: &mut Rng) -> Position {
    loop {
        if let Some(position) = attempt(rng).filter(|position| !position.is_dead()) {
            return position;
        }
    }
}

fn attempt(rng: &mut Rng) -> Option<Position> {
    let (mut board, mut lead) = (Board::empty(), 0);
    let like = rng.choice(FORCES).filter(|_| rng.bool());
    let mut pawns = Vec::new();
    for side in Color::ALL {
        for _ in 0..rng.choice(PAWNS)? {
            // Half of the pawns stand by another, as a chain or a blockade does.
            let square = near(rng, &pawns, 1);
            board.place(square, Piece::new(side, Role::Pawn)).ok()?;
            pawns.push(square);
            lead += side.sign();
        }
    }
    for side in Color::ALL {
        board.place(near(rng, &pawns, 2), Piece::new(side, Role::King)).ok()?;
        for role in like.or(rng.choice(FORCES))?.chars().filter_map(Role::from_letter) {
            board.place(near(rng, &[], 0), Piece::new(side, role)).ok()?;
            lead += side.sign() * i32::from(role.value()?);
        }
    }
    let position = Position::new(Setup::new(board, rng.choice(Color::ALL)?)).ok()?;
    (lead.abs() <= LARGEST_LEAD && position.count_moves() > 0).then_some(position)
}

/// A random square. Half of the time it is within `distance` of one of `others`.
fn near(rng: &mut Rng, others: &[Square], distance: u8) -> Square {
    let other = rng.choice(others).filter(|_| rng.bool());
    loop {
        let square = Square::from_index(rng.usize(..64));
        if other.is_none_or(|other| other.distance(square) <= distance) {
            return square;
        }
    }
}
