"""Acyclic graphs in layers from left to right, after Sugiyama, Tagawa and Toda.

Nodes stand in the even columns and the labels of edges in the odd ones. An edge has a slot of its
own in every column that it crosses, and bends only between columns, so it meets no node or text.
"""

from collections.abc import Sequence
from itertools import pairwise

from cstree_alg.drawing.arrange import flow
from cstree_alg.drawing.graph import Link
from cstree_alg.drawing.scene import ARROW_LENGTH, Edge, Node, Scene, Text, bend_to, line_to
from cstree_alg.drawing.slots import Slot, straighten, untangle
from cstree_alg.errors import LimitError

MAX_CROSSED_LAYERS = 40_000
"""The most layers that the edges of one graph cross, all counted together."""

_PORT = 5.0


def _shortest_layers(count: int, links: Sequence[Link]) -> list[int]:
    """A layer for each node that keeps the links short. Links must point to later nodes."""
    parents: list[list[int]] = [[] for _ in range(count)]
    children: list[list[int]] = [[] for _ in range(count)]
    for link in links:
        parents[link.head].append(link.tail)
        children[link.tail].append(link.head)
    layers: list[int] = []
    for tails in parents:
        layers.append(max((layers[tail] + 1 for tail in tails), default=0))
    for node in reversed(range(count)):
        if len(children[node]) > len(parents[node]):
            layers[node] = min(layers[head] for head in children[node]) - 1
    return layers


def _extents(columns: Sequence[list[Slot]], headers: Sequence[Text]) -> list[tuple[float, float]]:
    """Where each column starts and ends. Steep edges get more room to bend in."""
    extents, x = [], 0.0
    for index, slots in enumerate(columns):
        width = max((slot.width for slot in slots), default=0)
        if headers and index % 2:
            width = max(width, headers[index // 2].width - 24)
        extents.append((x, x + width))
        rise = max((abs(other.y - slot.y) for slot in slots for other in slot.after), default=0)
        x += width + min(10 + rise * 0.3, 60)
    return extents


def _edge(
    link: Link, tail: Node, head: Node, port: float, way: list[tuple[float, float, float]]
) -> Edge:
    """The edge through `way`, which has (left, right, y) for each column from tail to head."""
    tip = head.border(head.centre + 1j * port, -1)
    stretches = [
        (tail.centre + tail.width / 2, complex(way[0][1], way[0][2])),
        *((complex(left, y), complex(right, y)) for left, right, y in way[1:-1]),
        (complex(way[-1][0], tip.imag), tip - ARROW_LENGTH),
    ]
    label = None
    if link.label:
        label = link.label.moved(sum(stretches[-2]) / 2 - 1j * (link.label.height / 2 + 0.5))
    # A column without width holds nothing to avoid, so one long bend may cross it.
    stretches[1:-1] = [(start, end) for start, end in stretches[1:-1] if start != end]
    level = [stretches[0]]
    for start, end in stretches[1:]:
        if start.imag == level[-1][1].imag:
            start = level.pop()[0]
        level.append((start, end))
    path = [level[0][0]]
    for start, end in level:
        if start != path[-1]:
            path += bend_to(path[-1], start)
        if abs(end - start) > 0.1:
            path += line_to(start, end)
    return Edge(tail.centre, head.centre, tuple(path), tip, label, link.stroke)


def layered(
    nodes: Sequence[Node],
    links: Sequence[Link],
    layers: Sequence[int],
    headers: Sequence[Text] = (),
) -> Scene:
    """The graph with each node in its layer. Each header stands over the edges out of a layer."""
    crossed = sum(layers[link.head] - layers[link.tail] for link in links)
    if crossed > MAX_CROSSED_LAYERS:
        raise LimitError(
            f"The edges of this graph cross more than {MAX_CROSSED_LAYERS:,} layers in all, "
            "too many to draw; choose the kind 'stages'."
        )
    incoming: list[list[int]] = [[] for _ in nodes]
    for number, link in enumerate(links):
        incoming[link.head].append(number)
    nodes = [
        node._replace(height=max(node.height, _PORT * len(arrows) + 3))
        for node, arrows in zip(nodes, incoming, strict=True)
    ]
    columns: list[list[Slot]] = [[] for _ in range(2 * max(layers) + 1)]
    homes = [Slot(n.width + 2 * ARROW_LENGTH, n.height / 2 + 5, n.height / 2 + 5) for n in nodes]
    for home, layer in zip(homes, layers, strict=True):
        columns[2 * layer].append(home)
    chains = []
    for link in links:
        chain = [homes[link.tail]]
        for index in range(2 * layers[link.tail] + 1, 2 * layers[link.head]):
            chain.append(Slot(passing=True))
            columns[index].append(chain[-1])
        if link.label:
            chain[-1].width, chain[-1].above = link.label.width + 2, link.label.height + 3.5
        chain.append(homes[link.head])
        for first, second in pairwise(chain):
            first.after.append(second)
            second.before.append(first)
        chains.append(chain)
    untangle(columns)
    straighten(columns)
    extents = _extents(columns, headers)
    middles = [(left + right) / 2 for left, right in extents[::2]]
    placed = [
        node.moved(complex(middles[layer], home.y))
        for node, layer, home in zip(nodes, layers, homes, strict=True)
    ]
    edges = []
    for arrows in incoming:
        for rank, number in enumerate(sorted(arrows, key=lambda n: chains[n][-2].y)):
            link = links[number]
            way = [(*extents[i], s.y) for i, s in enumerate(chains[number], 2 * layers[link.tail])]
            port = (rank - (len(arrows) - 1) / 2) * _PORT
            edges.append(_edge(link, placed[link.tail], placed[link.head], port, way))
    top = min(slot.y - slot.above for slots in columns for slot in slots) - 4
    titles = (h.moved(complex(sum(extents[2 * k + 1]) / 2, top)) for k, h in enumerate(headers))
    return Scene.of([*edges, *placed, *titles])


def _components(count: int, links: Sequence[Link]) -> list[list[int]]:
    """The nodes of each connected part in increasing order, the largest part first."""
    parts = [[node] for node in range(count)]
    for link in links:
        kept, joined = sorted((parts[link.tail], parts[link.head]), key=len, reverse=True)
        if kept is not joined:
            kept += joined
            for node in joined:
                parts[node] = kept
    distinct = {id(part): part for part in parts}.values()
    return sorted(map(sorted, distinct), key=len, reverse=True)


def acyclic_graph(nodes: Sequence[Node], links: Sequence[Link]) -> Scene:
    """A graph whose links point to later nodes. Small connected parts stand below the largest."""
    scenes = []
    for part in _components(len(nodes), links):
        if len(part) == 1:
            scenes.append(Scene.of([nodes[part[0]]]))
            continue
        places = {old: new for new, old in enumerate(part)}
        own = [
            link._replace(tail=places[link.tail], head=places[link.head])
            for link in links
            if link.tail in places
        ]
        scenes.append(layered([nodes[i] for i in part], own, _shortest_layers(len(part), own)))
    return flow(scenes, width=max([240, *(scene.width for scene in scenes)]), gap=14)
