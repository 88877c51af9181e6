"""Horn rules between named facts, applied to all the trees of a batch at once."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from cstree_alg.verification.sliced.bits import Bits
from cstree_alg.verification.sliced.kernels import run_rules

Rule = tuple[Iterable[Hashable], Iterable[Hashable]]


def tagged(tag: str, keys: Iterable[Hashable]) -> list[Hashable]:
    """Distinct wire names for another group of rows with the same keys."""
    return [(tag, key) for key in keys]


class Circuit:
    """Rules (premises, conclusions) on named wires. All wires but the inputs start false.

    Rules fire once, in order; with `fixpoint`, until nothing changes. To use a negated fact, pass
    its complement as a further input.

    >>> both = Circuit("ab", [("ab", "c")], "c")
    >>> both(np.array([[0b011], [0b110]], np.uint64)).tolist()
    [[2]]
    """

    def __init__(
        self,
        inputs: Sequence[Hashable],
        rules: Iterable[Rule],
        outputs: Iterable[Hashable],
        *,
        fixpoint: bool = False,
    ) -> None:
        numbers = {key: number for number, key in enumerate(inputs)}
        bounds, wires = [0], []
        for premises, conclusions in rules:
            for side in (premises, conclusions):
                wires += [numbers.setdefault(key, len(numbers)) for key in side]
                bounds.append(len(wires))
        self._outputs = np.array([numbers.setdefault(k, len(numbers)) for k in outputs], np.uint32)
        self._n_inputs = len(inputs)
        self._program = (
            len(numbers),
            np.array(bounds, np.uint32),
            np.array(wires, np.uint32),
            fixpoint,
        )

    def __call__(self, *groups: Bits) -> Bits:
        """The output rows, given the input rows in one or more groups."""
        inputs = np.ascontiguousarray(np.concatenate(groups) if groups[1:] else groups[0])
        if len(inputs) != self._n_inputs:
            raise ValueError(f"The circuit has {self._n_inputs} inputs, not {len(inputs)}.")
        result = np.empty((len(self._outputs), inputs.shape[1]), np.uint64)
        run_rules(inputs, *self._program, self._outputs, result)
        return result
