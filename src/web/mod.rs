//! The front end for browsers: the page's server, and the report that `analyse` writes.
//!
//! The server keeps no games. A page sends a game's [`record`] with each [`edit`], and gets back
//! the new record and a [`view`] of it, so the rules stay here and a restart loses nothing.

mod api;
mod edit;
mod files;
mod first_format;
mod notes;
mod record;
mod remarks;
pub mod report;
mod scene;
mod searches;
mod server;
mod thinking;
mod view;

pub use server::serve;

/// Joins files from `page/` into one string in the binary.
macro_rules! page {
    ($($file:literal),+) => { concat!($(include_str!(concat!("page/", $file))),+) };
}
use page;

/// Fills in the parts that the page and the report share.
fn assemble(html: &str) -> String {
    html.replace("<!--pieces-->", page!("pieces.svg")).replace("<!--steps-->", page!("steps.html"))
}

/// With a capital and a full stop.
fn sentence(text: &str) -> String {
    let mut chars = text.trim_end_matches('.').chars();
    let capital = chars.next().map(|first| first.to_ascii_uppercase());
    capital.into_iter().chain(chars).chain(['.']).collect()
}

fn locate(crate::Problem { place, message, .. }: &crate::Problem) -> String {
    format!("line {}, column {}: {message}", place.line, place.column)
}
