"""Sets of atoms, one set for each tree, with the statements and minimal contexts they give."""

from dataclasses import dataclass
from functools import cache, cached_property

from cstree_alg.verification.sliced.bits import Bits
from cstree_alg.verification.sliced.circuit import Circuit, Rule, tagged
from cstree_alg.verification.sliced.layout import Layout, statement_key, without


@cache
def _closure(layout: Layout) -> Circuit:
    return Circuit(layout.atoms, layout.table.rules, layout.atoms, fixpoint=True)


@cache
def _statements(layout: Layout) -> Circuit:
    rules = [(layout.table.of_statement(*key), [key]) for key in layout.statements]
    return Circuit(layout.atoms, rules, layout.statements)


@cache
def _minimal_contexts(layout: Layout) -> Circuit:
    rules: list[Rule] = []
    for a, b, s, face in layout.statements:
        absorbed = [statement_key(a, b, (*s, v), without(face, v)) for v, _ in face]
        rules.append(([(a, b, s, face), *tagged("not", absorbed)], [face]))
    return Circuit([*layout.statements, *tagged("not", layout.statements)], rules, layout.contexts)


@dataclass(frozen=True, eq=False)
class Independences:
    """For each tree, a set of atoms: one row for each of `layout.atoms`."""

    layout: Layout
    atoms: Bits

    @cached_property
    def closure(self) -> "Independences":
        """The closure under the seven axioms."""
        return Independences(self.layout, _closure(self.layout)(self.atoms))

    @cached_property
    def statements(self) -> Bits:
        """For each of `layout.statements`, whether all its atoms are in the set."""
        return _statements(self.layout)(self.atoms)

    @cached_property
    def minimal_contexts(self) -> Bits:
        """For each of `layout.contexts`, whether some statement in it cannot be absorbed."""
        return _minimal_contexts(self.layout)(self.statements, ~self.statements)
