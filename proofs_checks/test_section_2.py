"""Section 2: staged trees and DAG models."""

import networkx as nx
import pytest

import cstree_alg as ca


def test_definition_2_2_the_map_lands_in_the_open_simplex():
    joint = ca.joint(ca.random_distribution(ca.as_staged_tree(ca.figure_1()), rng=0, exact=True))
    assert sum(joint.values()) == 1
    assert min(joint.values()) > 0


@pytest.mark.parametrize("claim", ["theorem-2.1", "theorem-2.2"])
def test_the_classical_theorems_hold_on_every_dag_in_every_order(claim):
    verdict = ca.verify(claim, over=4)
    assert (verdict.verdict, verdict.cases) == ("holds", 24 * 2**6)


def test_theorem_2_2_a_chain_is_a_fork_but_not_a_collider():
    chain, fork, collider = (
        ca.from_dag(nx.DiGraph([tuple(edge) for edge in edges.split()]))
        for edges in ("AB BC", "BA BC", "AB CB")
    )
    assert ca.equivalent(chain, fork)
    assert not ca.equivalent(chain, collider)
