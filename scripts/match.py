#!/usr/bin/env python3
"""Play a match or an SPRT between two UCI engines, and print the Elo difference with its error.

Example: scripts/match.py target/release/kouprey stockfish --book openings.epd --games 400
"""

import argparse
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

FAULT = re.compile(r"on time|illegal|disconnect|stall|crash|unterminated", re.IGNORECASE)
FINISHED = re.compile(r"Finished game (\d+) \((\w+) vs \w+\): (\S+) \{(.*)\}")
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Outcome(NamedTuple):
    points: dict[int, float]  # the first engine's, by the game's number
    faults: int
    status: int


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", help="an engine, any NAME=VALUE and depth=N, in one argument")
    parser.add_argument("second", help="its opponent, likewise")
    parser.add_argument("--book", required=True, help="EPD openings, each played with both colours")
    parser.add_argument("--games", type=int, default=400, help="the most games to play")
    parser.add_argument("--tc", default="1+0.01", help="seconds+increment, or moves/seconds")
    parser.add_argument("--nodes", type=int, help="nodes a move, instead of a clock")
    parser.add_argument("--hash", type=int, default=16, help="megabytes")
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--sprt", nargs=2, type=float, metavar=("ELO0", "ELO1"))
    parser.add_argument("--seed", type=int, default=1, help="chooses the openings")
    parser.add_argument("--chess960", action="store_true")
    parser.add_argument("--ponder", action="store_true", help="needs cutechess-cli")
    parser.add_argument("--adjudicate", action="store_true", help="end decided games early")
    parser.add_argument("--pgn", help="append the games to this file")
    parser.add_argument("--runner", default="fastchess", help="fastchess or cutechess-cli")
    return parser.parse_args(words)


def setting(word: str) -> str:
    """The runner works in another folder, where a relative path would name nothing."""
    name, _, value = word.partition("=")
    if name == "depth":
        return word
    if name.endswith("File") and "Log" not in name and not Path(value).is_file():
        sys.exit(f"{word}: there is no such file")
    if name.endswith(("File", "Path")):
        value = os.pathsep.join(os.path.abspath(part) for part in value.split(os.pathsep) if part)
    return f"option.{name}={value}"


def engine(name: str, spec: str, ponder: bool) -> list[str]:
    program, *options = shlex.split(spec)
    path = shutil.which(program)
    if path is None:
        sys.exit(f"{program} is not an executable")
    words = ["-engine", f"name={name}", f"cmd={Path(path).absolute()}", "proto=uci"]
    words += map(setting, options)
    return words + ["ponder"] * ponder


def command(args: argparse.Namespace, runner: str) -> list[str]:
    is_fastchess = "fastchess" in Path(runner).name
    limit = ["tc=inf", f"nodes={args.nodes}"] if args.nodes else [f"tc={args.tc}"]
    words = [runner, *engine("first", args.first, args.ponder)]
    words += engine("second", args.second, args.ponder)
    words += ["-each", *limit[bool(args.nodes and is_fastchess) :], f"option.Hash={args.hash}"]
    words += ["-openings", f"file={Path(args.book).absolute()}", "format=epd", "order=random"]
    words += ["-rounds", str((args.games + 1) // 2), "-games", "2", "-repeat", "-recover"]
    words += ["-concurrency", str(args.concurrency), "-srand", str(args.seed)]
    if args.sprt:
        words += [
            "-sprt",
            f"elo0={args.sprt[0]}",
            f"elo1={args.sprt[1]}",
            "alpha=0.05",
            "beta=0.05",
        ]
    if args.chess960:
        words += ["-variant", "fischerandom"]
    if args.adjudicate:
        words += ["-resign", "movecount=3", "score=400", "twosided=true"]
        words += ["-draw", "movenumber=34", "movecount=6", "score=15"]
    if args.pgn:
        words += ["-pgnout", "file=" * is_fastchess + str(Path(args.pgn).absolute())]
    return words


def elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def summary(points: dict[int, float]) -> str:
    """The two games of an opening are not independent, so the error is worked out over pairs."""
    pairs = [(points[n] + points[n + 1]) / 2 for n in points if n % 2 == 1 and n + 1 in points]
    if len(pairs) < 2:
        return "too few games for a rating"
    mean = sum(pairs) / len(pairs)
    margin = 1.96 * math.sqrt(sum((x - mean) ** 2 for x in pairs) / (len(pairs) - 1) / len(pairs))
    low, high, tally = elo(mean - margin), elo(mean + margin), Counter(points.values())
    return (
        f"{len(points)} games, +{tally[1.0]} ={tally[0.5]} -{tally[0.0]}: Elo {elo(mean):+.0f}"
        f" ± {(high - low) / 2:.0f} (95%: {low:+.0f} to {high:+.0f})"
    )


def play(args: argparse.Namespace) -> Outcome:
    runner = shutil.which(args.runner)
    if runner is None:
        sys.exit(f"{args.runner} is not on PATH; name fastchess or cutechess-cli with --runner")
    words = command(args, str(Path(runner).absolute()))
    points: dict[int, float] = {}
    faults = 0
    # The runner leaves files in its working folder.
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process,
    ):
        for line in process.stdout or []:
            if game := FINISHED.match(line):
                number, white, result, reason = game.groups()
                if result in POINTS:
                    points[int(number)] = POINTS[result] if white == "first" else 1 - POINTS[result]
                if FAULT.search(reason):
                    faults += 1
                    print(line, end="", flush=True)
                if len(points) % 100 == 0:
                    print(summary(points), file=sys.stderr, flush=True)
            elif re.match(r"warning|error|sprt.*accepted", line, re.IGNORECASE):
                print(line, end="", flush=True)
    return Outcome(points, faults, process.returncode)


def main() -> int:
    points, faults, status = play(parse_arguments(sys.argv[1:]))
    print(f"{summary(points)}; {faults} lost by a fault")
    return status


if __name__ == "__main__":
    sys.exit(main())
