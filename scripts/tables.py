"""What the scripts that judge endings share: random placements, and the longest defence."""

import random

import chess
import chess.syzygy


def placement(material: str, turn: chess.Color, rng: random.Random) -> chess.Board:
    """A random legal position with material such as KQvKR, in which the game is not over."""
    white, black = material.split("v")
    symbols = white + black.lower()
    while True:
        board = chess.Board(None)
        board.turn = turn
        for symbol, square in zip(symbols, rng.sample(chess.SQUARES, len(symbols)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid() and any(board.legal_moves):
            return board


def four_pieces(rng: random.Random) -> chess.Board:
    """The kings and two pieces, each of any kind and colour, with either side to move."""
    sides = ["K", "K"]
    for _ in range(2):
        sides[rng.randrange(2)] += rng.choice("PNBRQ")
    return placement("v".join(sides), rng.random() < 0.5, rng)


def longest_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    def value(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), after.halfmove_clock + abs(tables.probe_dtz(after))

    return max(board.legal_moves, key=value)
