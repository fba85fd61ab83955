//! A game as the page keeps it, and the house rules that narrow its moves.

use serde::{Deserialize, Serialize};

use crate::notation::{Epd, Written};
use crate::{Color, Game, GameResult, Move, MoveError, MoveKind, Outcome, Position};

/// Half-moves. The seventy-five-move rule allows no game of more than about 17,700.
const LONGEST_GAME: usize = 20_000;

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HouseRules {
    no_en_passant: bool,
    no_promotion: bool,
}

impl HouseRules {
    /// Why a legal move is not on offer, if it is not.
    pub fn objection(self, mv: Move) -> Option<&'static str> {
        match mv.kind() {
            MoveKind::EnPassant if self.no_en_passant => Some("House rule: no en passant."),
            MoveKind::Promotion(_) if self.no_promotion => {
                Some("House rule: no promotion, so a pawn may not step onto the last rank.")
            }
            _ => None,
        }
    }

    pub fn offer(self, position: &Position) -> Vec<Move> {
        position.legal_moves().into_iter().filter(|&mv| self.objection(mv).is_none()).collect()
    }
}

/// An end that the board does not show.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    WhiteResigned,
    BlackResigned,
    Claimed,
    /// These three are results that came with a pasted game.
    WhiteWon,
    BlackWon,
    Drawn,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Record {
    /// A FEN.
    start: String,
    /// In coordinates.
    moves: Vec<String>,
    /// One for each of the first moves.
    comments: Vec<String>,
    tags: Vec<(String, String)>,
    pub rules: HouseRules,
    ending: Option<Ending>,
}

impl Record {
    /// A pasted FEN or PGN.
    pub fn read(text: &str) -> Result<Self, String> {
        if Epd::fills(text) {
            return Epd::read(text)
                .map(|epd| Self::of(&epd.position.into()))
                .map_err(|error| error.to_string());
        }
        let game = Game::from_pgn(text).map_err(|problem| {
            format!(
                "line {}, column {}: {}",
                problem.place.line, problem.place.column, problem.message
            )
        })?;
        let record = Self::of(&game);
        record.game().map(|_| record)
    }

    pub fn of(game: &Game) -> Self {
        Self {
            start: game.start().fen(),
            moves: game
                .plies()
                .iter()
                .map(|ply| ply.mv.map_or("0000".into(), |mv| mv.to_string()))
                .collect(),
            comments: game.plies().iter().map(|ply| ply.comment.clone()).collect(),
            tags: game.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            rules: HouseRules::default(),
            ending: [Some(Ending::WhiteWon), Some(Ending::BlackWon), Some(Ending::Drawn), None]
                [game.result() as usize],
        }
    }

    /// A move has been made, so a claim that was not due must not come due by it.
    pub fn reopen(&mut self) {
        self.ending = None;
    }

    /// Replays the record. House rules are not asked, since they may have been different then.
    pub fn game(&self) -> Result<Game, String> {
        if self.moves.len() > LONGEST_GAME || self.tags.len() > 1000 {
            return Err(format!("a game may have at most {LONGEST_GAME} half-moves and 1000 tags"));
        }
        let mut game = Game::from_fen(&self.start).map_err(|error| format!("bad FEN: {error}"))?;
        for (ply, text) in self.moves.iter().enumerate() {
            let mv = Written::parse(text, &Default::default())
                .and_then(|written| written.resolve(game.position()));
            let mv =
                mv.map_err(|error: MoveError| format!("half-move {} is wrong: {error}", ply + 1))?;
            game.push(mv, self.comments.get(ply).cloned().unwrap_or_default());
        }
        self.tags.iter().for_each(|(name, value)| game.set_tag(name, value));
        if let Some((result, _)) = self.end(&game) {
            game.declare(result);
        }
        Ok(game)
    }

    /// The result and the words for it, if the game is over.
    pub fn end(&self, game: &Game) -> Option<(GameResult, String)> {
        let win = |winner: Color| Outcome::Checkmate { winner }.result();
        let (outcome, them) = (game.outcome(), !game.turn());
        Some(match (outcome, self.ending) {
            (Some(outcome), _) if !outcome.needs_claim() => {
                (outcome.result(), sentence(&outcome.to_string()))
            }
            _ if self.rules.offer(game.position()).is_empty() => match game.in_check() {
                true => (win(them), format!("Checkmate under the house rules, {them} wins.")),
                false => (GameResult::Draw, "Draw by stalemate under the house rules.".into()),
            },
            (Some(Outcome::Threefold), Some(Ending::Claimed)) => {
                (GameResult::Draw, "Draw by threefold repetition.".into())
            }
            (Some(Outcome::FiftyMoves), Some(Ending::Claimed)) => {
                (GameResult::Draw, "Draw by the fifty-move rule.".into())
            }
            (_, Some(Ending::WhiteResigned)) => {
                (win(Color::Black), "White resigned, Black wins.".into())
            }
            (_, Some(Ending::BlackResigned)) => {
                (win(Color::White), "Black resigned, White wins.".into())
            }
            (_, Some(Ending::WhiteWon)) => (win(Color::White), "White won.".into()),
            (_, Some(Ending::BlackWon)) => (win(Color::Black), "Black won.".into()),
            (_, Some(Ending::Drawn)) => (GameResult::Draw, "The game was drawn.".into()),
            (_, Some(Ending::Claimed) | None) => return None,
        })
    }
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let mut chars = text.chars();
    chars
        .next()
        .map(|first| first.to_ascii_uppercase())
        .into_iter()
        .chain(chars)
        .chain(['.'])
        .collect()
}
