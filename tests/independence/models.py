"""Seeded models for the tests and the benchmarks."""

from random import Random

from cstree_alg import CStree, InterventionalCStree, cstrees
from cstree_alg.model.staging import Staging
from cstree_alg.model.variables import numbered_variables


def _split(random, cards, parents, depth, stop):
    """The leaves of a random decision tree on `parents`."""
    if not parents or not depth or random.random() < stop:
        return [()]
    i = random.choice(parents)
    rest = [other for other in parents if other != i]
    return [
        ((i, x), *leaf)
        for x in range(cards[i])
        for leaf in _split(random, cards, rest, depth - 1, stop)
    ]


def sparse(p, seed, *, depth=2, window=None, outcomes=(2,), stop=0.15):
    """Each stage fixes at most `depth` of the `window` variables before it, or of all of them."""
    random = Random(seed)
    cards = [random.choice(outcomes) for _ in range(p)]
    stagings = [
        Staging(cards[:k], _split(random, cards, range(max(0, k - (window or k)), k), depth, stop))
        for k in range(p)
    ]
    return CStree.from_stagings(numbered_variables(cards), stagings)


def dense(p, seed, **options):
    """Stages of every size, down to single nodes."""
    return sparse(p, seed, depth=p, **{"stop": 0.1, **options})


def chain(p):
    """The Markov chain X1 → X2 → … on binary variables."""
    return sparse(p, 0, depth=1, window=1, stop=0)


def with_targets(tree, seed, names=("drug",), share=0.3):
    """The tree with targets that each have about `share` of its stages."""
    random = Random(seed)
    stages = [(k, stage) for k, staging in enumerate(tree.stagings) for stage in staging.stages]
    targets = {name: [s for s in stages if random.random() < share] for name in names}
    return InterventionalCStree.from_faces(tree, targets)


def some_trees(space, count, seed=0):
    """Uniformly random trees in any order, the non-recursive stagings included."""
    family, random = cstrees(space), Random(seed)
    return [family.unrank(random.randrange(family.count)) for _ in range(count)]


def mixed_trees(p, count):
    """Trees with many statements, some of whose variables have one outcome or three."""
    sizes = [(2,), (2, 2, 3), (1, 2, 2, 3)]
    return [dense(p, seed, outcomes=sizes[seed % 3], stop=0.4) for seed in range(count)]
