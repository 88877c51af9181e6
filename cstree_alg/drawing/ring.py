"""Small graphs on a ring, so that a variable has the same place in every graph of a panel."""

from cmath import exp, pi
from collections.abc import Iterable, Sequence
from itertools import combinations

from cstree_alg.drawing.graph import Link
from cstree_alg.drawing.scene import ARROW_LENGTH, Edge, Node, line_to

_LEAST_EDGE = 20
_CLEARANCE = 5


def _crowded(nodes: Sequence[Node]) -> bool:
    """Whether two nodes are close, or the line between two passes close to a third."""
    for a, b in combinations(nodes, 2):
        along = b.centre - a.centre
        apart_x = abs(along.real) - (a.width + b.width) / 2
        apart_y = abs(along.imag) - (a.height + b.height) / 2
        if abs(complex(max(apart_x, 0), max(apart_y, 0))) < _LEAST_EDGE:
            return True
        normal = 1j * along / abs(along)
        for c in nodes:
            if c is not a and c is not b:
                reach = c.radius + abs(normal.real) * (c.width / 2 - c.radius)
                reach += abs(normal.imag) * (c.height / 2 - c.radius)
                if abs(((c.centre - a.centre) / normal).real) < reach + _CLEARANCE:
                    return True
    return False


def on_a_ring(nodes: Sequence[Node]) -> list[Node]:
    """The nodes clockwise from the upper left, on the least ellipse that keeps all edges clear."""
    turns = [exp(1j * pi * ((2 * i - 1) / len(nodes) - 0.5)) for i in range(len(nodes))]
    stretch = (max(node.width for node in nodes) / max(node.height for node in nodes)) ** 0.35
    radius = 20.0
    while True:
        placed = [
            node.moved(radius * complex(turn.real * stretch, turn.imag))
            for node, turn in zip(nodes, turns, strict=True)
        ]
        if not _crowded(placed):
            return placed
        radius *= 1.08


def straight_edges(nodes: Sequence[Node], links: Iterable[Link]) -> list[Edge]:
    """Straight arrows between nodes that have their places."""
    edges = []
    for link in links:
        tail, head = nodes[link.tail], nodes[link.head]
        along = head.centre - tail.centre
        start, tip = tail.border(tail.centre, along), head.border(head.centre, -along)
        base = tip - along / abs(along) * ARROW_LENGTH
        path = (start, *line_to(start, base))
        edges.append(Edge(tail.centre, head.centre, path, tip, stroke=link.stroke))
    return edges
