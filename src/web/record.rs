//! A game as the page keeps it, and the house rules that narrow its moves.

use serde::{Deserialize, Serialize};

use crate::notation::Written;
use crate::{Color, Game, GameResult, Move, MoveKind, Outcome, Ply, Position, Problem};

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
    /// The PGN that the game was pasted as. Its variations and notes hold for as long as `moves`
    /// follow its main line.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

impl Record {
    /// A pasted FEN or PGN, and the first warning about it.
    pub fn read(text: &str) -> Result<(Self, Option<String>), String> {
        let (game, warnings) = Game::with_warnings(text).map_err(|problem| locate(&problem))?;
        let mut record = Self::of(&game);
        if record.game()? != game {
            record.source = Some(text.into());
        }
        Ok((record, warnings.first().map(|warning| sentence(&locate(warning)))))
    }

    pub fn of(game: &Game) -> Self {
        Self {
            start: game.start().fen(),
            moves: game.plies().iter().map(coordinates).collect(),
            comments: game.plies().iter().map(|ply| ply.comment.clone()).collect(),
            tags: game.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            rules: HouseRules::default(),
            ending: [Some(Ending::WhiteWon), Some(Ending::BlackWon), Some(Ending::Drawn), None]
                [game.result() as usize],
            source: None,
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
        let mut game = match &self.source {
            Some(source) => Game::from_pgn(source).map_err(|problem| locate(&problem))?,
            None => Game::from_fen(&self.start).map_err(|error| format!("bad FEN: {error}"))?,
        };
        let spellings = game.plies().iter().map(coordinates);
        let shared =
            spellings.zip(&self.moves).take_while(|(theirs, ours)| theirs == *ours).count();
        while game.plies().len() > shared {
            game.undo();
        }
        game.declare(GameResult::Unfinished);
        for (ply, text) in self.moves.iter().enumerate().skip(shared) {
            let (mv, _) = Written::find(game.position(), text, &Default::default())
                .map_err(|error| format!("half-move {} is wrong: {error}", ply + 1))?;
            game.push(mv);
            let comment = self.comments.get(ply).map_or("", String::as_str);
            game.set_comment(game.end().id(), comment).map_err(|error| error.to_string())?;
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

fn coordinates(ply: &Ply) -> String {
    ply.mv.map_or("0000".into(), |mv| mv.to_string())
}

fn locate(Problem { place, message, .. }: &Problem) -> String {
    format!("line {}, column {}: {message}", place.line, place.column)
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
