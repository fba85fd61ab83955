//! What the page can ask without a search.

use axum::Json;
use axum::body::Bytes;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::edit::Edit;
use super::files::{self, Listing, Picked};
use super::record::{AnyRecord, OpenGame, Record};
use super::sentence;
use super::view::{Known, View};
use crate::{Game, Position};

pub type Answer<T> = Result<T, (StatusCode, String)>;

pub fn refused(why: impl ToString) -> (StatusCode, String) {
    (StatusCode::BAD_REQUEST, sentence(&why.to_string()))
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    Standard,
    Chess960,
}

pub async fn new_game(Json(start): Json<Start>) -> Json<Record> {
    let position = match start {
        Start::Standard => Position::standard(),
        Start::Chess960 => Position::chess960(fastrand::u32(..960)),
    };
    Json(OpenGame::from(Game::from(position)).record())
}

pub async fn list_file(bytes: Bytes) -> Answer<Json<Listing>> {
    let listing = spawn_blocking(move || files::list(&bytes)).await.map_err(refused)?;
    listing.map(Json).map_err(refused)
}

pub async fn pick_from_file(Path(index): Path<usize>, bytes: Bytes) -> Answer<Json<Picked>> {
    let picked = spawn_blocking(move || files::pick(&bytes, index)).await.map_err(refused)?;
    picked.map(Json).map_err(refused)
}

#[derive(Deserialize)]
pub struct Change {
    record: AnyRecord,
    edit: Option<Edit>,
    /// Whether the page has the view of this record.
    #[serde(default, rename = "isShown")]
    is_shown: bool,
}

#[derive(Serialize)]
pub struct Changed {
    record: Record,
    view: View,
    /// The path of the node to show, if it is not the one shown before.
    at: Option<Vec<usize>>,
}

pub async fn game(Json(change): Json<Change>) -> Answer<Json<Changed>> {
    let Change { record, edit, is_shown } = change;
    let mut open = record.open().map_err(refused)?;
    let keeps_scenes = is_shown && !matches!(edit, Some(Edit::Rules { .. }));
    let known = if keeps_scenes { Known::of(&open.game) } else { Known::default() };
    let may_grow = !matches!(edit, None | Some(Edit::Delete { .. } | Edit::TakeBack { .. }));
    let at = edit.map(|edit| open.edit(edit)).transpose().map_err(refused)?.flatten();
    let record = open.record();
    if may_grow {
        record.check_size().map_err(refused)?;
    }
    Ok(Json(Changed { view: View::new(&open, &known).map_err(refused)?, record, at }))
}

pub async fn pgn(Json(record): Json<AnyRecord>) -> Answer<String> {
    record.open().and_then(|open| open.export()).map_err(refused)
}
