"""The result of `synthesize`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ._program import Json


@dataclass(frozen=True)
class Solution:
    """`definitions` has the text that fills each hole, and `text` is the finished protocol."""

    definitions: dict[str, str]
    text: str = field(repr=False)


@dataclass(frozen=True)
class Trial:
    """A check of the first solution on networks that had no part in the search.

    `failure` is the property that fails, or the error in the model.
    """

    graphs: str
    verdict: Literal["holds", "fails", "unknown", "error"]
    failure: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Synthesis:
    """What the search found. `least` is the least value of the parameter that `least=` names."""

    protocol: str
    graphs: str
    outcome: Literal["found", "none", "unknown"]
    least: int | None
    solutions: list[Solution]
    has_all_solutions: bool
    larger_networks: list[Trial]
    warnings: list[str]
    stopped: str | None
    status: int
    json: Json

    @property
    def ok(self) -> bool:
        """Whether the exit status is 0: there is a solution, and no limit cut their list short."""
        return self.status == 0

    def __repr__(self) -> str:
        least = "" if self.least is None else f", with the least value {self.least}"
        return f"{self.protocol} on {self.graphs}: {self.outcome}{least}"


def read_synthesis(json: Json, status: int) -> Synthesis:
    return Synthesis(
        protocol=json["protocol"],
        graphs=json["graphs"],
        outcome=json["outcome"],
        least=json["least"],
        solutions=[Solution(each["definitions"], each["text"]) for each in json["solutions"]],
        has_all_solutions=json["has_all_solutions"],
        larger_networks=[
            Trial(each["graphs"], each["verdict"], each["failure"])
            for each in json["larger_networks"]
        ],
        warnings=json["warnings"],
        stopped=(json["stopped"] or {}).get("cause"),
        status=status,
        json=json,
    )
