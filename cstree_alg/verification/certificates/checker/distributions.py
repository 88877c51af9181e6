"""What does not hold: exact, strictly positive distributions that factorise by a tree."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations, product
from math import lcm
from typing import Any

from .derivations import Atom
from .reading import TooLarge, entries, fields, require, require_equal, typed
from .trees import EMPTY, Context, Stage, Tree, fixed, written

MAX_DIGITS = 30

Parameters = Mapping[Stage, list[Fraction]]


class Distribution:
    """The distribution that a tree's parameters give, with the mass of every context."""

    def __init__(self, tree: Tree, parameters: Parameters) -> None:
        self.tree, self.parameters = tree, parameters
        unit = 1
        for p in (p for probabilities in parameters.values() for p in probabilities):
            unit = lcm(unit, p.denominator)
            if unit > 10**MAX_DIGITS:
                raise TooLarge(f"parameters need a common denominator of at most 10^{MAX_DIGITS}")
        nodes = {EMPTY: 1}  # masses are whole numbers: probabilities times a power of `unit`
        for name, context in tree.all_stages():
            for edge, p in zip(tree.assignments([name]), parameters[name, context], strict=True):
                for node in tree.nodes(name, context):
                    nodes[node | edge] = nodes[node] * int(p * unit)
        self.mass = {leaf: nodes[leaf] for leaf in tree.assignments(tree.outcomes)}
        for name in tree.outcomes:
            edges = frozenset().union(*tree.assignments([name]))
            for context, mass in list(self.mass.items()):
                self.mass[context - edges] = self.mass.get(context - edges, 0) + mass

    def probability(self, event: Context, given: Context = EMPTY) -> Fraction:
        """f(event | given)."""
        return Fraction(self.mass[event | given], self.mass[given])

    def atoms(self) -> Iterator[Atom]:
        """The atoms that are true of this distribution."""
        mass = self.mass
        edges = {name: self.tree.assignments([name]) for name in self.tree.outcomes}
        for c in mass:
            for i, j in combinations(edges.keys() - fixed(c), 2):
                pairs = product(edges[i], edges[j])
                if all(mass[c | x | y] * mass[c] == mass[c | x] * mass[c | y] for x, y in pairs):
                    yield frozenset([i, j]), c

    def written(self) -> dict[str, Any]:
        """The parameters, and the joint distribution that they give, as JSON."""
        return {
            "parameters": [
                {"variable": name, "stage": written(context), "probabilities": list(map(str, ps))}
                for (name, context), ps in self.parameters.items()
            ],
            "joint": [
                {"outcome": written(leaf), "probability": str(self.probability(leaf))}
                for leaf in self.tree.assignments(self.tree.outcomes)
            ],
        }


def _read_probability(text: Any, what: str) -> Fraction:
    top, _, bottom = typed(text, str, what).partition("/")
    if max(len(top), len(bottom)) > MAX_DIGITS:
        raise TooLarge(f"a parameter has at most {MAX_DIGITS} digits above and below its bar")
    is_fraction = top.isdecimal() and bottom.isdecimal()
    require(is_fraction and 0 < int(top) < int(bottom), f"{what} must be positive fractions n/d")
    return Fraction(int(top), int(bottom))


def read_distribution(tree: Tree, document: Any, what: str) -> Distribution:
    """A distribution with one row of parameters for each stage, whose joint is as recorded."""
    rows, _ = fields(document, what, "parameters", "joint")
    stages, parameters = tree.all_stages(), {}
    for number, row in enumerate(entries(rows, f"{what}.parameters", len(stages))):
        here, stage = f"{what}.parameters[{number}]", stages[number]
        *_, texts = fields(row, here, "variable", "stage", "probabilities")
        entries(texts, f"{here}.probabilities", len(tree.outcomes[stage[0]]))
        parameters[stage] = [_read_probability(text, here) for text in texts]
        require(sum(parameters[stage]) == 1, f"{here} must sum to 1")
    distribution = Distribution(tree, parameters)
    require_equal(document, distribution.written(), what)
    return distribution
