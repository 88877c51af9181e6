"""Marginal probabilities as polynomials in a model's free parameters.

A statement holds on the whole model exactly when its minors expand to the zero polynomial. This is
the slow route that needs no theory, against which the quick ones are checked.
"""

from collections.abc import Sequence

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from cstree_alg.algebra.matrices import (
    Matrix,
    StatementLike,
    event_variables,
    face_matrix,
    faces_on,
    statement_matrices,
)
from cstree_alg.errors import LimitError
from cstree_alg.model.cstree import CStree
from cstree_alg.model.measures import Model
from cstree_alg.model.staged_tree import StagedTree, as_staged_tree
from cstree_alg.model.staging import Face

MAX_PARAMETERS = 1 << 11
MAX_EXPANSION = 1 << 29
"""The most exponents, terms times parameters, that one product may expand to."""


class PolynomialMap:
    """The map from free parameters to probabilities. A stage's last edge is 1 minus the others.

    Faces are in the positions of `event_variables(model)`: the causal order, after the regime if
    the model is interventional.

    >>> chain = PolynomialMap(CStree({"A": 2, "B": 2, "C": 2}, stages={"C": [{"B": 0}]}))
    >>> chain.atom_vanishes(0, 2, ((1, 0),)), chain.atom_vanishes(0, 2, ((1, 1),))
    (True, False)
    """

    def __init__(self, model: Model) -> None:
        if model.dimension > MAX_PARAMETERS:
            raise LimitError(f"A model with over {MAX_PARAMETERS:,} parameters is not expanded.")
        self._tree = model if isinstance(model, CStree) else as_staged_tree(model)
        self.cards = [variable.card for variable in event_variables(self._tree)]
        self._ring = fmpz_mpoly_ctx.get(("t", max(self._tree.dimension, 1)), "lex")
        self._unused = 0
        self._edges: dict[object, fmpz_mpoly] = {}
        self._marginals: dict[Face, fmpz_mpoly] = {(): self._ring.constant(1)}
        self._expanded = 0

    def marginal(self, face: Face) -> fmpz_mpoly:
        """The probability of a face. Only the variables that it depends on are summed over."""
        known, pending = self._marginals, [face]
        while face not in known:
            top = pending[-1]
            edge = self._last_edge(top)
            parts = [top[:-1]]
            if isinstance(edge, int):
                parts = [tuple(sorted((*top, (edge, x)))) for x in range(self.cards[edge])]
            if missing := [part for part in parts if part not in known]:
                pending += missing
                continue
            total = sum((known[part] for part in parts[1:]), known[parts[0]])
            known[pending.pop()] = total if isinstance(edge, int) else total * edge
            self._expanded += len(known[top])
            self._check_size(self._expanded)
        return known[face]

    def has_rank_one(self, matrix: Matrix) -> bool:
        """Whether all 2 × 2 minors are zero. No entry is zero, so those at one corner suffice."""
        top, *rest = ([self.marginal(face) for face in row] for row in matrix)
        return all(
            self._product(top[0], entry) == self._product(above, row[0])
            for row in rest
            for above, entry in zip(top[1:], row[1:], strict=True)
        )

    def atom_vanishes(self, i: int, j: int, face: Face) -> bool:
        """Whether `X_i ⊥ X_j` holds in the context `face`, for every parameter."""
        rows, columns = faces_on([i], self.cards), faces_on([j], self.cards)
        return self.has_rank_one(face_matrix(rows, columns, face))

    def _last_edge(self, face: Face) -> fmpz_mpoly | int:
        """The parameter of the face's last variable, or a free position that it depends on."""
        (level, value), fixed = face[-1], dict(face[:-1])
        if isinstance(self._tree, StagedTree):
            return self._labelled_edge(self._tree, level, value, fixed)
        staging = self._tree.stagings[level]
        stage = staging.stage_of([fixed.get(i, 0) for i in range(level)])
        for position, _ in reversed(stage):
            if position not in fixed:
                return position
        return self._parameter([(level, stage, x) for x in range(self.cards[level])], value)

    def _labelled_edge(
        self, tree: StagedTree, level: int, value: int, fixed: dict[int, int]
    ) -> fmpz_mpoly | int:
        if len(fixed) < level:
            return max(set(range(level)) - fixed.keys())
        variables = tree.variables or tree.level_variables()
        node = tuple(variables[i].outcomes[x] for i, x in fixed.items())
        return self._parameter([tree.labels[(*node, x)] for x in variables[level].outcomes], value)

    def _parameter(self, floret: Sequence[object], value: int) -> fmpz_mpoly:
        if floret[value] not in self._edges:
            free = [self._ring.gen(self._unused + i) for i in range(len(floret) - 1)]
            self._unused += len(free)
            self._edges.update(zip(floret, [*free, self._marginals[()] - sum(free)], strict=True))
        return self._edges[floret[value]]

    def _product(self, first: fmpz_mpoly, second: fmpz_mpoly) -> fmpz_mpoly:
        self._check_size(len(first) * len(second))
        return first * second

    def _check_size(self, terms: int) -> None:
        if terms * (self._ring.nvars() + 16) > MAX_EXPANSION:
            raise LimitError("The polynomials are too large to expand; ask `holds` instead.")


def vanishes(statement: StatementLike, model: Model) -> bool:
    """Whether the statement's ideal vanishes on the model's polynomial map, decided by expansion.

    Costs time exponential in the number of variables that the statement depends on.

    >>> tree = CStree({"X1": 2, "X2": 2, "X3": 2}, stages={"X3": [{"X2": 0}]})
    >>> vanishes("X1 _||_ X3 | X2=0", tree), vanishes("X1 _||_ X3 | X2", tree)
    (True, False)
    """
    matrices = statement_matrices(statement, model)
    return all(map(PolynomialMap(model).has_rank_one, matrices))
