"""General staged trees (Definition 2.1): any rooted tree with labelled edges.

A node is the tuple of outcomes on the path to it, so the root is `()`, and an edge is named by the
node that it enters. Two nodes share a stage when their edges carry the same labels.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Self

from cstree_alg.errors import InputError, LimitError, expect_model
from cstree_alg.model.cstree import CStree
from cstree_alg.model.display import Displayable
from cstree_alg.model.interventional import InterventionalCStree
from cstree_alg.model.staging import Staging
from cstree_alg.model.variables import Outcome, Variable, VariablesLike, as_outcome, as_variables

Node = tuple[Outcome, ...]

MAX_LEAVES = 1 << 18


def _check_size(variables: Sequence[Variable]) -> None:
    if prod(variable.card for variable in variables) > MAX_LEAVES:
        raise LimitError(f"A tree with more than {MAX_LEAVES:,} leaves cannot be expanded.")


def _nodes(variables: Sequence[Variable]) -> Iterable[Node]:
    return product(*(variable.outcomes for variable in variables))


@dataclass(frozen=True, init=False, repr=False, eq=False)
class StagedTree(Displayable):
    """A rooted tree whose florets have equal or disjoint sets of labels.

    `labels` maps each node but the root to the label of the edge into it. `variables`, if given,
    says that the tree is the event tree of those variables, in that order.

    >>> flips = StagedTree({("H",): "h", ("T",): "t", ("H", "H"): "h", ("H", "T"): "t"})
    >>> flips.stages, flips.is_stratified()
    ((((), ('H',)),), False)
    """

    labels: Mapping[Node, str]
    variables: tuple[Variable, ...]
    """Empty unless this is the event tree of named variables."""
    children: Mapping[Node, tuple[Node, ...]]
    """The children of each node that is not a leaf, level by level."""

    def __init__(self, labels: Mapping[Node, str], variables: VariablesLike | None = None) -> None:
        edges: dict[Node, str] = {}
        for node, label in labels.items():
            if not (isinstance(node, tuple) and node and isinstance(label, str)):
                raise InputError(f"An edge maps a non-empty path to text: {node!r}: {label!r}.")
            edges[tuple(map(as_outcome, node))] = label
        named = as_variables(variables) if variables else ()
        if named:
            _check_size(named)
            nodes = [node for k in range(len(named)) for node in _nodes(named[: k + 1])]
            if odd := edges.keys() ^ set(nodes):
                raise InputError(f"The edges do not fit the variables at {min(odd, key=repr)!r}.")
            edges = {node: edges[node] for node in nodes}
        children: dict[Node, list[Node]] = {}
        for node in sorted(edges, key=len):
            if len(node) > 1 and node[:-1] not in edges:
                raise InputError(f"The node {node!r} has no parent {node[:-1]!r} in the tree.")
            children.setdefault(node[:-1], []).append(node)
        if not children:
            raise InputError("A staged tree needs at least one edge.")
        florets = {node: tuple(kids) for node, kids in children.items()}
        self.__dict__.update(labels=edges, variables=named, children=florets)
        self._check_florets()

    def _check_florets(self) -> None:
        owners: dict[str, tuple[Node, frozenset[str]]] = {}
        for node, kids in self.children.items():
            floret = frozenset(self.floret(node))
            if len(floret) < len(kids):
                raise InputError(f"Two edges out of {node!r} have the same label.")
            for label in floret:
                other, known = owners.setdefault(label, (node, floret))
                if known is not floret and known != floret:
                    raise InputError(
                        f"The nodes {other!r} and {node!r} share the label {label!r}, "
                        "so they must share all their labels."
                    )

    @classmethod
    def from_stage_vectors(
        cls, variables: VariablesLike, vectors: Sequence[Sequence[Hashable]]
    ) -> Self:
        """The compatibly labelled tree with, for each variable, one stage name for each node.

        The last predecessor varies fastest, and the first vector has one entry. The edge for
        outcome `i` in stage `s` of level `k` is labelled `t{k}_{s}_{i}`, levels counting from 1.
        """
        named = as_variables(variables)
        _check_size(named)
        if len(vectors) != len(named):
            raise InputError(f"{len(named)} variables need {len(named)} stage vectors.")
        labels = {}
        for level, (variable, vector) in enumerate(zip(named, vectors, strict=True)):
            nodes = list(_nodes(named[:level]))
            if len(vector) != len(nodes):
                raise InputError(f"{variable.name} has {len(nodes)} nodes, not {len(vector)}.")
            numbers: dict[Hashable, int] = {}
            for node, stage in zip(nodes, vector, strict=True):
                number = numbers.setdefault(stage, len(numbers))
                for i, outcome in enumerate(variable.outcomes):
                    labels[(*node, outcome)] = f"t{level + 1}_{number}_{i}"
        return cls(labels, named)

    def floret(self, node: Node) -> tuple[str, ...]:
        """The labels of the edges out of a node."""
        return tuple(self.labels[child] for child in self.children.get(node, ()))

    @cached_property
    def leaves(self) -> tuple[Node, ...]:
        """The leaves, depth first."""
        leaves, pending = [], [Node()]
        while pending:
            node = pending.pop()
            if node in self.children:
                pending.extend(reversed(self.children[node]))
            else:
                leaves.append(node)
        return tuple(leaves)

    @cached_property
    def stages(self) -> tuple[tuple[Node, ...], ...]:
        """The partition of the inner nodes into stages."""
        stages: dict[frozenset[str], list[Node]] = {}
        for node in self.children:
            stages.setdefault(frozenset(self.floret(node)), []).append(node)
        return tuple(map(tuple, stages.values()))

    @property
    def dimension(self) -> int:
        """The number of free parameters."""
        return sum(len(self.children[stage[0]]) - 1 for stage in self.stages)

    def is_stratified(self) -> bool:
        """Whether all leaves have one level, and so do the nodes of each stage."""
        return all(len(set(map(len, nodes))) == 1 for nodes in (self.leaves, *self.stages))

    def is_uniform(self) -> bool:
        """Whether the nodes of each level have equally many children."""
        shapes = {(len(n), len(self.children.get(n, ()))) for n in (*self.children, *self.leaves)}
        return len(shapes) == len({level for level, _ in shapes})

    def is_compatibly_labelled(self) -> bool:
        """Whether this is a stratified event tree in which a label always means one outcome."""
        outcomes = {(len(node), node[-1]) for node in self.labels}
        meanings = {(label, node[-1]) for node, label in self.labels.items()}
        widths = {len(node): len(kids) for node, kids in self.children.items()}
        return (
            self.is_stratified()
            and self.is_uniform()
            and len(outcomes) == sum(widths.values())
            and len(meanings) == len(set(self.labels.values()))
        )

    def level_variables(self) -> tuple[Variable, ...]:
        """The variables of a compatibly labelled tree; X1, X2, … if it has no names."""
        if not self.is_compatibly_labelled():
            raise InputError("This staged tree is not compatibly labelled.")
        first = self.leaves[0]
        return self.variables or tuple(
            Variable(f"X{k + 1}", [kid[-1] for kid in self.children[first[:k]]])
            for k in range(len(first))
        )

    def stage_vectors(self) -> tuple[tuple[int, ...], ...]:
        """The inverse of `from_stage_vectors`, with stages numbered by first appearance."""
        variables, vectors = self.level_variables(), []
        for level, variable in enumerate(variables):
            numbers: dict[str, int] = {}
            firsts = (self.labels[(*n, variable.outcomes[0])] for n in _nodes(variables[:level]))
            vectors.append(tuple(numbers.setdefault(label, len(numbers)) for label in firsts))
        return tuple(vectors)

    def to_cstree(self) -> CStree:
        """The same tree as a `CStree`, or an `InputError` that names a stage that is no context."""
        variables, stagings = self.level_variables(), []
        for level, vector in enumerate(self.stage_vectors()):
            cards = [variable.card for variable in variables[:level]]
            stages: dict[int, list[tuple[int, ...]]] = {}
            for node, number in zip(product(*map(range, cards)), vector, strict=True):
                stages.setdefault(number, []).append(node)
            faces = []
            for nodes in stages.values():
                fixed = {i: x for i, x in enumerate(nodes[0]) if all(n[i] == x for n in nodes)}
                if len(nodes) != prod(card for i, card in enumerate(cards) if i not in fixed):
                    path = tuple(variables[i].outcomes[x] for i, x in enumerate(nodes[0]))
                    raise InputError(
                        f"This staged tree is not a CStree: the stage of {variables[level].name} "
                        f"that holds the node {path!r} is not the set of nodes in a context."
                    )
                faces.append(fixed.items())
            stagings.append(Staging(cards, faces))
        return CStree.from_stagings(variables, stagings)

    def is_cstree(self) -> bool:
        """Whether the tree is compatibly labelled and each stage is a context (Definition 3.1)."""
        try:
            self.to_cstree()
        except InputError:
            return False
        return True

    def is_dag(self) -> bool:
        """Whether this is the tree of a DAG."""
        return self.is_cstree() and self.to_cstree().is_dag()

    @cached_property
    def _key(self) -> object:
        """Labels are mere names, so each is replaced by the set of edges that carry it."""
        edges: dict[str, set[Node]] = {}
        for node, label in self.labels.items():
            edges.setdefault(label, set()).add(node)
        return self.variables, frozenset(map(frozenset, edges.values()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StagedTree) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        variables = {variable.name: list(variable.outcomes) for variable in self.variables}
        return f"StagedTree({self.labels!r}{f', {variables!r}' if variables else ''})"

    def __str__(self) -> str:
        return f"Staged tree with {len(self.leaves)} leaves and {len(self.stages)} stages"


def as_staged_tree(model: CStree | InterventionalCStree | StagedTree) -> StagedTree:
    """Expand a model into its labelled tree. Costs time in proportion to the number of leaves.

    An interventional model gives the tree of Section 4.2 and Definition A.1: the root has one edge
    for each regime, and below it is a copy of the CStree in which targeted stages are new.

    >>> as_staged_tree(CStree({"A": 2, "B": 2}, stages={"B": [{}]})).stages
    (((),), ((0,), (1,)))
    """
    if isinstance(model, StagedTree):
        return model
    expect_model(model, CStree | InterventionalCStree, "a model")
    _check_size(model.variables)
    if isinstance(model, CStree):
        vectors = [staging.stage_vector for staging in model.stagings]
        return StagedTree.from_stage_vectors(model.variables, vectors)
    name = "regime"
    while name in model.tree.names:
        name += "'"
    targets = {regime: model.target(regime) for regime in model.regimes}
    levels: list[list[Hashable]] = [[0]]
    for level, staging in enumerate(model.tree.stagings):
        levels.append(
            [
                (regime, number) if (level, staging.stages[number]) in target else number
                for regime, target in targets.items()
                for number in staging.stage_vector
            ]
        )
    return StagedTree.from_stage_vectors((Variable(name, model.regimes), *model.variables), levels)
