//! What a written move says, before any position is consulted.
//!
//! SAN, long algebraic and coordinates are one grammar in which nearly everything is optional:
//! `[piece] [file] [rank] [x or -] square [=promotion] [e.p.] [+ or #]`.

use super::PieceLetters;
use crate::chess::{Role, Square, SquareSet, Wing};

/// What a move's suffix claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    None,
    Check,
    Mate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Pass,
    Castle(Wing),
    Go {
        /// None for a bare pair of squares, which any piece may answer to.
        role: Option<Role>,
        /// Where the text allows the piece to stand.
        from: SquareSet,
        to: Square,
        promotion: Option<Role>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub action: Action,
    pub claims: Claims,
}

/// What a move's spelling says beyond which move it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claims {
    pub captures: bool,
    pub mark: Mark,
    /// Whether a small letter, which fitted no pawn, was taken for a piece's.
    pub is_recased: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Shape,
    /// It would be a move, if this were a piece letter.
    Letter(char),
}

/// Takes the text apart from its end, where the required parts are.
struct Tail<'a>(&'a str);

impl Tail<'_> {
    #[inline(always)]
    fn take<T>(&mut self, read: impl FnOnce(char) -> Option<T>) -> Option<T> {
        let mut chars = self.0.chars();
        let value = read(chars.next_back()?)?;
        self.0 = chars.as_str();
        Some(value)
    }

    #[inline(always)]
    fn skip(&mut self, matches: impl FnOnce(char) -> bool) -> bool {
        self.take(|c| matches(c).then_some(())).is_some()
    }

    /// Takes one of the eight characters from `first` on, and gives its place among them.
    #[inline(always)]
    fn coordinate(&mut self, first: u8) -> Option<u8> {
        let place = self.0.as_bytes().last()?.wrapping_sub(first);
        (place < 8).then(|| {
            self.0 = &self.0[..self.0.len() - 1];
            place
        })
    }
}

#[inline(always)]
fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−')
}

impl Written {
    fn new(action: Action, captures: bool, mark: Mark) -> Self {
        Self { action, claims: Claims { captures, mark, is_recased: false } }
    }

    #[inline(always)]
    pub fn read(text: &str, letters: &PieceLetters) -> Result<Self, Unreadable> {
        let mut tail = Tail(text);
        let (mut mark, mut captures) = (Mark::None, false);
        // Most moves end in their rank, and so have none of this.
        if !matches!(text.as_bytes().last(), Some(b'1'..=b'8')) {
            (mark, captures) = read_suffixes(&mut tail);
            if let Some(action) = read_special(tail.0) {
                return Ok(Self::new(action, captures, mark));
            }
        }
        match read_squares(Tail(tail.0), letters) {
            Ok((action, has_x)) => Ok(Self::new(action, captures || has_x, mark)),
            Err(error) => Self::read_capitals(text, letters).ok_or(error),
        }
    }

    /// `E2E4`, which could not be SAN because its target file is a capital.
    #[cold]
    fn read_capitals(text: &str, letters: &PieceLetters) -> Option<Self> {
        let lower = text.to_ascii_lowercase();
        let starts_with_square = lower.get(..2)?.parse::<Square>().is_ok();
        (starts_with_square && lower != text && text == text.to_ascii_uppercase())
            .then(|| Self::read(&lower, letters).ok())?
    }

    /// Whether a word is meant as a move, in any language.
    pub fn looks_like_move(word: &str) -> bool {
        Self::read(word, &PieceLetters::default()) != Err(Unreadable::Shape)
    }
}

fn read_suffixes(tail: &mut Tail) -> (Mark, bool) {
    let (mut mark, mut captures) = (Mark::None, false);
    loop {
        if tail.skip(|c| matches!(c, '#' | '‡')) {
            mark = Mark::Mate;
        } else if tail.skip(|c| matches!(c, '+' | '†')) {
            mark = if mark == Mark::None { Mark::Check } else { mark };
        } else if tail.skip(|c| c == ':') {
            captures = true;
        } else if let Some(rest) =
            ["e.p.", "e.p", "ep"].iter().find_map(|suffix| tail.0.strip_suffix(suffix))
        {
            (tail.0, captures) = (rest, true);
        } else if !tail.skip(|c| matches!(c, '!' | '?' | ' ')) {
            return (mark, captures);
        }
    }
}

fn read_special(text: &str) -> Option<Action> {
    if matches!(text, "--" | "Z0" | "0000" | "@@@@") {
        return Some(Action::Pass);
    }
    let is_ring = |c: char| matches!(c, 'O' | '0' | 'o' | 'О');
    let only_rings = text.chars().all(|c| is_ring(c) || is_dash(c))
        && text.starts_with(is_ring)
        && text.ends_with(is_ring);
    match only_rings.then(|| text.chars().filter(|&c| is_ring(c)).count())? {
        2 => Some(Action::Castle(Wing::King)),
        3 => Some(Action::Castle(Wing::Queen)),
        _ => None,
    }
}

/// The move, and whether it is written as a capture.
#[inline(always)]
fn read_squares(mut tail: Tail, letters: &PieceLetters) -> Result<(Action, bool), Unreadable> {
    let mut promoted = None;
    if !matches!(tail.0.as_bytes().last(), Some(b'1'..=b'8')) {
        let bracketed = tail.skip(|c| c == ')');
        promoted = tail.take(Some);
        tail.skip(|c| if bracketed { c == '(' } else { matches!(c, '=' | '/') });
    }
    let (Some(rank), Some(file)) = (tail.coordinate(b'1'), tail.coordinate(b'a')) else {
        return Err(Unreadable::Shape);
    };
    let captures = tail.skip(|c| matches!(c, 'x' | ':' | '×' | 'X'));
    let dashed = !captures && tail.skip(is_dash);
    let (from_rank, mut from_file) = (tail.coordinate(b'1'), tail.coordinate(b'a'));
    let letter = tail.take(Some);
    if !tail.0.is_empty()
        || letter.is_none() && from_file.is_none() && (captures || dashed || from_rank.is_some())
    {
        return Err(Unreadable::Shape);
    }

    let role_of = |symbol: char, fallback: &PieceLetters| {
        let role = letters.role(symbol).or_else(|| fallback.role(symbol.to_ascii_uppercase()));
        role.ok_or(if symbol.is_uppercase() {
            Unreadable::Letter(symbol)
        } else {
            Unreadable::Shape
        })
    };
    let role = match letter {
        Some(symbol) => Some(role_of(symbol, letters)?),
        None if from_rank.is_some() => None,
        // No pawn's move names its file twice, so `bb5` has a small piece letter.
        None if from_file == Some(file) => {
            let role = letters.role(char::from(b'A' + file));
            from_file = from_file.filter(|_| role.is_none());
            role.or(Some(Role::Pawn))
        }
        None => Some(Role::Pawn),
    };
    // Coordinate notation promotes in small English letters, whatever the language.
    let english = PieceLetters::default();
    let promotion = promoted
        .map(|symbol| {
            role_of(
                symbol,
                if role.is_none() && symbol.is_lowercase() { &english } else { letters },
            )
        })
        .transpose()?;
    // A pawn move with no file is a push, never a capture.
    let from_file = from_file.or((role == Some(Role::Pawn) && !captures).then_some(file));
    let from = from_file.map_or(SquareSet::ALL, SquareSet::file)
        & from_rank.map_or(SquareSet::ALL, SquareSet::rank);
    Ok((Action::Go { role, from, to: Square::at(file, rank), promotion }, captures))
}
