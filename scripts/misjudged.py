#!/usr/bin/env python3
"""Count the random four-piece positions that Kouprey misjudges without tables.

A draw is misjudged if it scores beyond 50 centipawns, and a win if it scores under 100.
Needs python-chess.
"""

import argparse
import random
from pathlib import Path

import chess.engine
import chess.syzygy
from tables import four_pieces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="the Syzygy tables that give the truth")
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--nodes", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, wrong = random.Random(args.seed), 0
    with (
        chess.syzygy.open_tablebase(args.tables) as tables,
        chess.engine.SimpleEngine.popen_uci(args.kouprey) as engine,
    ):
        engine.configure({"Hash": 1})
        for number in range(args.positions):
            board = four_pieces(rng)
            result = int(tables.probe_wdl(board) / 2)
            info = engine.analyse(board, chess.engine.Limit(nodes=args.nodes), game=number)
            score = info["score"].relative.score(mate_score=30_000)
            if score * result < 100 if result else abs(score) > 50:
                wrong += 1
                truth = ["draw", "win", "loss"][result]
                print(f"{chess.syzygy.calc_key(board)} {board.epd()}: a {truth}, scored {score}")
    print(f"{wrong} of {args.positions} misjudged: {wrong / args.positions:.2%}")


if __name__ == "__main__":
    main()
