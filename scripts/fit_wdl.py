#!/usr/bin/env python3
"""Fit the win/draw/loss curve of src/score.rs to Kouprey's games against an equal.

Play the games with `scripts/match.py --pgn FILE`, with a build of the present source as the first
engine. Only its scores are read, because another engine's are on another scale.
"""

import argparse
import math
import re
from collections import Counter
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "src" / "score.rs"
LARGEST = 400
"""Centipawns beyond which every game is won, so that there is nothing to fit."""


def observations(pgn: str) -> Counter[tuple[int, int]]:
    """Count the first engine's centipawn scores, each with how the game went for it: 1, 0 or -1."""
    seen: Counter[tuple[int, int]] = Counter()
    for game in pgn.split("[Event ")[1:]:
        is_white = '[White "first"]' in game
        result = {"1-0": 1, "0-1": -1}.get(re.findall(r'\[Result "(.*)"', game)[0], 0)
        moves_second = is_white == bool(re.search(r'\[FEN "\S+ b ', game))
        for score in re.findall(r"\{([-+]?[\d.M]+)/\d+", game)[moves_second::2]:
            if "M" not in score and abs(centipawns := round(100 * float(score))) <= LARGEST:
                seen[centipawns, result if is_white else -result] += 1
    return seen


def surprise(seen: Counter[tuple[int, int]], centre: float, spread: float) -> float:
    """The negative log likelihood of the results."""
    total = 0.0
    for (score, result), count in seen.items():
        win, loss = (1 / (1 + math.exp((centre - x) / spread)) for x in (score, -score))
        total -= count * math.log(max({1: win, -1: loss, 0: 1 - win - loss}[result], 1e-9))
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    seen = observations(parser.parse_args().pgn.read_text())
    if not seen:
        parser.error("the file has no scores in comments such as {+0.25/12}")
    centre, spread, step = 100.0, 40.0, 16.0
    while step > 0.1:
        steps = [(0.0, 0.0), (step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)]
        nearby = [(centre + x, spread + y) for x, y in steps if spread + y > 2]
        best = min(nearby, key=lambda point: surprise(seen, *point))
        step /= 2 if best == (centre, spread) else 1
        centre, spread = best
    units = float(re.findall(r"const EVEN_CHANCE: f64 = ([\d.]+)", SOURCE.read_text())[0]) / 100
    print(f"{seen.total()} scores; half the games are won at {centre:.0f} of today's centipawns")
    print(f"const EVEN_CHANCE: f64 = {centre * units:.0f}.0;")
    print(f"const SPREAD: f64 = {spread * units:.0f}.0;")


if __name__ == "__main__":
    main()
