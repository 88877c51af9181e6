"""Slow, literal versions of what the enumeration computes. They use only the model's types."""

from functools import cache
from itertools import permutations, product
from math import prod

from sympy.utilities.iterables import multiset_partitions

from cstree_alg import CStree, Staging, Variable


def nodes_of(cards):
    return list(product(*map(range, cards)))


def hull(nodes, cards):
    """The smallest face that contains some nodes."""
    return tuple(
        (i, nodes[0][i])
        for i, card in enumerate(cards)
        if card > 1 and len({node[i] for node in nodes}) == 1
    )


def is_face(nodes, cards):
    return len(nodes) * prod(cards[i] for i, _ in hull(nodes, cards)) == prod(cards)


def by_partitions(cards):
    """Definition 3.1 itself: the set partitions of the nodes whose blocks are all faces."""
    return [
        Staging(cards, [hull(block, cards) for block in blocks])
        for blocks in multiset_partitions(nodes_of(cards))
        if all(is_face(block, cards) for block in blocks)
    ]


@cache
def tilings(cards, bound=None):
    """Each exact cover of the nodes by faces that fix at most `bound` variables."""
    nodes, faces = nodes_of(cards), {}
    for word in product(*([None, *range(card)] if card > 1 else [None] for card in cards)):
        face = tuple((i, x) for i, x in enumerate(word) if x is not None)
        if bound is None or len(face) <= bound:
            covered = frozenset(n for n in nodes if all(n[i] == x for i, x in face))
            faces.setdefault(min(covered), []).append((face, covered))

    @cache
    def covers(uncovered):
        if not uncovered:
            return [()]
        fitting = [pair for pair in faces.get(min(uncovered), []) if pair[1] <= uncovered]
        return [(face, *rest) for face, covered in fitting for rest in covers(uncovered - covered)]

    return covers(frozenset(nodes))


@cache
def stagings(cards, bound=None):
    return [Staging(cards, faces) for faces in tilings(cards, bound)]


@cache
def trees(cards, bound=None):
    found = set()
    for order in permutations(Variable(f"X{i}", card) for i, card in enumerate(cards, start=1)):
        sides = tuple(variable.card for variable in order)
        levels = [stagings(sides[:k], bound) for k in range(len(sides))]
        found.update(CStree.from_stagings(order, row) for row in product(*levels))
    return found


def is_recursive(faces):
    """Whether a tiling comes from splitting the box by one variable, and each piece in turn."""
    if len(faces) == 1:
        return True
    roots = set.intersection(*({i for i, _ in face} for face in faces))
    if not roots:
        return False
    root, pieces = min(roots), {}
    for face in faces:
        pieces.setdefault(dict(face)[root], []).append([p for p in face if p[0] != root])
    return all(map(is_recursive, pieces.values()))


def relabelled(tree, maps):
    """The stages of each level, once outcome x of the variable at place i becomes maps[i][x]."""
    return tuple(
        tuple(sorted(tuple((i, maps[i][x]) for i, x in face) for face in staging.faces))
        for staging in tree.stagings
    )


def orbit(tree):
    """A key for a tree's orbit under renaming variables and outcomes: every image, as a set."""
    group = product(*(permutations(range(card)) for card in tree.cards))
    return tree.cards, frozenset(relabelled(tree, maps) for maps in group)
