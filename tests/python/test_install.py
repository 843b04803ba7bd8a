"""The package as pip installs it, and as the Debian package does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

USE = "import settle; print(settle.check('dijkstra', 'ring:3').ok, settle.__path__[0])"


def output(*command, **variables):
    return subprocess.check_output(command, text=True, env={**os.environ, **variables}).strip()


def files_in(folder):
    return {path.name for path in Path(folder).iterdir()} - {"__pycache__"}


@pytest.fixture(autouse=True)
def without_the_checkout(scratch, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")


def test_pip_installs_the_package_with_the_version_of_the_program(root, tmp_path):
    # pip builds in the folder of the sources. It uses this machine's setuptools, and no index.
    shutil.copytree(root / "tools/python", "sources", ignore=shutil.ignore_patterns("build"))
    output(sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", "venv")
    python = "venv/bin/python"
    output(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", "./sources")
    shutil.rmtree("sources")

    ok, folder = output(python, "-c", USE).split(maxsplit=1)
    assert ok == "True"
    assert Path(folder).is_relative_to(tmp_path / "venv")
    assert files_in(folder) == files_in(root / "tools/python/settle")
    version = output(python, "-c", "import importlib.metadata as m; print(m.version('settle'))")
    assert output(os.environ["SETTLE_PROGRAM"], "--version") == f"settle {version}"


def test_the_debian_package_puts_it_where_python_looks(root, tmp_path):
    # The build of the tests has no install rules, so this configures one that has.
    output("cmake", "-S", root, "-B", "build", "-G", "Ninja", "-DSETTLE_TESTS=OFF")
    stage = tmp_path / "stage"
    output(
        "cmake", "--install", "build", "--component", "python", "--prefix", "/usr", DESTDIR=stage
    )

    searched = output("/usr/bin/python3", "-c", "import site; print(*site.getsitepackages())")
    staged = ":".join(f"{stage}{folder}" for folder in searched.split())
    ok, folder = output("/usr/bin/python3", "-B", "-c", USE, PYTHONPATH=staged).split(maxsplit=1)
    assert ok == "True"
    assert Path(folder).is_relative_to(stage)
    assert set(os.listdir(folder)) == files_in(root / "tools/python/settle")

    Path(folder, "__pycache__").mkdir()
    output(root / "cmake/prerm", "remove", DPKG_ROOT=stage)
    assert not Path(folder, "__pycache__").exists()
