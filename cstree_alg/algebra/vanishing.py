"""The prime ideal of all polynomials that vanish on a model."""

from collections.abc import Sequence
from typing import Literal, get_args

from flint import fmpz_poly

from cstree_alg.algebra import rees, singular
from cstree_alg.algebra.deadline import TIME_LIMIT, Deadline
from cstree_alg.algebra.florets import Stage, parent, stage_florets
from cstree_alg.algebra.groebner import groebner
from cstree_alg.algebra.ideal import Ideal
from cstree_alg.algebra.packed import Polynomial, degree
from cstree_alg.algebra.quadrics import ideal_ring, minors
from cstree_alg.algebra.saturation import saturations
from cstree_alg.algebra.staircase import hilbert_numerator
from cstree_alg.errors import InputError, listing
from cstree_alg.model.measures import Model

Engine = Literal["flint", "singular"]


def vanishing_ideal(
    model: Model, *, engine: Engine = "flint", time_limit: float = TIME_LIMIT
) -> Ideal:
    """The homogeneous prime ideal of a model, with minimal generators, exact over the rationals.

    It is the kernel of the polynomial map, and the saturation of `stage_ideal` by the nodes'
    probabilities. The cost grows steeply with the number of outcomes: 32 are quick, and 64 may pass
    `time_limit`, which raises `LimitError`. `engine="singular"` needs that program.

    >>> from cstree_alg.model.examples import figure_1
    >>> ideal = vanishing_ideal(figure_1())
    >>> ideal.dimension, ideal.degree, ideal.generator_degrees
    (11, 16, {2: 4})
    """
    if engine not in get_args(Engine):
        raise InputError(f"There is no engine {engine!r}; choose from {listing(get_args(Engine))}.")
    deadline, ring = Deadline(time_limit), ideal_ring(model)
    stages, width = stage_florets(model), len(ring)
    growth = rees.plan(stages, width)
    if growth is None:
        generators, numerator = _by_saturation(stages, width, engine, deadline)
    else:
        found = (rees.relations if engine == "flint" else singular.relations)(growth, deadline)
        generators, numerator = found.generators, hilbert_numerator(found.leads, width, deadline)
    generators = _tidied(generators, width, deadline)
    return Ideal.from_polynomials(ring, generators, time_limit, numerator=numerator, minimal=True)


def _by_saturation(
    stages: Sequence[Stage], width: int, engine: Engine, deadline: Deadline
) -> tuple[list[Polynomial], fmpz_poly]:
    """For trees that cannot grow stage by stage, as when a path meets one stage twice.

    Once one node of each stage is inverted, the minors express every probability in the parameters.
    """
    quadrics = list(filter(None, minors(stages, width, deadline)))
    nodes = [parent(stage[0]) for stage in stages if len(stage) > 1]
    if engine == "singular":
        found = singular.saturation(quadrics, nodes, width, deadline)
        return found.generators, hilbert_numerator(found.leads, width, deadline)
    *_, (generators, numerator) = saturations(quadrics, nodes, width, deadline)
    top = max(map(degree, generators))
    return groebner(generators, width, deadline, numerator=numerator, up_to=top)[1], numerator


def _tidied(generators: list[Polynomial], width: int, deadline: Deadline) -> list[Polynomial]:
    """In order of degree, with those up to quadrics in reduced echelon form, which is unique."""
    low = groebner(generators, width, deadline, up_to=2)[0].reduced(deadline)
    high = [generator for generator in generators if degree(generator) > 2]
    return sorted(low + high, key=lambda generator: (degree(generator), min(generator)))
