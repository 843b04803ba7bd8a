"""Each command, its options, and its errors."""

import json
import math
import pickle
import warnings
from fractions import Fraction
from pathlib import Path

import pytest

import settle

# On three processes or more, the action leaves the type of x.
OVERFLOWING = """protocol overflowing
var x: 0..2
action Up: p.x < 2 -> p.x := p.x + n - 1
legitimate: forall q in V: q.x == 2
"""
MISSPELT = "protocol misspelt\nvar x: bool\naction A: p.y -> p.x := true\n"


def place(error):
    return error.file, error.line, error.column


def test_check_gives_verdicts_and_measures():
    report = settle.check("dijkstra", "ring:5", measure=["steps"])
    assert report.properties["convergence"].verdict == "holds"
    assert report.measures == {"steps": 24}
    assert len(report.measure_details["steps"].trace.steps) == 24
    assert (report.ok, report.status, report.stopped) == (True, 0, None)
    assert (report.configurations, report.legitimate) == (3125, 85)
    assert (report.protocol, report.graph, report.parameters) == ("dijkstra", "ring:5", {"K": 5})


def test_a_failure_is_an_answer_with_its_counterexample():
    report = settle.check("dijkstra", "ring:4", param={"K": 2}, daemon="central", measure="steps")
    assert (report.ok, report.status) == (False, 1)
    trace = report.properties["convergence"].trace
    assert trace.states[trace.loop] == trace.states[-1]
    assert report.measures["steps"] == "unbounded"
    assert report.properties["closure"].trace is None


def test_a_claim_with_a_bound_has_its_worst_case():
    claim = "eventually legitimate within 3 steps"
    answer = settle.check("dijkstra", "ring:4", eval=claim).properties["eval"]
    assert (answer.verdict, answer.worst_case, answer.unit) == ("fails", 13, "steps")
    assert (answer.query, answer.lemma, answer.lower_bound) == (False, False, False)


def test_a_stopped_run_says_why():
    report = settle.check("dijkstra", "ring:40", measure="rounds", timeout=1e-6)
    assert (report.status, report.stopped, report.measures["rounds"]) == (3, "timeout", "unknown")


def test_fractions_are_exact():
    mean = settle.check("herman", "ring:3", measure="expected-steps").measures["expected-steps"]
    assert isinstance(mean, Fraction)
    assert mean == Fraction(4, 3)


@pytest.mark.parametrize("n", [40, 650])
def test_counts_are_exact_past_the_range_of_floats(n):
    text = "protocol wide\nvar x: 1..3\naction A: false -> p.x := 1\n"
    report = settle.check(text, f"path:{n}", eval="always true", store="diagrams")
    assert report.configurations == 3**n


def test_every_form_of_amount_is_read(stand_in):
    measures = {
        "narrow": {"low": 1.0, "high": 2.0},
        "open": {"low": 1.0, "high": None, "partial": True},
        "whole": {"low": 3.0, "high": 3.0, "exact": "3"},
        "long": {"low": 0.0, "high": 1.0, "exact": "1/1" + "0" * 5000},
        "empty": "none",
    }
    line = {"format": 1, "protocol": "p", "properties": [], "measures": measures}
    stand_in(f"echo '{json.dumps(line)}'")
    read = settle.check("p", "ring:3").measures
    assert float(read["narrow"]) == 1.5
    assert read["open"] == settle.Enclosure(1.0, math.inf, partial=True)
    assert (read["whole"], read["long"], read["empty"]) == (3, Fraction(1, 10**5000), "none")


def test_prove_takes_no_network_or_one_or_a_family():
    theorem = settle.prove("independent_set", property="convergence")
    assert (theorem.graph, theorem.properties["convergence"].method) == (None, "theorem")
    assert repr(theorem).startswith("independent_set on every graph\n")
    assert settle.prove("dijkstra", "ring:6", property="closure").ok
    family = settle.prove("dijkstra", graphs="ring:4..5", property="closure")
    assert [report.graph for report in family] == ["ring:4", "ring:5"]


def test_hunt_marks_its_lower_bounds():
    options = {"property": "closure", "measure": "steps", "effort": 0.002}
    report = settle.hunt("dijkstra", "ring:4", **options)
    assert report.status == 3
    assert report.measure_details["steps"].lower_bound
    assert f"at least {report.measures['steps']}" in repr(report)
    table = settle.hunt("dijkstra", graphs="ring:3..4", **options).to_pandas()
    assert list(table["steps.lower_bound"]) == [True, True]


def test_simulate_follows_a_script():
    trace = settle.simulate("dijkstra", "ring:4", start="x=0,2,1,0", script="0; 1,3").trace
    assert [[move["process"] for move in step] for step in trace.steps] == [[0], [1, 3]]
    assert [process["x"] for process in trace.states[-1]["processes"]] == [1, 1, 1, 1]


