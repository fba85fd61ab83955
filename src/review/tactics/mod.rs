//! Finding the tactics in a line that wins material or mates.

mod defenders;
mod lines;
mod targets;

use super::Motif;
use super::course::{Step, is_captured};
use super::material::{value, value_on};
use crate::chess::{Board, Color, Square, SquareSet};

/// A motif at one of the attacker's moves.
pub struct Tactic {
    pub motif: Motif,
    /// The index of the move.
    pub at: usize,
    /// What the move does, such as `forks the king and the rook on a8`.
    pub words: String,
    pub profit: Profit,
}

/// What the line goes on to get from a tactic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profit {
    /// It is on the board, but is no reason for anything.
    Nothing,
    /// A piece of this worth is captured.
    Piece(i32),
    /// It makes the move itself possible, or gains a move.
    Tempo,
}

impl Profit {
    fn of(board: &Board, square: Square) -> Self {
        Self::Piece(value_on(board, square))
    }
}

/// A line that starts with a move of the side that gains by it.
#[derive(Clone, Copy)]
pub struct Attack<'a> {
    /// The half-move before it, if that is known.
    pub previous: Option<&'a Step>,
    pub steps: &'a [Step],
}

impl Attack<'_> {
    /// In the order of the moves, and at one move the most telling first.
    pub fn tactics(&self) -> Vec<Tactic> {
        let finders = [
            Self::back_rank_mate,
            Self::hanging_piece,
            Self::discovered_attack,
            Self::skewer,
            Self::fork,
            Self::pinned_victim,
            Self::trapped_piece,
            Self::captured_defender,
            Self::deflection,
            Self::pinned_defender,
            Self::promotion,
        ];
        let own_moves = (0..self.steps.len()).step_by(2);
        own_moves.flat_map(|at| finders.iter().filter_map(move |find| find(self, at))).collect()
    }

    fn attacker(&self) -> Color {
        self.steps[0].before.turn()
    }

    /// The defender's answer to a move, and the attacker's next move.
    fn sequel(&self, at: usize) -> Option<(&Step, &Step)> {
        self.steps.get(at + 1).zip(self.steps.get(at + 2))
    }

    /// Whether the defender's piece that stands on `square` after the move `at` is captured, there
    /// or wherever it goes, within the attacker's next `moves` moves.
    fn falls(&self, at: usize, square: Square, moves: usize) -> bool {
        is_captured(square, &self.steps[at + 1..self.steps.len().min(at + 1 + 2 * moves)])
    }
}

fn attackers(board: &Board, square: Square) -> SquareSet {
    board[square].map_or(SquareSet::EMPTY, |piece| board.attackers_of(square, !piece.color()))
}

/// The pieces that could recapture on a square, counting those behind its attackers.
fn defenders(board: &Board, square: Square) -> SquareSet {
    let through = board.occupied() & !attackers(board, square);
    let own = board[square].map_or(SquareSet::EMPTY, |piece| board.side(piece.color()));
    board.attackers(square, through) & own
}

/// Whether a piece is attacked while undefended, or attacked by a cheaper one.
fn is_en_prise(board: &Board, square: Square) -> bool {
    let mut attackers = attackers(board, square);
    let worth = board[square].map_or(0, |piece| value(piece.role()));
    !attackers.is_empty()
        && (defenders(board, square).is_empty() || attackers.any(|by| value_on(board, by) < worth))
}

/// Whether the piece on `from` would gain by taking the one on `to`.
fn is_worth_taking(board: &Board, from: Square, to: Square) -> bool {
    value_on(board, to) > value_on(board, from) || defenders(board, to).is_empty()
}
