"""Python values to a command line, and one run of the program."""

from __future__ import annotations

import errno
import json
import numbers
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._errors import Error
from ._graphs import GraphFile, NetworkXGraph

Json = dict[str, Any]
Text = str | os.PathLike[str]
Graph = Text | NetworkXGraph
Graphs = Graph | Iterable[Graph]

# The inputs that are made of Python values lie in a scratch folder, which the program gets as its
# standard input. So they have the same paths in each run, as a journal needs to be reused.
_INPUTS = "/dev/stdin/"

_REPEATED = {"eval", "initial", "measure"}  # their values may have commas
_SWITCHES = {"blocks", "serialization", "symmetry", "tables"}
_OUTPUTS = {"certificate", "csv", "dot", "itf", "latex", "output", "pgfplots", "tikz"}
_SECONDS_TO_STOP = 3  # the program promises one


@dataclass(frozen=True)
class Output:
    """What a run left. `file` is what it wrote for the option that `Call.run` was told to fetch."""

    status: int
    stdout: str
    stderr: str
    file: str | None
    interrupted: bool

    def json_lines(self) -> list[Json]:
        try:
            # What follows the last line break is empty, or was cut short.
            lines: list[Json] = [json.loads(line) for line in self.stdout.split("\n")[:-1]]
        except ValueError as error:
            raise Error(f"the program's output is not JSON: {self.stdout[:200]}") from error
        for line in lines:
            if line.get("format") != 1:
                raise Error(
                    f"the program writes format {line.get('format')}, and this package reads "
                    "format 1. Install the package that came with the program."
                )
        return lines


class Call:
    """A command with its inputs and options, which can be run more than once."""

    def __init__(self, command: str, options: Mapping[str, object]) -> None:
        self.command = command
        self.graph_files: dict[str, GraphFile] = {}
        self._folder = os.getcwd()
        self._operands: list[str] = []
        self._inputs: dict[str, str] = {}
        self._options: dict[str, list[str]] = {}
        for keyword, value in options.items():
            if value is not None:
                self._set_option(keyword.replace("_", "-"), value)

    def add_file(self, path: Text) -> None:
        self._operands.append(_path(path))

    def add_text(self, name: str, text: str) -> None:
        self._operands.append(self._input(name, text))

    def add_protocol(self, protocol: Text, name: str = "<text>") -> None:
        if isinstance(protocol, str) and "\n" in protocol:
            self.add_text(name, protocol)
        else:
            self.add_file(protocol)

    def has(self, option: str) -> bool:
        return option in self._options

    def drop_outputs(self) -> None:
        """Keeps a further run from writing the files of this one again."""
        for option in _OUTPUTS:
            self._options.pop(option, None)

    def run(self, fetch: str | None = None) -> Output:
        """Runs the program to its end, and reads the file of the option `fetch`, such as "html"."""
        with tempfile.TemporaryDirectory(prefix="settle-") as name:
            scratch = Path(name)
            for file, text in self._inputs.items():
                (scratch / file).write_bytes(text.encode(errors="surrogatepass"))
            options = dict(self._options)
            target = scratch / "fetched"
            if fetch:
                target = Path(self._folder, *options.setdefault(fetch, [str(target)])[-1:])
            earlier = _version_of(target)
            status, interrupted = _execute(self._words(options), self._folder, scratch)
            return Output(
                status,
                _read(scratch / "stdout"),
                _read(scratch / "stderr"),
                _read(target) if _version_of(target) not in (None, earlier) else None,
                interrupted or status in (130, -signal.SIGINT),
            )

    def _words(self, options: Mapping[str, list[str]]) -> list[str]:
        words = [_program(), self.command, *self._operands]
        for option, values in options.items():
            for value in values:
                words += [f"--{option}", value]
        # Options without a value come last, so that one which needs a value is refused.
        return words + [f"--{option}" for option, values in options.items() if not values]

    def _input(self, name: str, text: str) -> str:
        self._inputs[name] = text
        return _INPUTS + name

    def _set_option(self, option: str, value: object) -> None:
        if option == "graph":
            values = [self._graph(value, "graph")]
        elif option == "graphs":
            graphs = _items([value] if isinstance(value, NetworkXGraph) else value)
            if not graphs:
                raise Error("the family has no graphs")
            values = [",".join(self._graph(each, f"graphs[{i}]") for i, each in enumerate(graphs))]
        elif option == "root":
            values = [str(value)]  # a tuple is one node
        elif isinstance(value, bool) and option in _SWITCHES:
            values = ["on" if value else "off"]
        elif isinstance(value, bool):
            if value:
                self._options[option] = []
            return
        elif isinstance(value, Mapping):
            values = [f"{name}={_joined(_items(each))}" for name, each in value.items()]
        elif option in _REPEATED:
            values = [_word(item) for item in _items(value)]
        else:
            items = _items(value)
            values = [_joined(items)] if items else []
        if values:
            self._options[option] = values

    def _graph(self, graph: object, name: str) -> str:
        if isinstance(graph, str):
            return graph
        if isinstance(graph, os.PathLike):
            return _path(graph)
        if not isinstance(graph, NetworkXGraph):
            raise TypeError(
                f"{name} must be a string, a path or a NetworkX graph, not {type(graph).__name__}"
            )
        self.graph_files[name] = GraphFile(graph, name)
        return self._input(name, self.graph_files[name].text)


