#!/usr/bin/env python3
"""Hold Kouprey's tablebase scores against exhaustive play, with the counter from 90 to 99.

The positions are wins whose distance in the tables lies within two half-moves of what the counter
leaves, since only those are close. The referee reads no distances. Needs python-chess.
"""

import argparse
import random
from pathlib import Path

import chess
import chess.engine
import chess.syzygy
from tables import four_pieces


def wins_in_time(
    board: chess.Board,
    attacker: chess.Color,
    tables: chess.syzygy.Tablebase,
    known: dict[str, bool],
) -> bool:
    """Try every move, as far as mate, the fifty-move draw, or a capture or pawn move."""
    if board.is_checkmate():
        return board.turn != attacker
    if board.halfmove_clock >= 100:
        return False
    key = f"{board.epd()} {board.halfmove_clock}"
    if key not in known:
        known[key] = tables.probe_wdl(board) == (2 if board.turn == attacker else -2)
        if known[key] and board.halfmove_clock > 0:

            def wins_after(move: chess.Move) -> bool:
                after = board.copy(stack=False)
                after.push(move)
                return wins_in_time(after, attacker, tables, known)

            needed = any if board.turn == attacker else all
            known[key] = needed(map(wins_after, board.legal_moves))
    return known[key]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--each", type=int, default=2, help="positions for each counter")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, wrong, decisive = random.Random(args.seed), 0, 0
    with (
        chess.syzygy.open_tablebase(args.tables) as tables,
        chess.engine.SimpleEngine.popen_uci(args.kouprey) as engine,
    ):
        engine.configure({"SyzygyPath": str(args.tables)})
        for clock in list(range(99, 89, -1)) * args.each:
            board, distance = chess.Board(), 0
            while distance == 0 or abs(clock + abs(distance) - 100) > 2:
                board = four_pieces(rng)
                distance = tables.probe_dtz(board)
            board.halfmove_clock = clock
            attacker = board.turn == (distance > 0)
            wins = wins_in_time(board, attacker, tables, {})
            info = engine.analyse(board, chess.engine.Limit(depth=1), game=board.fen())
            score = info["score"].pov(attacker).score(mate_score=30_000)
            decisive += wins
            if score < 19_000 if wins else score != 0:
                wrong += 1
                print(f"{board.fen()}: a {'win' if wins else 'draw'}, scored {score}")
    print(f"{wrong} of {10 * args.each} wrong; {decisive} are won in time and the rest drawn")
    return int(wrong > 0)


if __name__ == "__main__":
    raise SystemExit(main())
