"""A function for each command of the program."""

from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload
from xml.etree import ElementTree

from ._errors import AnswerWarning, Error, Interrupted, printed_errors, read_error
from ._family import Family
from ._pages import Page
from ._program import Call, Graph, Graphs, Json, Output, Text
from ._reports import (
    Case,
    Replay,
    Report,
    Sample,
    Suite,
    read_conjectures,
    read_report,
    read_sample,
)
from ._synthesis import Synthesis, read_synthesis

Parameters = Mapping[str, object] | None
Names = str | Iterable[str] | None
Daemon = Literal["central", "locally-central", "distributed", "synchronous"] | None


def check(
    protocol: Text, graph: Graph, *,
    param: Parameters = None, daemon: Daemon = None, property: Names = None, measure: Names = None,
    **options: object,
) -> Report:  # fmt: skip
    """Checks every configuration of one network.

    The protocol is a bundled name, a path, or text with a line break in it. The graph is what
    --graph takes, a path, or a NetworkX graph. Any other keyword is the option of that name. A
    property that fails is an answer, and raises nothing.
    """
    options.update(graph=graph, param=param, daemon=daemon, property=property, measure=measure)
    report: Report = _answer("check", protocol, options)
    return report


def sweep(
    protocol: Text, graphs: Graphs, *,
    param: Parameters = None, daemon: Daemon = None, property: Names = None, measure: Names = None,
    **options: object,
) -> Family[Report]:  # fmt: skip
    """Checks each instance of a family, which is what --graphs takes, or several graphs.

    A parameter may have several values, as in `param={"K": range(3, 6)}`.
    """
    options.update(graphs=graphs, param=param, daemon=daemon, property=property, measure=measure)
    family: Family[Report] = _answer("sweep", protocol, options)
    return family


def simulate(
    protocol: Text, graph: Graph, *,
    param: Parameters = None, daemon: Daemon = None, seed: int | None = None, **options: object,
) -> Report:  # fmt: skip
    """Runs one execution, random or scripted, which is the report's `trace`."""
    options.update(graph=graph, param=param, daemon=daemon, seed=seed)
    report: Report = _answer("simulate", protocol, options)
    return report


@overload
def prove(
    protocol: Text, graph: Graph | None = None, *, graphs: None = None,
    param: Parameters = None, daemon: Daemon = None, property: Names = None, **options: object,
) -> Report: ...  # fmt: skip
@overload
def prove(
    protocol: Text, graph: None = None, *, graphs: Graphs,
    param: Parameters = None, daemon: Daemon = None, property: Names = None, **options: object,
) -> Family[Report]: ...  # fmt: skip
def prove(protocol: Text, graph: Graph | None = None, **options: object) -> Any:
    """Proves claims for every network, or on `graph`, or on each instance of `graphs`."""
    return _answer("prove", protocol, {"graph": graph, **options})


@overload
def hunt(
    protocol: Text, graph: Graph, *, graphs: None = None,
    param: Parameters = None, daemon: Daemon = None, property: Names = None, measure: Names = None,
    **options: object,
) -> Report: ...  # fmt: skip
@overload
def hunt(
    protocol: Text, graph: None = None, *, graphs: Graphs,
    param: Parameters = None, daemon: Daemon = None, property: Names = None, measure: Names = None,
    **options: object,
) -> Family[Report]: ...  # fmt: skip
def hunt(protocol: Text, graph: Graph | None = None, **options: object) -> Any:
    """Searches for violations and long executions, on `graph` or on each instance of `graphs`."""
    return _answer("hunt", protocol, {"graph": graph, **options})


@overload
def sample(
    protocol: Text, graph: Graph, *, graphs: None = None, run: None = None,
    param: Parameters = None, daemon: Daemon = None, measure: Names = None, runs: int | None = None,
    **options: object,
) -> Sample: ...  # fmt: skip
@overload
def sample(
    protocol: Text, graph: None = None, *, graphs: Graphs,
    param: Parameters = None, daemon: Daemon = None, measure: Names = None, runs: int | None = None,
    **options: object,
) -> Family[Sample]: ...  # fmt: skip
@overload
def sample(protocol: Text, graph: Graph, *, run: int, **options: object) -> Report: ...
def sample(protocol: Text, graph: Graph | None = None, **options: object) -> Any:
    """Estimates means from random runs, on `graph` or on each instance of `graphs`.

    With `run`, the result is a report whose `trace` is that one run.
    """
    return _answer("sample", protocol, {"graph": graph, **options})


def synthesize(
    protocol: Text, graphs: Graphs, *,
    param: Parameters = None, daemon: Daemon = None, property: Names = None,
    least: str | None = None, **options: object,
) -> Synthesis:  # fmt: skip
    """Fills the holes of a protocol so that it is correct on each instance of a family.

    That there is no solution is an answer, and raises nothing.
    """
    options.update(graphs=graphs, param=param, daemon=daemon, property=property, least=least)
    call = Call("synthesize", {"json": True, **options})
    call.add_protocol(protocol)
    output = call.run()
    lines = output.json_lines()
    errors = [read_error(e, call.graph_files) for line in lines for e in line.get("errors", [])]
    reports = [line for line in lines if "errors" not in line]
    result = read_synthesis(reports[0], output.status) if reports else None
    _raise_failure(output, result, errors)
    if result is None:
        raise Error(f"the program gave no report\n{output.stderr}")
    for message in _doubts(reports) if result.solutions else []:
        warnings.warn(message, AnswerWarning, stacklevel=2)
    return result


