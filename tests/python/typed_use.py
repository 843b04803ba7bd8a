"""mypy checks this file, to show that a caller gets the types that the manual promises."""

from pathlib import Path

import settle

verdict: settle.Verdict = settle.check("p", "ring:3", any_option=1).properties["closure"].verdict
amount: settle.Amount = settle.sweep(Path("p"), ["ring:3"])[0].measures["steps"]
theorem: settle.Report = settle.prove("p", max_degree=3)
proofs: settle.Family[settle.Report] = settle.prove("p", graphs="ring:3..5")
hunts: settle.Family[settle.Report] = settle.hunt("p", graphs="ring:3..5", effort=0.1)
mean: float | None = settle.sample("p", "ring:3", runs=5).measures["steps"].mean
samples: list[settle.Sample] = list(settle.sample("p", graphs="ring:3..5"))
run: settle.Trace | None = settle.sample("p", "ring:3", run=1).trace
formula: str | None = settle.sweep("p", "ring:3..6", fit=True).conjectures["steps"].formula
solutions: list[settle.Solution] = settle.synthesize("p", "ring:3", least="S").solutions

# Under --strict, an `ignore` that hides no error is an error.
settle.check("p", "ring:3", daemon="centrall")  # type: ignore[arg-type]
settle.sample("p", "ring:3", runs="many")  # type: ignore[call-overload]
