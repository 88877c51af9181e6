"""The prime ideal of all polynomials that vanish on a model."""

from collections.abc import Sequence
from typing import Literal, get_args

from cstree_alg.algebra import rees, singular
from cstree_alg.algebra.balance import is_balanced
from cstree_alg.algebra.deadline import TIME_LIMIT, Deadline
from cstree_alg.algebra.florets import Stage, parent, stage_florets
from cstree_alg.algebra.groebner import groebner, minimal_subset
from cstree_alg.algebra.ideal import Ideal
from cstree_alg.algebra.packed import Polynomial, degree
from cstree_alg.algebra.quadrics import ideal_ring, minors
from cstree_alg.algebra.ring import ProbabilityRing
from cstree_alg.algebra.saturation import saturation
from cstree_alg.algebra.toric import toric_binomials
from cstree_alg.errors import InputError, listing
from cstree_alg.model.measures import Model

Engine = Literal["flint", "singular"]


def vanishing_ideal(
    model: Model, *, engine: Engine = "flint", time_limit: float = TIME_LIMIT
) -> Ideal:
    """The homogeneous prime ideal of a model, with minimal generators, exact over the rationals.

    It is the kernel of the polynomial map, and the saturation of `stage_ideal` by the nodes'
    probabilities. A balanced tree costs the square of the number of outcomes. For others the cost
    grows steeply: 32 outcomes are quick, and 64 may pass `time_limit`, which raises `LimitError`.
    `engine="singular"` needs that program.

    >>> from cstree_alg.model.examples import figure_1
    >>> ideal = vanishing_ideal(figure_1())
    >>> ideal.dimension, ideal.degree, ideal.generator_degrees
    (11, 16, {2: 4})
    """
    if engine not in get_args(Engine):
        raise InputError(f"There is no engine {engine!r}; choose from {listing(get_args(Engine))}.")
    deadline, ring = Deadline(time_limit), ideal_ring(model)
    if not is_balanced(model):
        return _kernel(ring, stage_florets(model), engine, deadline)
    binomials, series = _in_order(toric_binomials(ring.tree, deadline)), None
    if engine == "singular":
        series = singular.series(binomials, len(ring), deadline)
    return Ideal.from_polynomials(ring, binomials, time_limit, series=series, minimal=True)


def kernel_by_elimination(model: Model) -> Ideal:
    """The vanishing ideal by the route that assumes nothing about balanced trees."""
    return _kernel(ideal_ring(model), stage_florets(model), "flint", Deadline())


def _kernel(
    ring: ProbabilityRing, stages: Sequence[Stage], engine: Engine, deadline: Deadline
) -> Ideal:
    width = len(ring)
    if growth := rees.plan(stages, width):
        found = (rees.relations if engine == "flint" else singular.relations)(growth, deadline)
    else:
        found = _by_saturation(stages, width, engine, deadline)
    # Up to quadrics, the reduced echelon form makes the generators the same by every route.
    low = groebner(found.generators, width, deadline, up_to=2)[0].reduced(deadline)
    high = [generator for generator in found.generators if degree(generator) > 2]
    generators = _in_order(low + high)
    return Ideal.from_polynomials(
        ring, generators, deadline.seconds, series=found.series, minimal=True
    )


def _by_saturation(
    stages: Sequence[Stage], width: int, engine: Engine, deadline: Deadline
) -> rees.Relations:
    """For trees that cannot grow stage by stage, as when a path meets one stage twice.

    Once one node of each stage is inverted, the minors express every probability in the parameters.
    """
    quadrics = list(filter(None, minors(stages, width, deadline)))
    nodes = [parent(stage[0]) for stage in stages if len(stage) > 1]
    if engine == "singular":
        return singular.saturation(quadrics, nodes, width, deadline)
    generators, series = saturation(quadrics, nodes, width, deadline)
    return rees.Relations(minimal_subset(generators, width, deadline, series), series)


def _in_order(generators: list[Polynomial]) -> list[Polynomial]:
    return sorted(generators, key=lambda generator: (degree(generator), min(generator)))
