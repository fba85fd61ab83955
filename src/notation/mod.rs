//! Text to values and back.

mod coordinate;
mod diagram;
mod epd;
mod fen;
mod letters;
pub mod pgn;
mod san;
mod source;
mod written;

pub use epd::Epd;
pub use fen::{Fen, FenError};
pub use letters::PieceLetters;
pub use san::MoveError;
pub use source::{Place, Source};
pub use written::{Mark, Written};
