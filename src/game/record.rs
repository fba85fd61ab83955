//! A game that can be played, taken back, read and written.

use super::{History, Locator, Outcome, Problem, Severity, Transcript};
use crate::chess::{Board, Color, Move, Piece, Played, Position, Square, Variant};
use crate::notation::pgn::{GameResult, Games, Item, Kind, RawGame, Writer};
use crate::notation::{FenError, MoveError, PieceLetters, Place};

/// One half-move of a game.
///
/// ```
/// let game = kouprey::Game::from_pgn("1. e4 d5 2. exd5 { a pawn up }")?;
/// let last = &game.plies()[2];
/// assert_eq!((last.san().as_str(), last.comment.as_str()), ("exd5", "a pawn up"));
/// assert!(last.played().unwrap().captured.is_some());
/// # Ok::<(), kouprey::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The position that it was played in.
    pub before: Position,
    /// The move; `None` for a null move read from PGN.
    pub mv: Option<Move>,
    /// The comment after it, or nothing.
    pub comment: String,
}

impl Ply {
    /// The move in standard algebraic notation; a null move is `--`.
    pub fn san(&self) -> String {
        self.mv.map_or("--".into(), |mv| self.before.san(mv))
    }

    /// What the move did.
    pub fn played(&self) -> Option<Played> {
        self.mv.map(|mv| self.before.describe(mv))
    }
}

/// A game of chess: one line of play, with its tags and comments.
///
/// ```
/// use kouprey::{Color, Game, Piece};
///
/// let mut game = Game::new();
/// for text in ["e2-e4", "d5", "e4xd5"] {
///     game.play(text)?;
/// }
/// assert_eq!(game.captured_by(Color::White), [Piece::BlackPawn]);
/// assert_eq!(game.play("Nc3").unwrap_err().to_string(), "Black has no knight that can go to c3");
/// assert!(game.pgn().contains("1. e4 d5 2. exd5 *"));
/// # Ok::<(), kouprey::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    tags: Vec<(String, String)>,
    plies: Vec<Ply>,
    position: Position,
    /// A result that the board does not show, such as a resignation.
    declared: GameResult,
}

impl Default for Game {
    fn default() -> Self {
        Position::standard().into()
    }
}

impl From<Position> for Game {
    fn from(position: Position) -> Self {
        Self { tags: Vec::new(), plies: Vec::new(), position, declared: GameResult::Unfinished }
    }
}

impl Game {
    /// A game at the usual start.
    pub fn new() -> Self {
        Self::default()
    }

