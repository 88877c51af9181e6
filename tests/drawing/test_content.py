"""Each kind of picture says what the model says."""

from collections import Counter
from itertools import product

import networkx as nx
import pytest
from hypothesis import given

import cstree_alg as ca
from cstree_alg import draw, testing
from cstree_alg.drawing.chain_event import positions
from cstree_alg.drawing.labelled_dag import edge_labels
from cstree_alg.drawing.palette import WHITE
from cstree_alg.drawing.scene import Edge, Node
from cstree_alg.drawing.views import automatic_kind
from cstree_alg.interventions.graphs import context_i_dags
from tests.drawing import models
from tests.drawing.geometry import arrows, lines
from tests.support import case


def inner_nodes(picture):
    """The drawn tree's inner nodes, by the labels on the path to them."""
    marks = list(picture.scene.flattened())
    edges = [mark for mark in marks if isinstance(mark, Edge)]
    nodes = {mark.centre: mark for mark in marks if isinstance(mark, Node)}
    paths = {edges[0].tail: ()}
    for edge in edges:
        paths[edge.head] = (*paths[edge.tail], *edge.label.lines)
    return {paths[edge.tail]: nodes[edge.tail] for edge in edges}


@given(testing.cstrees())
def test_stages_are_told_apart_without_colour(tree):
    drawn = inner_nodes(draw(tree, kind="tree"))
    numbers = []
    for stage in ca.as_staged_tree(tree).stages:
        nodes = [drawn[tuple(map(str, node))] for node in stage]
        [(fill, number)] = {(node.fill, node.label and node.label.lines) for node in nodes}
        assert (fill == WHITE) == (number is None) == (len(stage) == 1)
        numbers += [number] * (len(stage) > 1)
    assert len(set(numbers)) == len(numbers)


def test_the_legend_names_each_stage():
    legend = [line for line in lines(draw(ca.figure_1()).scene) if "|" in line]
    assert legend == ["X3 | X2=0", "X4 | X1=0, X3=0", "X4 | X1=0, X3=1", "X4 | X1=1, X3=0"]


def test_only_targeted_stages_are_square_and_new():
    drawn = inner_nodes(draw(case("proposition-4.5-if")))
    square = {path for path, node in drawn.items() if not node.radius}
    assert square == {("I", "0", "0"), ("I", "1", "0")}
    for path in (path for path in drawn if path[:1] == ("I",)):
        same = drawn[path].label.lines == drawn["observational", *path[1:]].label.lines
        assert same == (path not in square)


def test_edges_carry_the_probabilities_of_their_regime():
    model = case("proposition-4.5-if")
    distribution = ca.random_distribution(model, rng=5)
    leaves = inner_nodes(draw(distribution))
    for path, node in leaves.items():
        if len(path) == 3:
            regime, x1, x2 = (step.split(":")[0] for step in path)
            wanted = distribution.probabilities("X3", {"X1": x1, "X2": x2}, regime)
            out = [e for *_, e in arrows(draw(distribution).scene) if e.tail == node.centre]
            shown = [float(edge.label.lines[0].split(": ")[1]) for edge in out]
            assert shown == pytest.approx(wanted, abs=1e-3)
    assert len(leaves) == 15


@pytest.mark.parametrize("expanded", [False, True])
@pytest.mark.parametrize("kind", ["tree", "ceg", "stages"])
def test_a_stage_without_data_shows_no_estimate(kind, expanded):
    tree = ca.CStree({"A": 2, "B": 2})
    fitted = ca.fit(
        ca.as_staged_tree(tree) if expanded else tree, {"A": [0] * 4, "B": [0, 1, 1, 1]}
    )
    words = " ".join(lines(draw(fitted, kind=kind).scene))
    assert "0.75" in words
    assert "0.5" not in words
    assert words.count("?") == 3  # two outcomes, and the note


@given(testing.staged_trees() | testing.general_staged_trees())
def test_positions_are_the_nodes_with_equal_labelled_subtrees(tree):
    def words(node):
        below = (leaf for leaf in tree.leaves if leaf[: len(node)] == node)
        return {tuple(tree.labels[x[: k + 1]] for k in range(len(node), len(x))) for x in below}

    standing, futures = positions(tree), {node: words(node) for node in tree.children}
    for a, b in product(tree.children, repeat=2):
        assert (standing[a] == standing[b]) == (futures[a] == futures[b])


