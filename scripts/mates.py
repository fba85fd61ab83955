#!/usr/bin/env python3
"""Count the mates that UCI engines find with `go mate N`, and check each line that they claim.

Needs python-chess. The suite has lines such as `FEN bm #5;`.
"""

import argparse
import random
import re
from pathlib import Path

import chess
import chess.engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("engines", nargs="+")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--skip", type=int, default=0, help="positions of the shuffle to pass over")
    parser.add_argument("--movetime", type=int, default=500, help="milliseconds")
    args = parser.parse_args()
    problems = re.findall(r"^(.*) bm #(\d+)", args.suite.read_text(), re.MULTILINE)
    random.Random(1).shuffle(problems)
    problems = problems[args.skip :][: args.count]

    for path in args.engines:
        solved = unsound = 0
        with chess.engine.SimpleEngine.popen_uci(path) as engine:
            engine.configure({"Threads": 1, "Hash": 64})
            for fen, wanted in problems:
                board = chess.Board(fen)
                limit = chess.engine.Limit(mate=int(wanted), time=args.movetime / 1000)
                info = engine.analyse(board, limit, game=fen)
                moves = info["score"].relative.mate()
                if moves is None:
                    continue
                solved += 0 < moves <= int(wanted)
                for move in info["pv"]:
                    board.push(move)
                whole = board.is_checkmate() and len(info["pv"]) == 2 * moves - 1
                if moves < int(wanted) or not (whole or info.get("lowerbound")):
                    unsound += 1
                    print(f"  {fen}: mate {moves} for a known {wanted}, whole line: {whole}")
        print(f"{path}: {solved} of {len(problems)} solved, {unsound} claims to look at")


if __name__ == "__main__":
    main()
