#!/usr/bin/env python3
"""Compare the marks of `kouprey analyse` with a referee's deeper search. Needs python-chess.

The referee scores every position of every game. Its scores are cached, so a run can be resumed.
"""

import argparse
import io
import json
import math
import subprocess
from itertools import pairwise
from pathlib import Path
from typing import TextIO

import chess
import chess.engine
import chess.pgn

BLUNDER = 15
"""Winning chances lost, out of 100, as in src/review/mark.rs."""


def read_games(text: TextIO) -> list[chess.pgn.Game]:
    return list(iter(lambda: chess.pgn.read_game(text), None))


def referee_chances(games: list[chess.pgn.Game], args: argparse.Namespace) -> dict[str, float]:
    """White's winning chances in each position."""
    args.cache.touch()
    known: dict[str, float] = dict(map(json.loads, args.cache.read_text().splitlines()))
    with chess.engine.SimpleEngine.popen_uci(args.referee) as engine, args.cache.open("a") as cache:
        for game in games:
            for board in [node.board() for node in (game, *game.mainline())][::-1]:
                if board.fen() not in known:
                    info = engine.analyse(board, chess.engine.Limit(nodes=args.nodes), game=game)
                    centipawns = info["score"].white().score(mate_score=30_000)
                    known[board.fen()] = 100 / (1 + math.exp(-0.00368208 * centipawns))
                    print(json.dumps([board.fen(), known[board.fen()]]), file=cache, flush=True)
    return known


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--referee", default="stockfish")
    parser.add_argument("--nodes", type=int, default=1_000_000, help="the referee's")
    parser.add_argument("--kouprey-nodes", default="200000")
    parser.add_argument("--cache", type=Path, required=True)
    args = parser.parse_args()
    games = read_games(io.StringIO(args.pgn.read_text()))
    chances = referee_chances(games, args)
    command = [args.kouprey, "analyse", args.pgn, "--nodes", args.kouprey_nodes]
    analysis = subprocess.check_output(command, text=True)
    annotated = read_games(io.StringIO(analysis))

    same = sum(
        list(game.mainline_moves()) == list(copy.mainline_moves()) and not copy.errors
        for game, copy in zip(games, annotated, strict=True)
    )
    ours, theirs, praised = [], [], []
    for game in annotated:
        for before, after in pairwise([game, *game.mainline()]):
            loss = chances[before.board().fen()] - chances[after.board().fen()]
            loss *= 1 if before.turn() == chess.WHITE else -1
            if chess.pgn.NAG_BLUNDER in after.nags:
                ours.append(loss >= BLUNDER / 2)
            if after.nags & {chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_BRILLIANT_MOVE}:
                praised.append(loss < BLUNDER / 2)
            if loss >= BLUNDER:
                theirs.append(bool(after.nags & {2, 4, 6}))
    print(f"{same} of {len(games)} games read back with the same moves")
    print(f"the referee agrees with {sum(ours)} of Kouprey's {len(ours)} blunders")
    print(f"Kouprey marks {sum(theirs)} of the referee's {len(theirs)} blunders")
    print(f"the referee finds {sum(praised)} of the {len(praised)} praised moves sound")


if __name__ == "__main__":
    main()
