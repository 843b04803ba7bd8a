"""Ctrl-C stops the run, and leaves no process and no file behind."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

# The first network takes no time, and the second takes hours.
SCRIPT = """
import signal, settle
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    settle.sample("herman", graphs="ring:3,1001", runs=100000, threads=1, journal="journal")
except KeyboardInterrupt as stop:
    print([sample.graph for sample in stop.result if not sample.stopped])
"""


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def start(tmp_path):
    """Starts the script in a process group of its own, as a terminal would."""
    started = []
    (tmp_path / "tmp").mkdir()

    def run():
        environment = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
        command = [sys.executable, "-c", SCRIPT]
        options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
        started.append(subprocess.Popen(command, env=environment, **options))
        return started[0]

    yield run
    if started[0].poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(started[0].pid, signal.SIGKILL)


def expect_clean_end(python, printed):
    assert python.communicate(timeout=30)[0] == printed
    assert python.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(python.pid, signal.SIGKILL)
    assert os.listdir("tmp") == []


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["terminal", "python alone"])
def test_ctrl_c_gives_the_answers_so_far(start, send):
    python = start()
    wait_for(lambda: Path("journal").exists() and "ring:3" in Path("journal").read_text())
    send(python.pid, signal.SIGINT)
    expect_clean_end(python, "['ring:3']\n")


def test_a_program_that_does_not_stop_is_killed(start, stand_in):
    stand_in("trap '' INT TERM; touch began; exec sleep 600")
    python = start()
    wait_for(Path("began").exists)
    time.sleep(0.2)
    python.send_signal(signal.SIGINT)
    expect_clean_end(python, "[]\n")
