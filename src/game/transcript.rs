//! Checking the record of a game: its set-up, its moves and its result.

use super::problem::{Faults, excerpt};
use super::replay::replay;
use super::{Locator, Outcome, Problem, Severity, Step};
use crate::chess::{Position, Variant};
use crate::notation::pgn::{GameResult, Games, Item, Kind, RawGame};
use crate::notation::{Fen, PieceLetters, Place};

/// The result of checking one game.
///
/// ```
/// let reports = kouprey::Transcript::check_all("1. f3 e5 2. g4 Qh4# 1-0", &Default::default());
/// assert_eq!(reports[0].plies, 4);
/// assert_eq!(reports[0].problems[0].message, "the result is 1-0, but the game ends in checkmate, Black wins");
/// ```
#[derive(Clone, Debug)]
pub struct Transcript {
    /// Where the game starts, unless its set-up cannot be read.
    pub start: Option<Position>,
    /// Where the main line got to.
    pub end: Option<Position>,
    /// Legal half-moves in the main line.
    pub plies: usize,
    /// What the rules say at `end`.
    pub outcome: Option<Outcome>,
    /// The result that the record gives.
    pub result: GameResult,
    /// In the order of the text. After a bad move, the rest of its line cannot be checked.
    pub problems: Vec<Problem>,
}

impl Transcript {
    /// Checks every game of a PGN text or bare list of moves.
    pub fn check_all(text: &str, letters: &PieceLetters) -> Vec<Self> {
        let (mut games, mut locator, mut all) =
            (Games::new(text), Locator::new(text, Place::START), Vec::new());
        while let Some(item) = games.next_item() {
            if let Item::Game(game) = item {
                all.push(Self::check(game, letters, &mut locator, |_| {}));
            }
        }
        all
    }

    /// Whether there is no error; there may be warnings.
    pub fn is_ok(&self) -> bool {
        self.first_error().is_none()
    }

    pub(crate) fn first_error(&self) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.severity == Severity::Error)
    }

    pub(crate) fn check(
        game: &RawGame,
        letters: &PieceLetters,
        locator: &mut Locator,
        visit: impl FnMut(Step),
    ) -> Self {
        let mut faults = Faults::default();
        let start = read_start(game, &mut faults);
        let main = start.map(|start| replay(start, &game.tokens, letters, &mut faults, visit));
        let outcome = main.as_ref().and_then(|(history, _)| history.outcome());
        Self {
            start,
            end: main.as_ref().map(|(history, _)| *history.position()),
            plies: main.map_or(0, |(_, plies)| plies),
            outcome,
            result: check_result(game, outcome, &mut faults),
            problems: faults.locate(game.text, locator),
        }
    }
}

fn read_start<'a>(game: &RawGame<'a>, faults: &mut Faults<'a>) -> Option<Position> {
    let mut variant = Variant::Standard;
    if let Some(tag) = game.tag("Variant") {
        let name = tag.value().to_lowercase();
        if ["960", "fischer", "freestyle", "frc"].iter().any(|word| name.contains(word)) {
            variant = Variant::Chess960;
        } else if ![
            "",
            "?",
            "standard",
            "normal",
            "chess",
            "classical",
            "from position",
            "odds chess",
        ]
        .contains(&name.trim())
        {
            faults.add(
                Severity::Error,
                tag.name,
                format!("the variant {} is not chess or Chess960", excerpt(&name)),
            );
            return None;
        }
    }
    let Some(tag) = game.tag("FEN").filter(|tag| !tag.value().trim().is_empty()) else {
        return Some(Position::standard());
    };
    // With no Variant tag, four rights that all make sense in Chess960 show that it is that.
    let as_chess960 = Fen::read(&tag.value(), Variant::Chess960)
        .ok()
        .filter(|fen| fen.position.castling().len() == 4);
    match as_chess960.map_or_else(|| Fen::read(&tag.value(), variant), Ok) {
        Ok(Fen { position, impossible_rights }) => {
            if !impossible_rights.is_empty() {
                let message = format!(
                    "the castling rights {} are impossible: the king or rook is not in place",
                    excerpt(&impossible_rights)
                );
                faults.add(Severity::Warning, tag.name, message);
            }
            Some(position)
        }
        Err(error) => {
            faults.add(Severity::Error, tag.name, format!("the FEN tag is wrong: {error}"));
            None
        }
    }
}

/// Compares the result after the moves and the Result tag with the board and with each other.
fn check_result<'a>(
    game: &RawGame<'a>,
    outcome: Option<Outcome>,
    faults: &mut Faults<'a>,
) -> GameResult {
    let last = game.tokens.iter().rfind(|token| token.kind != Kind::Comment);
    let marker = last.and_then(|token| {
        if let Kind::Result(result) = token.kind { Some((result, token.text)) } else { None }
    });
    let tagged =
        game.tag("Result").and_then(|tag| Some((GameResult::read(tag.value().trim())?, tag.name)));
    let mut claims =
        marker.into_iter().chain(tagged).filter(|&(result, _)| result != GameResult::Unfinished);
    let (first, second) = (claims.next(), claims.next());
    let ending =
        outcome.filter(|outcome| matches!(outcome, Outcome::Checkmate { .. } | Outcome::Stalemate));
    let wrong = ending.and_then(|ending| {
        Some((ending, first.into_iter().chain(second).find(|claim| claim.0 != ending.result())?))
    });
    match (wrong, first, second) {
        (Some((ending, (result, at))), ..) => faults.add(
            Severity::Error,
            at,
            format!("the result is {result}, but the game ends in {ending}"),
        ),
        (_, Some((result, at)), Some((tagged, _))) if result != tagged => {
            faults.add(
                Severity::Warning,
                at,
                format!("the result is {result}, but the Result tag says {tagged}"),
            );
        }
        _ => {}
    }
    first.map_or(GameResult::Unfinished, |(result, _)| result)
}
