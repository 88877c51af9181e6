"""A slow, literal search for anything in a scene that overlaps or is cut off."""

from itertools import combinations

import numpy as np

from cstree_alg.drawing.palette import RULE
from cstree_alg.drawing.scene import Edge, Node, Text

SLACK = 0.3


def box(mark):
    half = complex(mark.width, mark.height) / 2
    return mark.centre - half, mark.centre + half


def meet(a, b):
    (a0, a1), (b0, b1) = box(a), box(b)
    across = min(a1.real, b1.real) - max(a0.real, b0.real)
    return across > SLACK and min(a1.imag, b1.imag) - max(a0.imag, b0.imag) > SLACK


def within(mark, low, high):
    start, end = box(mark)
    margins = (start - low).real, (start - low).imag, (high - end).real, (high - end).imag
    return min(margins) > -SLACK


def points_on(edge):
    t, start, points = np.linspace(0, 1, 40), edge.path[0], []
    for a, b, end in edge.segments():
        points.append((1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * a + t * b) + t**3 * end)
        start = end
    return np.concatenate(points)


def is_frame(node):
    return node.fill is None or node.stroke == RULE


def faults(scene):
    marks = list(scene.flattened())
    edges = [mark for mark in marks if isinstance(mark, Edge)]
    frames = [mark for mark in marks if isinstance(mark, Node) and is_frame(mark)]
    nodes = [mark for mark in marks if isinstance(mark, Node) and not is_frame(mark)]
    texts = [mark for mark in marks if isinstance(mark, Text)]
    texts += [edge.label for edge in edges if edge.label]
    solid = [mark for mark in (*nodes, *texts) if mark.width]
    corner = complex(scene.width, scene.height)
    found = [("cut off", mark) for mark in (*solid, *frames) if not within(mark, 0j, corner)]
    found += [("spills", n) for n in nodes if n.label and not within(n.label, *box(n))]
    found += [("overlap", a, b) for a, b in combinations(solid, 2) if meet(a, b)]
    for frame in frames:
        found += [("frame", m) for m in solid if meet(m, frame) and not within(m, *box(frame))]
    by_centre = {node.centre: node for node in nodes}
    centres = np.array([mark.centre for mark in solid])
    widths, heights = np.array([(mark.width, mark.height) for mark in solid]).T / 2 - SLACK
    for edge in edges:
        points = points_on(edge)
        apart = points[:, None] - centres
        inside = (abs(apart.real) < widths) & (abs(apart.imag) < heights)
        for number in np.flatnonzero(inside.any(axis=0)):
            mark = solid[number]
            if (
                isinstance(mark, Text)
                or min(map(mark.distance, points[inside[:, number]])) < -SLACK
            ):
                found.append(("crosses", edge, mark))
        ends = (edge.tail, edge.path[0]), (edge.head, edge.tip or edge.path[-1])
        found += [("loose", edge) for at, end in ends if abs(by_centre[at].distance(end)) > SLACK]
    return found


def arrows(scene):
    """Each edge, as the texts in its two nodes and the edge itself."""
    marks = list(scene.flattened())
    names = {m.centre: " ".join(m.label.lines) for m in marks if isinstance(m, Node) and m.label}
    edges = (mark for mark in marks if isinstance(mark, Edge))
    return [(names.get(edge.tail), names.get(edge.head), edge) for edge in edges]


def lines(scene):
    texts = (mark if isinstance(mark, Text) else mark.label for mark in scene.flattened())
    return [line for text in texts if text for line in text.lines]
