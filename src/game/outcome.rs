//! How the rules end a game.

use std::fmt;

use super::history::{FIFTY_MOVES, SEVENTY_FIVE_MOVES};
use super::{History, Trail};
use crate::chess::{Color, Position};
use crate::notation::pgn::GameResult;

/// An end that the rules give a game, or let a player claim.
///
/// ```
/// use kouprey::{Color, Game, Outcome};
///
/// let game = Game::from_pgn("1. f3 e5 2. g4 Qh4#")?;
/// assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::Black }));
/// # Ok::<(), kouprey::Problem>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The side to move is in check and has no move.
    Checkmate {
        /// The other side.
        winner: Color,
    },
    /// The side to move is not in check and has no move.
    Stalemate,
    /// Neither side has the material to mate.
    #[doc(alias = "InsufficientMaterial")]
    DeadMaterial,
    /// The position has stood five times.
    Fivefold,
    /// Each side has made seventy-five moves with no capture or pawn move.
    SeventyFiveMoves,
    /// The position has stood three times; a draw only if claimed.
    Threefold,
    /// Each side has made fifty moves with no capture or pawn move; a draw only if claimed.
    FiftyMoves,
}

impl Outcome {
    /// Whether the game goes on unless a player claims the draw.
    pub fn needs_claim(self) -> bool {
        matches!(self, Self::Threefold | Self::FiftyMoves)
    }

    /// The result that it gives.
    pub fn result(self) -> GameResult {
        match self {
            Self::Checkmate { winner: Color::White } => GameResult::WhiteWins,
            Self::Checkmate { winner: Color::Black } => GameResult::BlackWins,
            _ => GameResult::Draw,
        }
    }

    /// A name for programs, such as `checkmate` or `insufficient_material`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate { .. } => "checkmate",
            Self::Stalemate => "stalemate",
            Self::DeadMaterial => "insufficient_material",
            Self::Fivefold => "fivefold_repetition",
            Self::SeventyFiveMoves => "seventy_five_moves",
            Self::Threefold => "threefold_repetition",
            Self::FiftyMoves => "fifty_moves",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checkmate { winner } => return write!(f, "checkmate, {winner} wins"),
            Self::Stalemate => "draw by stalemate",
            Self::DeadMaterial => "draw by insufficient material",
            Self::Fivefold => "draw by fivefold repetition",
            Self::SeventyFiveMoves => "draw by the seventy-five-move rule",
            Self::Threefold => "a draw can be claimed by threefold repetition",
            Self::FiftyMoves => "a draw can be claimed by the fifty-move rule",
        })
    }
}

impl History {
    /// How the game ends here, if it does or a player may claim so. Mate outranks every draw.
    pub fn outcome(&self) -> Option<Outcome> {
        self.trail.outcome(self.position())
    }
}

impl Trail {
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        match position.count_moves() {
            0 if position.in_check() => Some(Outcome::Checkmate { winner: !position.turn() }),
            0 => Some(Outcome::Stalemate),
            _ => self.automatic_draw(position).or_else(|| self.claimable_draw(position)),
        }
    }

    /// The draw that ends a game with no claim, though there are moves left to make.
    #[inline(always)]
    pub fn automatic_draw(&self, position: &Position) -> Option<Outcome> {
        // A position takes four half-moves to come again.
        let (clock, fewest_for_five) = (position.halfmove_clock(), 4 * 4);
        if position.is_dead() {
            Some(Outcome::DeadMaterial)
        } else if clock >= fewest_for_five && self.occurrences(position) >= 5 {
            Some(Outcome::Fivefold)
        } else {
            (clock >= SEVENTY_FIVE_MOVES).then_some(Outcome::SeventyFiveMoves)
        }
    }

    fn claimable_draw(&self, position: &Position) -> Option<Outcome> {
        if self.occurrences(position) >= 3 {
            Some(Outcome::Threefold)
        } else {
            (position.halfmove_clock() >= FIFTY_MOVES).then_some(Outcome::FiftyMoves)
        }
    }
}