def test_the_chain_event_graph_has_one_path_for_each_leaf():
    graph = nx.MultiDiGraph(
        (e.tail, e.head) for *_, e in arrows(draw(ca.figure_1(), kind="ceg").scene)
    )
    root, *_, sink = nx.topological_sort(graph)
    assert len(graph) == 13
    assert len(list(nx.all_simple_edge_paths(graph, root, sink))) == 16


@given(testing.cstrees())
def test_the_panel_has_the_edges_of_the_context_graphs(tree):
    drawn = Counter(arrow[:2] for arrow in arrows(draw(tree, kind="graphs").scene))
    assert drawn == Counter(e for graph in ca.context_graphs(tree).values() for e in graph.edges)


@pytest.mark.parametrize("contexts", ["stagewise", "minimal"])
def test_the_panel_has_the_edges_of_the_i_dags(contexts):
    model = case("theorem-4.6-if-a")
    graphs = context_i_dags(model, contexts=contexts).values()
    drawn = Counter(a[:2] for a in arrows(draw(model, kind="graphs", contexts=contexts).scene))
    assert drawn == Counter(edge for graph in graphs for edge in graph.edges)


def test_a_large_panel_shows_what_each_context_changes():
    tree = models.sparse(14, 4)
    usual = set(ca.context_graph(tree, {}).edges)
    wanted = Counter((*edge, False) for edge in usual)
    for context, graph in ca.context_graphs(tree).items():
        kept = {edge for edge in usual if not set(edge) & set(context)}
        wanted.update((*edge, edge in kept) for edge in kept ^ set(graph.edges))
    drawn = arrows(draw(tree, kind="graphs").scene)
    assert Counter((i, j, edge.stroke.dashed) for i, j, edge in drawn) == wanted


def test_a_context_that_joins_many_ancestors_counts_the_new_edges():
    causes = [f"C{i}" for i in range(9)]
    stages = {name: [{}] for name in causes} | {"F": [{"E": 0}]}
    tree = ca.CStree(dict.fromkeys([*causes, "E", "F"], 2), stages)
    scene = draw(tree, kind="graphs").scene
    assert "Not shown: 36 edges that appear." in lines(scene)  # each pair of causes, given E=0
    assert sorted((i, j) for i, j, edge in arrows(scene) if edge.stroke.dashed) == [
        (cause, "F") for cause in causes
    ]


@given(testing.cstrees())
def test_the_labelled_dag_determines_the_tree(tree):
    labels = edge_labels(tree)
    for j, staging in enumerate(tree.stagings):
        for node in product(*map(range, staging.cards)):
            fixed = [
                (i, node[i])
                for i in range(j)
                if not any(set(face) <= set(enumerate(node)) for face in labels.get((i, j), [()]))
            ]
            assert tuple(fixed) == staging.stage_of(node)


def test_the_labels_of_figure_1():
    drawn = arrows(draw(ca.figure_1(), kind="ldag").scene)
    labelled = {(i, j): edge.label.lines for i, j, edge in drawn if edge.stroke.dashed}
    assert labelled == {("X1", "X3"): ("X2=0",), ("X2", "X4"): ("X1=0;", "X3=0")}
    assert len(drawn) == 6


def test_tables_list_stages_and_count_what_they_leave_out():
    tree = ca.CStree({"A": 2, "B": 2, "C": 2}, {"C": [{"B": 0}]})
    assert lines(draw(tree, kind="stages").scene)[-10:-1] == list("CAB0111*0")
    saturated = ca.CStree({f"X{i}": 2 for i in range(100)})
    assert "6.3e+29 stages of one node each" in " ".join(lines(draw(saturated).scene))


def test_large_trees_are_drawn_compactly():
    trees = case("coronary-paper"), models.sparse(30, 1), models.sparse(100, 1)
    assert list(map(automatic_kind, trees)) == ["tree", "ldag", "stages"]
    assert automatic_kind(models.dense(10, 1)) == "stages"  # few edges, with long labels
    assert automatic_kind(ca.as_staged_tree(models.dense(8, 1))) == "stages"
    assert set(trees[2].names) <= set(lines(draw(trees[2]).scene))


@pytest.mark.parametrize(
    ("model", "kind"),
    [
        (models.sparse(13, 1), "tree"),
        (models.sparse(100, 1), "ceg"),
        (models.sparse(301, 1), "graphs"),
        (ca.CStree({f"X{i}": 2 for i in range(12)}), "ceg"),
        (ca.CStree({f"X{i}": 2 for i in range(100)}), "ldag"),
    ],
)
def test_a_kind_that_is_too_large_names_another(model, kind):
    with pytest.raises(ca.LimitError, match="'stages'"):
        draw(model, kind=kind)
