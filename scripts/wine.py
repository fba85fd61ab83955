#!/usr/bin/env python3
"""Try the Windows archive under Wine. Needs wine, mingw-w64 and python-chess.

scripts/wine.py "$(scripts/release.sh x86_64-pc-windows-gnu)" DATA/syzygy
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from collections import Counter
from pathlib import Path

import chess
import chess.engine

GAMES = 20
RANDOM_BYTES = """
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return RtlGenRandom(bytes, count);
}
"""


def require(holds: object, why: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {why}")


def output(*command: str | Path, stdin: bytes = b"") -> str:
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, timeout=600, check=False)
    text = done.stdout.decode()
    require(done.returncode == 0, f"{command[0]} ended with {done.returncode}:\n{text}")
    return text.strip()


def complete_wine(folder: Path) -> None:
    """Rust's library takes random bytes from a DLL that Windows has, but Wine 8.0 does not."""
    name = "bcryptprimitives.dll"
    if not Path(output("winepath", "--unix", f"C:/windows/system32/{name}")).exists():
        print(f"This Wine lacks {name}, so a stand-in is put beside the binary.")
        compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-x", "c", "-", "-o"]
        output(*compiler, folder / name, stdin=RANDOM_BYTES.encode())


def same_bench(windows: Path, native: str) -> str:
    there, here = output(windows, "bench"), output(native, "bench")
    require(there.split()[0] == here.split()[0], f"bench gives {there}, and natively {here}")
    return there


def games(windows: Path, native: str) -> str:
    """Games against the native binary. python-chess raises an error on an illegal move."""
    results: Counter[str] = Counter()
    with (
        chess.engine.SimpleEngine.popen_uci(str(windows)) as there,
        chess.engine.SimpleEngine.popen_uci(native) as here,
    ):
        for game in range(GAMES):
            there.configure({"Threads": 1 + game // 2 % 2})
            board, side = chess.Board(), game % 2 == 0
            board.push(list(board.legal_moves)[game])
            while not board.is_game_over(claim_draw=True):
                engine = there if board.turn == side else here
                move = engine.play(board, chess.engine.Limit(time=0.01), game=game).move
                require(move, f"no move in {board.fen()}")
                board.push(move or chess.Move.null())
            results[board.result(claim_draw=True)] += 1
    return f"{GAMES} played to their end: {dict(results)}"


def loads_tables(windows: Path, tables: Path, folder: Path) -> str:
    place = folder / "fins de partie é"
    place.mkdir()
    for path in tables.glob("K?vK.rtb?"):
        shutil.copyfile(path, place / path.name)
    commands = (
        f"setoption name SyzygyPath value {output('winepath', '--windows', place)}\r\n"
        "position fen 8/8/8/4k3/8/8/8/R3K3 w - - 0 1\r\ngo depth 2\r\n"
    )
    for encoding in ("utf-8", "latin-1"):
        answer = output(windows, stdin=commands.encode(encoding))
        require("score cp 20000" in answer, f"no table win with the path in {encoding}:\n{answer}")
    return f"read from {place.name!r}, named in UTF-8 and in Latin-1"


def serves_page(windows: Path) -> str:
    command = [str(windows), "play", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(iter(server.stdout or [""])).strip()
            require(address.startswith("http://127.0.0.1:"), f"play printed {address!r}")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = direct.open(address, timeout=30).read().decode()
            parts = re.findall(r'(?:src|href)="/?([\w/-]+\.(?:js|css))"', page)
            require("Kouprey" in page and parts, f"this is not the page:\n{page[:200]}")
            for part in parts:
                require(direct.open(address + part, timeout=30).read(), f"{part} is empty")
        finally:
            server.terminate()
    return f"served, with {len(parts)} scripts and style sheets"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("tables", type=Path, help="a folder with the three-piece Syzygy tables")
    parser.add_argument("--kouprey", default="target/release/kouprey", help="the same, native")
    parser.add_argument("--conformance", type=Path, help="a script that tests the engine given it")
    args = parser.parse_args()
    os.environ.update(WINEDEBUG="-all", LC_ALL="C.UTF-8")
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(args.archive) as archive:
        folder = Path(name)
        archive.extractall(folder)
        # Clients want one program to start.
        windows, binary = folder / "kouprey", next(folder.glob("*/kouprey.exe"))
        windows.write_text(f'#!/bin/sh\nexec wine {shlex.quote(str(binary))} "$@"\n')
        windows.chmod(0o755)
        complete_wine(binary.parent)

        print("bench:", same_bench(windows, args.kouprey), flush=True)
        print("tables:", loads_tables(windows, args.tables, folder), flush=True)
        print("page:", serves_page(windows), flush=True)
        print("games:", games(windows, args.kouprey), flush=True)
        if args.conformance:
            print("conformance:", output(sys.executable, args.conformance, windows))


if __name__ == "__main__":
    main()
