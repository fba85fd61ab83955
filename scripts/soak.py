#!/usr/bin/env python3
"""Feed the engine malformed lines, then racing commands on two threads, and watch its memory.

It fails on a crash, a hang, an illegal move, or a missing or extra bestmove. Linux only.
"""

import argparse
import random
import re
import resource
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

WORDS = """position startpos fen moves e2e4 e7e5 0000 a7a8k E1G1 8/8/8/8/8/8/8/K6k w b - KQkq 0 1
-1 300 1e99 setoption name value MultiPV Ponder stop ponderhit debug on register isreadyx d é
\0""".split()
GO = ["infinite", "ponder wtime 50 btime 50", "depth 3", "nodes 1", "movetime 1", "mate 2", "x"]
BETWEEN = [
    "stop",
    "ponderhit",
    "isready",
    "setoption name MultiPV value 2",
    "setoption name Hash value 2",
]
ROOT = "position fen 4k3/8/8/8/8/8/3q4/R3K2R w KQ - 0 1"
LEGAL = "e1d2", "e1f1"


def noise(rng: random.Random, count: int) -> Iterator[str]:
    for _ in range(count):
        words = rng.choices(WORDS, k=rng.randrange(9))
        yield " ".join(["go", *words, "nodes 1"] if rng.random() < 0.01 else words)


def races(rng: random.Random, count: int) -> Iterator[str]:
    yield from ("setoption name Threads value 2", ROOT)
    for _ in range(count):
        yield from (f"go {rng.choice(GO)}", *rng.choices(BETWEEN, k=rng.randrange(3)), "stop")


def run(path: str, name: str, lines: Iterable[str], legal: tuple[str, ...]) -> bool:
    process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    resource.prlimit(process.pid, resource.RLIMIT_AS, (1 << 30, 1 << 30))
    assert process.stdin and process.stdout
    moves: list[str] = []
    answered = threading.Semaphore(0)

    def listen(output: Iterable[str]) -> None:
        for line in output:
            if line.startswith("bestmove"):
                moves.append(line.split()[1])
                answered.release()

    listener = threading.Thread(target=listen, args=[process.stdout], daemon=True)
    listener.start()
    asked, memory = 0, []
    for line in lines:
        is_go = line.startswith("go ")
        # Stay at most two searches ahead, so that commands race with running ones.
        if is_go and asked >= 2 and not answered.acquire(timeout=30):
            process.kill()
            sys.exit(f"{name}: no bestmove for 30 seconds")
        print(line, file=process.stdin, flush=True)
        asked += is_go
        if is_go and asked % 500 == 0:
            status = Path(f"/proc/{process.pid}/status").read_text()
            memory.append(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) // 1024)
    process.stdin.close()
    code = process.wait(30)
    listener.join()
    illegal = sum(move not in legal for move in moves) if legal else 0
    print(f"{name}: exit {code}, {asked} go, {len(moves)} bestmove, {illegal} illegal, MB {memory}")
    return (code, len(moves), illegal) == (0, asked, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--races", type=int, default=10_000)
    args, rng = parser.parse_args(), random.Random(1)
    results = [
        run(args.kouprey, "noise", noise(rng, args.lines), ()),
        run(args.kouprey, "races", races(rng, args.races), LEGAL),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
