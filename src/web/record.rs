//! A game as the page saves it, and the same game opened for work.

use serde::{Deserialize, Serialize};

use super::first_format::FirstRecord;
use super::locate;
use super::notes::SavedReview;
use super::scene::forced_end;
use super::server::LARGEST_REQUEST;
use crate::search::HouseRules;
use crate::{Color, Game, GameResult, Outcome, Visit};

/// Half-moves, with those of variations. The rules allow no game of more than about 17,700.
const LONGEST_GAME: usize = 20_000;
const MOST_TAGS: usize = 1000;
/// Bytes of a request that a record must leave free for an edit.
const ROOM_TO_EDIT: usize = 64 << 10;

pub fn check_counts(plies: usize, tags: usize) -> Result<(), String> {
    if plies > LONGEST_GAME || tags > MOST_TAGS {
        return Err(format!(
            "a game may have at most {LONGEST_GAME} half-moves and {MOST_TAGS} tags"
        ));
    }
    Ok(())
}

/// How a game came by a result that the board does not show.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    WhiteResigned,
    BlackResigned,
    Claimed,
}

#[derive(Deserialize, Serialize)]
pub struct Record {
    pgn: String,
    #[serde(default)]
    rules: HouseRules,
    ending: Option<Ending>,
    /// Kept apart from the PGN, so that a review can arrive while the game is being edited.
    review: Option<SavedReview>,
}

/// A record in any format that the page has ever saved.
#[derive(Deserialize)]
#[serde(untagged, expecting = "the saved game is damaged")]
pub enum AnyRecord {
    Second(Record),
    First(FirstRecord),
}

pub struct OpenGame {
    pub game: Game,
    pub rules: HouseRules,
    pub ending: Option<Ending>,
    pub review: Option<SavedReview>,
}

impl From<Game> for OpenGame {
    fn from(game: Game) -> Self {
        Self { game, rules: HouseRules::default(), ending: None, review: None }
    }
}

impl AnyRecord {
    pub fn open(self) -> Result<OpenGame, String> {
        let open = match self {
            Self::First(record) => record.open()?,
            Self::Second(Record { pgn, rules, ending, review }) => {
                let game = Game::from_pgn(&pgn).map_err(|problem| locate(&problem))?;
                OpenGame { game, rules, ending, review }
            }
        };
        open.check_length().map(|()| open)
    }
}

impl Record {
    /// The page sends the record with every edit, so it must fit in a request.
    pub fn check_size(&self) -> Result<(), String> {
        let bytes = serde_json::to_vec(self).map_err(|error| error.to_string())?.len();
        match bytes <= LARGEST_REQUEST - ROOM_TO_EDIT {
            true => Ok(()),
            false => Err("with its notes, this game would pass the limit of 1 MB".into()),
        }
    }
}

impl OpenGame {
    pub fn check_length(&self) -> Result<(), String> {
        let plies = self.game.walk().filter(|visit| matches!(visit, Visit::Move(..))).count();
        check_counts(plies, self.game.tags().count())
    }

    pub fn record(&self) -> Record {
        let Self { game, rules, ending, review } = self;
        Record { pgn: game.pgn(), rules: *rules, ending: *ending, review: review.clone() }
    }

    /// The PGN to download: with the review written in, and any result by the house rules.
    pub fn export(&self) -> Result<String, String> {
        let mut game = match &self.review {
            Some(review) => review.annotated(&self.game)?,
            None => self.game.clone(),
        };
        if let Some((result, _)) = self.end() {
            game.declare(result);
        }
        Ok(game.pgn())
    }

    /// The result and the words for it, if the game is over.
    pub fn end(&self) -> Option<(GameResult, String)> {
        match self.declared_end() {
            Some(words) => Some((self.game.result(), words)),
            None => forced_end(&self.game.history(), self.rules),
        }
    }

    /// The words for a result that the last position does not account for.
    pub fn declared_end(&self) -> Option<String> {
        let result = self.game.result();
        if forced_end(&self.game.history(), self.rules).is_some_and(|(own, _)| own == result) {
            return None;
        }
        let resigned = |loser: Color| match result {
            GameResult::Draw => format!("{loser} resigned, but {} cannot mate: a draw.", !loser),
            _ => format!("{loser} resigned, {} wins.", !loser),
        };
        let how = self.game.tag("Termination").filter(|how| !how.eq_ignore_ascii_case("normal"));
        let how = how.map(|how| format!(" ({how})")).unwrap_or_default();
        Some(match (result, self.ending, self.game.outcome()) {
            (GameResult::Unfinished, ..) => return None,
            (_, Some(Ending::WhiteResigned), _) => resigned(Color::White),
            (_, Some(Ending::BlackResigned), _) => resigned(Color::Black),
            (_, Some(_), Some(Outcome::Threefold)) => "Draw by threefold repetition.".into(),
            (_, Some(_), Some(Outcome::FiftyMoves)) => "Draw by the fifty-move rule.".into(),
            (GameResult::WhiteWins, ..) => format!("White won{how}."),
            (GameResult::BlackWins, ..) => format!("Black won{how}."),
            (GameResult::Draw, ..) => format!("The game was drawn{how}."),
        })
    }
}
