//! The front end for browsers: the play page's server, and the page that `analyse` writes.
//!
//! The server keeps no games. A page sends its whole record with each request and is told all that
//! it should show, so the rules stay here, and neither a restart nor a second tab can lose a game.

mod api;
mod record;
pub mod report;
mod server;
mod thinking;
mod view;

pub use server::serve;

/// Joins files from `page/` into one string in the binary.
macro_rules! page {
    ($($file:literal),+) => { concat!($(include_str!(concat!("page/", $file))),+) };
}
use page;
