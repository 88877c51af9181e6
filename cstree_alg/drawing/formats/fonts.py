"""The fonts of a PNG or a PDF: DejaVu Sans, and installed ones for the letters that it lacks."""

from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

from cstree_alg.errors import InputError

_USUAL = "DejaVu Sans"
_PLACEHOLDERS = "Last Resort"
"""This font has a box for every character."""


def _properties(families: tuple[str, ...], bold: bool, size: float = 10) -> FontProperties:
    return FontProperties(
        family=list(families),
        style="normal",
        variant="normal",
        stretch="normal",
        weight="bold" if bold else "normal",
        size=size,
    )


@cache
def _characters(family: str, bold: bool) -> frozenset[int]:
    return frozenset(get_font(findfont(_properties((family,), bold))).get_charmap())


@cache
def _families(bold: bool) -> list[str]:
    """Those that have an upright face of this weight, sans serif ones first."""
    faces = (face for face in fontManager.ttflist if face.style == "normal")
    names = {face.name for face in faces if face.weight == (700 if bold else 400)}
    usable = (name for name in names if not name.startswith(_PLACEHOLDERS))
    return sorted(usable, key=lambda name: (name != _USUAL, "Sans" not in name, name))


@cache
def _family_with(character: str, bold: bool) -> str | None:
    return next((f for f in _families(bold) if ord(character) in _characters(f, bold)), None)


@lru_cache(maxsize=4096)
def font_for(line: str, size: float, bold: bool) -> FontProperties:
    """A font that can show every character of a line. It is bold only if it can be."""
    families = {_USUAL: None}
    for character in "" if line.isascii() else line:
        if family := _family_with(character, bold):
            families[family] = None
        elif bold:
            return font_for(line, size, False)
        else:
            raise InputError(
                f"matplotlib knows no font with {character!r} (U+{ord(character):04X}): write SVG, "
                "or install such a font (Noto, say) and delete matplotlib's fontlist cache file."
            )
    return _properties(tuple(families), bold, size)
