#!/usr/bin/env python3
"""Tune the search's numbers by SPSA on one machine. Run it again to resume.

Each round nudges every number up or down at random, plays that against the opposite nudges with
both colours, and moves all the numbers a little towards the winner. The engine must be built with
`--features tune`.

Example: scripts/spsa.py target/release/kouprey tuned.json --book openings.epd --tc 2+0.02
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import match

# A nudge, as a share of the number's range.
NUDGE = 1 / 6


class Tunable(NamedTuple):
    default: int
    low: int
    high: int

    def moved(self, value: float, nudges: float) -> float:
        return min(max(value + nudges * NUDGE * (self.high - self.low), self.low), self.high)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("state", type=Path, help="where the numbers are kept")
    parser.add_argument("--rounds", type=int, default=10_000, help="pairs of games in all")
    parser.add_argument("--skip", default="^$", help="a pattern of names to leave alone")
    parser.add_argument("--only", default="", help="a pattern of names to tune")
    parser.add_argument("--step", type=float, default=0.004, help="nudges to move for a game won")
    parser.add_argument("--jobs", type=int, default=1)
    parser.epilog = "Other arguments are those of match.py."
    args, others = parser.parse_known_args()
    args.for_match = others
    return args


def list_tunables(engine: str, only: str, skip: str) -> dict[str, Tunable]:
    listing = subprocess.run([engine, "spsa"], capture_output=True, text=True, check=False)
    if listing.returncode != 0:
        sys.exit(f"{engine} has no spsa command; build it with --features tune")
    rows = (line.split(", ") for line in listing.stdout.splitlines())
    chosen = (row for row in rows if re.search(only, row[0]) and not re.search(skip, row[0]))
    return {row[0]: Tunable(*map(int, row[2:5])) for row in chosen}


def main() -> None:
    args = parse_arguments()
    tunables = list_tunables(args.engine, args.only, args.skip)
    state: dict[str, float] = {"rounds": 0}
    state |= {name: tunable.default for name, tunable in tunables.items()}
    if args.state.exists():
        state |= json.loads(args.state.read_text())
    lock = threading.Lock()

    def play_round(number: int) -> None:
        rng = random.Random(number)
        signs = {name: rng.choice((-1, 1)) for name in tunables}

        def side(way: int) -> str:
            nudged = (
                f"{name}={round(tunable.moved(state[name], way * signs[name]))}"
                for name, tunable in tunables.items()
            )
            return " ".join([shlex.quote(args.engine), *nudged])

        words = [side(1), side(-1), *args.for_match, "--games", "2", "--seed", str(number + 1)]
        points = match.play(match.parse_arguments(words)).points
        if len(points) != 2:
            sys.exit(f"round {number} did not finish its two games")
        lead = 2 * sum(points.values()) - 2
        with lock:
            for name, tunable in tunables.items():
                state[name] = tunable.moved(state[name], args.step * lead * signs[name])
            state["rounds"] += 1
            unfinished = args.state.with_suffix(".unfinished")
            unfinished.write_text(json.dumps(state, indent=1))
            unfinished.replace(args.state)

    with ThreadPoolExecutor(args.jobs) as pool:
        list(pool.map(play_round, range(int(state["rounds"]), args.rounds)))
    for name, tunable in tunables.items():
        print(f"{name} = {round(state[name])}, from {tunable.default}")


if __name__ == "__main__":
    main()
