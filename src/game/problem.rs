//! What can be wrong with the record of a game, and where.

use std::fmt;

use crate::chess::{Color, Position};
use crate::notation::Place;
use crate::notation::pgn::Games;

/// How bad a problem is.
///
/// ```
/// use kouprey::{Severity, Transcript};
///
/// let report = &Transcript::check_all("1. e4+", &Default::default())[0];
/// assert_eq!((report.problems[0].severity, report.is_ok()), (Severity::Warning, true));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The game can be followed, but the record says something untrue.
    Warning,
    /// The record is not that of a legal game.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// A fault in the record of a game.
///
/// ```
/// let problem = kouprey::Game::from_pgn("1. e4 e5 2. Ke3").unwrap_err();
/// assert_eq!(problem.to_string(), "1:13: 2. Ke3 is illegal: White has no king that can go to e3");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[error("{place}: {message}")]
pub struct Problem {
    /// How bad it is.
    pub severity: Severity,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// The move as it was written, if the fault is in one.
    #[serde(rename = "move")]
    pub written: Option<String>,
    /// What is wrong, naming the move.
    pub message: String,
}

/// A problem whose place is still a slice of the text.
struct Fault<'a> {
    severity: Severity,
    at: &'a str,
    is_move: bool,
    message: String,
}

/// The faults of one game, as they are found.
#[derive(Default)]
pub struct Faults<'a>(Vec<Fault<'a>>);

impl<'a> Faults<'a> {
    #[cold]
    pub fn add(&mut self, severity: Severity, at: &'a str, message: impl Into<String>) {
        self.0.push(Fault { severity, at, is_move: false, message: message.into() });
    }

    #[cold]
    pub fn add_move(
        &mut self,
        severity: Severity,
        at: &'a str,
        before: &Position,
        complaint: &str,
    ) {
        let dots = if before.turn() == Color::White { "." } else { "..." };
        let message = format!("{}{dots} {} {complaint}", before.move_number(), excerpt(at));
        self.0.push(Fault { severity, at, is_move: true, message });
    }

    /// The problems in the order of the text, each with its line and column.
    pub fn locate(mut self, game: &str, locator: &mut Locator) -> Vec<Problem> {
        self.0.sort_by_key(|fault| fault.at.as_ptr());
        let place = |Fault { severity, at, is_move, message }| Problem {
            severity,
            place: locator.locate(game, at),
            written: is_move.then(|| excerpt(at)),
            message,
        };
        self.0.into_iter().map(place).collect()
    }
}

/// Enough of a token to recognise it by, with nothing in it that a terminal would obey.
pub fn excerpt(text: &str) -> String {
    text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect()
}

/// Finds the places of slices of one text. It counts from the last place asked for, so finding
/// many costs little more than one pass.
pub struct Locator<'a> {
    text: &'a str,
    origin: Place,
    /// The start of the game being read, and the last place found.
    marks: [(usize, Place); 2],
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str, origin: Place) -> Self {
        Self { text, origin, marks: [(0, origin); 2] }
    }

    /// The place of `slice`, which lies in the game or title `within`.
    pub fn locate(&mut self, within: &str, slice: &str) -> Place {
        for (mark, target) in [within, slice].into_iter().enumerate() {
            let offset = Games::offset(self.text, target);
            let known =
                self.marks.into_iter().filter(|&(at, _)| at <= offset).max_by_key(|&(at, _)| at);
            let (from, place) = known.unwrap_or((0, self.origin));
            self.marks[mark] = (offset, place.after(&self.text[from..offset]));
        }
        self.marks[1].1
    }
}
