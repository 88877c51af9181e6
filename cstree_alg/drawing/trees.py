"""The coloured staged tree of Figure 1a, and with regimes that of Figure 3."""

from itertools import accumulate

from cstree_alg.drawing.arrange import column
from cstree_alg.drawing.colouring import Colouring
from cstree_alg.drawing.palette import INK
from cstree_alg.drawing.scene import Edge, Mark, Node, Scene, bend_to, line_to
from cstree_alg.model.staged_tree import Node as Path

_ROW = 13.5
_FLORET_GAP = 2.5
_LEAF = Node(3, 3, 1.5, fill=INK)


def _heights(colouring: Colouring) -> dict[Path, float]:
    """Leaves get one row each, and a parent is half way between its outer children."""
    tree, heights, y = colouring.tree, {}, 0.0
    previous = tree.leaves[0]
    for leaf in tree.leaves:
        y += _ROW + _FLORET_GAP * (leaf[:-1] != previous[:-1])
        heights[leaf], previous = y, leaf
    for node, children in reversed(list(tree.children.items())):
        heights[node] = (heights[children[0]] + heights[children[-1]]) / 2
    return heights


def staged_tree(colouring: Colouring) -> Scene:
    """The tree from left to right. An edge bends first, and then runs level under its label."""
    tree, heights, headers = colouring.tree, _heights(colouring), colouring.headers
    shapes = {n: colouring.node(n) if n in tree.children else _LEAF for n in heights}
    labels = {child: colouring.edge_label(child) for child in tree.labels}
    depth = max(map(len, tree.leaves))
    bends, runs = [0.0] * depth, [0.0] * depth
    for child, label in labels.items():
        level, rise = len(child) - 1, abs(heights[child] - heights[child[:-1]])
        bends[level] = max(bends[level], min(12 + 0.25 * rise, 50))
        runs[level] = max(runs[level], label.width + 8)
    half = max(shape.width for shape in shapes.values()) / 2
    for level, header in enumerate(headers):
        runs[level] = max(runs[level], header.width - bends[level] - half)
    steps = (2 * half + bend + run for bend, run in zip(bends, runs, strict=True))
    xs = list(accumulate(steps, initial=0.0))
    nodes = {n: shape.moved(complex(xs[len(n)], heights[n])) for n, shape in shapes.items()}
    marks: list[Mark] = []
    for child, label in labels.items():
        level, tail, head = len(child) - 1, nodes[child[:-1]], nodes[child]
        start, end = tail.centre + tail.width / 2, head.centre - head.width / 2
        knee = complex(xs[level] + half + bends[level], end.imag)
        path = (start, *bend_to(start, knee), *line_to(knee, end))
        label = label.moved(knee + complex(runs[level] / 2, -label.height / 2 - 0.5))
        marks.append(
            Edge(tail.centre, head.centre, path, None, label, colouring.stroke(child[:-1]))
        )
    marks += nodes.values()
    marks += (h.moved(complex((xs[k] + xs[k + 1]) / 2, -1)) for k, h in enumerate(headers))
    scene = Scene.of(marks)
    return column([scene, colouring.legend(scene.width)])
