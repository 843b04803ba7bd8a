"""The results of a family of instances, and their table."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar, overload

from ._pages import Shown
from ._program import Json
from ._reports import Amount, Conjecture, Enclosure, Report, Sample

if TYPE_CHECKING:
    import pandas

Member = TypeVar("Member", Report, Sample)

# The kind of thing that a column shows, its name, and the column's value in one row.
Cell = tuple[str, str, object]


@dataclass(frozen=True, eq=False, repr=False)
class Family(Shown, Sequence[Member]):
    """A sequence with the result of each instance, smallest first.

    `status` is the exit status. `summary` is the program's own account, which says what was
    skipped or not varied, and whether a limit left instances out. After `fit=True`, `conjectures`
    has one for each measure.
    """

    _members: list[Member]
    status: int
    summary: str
    conjectures: dict[str, Conjecture]

    @property
    def ok(self) -> bool:
        """Whether the exit status is 0: every property holds, or every sampled run finished."""
        return self.status == 0

    def to_pandas(self) -> pandas.DataFrame:
        """A table with a row for each instance. The manual's python.md lists its columns."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_pandas needs pandas, which is not installed") from error

        columns: dict[tuple[str, str], list[object]] = {}
        for row, member in enumerate(self._members):
            for kind, name, value in _cells(member):
                if (kind, name) not in columns:
                    columns[kind, name] = [None] * len(self)
                columns[kind, name][row] = value
        uses = Counter(name for _, name in columns)
        table = {}
        for (kind, name), values in columns.items():
            # pandas turns integers into floats as soon as one is missing.
            is_wide = any(isinstance(value, int) and abs(value) > 2**53 for value in values)
            title = f"{kind}.{name}" if kind and uses[name] > 1 else name
            table[title] = pandas.Series(values, dtype=object if is_wide else None)
        return pandas.DataFrame(table)

    @overload
    def __getitem__(self, index: int) -> Member: ...
    @overload
    def __getitem__(self, index: slice) -> list[Member]: ...
    def __getitem__(self, index: int | slice) -> Member | list[Member]:
        return self._members[index]

    def __len__(self) -> int:
        return len(self._members)

    def __repr__(self) -> str:
        count = f"a family of {len(self)} instance{'' if len(self) == 1 else 's'}"
        return f"{count}\n{self.summary}".rstrip()


def _cells(member: Report | Sample) -> Iterator[Cell]:
    graph = member.json["graph"]
    links = graph.get("links")
    yield "", "graph", member.graph
    yield "", "n", graph.get("size", graph.get("nodes"))
    yield "", "m", len(links) if isinstance(links, list) else links
    for name, value in member.parameters.items():
        yield "parameter", name, value
    yield from _report_cells(member) if isinstance(member, Report) else _sample_cells(member)
    if member.stopped:
        yield "", "stopped", member.stopped
    if member.error:
        yield "", "error", member.error.message


def _report_cells(report: Report) -> Iterator[Cell]:
    yield "", "status", report.status
    yield "", "configurations", report.configurations
    yield "", "legitimate", report.legitimate
    for name, claim in report.properties.items():
        yield "property", name, claim.verdict
        if claim.worst_case is not None:
            title = f"{name}.worst_case"
            yield from _amount_cells("property", title, claim.worst_case, claim.lower_bound)
    for name, amount in report.measures.items():
        detail = report.measure_details.get(name)
        yield from _amount_cells("measure", name, amount, bool(detail and detail.lower_bound))


def _amount_cells(kind: str, name: str, amount: Amount, is_lower_bound: bool) -> Iterator[Cell]:
    if isinstance(amount, Fraction):
        yield kind, name, float(amount)
        yield kind, f"{name}.exact", amount
    elif isinstance(amount, Enclosure):
        is_narrow = not amount.partial and amount.high < math.inf
        yield kind, name, float(amount) if is_narrow else math.nan
        yield kind, f"{name}.low", amount.low
        yield kind, f"{name}.high", amount.high
    elif isinstance(amount, str):
        yield kind, name, math.inf if amount == "unbounded" else math.nan
    else:
        yield kind, name, amount
    if is_lower_bound:
        yield kind, f"{name}.lower_bound", True


def _sample_cells(sample: Sample) -> Iterator[Cell]:
    yield "", "runs", sample.runs
    yield "", "unfinished", sample.unfinished
    for name, figures in sample.measures.items():
        yield "measure", name, math.nan if figures.mean is None else figures.mean
        for key, value in _flattened(figures.json):
            if key != "mean" and not key.startswith("histogram."):
                yield "measure", f"{name}.{key}", value


def _flattened(json: Json) -> Iterator[tuple[str, Any]]:
    for key, value in json.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", each) for inner, each in _flattened(value))
        else:
            yield key, value