def test_sample_gives_statistics_and_single_runs():
    sample = settle.sample("dijkstra", "ring:4", runs=50, seed=3)
    steps = sample.measures["steps"]
    assert (sample.runs, sample.unfinished) == (50, 0)
    assert steps.min <= steps.low < steps.mean < steps.high <= steps.max
    assert steps.quantiles[50] == steps.median
    longest = settle.sample("dijkstra", "ring:4", seed=3, run=steps.json["max_run"])
    assert len(longest.trace.steps) == steps.max


def test_unfinished_runs_give_a_warning_at_the_call():
    with pytest.warns(settle.AnswerWarning) as caught:
        sample = settle.sample("independent_set", "ring:4", daemon="synchronous", runs=20)
    assert sample.unfinished > 0
    assert [str(warning.message) for warning in caught] == sample.warnings
    assert caught[0].filename == __file__


def test_only_warnings_that_affect_answers_are_raised(stand_in):
    notes = [{"message": "harmless"}, {"message": "serious", "affects_answers": True}]
    line = {"format": 1, "protocol": "p", "properties": [], "measures": {}, "warnings": notes}
    stand_in(f"echo '{json.dumps(line)}'")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert settle.check("p", "ring:3").warnings == ["harmless", "serious"]
    assert [str(warning.message) for warning in caught] == ["serious"]


def test_replay_confirms_reports_families_and_files():
    report = settle.check("dijkstra", "ring:4", param={"K": 2})
    assert "Confirmed 1 trace" in settle.replay(report).text
    family = settle.sweep("dijkstra", "ring:4..5", param={"K": 2}, property="convergence")
    assert "Confirmed 2 traces" in settle.replay(family).text
    Path("saved.json").write_text(json.dumps(report.json))
    assert settle.replay("saved.json").ok


def test_replay_rejects_a_changed_trace():
    report = settle.check("dijkstra", "ring:4", param={"K": 2})
    report.properties["convergence"].trace.states[1]["processes"][0]["x"] ^= 1
    replay = settle.replay(report)
    assert (replay.ok, replay.status) == (False, 1)
    assert ["convergence is rejected" in error.message for error in replay.rejections] == [True]


def test_replay_raises_on_a_malformed_file():
    Path("saved.json").write_text("{")
    with pytest.raises(settle.Error, match=r"saved\.json"):
        settle.replay("saved.json")


def test_suites_give_the_outcome_of_each_case():
    case = '[[case]]\nprotocol = "dijkstra"\ngraph = "ring:4"\nmeasures = {{ steps = {} }}\n'
    Path("suite.toml").write_text(case.format(13) + case.format(12))
    for options in ({}, {"junit": "results.xml"}):
        suite = settle.test("suite.toml", **options)
        assert (suite.ok, suite.status) == (False, 1)
        assert [(c.line, c.outcome) for c in suite.cases] == [(1, "matched"), (5, "failure")]
        assert "expected 12, got 13" in suite.cases[1].message
    assert Path("results.xml").exists()


def test_a_wrong_suite_raises_with_its_place():
    Path("suite.toml").write_text('[[case]]\nprotocol = "dijkstra"\ngrahp = "ring:4"\n')
    with pytest.raises(settle.Error, match="grahp") as caught:
        settle.test("suite.toml")
    assert place(caught.value)[:2] == ("suite.toml", 3)


def test_a_case_that_expects_an_unknown_name_raises_with_the_other_cases():
    case = '[[case]]\nprotocol = "dijkstra"\ngraph = "ring:3"\n'
    Path("suite.toml").write_text(case + case + 'verdicts = { closur = "holds" }\n')
    with pytest.raises(settle.Error, match="closur") as caught:
        settle.test("suite.toml")
    assert [case.outcome for case in caught.value.result.cases] == ["matched", "error"]


def test_lint_returns_all_errors():
    assert settle.lint("dijkstra") == []
    errors = settle.lint(MISSPELT + "action B: p.z -> p.x := true\n", OVERFLOWING)
    assert [place(error)[:2] for error in errors] == [("<text 1>", 3), ("<text 1>", 4)]
    with pytest.raises(settle.Error, match="no option --strict"):
        settle.lint("dijkstra", strict=True)


def test_a_protocol_is_a_name_a_path_or_text():
    text = settle.show("dijkstra").replace("protocol dijkstra", "protocol mine")
    for name in ("mine.stab", "dijkstra", "-dash.stab"):
        Path(name).write_text(text)
    for protocol in (text, "mine.stab", Path("mine.stab"), Path("dijkstra"), "-dash.stab"):
        assert settle.check(protocol, "ring:3").protocol == "mine"
    assert settle.check("dijkstra", "ring:3").protocol == "dijkstra"


