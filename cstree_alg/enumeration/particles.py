"""An unbiased estimate of the number of tilings of a box, by sequential Monte Carlo.

A particle is a partial tiling. At each node in turn, every particle is extended by every face that
fits there, and the population is resampled back to its size. Resampling favours particles that
leave many whole lines uncovered, since they have more completions. The weights undo that
preference, so it affects the variance and never the mean.
"""

from functools import lru_cache
from math import prod

import numpy as np

from cstree_alg.enumeration.boxes import Cards, box_faces, face_nodes

MAX_ESTIMATED_NODES = 256


def _line_value(cards: Cards) -> float:
    """Roughly the logarithm of the factor by which one whole line multiplies the completions."""
    return min(0.3, 0.66 / len(cards) ** 0.5)


def _words(bits: np.ndarray) -> np.ndarray:
    padded = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 64)))
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


@lru_cache(maxsize=8)
def _steps(cards: Cards) -> tuple[np.ndarray, list[np.ndarray]]:
    """The first state, and for each node the bits that its faces clear, after a row of none.

    A state has words with a bit for each uncovered node, then words with one for each whole line.
    """
    faces, n_nodes = list(box_faces(cards, len(cards))), prod(cards)
    masks = [face_nodes(cards, face) for face in faces]
    nodes = np.array([[mask >> v & 1 for v in range(n_nodes)] for mask in masks], np.float32)
    lines = nodes[[len(face) == len(cards) - 1 for face in faces]]
    cleared = np.hstack([_words(nodes > 0), _words(nodes @ lines.T > 0)])
    firsts, none = nodes.argmax(axis=1), np.zeros_like(cleared[:1])
    return cleared[0], [np.vstack([none, cleared[firsts == v]]).T for v in range(n_nodes)]


def particle_estimate(cards: Cards, particles: int, rng: np.random.Generator) -> float:
    """One run. Its expectation is the number of tilings, whatever the number of particles."""
    start, steps = _steps(cards)
    node_words = -(-len(steps) // 64)
    states, value = start[:, None], _line_value(cards)
    n_lines = np.bitwise_count(states[node_words:]).sum(axis=0, dtype=np.int32)
    estimate = np.exp(value * n_lines[0])
    for node, cleared in enumerate(steps):
        fits = np.ones((cleared.shape[1], states.shape[1]), bool)
        for word in range(node // 64, node_words):
            fits &= cleared[word, :, None] & ~states[word] == 0
        fits[0] = states[node // 64] >> node % 64 & 1 == 0
        faces, parents = np.nonzero(fits)
        children = states.take(parents, axis=1) & ~cleared.take(faces, axis=1)
        left = np.bitwise_count(children[node_words:]).sum(axis=0, dtype=np.int32)
        weights = np.exp(value * (left - n_lines[parents])).cumsum()
        estimate *= weights[-1] / states.shape[1]
        ends = (weights * (particles / weights[-1]) + rng.random()).astype(np.intp)
        kept = np.repeat(np.arange(len(ends)), np.diff(ends.clip(max=particles), prepend=0))
        states, n_lines = children.take(kept, axis=1), left[kept]
    return float(estimate)
