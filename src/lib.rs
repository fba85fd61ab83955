//! Kouprey.

mod chess;
pub mod cli;
mod cpu;
mod engine;
mod eval;
mod game;
mod search;
mod uci;
mod memory;
mod nnue;
mod notation;
mod score;
#[cfg(feature = "train")]
pub mod train;

pub use chess::{
    Board, Color, Gait, Move, MoveKind, MoveList, Occupied, Piece, Played, Position, Role, Setup,
    SetupError, Square, SquareError, SquareSet, Variant, Wing,
};
pub use engine::{Engine, Search, Stopper};
pub use game::History;
pub use nnue::{Network, NetworkError};
pub use notation::{Fen, FenError};
pub use score::Score;
pub use search::{Bound, Clock, Event, Limits, Line, Progress, Request, Verdict};
