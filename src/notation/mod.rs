//! Text to values and back.

mod coordinate;
mod diagram;
mod epd;
mod fen;
mod letters;
pub mod pgn;
mod place;
mod san;
mod shortcut;
mod written;

pub use epd::{Epd, EpdError};
pub use fen::{Fen, FenError};
pub use letters::PieceLetters;
pub use place::{Locator, Place, offset};
pub use san::MoveError;
pub use written::{Claims, Mark, Written};

/// Enough of a text to recognise it by, with nothing in it that a terminal would obey.
pub fn excerpt(text: &str) -> String {
    text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect()
}
