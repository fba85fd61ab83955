//! Checking the record of a game: its set-up, its moves and its result.

use super::problem::{Faults, first_error};
use super::replay::{Finish, replay};
use super::{Problem, ReadOptions, Severity, Step};
use crate::chess::{Position, Variant};
use crate::game::{Game, Outcome};
use crate::notation::pgn::{GameResult, Kind, RawGame};
use crate::notation::{Epd, Fen, excerpt};

/// What Variant tags say for Chess960, in part, and for chess, in whole.
const CHESS960_WORDS: [&str; 4] = ["960", "fischer", "freestyle", "frc"];
const CHESS_NAMES: [&str; 8] =
    ["", "?", "standard", "normal", "chess", "classical", "from position", "odds chess"];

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
    pub(super) const EMPTY: Self = Self {
        start: None,
        end: None,
        plies: 0,
        outcome: None,
        result: GameResult::Unfinished,
        problems: Vec::new(),
    };

    /// Whether there is no error; there may be warnings.
    pub fn is_ok(&self) -> bool {
        first_error(&self.problems).is_none()
    }

    /// Here and below, the problems are left in `faults`, for the caller to locate.
    pub(super) fn of_game<'a>(
        game: &RawGame<'a>,
        options: &ReadOptions,
        faults: &mut Faults<'a>,
        visit: impl FnMut(Step),
    ) -> Self {
        match read_start(game, options.variant, faults) {
            Some(start) => Self::from_start(start, game, options, faults, visit),
            None => Self { result: check_result(game, None, faults), ..Self::EMPTY },
        }
    }

    pub(super) fn from_start<'a>(
        start: Position,
        game: &RawGame<'a>,
        options: &ReadOptions,
        faults: &mut Faults<'a>,
        visit: impl FnMut(Step),
    ) -> Self {
        let Finish { position, plies, outcome } =
            replay(start, game, &options.pieces, faults, visit);
        check_ending(game, faults);
        let result = check_result(game, outcome, faults);
        Self { start: Some(start), end: Some(position), plies, outcome, result, ..Self::EMPTY }
    }
}

impl From<&Epd> for Transcript {
    fn from(epd: &Epd) -> Self {
        let (start, end, plies) = (Some(epd.start), Some(epd.position), epd.moves.len());
        Self { start, end, plies, outcome: Game::from(epd).outcome(), ..Self::EMPTY }
    }
}

pub fn read_start<'a>(
    game: &RawGame<'a>,
    mut variant: Variant,
    faults: &mut Faults<'a>,
) -> Option<Position> {
    if let Some(tag) = game.tag("Variant") {
        let name = tag.value().to_lowercase();
        if CHESS960_WORDS.iter().any(|word| name.contains(word)) {
            variant = Variant::Chess960;
        } else if !CHESS_NAMES.contains(&name.trim()) {
            let message = format!("the variant {} is not chess or Chess960", excerpt(&name));
            faults.add(Severity::Error, tag.name, message);
            return None;
        }
    }
    let tagged = game.tag("FEN").map(|tag| (tag.value(), tag.name, "the FEN tag"));
    let given = game.fen.map(|fen| (Epd::tidy_fen(fen).into(), fen, "the FEN")).or(tagged);
    let Some((fen, at, name)) = given.filter(|(fen, ..)| !fen.trim().is_empty()) else {
        return Some(Position::standard());
    };
    let (position, caveat) = Fen::interpret(&fen, variant)
        .map_err(|error| faults.add(Severity::Error, at, format!("{name} is wrong: {error}")))
        .ok()?;
    caveat.into_iter().for_each(|caveat| faults.warn(at, caveat));
    Some(position)
}

/// A program always ends a game with its result, so one that it wrote and that has none was cut
/// short. Lists of moves, and set-ups typed by hand, need none.
fn check_ending<'a>(game: &RawGame<'a>, faults: &mut Faults<'a>) {
    let last = game.last_token();
    let is_cut = match last.map(|token| token.kind) {
        Some(Kind::Result(_) | Kind::UnclosedComment | Kind::BrokenTag) => false,
        _ if game.tag("Result").is_some() => true,
        Some(Kind::Number(_)) => true,
        Some(_) => false,
        None => game.tag("FEN").is_none(),
    };
    if let Some(tag) = game.tags.last().filter(|_| is_cut) {
        let at = last.map_or(tag.name, |token| token.text);
        faults.warn(at, "the game stops here, before its result: the text may have been cut short");
    }
}

/// Compares the result after the moves and the Result tag with the board and with each other.
fn check_result<'a>(
    game: &RawGame<'a>,
    outcome: Option<Outcome>,
    faults: &mut Faults<'a>,
) -> GameResult {
    let marker = game.last_token().and_then(|token| {
        if let Kind::Result(result) = token.kind { Some((result, token.text)) } else { None }
    });
    let tagged =
        game.tag("Result").and_then(|tag| Some((GameResult::read(tag.value().trim())?, tag.name)));
    let mut claims =
        marker.into_iter().chain(tagged).filter(|&(result, _)| result != GameResult::Unfinished);
    let (first, second) = (claims.next(), claims.next());
    let ending = outcome.filter(|outcome| !outcome.needs_claim());
    let wrong = ending.and_then(|ending| {
        Some((ending, first.into_iter().chain(second).find(|claim| claim.0 != ending.result())?))
    });
    match (wrong, first, second) {
        (Some((ending @ (Outcome::Checkmate { .. } | Outcome::Stalemate), (result, at))), ..) => {
            let message = format!("the result is {result}, but the game ends in {ending}");
            faults.add(Severity::Error, at, message);
        }
        // These draws have not always been automatic, so an old game may truly have been won.
        (Some((draw, (result, at))), ..) => {
            faults.warn(at, format!("the result is {result}, but the game was already a {draw}"));
        }
        (_, Some((result, at)), Some((tagged, _))) if result != tagged => {
            faults.warn(at, format!("the result is {result}, but the Result tag says {tagged}"));
        }
        _ => {}
    }
    first.map_or(GameResult::Unfinished, |(result, _)| result)
}
