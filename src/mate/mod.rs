//! Proving and refuting mates, by depth-first proof-number search.

mod ledger;
mod line;
mod prover;
mod solve;

pub use prover::{Interrupted, MOST_MOVES, Prover};
pub use solve::{Solution, solve};