    /// A game that starts from a FEN.
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        fen.parse::<Position>().map(Self::from)
    }

    /// The main line of the one game in a PGN text or bare list of moves. Variations are checked
    /// but not kept.
    pub fn from_pgn(text: &str) -> Result<Self, Problem> {
        let (mut games, mut locator, mut found) =
            (Games::new(text), Locator::new(text, Place::START), None);
        let problem = |place, message: &str| Problem {
            severity: Severity::Error,
            place,
            written: None,
            message: message.into(),
        };
        while let Some(item) = games.next_item() {
            match item {
                Item::Game(raw) if found.is_some() => {
                    return Err(problem(
                        locator.locate(raw.text, raw.text),
                        "a second game starts here",
                    ));
                }
                Item::Game(raw) => {
                    found = Some(Self::from_raw(raw, &PieceLetters::default(), &mut locator)?)
                }
                _ => {}
            }
        }
        found.ok_or_else(|| problem(Place::START, "there is no game in the text"))
    }

    pub(crate) fn from_raw(
        raw: &RawGame,
        letters: &PieceLetters,
        locator: &mut Locator,
    ) -> Result<Self, Problem> {
        let mut plies = Vec::new();
        let transcript = Transcript::check(raw, letters, locator, |step| {
            if step.depth == 0 {
                let after = raw.tokens[step.token + 1..]
                    .iter()
                    .take_while(|token| matches!(token.kind, Kind::Comment | Kind::Glyph(_)));
                let comments: Vec<&str> = after
                    .filter(|token| token.kind == Kind::Comment)
                    .map(|token| token.comment())
                    .collect();
                plies.push(Ply { before: *step.before, mv: step.mv, comment: comments.join(" ") });
            }
        });
        if let Some(problem) = transcript.first_error() {
            return Err(problem.clone());
        }
        let tags = raw.tags.iter().map(|tag| (tag.name.into(), tag.value().into())).collect();
        Ok(Self {
            tags,
            plies,
            position: transcript.end.unwrap_or_else(Position::standard),
            declared: transcript.result,
        })
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position that the game started from.
    pub fn start(&self) -> &Position {
        self.plies.first().map_or(&self.position, |ply| &ply.before)
    }

    /// Where the pieces stand.
    pub fn board(&self) -> &Board {
        self.position.board()
    }

    /// Who is to move.
    pub fn turn(&self) -> Color {
        self.position.turn()
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        self.position.in_check()
    }

    /// The FEN of the current position.
    pub fn fen(&self) -> String {
        self.position.fen()
    }

    /// The half-moves played so far.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The current position with the past that the draw rules need, as a search takes it.
    pub fn history(&self) -> History {
        self.history_after(self.plies.len())
    }

    /// The same after only the first `count` half-moves.
    pub(crate) fn history_after(&self, count: usize) -> History {
        let at = |index: usize| self.plies.get(index).map_or(&self.position, |ply| &ply.before);
        let first = count.saturating_sub(at(count).halfmove_clock().min(150) as usize);
        let mut history = History::from(*at(first));
        (first..count)
            .for_each(|index| history.follow(at(index + 1), self.plies[index].mv.is_some()));
        history
    }

    /// The pieces that a side has taken, in order.
    pub fn captured_by(&self, color: Color) -> Vec<Piece> {
        let theirs = self.plies.iter().filter(|ply| ply.before.turn() == color);
        theirs.filter_map(|ply| Some(ply.played()?.captured?.0)).collect()
    }

    /// The legal moves of the piece on a square: none if it is not the mover's.
    pub fn moves_from(&self, square: Square) -> Vec<Move> {
        self.position.legal_moves().into_iter().filter(|mv| mv.from() == square).collect()
    }

    /// How the rules end the game here, or let a player end it: see [`Outcome::needs_claim`].
    pub fn outcome(&self) -> Option<Outcome> {
        self.history().outcome()
    }

    /// The result by the rules, or else the one that was declared.
    pub fn result(&self) -> GameResult {
        // Old games went on past what are now automatic draws, and keep the result they had.
        let by_rule = self.outcome().filter(|outcome| !outcome.needs_claim()).map(Outcome::result);
        by_rule
            .filter(|_| self.declared == GameResult::Unfinished || self.position.count_moves() == 0)
            .unwrap_or(self.declared)
    }

    /// Records a resignation, an agreed or claimed draw, or the like. A move or an undo clears it.
    pub fn declare(&mut self, result: GameResult) {
        self.declared = result;
    }

    /// Plays a move typed as `e2e4`, `e2-e4`, `e4xd5`, `Ng1-f3` or SAN.
    pub fn play(&mut self, text: &str) -> Result<Played, MoveError> {
        self.require_unfinished()?;
        self.play_move(self.position.parse_move(text)?)
    }

    /// Plays a move, if it is legal here and the rules have not ended the game.
    pub fn play_move(&mut self, mv: Move) -> Result<Played, MoveError> {
        self.require_unfinished()?;
        self.position.require_legal(mv)?;
        let played = self.position.describe(mv);
        self.push(Some(mv), String::new());
        Ok(played)
    }

    /// Adds a move that is known to be legal, or a pass, even if the game should have ended.
    pub(crate) fn push(&mut self, mv: Option<Move>, comment: String) {
        self.plies.push(Ply { before: self.position, mv, comment });
        self.position.make_or_pass(mv);
        self.declared = GameResult::Unfinished;
    }

    fn require_unfinished(&self) -> Result<(), MoveError> {
        if self.outcome().is_some_and(|outcome| !outcome.needs_claim()) {
            Err(MoveError::GameOver)
        } else {
            Ok(())
        }
    }

    /// Takes back the last half-move, and returns it.
    pub fn undo(&mut self) -> Option<Ply> {
        let ply = self.plies.pop()?;
        (self.position, self.declared) = (ply.before, GameResult::Unfinished);
        Some(ply)
    }

    /// The names and values of the PGN tags that were read or set.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of a PGN tag.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Sets a PGN tag. `Result`, `SetUp` and `FEN` are always written from the game itself.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.tags.retain(|(known, _)| known != name);
        self.tags.push((name.into(), value.into()));
    }

    /// The game as PGN, with the seven standard tags first.
    pub fn pgn(&self) -> String {
        const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];
        let (mut writer, start, result) = (Writer::default(), self.start(), self.result());
        for name in ROSTER {
            writer.tag(
                name,
                self.tag(name).unwrap_or(if name == "Date" { "????.??.??" } else { "?" }),
            );
        }
        writer.tag("Result", &result.to_string());
        let is_chess960 = start.variant() == Variant::Chess960;
        if is_chess960 {
            writer.tag("Variant", "Chess960");
        }
        if *start != Position::standard() {
            writer.tag("SetUp", "1");
            writer.tag("FEN", &start.fen());
        }
        let written = ROSTER
            .into_iter()
            .chain(["Result", "SetUp", "FEN"])
            .chain(is_chess960.then_some("Variant"));
        for (name, value) in self
            .tags
            .iter()
            .filter(|(name, _)| !written.clone().any(|done| done.eq_ignore_ascii_case(name)))
        {
            writer.tag(name, value);
        }
        for ply in &self.plies {
            writer.play(&ply.before, ply.mv);
            if !ply.comment.is_empty() {
                writer.comment(&ply.comment);
            }
        }
        writer.finish(result)
    }
}
