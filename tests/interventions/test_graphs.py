"""Context I-DAGs, stage graphs, and the criteria of Definitions 4.3 and 4.4."""

from itertools import islice, permutations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from tests.interventions import twins
from tests.interventions.twins import SMALL

MODELS = testing.interventional_cstrees(testing.cstrees(min_variables=3, max_variables=4))


@given(MODELS)
def test_a_target_points_at_the_variables_with_a_targeted_node_in_the_subtree(model):
    tree, graphs = model.tree, ca.context_i_dags(model, contexts="minimal")
    assert set(graphs) == {ca.Context(), *ca.minimal_contexts(tree)}
    for context, graph in graphs.items():
        own = ca.context_graph(tree, context)
        from_targets = {
            (f"w_{regime}", name)
            for regime, target in model.targets.items()
            for name, node in twins.targeted_nodes(tree, target)
            if name not in context and node.agrees_with(context)
        }
        assert set(graph.edges) == {*own.edges, *from_targets}
        assert set(graph) == {*own, *(f"w_{regime}" for regime in model.targets)}


def test_a_dag_with_node_targets_has_the_classical_i_dag():
    dag = nx.DiGraph([("A", "C"), ("B", "C"), ("C", "D")])
    model = ca.with_node_targets(ca.from_dag(dag), {"u": ["A", "D"], "v": ["C"]})
    expected = {*dag.edges, ("w_u", "A"), ("w_u", "D"), ("w_v", "C")}
    assert {c: set(g.edges) for c, g in ca.context_i_dags(model).items()} == {
        ca.Context(): expected
    }
    assert set(ca.stage_graph(model, {"C": 1}).edges) == expected


def test_a_variable_named_like_a_target_node_stays_apart_from_it():
    model = ca.with_node_targets(ca.CStree({"w_I": 2}), {"I": ["w_I"]})
    assert list(ca.stage_graph(model, {}).edges) == [("w_I'", "w_I")]


def test_a_stage_graph_keeps_the_variables_of_its_context():
    model = ca.InterventionalCStree(SMALL, {"I": {"X2": [{"X1": 0}]}})
    common = {("X1", "X2"), ("X1", "X3")}
    assert set(ca.stage_graph(model, {"X1": 0, "X2": 1}).edges) == {*common, ("w_I", "X2")}
    assert set(ca.stage_graph(model, {"X1": 1}).edges) == {*common, ("X2", "X3")}
    with pytest.raises(ca.InputError, match="X1, X2, X3"):
        ca.stage_graph(model, {"Y": 0})


def literal_criteria(a, b):
    """Definitions 4.3 and 4.4, by trying every bijection."""
    if set(ca.minimal_contexts(a.tree)) != set(ca.minimal_contexts(b.tree)):
        return False, False
    own, others = (ca.context_i_dags(model, contexts="minimal") for model in (a, b))
    ws = [f"w_{regime}" for regime in a.targets]
    compatible = same = False
    for images in permutations(f"w_{regime}" for regime in b.targets):
        back = dict(zip(images, ws, strict=True))
        pairs = [(graph, nx.relabel_nodes(others[c], back)) for c, graph in own.items()]
        compatible |= all(set(g[w]) == set(h[w]) for g, h in pairs for w in ws)
        same |= all(twins.pattern(g) == twins.pattern(h) for g, h in pairs)
    return compatible, same


@settings(max_examples=settings().max_examples // 2)
@given(testing.equivalent_pairs(testing.cstrees(min_variables=3, max_variables=4)), st.data())
def test_the_criteria_against_every_bijection(trees, data):
    a = data.draw(testing.interventional_cstrees(trees[0], min_targets=2))
    nodes = {regime: list(target) for regime, target in a.targets.items()}
    others = [
        data.draw(testing.interventional_cstrees(trees[1], min_targets=2)),
        ca.with_node_targets(trees[1], dict(zip("yx", nodes.values(), strict=True))),
        *islice(ca.equivalence_class(a), 3),
    ]
    for first in (a, ca.with_node_targets(trees[0], nodes)):
        for b in others:
            found = ca.are_compatible(first, b), ca.satisfies_definition_4_4(first, b)
            assert tuple(map(bool, found)) == literal_criteria(first, b)


def test_the_criteria_say_why_they_fail():
    one = ca.with_node_targets(SMALL, {"I": ["X2"]})
    others = {
        "X1=0 is a minimal context of one tree only": ca.with_node_targets(
            ca.CStree(SMALL.variables), {"I": ["X2"]}
        ),
        "2 and 3 regimes": ca.with_node_targets(SMALL, {"I": ["X2"], "J": []}),
        "has the children of I": ca.with_node_targets(SMALL, {"I": ["X3"]}),
    }
    for reason, other in others.items():
        answer = ca.satisfies_definition_4_4(one, other)
        assert not answer
        assert reason in answer.evidence.explanation
