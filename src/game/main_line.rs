//! Playing a game: the methods that concern its main line and its tags.

use super::tree::{ROOT, Tree};
use super::{History, Outcome, Ply};
use crate::chess::{Board, Color, Move, Piece, Played, Position, Square};
use crate::notation::pgn::GameResult;
use crate::notation::{FenError, MoveError};

/// A game of chess: its tags, and a tree of moves with their comments.
///
/// The methods that take no [`NodeId`](super::NodeId) concern the main line, and "the current
/// position" is at its end. [`Game::root`] leads into the variations. Two games are equal if they
/// have the same tree and would be written with the same tags and result.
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
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) tags: Vec<(String, String)>,
    pub(crate) tree: Tree,
    /// A result that the board does not show, such as a resignation.
    pub(crate) declared: GameResult,
}

impl Default for Game {
    fn default() -> Self {
        Position::standard().into()
    }
}

impl From<Position> for Game {
    fn from(start: Position) -> Self {
        Self { tags: Vec::new(), tree: Tree::new(start, 0), declared: GameResult::Unfinished }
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

    /// The current position.
    pub fn position(&self) -> &Position {
        self.tree.end()
    }

    /// The position that the game started from.
    pub fn start(&self) -> &Position {
        self.tree.start()
    }

    /// Where the pieces stand.
    pub fn board(&self) -> &Board {
        self.position().board()
    }

    /// Who is to move.
    pub fn turn(&self) -> Color {
        self.position().turn()
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        self.position().in_check()
    }

    /// The FEN of the current position.
    pub fn fen(&self) -> String {
        self.position().fen()
    }

    /// The half-moves played so far.
    pub fn plies(&self) -> &[Ply] {
        self.tree.main_line()
    }

    /// The current position with the past that the draw rules need, as a search takes it.
    pub fn history(&self) -> History {
        self.end().history()
    }

    /// The pieces that a side has taken, in order.
    pub fn captured_by(&self, color: Color) -> Vec<Piece> {
        let theirs = self.plies().iter().filter(|ply| ply.before.turn() == color);
        theirs.filter_map(|ply| Some(ply.played()?.captured?.0)).collect()
    }

    /// The legal moves of the piece on a square: none if it is not the mover's.
    pub fn moves_from(&self, square: Square) -> Vec<Move> {
        self.position().legal_moves().into_iter().filter(|mv| mv.from() == square).collect()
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
            .filter(|_| {
                self.declared == GameResult::Unfinished || self.position().count_moves() == 0
            })
            .unwrap_or(self.declared)
    }

    /// Records a resignation, an agreed or claimed draw, or the like. A move or an undo clears it.
    pub fn declare(&mut self, result: GameResult) {
        self.declared = result;
    }

    /// Plays a move typed as `e2e4`, `e2-e4`, `e4xd5`, `Ng1-f3` or SAN.
    pub fn play(&mut self, text: &str) -> Result<Played, MoveError> {
        self.require_unfinished()?;
        self.play_move(self.position().parse_move(text)?)
    }

    /// Plays a move, if it is legal here and the rules have not ended the game.
    pub fn play_move(&mut self, mv: Move) -> Result<Played, MoveError> {
        self.require_unfinished()?;
        let played = self.position().referee(mv)?;
        self.push(Some(mv));
        Ok(played)
    }

    /// Adds a move that is known to be legal, or a pass, even if the game should have ended.
    pub(crate) fn push(&mut self, mv: Option<Move>) {
        self.grow(self.tree.last_of_main_line(), mv);
    }

    fn require_unfinished(&self) -> Result<(), MoveError> {
        if self.outcome().is_some_and(|outcome| !outcome.needs_claim()) {
            Err(MoveError::GameOver)
        } else {
            Ok(())
        }
    }

    /// Takes back the last half-move, and returns it. The variations on that move go with it.
    pub fn undo(&mut self) -> Option<Ply> {
        let last = Some(self.tree.last_of_main_line()).filter(|&last| last != ROOT)?;
        while let Some(variation) = self.tree.next_sibling(last) {
            self.tree.remove(variation);
        }
        self.declared = GameResult::Unfinished;
        self.tree.remove(last)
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
        self.remove_tag(name);
        self.tags.push((name.into(), value.into()));
    }

    /// Takes a PGN tag away.
    pub fn remove_tag(&mut self, name: &str) {
        self.tags.retain(|(known, _)| known != name);
    }
}
