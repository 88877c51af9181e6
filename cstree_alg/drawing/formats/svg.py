"""SVG, in which text stays text."""

from html import escape

from cstree_alg.drawing.palette import WHITE
from cstree_alg.drawing.scene import DASHES, Edge, Node, Scene, Text


def _pair(point: complex) -> str:
    return f"{round(point.real, 1):g},{round(point.imag, 1):g}"


def _text(text: Text | None) -> str:
    if text is None:
        return ""
    style = f'font-size="{text.size:g}" text-anchor="{text.anchor}" fill="{text.colour}"'
    style += ' font-weight="bold"' if text.bold else ""
    return "".join(
        f'<text x="{at.real:.1f}" y="{at.imag:.1f}" {style}>{escape(line)}</text>'
        for line, at in text.baselines()
    )


def _node(node: Node) -> str:
    corner, fill = node.centre - complex(node.width, node.height) / 2, node.fill or "none"
    return (
        f'<rect x="{corner.real:.1f}" y="{corner.imag:.1f}" width="{node.width:.1f}" '
        f'height="{node.height:.1f}" rx="{node.radius:.1f}" fill="{fill}" '
        f'stroke="{node.stroke}" stroke-width="{node.pen:g}"/>{_text(node.label)}'
    )


def _edge(edge: Edge) -> str:
    colour, pen, dashed = edge.stroke
    dashes = f' stroke-dasharray="{DASHES[0]:g} {DASHES[1]:g}"' if dashed else ""
    path = f"M{_pair(edge.path[0])}C{' '.join(map(_pair, edge.path[1:]))}"
    corners = " ".join(map(_pair, edge.arrowhead()))
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{pen:g}"{dashes}/>'
        + (f'<polygon points="{corners}" fill="{colour}"/>' if corners else "")
        + _text(edge.label)
    )


def to_svg(scene: Scene) -> str:
    """An `<svg>` element, which is both a file and a part of an HTML page."""
    width, height = f"{scene.width:.1f}", f"{scene.height:.1f}"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" xml:space="preserve" '
        'font-family="Helvetica, Arial, DejaVu Sans, sans-serif">',
        f'<rect width="{width}" height="{height}" fill="{WHITE}"/>',
    ]
    for mark in scene.flattened():
        if isinstance(mark, Edge):
            lines.append(_edge(mark))
        else:
            lines.append(_node(mark) if isinstance(mark, Node) else _text(mark))
    return "\n".join([*lines, "</svg>\n"])
