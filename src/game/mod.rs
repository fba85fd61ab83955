//! Games: a tree of moves with their notes, and how the rules end a line of play.

mod edit;
mod export;
mod history;
mod main_line;
mod node;
mod outcome;
mod ply;
pub(crate) mod tree;

pub use edit::EditError;
pub use history::History;
pub(crate) use history::{FIFTY_MOVES, Trail};
pub use main_line::Game;
pub use node::{Node, Visit};
pub use outcome::Outcome;
pub use ply::Ply;
pub use tree::NodeId;
