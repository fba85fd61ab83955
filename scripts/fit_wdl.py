#!/usr/bin/env python3
"""Fit the win/draw/loss curves of src/score/chances.rs, by material, to games against an equal.

Play the games with `scripts/match.py --pgn FILE`, with a build of the present source as the first
engine. Only its scores are read, because another engine's are on another scale. One pair of games
in four is kept out of the fit, and the curves are judged on those. Needs python-chess.
"""

import argparse
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

import chess
import chess.pgn

SOURCE = Path(__file__).parent.parent / "src" / "score" / "chances.rs"
ROW = re.compile(r"\((\d+\.0), (\d+\.0), (\d+\.0)\)")
SCORE = re.compile(r"([-+]?\d+\.\d+)/\d+")
PAWNS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
LARGEST = 4.0
"""Pawns beyond which every game is won, so that there is nothing to fit."""
SMOOTHNESS = 300.0
"""The cost of a jump between rows. A game's scores share one result, so they say less than
their number suggests, and a row with few games would otherwise follow its noise."""

Curves = list[list[float]]
"""Rows of material, even chance and spread."""
Seen = Counter[tuple[int, int, int]]
"""Counts by material, score in the search's units, and result: 1, 0 or -1."""


def curve(curves: Curves, material: int) -> tuple[float, float]:
    row = min(max(bisect_left([row[0] for row in curves], material), 1), len(curves) - 1)
    low, high = curves[row - 1], curves[row]
    share = min(max((material - low[0]) / (high[0] - low[0]), 0), 1)
    return low[1] + (high[1] - low[1]) * share, low[2] + (high[2] - low[2]) * share


def chances(centre: float, spread: float, units: int) -> dict[int, float]:
    win, loss = (1 / (1 + math.exp(min((centre - x) / spread, 50))) for x in (units, -units))
    return {1: win, 0: 1 - win - loss, -1: loss}


def observations(game: chess.pgn.Game, curves: Curves) -> Iterator[tuple[int, int, int]]:
    side = game.headers["White"] == "first"
    result = {"1-0": 1, "0-1": -1}.get(game.headers["Result"], 0) * (1 if side else -1)
    board = game.board()
    for node in game.mainline():
        score = SCORE.match("".join(node.comments))
        if board.turn == side and score and abs(pawns := float(score[1])) <= LARGEST:
            material = sum(PAWNS.get(piece.piece_type, 0) for piece in board.piece_map().values())
            units = pawns * curve(curves, material)[0]
            yield 2 * round(material / 2), 10 * round(units / 10), result
        board.push(node.move)


def surprise(seen: Seen, curves: Curves) -> float:
    """The negative log likelihood of the results."""
    by_material = {material: curve(curves, material) for material in {key[0] for key in seen}}
    return -sum(
        count * math.log(max(chances(*by_material[material], units)[result], 1e-9))
        for (material, units, result), count in seen.items()
    )


def fit(seen: Seen, start: Curves) -> Curves:
    """Coordinate descent, with steps that shrink."""

    def cost(curves: Curves) -> float:
        jumps = (math.log(a[i] / b[i]) ** 2 for a, b in pairwise(curves) for i in (1, 2))
        return surprise(seen, curves) + SMOOTHNESS * sum(jumps)

    best, least, step = start, cost(start), 0.16
    while step > 0.004:
        before = least
        for row, column, sign in product(range(len(start)), (1, 2), (1, -1)):
            trial = [list(row) for row in best]
            trial[row][column] *= math.exp(sign * step)
            if (value := cost(trial)) < least:
                best, least = trial, value
        step /= 2 if least == before else 1
    return [[float(round(number)) for number in row] for row in best]


def judge(held_out: Seen, curves: Curves) -> None:
    """For leads of 50 to 150 centipawns, the wins expected and the wins that came."""
    for low, high in pairwise([0, 20, 40, 60, 200]):
        total = expected = won = 0.0
        for (material, units, result), count in held_out.items():
            centre, spread = curve(curves, material)
            if low <= material < high and 0.5 <= abs(units) / centre <= 1.5:
                total += count
                expected += count * chances(centre, spread, abs(units))[1]
                won += count * (result * units > 0)
        if total:
            print(
                f"  material from {low}: {expected / total:.0%} expected to win, "
                f"{won / total:.0%} won, of {total:.0f} scores"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="put the curves into the source")
    args = parser.parse_args()
    source = SOURCE.read_text()
    present = [[float(number) for number in row] for row in ROW.findall(source)]
    fitted: Seen = Counter()
    held_out: Seen = Counter()
    for path in args.pgn:
        with path.open() as file:
            number = 0
            while game := chess.pgn.read_game(file):
                (held_out if number // 2 % 4 == 3 else fitted).update(observations(game, present))
                number += 1
    if not fitted or not held_out:
        parser.error("too few games have scores in comments such as {+0.25/12}")
    curves = fit(fitted, present)
    print(f"fitted to {fitted.total()} scores, and judged on {held_out.total()} others")
    for name, rows in (("present", present), ("new", curves)):
        print(f"{name}: {rows}, log loss {surprise(held_out, rows) / held_out.total():.4f}")
        judge(held_out, rows)
    if args.write:
        written = (str(tuple(row)) for row in curves)
        SOURCE.write_text(ROW.sub(lambda _: next(written), source))


if __name__ == "__main__":
    main()
