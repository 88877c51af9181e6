"""Balance, by expanding interpolating polynomials."""

from collections import Counter

from .reading import TooLarge
from .trees import Context, Tree

MAX_LEAVES = 2_000

Monomial = tuple[int, ...]
"""The numbers of its labels, sorted."""


def is_balanced(tree: Tree) -> bool:
    """Whether t(v, x) t(w, y) = t(v, y) t(w, x) for nodes v, w of one stage and outcomes x, y.

    t is the interpolating polynomial: the sum, over the paths below a node, of the product of
    their labels. The equations say that ratios agree, so one v and one x are enough.
    """
    below: dict[Context, list[Monomial]] = {leaf: [()] for leaf in tree.assignments(tree.outcomes)}
    if len(below) > MAX_LEAVES:
        raise TooLarge(f"balance is checked on at most {MAX_LEAVES:,} leaves")

    def times(first: Context, second: Context) -> Counter[Monomial]:
        return Counter(tuple(sorted(m + n)) for m in below[first] for n in below[second])

    labels: dict[tuple[Context, Context], int] = {}
    for name, context in reversed(tree.all_stages()):
        x, *others = edges = tree.assignments([name])
        v, *rest = nodes = tree.nodes(name, context)
        if any(times(v | x, w | y) != times(v | y, w | x) for w in rest for y in others):
            return False
        for edge in edges:
            labels[context, edge] = len(labels)
        for node in nodes:
            below[node] = [(*m, labels[context, e]) for e in edges for m in below[node | e]]
    return True
