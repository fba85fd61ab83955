//! A game's moves as the engine judges them. `analyse` and the play page both use this.

mod annotate;
mod judge;
mod reason;
mod summary;

pub use annotate::annotate;
pub use judge::{Judgement, Reviewer};
pub use summary::{Eval, Review, Shown};
