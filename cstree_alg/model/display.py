"""The hooks through which notebooks and Hypothesis show values."""

from importlib import import_module
from typing import Any


class Pasteable:
    """A value whose `repr` rebuilds it. Hypothesis would otherwise report it field by field."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


class Displayable(Pasteable):
    """A value that Jupyter shows richly. The drawing package is loaded only when it asks."""

    __slots__ = ()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return import_module("cstree_alg.drawing.notebook").mime_bundle(self)