def _path(path: Text) -> str:
    """The path in a form that cannot pass for an option, nor a path object for a built-in name."""
    name = os.fspath(path)
    is_bare = isinstance(path, os.PathLike) and not any(mark in name for mark in "./")
    return "./" + name if is_bare or name.startswith("-") else name


def _items(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _joined(items: list[object]) -> str:
    return ",".join(map(_word, items))


def _word(value: object) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    # The program would read 7/2 as a division that rounds down.
    if isinstance(value, numbers.Number) and "/" not in str(value):
        return str(value)
    raise TypeError(f"{value!r} cannot be the value of an option")


def _program() -> str:
    name = os.environ.get("SETTLE_PROGRAM") or "settle"
    path = shutil.which(name)
    if path is None:
        raise Error(
            f"cannot find the program {name}. Install it on the PATH, or set SETTLE_PROGRAM to "
            "its path, which is build/settle in a checkout."
        )
    return os.path.abspath(path)


def _execute(words: list[str], folder: str, scratch: Path) -> tuple[int, bool]:
    """Gives the exit status, and whether Ctrl-C came. The program has ended by then in any case."""
    # With files in place of pipes, a program that is told to stop never waits for a reader.
    with open(scratch / "stdout", "wb") as stdout, open(scratch / "stderr", "wb") as stderr:
        inputs = os.open(scratch, os.O_RDONLY)
        try:
            process = subprocess.Popen(
                words, cwd=folder, stdin=inputs, stdout=stdout, stderr=stderr
            )
        except OSError as error:
            advice = ". Write so many graphs to one file of graph6 lines, and give its path."
            cause = f"{error.strerror}{advice if error.errno == errno.E2BIG else ''}"
            raise Error(f"cannot start {words[0]}: {cause}") from error
        finally:
            os.close(inputs)
        try:
            return process.wait(), False
        except KeyboardInterrupt:
            # A terminal signals the program too, but not every notebook does.
            process.terminate()
            try:
                return process.wait(_SECONDS_TO_STOP), True
            except subprocess.TimeoutExpired:
                return 130, True
        finally:
            process.kill()
            process.wait()


def _version_of(path: Path) -> tuple[int, int] | None:
    """What changes when the program replaces the file. It is None if there is no regular file."""
    return (path.stat().st_ino, path.stat().st_mtime_ns) if os.path.isfile(path) else None


def _read(path: Path) -> str:
    return path.read_bytes().decode(errors="replace").replace(_INPUTS, "")
