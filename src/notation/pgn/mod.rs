//! PGN as text: [`chunks`] cuts a stream between games, [`games`] cuts a chunk into games,
//! [`lexer`] cuts a game into tokens, and [`writer`] puts tokens back together. Whether the moves
//! are legal is not asked here.

mod chunks;
mod games;
mod glyphs;
mod lexer;
mod tags;
mod writer;

pub use chunks::{Chunk, Chunks, LARGEST_GAME};
pub use games::{Games, Item, RawGame};
pub use lexer::{GameResult, Kind, Token};
pub use tags::Tag;
pub use writer::Writer;
