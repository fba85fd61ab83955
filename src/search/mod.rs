//! The search: iterative-deepening alpha-beta.
//!
//! Read from the top down: [`threads`] starts every thread on [`deepen`], which calls [`node`]
//! at growing depths. A node's steps are in [`prune`], [`extend`], [`reduce`] and [`learn`], and
//! its leaves in [`quiesce`]. The rest are the tables and the clock that those consult.

mod bench;
mod claims;
mod clock;
mod correction;
mod deepen;
mod endgame;
mod evaluate;
mod extend;
mod glance;
mod history;
mod house_rules;
mod job;
mod learn;
mod levels;
mod mating;
mod node;
mod picker;
mod prune;
mod quiesce;
mod reduce;
mod report;
mod request;
mod root;
mod searcher;
mod table;
mod threads;
mod threats;
pub mod tunables;

pub use bench::{BENCH_DEPTH, bench_positions};
pub use evaluate::static_score;
pub use house_rules::HouseRules;
pub use job::Signals;
pub use levels::Level;
pub use report::{Bound, Event, Line, Progress, Verdict};
pub use request::{Clock, Limits, Request};
pub use threads::ThreadPool;
