//! PGN as text: [`games`] cuts a text into games, [`lexer`] cuts a game into tokens, [`comment`]
//! reads the commands in a comment, and [`writer`] puts tokens back together. Whether the moves
//! are legal is not asked here.

mod comment;
mod games;
mod glyphs;
mod lexer;
mod prose;
mod tags;
mod writer;

pub use comment::{Arrow, Brush, Comment, Evaluation, Highlight, append_words};
pub use games::{Games, Item, RawGame};
pub use lexer::{Bookmark, GameResult, Kind, Token, is_space, line_len};
pub use prose::{holds_moves, starts_with_move};
pub use tags::Tag;
pub use writer::Writer;
