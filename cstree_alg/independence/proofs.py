"""The evidence for a statement that holds: a derivation, wherever a small one can be found."""

from collections.abc import Iterable

from cstree_alg.independence.answers import Evidence
from cstree_alg.independence.atoms import count_atoms
from cstree_alg.independence.closure import Closure
from cstree_alg.independence.derivations import Derivation, Prover, Relation
from cstree_alg.model.cstree import CStree
from cstree_alg.model.statements import Statement

MAX_DERIVED_ATOMS = 6_000
"""The most atoms among which a derivation is sought: enough for seven binary variables."""

BY_ELIMINATION = "by exact elimination of the levels, which follows every interaction between them"


def ancestors(tree: CStree, variables: Iterable[int], face: Iterable[tuple[int, int]]) -> set[int]:
    """The variables of a face, some others, and all that they depend on within the face."""
    fixed = dict(face)
    found = {*variables, *fixed}
    for level in reversed(range(len(tree.cards))):
        if level in found:
            staging = tree.stagings[level]
            if staging.n_singletons:
                found.update(staging.parents)
            else:
                found.update(i for stage in staging.faces_meeting(fixed.items()) for i, _ in stage)
    return found


def _stage_relations(
    tree: CStree, levels: Iterable[int], face: Iterable[tuple[int, int]]
) -> list[Relation]:
    return [
        Relation.of([level], set(range(level)) - dict(stage).keys(), (), stage)
        for level in sorted(levels)
        for stage in tree.stagings[level].faces_meeting(face)
    ]


def find_derivation(tree: CStree, statement: Statement) -> Derivation | None:
    """A derivation from one stage, or else among the statement's ancestors if they are few."""
    goal = Relation.read(statement, tree.variables)
    for stage in _stage_relations(tree, [max(goal.a | goal.b)], goal.face):
        if stage.covers(goal) or stage.covers(goal.mirrored()):
            prover = Prover(tree.variables)
            return prover.derivation(prover.weaken(prover.add(stage, "stage"), goal))
    among = ancestors(tree, goal.a | goal.b | goal.given, goal.face)
    if count_atoms([tree.cards[i] for i in among]) > MAX_DERIVED_ATOMS:
        return None
    stages = [stage.written(tree.variables) for stage in _stage_relations(tree, among, goal.face)]
    derived = Closure(tree.variables, stages, rule="stage", among=among)
    return derived.derivation(statement) if statement in derived else None


def proof(tree: CStree, statement: Statement) -> Evidence:
    """The evidence for a statement that is known to hold."""
    derivation = find_derivation(tree, statement)
    if derivation is None:
        return Evidence("elimination", f"{statement} holds, {BY_ELIMINATION}.")
    return Evidence(
        "derivation",
        f"{statement} follows from the stages by the axioms:\n{derivation}",
        {"derivation": derivation.to_document()},
    )
