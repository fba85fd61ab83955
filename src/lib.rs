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
//! | play, take back and write a game | [`Game`] |
//! | walk and edit its variations and comments | [`Node`], [`Comment`] |
//! | read and check files of games or positions | [`Reader`] |
//! | generate moves and use FEN and SAN | [`Position`] |
//! | set pieces up freely | [`Board`] |
//! | search for the best move, or review a game | `Engine` |
//! | prove a mate | `solve` |
//!
//! The last two need the `engine` feature, which is among the defaults.

// The lower layers have helpers that only the layers above them call.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod chess;
mod cpu;
mod game;
mod notation;
mod reader;

#[cfg(feature = "engine")]
mod book;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "engine")]
mod eval;
#[cfg(feature = "engine")]
mod mate;
#[cfg(feature = "engine")]
mod memory;
#[cfg(feature = "engine")]
mod nnue;
#[cfg(feature = "engine")]
mod outside;
#[cfg(feature = "engine")]
mod review;
#[cfg(feature = "engine")]
mod score;
#[cfg(feature = "engine")]
mod search;
#[cfg(feature = "engine")]
mod syzygy;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "train")]
pub mod train;
#[cfg(feature = "cli")]
mod uci;
#[cfg(feature = "cli")]
mod web;

pub use chess::{
    Board, Color, Gait, IllegalMove, Move, MoveKind, MoveList, Occupied, Piece, Played, Position,
    Role, Setup, SetupError, Square, SquareError, SquareSet, Variant, Wing,
};
pub use game::{EditError, Game, History, Node, NodeId, Outcome, Ply, Visit};
pub use notation::pgn::{Arrow, Brush, Comment, Evaluation, GameResult, Highlight};
pub use notation::{Epd, EpdError, Fen, FenError, MoveError, PieceLetters, Place};
pub use reader::{
    Batch, Content, Encoding, Entry, Problem, ReadError, ReadOptions, Reader, Record, RecordKind,
    Severity, Transcript,
};

#[cfg(feature = "engine")]
pub use {
    book::Book,
    engine::{Engine, Search, Stopper},
    mate::{Solution, solve},
    nnue::{Network, NetworkError},
    review::{Judgement, Mark, Motif, Player, Review, Reviewer},
    score::Score,
    search::{
        Bound, Clock, Event, HouseRules, Level, Limits, Line, Progress, Request, Verdict,
        static_score,
    },
    syzygy::Tablebases,
};

#[cfg(fuzzing)]
pub use uci::read_line as read_uci_line;

#[cfg(all(doctest, feature = "engine"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
