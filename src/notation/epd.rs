//! EPD: a position on a line, followed by operations such as `bm Nf3; id "test 1";`.

use super::{FenError, MoveError};
use crate::chess::{Move, Position};

#[derive(Debug, thiserror::Error)]
pub enum EpdError {
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    #[error("{0} {1:?}: {2}")]
    Move(&'static str, String, MoveError),
}

#[derive(Clone, Debug)]
pub struct Epd {
    pub position: Position,
    /// Each opcode with its operands as written.
    pub operations: Vec<(String, String)>,
    /// `bm`, `am`, and `dm` or `bm #N`.
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
    pub mate: Option<i32>,
}

/// A line less the quotes that a spreadsheet puts around it.
fn unquoted(line: &str) -> &str {
    let line = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}'));
    line.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(line)
}

impl Epd {
    /// Whether a line is meant as a position, rightly written or not.
    pub fn is_attempt(line: &str) -> bool {
        unquoted(line).split_whitespace().next().is_some_and(|word| word.matches('/').count() >= 5)
    }

    /// Whether a text's first lines are positions, not games.
    pub fn fills(text: &str) -> bool {
        let is_pgn =
            |line: &str| line.trim_start().starts_with(['[', '{']) || line.starts_with("1.");
        text.lines().take(20).take_while(|line| !is_pgn(line)).any(Self::is_attempt)
    }

    /// Reads an EPD line, or a FEN with or without operations after it.
    pub fn read(line: &str) -> Result<Self, EpdError> {
        let (mut rest, mut fields) = (unquoted(line), Vec::new());
        while fields.len() < 6 && !rest.is_empty() {
            let (field, after) = rest
                .split_at(rest.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(rest.len()));
            if field.is_empty() || fields.len() >= 4 && field.starts_with(char::is_alphabetic) {
                break;
            }
            fields.push(field);
            rest = after.trim_start();
        }
        let mut quoted = false;
        let ends_operation = |c: char| {
            quoted ^= c == '"';
            c == ';' && !quoted
        };
        let split = |text: &str| {
            text.split_once(char::is_whitespace)
                .map_or((text.into(), String::new()), |(code, rest)| {
                    (code.into(), rest.trim().into())
                })
        };
        let operations: Vec<(String, String)> = rest
            .split(ends_operation)
            .map(str::trim)
            .filter(|text| !text.is_empty())
            .map(split)
            .collect();
        let operand = |code: &str| {
            operations.iter().find(|(known, _)| known == code).map(|(_, text)| text.as_str())
        };

        if let (4, Some(clock)) = (fields.len(), operand("hmvc")) {
            fields.extend([clock, operand("fmvn").unwrap_or("1")]);
        }
        let position: Position = fields.join(" ").parse()?;
        let mate = operand("dm")
            .or_else(|| operand("bm")?.strip_prefix('#'))
            .and_then(|moves| moves.parse().ok());
        let moves = |code: &'static str| -> Result<Vec<Move>, EpdError> {
            let words = operand(code)
                .unwrap_or_default()
                .split([' ', '\t', ','])
                .filter(|word| !word.is_empty() && !word.starts_with('#'));
            words
                .map(|word| {
                    position.parse_move(word).map_err(|error| {
                        EpdError::Move(code, word.chars().take(40).collect(), error)
                    })
                })
                .collect()
        };
        Ok(Self { position, best: moves("bm")?, avoid: moves("am")?, mate, operations })
    }

    /// The positions of an opening book, one to a line.
    pub fn read_book(text: &str) -> Result<Vec<Position>, String> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let read = |(number, line): (usize, &str)| {
            Self::read(line)
                .map(|epd| epd.position)
                .map_err(|error| format!("line {number}: {error}"))
        };
        let book: Vec<Position> = lines.map(read).collect::<Result<_, _>>()?;
        if book.is_empty() { Err("it has no positions".into()) } else { Ok(book) }
    }

    /// Whether a move and the mate claimed for it pass the line's test, if it has one.
    pub fn is_solved_by(&self, mv: Option<Move>, mate: Option<i32>) -> Option<bool> {
        let mates = self.mate.map(|wanted| {
            mate.is_some_and(|found| {
                found.signum() == wanted.signum() && found.abs() <= wanted.abs()
            })
        });
        let has_moves = !self.best.is_empty() || !self.avoid.is_empty();
        let chooses_well = mv.is_some_and(|mv| {
            (self.best.is_empty() || self.best.contains(&mv)) && !self.avoid.contains(&mv)
        });
        has_moves.then_some(chooses_well).or(mates)
    }
}
