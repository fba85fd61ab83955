//! Finding the games in a paste or a file.

use std::ops::ControlFlow;

use serde::Serialize;

use super::record::{OpenGame, Record};
use super::{locate, sentence};
use crate::{Reader, RecordKind};

const MOST_GAMES: usize = 100_000;
/// Bytes of text, once unpacked.
const LONGEST_TEXT: usize = 256 << 20;
/// Characters of a tag, or of an untagged game, that go into the list.
const EXCERPT: usize = 80;

#[derive(Serialize)]
pub struct Listing {
    /// White, Black, Event, Date and Result; or, for a game with no tags, how it starts.
    games: Vec<Vec<String>>,
    /// The first about text between the games.
    warning: Option<String>,
}

#[derive(Serialize)]
pub struct Picked {
    record: Record,
    warning: Option<String>,
}

fn is_game(record: &crate::Record) -> bool {
    matches!(record.kind(), RecordKind::Game | RecordKind::Position)
}

/// Shows `visit` each record, until it has an answer.
fn scan<T>(
    bytes: &[u8],
    mut visit: impl FnMut(&crate::Record) -> ControlFlow<T>,
) -> Result<Option<T>, String> {
    let unreadable = |error| format!("this cannot be read: {error}");
    let (mut reader, mut games, mut length) = (Reader::new(bytes).map_err(unreadable)?, 0, 0);
    while let Some(record) = reader.next_record().map_err(unreadable)? {
        games += usize::from(is_game(&record));
        length += record.text().len();
        if games > MOST_GAMES || length > LONGEST_TEXT {
            let megabytes = LONGEST_TEXT >> 20;
            return Err(format!("a file may hold at most {MOST_GAMES} games and {megabytes} MB"));
        }
        if let ControlFlow::Break(answer) = visit(&record) {
            return Ok(Some(answer));
        }
    }
    Ok(None)
}

/// Reads only the tags, so a game with a bad move is listed too.
pub fn list(bytes: &[u8]) -> Result<Listing, String> {
    let (mut games, mut warning) = (Vec::new(), None);
    let excerpt = |text: &str| String::from_iter(text.trim().chars().take(EXCERPT));
    scan::<()>(bytes, |record| {
        let tag = |name| excerpt(&record.tag(name).unwrap_or_default());
        if !is_game(record) {
            warning = warning.take().or_else(|| record.check().problems.first().map(locate));
        } else if record.tags().next().is_none() {
            games.push(vec![excerpt(record.text())]);
        } else {
            games.push(["White", "Black", "Event", "Date", "Result"].map(tag).into());
        }
        ControlFlow::Continue(())
    })?;
    if games.is_empty() {
        return Err(warning.unwrap_or_else(|| "there is no game or position in this".into()));
    }
    Ok(Listing { games, warning: warning.as_deref().map(sentence) })
}

/// The game at `index` in the list.
pub fn pick(bytes: &[u8], index: usize) -> Result<Picked, String> {
    let mut passed = 0;
    let entry = scan(bytes, |record| {
        passed += usize::from(is_game(record));
        if passed > index { ControlFlow::Break(record.read()) } else { ControlFlow::Continue(()) }
    })?;
    let entry = entry.ok_or("the file has no such game")?;
    let warning = entry.problems.first().map(|problem| sentence(&locate(problem)));
    let game = entry.into_game().map_err(|problem| locate(&problem))?;
    let open = OpenGame::from(game.ok_or("the file has no such game")?);
    open.check_length()?;
    let record = open.record();
    record.check_size().map(|()| Picked { record, warning })
}
