//! Attack tables: the ray walk's answers, worked out while compiling.
//!
//! Sliders use kindergarten bitboards. What a slider sees along one line depends only on its place
//! there and on the line's six inner squares. One multiplication gathers those into a six-bit
//! number, so two 4 KB tables serve every slider and stay in the fastest cache beside the network.

use super::movement::{E, Gait, Mailbox, N, S, W, walk};
use super::{Color, Piece, Role, Square, SquareSet};

const EMPTY: Mailbox = [None; 128];

/// `array::from_fn` for constants.
macro_rules! table {
    ($blank:expr; $len:expr, |$index:ident| $value:expr) => {{
        let mut table = [$blank; $len];
        let mut $index = 0;
        while $index < $len {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}

/// What each piece attacks from each square of an empty board.
static UNBLOCKED: [[SquareSet; 64]; Piece::COUNT] = table!([SquareSet::EMPTY; 64]; Piece::COUNT, |piece| {
    let gait = Gait::of(Piece::new(Color::ALL[piece & 1], Role::ALL[piece >> 1]));
    table!(SquareSet::EMPTY; 64, |from| gait.reach(Square::from_index(from), &EMPTY))
});

/// The two diagonals through each square, less the square.
static DIAGONALS: [[u64; 2]; 64] = table!([0; 2]; 64, |from| {
    let from = Square::from_index(from);
    [both_ways(from, N + E, &EMPTY), both_ways(from, S + E, &EMPTY)]
});

/// By file and inner occupancy: the files a slider sees, repeated on every rank.
static ACROSS: [[u64; 64]; 8] = table!([0; 64]; 8, |file| table!(0; 64, |inner| {
    let mut cells = EMPTY;
    let mut bit = 0;
    while bit < 6 {
        if inner >> bit & 1 == 1 {
            cells[Square::at(bit + 1, 0).cell()] = Some(Piece::WhitePawn);
        }
        bit += 1;
    }
    both_ways(Square::at(file as u8, 0), W, &cells) * SquareSet::file(0).0
}));

/// By rank and inner occupancy: the squares a slider sees along the a-file.
static UPWARD: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut case = 0;
    while case < 8 * 64 {
        let (mut cells, mut occupied, mut bit) = (EMPTY, 0, 0);
        while bit < 6 {
            if case >> bit & 1 == 1 {
                cells[Square::at(0, bit + 1).cell()] = Some(Piece::WhitePawn);
                occupied |= SquareSet::of(Square::at(0, bit + 1)).0;
            }
            bit += 1;
        }
        let from = Square::at(0, (case / 64) as u8);
        table[case / 64][gather_file(occupied)] = both_ways(from, N, &cells);
        case += 1;
    }
    table
};

/// For two squares on a line: the squares strictly between them, and the whole ray that leaves
/// the first and passes the second.
static RAYS: [[[SquareSet; 64]; 64]; 2] = {
    let mut table = [[[SquareSet::EMPTY; 64]; 64]; 2];
    let steps = Gait::of(Piece::WhiteQueen).slides;
    let mut case = 0;
    while case < 64 * steps.len() {
        let (from, step) = (Square::from_index(case % 64), steps[case / 64]);
        let ray = walk(from, step, true, &EMPTY);
        let (mut at, mut passed) = (from, 0);
        while let Some(to) = at.step(step) {
            table[0][from.index()][to.index()] = SquareSet(passed);
            table[1][from.index()][to.index()] = ray;
            passed |= SquareSet::of(to).0;
            at = to;
        }
        case += 1;
    }
    table
};

const fn both_ways(from: Square, step: i8, cells: &Mailbox) -> u64 {
    walk(from, step, true, cells).0 | walk(from, -step, true, cells).0
}

/// Gathers the inner squares of the a-file: the factor is the diagonal from c2 to h7.
#[inline(always)]
const fn gather_file(occupied: u64) -> usize {
    ((occupied & SquareSet::file(0).0).wrapping_mul(0x0080_4020_1008_0400) >> 58) as usize
}

/// Attacks along a line that has at most one square on each file.
#[inline(always)]
fn across(from: Square, line: u64, occupied: SquareSet) -> u64 {
    let inner = (occupied.0 & line).wrapping_mul(SquareSet::file(1).0) >> 58;
    ACROSS[usize::from(from.file())][inner as usize] & line
}

#[inline(always)]
pub fn bishop(from: Square, occupied: SquareSet) -> SquareSet {
    let [rising, falling] = DIAGONALS[from.index()];
    SquareSet(across(from, rising, occupied) | across(from, falling, occupied))
}

#[inline(always)]
pub fn rook(from: Square, occupied: SquareSet) -> SquareSet {
    let up = UPWARD[usize::from(from.rank())][gather_file(occupied.0 >> from.file())];
    SquareSet(up << from.file() | across(from, SquareSet::rank(from.rank()).0, occupied))
}

/// What `piece` would attack from `from` on an empty board.
#[inline(always)]
pub fn unblocked(piece: Piece, from: Square) -> SquareSet {
    UNBLOCKED[piece.index()][from.index()]
}

#[inline(always)]
pub fn pawn(color: Color, from: Square) -> SquareSet {
    unblocked(Piece::new(color, Role::Pawn), from)
}

/// What a whole set of pawns attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: SquareSet) -> SquareSet {
    pawns.advanced(color, W) | pawns.advanced(color, E)
}

#[inline(always)]
pub fn knight(from: Square) -> SquareSet {
    unblocked(Piece::WhiteKnight, from)
}

#[inline(always)]
pub fn king(from: Square) -> SquareSet {
    unblocked(Piece::WhiteKing, from)
}

#[inline(always)]
pub fn of(piece: Piece, from: Square, occupied: SquareSet) -> SquareSet {
    match piece.role() {
        Role::Bishop => bishop(from, occupied),
        Role::Rook => rook(from, occupied),
        Role::Queen => bishop(from, occupied) | rook(from, occupied),
        _ => unblocked(piece, from),
    }
}

/// The squares strictly between two squares; empty unless they share a line.
#[inline(always)]
pub fn between(a: Square, b: Square) -> SquareSet {
    RAYS[0][a.index()][b.index()]
}

/// The ray that leaves `from` and passes `through`; empty unless they share a line.
#[inline(always)]
pub fn ray(from: Square, through: Square) -> SquareSet {
    RAYS[1][from.index()][through.index()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Board;

    /// `cargo test --release --lib -- --ignored --nocapture`
    #[test]
    #[cfg(feature = "engine")]
    #[ignore = "a benchmark"]
    fn time_the_tables_beside_the_plain_walk() {
        use std::hint::black_box;
        let boards: Vec<Board> =
            crate::search::bench_positions().map(|position| *position.board()).collect();
        let time = |attacks: &dyn Fn(&Board, Square, Piece) -> SquareSet| {
            let (started, mut squares) = (std::time::Instant::now(), 0);
            for board in boards.iter().cycle().take(1_000_000).map(black_box) {
                squares += board
                    .pieces_on(board.occupied())
                    .map(|(from, piece)| attacks(board, from, piece).len())
                    .sum::<usize>();
            }
            (started.elapsed(), squares)
        };
        let walked = time(&|board, from, piece| board.reach(from, Gait::of(piece)));
        let looked_up = time(&|board, from, piece| of(piece, from, board.occupied()));
        assert_eq!(walked.1, looked_up.1);
        println!("the walk takes {:?} and the tables {:?}", walked.0, looked_up.0);
    }

    #[test]
    fn the_tables_agree_with_the_plain_walk() {
        let mut rng = fastrand::Rng::with_seed(5);
        for crowding in (1..6).cycle().take(300) {
            let mut board = Board::empty();
            SquareSet::ALL
                .filter(|_| rng.u8(..8) < crowding)
                .for_each(|square| board.put(square, Piece::BlackKnight));
            for piece in Color::ALL
                .into_iter()
                .flat_map(|color| Role::ALL.map(|role| Piece::new(color, role)))
            {
                for from in SquareSet::ALL {
                    assert_eq!(
                        of(piece, from, board.occupied()),
                        board.reach(from, Gait::of(piece))
                    );
                }
            }
        }
    }
}
