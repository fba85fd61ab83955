//! The rules of chess, on a 0x88 board.
//!
//! [`Board`] is a mailbox that holds any placement. [`Position`] adds the turn, the rights and
//! the counters, and is always legal. [`Move`]s come from one generator, and are played by
//! [`Position::play`]. The generator runs on bitboards; the [`referee`] states the same rules on
//! the mailbox.

pub(crate) mod attacks;
mod board;
mod exchange;
mod illegal;
mod make;
pub(crate) mod movegen;
mod movement;
mod moves;
mod perft;
mod piece;
mod position;
mod referee;
mod square;
mod square_set;
pub(crate) mod zobrist;

pub use board::{Board, Occupied};
pub(crate) use exchange::exchange_value;
pub use illegal::IllegalMove;
pub use movement::Gait;
pub(crate) use moves::MAX_MOVES;
pub use moves::{Move, MoveKind, MoveList, Played, Wing};
pub use piece::{Color, Piece, Role};
pub use position::{Position, Setup, SetupError, Variant};
pub use square::{Square, SquareError};
pub use square_set::SquareSet;
