//! Counting material, and saying what has changed hands.

use crate::chess::{Board, Color, Move, Position, Role, Square};

/// The roles that count as material, dearest first.
const MATERIAL: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// A piece's worth in pawns. A king outranks all.
pub fn value(role: Role) -> i32 {
    role.value().map_or(100, i32::from)
}

/// The worth of the piece on a square; nothing if it is empty.
pub fn value_on(board: &Board, square: Square) -> i32 {
    board[square].map_or(0, |piece| value(piece.role()))
}

fn surplus(board: &Board, side: Color, role: Role) -> i32 {
    board.of(side, role).len() as i32 - board.of(!side, role).len() as i32
}

/// How many pawns' worth a side is ahead.
pub fn lead(board: &Board, side: Color) -> i32 {
    MATERIAL.into_iter().map(|role| value(role) * surplus(board, side, role)).sum()
}

/// The capture or promotion that wins most on its own square, and how much, if any wins material.
pub fn best_exchange(position: &Position) -> Option<(Move, i32)> {
    let noisy = position.legal_moves().into_iter().filter(|&mv| position.is_noisy(mv));
    let gains = noisy.filter_map(|mv| Some((mv, position.exchange(mv).ok()?)));
    gains.filter(|&(_, gain)| gain > 0).max_by_key(|&(_, gain)| gain)
}

/// What the winner of material has gained and given between two boards, less even trades.
pub struct Trade {
    /// Dearest first, with a role once for each piece.
    pub gained: Vec<Role>,
    given: Vec<Role>,
    /// Whether the winner has kept a promoted piece, and the loser none as dear.
    pub promotes: bool,
    /// Whether the loser had just one queen.
    had_one_queen: bool,
    /// Whether a knight was won first and a bishop is missing in the end, or the other way round.
    swaps_minor: bool,
}

impl Trade {
    /// `victims` are the winner's captures, in order.
    pub fn between(
        start: &Board,
        end: &Board,
        winner: Color,
        mut victims: impl Iterator<Item = Role>,
        promotes: bool,
    ) -> Self {
        let change = |role| surplus(end, winner, role) - surplus(start, winner, role);
        let (bishops, knights) = (change(Role::Bishop), change(Role::Knight));
        // A bishop for a knight is an even trade too.
        let even = if bishops * knights < 0 { bishops.abs().min(knights.abs()) } else { 0 };
        let net = |role| match role {
            Role::Bishop | Role::Knight => change(role) - even * change(role).signum(),
            _ => change(role),
        };
        let list = |sign: i32| -> Vec<Role> {
            let copies = |role| std::iter::repeat_n(role, (sign * net(role)).max(0) as usize);
            MATERIAL.into_iter().flat_map(copies).collect()
        };
        let first_minor = victims.find(|role| matches!(role, Role::Bishop | Role::Knight));
        Self {
            gained: list(1),
            given: list(-1),
            promotes,
            had_one_queen: start.of(!winner, Role::Queen).len() == 1,
            swaps_minor: bishops + knights == 1 && first_minor.is_some_and(|role| net(role) == 0),
        }
    }

    /// Whether it is one piece of this role and nothing else.
    pub fn is_just(&self, role: Role) -> bool {
        self.gained == [role] && self.given.is_empty()
    }

    /// Whether it takes only a few words to say.
    pub fn is_simple(&self) -> bool {
        self.gained.len() + self.given.len() <= 2 && !self.promotes
    }

    /// The worth of the dearest piece that is gained.
    pub fn dearest(&self) -> i32 {
        self.gained.first().map_or(0, |&role| value(role))
    }

    /// Whether it is about even by the count, but known to favour the winner: a piece for pawns,
    /// or two minor pieces for a rook and a pawn or two.
    pub fn is_favourable(&self) -> bool {
        let pieces = |roles: &[Role]| roles.iter().filter(|&&role| role != Role::Pawn).count();
        let worth = |roles: &[Role]| roles.iter().map(|&role| value(role)).sum::<i32>();
        pieces(&self.gained) > pieces(&self.given)
            && worth(&self.gained).abs_diff(worth(&self.given)) <= 1
            && !self.given.contains(&Role::Queen)
            && !self.promotes
    }

    /// Such as `a knight for two pawns`.
    pub fn words(&self) -> String {
        let gained = match (&self.gained[..], &self.given[..]) {
            ([Role::Rook], [Role::Bishop | Role::Knight]) => return "the exchange".into(),
            ([Role::Rook, pawns @ ..], [Role::Bishop | Role::Knight])
                if pawns.iter().all(|&role| role == Role::Pawn) =>
            {
                return format!("the exchange and {}", count_out(pawns));
            }
            (gained, _) => count_out(gained),
        };
        let gained =
            if self.had_one_queen { gained.replace("a queen", "the queen") } else { gained };
        let gained = match self.swaps_minor {
            true => gained.replace("bishop", "piece").replace("knight", "piece"),
            false => gained,
        };
        match &self.given[..] {
            [] => gained,
            given => format!("{gained} for {}", count_out(given)),
        }
    }
}

/// Such as `a rook, a bishop and two pawns`.
fn count_out(roles: &[Role]) -> String {
    let group = |same: &[Role]| counted(same.len(), same[0]);
    listed(roles.chunk_by(|a, b| a == b).map(group).collect())
}

/// Such as `no pawn`, `a pawn` or `two pawns`.
pub fn counted(count: usize, role: Role) -> String {
    let numbers = ["no", "a", "two", "three", "four", "five", "six", "seven", "eight"];
    let number = numbers.get(count).map_or_else(|| count.to_string(), |&word| word.into());
    format!("{number} {role}{}", if count > 1 { "s" } else { "" })
}

/// Such as `a, b and c`.
pub fn listed(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Such as `the rook on a8`, or `the king`.
pub fn named(board: &Board, square: Square) -> String {
    match board[square].map(|piece| piece.role()) {
        Some(Role::King) => "the king".into(),
        Some(role) => format!("the {role} on {square}"),
        None => square.to_string(),
    }
}
