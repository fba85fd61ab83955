#!/usr/bin/env python3
"""Compare the refutations and motifs of `kouprey analyse` with Lichess's puzzles.

A puzzle's first move is a blunder, and the rest is its refutation. Mates in one are left out.
The motifs were tuned on the file's odd puzzles, so the even ones are the fair measure.
"""

import argparse
import csv
import json
import subprocess
from collections import Counter
from pathlib import Path

MOTIFS = "fork pin skewer discoveredAttack hangingPiece trappedPiece backRankMate".split()


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", type=Path, help="CSV with FEN, Moves and Themes")
    parser.add_argument("--half", choices=["odd", "even"], default="even")
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--nodes", type=int, default=50_000)
    parser.add_argument("--json", type=Path, help="where to keep the analysis")
    args = parser.parse_args()
    rows = list(csv.DictReader(args.puzzles.read_text().splitlines()))[args.half == "even" :: 2]
    rows = [row for row in rows if "mateIn1" not in row["Themes"].split()]
    games = "".join(f'[FEN "{row["FEN"]}"]\n\n{row["Moves"].split()[0]} *\n\n' for row in rows)
    command = [args.kouprey, *f"analyse - --format json --jobs 1 --nodes {args.nodes}".split()]
    analysis = subprocess.check_output(command, input=games, text=True)
    if args.json:
        args.json.write_text(analysis)

    solved = 0
    ours, theirs, both = Counter[str](), Counter[str](), Counter[str]()
    for row, line in zip(rows, analysis.splitlines(), strict=True):
        move = json.loads(line)["moves"][0]
        solved += [step["uci"] for step in move["refutation"][:1]] == row["Moves"].split()[1:2]
        found = set(MOTIFS) & set(move["motifs"])
        tagged = set(MOTIFS) & set(row["Themes"].split())
        ours.update(found)
        theirs.update(tagged)
        both.update(found & tagged)
    print(f"the refutation starts with the solution in {share(solved, len(rows))}")
    counts = [(motif, both[motif], ours[motif], theirs[motif]) for motif in MOTIFS]
    for name, agreed, named, tags in [*counts, ("all", both.total(), ours.total(), theirs.total())]:
        print(f"{name:17} precision {share(agreed, named):20} recall {share(agreed, tags)}")


if __name__ == "__main__":
    main()
