//! Kouprey is a chess engine, and a chess library that says why.
//!
//! ```
//! use kouprey::{Color, Game, Outcome};
//!
//! let mut game = Game::new();
//! for text in "e2e4 e7e5 d1h5 b8c6 f1c4 a7a6 h5f7".split(' ') {
//!     game.play(text)?;
//! }
//! println!("{}", game.board());
//! assert_eq!(game.board().to_string().lines().nth(2), Some("7 . p p p . Q p p"));
//!
//! assert_eq!((game.turn(), game.in_check()), (Color::Black, true));
//! assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }));
//! assert!(game.moves_from("d7".parse()?).is_empty());
//!
//! game.undo();
//! assert_eq!((game.turn(), game.outcome()), (Color::White, None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | play, take back, read and write a game | [`Game`] |
//! | generate moves and use FEN and SAN | [`Position`] |
//! | set pieces up freely | [`Board`] |
//! | check the records of games | [`Transcript`] |
//! | search for the best move | [`Engine`] |
//! | prove a mate | [`solve`] |

mod book;
mod chess;
#[doc(hidden)]
pub mod cli;
mod cpu;
mod engine;
mod eval;
mod game;
mod mate;
mod memory;
mod nnue;
mod notation;
mod outside;
mod review;
mod score;
mod search;
mod syzygy;
#[cfg(feature = "train")]
pub mod train;
mod uci;
mod web;

pub use book::Book;
pub use chess::{
    Board, Color, Gait, IllegalMove, Move, MoveKind, MoveList, Occupied, Piece, Played, Position,
    Role, Setup, SetupError, Square, SquareError, SquareSet, Variant, Wing,
};
pub use engine::{Engine, Search, Stopper};
pub use game::{Game, History, Outcome, Ply, Problem, Severity, Transcript};
pub use mate::{Solution, solve};
pub use nnue::{Network, NetworkError};
pub use notation::pgn::GameResult;
pub use notation::{Fen, FenError, MoveError, PieceLetters, Place};
pub use score::Score;
pub use search::{Bound, Clock, Event, Level, Limits, Line, Progress, Request, Verdict};
pub use syzygy::Tablebases;
#[cfg(fuzzing)]
pub use uci::read_line as read_uci_line;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
