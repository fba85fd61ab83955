//! A judged game as plain data, for JSON and for the pages.

use serde::Serialize;
use serde_json::{Map, Value};

use super::judge::chances;
use super::{Judgement, Mark, Player, Review};
use crate::chess::{Color, Move, Position, Square, Variant};
use crate::score::Score;

/// A score from White's side.
#[derive(Serialize)]
pub struct Eval {
    /// Exactly one of these two is set.
    cp: Option<i32>,
    mate: Option<i32>,
    text: String,
    /// White's expected points, from 0 to 100.
    chances: f64,
}

impl From<Score> for Eval {
    fn from(score: Score) -> Self {
        let (mate, chances) = (score.mate_in(), (chances(score) * 10.0).round() / 10.0);
        Self {
            cp: mate.is_none().then(|| score.centipawns()),
            mate,
            text: score.to_string(),
            chances,
        }
    }
}

/// A move and the position after it, with all that is needed to draw them.
#[derive(Serialize)]
pub struct Shown {
    number: u32,
    color: &'static str,
    pub san: String,
    uci: String,
    /// Where the piece started and ended.
    squares: Vec<String>,
    fen: String,
    /// The square of a king in check.
    check: Option<String>,
}

impl Shown {
    /// `None` is a null move.
    pub fn new(before: &Position, mv: Option<Move>) -> Self {
        let mut after = *before;
        after.make_or_pass(mv);
        Self {
            number: before.move_number(),
            color: before.turn().adjective(),
            san: mv.map_or("--".into(), |mv| before.san(mv)),
            uci: mv.map_or("0000".into(), |mv| mv.coordinates(Variant::Standard)),
            squares: mv
                .iter()
                .flat_map(|mv| [mv.from(), mv.destination()])
                .map(|square| square.to_string())
                .collect(),
            ..Self::start(&after)
        }
    }

    /// A position that no move led to.
    pub fn start(position: &Position) -> Self {
        let check = position
            .in_check()
            .then(|| position.king(position.turn()))
            .as_ref()
            .map(Square::to_string);
        let (number, color) = (position.move_number(), (!position.turn()).adjective());
        Self {
            number,
            color,
            san: String::new(),
            uci: String::new(),
            squares: Vec::new(),
            fen: position.fen(),
            check,
        }
    }

    pub fn line(start: &Position, moves: &[Move]) -> Vec<Self> {
        let step = |position: &mut Position, &mv: &Move| {
            let shown = Self::new(position, Some(mv));
            position.make(mv);
            Some(shown)
        };
        moves.iter().scan(*start, step).collect()
    }
}

#[derive(Serialize)]
struct ReviewedMove {
    #[serde(flatten)]
    shown: Shown,
    comment: String,
    eval: Option<Eval>,
    /// The engine's choice, and the winning chances that the move lost against it.
    best: Option<String>,
    loss: Option<f64>,
    /// These three are set for marked moves.
    mark: Option<&'static str>,
    reason: Option<String>,
    better: Vec<Shown>,
}

#[derive(Serialize)]
pub struct Summary {
    tags: Map<String, Value>,
    result: String,
    white: Player,
    black: Player,
    start: Shown,
    moves: Vec<ReviewedMove>,
}

impl From<&Review<'_>> for Summary {
    fn from(review: &Review) -> Self {
        let game = review.game;
        let reviewed = review.moves().map(|(ply, judgement)| {
            let before = &ply.before;
            let marked = judgement.filter(|judgement| judgement.mark().is_some());
            ReviewedMove {
                shown: Shown::new(before, ply.mv),
                comment: ply.comment.clone(),
                eval: judgement.map(|judgement| judgement.score_after().into()),
                best: judgement.map(|judgement| before.san(judgement.best.moves[0])),
                loss: judgement.map(|judgement| (judgement.loss() * 10.0).round() / 10.0),
                mark: marked.and_then(Judgement::mark).map(Mark::symbol),
                reason: marked.map(Judgement::reason),
                better: marked
                    .map(|judgement| Shown::line(before, judgement.better_line()))
                    .unwrap_or_default(),
            }
        });
        let [white, black] = Color::ALL.map(|color| review.player(color));
        let tags = game.tags().map(|(name, value)| (name.into(), value.into())).collect();
        Self {
            tags,
            result: game.result().to_string(),
            white,
            black,
            start: Shown::start(game.start()),
            moves: reviewed.collect(),
        }
    }
}
