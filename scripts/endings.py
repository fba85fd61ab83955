#!/usr/bin/env python3
"""Play won endings against a defender that reads the Syzygy tables. Needs python-chess."""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

import chess
import chess.engine
import chess.syzygy
from tables import longest_defence, placement

AIDS = {"whole": "*.rtb[wz]", "wdl": "*.rtbw", "none": None}


def won_position(
    materials: list[str], tables: chess.syzygy.Tablebase, rng: random.Random
) -> chess.Board:
    """A position that White wins, though not at once."""
    for _ in range(100):
        material = rng.choice(materials)
        for _ in range(200):
            board = placement(material, chess.WHITE, rng)
            if tables.probe_wdl(board) == 2 and tables.probe_dtz(board) > 2:
                return board
    raise SystemExit(f"found no position that White wins in {', '.join(materials)}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1, help="chooses the positions")
    parser.add_argument("--aid", choices=AIDS, default="whole", help="the files that Kouprey has")
    parser.add_argument("--material", help="such as KQvKR; by default any of four pieces")
    parser.add_argument("--elo", type=int, help="play at this level")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    names = sorted(path.stem for path in args.tables.glob("*.rtbw") if len(path.stem) == 5)
    rng, won, longest = random.Random(args.seed), 0, 0
    with (
        tempfile.TemporaryDirectory() as folder,
        chess.syzygy.open_tablebase(args.tables) as tables,
        chess.engine.SimpleEngine.popen_uci(args.kouprey) as engine,
    ):
        if pattern := AIDS[args.aid]:
            for path in args.tables.glob(pattern):
                if len(path.stem) <= len(args.material or "KQvKR"):
                    shutil.copyfile(path, Path(folder) / path.name)
            engine.configure({"SyzygyPath": folder})
        for game in range(args.games):
            if args.elo:
                engine.configure({"UCI_LimitStrength": True, "UCI_Elo": args.elo, "Seed": game + 1})
            board = won_position([args.material] if args.material else names, tables, rng)
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                if board.turn == chess.BLACK:
                    board.push(longest_defence(board, tables))
                else:
                    played = engine.play(board, chess.engine.Limit(nodes=args.nodes), game=game)
                    board.push(played.move or chess.Move.null())
            won, longest = won + (board.result() == "1-0"), max(longest, board.fullmove_number)
            if board.result() != "1-0":
                print(f"not won: {board.root().fen()}")
    print(f"{won} of {args.games} won; the longest took {longest} moves")


if __name__ == "__main__":
    main()