def test_text_imports_bundled_files_and_absolute_paths():
    Path("part.stab").write_text("module part\ndef Always = true\n")
    text = f'protocol mine\nimport dijkstra\nimport "{Path("part.stab").resolve()}"\n'
    assert settle.check(text, "ring:3", eval="always Always").ok


def test_an_error_in_the_text_has_its_place():
    with pytest.raises(settle.Error) as caught:
        settle.check(MISSPELT, "ring:3")
    assert place(caught.value) == ("<text>", 3, 13)
    assert str(caught.value).startswith(f"<text>:3:13: error: {caught.value.message}\n")
    assert caught.value.result is None


def test_an_error_in_an_option_has_its_place():
    with pytest.raises(settle.Error, match="unknown name 'foo'") as caught:
        settle.check("dijkstra", "ring:3", eval="always foo")
    assert (*place(caught.value), caught.value.end_column) == ("--eval", 1, 8, 11)


@pytest.mark.parametrize("command", [settle.check, settle.sample])
def test_an_error_in_the_model_has_its_place(command):
    Path("up.stab").write_text(OVERFLOWING)
    with pytest.raises(settle.Error, match="outside its type") as caught:
        command("up.stab", "path:3")
    assert place(caught.value) == ("up.stab", 3, 23)


@pytest.mark.parametrize("command", [settle.sweep, settle.sample])
def test_an_error_in_one_instance_keeps_the_others(command):
    with pytest.raises(settle.Error, match="outside its type") as caught:
        command(OVERFLOWING, graphs="path:2..3")
    assert place(caught.value) == ("<text>", 3, 23)
    family = caught.value.result
    assert [member.error for member in family] == [None, caught.value]
    assert list(family.to_pandas()["error"].isna()) == [True, False]


def test_a_misspelt_keyword_is_refused_with_a_hint():
    with pytest.raises(settle.Error, match="no option --mesure") as caught:
        settle.check("dijkstra", "ring:3", mesure="steps")
    assert "--measure" in caught.value.hint
    assert place(caught.value) == (None, None, None)


def test_keywords_become_options_by_one_rule(stand_in):
    stand_in('printf "%s\\n" "$@"')
    words = settle.show(
        "name",
        new_switch=True,
        new_option=2**70,
        absent=None,
        off=False,
        empty=[],
        ids=(-1, 2),
        root=(0, 1),
        eval=["f(a, b)", "c"],
        param={"K": range(3, 5), "on": True},
        symmetry=False,
        csv=Path("a b.csv"),
    )
    assert words.splitlines() == [
        *("show", "name", "--new-option", str(2**70), "--ids", "-1,2", "--root", "(0, 1)"),
        *("--eval", "f(a, b)", "--eval", "c", "--param", "K=3,4", "--param", "on=true"),
        *("--symmetry", "off", "--csv", "a b.csv", "--new-switch"),
    ]


def test_values_that_the_program_would_misread_are_refused():
    with pytest.raises(TypeError, match="Fraction"):
        settle.check("dijkstra", "ring:3", param={"K": Fraction(7, 2)})
    with pytest.raises(TypeError, match="graph must be"):
        settle.check("dijkstra", [(0, 1), (1, 2)])
    with pytest.raises(settle.Error, match="--daemon"):
        settle.check("dijkstra", "ring:3", daemon=["central", "distributed"])
    with pytest.raises(settle.Error, match="--tikz"):
        settle.check("dijkstra", "ring:3", tikz=True)


def test_large_ids_stay_exact_and_all_fields_stay_reachable():
    ids = [-1, 2**63 - 1, 2**53 + 1]
    report = settle.check("dijkstra", "ring:3", ids=ids, histogram="steps")
    assert report.json["ids"] == ids
    assert report.json["histograms"] == {"steps": [15, 6, 3, 3]}


def test_reports_and_errors_can_go_to_another_process():
    with pytest.raises(settle.Error) as caught:
        settle.sweep(OVERFLOWING, "path:2..3")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), place(copy)) == (str(caught.value), place(caught.value))
    assert copy.result[0].properties == caught.value.result[0].properties


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("kill -KILL $$", "ended by signal 9"),
        ("echo 'no library' >&2; exit 127", "status 127\nno library"),
        ("""echo '{"format":2}'""", "format 2"),
        ("echo hello", "not JSON"),
        ("true", "no report"),
    ],
)
def test_a_program_that_gives_no_usable_report_is_an_error(stand_in, script, message):
    stand_in(script)
    with pytest.raises(settle.Error, match=message):
        settle.check("dijkstra", "ring:3")


def test_a_missing_program_is_named(monkeypatch):
    monkeypatch.delenv("SETTLE_PROGRAM")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(settle.Error, match=r"cannot find the program settle.*SETTLE_PROGRAM"):
        settle.check("dijkstra", "ring:3")