def replay(saved: Report | Family[Report] | Text, **options: object) -> Replay:
    """Checks the traces and proofs of a report, a family, or a file of JSON, step by step."""
    call = Call("replay", options)
    if isinstance(saved, Report | Family):
        reports = [saved] if isinstance(saved, Report) else saved
        call.add_text("<report>", "".join(json.dumps(each.json) + "\n" for each in reports))
    else:
        call.add_file(saved)
    output = call.run()
    _raise_failure(output)
    return Replay(output.status == 0, output.status, printed_errors(output.stderr), output.stdout)


def test(*suites: Text, **options: object) -> Suite:
    """Runs the cases of TOML suites, and compares their answers with the expected ones."""
    call = Call("test", options)
    for suite in suites:
        call.add_file(suite)
    output = call.run(fetch="junit")
    if output.file is None:
        _raise_failure(output)
        raise Error(f"the program wrote no results\n{output.stderr}")
    cases = [_case(case) for case in ElementTree.fromstring(output.file).iter("testcase")]
    result = Suite(output.status == 0, output.status, cases, output.stdout)
    broken = [case.message or case.name for case in cases if case.outcome == "error"]
    errors = [*printed_errors(output.stdout), *map(Error, broken)] if broken else []
    _raise_failure(output, result, errors)
    return result


def lint(*protocols: Text, param: Parameters = None, **options: object) -> list[Error]:
    """Lists all the errors of protocols or modules. It returns them, and does not raise them."""
    call = Call("lint", {"json": True, "param": param, **options})
    for i, protocol in enumerate(protocols):
        call.add_protocol(protocol, f"<text {i + 1}>" if len(protocols) > 1 else "<text>")
    output = call.run()
    lines = output.json_lines()
    errors = [read_error(error) for line in lines for error in line["errors"]]
    # The errors that were found are the output. Only those of the run itself go to standard error.
    if output.interrupted or not lines or printed_errors(output.stderr):
        _raise_failure(output, None, errors)
        raise errors[0]
    if not errors and not lines[0]["complete"]:
        raise Error("a limit left some of the text unchecked")
    return errors


def show(protocol: Text, **options: object) -> str:
    """The text of a bundled protocol or module."""
    call = Call("show", options)
    call.add_protocol(protocol)
    output = call.run()
    _raise_failure(output)
    return output.stdout


def _answer(command: str, protocol: Text, options: dict[str, object]) -> Any:
    """Runs a command that has JSON and a page, and gives its report, sample or family."""
    html = options.pop("html", None)
    call = Call(command, {"json": True, **options, "html": None if html is True else html})
    call.add_protocol(protocol)
    draws = "ipykernel" in sys.modules if html is None else html is not False
    output = call.run(fetch="html" if draws else None)
    if draws and html is None and output.status == 2 and output.file is None:
        output = call.run()  # the program refuses to draw a very large network

    lines = output.json_lines()
    errors = [read_error(e, call.graph_files) for line in lines for e in line.get("errors", [])]
    conjectures = read_conjectures(lines)
    lines = [line for line in lines if "errors" not in line and "conjectures" not in line]
    page = Page(call, output, may_repeat=html is None and not draws and not output.interrupted)

    def read(line: Json, page: Page | None = None) -> Any:
        if command == "sample" and not call.has("run"):
            return read_sample(line, call.graph_files, page)
        return read_report(line, output.status, call.graph_files, page)

    result = None
    if call.has("graphs") and (lines or not errors):
        members = [read(line) for line in lines]
        result = Family(page, members, output.status, output.stderr, conjectures)
        errors += [member.error for member in result if member.error]
    elif lines:
        result = read(lines[0], page)
    _raise_failure(output, result, errors)
    if result is None:
        raise Error(f"the program gave no report\n{output.stderr}")
    for message in _doubts(lines):
        warnings.warn(message, AnswerWarning, stacklevel=3)
    return result


def _raise_failure(output: Output, result: object = None, errors: Iterable[Error] = ()) -> None:
    """Raises what kept the run from a normal end. `errors` are those that were read already."""
    failure: Error | Interrupted | None = next(iter(errors), None)
    if output.interrupted:
        failure = Interrupted()
    elif output.status < 0:
        failure = Error(f"the program was ended by signal {-output.status}\n{output.stderr}")
    elif failure is None and output.status not in (0, 1, 3):
        printed = printed_errors(output.stderr)
        status = Error(f"the program ended with status {output.status}\n{output.stderr}")
        failure = printed[-1] if printed else status
    if failure is not None:
        failure.result = result
        raise failure


def _doubts(lines: list[Json]) -> list[str]:
    """The warnings that affect answers, each once. All those of `sample` do, and are plain text."""
    found = (
        warning if isinstance(warning, str) else warning["message"]
        for line in lines
        for warning in line.get("warnings", [])
        if isinstance(warning, str) or warning.get("affects_answers")
    )
    return list(dict.fromkeys(found))


def _case(element: ElementTree.Element) -> Case:
    name, file, line = (element.attrib[key] for key in ("name", "file", "line"))
    outcome: Any = element[0].tag if len(element) else "matched"
    return Case(name, file, int(line), outcome, element[0].get("message") if len(element) else None)
