"""A finished picture, and the formats in which it is written."""

from dataclasses import dataclass, field
from pathlib import Path

from cstree_alg.drawing.arrange import padded
from cstree_alg.drawing.formats.dot import to_dot
from cstree_alg.drawing.formats.svg import to_svg
from cstree_alg.drawing.formats.tikz import to_latex, to_tikz
from cstree_alg.drawing.scene import Scene
from cstree_alg.errors import InputError, listing
from cstree_alg.files import PathLike, write_file

_TEXT_WRITERS = {"svg": to_svg, "dot": to_dot, "gv": to_dot, "tikz": to_tikz, "tex": to_latex}
FORMATS = ("png", "pdf", *_TEXT_WRITERS)
DPI = 300
_MARGIN = 6


def format_of(path: PathLike) -> str:
    """The format that a file's extension names."""
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in FORMATS:
        endings = listing(f".{name}" for name in FORMATS)
        raise InputError(f"Cannot tell the format of {path}; end its name with one of {endings}.")
    return extension


@dataclass(frozen=True)
class Picture:
    """A picture that is laid out once, and then written in any format. Jupyter shows it.

    >>> from cstree_alg import draw, figure_1
    >>> draw(figure_1()).render("tikz").splitlines()[0]
    '\\\\begin{tikzpicture}[x=1pt, y=1pt, inner sep=0pt]'
    """

    scene: Scene = field(repr=False)

    def render(self, format: str, *, dpi: int = DPI) -> str | bytes:
        """The contents of a file: bytes for "png" and "pdf", and text for the other formats."""
        if format not in FORMATS:
            raise InputError(f"There is no format {format!r}; the formats are {listing(FORMATS)}.")
        if not isinstance(dpi, int) or not 10 <= dpi <= 2400:
            raise InputError(f"The dots per inch must be from 10 to 2400, not {dpi!r}.")
        scene = padded(self.scene, _MARGIN)
        if format in _TEXT_WRITERS:
            return _TEXT_WRITERS[format](scene)
        try:
            from cstree_alg.drawing.formats import painted
        except ImportError:
            raise InputError(
                f'{format.upper()} needs matplotlib: run pip install ".[draw]" in the cstree-alg '
                "checkout, or write SVG, DOT or TikZ, which need nothing."
            ) from None
        return painted.to_png(scene, dpi) if format == "png" else painted.to_pdf(scene)

    def save(self, path: PathLike, *, dpi: int = DPI) -> None:
        """Write the picture in the format that the file's extension names."""
        write_file(path, self.render(format_of(path), dpi=dpi))

    def _repr_svg_(self) -> str:
        return str(self.render("svg"))

    def __repr__(self) -> str:
        return f"<Picture, {self.scene.width:.0f} × {self.scene.height:.0f} pt>"
