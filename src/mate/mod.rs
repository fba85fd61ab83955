//! Proving and refuting mates, by depth-first proof-number search.

mod line;
mod proof_table;
mod prover;
mod solve;

pub use prover::{Interrupted, MOST_MOVES, Prover};
pub use solve::{Solution, solve};
