//! Text to values and back.

mod coordinate;
mod diagram;
mod fen;

pub use fen::{Fen, FenError};
