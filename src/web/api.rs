//! What the page can ask.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use crossbeam_channel::{TryRecvError, select};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::record::{Record, sentence};
use super::server::LARGEST_REQUEST;
use super::thinking::Engines;
use super::view::{self, View};
use crate::review::{Eval, Review, Reviewer, Shown, Summary};
use crate::{Event, Level, Limits, Position, Request, Score};

/// Bytes of a request that a pasted game must leave free.
const ROOM_TO_PLAY: usize = 32 << 10;
const LONGEST_SEARCH: u64 = 5000;
/// Nodes for each search of a review, and for all of them together.
const REVIEW_NODES: (u64, u64) = (60_000, 12_000_000);

type Answer<T> = Result<T, (StatusCode, String)>;

fn refused(why: impl ToString) -> (StatusCode, String) {
    (StatusCode::BAD_REQUEST, sentence(&why.to_string()))
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    Standard,
    Chess960,
    Pasted(String),
}

#[derive(Serialize)]
pub struct NewGame {
    #[serde(flatten)]
    record: Record,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

pub async fn new_game(Json(start): Json<Start>) -> Answer<Json<NewGame>> {
    let (record, warning) = match start {
        Start::Standard => (Record::of(&Position::standard().into()), None),
        Start::Chess960 => (Record::of(&Position::chess960(fastrand::u32(..960)).into()), None),
        Start::Pasted(text) => Record::read(&text).map_err(refused)?,
    };
    // The page will send the record with every request, and the game must have room to go on.
    if json!(record).to_string().len() > LARGEST_REQUEST - ROOM_TO_PLAY {
        return Err(refused("with its notes, this game would pass the limit of 1 MB"));
    }
    Ok(Json(NewGame { record, warning }))
}

#[derive(Deserialize)]
pub struct Turn {
    record: Record,
    /// A move to try.
    attempt: Option<String>,
}

pub async fn game(Json(Turn { mut record, attempt }): Json<Turn>) -> Answer<Json<Value>> {
    let mut game = record.game().map_err(refused)?;
    let refusal = attempt
        .and_then(|text| view::attempt(&record, &mut game, &text).map(|()| record.reopen()).err());
    Ok(Json(json!({ "view": View::new(&record, &game), "refusal": refusal })))
}

pub async fn pgn(Json(record): Json<Record>) -> Answer<String> {
    Ok(record.game().map_err(refused)?.pgn())
}

#[derive(Deserialize)]
pub struct Question {
    record: Record,
    millis: u64,
    /// None for full strength.
    elo: Option<u32>,
    #[serde(default)]
    seed: u64,
}

/// The engine's move and score. House rules narrow only the moves that it chooses among.
pub async fn think(
    State(engines): State<Arc<Engines>>,
    Json(question): Json<Question>,
) -> Answer<Json<Value>> {
    let Question { record, millis, elo, seed } = question;
    let game = record.game().map_err(refused)?;
    let position = *game.position();
    let limits = Limits {
        movetime: Some(Duration::from_millis(millis.min(LONGEST_SEARCH))),
        ..Limits::depth(40)
    };
    let (moves, level) = (record.rules.offer(&position), elo.map(|elo| Level::new(elo, seed)));
    let (has_move, request) =
        (!moves.is_empty(), Request { moves, level, ..Request::new(game.history(), limits) });
    let work = engines.lend(move |engine, abandoned| {
        let search = engine.search(Request { started: std::time::Instant::now(), ..request });
        loop {
            select! {
                recv(search.events()) -> event => if let Event::BestMove(verdict) = event.ok()? {
                    return Some(verdict);
                },
                recv(abandoned) -> _ => return None,
            }
        }
    });
    let verdict =
        work.await.map_err(refused)?.ok_or_else(|| refused("the search was abandoned"))?;
    let best = verdict.best_move().filter(|_| has_move).map(|mv| Shown::new(&position, Some(mv)));
    Ok(Json(
        json!({ "move": best, "eval": Eval::from(Score(verdict.score().0 * position.turn().sign())) }),
    ))
}

pub async fn review(
    State(engines): State<Arc<Engines>>,
    Json(record): Json<Record>,
) -> Answer<Json<Summary>> {
    let game = record.game().map_err(refused)?;
    let limits =
        Limits::nodes(REVIEW_NODES.0.min(REVIEW_NODES.1 / game.plies().len().max(1) as u64));
    let work = engines.lend(move |engine, abandoned| {
        let mut reviewer = Reviewer::new(engine, limits);
        let wanted = Reviewer::stretches(&game)
            .take_while(|_| abandoned.try_recv() == Err(TryRecvError::Empty));
        let judgements = wanted.flat_map(|plies| reviewer.judge(&game, plies)).collect();
        Summary::from(&Review { game: &game, judgements })
    });
    work.await.map(Json).map_err(refused)
}
