//! A comment taken apart for showing: its words, score, clock and drawings.

use std::time::Duration;

use serde::Serialize;

use crate::review::Eval;
use crate::{Brush, Comment, Evaluation, Position, Score, Square};

/// An arrow, or with both ends on one square a ring.
#[derive(Serialize)]
struct Shape {
    brush: String,
    squares: [String; 2],
}

#[derive(Default, Serialize)]
pub struct Remarks {
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eval: Option<Eval>,
    /// The mover's time left.
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<Shape>,
}

impl From<&str> for Remarks {
    fn from(text: &str) -> Self {
        let Comment { text, eval, clock, arrows, squares, .. } = Comment::from(text);
        let shape = |brush: Brush, ends: [Square; 2]| Shape {
            brush: format!("{brush:?}").to_lowercase(),
            squares: ends.map(|square| square.to_string()),
        };
        let arrows = arrows.iter().map(|arrow| shape(arrow.brush, [arrow.from, arrow.to]));
        let rings = squares.iter().map(|ring| shape(ring.brush, [ring.square; 2]));
        Self {
            comment: text,
            eval: eval.and_then(shown_eval),
            clock: clock.map(clock_face),
            shapes: arrows.chain(rings).collect(),
        }
    }
}

/// `#0` does not say who is mated; the position does.
pub fn shown_eval(eval: Evaluation) -> Option<Eval> {
    const LONGEST_MATE: u32 = 500;
    let score = match eval {
        Evaluation::Mate(0) => return None,
        Evaluation::Mate(moves) => {
            let plies = 2 * moves.unsigned_abs().min(LONGEST_MATE) as usize;
            Score(Score::mating(plies).0 * moves.signum())
        }
        Evaluation::Centipawns(centipawns) => Score::estimate(centipawns.saturating_mul(5) / 2),
    };
    Some(score.into())
}

/// A score for the side to move, as the page shows it: from White's side.
pub fn whites_eval(score: Score, position: &Position) -> Eval {
    Score(score.0 * position.turn().sign()).into()
}

fn clock_face(time: Duration) -> String {
    let seconds = time.as_secs();
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_shown_as_it_was_written() {
        let pawns = (-1500..1500).map(Evaluation::Centipawns);
        for eval in pawns.chain([-30, -1, 1, 2].map(Evaluation::Mate)) {
            assert_eq!(serde_json::json!(shown_eval(eval))["text"], eval.to_string());
        }
    }
}
