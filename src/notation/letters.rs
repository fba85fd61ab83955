//! The letters that a language uses for the pieces.

use std::str::FromStr;

use crate::chess::Role;

const ORDER: [Role; 6] =
    [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
const LANGUAGES: [(&str, &str); 7] = [
    ("German", "KDTLS"),
    ("French", "RDTFC"),
    ("Spanish or Italian", "RDTAC"),
    ("Dutch", "KDTLP"),
    ("Polish", "KHWGS"),
    ("Czech", "KDVSJ"),
    ("Hungarian", "KVBFH"),
];

/// The capital letters for king, queen, rook, bishop and knight. English is the default, and
/// figurines are understood whatever the letters.
///
/// ```
/// let german: kouprey::PieceLetters = "KDTLS".parse()?;
/// let report = kouprey::Transcript::check_all("1. Sf3 d5", &german);
/// assert_eq!((report[0].is_ok(), report[0].plies), (true, 2));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceLetters([char; 6]);

impl Default for PieceLetters {
    fn default() -> Self {
        Self::ENGLISH
    }
}

impl FromStr for PieceLetters {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut letters: Vec<char> = text.to_uppercase().chars().collect();
        let distinct = letters
            .iter()
            .enumerate()
            .all(|(at, letter)| letter.is_alphabetic() && !letters[..at].contains(letter));
        letters.push('P');
        match letters.try_into() {
            Ok(letters) if distinct => Ok(Self(letters)),
            _ => {
                Err("give five different letters, for king, queen, rook, bishop and knight".into())
            }
        }
    }
}

impl PieceLetters {
    pub(super) const ENGLISH: Self = Self(['K', 'Q', 'R', 'B', 'N', 'P']);

    #[inline(always)]
    pub(super) fn role(&self, symbol: char) -> Option<Role> {
        match symbol {
            '♔'..='♟' => Some(ORDER[(symbol as usize - '♔' as usize) % 6]),
            _ => self.0.iter().position(|&letter| letter == symbol).map(|at| ORDER[at]),
        }
    }

    /// Says that a letter is not one of these, and which languages have it.
    pub(super) fn complaint(&self, letter: char) -> String {
        let ours: String = self.0[..5].iter().collect();
        let others = LANGUAGES.iter().filter(|(_, letters)| letters.contains(letter));
        let guesses: Vec<String> =
            others.take(3).map(|(name, letters)| format!("{letters} for {name}")).collect();
        let hint = if guesses.is_empty() {
            String::new()
        } else {
            format!(" (they are {})", guesses.join(", "))
        };
        format!("{letter} is not one of the piece letters {ours}{hint}")
    }
}
