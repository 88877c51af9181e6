"""Counting equivalence classes: each tree adds one over the size of its class."""

from contextlib import closing
from fractions import Fraction
from functools import partial
from math import prod

import numpy as np

from cstree_alg.enumeration.spaces import SpaceLike, cstrees, space_cards
from cstree_alg.errors import LimitError
from cstree_alg.progress import Progress, no_progress
from cstree_alg.verification.claim import BITWISE
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sweeps.scopes import Portion, Scope
from cstree_alg.verification.sweeps.workers import run_tasks

MAX_JOINT_OUTCOMES = 1000


def _share(portion: Portion) -> Fraction:
    share = Fraction()
    for arrays in portion.masks():
        batch = Batch(*arrays)
        sizes = batch.flags(batch.class_orders).sum(axis=0)
        share += sum(Fraction(batch.weight(sizes == n), n) for n in np.unique(sizes).tolist())
    return share


def count_classes(
    space: SpaceLike, *, max_context: int | None = None, progress: Progress = no_progress
) -> int:
    """The number of distinct models among the CStrees of a space, over all orders.

    Every tree is visited, up to relabelling, so this reaches five binary variables. Equivalent
    trees have equally large largest contexts, so `max_context` keeps or drops whole classes.

    >>> count_classes(3), count_classes((3, 2, 2))
    (29, 41)
    """
    varying = [card for card in space_cards(space) if card > 1]
    if len(varying) < 2:
        return 1
    scope = Scope(cstrees(varying, max_context=max_context))
    if prod(varying) > MAX_JOINT_OUTCOMES or scope.size > BITWISE.most:
        raise LimitError(f"The CStrees on {scope} are too many to sort into classes.")
    tasks = [partial(_share, portion) for portion, _ in scope.portions(BITWISE.per_task)]
    total = Fraction()
    with closing(run_tasks(tasks)) as finished:
        for done, (_, share) in enumerate(finished, start=1):
            total += share
            progress(done, len(tasks))
    if total.denominator != 1:
        raise ArithmeticError(f"The shares of the classes add up to {total}.")
    return total.numerator
