"""Sections 2.2 and 3.2: what a tree implies, and how its graphs show that."""

from functools import cache

import numpy as np

from cstree_alg.algebra.expansion import PolynomialMap
from cstree_alg.algebra.matrices import statement_matrices
from cstree_alg.model.cstree import CStree
from cstree_alg.model.statements import stage_statements
from cstree_alg.model.variables import numbered_variables
from cstree_alg.verification.claim import ONE_BY_ONE, Claim, per_tree
from cstree_alg.verification.results import Tally
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import Bits, any_of, differs, exceeds
from cstree_alg.verification.sliced.circuit import Circuit, Rule
from cstree_alg.verification.sliced.graphs import Graphs
from cstree_alg.verification.sliced.independences import Independences
from cstree_alg.verification.sliced.layout import Layout, statement_key, subsets, without


def defines_another_model(batch: Batch, statements: Independences) -> Bits:
    """Where some of the statements is false, or they do not give back the stage statements."""
    too_many = exceeds(statements.atoms, batch.true.atoms)
    return too_many | exceeds(batch.stages.atoms, statements.closure.atoms)


def _lemma_3_1(tree: CStree) -> bool:
    matrices = (m for s in stage_statements(tree) for m in statement_matrices(s, tree))
    return all(map(PolynomialMap(tree).has_rank_one, matrices))


def _axioms_sound(batch: Batch) -> Tally:
    atoms, failing = batch.layout.table.atoms, []
    for t, derived in enumerate(batch.flags(batch.derived.atoms).T):
        polynomials = PolynomialMap(batch.trees[t])
        vanishing = (polynomials.atom_vanishes(*atoms[atom]) for atom in np.flatnonzero(derived))
        failing.append(not all(vanishing))
    return batch.tally(np.array(failing))


def _axioms_complete(batch: Batch) -> Tally:
    return batch.tally(batch.flags(exceeds(batch.true.atoms, batch.derived.atoms)))


@cache
def _specialisations(layout: Layout) -> Circuit:
    rules: list[Rule] = []
    for a, b, s, face in layout.statements:
        for freed in subsets(position for position, _ in face):
            context = without(face, *freed)
            rules.append(([context, statement_key(a, b, s + freed, context)], [(face, a, b, s)]))
    covered = [(face, a, b, s) for a, b, s, face in layout.statements]
    return Circuit([*layout.contexts, *layout.statements], rules, covered)


def _lemma_3_2_cover(batch: Batch) -> Tally:
    derived = batch.derived
    covered = _specialisations(batch.layout)(derived.minimal_contexts, derived.statements)
    return batch.tally(batch.flags(exceeds(batch.true.statements, covered)))


@cache
def _stage_subcontexts(layout: Layout) -> Circuit:
    """From the lines along which no stage runs, the contexts that lie within a stage's."""
    rules = [
        ([layout.line(k, j, node) for j in fixed], [tuple(node[j] for j in fixed)])
        for k, node in layout.tree_nodes
        for fixed in subsets(range(k))
    ]
    return Circuit(layout.atoms, rules, layout.contexts)


def _lemma_3_2_subcontext(batch: Batch) -> Tally:
    within = _stage_subcontexts(batch.layout)(~batch.stages.atoms)
    return batch.tally(batch.flags(exceeds(batch.true.minimal_contexts, within)))


def _context_outside_every_stage() -> CStree:
    """The smallest failure on five variables: X2 ⊥ X4, X5 | X1=0, X3=0 cannot be absorbed."""
    return CStree(numbered_variables(5), {"X4": [{"X1": 0}], "X5": [{"X3": 0}]})


def _dag_iff_empty_context(batch: Batch) -> Tally:
    return batch.tally(batch.flags(any_of(batch.true.minimal_contexts[1:])) == batch.is_dag)


def _theorem_3_3(batch: Batch) -> Tally:
    markov = defines_another_model(batch, batch.graphs.separations)
    factorising = defines_another_model(batch, batch.graphs.factorisations)
    return batch.tally(batch.flags(markov | factorising))


def _d_separation_complete(batch: Batch) -> Tally:
    return batch.tally(batch.flags(differs(batch.true.atoms, batch.graphs.separations.atoms)))


def _stagewise_contexts_suffice(batch: Batch) -> Tally:
    graphs = Graphs(batch.layout, batch.stagewise_contexts, batch.graphs.all_edges)
    not_minimal = exceeds(graphs.contexts, batch.true.minimal_contexts)
    return batch.tally(batch.flags(not_minimal | defines_another_model(batch, graphs.separations)))


CLAIMS = (
    Claim(
        "lemma-3.1",
        "Each stage's statement holds on the model.",
        "The statement's minors are expanded as polynomials in the parameters.",
        per_tree(_lemma_3_1),
        reach=ONE_BY_ONE,
    ),
    Claim(
        "axioms-sound",
        "Every statement of J(T) holds on the model.",
        "The closure's minors are expanded as polynomials in the parameters.",
        _axioms_sound,
        reach=ONE_BY_ONE,
    ),
    Claim(
        "axioms-complete",
        "Every statement that holds on the model is in J(T).",
        "Each atom outside the closure has a minor that is not zero at an exact point.",
        _axioms_complete,
    ),
    Claim(
        "lemma-3.2-cover",
        "Each statement specialises one in a minimal context.",
        "The statements of the polynomials against the minimal contexts of the closure.",
        _lemma_3_2_cover,
    ),
    Claim(
        "lemma-3.2-subcontext",
        "Each minimal context lies within a stage's context.",
        "The minimal contexts of the polynomials against the stages, single nodes included.",
        _lemma_3_2_subcontext,
        fails_from=5,
        stored=_context_outside_every_stage,
    ),
    Claim(
        "dag-iff-empty-context",
        "A tree has no non-empty minimal context iff it is a DAG's tree.",
        "The minimal contexts of the polynomials against the shape of the stages.",
        _dag_iff_empty_context,
    ),
    Claim(
        "theorem-3.3",
        "Factorising by the tree, the global Markov property of the context graphs, and "
        "factorising by each graph are equivalent.",
        "The graphs' statements hold on the polynomials, and derive the stage statements.",
        _theorem_3_3,
    ),
    Claim(
        "d-separation-complete",
        "The d-separations of the context graphs give all of J(T).",
        "The d-separations and their specialisations against the polynomials.",
        _d_separation_complete,
        fails_from=4,
    ),
    Claim(
        "stagewise-contexts-suffice",
        "The stagewise contexts are minimal, and their graphs alone define the model.",
        "Those graphs' d-separations hold on the polynomials, and derive the stage statements.",
        _stagewise_contexts_suffice,
    ),
)
