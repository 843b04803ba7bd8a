"""NetworkX graphs as networks."""

import enum
from pathlib import Path

import networkx as nx
import numpy
import pytest

import settle

IDLE = "protocol idle\nvar x: bool\naction A: false -> p.x := true\n"


def check(graph, claim="true", declarations="", **options):
    return settle.check(IDLE + declarations, graph, eval=f"always {claim}", **options)


def links(report):
    return {frozenset(report.nodes[end] for end in link) for link in report.json["graph"]["links"]}


def test_a_graph_gives_the_answers_of_the_same_named_network():
    report = settle.check("dijkstra", nx.cycle_graph(5), measure="steps")
    assert (report.graph, report.measures["steps"]) == ("graph", 24)


@pytest.mark.parametrize(
    "nodes",
    [
        [30, -1, 2**70, 4],
        [30, 10, 20],
        [1.5, 1.0, 2.0],
        [(0, 1), (0, 0), frozenset({1})],
        ['say "a"', "<b>&amp;'", "back\\", " padded ", "Zürich 東京 🙂", "a-b,c+d", "%1", "\u2028"],
        ["1", "01", "1.0"],
    ],
)
def test_nodes_survive(nodes):
    graph = nx.path_graph(nodes)
    report = check(graph, root=nodes[1])
    assert sorted(report.json["graph"]["names"]) == sorted(map(str, nodes))
    assert links(report) == set(map(frozenset, graph.edges))
    assert report.nodes[report.json["root"]] == nodes[1]


@pytest.mark.parametrize(("nodes", "key"), [([2, 0, 1], "label"), (["n0", "n1", "n2"], "name")])
def test_numbered_nodes_are_shown_by_their_labels(nodes, key):
    graph = nx.path_graph(nodes)
    nx.set_node_attributes(graph, dict(zip(nodes, ["Lyon", "Turin", "Bern"], strict=True)), key)
    report = check(graph, root="Turin")
    assert sorted(report.json["graph"]["names"]) == ["Bern", "Lyon", "Turin"]
    assert links(report) == set(map(frozenset, graph.edges))
    assert report.nodes[report.json["root"]] == nodes[1]


def test_ids_root_and_weights_survive():
    graph = nx.Graph([("a", "b", {"weight": 2**53 + 1}), ("b", "c", {"weight": 2.0})])
    nx.set_node_attributes(graph, {"a": 2**62 + 1, "b": numpy.int64(5), "c": -3}, "id")
    graph.nodes["c"]["root"] = True
    json = check(graph).json
    assert (json["ids"], json["root"]) == ([2**62 + 1, 5, -3], 2)
    assert json["graph"]["weights"] == [[0, 1, 2**53 + 1], [1, 2, 2]]
    assert check(nx.Graph([((0, 0), (0, 1))], root=(0, 1))).json["root"] == 1


def test_attributes_become_constants():
    graph = nx.grid_2d_graph(1, 2)
    role = enum.Enum("Role", "Server Client")
    graph.nodes[0, 0].update(level=3, up=numpy.True_, role=role.Server, boss=None, pair=(1, 2))
    graph.nodes[0, 1].update(level=1, up=False, role="Client", boss=(0, 0), pair=[2, 2])
    nx.set_node_attributes(graph, {(0, 0): numpy.zeros((3, 3)), (0, 1): "a\0b"}, "unread")
    types = {
        "level": "0..3",
        "up": "bool",
        "role": "Role",
        "boss": "neighbor?",
        "pair": "(1..2, 1..2)",
    }
    declarations = "enum Role { Server, Client }\n"
    declarations += "".join(f"const {name}: {kind} from graph\n" for name, kind in types.items())
    claim = (
        "root.level == 3 and root.up and root.role == Server and root.boss == none"
        " and root.pair == (1, 2)"
        " and not V[1].up and V[1].role == Client and V[1].boss == root"
    )
    assert check(graph, claim, declarations).ok


def test_arrows_orient_a_ring():
    report = check(nx.DiGraph([(0, 2), (2, 1), (1, 0)]))
    assert report.json["graph"]["line"] == [0, 2, 1]
    assert links(check(nx.star_graph(3).to_directed())) == links(check(nx.star_graph(3)))


def test_parallel_edges_are_one_link_that_has_one_weight():
    graph = nx.MultiGraph([(0, 1, {"weight": 2}), (0, 1, {"weight": 3}), (1, 2, {"weight": 1})])
    assert check(graph).json["graph"]["links"] == [[0, 1], [1, 2]]
    with pytest.raises(settle.Error, match="two weights, 2 and 3"):
        check(graph, "weight(V[0], V[1]) > 0")


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.DiGraph([("a", "b"), ("a", "c")]), "two edges leave node a"),
        (nx.Graph([(0, 1), (1, 1)]), "node 1 has a self-loop"),
        (nx.Graph([(0, 1), (2, 3)]), "not connected"),
        (nx.Graph(), "at least"),
        (nx.Graph([(1, "1")]), "nodes 1 and '1' both have the name 1"),
        (nx.Graph([("a\nb", "c")]), "not one line of text"),
        (nx.Graph([("a\0b", "c")]), "not one line of text"),
        (nx.Graph([("\ud800", "c")]), "not one line of text"),
        (nx.Graph([("", "c")]), "not one line of text"),
    ],
)
def test_a_graph_that_is_no_network_is_refused_without_a_line_number(graph, message):
    with pytest.raises(settle.Error, match=message) as caught:
        check(graph)
    assert "graph: " in str(caught.value)
    assert caught.value.line is None


@pytest.mark.parametrize(
    ("attributes", "message"), [({"weight": 0.5}, "not a plain integer"), ({"cost": 4}, "'cost'")]
)
def test_doubtful_weights_are_refused_if_they_are_read(attributes, message):
    with pytest.raises(settle.Error, match=message):
        check(nx.Graph([(0, 1, attributes)]), "weight(V[0], V[1]) > 0")


def test_a_family_mixes_objects_names_and_files():
    Path("edges").write_text("0 1\n")
    graphs = iter([nx.grid_2d_graph(2, 2), "star:3", Path("edges")])
    family = settle.sweep("bfs", graphs, property="closure")
    assert [report.graph for report in family] == ["./edges", "star:3", "graphs[0]"]
    assert family[2].nodes == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_one_graph_is_a_family_whose_instances_keep_its_nodes():
    family = settle.sweep("bfs", nx.path_graph([(0,), (1,), (2,)]), root="all", property="closure")
    assert [report.nodes[report.json["root"]] for report in family] == [(0,), (1,)]


def test_a_fault_in_a_family_names_its_graph():
    with pytest.raises(settle.Error, match=r"^graphs\[1\]: .*self-loop"):
        settle.sweep("bfs", [nx.path_graph(2), nx.Graph([(0, 1), (1, 1)])])
    with pytest.raises(settle.Error, match="no graphs"):
        settle.sweep("bfs", [])
    with pytest.raises(settle.Error, match="one file of graph6 lines"):
        settle.sweep("bfs", ["path:2"] * 400_000)
