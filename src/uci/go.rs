//! Reading `go`.
//!
//! vampirc-uci panics on large numbers and stops at the first word that it does not know, so it is
//! given the line once that has been normalised. It keeps only one kind of time control from a
//! line, so `ponder`, `infinite` and `movetime`, which may come with a clock, are taken out first.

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
        let mut go = Self::default();
        let line = go.normalise(&text.to_ascii_lowercase());
        let Some(UciMessage::Go { time_control, search_control }) = message(&line) else {
            return go;
        };
        if let Some(UciTimeControl::TimeLeft {
            white_time,
            black_time,
            white_increment,
            black_increment,
            moves_to_go,
        }) = time_control
        {
            go.times = [white_time, black_time].map(|time| time?.to_std().ok());
            go.increments = [white_increment, black_increment].map(|time| time?.to_std().ok());
            go.moves_to_go = moves_to_go.filter(|&moves| moves > 0).map(u32::from);
        }
        if let Some(control) = search_control {
            go.limits.depth = control.depth.map(u32::from);
            go.limits.mate = control.mate.map(u32::from);
            go.limits.nodes = control.nodes;
        }
        go
    }

    /// The line for the crate, with each number in range. What the crate would lose goes into
    /// `self`.
    fn normalise(&mut self, text: &str) -> String {
        let is_keyword =
            |word: &str| FLAGS.contains(&word) || NUMBERS.iter().any(|&(name, ..)| name == word);
        let (mut words, mut line) = (text.split_whitespace().peekable(), String::from("go"));
        let (mut unknown, mut listing) = (Vec::new(), false);
        while let Some(word) = words.next() {
            listing = word == "searchmoves" || listing && !is_keyword(word);
            self.ponder |= word == "ponder";
            self.infinite |= word == "infinite";
            if let Some(&(_, least, most)) = NUMBERS.iter().find(|&&(name, ..)| name == word) {
                let value = words.next_if(|word| !is_keyword(word)).unwrap_or_default();
                // Through a float, so that any number of digits, 1e6 and 100.5 are all numbers.
                let number = value.parse().ok().filter(|number: &f64| number.is_finite());
                match number.map(|number| (number as i64).clamp(least, most)) {
                    Some(millis) if word == "movetime" => {
                        self.limits.movetime = Some(Duration::from_millis(millis as u64));
                    }
                    Some(number) => line += &format!(" {word} {number}"),
                    None => self
                        .notes
                        .push(format!("skipped {word}: {:?} is not a number", excerpt(value))),
                }
            } else if let Some(mv) = listing.then(|| read_move(word)).flatten() {
                self.moves.push(mv);
            } else if !is_keyword(word) {
                unknown.push(word);
            }
        }
        if !unknown.is_empty() {
            self.notes.push(format!("skipped in go: {}", excerpt(&unknown.join(" "))));
        }
        line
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clause_counts_in_any_order() {
        let mut clauses = [
            "ponder",
            "wtime 1000",
            "btime -5",
            "winc 7.5",
            "binc 8",
            "movestogo 300",
            "movetime 50",
            "depth 1000",
            "nodes 1e6",
            "mate 3",
            "searchmoves e2e4 D2D4",
        ];
        let (mut rng, millis) = (fastrand::Rng::with_seed(1), Duration::from_millis);
        for _ in 0..200 {
            rng.shuffle(&mut clauses);
            let go = Go::read(&clauses.join(" "));
            assert_eq!((go.ponder, go.moves.len(), go.notes.len()), (true, 2, 0), "{clauses:?}");
            for (side, left, increment) in [(Color::White, 1000, 7), (Color::Black, 0, 8)] {
                let (left, increment, overhead) = (millis(left), millis(increment), millis(1));
                let clock = Some(Clock { left, increment, moves_to_go: Some(255), overhead });
                let (depth, nodes, mate) = (Some(255), Some(1_000_000), Some(3));
                let expected = Limits { depth, nodes, mate, movetime: Some(millis(50)), clock };
                assert_eq!(go.limits(side, overhead), expected, "{clauses:?}");
            }
        }
    }
}
