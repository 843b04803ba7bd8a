"""Runs settle, a model checker for self-stabilizing protocols, and reads its reports.

    >>> import settle
    >>> report = settle.check("dijkstra", "ring:5", measure=["steps"])
    >>> report.properties["convergence"].verdict, report.measures["steps"]
    ('holds', 24)

Each function runs the command of its name. A keyword such as `max_moves=100` becomes the option
`--max-moves 100`. The program is $SETTLE_PROGRAM, or else `settle` on the PATH. The page python.md
of settle's manual has the details.
"""

from ._commands import (
    check,
    hunt,
    lint,
    prove,
    replay,
    sample,
    show,
    simulate,
    sweep,
    synthesize,
    test,
)
from ._errors import AnswerWarning, Error, Interrupted
from ._family import Family
from ._reports import (
    Amount,
    Case,
    Conjecture,
    Enclosure,
    MeasureDetail,
    Move,
    Property,
    Replay,
    Report,
    Sample,
    State,
    Statistics,
    Suite,
    Trace,
    Verdict,
)
from ._synthesis import Solution, Synthesis, Trial

__all__ = [
    "Amount",
    "AnswerWarning",
    "Case",
    "Conjecture",
    "Enclosure",
    "Error",
    "Family",
    "Interrupted",
    "MeasureDetail",
    "Move",
    "Property",
    "Replay",
    "Report",
    "Sample",
    "Solution",
    "State",
    "Statistics",
    "Suite",
    "Synthesis",
    "Trace",
    "Trial",
    "Verdict",
    "check",
    "hunt",
    "lint",
    "prove",
    "replay",
    "sample",
    "show",
    "simulate",
    "sweep",
    "synthesize",
    "test",
]
