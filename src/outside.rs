//! The shakmaty adapter. That crate reads the outside formats: Syzygy and Polyglot's keys.

use shakmaty::{Bitboard, ByColor, ByRole, CastlingMode, Chess, FromSetup, PositionError};

use crate::chess::{Color, Position, Role};

/// The same position in shakmaty's terms, unless it will not have it.
pub fn convert(position: &Position) -> Option<Chess> {
    let board = position.board();
    let roles =
        ByRole::new_with(|role| Bitboard(board.role(Role::from_index(role as usize - 1)).0));
    let sides = ByColor {
        white: Bitboard(board.side(Color::White).0),
        black: Bitboard(board.side(Color::Black).0),
    };
    let setup = shakmaty::Setup {
        board: shakmaty::Board::try_from_bitboards(roles, sides).ok()?,
        turn: shakmaty::Color::from_white(position.turn() == Color::White),
        castling_rights: Bitboard(position.castling().0),
        ep_square: position.en_passant().map(|square| shakmaty::Square::new(square.index() as u32)),
        ..shakmaty::Setup::empty()
    };
    Chess::from_setup(setup, CastlingMode::Chess960)
        .or_else(PositionError::ignore_impossible_check)
        .ok()
}
