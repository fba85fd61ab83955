//! Games: what has been played, and how it ends.

mod history;

pub use history::History;
pub(crate) use history::Trail;
