#!/usr/bin/env python3
"""Time Kouprey beside its peers, on small and large inputs. Run it on a quiet machine.

Example: scripts/benchmark.py perft latency --stockfish stockfish --data DATA
With no parts named, all are run.
DATA is a folder with perft/*.epd, openings/balanced.epd, pgn/large.pgn and pgn/skillingopp20.pgn.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).parent.parent


class Engine:
    def __init__(self, path: str) -> None:
        self.process = subprocess.Popen(
            [path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )

    def ask(self, lines: str, last: str) -> tuple[float, str]:
        """Seconds until a line starts with `last`, and all that was printed."""
        assert self.process.stdin and self.process.stdout
        started, answer = time.perf_counter(), []
        self.process.stdin.write(lines + "\n")
        for line in self.process.stdout:
            answer.append(line)
            if line.startswith(last):
                return time.perf_counter() - started, "".join(answer)
        raise RuntimeError(f"the engine ended after {lines!r}")

    def ready(self, lines: str = "") -> float:
        return self.ask(f"{lines}\nisready", "readyok")[0]

    def close(self) -> None:
        self.process.communicate("quit\n")


def both(args: argparse.Namespace) -> list[Engine]:
    engines = [Engine(args.kouprey), Engine(args.stockfish)]
    for engine in engines:
        engine.ready()
    return engines


def row(name: str, ours: float, theirs: float | None = None) -> None:
    peer = f"; peer {1000 * theirs:.2f} ms, {theirs / ours:.2f}x" if theirs else ""
    print(f"{name}: {1000 * ours:.2f} ms{peer}", flush=True)


def timed(*command: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    return time.perf_counter() - started


def perft(args: argparse.Namespace) -> None:
    """Every count up to 100 M nodes is checked, and both engines are timed on them all."""
    engines, seconds, counts, nodes = both(args), [0.0, 0.0], 0, 0
    for path in sorted(args.data.glob("perft/*.epd")):
        for engine in engines:
            engine.ready(
                f"setoption name UCI_Chess960 value {str('standard' not in path.name).lower()}"
            )
        for line in path.read_text().splitlines():
            for depth, count in re.findall(r";D(\d+) (\d+)", line):
                if int(count) > 100_000_000 or depth == "0":
                    continue
                counts, nodes = counts + 1, nodes + int(count)
                for nth, engine in enumerate(engines):
                    command = f"position fen {line.split(';')[0]}\ngo perft {depth}"
                    taken, answer = engine.ask(command, "Nodes searched")
                    seconds[nth] += taken
                    if answer.split()[-1] != count:
                        print(f"WRONG from {engine.process.args!r} at depth {depth}: {line}")
    row(f"perft, {counts} counts, {nodes} nodes", *seconds)


def latency(args: argparse.Namespace) -> None:
    def start(path: str) -> float:
        started, engine = time.perf_counter(), Engine(path)
        engine.ready("uci")
        taken = time.perf_counter() - started
        engine.close()
        return taken

    def stop(engine: Engine) -> float:
        engine.ready("position startpos\ngo infinite")
        time.sleep(0.05)
        return engine.ask("stop", "bestmove")[0]

    paths = args.kouprey, args.stockfish
    row("start to readyok", *(statistics.median(start(p) for _ in range(11)) for p in paths))
    row("stop to bestmove", *(statistics.median(stop(e) for _ in range(31)) for e in both(args)))


def speed(args: argparse.Namespace) -> None:
    """Nodes a second on the same positions."""
    fens = (args.data / "openings/balanced.epd").read_text().splitlines()[:30]
    engines, nodes = both(args), [0, 0, 0]
    engines.append(Engine(args.kouprey))
    engines[2].ready("setoption name Threads value 2")
    for fen in fens:
        for nth, engine in enumerate(engines):
            engine.ready("ucinewgame")
            answer = engine.ask(f"position fen {fen} 0 1\ngo movetime 200", "bestmove")[1]
            nodes[nth] += int(re.findall(r" nodes (\d+)", answer)[-1])
    ours, theirs, two = (count / (0.2 * len(fens)) for count in nodes)
    print(f"nodes a second: {ours:.0f}; peer {theirs:.0f}, {ours / theirs:.2f}x")
    print(f"on two threads: {two:.0f}, {two / ours:.2f}x one thread")


def corners(args: argparse.Namespace) -> None:
    engines = both(args)
    game = "position startpos moves " + "g1f3 g8f6 f3g1 f6g8 " * 2500
    row("a 10,000-ply position", *(engine.ready(game) for engine in engines))
    middlegame = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
    wide = f"setoption name MultiPV value 50\nposition fen {middlegame}\ngo depth 10"
    row("MultiPV 50 to depth 10", *(engine.ask(wide, "bestmove")[0] for engine in engines))
    for engine in engines:
        engine.close()

    def hash_times(path: str) -> tuple[float, float]:
        engine = Engine(path)
        engine.ready()
        times = engine.ready("setoption name Hash value 8192"), engine.ready("ucinewgame")
        engine.close()
        return times

    # On a virtual machine, whoever touches the memory first can wait many seconds for it.
    runs = [[hash_times(path) for path in (args.kouprey, args.stockfish)] for _ in range(3)]
    for step, name in enumerate(["set", "cleared"]):
        row(f"an 8 GB hash {name}", *(min(run[nth][step] for run in runs) for nth in (0, 1)))


def check(args: argparse.Namespace) -> None:
    real = (args.data / "pgn/large.pgn").read_bytes() + b"\n"
    inputs = {
        "50 MB of games": real * (50_000_000 // len(real) + 1),
        "one game of 100,000 half-moves": b'[Event "?"]\n\n' + b"Nf3 Nf6 Ng1 Ng8\n" * 25_000 + b"*",
        "500,000 games of one move": b'[Event "?"]\n\n1. e4 *\n\n' * 500_000,
    }
    with tempfile.NamedTemporaryFile(suffix=".pgn") as file:
        for name, content in inputs.items():
            Path(file.name).write_bytes(content)
            ours = min(timed(args.kouprey, "check", "--jobs", "1", file.name) for _ in range(3))
            theirs = min(timed(args.pgn_extract, "-r", "-s", file.name) for _ in range(3))
            row(f"check, {name}", ours, theirs)


def analyse(args: argparse.Namespace) -> None:
    """The peer only searches each position; it reads no PGN and writes no notes."""
    games = (args.data / "pgn/large.pgn").read_bytes().split(b"[Event ")[1:]
    peer = Engine(args.stockfish)
    for count, nodes in (1, 50_000), (1000, 200):
        text = b"".join(b"[Event " + games[nth % len(games)] for nth in range(count))
        command = [args.kouprey, *f"analyse - --format json --jobs 1 --nodes {nodes}".split()]
        started = time.perf_counter()
        output = subprocess.run(command, input=text, capture_output=True, check=False).stdout
        ours = time.perf_counter() - started
        fens = [move["fen"] for game in output.splitlines() for move in json.loads(game)["moves"]]
        peer.ready("ucinewgame")
        theirs = sum(peer.ask(f"position fen {f}\ngo nodes {nodes}", "bestmove")[0] for f in fens)
        row(f"analyse, {count} games, {len(fens)} half-moves at {nodes} nodes", ours, theirs)


def solve(args: argparse.Namespace) -> None:
    start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
    problems = {
        "a mate in 2": ["7k/8/5K2/8/8/8/8/6R1 w - -", "--mate", "2"],
        "no mate in 4 from the start": [start, "--mate", "4"],
        "a rook ending with --mate 250": ["8/8/8/8/2k5/8/8/R3K3 w - -", "--mate", "250"],
        "--mate 250 from the start, stopped after 1 s": [start, "--mate=250", "--movetime=1000"],
    }
    for name, words in problems.items():
        row(f"solve, {name}", timed(args.kouprey, "solve", *words))


def page(args: argparse.Namespace) -> None:
    """The server's share of a move. tests/browser/timing.py times the browser's too."""
    command = [args.kouprey, "play", "--port", "0", "--no-open"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    assert server.stdout
    address = server.stdout.readline().strip()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(path: str, body: object) -> tuple[float, object]:
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{address}api/{path}", json.dumps(body).encode(), headers)
        started = time.perf_counter()
        answer = direct.open(request).read()
        return time.perf_counter() - started, json.loads(answer)

    for plies in 4, 600, 20_000:
        record = {"pgn": "Nf3 Nf6 Ng1 Ng8 " * (plies // 4)}
        taken = statistics.median(call("game", {"record": record})[0] for _ in range(5))
        row(f"page, a game of {plies} half-moves", taken)
    server.kill()


def library(args: argparse.Namespace) -> None:
    # pgn-reader drops a promotion that is written without its "=".
    clocks = re.sub(rb"([a-h][18])([QRBN])", rb"\1=\2", (args.data / "pgn/large.pgn").read_bytes())
    with tempfile.NamedTemporaryFile(suffix=".pgn") as file:
        Path(file.name).write_bytes(clocks)
        files = [(args.data / "pgn/skillingopp20.pgn").resolve(), file.name]
        command = ["cargo", "bench", "-q", "--bench", "library", "--", *files]
        subprocess.run(command, cwd=ROOT, check=True)


def main() -> None:
    parts: dict[str, Callable[[argparse.Namespace], None]] = {
        part.__name__: part
        for part in (perft, latency, speed, corners, check, analyse, solve, page, library)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--pgn-extract", default="pgn-extract")
    parser.add_argument("--data", type=Path, required=True)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in args.parts or parts:
        parts[name](args)


if __name__ == "__main__":
    main()
