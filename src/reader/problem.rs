//! What can be wrong with the record of a game, and where.

use std::fmt;

use crate::chess::{Color, Position};
use crate::notation::{Place, excerpt};

/// How bad a problem is.
///
/// ```
/// use kouprey::{Severity, Transcript};
///
/// let report = &Transcript::check_all("1. e4+", &Default::default())[0];
/// assert_eq!((report.problems[0].severity, report.is_ok()), (Severity::Warning, true));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[error("{place}: {message}")]
pub struct Problem {
    /// How bad it is.
    pub severity: Severity,
    /// Where it is.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub place: Place,
    /// The move as it was written, if the fault is in one.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub written: Option<String>,
    /// What is wrong, naming the move.
    pub message: String,
}

impl Problem {
    pub(super) fn error(place: Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, place, written: None, message: message.into() }
    }
}

pub fn first_error(problems: &[Problem]) -> Option<&Problem> {
    problems.iter().find(|problem| problem.severity == Severity::Error)
}

/// A problem whose place is still a slice of the text.
struct Fault<'a> {
    severity: Severity,
    at: &'a str,
    is_move: bool,
    message: String,
}

/// The faults of one record, as they are found.
#[derive(Default)]
pub struct Faults<'a>(Vec<Fault<'a>>);

impl<'a> Faults<'a> {
    #[cold]
    pub fn add(&mut self, severity: Severity, at: &'a str, message: impl Into<String>) {
        self.0.push(Fault { severity, at, is_move: false, message: message.into() });
    }

    pub fn warn(&mut self, at: &'a str, message: impl Into<String>) {
        self.add(Severity::Warning, at, message);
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
    pub fn locate(mut self, place_of: impl Fn(&str) -> Place) -> Vec<Problem> {
        self.0.sort_by_key(|fault| fault.at.as_ptr());
        let place = |Fault { severity, at, is_move, message }| Problem {
            severity,
            place: place_of(at),
            written: is_move.then(|| excerpt(at)),
            message,
        };
        self.0.into_iter().map(place).collect()
    }
}
