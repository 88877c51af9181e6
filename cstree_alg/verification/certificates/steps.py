"""Derivations for certificates: the closure's steps, merged and cut down to those that matter."""

from collections import Counter
from collections.abc import Set
from typing import Any

from cstree_alg.independence.closure import Closure
from cstree_alg.model import statements
from cstree_alg.verification.certificates.checker.derivations import (
    Atom,
    Statement,
    atoms_of,
    premises_of,
)
from cstree_alg.verification.certificates.checker.trees import EMPTY, Names, Tree, smallest_first

Proof = dict[Statement, tuple[str, Names]]
"""Each statement after its premises, with its rule and the variables that the rule moves."""


def as_statement(atom: Atom) -> statements.Statement:
    """One of the checker's atoms as a statement of the library."""
    i, j = sorted(atom[0])
    return statements.Statement([i], [j], context=dict(atom[1]))


def _plain(statement: statements.Statement) -> Statement:
    parts = (statement.a, statement.b, statement.given)
    a, b, given = map(frozenset, parts)
    return Statement(a, b, given, frozenset(statement.context.items()))


def _moved(rule: str, conclusion: Statement, premise: Statement) -> Names:
    if rule == "symmetry":
        return EMPTY
    return (premise.b ^ conclusion.b) or (premise.given ^ conclusion.given)


def derivation(tree: Tree, closure: Closure, wanted: Set[Atom]) -> list[dict[str, Any]]:
    """Steps that give all the wanted atoms, each of which is a premise or gives one of its own."""
    proof: Proof = {}
    gives: dict[Statement, set[Atom]] = {}
    sources: Counter[Atom] = Counter()
    for atom in sorted(wanted, key=lambda atom: (smallest_first(atom[1]), sorted(atom[0]))):
        if sources[atom]:
            continue
        steps = closure.derivation(as_statement(atom)).steps
        for step in steps:
            conclusion = _plain(step.statement)
            if conclusion not in proof:
                first = [_plain(steps[number].statement) for number in step.premises[:1]]
                moved = _moved(step.rule, conclusion, *first) if first else EMPTY
                proof[conclusion] = step.rule, moved
                gives[conclusion] = atoms_of(tree, conclusion) & wanted
                sources.update(gives[conclusion])
    needs: dict[Statement, list[Statement]] = {}
    cited: set[Statement] = set()
    for statement, (rule, moved) in reversed(proof.items()):
        if statement in cited or any(sources[atom] == 1 for atom in gives[statement]):
            needs[statement] = premises_of(tree, rule, statement, moved) or []
            cited.update(needs[statement])
        else:
            sources.subtract(gives[statement])
    numbers = {statement: number for number, statement in enumerate(reversed(needs))}
    return [
        {
            "statement": statement.written(),
            "rule": proof[statement][0],
            "over": sorted(proof[statement][1]),
            "from": [numbers[premise] for premise in needs[statement]],
        }
        for statement in numbers
    ]
