"""Families, and their tables in pandas."""

import math
import subprocess
import sys
from fractions import Fraction

import pytest

import settle


def test_a_sweep_is_a_sequence_of_reports():
    family = settle.sweep("dijkstra", "ring:3..4", param={"K": [3, 4]}, measure="steps")
    assert [(r.graph, r.parameters["K"], r.status) for r in family] == [
        ("ring:3", 3, 0),
        ("ring:3", 4, 0),
        ("ring:4", 3, 1),
        ("ring:4", 4, 0),
    ]
    assert (family.ok, family.status, family[-1].measures["steps"]) == (False, 1, 13)
    assert "The smallest failure" in family.summary

    table = family.to_pandas()
    assert list(table["n"]) == list(table["m"]) == [3, 3, 4, 4]
    assert list(table["K"]) == [3, 4, 3, 4]
    assert list(table["convergence"]) == ["holds", "holds", "fails", "holds"]
    assert list(table["steps"]) == [3, 3, math.inf, 13]


def test_a_sweep_that_is_stopped_is_not_ok():
    family = settle.sweep("dijkstra", "ring:3..200", measure="rounds", timeout=1, threads=1)
    assert (family.ok, family.status) == (False, 3)
    assert "Stopped: the time limit" in family.summary
    assert len(family.to_pandas()) == len(family)


def test_the_table_has_a_mean_as_a_float_and_as_a_fraction():
    table = settle.sweep("herman", "ring:3,5", measure="expected-steps").to_pandas()
    assert list(table["expected-steps"]) == [4 / 3, 3.2]
    assert list(table["expected-steps.exact"]) == [Fraction(4, 3), Fraction(16, 5)]


def test_the_table_keeps_large_integers_exact_beside_missing_ones():
    text = "protocol wide\nparam big = 0\nvar x: 0..1\naction A: false -> p.x := 0\n"
    measure = "max big + root.x when n == 2"
    table = settle.sweep(text, "path:2..3", param={"big": 2**60}, measure=measure).to_pandas()
    assert table["measure"][0] == 2**60 + 1
    assert math.isnan(table["measure"][1])


def test_columns_of_one_name_are_told_apart():
    text = "protocol clash\nparam status = 7\nvar x: 0..1\naction A: false -> p.x := 0\n"
    text += "property top: always true\nmeasure top: max root.x when true\n"
    row = settle.sweep(text, "path:2", measure="top").to_pandas().iloc[0]
    assert (row["status"], row["parameter.status"]) == (0, 7)
    assert (row["property.top"], row["measure.top"]) == ("holds", 1)


def test_the_table_of_samples_has_every_figure():
    family = settle.sample("dijkstra", graphs="ring:3", param={"K": "n+1..n+2"}, runs=20)
    table = family.to_pandas()
    assert (list(table["n"]), list(table["K"]), list(table["runs"])) == ([3, 3], [4, 5], [20, 20])
    assert list(table["moves"]) == [sample.measures["moves"].mean for sample in family]
    assert list(table["moves.quantiles.95"]) == [s.measures["moves"].quantiles[95] for s in family]


def test_a_new_figure_reaches_the_table(stand_in):
    stand_in('"$real" "$@" | sed \'s/"mean"/"skew":0.5,"mean"/\'')
    family = settle.sample("dijkstra", graphs="ring:3", measure="steps", runs=5)
    assert list(family.to_pandas()["steps.skew"]) == [0.5]


def test_a_journal_is_reused_for_text():
    text = settle.show("dijkstra")
    settle.sweep(text, "ring:3", journal="kept")
    assert "from the journal" in settle.sweep(text, "ring:3..4", journal="kept").summary


def test_networkx_and_pandas_are_imported_only_when_used(monkeypatch):
    script = "import settle, sys; settle.sweep('dijkstra', 'ring:3'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"settle", "networkx", "pandas", "numpy"} & set(modules) == {"settle"}
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="to_pandas needs pandas"):
        settle.sweep("dijkstra", "ring:3").to_pandas()


def test_a_fit_gives_conjectures():
    family = settle.sweep("israeli_jalfon", "ring:3..7", measure="expected-steps", fit=True)
    conjecture = family.conjectures["expected-steps"]
    assert (len(family), conjecture.sizes) == (5, [3, 4, 5, 6, 7])
    assert (conjecture.formula, conjecture.claim) == ("n * (n - 1) / 2", None)
    assert settle.sweep("dijkstra", "ring:3").conjectures == {}


def test_drawing_the_page_does_not_write_the_plots_again(tmp_path):
    family = settle.sweep("dijkstra", "ring:3", measure="steps", pgfplots="plot.tex")
    (tmp_path / "plot.tex").unlink()
    family.page()
    assert not (tmp_path / "plot.tex").exists()


def test_rounds_on_counts_are_left_out():
    sample = settle.sample("population_leader", "complete:200", runs=2)
    assert (sample.measures["rounds"].left_out, sample.measures["steps"].left_out) == (True, False)
    assert "rounds  left out" in repr(sample)
