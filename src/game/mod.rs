//! Games: what has been played, how it ends, and whether a record of it is right.

mod history;
mod outcome;
mod problem;
mod record;
mod replay;
mod transcript;

pub use history::History;
pub(crate) use history::Trail;
pub use outcome::Outcome;
pub(crate) use problem::Locator;
pub use problem::{Problem, Severity};
pub use record::{Game, Ply};
pub(crate) use replay::Step;
pub use transcript::Transcript;
