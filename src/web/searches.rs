//! What the page can ask of the engine.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use crossbeam_channel::select;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::{Answer, refused};
use super::notes::{Figures, SavedNote};
use super::record::{AnyRecord, check_counts};
use super::remarks::whites_eval;
use super::scene::{Walker, find_move, replay};
use super::thinking::{Engines, Listener};
use super::view::ViewNode;
use crate::review::{Note, Review, Reviewer, Shown};
use crate::search::HouseRules;
use crate::{Bound, Color, Engine, Event, Game, Level, Limits, Line, Request, Verdict};

const LONGEST_SEARCH: Duration = Duration::from_secs(5);
const DEEPEST_SEARCH: u32 = 60;
const MOST_LINES: usize = 5;
/// Half-moves of an engine line that are shown.
const LINE_LENGTH: usize = 12;
/// Nodes for each search of a review, and for all of them together.
const REVIEW_NODES: (u64, u64) = (60_000, 12_000_000);

type Shared = State<Arc<Engines>>;

/// A position, given by the moves that lead to it.
#[derive(Deserialize)]
pub struct Spot {
    start: String,
    moves: Vec<String>,
    #[serde(default)]
    rules: HouseRules,
}

impl Spot {
    fn game(&self) -> Answer<Game> {
        check_counts(self.moves.len(), 0).map_err(refused)?;
        replay(&self.start, &self.moves).map_err(refused)
    }

    fn request(&self, millis: u64) -> Answer<Request> {
        let movetime = Some(Duration::from_millis(millis).min(LONGEST_SEARCH));
        let limits = Limits { movetime, ..Limits::depth(DEEPEST_SEARCH) };
        Ok(Request { rules: self.rules, ..Request::new(self.game()?.history(), limits) })
    }
}

/// Runs a search to its end, unless the page stops listening first.
fn search(
    engine: &mut Engine,
    request: Request,
    listener: &Listener,
    mut on_progress: impl FnMut(&[Line]),
) -> Option<Verdict> {
    let search = engine.search(Request { started: Instant::now(), ..request });
    loop {
        select! {
            recv(search.events()) -> event => match event.ok()? {
                Event::Progress(progress) => on_progress(&progress.lines),
                Event::BestMove(verdict) => return Some(verdict),
                _ => {}
            },
            recv(listener.leaving()) -> _ => return None,
        }
    }
}

#[derive(Deserialize)]
pub struct MoveWanted {
    spot: Spot,
    millis: u64,
    /// None for full strength.
    elo: Option<u32>,
    #[serde(default)]
    seed: u64,
}

/// The engine's move, or null if there is none.
pub async fn think(State(engines): Shared, Json(wanted): Json<MoveWanted>) -> Answer<Response> {
    let level = wanted.elo.map(|elo| Level::new(elo, wanted.seed));
    let request = Request { level, ..wanted.spot.request(wanted.millis)? };
    let position = *request.history.position();
    let work = move |engine: &mut Engine, listener: &Listener| {
        let best = search(engine, request, listener, |_| {}).and_then(|it| it.best_move());
        listener.tell(&json!({ "move": best.map(|mv| Shown::new(&position, Some(mv))) }));
    };
    engines.lend(work).await.map_err(refused)
}

#[derive(Deserialize)]
pub struct LinesWanted {
    spot: Spot,
    millis: u64,
    lines: usize,
}

/// The best lines after each depth. `isFinal` says that more time would add nothing.
pub async fn lines(State(engines): Shared, Json(wanted): Json<LinesWanted>) -> Answer<Response> {
    let lines = wanted.lines.clamp(1, MOST_LINES);
    let request = Request { lines, ..wanted.spot.request(wanted.millis)? };
    let position = *request.history.position();
    let show = move |Line { moves, score, .. }: &Line| {
        let moves = Shown::line(&position, &moves[..moves.len().min(LINE_LENGTH)]);
        json!({ "eval": whites_eval(*score, &position), "moves": moves })
    };
    let work = move |engine: &mut Engine, listener: &Listener| {
        search(engine, request, listener, |lines| {
            let (depth, shown) = (lines[0].depth, Vec::from_iter(lines.iter().map(show)));
            if lines[0].bound == Bound::Exact {
                let is_final = depth == DEEPEST_SEARCH;
                listener.tell(&json!({ "depth": depth, "lines": shown, "isFinal": is_final }));
            }
        });
    };
    engines.lend(work).await.map_err(refused)
}

fn reviewer(engine: &mut Engine, nodes: u64, rules: HouseRules) -> Reviewer<'_> {
    let mut reviewer = Reviewer::new(engine, Limits::nodes(nodes));
    reviewer.rules = rules;
    reviewer
}

/// A note for each half-move as it is judged, and then each player's figures.
pub async fn review(State(engines): Shared, Json(record): Json<AnyRecord>) -> Answer<Response> {
    let open = record.open().map_err(refused)?;
    let work = move |engine: &mut Engine, listener: &Listener| {
        let (game, plies) = (&open.game, open.game.plies().len());
        let nodes = REVIEW_NODES.0.min(REVIEW_NODES.1 / plies.max(1) as u64);
        // A game that took up its house rules part of the way through is judged by the usual ones.
        let obeys = game.plies().iter().filter_map(|ply| ply.mv).all(|mv| open.rules.allow(mv));
        let mut reviewer =
            reviewer(engine, nodes, if obeys { open.rules } else { HouseRules::default() });
        let mut judgements = vec![None; plies];
        for stretch in Reviewer::stretches(game) {
            for (ply, judgement) in reviewer.judge_each(game, stretch) {
                let note = judgement.as_ref().map(|it| SavedNote::from(Note::from(it)));
                if !listener.tell(&json!({ "ply": ply, "note": note })) {
                    return;
                }
                judgements[ply] = judgement;
            }
        }
        let review = Review { game, judgements };
        let [white, black] = Color::ALL.map(|color| review.player(color));
        listener.tell(&json!({ "figures": Figures { white, black } }));
    };
    engines.lend(work).await.map_err(refused)
}

#[derive(Deserialize)]
pub struct Attempt {
    spot: Spot,
    text: String,
}

/// A try at a puzzle, judged as the review would judge it.
pub async fn attempt(State(engines): Shared, Json(attempt): Json<Attempt>) -> Answer<Response> {
    let (game, rules) = (attempt.spot.game()?, attempt.spot.rules);
    let mv = find_move(&game.history(), rules, &attempt.text).map_err(refused)?;
    let work = move |engine: &mut Engine, listener: &Listener| {
        let judgement = reviewer(engine, REVIEW_NODES.0, rules).judge_move(game.end(), mv);
        let before = Walker::through(&game, rules);
        let node = judgement.map(|it| ViewNode::judged(&before, mv, &Note::from(&it)));
        listener.tell(&node.map_or(Value::Null, |node| json!(node)));
    };
    engines.lend(work).await.map_err(refused)
}
