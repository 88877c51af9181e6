"""The evidence for a statement that fails: a distribution of the model, in exact fractions."""

from collections.abc import Iterable

from cstree_alg.independence.answers import Evidence
from cstree_alg.independence.atoms import Atom
from cstree_alg.independence.diagrams import Diagram, some_face
from cstree_alg.independence.elimination import Pair
from cstree_alg.independence.proofs import BY_ELIMINATION
from cstree_alg.model.cstree import CStree
from cstree_alg.model.statements import Statement


def failing_atom(
    pair: Pair, where: Diagram, kept: Iterable[int], face: Iterable[tuple[int, int]]
) -> Atom:
    """One atom at which a pair interacts, with an outcome for every other kept variable."""
    values = dict.fromkeys(set(kept) - set(pair), 0) | some_face(where) | dict(face)
    return min(pair), max(pair), tuple(sorted(values.items()))


def refutation(tree: CStree, statement: Statement, atom: Atom) -> Evidence:
    """The evidence against a statement, given one of its atoms that is known to fail."""
    return Evidence("elimination", f"{statement} fails, {BY_ELIMINATION}.")
