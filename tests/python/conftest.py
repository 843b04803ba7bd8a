"""The tests run the program that $SETTLE_PROGRAM names, on the package in tools/python."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools/python"))


@pytest.fixture
def root():
    return ROOT


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    program = shutil.which(os.environ.get("SETTLE_PROGRAM", ROOT / "build/settle"))
    assert program, "set SETTLE_PROGRAM, or run tools/test -R python"
    monkeypatch.setenv("SETTLE_PROGRAM", os.path.abspath(program))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tools/python"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a shell script in the program's place. "$real" in the script is the program."""
    real = os.environ["SETTLE_PROGRAM"]

    def install(script):
        path = tmp_path / "stand-in"
        path.write_text(f"#!/bin/sh\nreal='{real}'\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv("SETTLE_PROGRAM", str(path))

    return install
