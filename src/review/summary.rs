//! A judged game as plain data, for JSON and for the pages.

use serde::Serialize;
use serde_json::{Map, Value};

use super::judge::{Judgement, Mark, chances};
use crate::chess::{Color, Move, Position, Square, Variant};
use crate::game::Game;
use crate::score::Score;

/// Half-moves of the better line that are shown, unless it mates.
const LINE_LENGTH: usize = 8;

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
    mark: Option<Mark>,
    reason: Option<String>,
    better: Vec<Shown>,
}

#[derive(Serialize)]
pub struct Player {
    /// From 0 to 100; none for a side that never had a choice.
    pub accuracy: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

#[derive(Serialize)]
pub struct Review {
    tags: Map<String, Value>,
    result: String,
    white: Player,
    black: Player,
    start: Shown,
    moves: Vec<ReviewedMove>,
}

impl Review {
    pub fn new(game: &Game, judgements: &[Option<Judgement>]) -> Self {
        let reviewed = game.plies().iter().zip(judgements).map(|(ply, judgement)| {
            let (before, judgement) = (&ply.before, judgement.as_ref());
            let marked = judgement.filter(|judgement| judgement.mark().is_some());
            ReviewedMove {
                shown: Shown::new(before, ply.mv),
                comment: ply.comment.clone(),
                eval: judgement.map(|judgement| judgement.score_after(before).into()),
                best: judgement.map(|judgement| before.san(judgement.best.moves[0])),
                loss: judgement.map(|judgement| (judgement.loss() * 10.0).round() / 10.0),
                mark: marked.and_then(Judgement::mark),
                reason: marked.map(|judgement| judgement.reason(before)),
                better: marked
                    .map(|judgement| Shown::line(before, judgement.better_line()))
                    .unwrap_or_default(),
            }
        });
        let [white, black] = Color::ALL.map(|color| Player::new(game, judgements, color));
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

impl Judgement {
    pub(super) fn better_line(&self) -> &[Move] {
        let moves = &self.best.moves;
        if self.best.score.mate_in().is_some() {
            moves
        } else {
            &moves[..moves.len().min(LINE_LENGTH)]
        }
    }
}

impl Player {
    pub fn new(game: &Game, judgements: &[Option<Judgement>], color: Color) -> Self {
        let own = game.plies().iter().zip(judgements).filter(|(ply, _)| ply.before.turn() == color);
        let choices: Vec<&Judgement> = own
            .filter_map(|(_, judgement)| judgement.as_ref())
            .filter(|judgement| !judgement.forced)
            .collect();
        let count =
            |mark| choices.iter().filter(|judgement| judgement.mark() == Some(mark)).count();
        // A move's accuracy halves with each blunder's worth of chances lost, and the game's is
        // the geometric mean, which a few bad moves pull down as they do the result.
        let mean_loss =
            choices.iter().map(|judgement| judgement.loss()).sum::<f64>() / choices.len() as f64;
        Self {
            accuracy: (!choices.is_empty())
                .then(|| (1000.0 * 0.5_f64.powf(mean_loss / 15.0)).round() / 10.0),
            inaccuracies: count(Mark::Inaccuracy),
            mistakes: count(Mark::Mistake),
            blunders: count(Mark::Blunder),
        }
    }
}
