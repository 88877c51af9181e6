"""What holds: derivations from a tree's stage statements by the seven axioms."""

from collections.abc import Set
from itertools import product
from typing import Any, NamedTuple

from .reading import Rejected, TooLarge, entries, fields, require, typed
from .trees import EMPTY, Context, Names, Tree, fixed, without, written

MAX_STEPS = 50_000

Atom = tuple[Names, Context]
"""Two variables, independent in a context."""


class Statement(NamedTuple):
    """`a ⊥ b | given, context`."""

    a: Names
    b: Names
    given: Names
    context: Context

    def written(self) -> dict[str, Any]:
        """The statement as JSON."""
        sets = {"a": sorted(self.a), "b": sorted(self.b), "given": sorted(self.given)}
        return {**sets, "context": written(self.context)}


def stage_statements(tree: Tree) -> set[Statement]:
    """The statements of Lemma 3.1."""
    return {
        Statement(frozenset([name]), free, EMPTY, context)
        for name, context in tree.all_stages()
        if (free := frozenset(tree.before(name)) - fixed(context))
    }


def atoms_of(tree: Tree, statement: Statement) -> set[Atom]:
    """The atoms to which a statement is equivalent."""
    a, b, given, context = statement
    atoms = set()
    for pair in map(frozenset, product(a, b)):
        contexts = [context | x for x in tree.assignments(given)]
        for name in (a | b) - pair:
            contexts += [x | y for y in tree.assignments([name]) for x in contexts]
        atoms |= {(pair, x) for x in contexts}
    return atoms


def premises_of(tree: Tree, rule: Any, conclusion: Statement, d: Names) -> list[Statement] | None:
    """What an axiom needs for this conclusion, where `d` is the set of variables that it moves."""
    a, b, s, x = conclusion
    if not d:
        return [Statement(b, a, s, x)] if rule == "symmetry" else None
    if rule == "decomposition" and not d & b:
        return [Statement(a, b | d, s, x)]
    if rule == "weak union" and d <= s:
        return [Statement(a, b | d, s - d, x)]
    if rule == "contraction" and d < b:
        return [Statement(a, b - d, s | d, x), Statement(a, d, s, x)]
    if rule == "intersection" and d < b:
        return [Statement(a, b - d, s | d, x), Statement(a, d, s | (b - d), x)]
    if rule == "specialization" and d <= fixed(x):
        return [Statement(a, b, s | d, without(x, d))]
    if rule == "absorption" and d <= s:
        return [Statement(a, b, s - d, x | y) for y in tree.assignments(sorted(d))]
    return None


def _read_names(tree: Tree, document: Any, what: str) -> Names:
    names = [name for name in sorted(tree.outcomes) if name in typed(document, list, what)]
    require(document == names, f"{what} must list known variables, sorted and once each")
    return frozenset(names)


def _read_statement(tree: Tree, document: Any, what: str) -> Statement:
    *lists, context = fields(document, what, "a", "b", "given", "context")
    a, b, given = (_read_names(tree, names, what) for names in lists)
    require(a and b and not a & b and not (a | b) & given, f"{what} is not a statement")
    return Statement(
        a, b, given, tree.read_context(context, {*tree.outcomes} - a - b - given, what)
    )


def check_derivation(tree: Tree, steps: Any, wanted: Set[Atom], what: str) -> None:
    """Check that the steps put the wanted atoms in J(T), and that none of them is idle."""
    if len(typed(steps, list, what)) > MAX_STEPS:
        raise TooLarge(f"a derivation has at most {MAX_STEPS:,} steps")
    stages = stage_statements(tree)
    proved: dict[Statement, int] = {}
    cited: set[int] = set()
    for number, step in enumerate(steps):
        here = f"{what}[{number}]"
        statement, rule, over, premises = fields(step, here, "statement", "rule", "over", "from")
        conclusion, moved = _read_statement(tree, statement, here), _read_names(tree, over, here)
        is_stage = rule == "stage" and conclusion in stages and not moved
        needed = [] if is_stage else premises_of(tree, rule, conclusion, moved)
        if needed is None:
            raise Rejected(f"{here} is not an instance of its rule")
        entries(premises, f"{here}.from", len(needed))
        for premise, index in zip(needed, premises, strict=True):
            require(typed(index, int, here) == proved.get(premise), f"{here} lacks a premise")
        require(conclusion not in proved, f"{here} repeats an earlier step")
        proved[conclusion] = number
        cited.update(premises)
    only_source: dict[Atom, int | None] = {}
    for statement, number in proved.items():
        for atom in atoms_of(tree, statement) & wanted:
            only_source[atom] = None if atom in only_source else number
    require(len(only_source) == len(wanted), f"{what} does not derive all that it must")
    useful = {*cited, *only_source.values()}
    for number in proved.values():
        require(number in useful, f"{what}[{number}] is not needed")
