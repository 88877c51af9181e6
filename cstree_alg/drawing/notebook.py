"""What Jupyter shows for a model, a distribution, a fit or a verdict."""

from typing import Any

from cstree_alg.drawing.draw import draw
from cstree_alg.drawing.report import verdict_html
from cstree_alg.drawing.views import Kind, automatic_kind
from cstree_alg.errors import LimitError
from cstree_alg.model.measures import Model
from cstree_alg.model.staged_tree import StagedTree
from cstree_alg.verification.results import Verdict

_MOST_IN_AN_OVERVIEW = 5


def _kind(value: Any) -> Kind:
    if not isinstance(value, Model):  # only the tree and the tables show probabilities
        return "tree" if automatic_kind(value.model) == "tree" else "stages"
    if isinstance(value, StagedTree) or len(value.variables) > _MOST_IN_AN_OVERVIEW:
        return "auto"
    return "overview"


def mime_bundle(value: Any) -> dict[str, str]:
    """The forms of a value, by media type. One that is too large to draw is left as text."""
    bundle = {"text/plain": str(value)}
    if isinstance(value, Verdict):
        return bundle | {"text/html": verdict_html(value, embedded=True)}
    try:
        return bundle | {"image/svg+xml": str(draw(value, kind=_kind(value)).render("svg"))}
    except LimitError:
        return bundle
