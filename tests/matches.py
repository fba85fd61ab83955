"""What scripts/match.py hands to the runner, and what it makes of the results."""

import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
import match


def test_paths_still_name_their_files_in_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("new.nnue").touch()
    assert match.setting("EvalFile=new.nnue") == f"option.EvalFile={tmp_path / 'new.nnue'}"
    assert match.setting("Debug Log File=log") == f"option.Debug Log File={tmp_path / 'log'}"
    folders = match.setting(f"SyzygyPath=a{os.pathsep}b")
    assert folders == f"option.SyzygyPath={tmp_path / 'a'}{os.pathsep}{tmp_path / 'b'}"
    assert match.setting("Threads=2") == "option.Threads=2"
    with pytest.raises(SystemExit, match="no such file"):
        match.setting("EvalFile=missing.nnue")


def test_the_error_is_worked_out_over_pairs():
    # White always wins, so every pair is even and nothing is uncertain.
    assert "Elo +0 ± 0 " in match.summary({n: n % 2 * 1.0 for n in range(1, 101)})
    # Half the pairs are won whole and half are drawn: 75% ± 1.96 × 0.25 / 7.
    points = {n: 1.0 if n <= 50 else 0.5 for n in range(1, 101)}
    assert match.summary(points) == "100 games, +50 =50 -0: Elo +191 ± 66 (95%: +131 to +263)"
