"""The random trees of Section 5: from single nodes, merge random pairs of stages.

The paper's range of `k` stops one short of the last variable. We take that for its off-by-one
numbering of levels, and merge in every level.
"""

from math import prod
from numbers import Integral, Real

import numpy as np

from cstree_alg.errors import InputError, LimitError
from cstree_alg.model.cstree import CStree
from cstree_alg.model.staged_tree import StagedTree
from cstree_alg.model.staging import Staging
from cstree_alg.model.variables import Variable, VariablesLike, as_variables, numbered_variables
from cstree_alg.numeric.seeds import Rng, generator

MAX_GENERATED_LEAVES = 1 << 16
"""The generators start from the expanded tree."""

_FREE = -1


def _variables(variables: int | VariablesLike, probability: float) -> tuple[Variable, ...]:
    if not isinstance(probability, Real) or not 0 <= float(probability) <= 1:
        raise InputError(f"The merging probability is from 0 to 1, not {probability!r}.")
    if isinstance(variables, Integral):
        named = numbered_variables(min(int(variables), MAX_GENERATED_LEAVES.bit_length()))
    else:
        named = as_variables(variables)  # type: ignore[arg-type]
    if prod(variable.card for variable in named) > MAX_GENERATED_LEAVES:
        raise LimitError(f"These generators make at most {MAX_GENERATED_LEAVES:,} leaves.")
    return named


def random_staged_tree(
    variables: int | VariablesLike, merge_probability: float, *, rng: Rng
) -> StagedTree:
    """A random staged tree as in Figure 9, on these variables or on so many binary ones.

    A level has one trial for each node, and a success merges two stages chosen uniformly. Costs
    time in proportion to the number of leaves.

    >>> len(random_staged_tree(4, 0, rng=1).stages), len(random_staged_tree(4, 1, rng=1).stages)
    (15, 4)
    """
    named, random = _variables(variables, merge_probability), generator(rng)
    vectors = []
    for k in range(len(named)):
        stages = [[node] for node in range(prod(variable.card for variable in named[:k]))]
        vector = np.empty(len(stages), int)
        for _ in range(min(random.binomial(len(stages), merge_probability), len(stages) - 1)):
            first, second = sorted(random.choice(len(stages), 2, replace=False))
            stages[first] += stages.pop(second)
        for number, nodes in enumerate(stages):
            vector[nodes] = number
        vectors.append(vector.tolist())
    return StagedTree.from_stage_vectors(named, vectors)


def _merged(stages: np.ndarray, pair: np.ndarray) -> np.ndarray:
    """The stages, one in each row, after a pair grows into the smallest context that cuts none."""
    inside = np.isin(np.arange(len(stages)), pair)
    while True:
        own = stages[inside]
        context = np.where((own == own[0]).all(axis=0), own[0], _FREE)
        met = ((stages == context) | (stages == _FREE) | (context == _FREE)).all(axis=1)
        if met.sum() == len(own):
            return np.vstack([stages[~met], context])
        inside = met


def random_cstree(variables: int | VariablesLike, merge_probability: float, *, rng: Rng) -> CStree:
    """A random CStree as in Figure 10, on these variables or on so many binary ones.

    With merging probability q, the k-th variable has ⌊nodes / (1 + 4k(q − q²))⌋ trials. A success
    merges two stages, chosen uniformly, into the smallest context that cuts no stage. Costs the
    number of leaves for each merging. For a uniformly random tree, see `cstrees(...).sample`.

    >>> random_cstree(4, 0, rng=1).n_stages, random_cstree(4, 1, rng=1).n_stages
    (15, 4)
    """
    named, random = _variables(variables, merge_probability), generator(rng)
    stagings, q = [], merge_probability
    for k in range(len(named)):
        sides = [variable.card for variable in named[:k]]
        stages = np.array(list(np.ndindex(*sides)), int)
        trials = int(len(stages) / (1 + 4 * (k + 1) * (q - q * q)) + 1e-9)
        for _ in range(random.binomial(trials, q)):
            if len(stages) > 1:
                stages = _merged(stages, random.choice(len(stages), 2, replace=False))
        faces = ([(i, x) for i, x in enumerate(row) if x != _FREE] for row in stages.tolist())
        stagings.append(Staging(sides, faces))
    return CStree.from_stagings(named, stagings)
