"""The paper's own trees."""

from cstree_alg.model.cstree import CStree
from cstree_alg.model.variables import numbered_variables


def figure_1() -> CStree:
    """The CStree of Figure 1 and Examples 3.1 and 3.2.

    >>> figure_1().dimension
    11
    """
    return CStree(
        numbered_variables(4),
        stages={
            "X3": [{"X2": 0}],
            "X4": [{"X1": 0, "X3": 0}, {"X1": 0, "X3": 1}, {"X1": 1, "X3": 0}],
        },
    )
