"""python-chess finds the same trees in what Kouprey writes as in what it read.

Run with pytest after `cargo test`, which builds the `rewrite` example. It needs the public PGN
files in the folder that KOUPREY_DATA names, by default ../shared/data.
"""

import io
import os
import subprocess
from pathlib import Path

import chess.pgn
import pytest

ROOT = Path(__file__).parent.parent
FOLDER = Path(os.environ.get("KOUPREY_DATA", ROOT.parent / "shared/data")) / "pgn"


class Outline(chess.pgn.BaseVisitor):
    """A game's moves, variations, comments and glyphs, in order."""

    def __init__(self):
        self.steps = []

    def visit_move(self, board, move):
        self.steps.append(move.uci())

    def visit_comment(self, comment):
        # Newer versions give a list of a move's comments, which Kouprey joins into one.
        self.steps.append((comment if isinstance(comment, str) else " ".join(comment)).split())

    def visit_nag(self, nag):
        self.steps.append(nag)

    def begin_variation(self):
        self.steps.append("(")

    def end_variation(self):
        self.steps.append(")")

    def result(self):
        return self.steps


def outlines(text):
    stream = io.StringIO(text, newline=None)
    while (game := chess.pgn.read_game(stream)) is not None:
        yield game.board().fen(), game.accept(Outline())


@pytest.mark.skipif(not FOLDER.is_dir(), reason=f"this test needs {FOLDER}")
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.pgn")), ids=lambda path: path.name)
def test_a_rewritten_file_holds_the_same_trees(path):
    original = path.read_bytes()
    command = [ROOT / "target/debug/examples/rewrite"]
    written = subprocess.run(command, input=original, capture_output=True, check=True).stdout
    try:
        text = original.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = original.decode("cp1252")
    expected = list(outlines(text))
    assert expected and list(outlines(written.decode())) == expected
