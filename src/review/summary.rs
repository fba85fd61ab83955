//! A judged game as plain data, for JSON and for the pages.

use serde::Serialize;
use serde_json::{Map, Value};

use super::mark::chances;
use super::notes::without_notes;
use super::{Judgement, Mark, Motif, Player, Review};
use crate::chess::{Color, Move, Position, Square, Variant};
use crate::score::Score;

/// A number rounded to one decimal place.
pub(super) fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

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
        let (mate, chances) = (score.mate_in(), tenths(chances(score)));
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
    /// The rest are for marked moves, and are as in [`Judgement`].
    mark: Option<&'static str>,
    reason: Option<String>,
    better: Vec<Shown>,
    refutation: Vec<Shown>,
    motifs: Vec<&'static str>,
    missed_motifs: Vec<&'static str>,
    threat: Vec<Shown>,
    continuation: Vec<Shown>,
}

impl ReviewedMove {
    /// `None` is a null move, which has no judgement.
    fn new(
        before: &Position,
        mv: Option<Move>,
        comment: &str,
        judgement: Option<&Judgement>,
    ) -> Self {
        let line = |first: Option<Move>, moves: fn(&Judgement) -> &[Move]| {
            let moves = judgement.map(moves).filter(|moves| !moves.is_empty());
            moves.map_or_else(Vec::new, |moves| {
                let mut start = *before;
                start.make_or_pass(first);
                Shown::line(&start, moves)
            })
        };
        let names = |motifs: fn(&Judgement) -> &[Motif]| {
            judgement.into_iter().flat_map(motifs).map(|motif| motif.name()).collect()
        };
        let mark = judgement.and_then(Judgement::mark);
        Self {
            shown: Shown::new(before, mv),
            comment: comment.into(),
            eval: judgement.map(|judgement| judgement.score_after().into()),
            best: judgement.map(|judgement| before.san(judgement.best.moves[0])),
            loss: judgement.map(|judgement| tenths(judgement.loss())),
            mark: mark.map(Mark::symbol),
            reason: mark.and(judgement).map(Judgement::reason),
            better: Shown::line(before, judgement.map_or(&[], Judgement::better_line)),
            refutation: line(mv, Judgement::refutation),
            motifs: names(Judgement::motifs),
            missed_motifs: names(Judgement::missed_motifs),
            threat: line(None, Judgement::threat),
            continuation: line(mv, Judgement::continuation),
        }
    }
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
        let game = without_notes(review.game);
        let reviewed = game.plies().iter().zip(&review.judgements).map(|(ply, judgement)| {
            ReviewedMove::new(&ply.before, ply.mv, &ply.comment, judgement.as_ref())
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
