#!/usr/bin/env python3
"""Play won endings against a defender that reads the Syzygy tables. Needs python-chess."""

import argparse
import random
from pathlib import Path

import chess
import chess.engine
import chess.syzygy


def won_position(material: str, tables: chess.syzygy.Tablebase, rng: random.Random) -> chess.Board:
    """A random placement of material such as KQvKR that White wins, or else a board with none."""
    white, black = material.split("v")
    for _ in range(200):
        board = chess.Board(None)
        for symbol, square in zip(
            white + black.lower(), rng.sample(chess.SQUARES, 4), strict=False
        ):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid() and tables.probe_wdl(board) == 2 and tables.probe_dtz(board) > 2:
            return board
    return chess.Board(None)


def best_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    def value(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), after.halfmove_clock + abs(tables.probe_dtz(after))

    return max(board.legal_moves, key=value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--unaided", metavar="MATERIAL", help="play this ending without the tables")
    args = parser.parse_args()
    names = sorted(path.stem for path in args.tables.glob("*.rtbw") if len(path.stem) == 5)
    rng, won, longest = random.Random(1), 0, 0
    with (
        chess.syzygy.open_tablebase(args.tables) as tables,
        chess.engine.SimpleEngine.popen_uci(args.kouprey) as engine,
    ):
        if not args.unaided:
            engine.configure({"SyzygyPath": str(args.tables)})
        for game in range(args.games):
            board = chess.Board(None)
            while not board.occupied:
                board = won_position(args.unaided or rng.choice(names), tables, rng)
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                if board.turn == chess.BLACK:
                    board.push(best_defence(board, tables))
                else:
                    played = engine.play(board, chess.engine.Limit(nodes=args.nodes), game=game)
                    board.push(played.move or chess.Move.null())
            won, longest = won + (board.result() == "1-0"), max(longest, board.fullmove_number)
            if board.result() != "1-0":
                print(f"not won: {board.root().fen()}")
    print(f"{won} of {args.games} won; the longest took {longest} moves")


if __name__ == "__main__":
    main()
