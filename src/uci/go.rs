//! Reading `go`.
//!
//! vampirc-uci keeps only one kind of time control from a line and panics on large numbers, so
//! each clause is clamped and handed to it as a `go` of its own, and the results are merged here.

use std::time::Duration;

use vampirc_uci::{UciMessage, UciMove, UciTimeControl};

use super::parse::{excerpt, message, read_move};
use crate::{Clock, Color, Limits};

const FLAGS: [&str; 3] = ["ponder", "infinite", "searchmoves"];
/// The crate reads at most twelve digits.
const HUGE: i64 = 999_999_999_999;
/// Each clause with a number, and the least and most that it can be.
const NUMBERS: [(&str, i64, i64); 9] = [
    ("wtime", 0, HUGE),
    ("btime", 0, HUGE),
    ("winc", 0, HUGE),
    ("binc", 0, HUGE),
    ("movetime", 0, HUGE),
    ("nodes", 1, HUGE),
    ("movestogo", 0, 255),
    ("depth", 1, 255),
    ("mate", 1, 255),
];

#[derive(Default)]
pub struct Go {
    pub ponder: bool,
    infinite: bool,
    /// All but the clock, which depends on who is to move.
    limits: Limits,
    times: [Option<Duration>; 2],
    increments: [Option<Duration>; 2],
    moves_to_go: Option<u32>,
    pub moves: Vec<UciMove>,
    /// What was skipped, and why.
    pub notes: Vec<String>,
}

impl Go {
    pub fn read(text: &str) -> Self {
        let (mut go, text) = (Self::default(), text.to_ascii_lowercase());
        let is_keyword =
            |word: &str| FLAGS.contains(&word) || NUMBERS.iter().any(|&(name, ..)| name == word);
        let (mut words, mut unknown, mut listing) =
            (text.split_whitespace().peekable(), Vec::new(), false);
        while let Some(word) = words.next() {
            listing = word == "searchmoves" || listing && !is_keyword(word);
            if let Some(&(_, least, most)) = NUMBERS.iter().find(|&&(name, ..)| name == word) {
                let value = words.next_if(|word| !is_keyword(word)).unwrap_or_default();
                // Through a float, so that any number of digits, 1e6 and 100.5 are all numbers.
                match value.parse::<f64>() {
                    Ok(number) if number.is_finite() => {
                        go.merge(&format!("go {word} {}", (number as i64).clamp(least, most)))
                    }
                    _ => go
                        .notes
                        .push(format!("skipped {word}: {:?} is not a number", excerpt(value))),
                }
            } else if let Some(mv) = listing.then(|| read_move(word)).flatten() {
                go.moves.push(mv);
            } else if !is_keyword(word) {
                unknown.push(word);
            } else if !listing {
                go.merge(&format!("go {word}"));
            }
        }
        if !unknown.is_empty() {
            go.notes.push(format!("skipped in go: {}", excerpt(&unknown.join(" "))));
        }
        go
    }

    fn merge(&mut self, clause: &str) {
        let Some(UciMessage::Go { time_control, search_control }) = message(clause) else { return };
        match time_control {
            Some(UciTimeControl::Ponder) => self.ponder = true,
            Some(UciTimeControl::Infinite) => self.infinite = true,
            Some(UciTimeControl::MoveTime(time)) => self.limits.movetime = time.to_std().ok(),
            Some(UciTimeControl::TimeLeft {
                white_time,
                black_time,
                white_increment,
                black_increment,
                moves_to_go,
            }) => {
                let given = [white_time, black_time, white_increment, black_increment];
                for (slot, time) in self.times.iter_mut().chain(&mut self.increments).zip(given) {
                    *slot = time.and_then(|time| time.to_std().ok()).or(*slot);
                }
                self.moves_to_go =
                    moves_to_go.filter(|&moves| moves > 0).map(u32::from).or(self.moves_to_go);
            }
            None => {}
        }
        if let Some(control) = search_control {
            self.limits.depth = control.depth.map(u32::from).or(self.limits.depth);
            self.limits.mate = control.mate.map(u32::from).or(self.limits.mate);
            self.limits.nodes = control.nodes.or(self.limits.nodes);
        }
    }

    /// The limits when `turn` is to move. Given only the other side's clock, the engine goes by
    /// that, since whoever sent it is waiting for a move.
    pub fn limits(&self, turn: Color, overhead: Duration) -> Limits {
        let increment = self.increments[turn.index()].unwrap_or_default();
        let left = self.times[turn.index()].or(self.times[(!turn).index()]);
        let clock =
            left.map(|left| Clock { left, increment, moves_to_go: self.moves_to_go, overhead });
        if self.infinite { Limits::default() } else { Limits { clock, ..self.limits } }
    }
}
