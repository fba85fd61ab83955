//! Games as version 0.1.0 saved them: a FEN and a list of moves.

use serde::Deserialize;

use super::locate;
use super::record::{Ending, OpenGame, check_counts};
use super::scene::{forced_end, replay};
use crate::search::HouseRules;
use crate::{Game, GameResult, Outcome};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum FirstEnding {
    WhiteResigned,
    BlackResigned,
    Claimed,
    /// These three are results that came with a pasted game.
    WhiteWon,
    BlackWon,
    Drawn,
}

#[derive(Deserialize)]
pub struct FirstRecord {
    /// A FEN.
    start: String,
    /// In coordinates.
    moves: Vec<String>,
    /// One for each of the first moves.
    #[serde(default)]
    comments: Vec<String>,
    #[serde(default)]
    tags: Vec<(String, String)>,
    #[serde(default)]
    rules: HouseRules,
    ending: Option<FirstEnding>,
    /// The PGN that the game was pasted as. Its variations and notes hold for as long as `moves`
    /// follow its main line.
    source: Option<String>,
}

impl FirstRecord {
    pub fn open(self) -> Result<OpenGame, String> {
        let Self { start, moves, comments, tags, rules, ending, source } = self;
        check_counts(moves.len(), tags.len())?;
        let played = replay(&start, &moves)?;
        let mut game = match source {
            Some(source) => Game::from_pgn(&source).map_err(|problem| locate(&problem))?,
            None => Game::from(*played.start()),
        };
        let pairs = game.plies().iter().zip(played.plies());
        let shared = pairs.take_while(|(a, b)| a.mv == b.mv && a.before == b.before).count();
        while game.plies().len() > shared {
            game.undo();
        }
        game.declare(GameResult::Unfinished);
        for (at, ply) in played.plies().iter().enumerate().skip(shared) {
            let comment = comments.get(at).map_or("", String::as_str);
            game.add_move(game.end().id(), ply.mv)
                .and_then(|node| game.set_comment(node, comment))
                .map_err(|error| error.to_string())?;
        }
        tags.iter().for_each(|(name, value)| game.set_tag(name, value));

        let can_claim = game.outcome().is_some_and(Outcome::needs_claim);
        let (result, ending) = match ending {
            _ if forced_end(&game.history(), rules).is_some() => (GameResult::Unfinished, None),
            Some(FirstEnding::WhiteResigned) => {
                (GameResult::BlackWins, Some(Ending::WhiteResigned))
            }
            Some(FirstEnding::BlackResigned) => {
                (GameResult::WhiteWins, Some(Ending::BlackResigned))
            }
            Some(FirstEnding::Claimed) if can_claim => (GameResult::Draw, Some(Ending::Claimed)),
            Some(FirstEnding::WhiteWon) => (GameResult::WhiteWins, None),
            Some(FirstEnding::BlackWon) => (GameResult::BlackWins, None),
            Some(FirstEnding::Drawn) => (GameResult::Draw, None),
            Some(FirstEnding::Claimed) | None => (GameResult::Unfinished, None),
        };
        game.declare(result);
        Ok(OpenGame { game, rules, ending, review: None })
    }
}
