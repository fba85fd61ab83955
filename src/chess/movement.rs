//! How each piece moves, written once as 0x88 steps, and the one walk that reads it.

use super::{Color, Piece, Role, Square, SquareSet};

/// The 0x88 mailbox: the left half of each 16-cell row is the board.
pub(super) type Mailbox = [Option<Piece>; 128];

pub(super) const N: i8 = 16;
pub(super) const E: i8 = 1;
pub(super) const S: i8 = -N;
pub(super) const W: i8 = -E;

const JUMPS: &[i8] = &[-33, -31, -18, -14, 14, 18, 31, 33];
const DIAGONALS: &[i8] = &[N + E, S + E, S + W, N + W];
const STRAIGHTS: &[i8] = &[N, E, S, W];
const COMPASS: &[i8] = &[N, N + E, E, S + E, S, S + W, W, N + W];

/// A piece's offsets: the squares it attacks, as 0x88 steps where 1 is a file and 16 a rank.
///
/// A new piece is a new row of steps. Here is the amazon, a queen that also jumps as a knight:
///
/// ```
/// use kouprey::{Board, Gait, Piece};
///
/// let amazon = Gait {
///     leaps: Gait::of(Piece::WhiteKnight).leaps,
///     slides: Gait::of(Piece::WhiteQueen).slides,
/// };
/// assert_eq!(Board::empty().reach("d4".parse()?, amazon).len(), 27 + 8);
/// // Its neighbours stop its slides, but not its leaps.
/// assert_eq!(Board::standard().reach("a1".parse()?, amazon).len(), 3 + 2);
/// # Ok::<(), kouprey::SquareError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "offsets", alias = "piece_offsets")]
pub struct Gait {
    /// Steps that are taken once.
    pub leaps: &'static [i8],
    /// Steps that are repeated up to the edge or the first piece.
    pub slides: &'static [i8],
}

impl Gait {
    /// The table of all pieces. A pawn's row has its captures; its pushes and castling are not
    /// attacks, and have their own code.
    pub const fn of(piece: Piece) -> Self {
        match (piece.role(), piece.color()) {
            (Role::Pawn, Color::White) => Self { leaps: &[N + W, N + E], slides: &[] },
            (Role::Pawn, Color::Black) => Self { leaps: &[S + W, S + E], slides: &[] },
            (Role::Knight, _) => Self { leaps: JUMPS, slides: &[] },
            (Role::Bishop, _) => Self { leaps: &[], slides: DIAGONALS },
            (Role::Rook, _) => Self { leaps: &[], slides: STRAIGHTS },
            (Role::Queen, _) => Self { leaps: &[], slides: COMPASS },
            (Role::King, _) => Self { leaps: COMPASS, slides: &[] },
        }
    }

    /// Every square attacked from `from`, whoever stands on it.
    pub(super) const fn reach(self, from: Square, cells: &Mailbox) -> SquareSet {
        let mut reached = 0;
        let mut next = 0;
        while next < self.leaps.len() + self.slides.len() {
            let slides = next >= self.leaps.len();
            let step = if slides { self.slides[next - self.leaps.len()] } else { self.leaps[next] };
            reached |= walk(from, step, slides, cells).0;
            next += 1;
        }
        SquareSet(reached)
    }
}

/// The ray walk: the squares along `step`, up to and including the first piece. It is `const`
/// so that the attack tables are filled by it while compiling.
pub(super) const fn walk(from: Square, step: i8, slides: bool, cells: &Mailbox) -> SquareSet {
    let mut ray = 0;
    let mut at = from;
    while let Some(to) = at.step(step) {
        ray |= SquareSet::of(to).0;
        if !slides || step == 0 || cells[to.cell()].is_some() {
            break;
        }
        at = to;
    }
    SquareSet(ray)
}

/// The step of a pawn's push.
#[inline(always)]
pub(super) const fn forward(color: Color) -> i8 {
    N * color.sign() as i8
}
