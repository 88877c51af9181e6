"""PNG and PDF, painted by matplotlib. Only these two formats need the `draw` extra.

Marks go straight to a renderer, all those of one style as one path, which is many times quicker
than making an artist of each.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from math import ceil, sqrt

import numpy as np
from matplotlib import rc_context
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

from cstree_alg.drawing.formats.fonts import font_for
from cstree_alg.drawing.scene import DASHES, Edge, Mark, Node, Scene, Stroke, Text, line_to
from cstree_alg.errors import LimitError

MAX_PIXELS = 25_000_000
"""A picture that would need more gets fewer dots per inch."""
MIN_DPI = 50

_MAX_SIDE = 32_000
_ARC = 0.4477  # how far short of a corner the control points of a quarter circle lie
_FILLED = Stroke(pen=0)

Outline = tuple[np.ndarray, np.ndarray]
"""Complex points, and matplotlib's code for each."""


def _curve(points: Sequence[complex], code: np.uint8 = Path.CURVE4) -> Outline:
    codes = np.full(len(points), code)
    codes[0] = Path.MOVETO
    return np.array(points), codes


@lru_cache(maxsize=256)
def _rounded_box(width: float, height: float, radius: float) -> Outline:
    path: list[complex] = []
    for across, down, arriving in ((1, -1, 1), (1, 1, 1j), (-1, 1, -1), (-1, -1, -1j)):
        corner = complex(across * width, down * height) / 2
        back, on = -arriving * radius, 1j * arriving * radius
        path += line_to(path[-1], corner + back) if path else [corner + back]
        path += [corner + back * _ARC, corner + on * _ARC, corner + on]
    points, codes = _curve([*path, path[0]])
    codes[-1] = Path.CLOSEPOLY
    return points, codes


@lru_cache(maxsize=4096)
def _width(line: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]


@lru_cache(maxsize=4096)
def _letters(line: str, font: FontProperties) -> Outline:
    vertices, codes = text_to_path.get_text_path(font, line, ismath=False)
    points = np.reshape(vertices, (-1, 2)) @ [1, -1j] * font.get_size() / text_to_path.FONT_SCALE
    return points, np.array(codes, np.uint8)


def _lines(marks: Iterable[Mark]) -> Iterator[tuple[str, complex, FontProperties, str]]:
    """Each line of text, with the start of its baseline, its font and its colour."""
    for mark in marks:
        if text := mark if isinstance(mark, Text) else mark.label:
            share = {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
            for line, at in text.baselines():
                font = font_for(line, text.size, text.bold)
                yield line, at - (share and share * _width(line, font)), font, text.colour


def _paint(
    renderer: RendererBase,
    place: Affine2D,
    outlines: list[Outline],
    stroke: Stroke,
    fill: str | None,
) -> None:
    context = renderer.new_gc()
    context.set_foreground(to_rgb(stroke.colour))
    context.set_linewidth(stroke.pen)
    context.set_snap(False)
    if stroke.dashed:
        context.set_dashes(0, DASHES)
    for start in range(0, len(outlines), 200):  # Agg cannot take very much at once
        points, codes = map(np.concatenate, zip(*outlines[start : start + 200], strict=True))
        path = Path(np.column_stack([points.real, points.imag]), codes)
        renderer.draw_path(context, path, place, to_rgb(fill) if fill else None)
    context.restore()


def _paint_shapes(renderer: RendererBase, place: Affine2D, marks: Sequence[Mark]) -> None:
    styles: dict[tuple[Stroke, str | None], list[Outline]] = defaultdict(list)
    for node in (mark for mark in marks if isinstance(mark, Node)):
        points, codes = _rounded_box(node.width, node.height, node.radius)
        styles[Stroke(node.stroke, node.pen), node.fill].append((points + node.centre, codes))
    for edge in (mark for mark in marks if isinstance(mark, Edge)):
        styles[edge.stroke, None].append(_curve(edge.path))
        if corners := edge.arrowhead():
            styles[_FILLED, edge.stroke.colour].append(_curve(corners, Path.LINETO))
    for style, outlines in styles.items():
        _paint(renderer, place, outlines, *style)


def to_png(scene: Scene, dpi: float) -> bytes:
    """A PNG image on a white ground."""
    most = min(
        sqrt(MAX_PIXELS / scene.width / scene.height), _MAX_SIDE / max(scene.width, scene.height)
    )
    if most * 72 < min(dpi, MIN_DPI):
        raise LimitError(
            f"As a PNG this picture would have under {MIN_DPI} dots per inch, too few to read; "
            "write it as SVG or PDF."
        )
    scale = min(dpi / 72, most)
    size = ceil(scene.width * scale), ceil(scene.height * scale)
    renderer = RendererAgg(*size, 72 * scale)
    pixels = np.asarray(renderer.buffer_rgba())
    pixels.fill(255)
    place, marks = Affine2D().scale(scale, -scale).translate(0, size[1]), list(scene.flattened())
    _paint_shapes(renderer, place, marks)
    inks: dict[str, list[Outline]] = defaultdict(list)
    for line, at, font, colour in _lines(marks):
        points, codes = _letters(line, font)
        inks[colour].append((points + at, codes))
    for colour, outlines in inks.items():
        _paint(renderer, place, outlines, _FILLED, colour)
    stream = BytesIO()
    image = Image.fromarray(pixels).convert("RGB")
    image.save(stream, "png", dpi=(72 * scale, 72 * scale), compress_level=1)
    return stream.getvalue()


def to_pdf(scene: Scene) -> bytes:
    """A one-page PDF, whose text is text in an embedded TrueType font, as publishers ask."""
    from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

    stream, marks = BytesIO(), list(scene.flattened())
    with rc_context({"pdf.fonttype": 42, "pdf.use14corefonts": False}):
        file = PdfFile(stream, metadata={"CreationDate": None})
        file.newPage(scene.width / 72, scene.height / 72)
        renderer = RendererPdf(file, 72, scene.height / 72, scene.width / 72)
        _paint_shapes(renderer, Affine2D().scale(1, -1).translate(0, scene.height), marks)
        context = renderer.new_gc()
        for line, at, font, colour in _lines(marks):
            context.set_foreground(colour)
            renderer.draw_text(context, at.real, scene.height - at.imag, line, font, 0)
        renderer.finalize()
        file.finalize()
        file.close()
    return stream.getvalue()
