"""PNG and PDF, painted by matplotlib. This is the only module that needs the `draw` extra."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil, sqrt

from matplotlib import rc_context
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_pdf import PdfFile, RendererPdf
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from cstree_alg.drawing.palette import WHITE
from cstree_alg.drawing.scene import DASHES, Edge, Node, Scene, Stroke, Text, line_to
from cstree_alg.errors import LimitError

DPI = 300
MAX_PIXELS = 25_000_000
"""A picture that would need more gets fewer dots per inch."""
MIN_DPI = 50

_MAX_SIDE = 32_000
_ARC = 0.4477  # how far short of a corner the control points of a quarter circle lie


def _outline(node: Node) -> list[complex]:
    """A node's outline as a path of cubic segments."""
    path: list[complex] = []
    for across, down, arriving in ((1, -1, 1), (1, 1, 1j), (-1, 1, -1), (-1, -1, -1j)):
        corner = node.centre + complex(across * node.width, down * node.height) / 2
        back, on = -arriving * node.radius, 1j * arriving * node.radius
        path += line_to(path[-1], corner + back) if path else [corner + back]
        path += [corner + back * _ARC, corner + on * _ARC, corner + on]
    return [*path, *line_to(path[-1], path[0])]


class _Painter:
    """Paints marks straight onto a renderer, which is many times quicker than using artists."""

    def __init__(self, renderer: RendererBase, scene: Scene, scale: float) -> None:
        self.renderer, self.scene, self.scale = renderer, scene, scale
        self.transform = Affine2D().translate(0, -scene.height).scale(scale, -scale)

    def shape(self, points: Sequence[complex], code: int, stroke: Stroke, fill: str = "") -> None:
        context = self.renderer.new_gc()
        context.set_foreground(to_rgb(stroke.colour))
        context.set_linewidth(stroke.pen)
        context.set_snap(False)
        if stroke.dashed:
            context.set_dashes(0, DASHES)
        path = Path([(p.real, p.imag) for p in points], [Path.MOVETO] + [code] * (len(points) - 1))
        self.renderer.draw_path(context, path, self.transform, to_rgb(fill) if fill else None)
        context.restore()

    def text(self, text: Text | None) -> None:
        if text is None:
            return
        weight = "bold" if text.bold else "normal"
        font = FontProperties(family=["DejaVu Sans"], size=text.size, weight=weight)
        context = self.renderer.new_gc()
        context.set_foreground(to_rgb(text.colour))
        for line, at in text.baselines():
            x, y = at.real * self.scale, at.imag * self.scale
            if text.anchor != "start":
                width = self.renderer.get_text_width_height_descent(line, font, ismath=False)[0]
                x -= width / 2 if text.anchor == "middle" else width
            if not self.renderer.flipy():
                y = self.scene.height * self.scale - y
            self.renderer.draw_text(context, x, y, line, font, 0)
        context.restore()

    def paint(self) -> None:
        for mark in self.scene.flattened():
            if isinstance(mark, Node):
                self.shape(_outline(mark), Path.CURVE4, Stroke(mark.stroke, mark.pen), mark.fill)
            elif isinstance(mark, Edge):
                self.shape(mark.path, Path.CURVE4, mark.stroke)
                if corners := mark.arrowhead():
                    self.shape(corners, Path.LINETO, Stroke(pen=0), mark.stroke.colour)
            self.text(mark if isinstance(mark, Text) else mark.label)


def to_png(scene: Scene) -> bytes:
    """A PNG image on a white ground."""
    largest = sqrt(MAX_PIXELS / (scene.width * scene.height))
    scale = min(DPI / 72, largest, _MAX_SIDE / max(scene.width, scene.height))
    if scale * 72 < MIN_DPI:
        raise LimitError(
            f"As a PNG this picture would have under {MIN_DPI} dots per inch, too few to read; "
            "write it as SVG or PDF."
        )
    size = ceil(scene.width * scale), ceil(scene.height * scale)
    renderer = RendererAgg(*size, 72 * scale)
    _Painter(renderer, scene, scale).paint()
    ink = Image.frombuffer("RGBA", size, renderer.buffer_rgba())
    image = Image.new("RGB", size, WHITE)
    image.paste(ink, mask=ink)
    stream = BytesIO()
    image.save(stream, "png", dpi=(72 * scale, 72 * scale), compress_level=2)
    return stream.getvalue()


def to_pdf(scene: Scene) -> bytes:
    """A one-page PDF with its font embedded as TrueType, as publishers ask."""
    stream = BytesIO()
    with rc_context({"pdf.fonttype": 42, "pdf.use14corefonts": False}):
        file = PdfFile(stream, metadata={"CreationDate": None})
        file.newPage(scene.width / 72, scene.height / 72)
        renderer = RendererPdf(file, 72, scene.height / 72, scene.width / 72)
        _Painter(renderer, scene, 1).paint()
        renderer.finalize()
        file.finalize()
        file.close()
    return stream.getvalue()
