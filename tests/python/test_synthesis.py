"""Filling the holes of a protocol."""

import pytest

import settle

pytestmark = pytest.mark.filterwarnings("ignore:the protocol reads the root")

RING = """protocol two_way_ring
topology ring
daemon central
param S = 3
var x: 0..S-1
hole Bottom(own: 0..S-1, right: 0..S-1): 0..S-1
hole Middle(left: 0..S-1, own: 0..S-1, right: 0..S-1): 0..S-1
hole Top(left: 0..S-1, own: 0..S-1, right: 0..S-1): 0..S-1
def Next(p) = if p == root then Bottom(p.x, succ(p).x)
    else if succ(p) == root then Top(pred(p).x, p.x, succ(p).x)
    else Middle(pred(p).x, p.x, succ(p).x)
action Move: p.x != Next(p) -> p.x := Next(p)
property one_token: eventually always count(q in V: enabled(q)) == 1
property fair: forall q in V: always eventually moved(q)
"""


def test_a_solution_is_a_protocol_that_holds(tmp_path):
    result = settle.synthesize(RING, "ring:3..5", least="S", output="done.stab")
    assert (result.outcome, result.least, result.ok) == ("found", 3, True)
    (solution,) = result.solutions
    assert set(solution.definitions) == {"Bottom", "Middle", "Top"}
    assert (tmp_path / "done.stab").read_text() == solution.text
    assert settle.check(solution.text, "ring:5").ok
    assert result.larger_networks[0].graphs == "ring:6"


def test_no_solution_is_an_answer():
    result = settle.synthesize(RING, "ring:3..5", param={"S": 2})
    assert (result.outcome, result.least, result.solutions, result.status) == ("none", None, [], 1)


def test_several_solutions_are_listed():
    result = settle.synthesize(RING, "ring:3", all=True, list_limit=2)
    assert (len(result.solutions), result.has_all_solutions) == (2, False)


def test_bad_input_is_raised():
    with pytest.raises(settle.Error, match="Z"):
        settle.synthesize(RING, "ring:3", least="Z")
