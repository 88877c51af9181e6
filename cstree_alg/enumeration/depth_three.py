"""Counting the tilings of a cube of any dimension by faces that fix at most three variables.

Such a tiling has at most eight faces, so it mentions few variables. The search covers one node at a
time, and variables that no face has fixed yet are interchangeable: it takes the next ones, and
multiplies by the number of ways to choose them.
"""

from functools import cache
from math import comb
from typing import Any

from cstree_alg.enumeration.boxes import box_faces, face_nodes

BOUND = 3


@cache
def _faces(used: int) -> list[tuple[int, int]]:
    """The faces of a cube: how many variables each fixes, and its nodes."""
    cube = (2,) * used
    return [(len(face), face_nodes(cube, face)) for face in box_faces(cube, BOUND)]


@cache
def _moves(uncovered: int, used: int) -> list[tuple[int, int]]:
    """The ways to cover the first node: how many variables are new, and what is then uncovered."""
    fitting, reached = [face for face in _faces(used) if not face[1] & ~uncovered], 0
    for _, nodes in fitting:
        reached |= nodes
    if reached != uncovered:
        return []
    moves = []
    for fixed, nodes in fitting:
        if nodes & uncovered & -uncovered:
            widened = uncovered
            for new in range(BOUND - fixed + 1):  # the face fixes the new variables at 0
                moves.append((new, widened ^ nodes))
                widened |= widened << (1 << used + new)
    return moves


def count_depth_three(n: int, weight: Any) -> Any:
    """The sum of `weight` to the number of faces, over these tilings of the n-cube."""

    @cache
    def count(uncovered: int, used: int) -> Any:
        if not uncovered:
            return 1
        return weight * sum(
            comb(n - used, new) * count(rest, used + new)
            for new, rest in _moves(uncovered, used)
            if used + new <= n
        )

    return count(1, 0)
