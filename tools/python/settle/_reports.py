"""Typed reports. Their attributes have the names of the JSON fields in the manual's formats.md."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, TypedDict, TypeVar

from ._errors import Error, read_error
from ._graphs import GraphFile
from ._pages import Page, Shown
from ._program import Json


@dataclass(frozen=True)
class Enclosure:
    """Bounds on a mean or a probability whose fraction is not known. `float` gives the middle.

    `partial` says that a limit left the bounds wide.
    """

    low: float
    high: float
    partial: bool = False

    def __float__(self) -> float:
        return self.low + (self.high - self.low) / 2


Verdict = Literal["holds", "fails", "unknown"]
Amount = int | Fraction | Enclosure | Literal["unbounded", "unknown", "none"]


class State(TypedDict):
    processes: list[Json]
    globals: Json


class Move(TypedDict):
    process: int
    action: str


@dataclass(frozen=True)
class Trace:
    """An execution. `steps[i]` leads from `states[i]` to `states[i + 1]`.

    If the execution is a lasso, its last state equals `states[loop]`.
    """

    states: list[State]
    steps: list[list[Move]]
    loop: int | None
    json: Json = field(repr=False)


@dataclass(frozen=True)
class Property:
    """The answer to a property, a query or a lemma."""

    name: str
    verdict: Verdict
    query: bool
    lemma: bool
    count: int | None
    worst_case: Amount | None
    lower_bound: bool
    at_most: int | None
    unit: str | None
    method: str | None
    certainty: str | None
    explanation: str | None
    trace: Trace | None = field(repr=False)
    json: Json = field(repr=False)


@dataclass(frozen=True)
class MeasureDetail:
    """What the value of a measure means, and an execution that attains it."""

    meaning: str
    lower_bound: bool
    explanation: str | None
    trace: Trace | None = field(repr=False)
    json: Json = field(repr=False)


@dataclass(frozen=True)
class Statistics:
    """A measure over the finished runs. `low` and `high` are the 95% interval of the mean.

    A figure is None if too few runs finished, or if the measure is `left_out`, as the rounds of a
    large population are.
    """

    mean: float | None
    low: float | None
    high: float | None
    deviation: float | None
    min: int | None
    median: int | None
    max: int | None
    quantiles: dict[int, int]
    left_out: bool
    json: Json = field(repr=False)


@dataclass(frozen=True)
class Conjecture:
    """A formula that fits a measure of a sweep, or else the `reason` why there is none.

    The declaration to paste into the protocol is the `claim` or the `definition`.
    """

    formula: str | None
    reason: str | None
    claim: str | None
    definition: str | None
    gives: Literal["each", "worst"] | None
    sizes: list[int]
    left_out: list[int]
    json: Json = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Result(Shown):
    """What a `Report` and a `Sample` have in common.

    `graph` is the label of the network, `stopped` the cause that ended the run early, and `error`
    the error in the model that an instance of a family has in place of answers.
    """

    protocol: str
    graph: str | None
    parameters: Json
    warnings: list[str]
    stopped: str | None
    error: Error | None
    json: Json

    def _summary(self, answers: list[tuple[str, object]]) -> str:
        if "max_degree" in self.json:  # then the graph and the parameters are a counterexample's
            degree = self.json["max_degree"]
            covered = f"every graph of degree at most {degree}" if degree else "every graph"
        else:
            settings = (f"{name} = {value}" for name, value in self.parameters.items())
            covered = ", ".join([str(self.graph), *settings])
        ends = [("stopped", self.stopped), ("error", self.error and self.error.message)]
        lines = [*answers, *((name, text) for name, text in ends if text)]
        width = max((len(name) for name, _ in lines), default=0)
        rows = (f"  {name:{width}}  {value}" for name, value in lines)
        return "\n".join([f"{self.protocol} on {covered}", *rows])


@dataclass(frozen=True, eq=False, repr=False)
class Report(Result):
    """The answers of `check`, `prove`, `hunt` or `simulate`, or of one instance of a sweep.

    `status` is the exit status. `nodes` has the name of each process, or its node if the network
    was a NetworkX graph. `trace` is the execution of a simulation.
    """

    status: int
    properties: dict[str, Property]
    measures: dict[str, Amount]
    measure_details: dict[str, MeasureDetail]
    configurations: int | None
    legitimate: int | None
    nodes: list[Hashable]
    trace: Trace | None

    @property
    def ok(self) -> bool:
        """Whether the exit status is 0, which says that every property holds."""
        return self.status == 0

    def __repr__(self) -> str:
        lines: list[tuple[str, object]] = [(p.name, p.verdict) for p in self.properties.values()]
        for name, amount in self.measures.items():
            detail = self.measure_details.get(name)
            lines.append((name, f"at least {amount}" if detail and detail.lower_bound else amount))
        if self.trace:
            lines.append(("trace", f"of length {len(self.trace.steps)}"))
        return self._summary(lines)


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Result):
    """The random runs of `sample` on one network."""

    runs: int
    unfinished: int
    measures: dict[str, Statistics]

    def __repr__(self) -> str:
        means = [(name, _mean(figures)) for name, figures in self.measures.items()]
        return self._summary([("runs", f"{self.runs}, {self.unfinished} unfinished"), *means])


@dataclass(frozen=True)
class Replay:
    """`ok` says that all the evidence is confirmed, and `text` is what the program printed."""

    ok: bool
    status: int
    rejections: list[Error]
    text: str = field(repr=False)


@dataclass(frozen=True)
class Case:
    """A case of a suite. `message` says how it differs, or why it has no answer."""

    name: str
    file: str
    line: int
    outcome: Literal["matched", "failure", "error", "skipped"]
    message: str | None


@dataclass(frozen=True)
class Suite:
    """`ok` says that every case matched or was recorded, and `text` is what the program printed."""

    ok: bool
    status: int
    cases: list[Case]
    text: str = field(repr=False)


Record = TypeVar("Record", Trace, Property, MeasureDetail, Statistics, Conjecture, Report, Sample)


def _record(kind: type[Record], json: Json, **converted: Any) -> Record:
    """Takes each attribute that is not among `converted` from the field of its name."""
    # A field that would be false is left out of the JSON.
    defaults = {each.name: False if each.type == "bool" else None for each in fields(kind)}
    values: Json = {name: json.get(name, default) for name, default in defaults.items()}
    values.update(converted, json=json)
    return kind(**values)


def _integer(digits: int | str) -> int:
    # A huge count is a string, which `int` refuses past 4,300 digits.
    return int(Decimal(digits))


def _count(json: Json, key: str) -> int | None:
    return None if json.get(key) is None else _integer(json[key])


def _amount(json: Any) -> Any:
    if not isinstance(json, dict):
        return json
    if "exact" in json:
        numerator, _, denominator = json["exact"].partition("/")
        return Fraction(_integer(numerator), _integer(denominator or 1))
    high = math.inf if json["high"] is None else json["high"]
    return Enclosure(json["low"], high, json.get("partial", False))


def _trace(holder: Json) -> Trace | None:
    return _record(Trace, holder["trace"]) if holder.get("trace") else None


def _property(json: Json) -> Property:
    return _record(
        Property,
        json,
        count=_count(json, "count"),
        worst_case=_amount(json.get("worst_case")),
        trace=_trace(json),
    )


def _statistics(json: Json) -> Statistics:
    quantiles = {int(percent): value for percent, value in json.get("quantiles", {}).items()}
    return _record(Statistics, json, quantiles=quantiles)


def _mean(figures: Statistics) -> str:
    if figures.left_out:
        return "left out"
    return "unknown" if figures.mean is None else f"mean {figures.mean:g}"


def read_conjectures(lines: list[Json]) -> dict[str, Conjecture]:
    found = (item for line in lines for item in line.get("conjectures", {}).items())
    return {name: _record(Conjecture, each) for name, each in found}


def _parameter(value: object) -> object:
    """The lines of `sample`, and those with an error, give each value as text."""
    if not isinstance(value, str):
        return value
    if re.fullmatch("-?[0-9]+", value):
        return int(value)
    return {"true": True, "false": False}.get(value, value)


def _result_fields(json: Json, graph_files: Mapping[str, GraphFile], page: Page | None) -> Json:
    parameters = json.get("parameters", json.get("amendments", {}).get("parameters")) or {}
    return {
        "_page": page,
        "graph": (json.get("graph") or {}).get("label"),
        "parameters": {name: _parameter(value) for name, value in parameters.items()},
        "warnings": [w if isinstance(w, str) else w["message"] for w in json.get("warnings", [])],
        "stopped": (json.get("stopped") or {}).get("cause"),
        "error": read_error(json["error"], graph_files) if "error" in json else None,
    }


def read_report(
    json: Json, status: int, graph_files: Mapping[str, GraphFile], page: Page | None
) -> Report:
    graph = json.get("graph") or {}
    names = graph.get("names", [])
    file = graph_files.get(graph.get("label", "").partition("+")[0])
    details = json.get("measure_details", {})
    return _record(
        Report,
        json,
        **_result_fields(json, graph_files, page),
        status=json.get("exit", status),
        properties={each["name"]: _property(each) for each in json["properties"]},
        measures={name: _amount(each) for name, each in json["measures"].items()},
        measure_details={
            name: _record(MeasureDetail, each, trace=_trace(each)) for name, each in details.items()
        },
        configurations=_count(json, "configurations"),
        legitimate=_count(json, "legitimate"),
        nodes=file.nodes_called(names) if file else names,
        trace=_trace(json),
    )


def read_sample(json: Json, graph_files: Mapping[str, GraphFile], page: Page | None) -> Sample:
    return _record(
        Sample,
        json,
        **_result_fields(json, graph_files, page),
        runs=json.get("runs", 0),
        unfinished=json.get("unfinished", 0),
        measures={name: _statistics(each) for name, each in json["measures"].items()},
    )
