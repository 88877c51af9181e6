"""Section 2.2: the classical theorems on DAGs, read on their trees."""

import numpy as np

from cstree_alg.verification.claim import Claim
from cstree_alg.verification.claims.markov import defines_another_model
from cstree_alg.verification.results import Tally
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import differs, pack
from cstree_alg.verification.sliced.graphs import Graphs
from cstree_alg.verification.sliced.trees import Partners


def dag_graphs(dags: Batch) -> Graphs:
    """Each tree's DAG, read from its stages, as the graph of the empty context."""
    layout = dags.layout
    contexts = np.zeros((len(layout.contexts), len(dags)), np.bool_)
    edges = np.zeros((len(layout.edges), len(dags)), np.bool_)
    contexts[0] = True
    for row, (face, i, j) in enumerate(layout.edges):
        if not face:
            edges[row] = dags.level_masks[j][0] >> i & 1
    return Graphs(layout, pack(contexts), pack(edges))


def _theorem_2_1(batch: Batch) -> Tally:
    dags = batch.subset(batch.is_dag)
    return dags.tally(dags.flags(defines_another_model(dags, dag_graphs(dags).separations)))


def _theorem_2_2(batch: Batch) -> Tally:
    dags = batch.subset(batch.is_dag)
    graphs = dag_graphs(dags)
    failing = dags.flags(differs(graphs.orientations, dags.class_orders))
    oriented = Partners(dags.layout, graphs.apart, dags.class_orders, len(dags))
    other_skeleton = oriented.flags(differs(oriented.stages.atoms, dags.partners.stages.atoms))
    failing[oriented.source[other_skeleton]] = True
    return dags.tally(failing)


CLAIMS = (
    Claim(
        "theorem-2.1",
        "Factorising by a DAG is equivalent to its global Markov property.",
        "The d-separations hold on the polynomials, and derive the stage statements.",
        _theorem_2_1,
        unit="DAG tree",
    ),
    Claim(
        "theorem-2.2",
        "Two DAGs have one model iff they have the same skeleton and v-structures.",
        "The orientations that keep the v-structures against the class from the polynomials.",
        _theorem_2_2,
        unit="DAG tree",
    ),
)
