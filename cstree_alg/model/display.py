"""The hook through which notebooks show values as pictures."""

from importlib import import_module


class Displayable:
    """A value that Jupyter shows richly. The drawing package is loaded only when it asks."""

    __slots__ = ()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return import_module("cstree_alg.drawing.notebook").mime_bundle(self)
