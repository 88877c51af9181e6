"""Models that are hard to draw: large ones, and ones with long or awkward labels."""

import random
from itertools import product

from cstree_alg import CStree, InterventionalCStree, StagedTree

AWKWARD = [
    "<140",
    "a_b",
    "50%",
    '"x"',
    "=1+1",
    "$x^2$",
    r"\N\input{x}",
    "</text><script>",
    "a&amp;b",
    "#~{--}`|",
    "Müller β≥ł",
]


def awkward():
    """Every awkward text is an outcome, and some are names of variables and of the target."""
    first, second, third, target = '"x" & <y>', r"a_b\n 50%", "$=1+1$", "<b>#1</b>"
    tree = CStree(
        {first: AWKWARD, second: ["<140", "}"], third: ["-->", "]]>"]},
        {second: [{}], third: [{first: label} for label in AWKWARD]},
    )
    return InterventionalCStree(tree, {target: {third: [{first: "50%"}]}})


def wordy():
    names = [
        "Systolic blood pressure at the first visit (mmHg)",
        "W" * 30,
        "Z",
        "Ratio of beta and alpha lipoproteins",
    ]
    outcomes = ["strictly below the population median", "at or above it"]
    stages = {
        names[2]: [{names[1]: outcomes[0]}],
        names[3]: [{names[0]: outcomes[0]}, {names[0]: outcomes[1], names[2]: outcomes[0]}],
    }
    return CStree(dict.fromkeys(names, outcomes), stages)


def uneven():
    """A staged tree whose leaves have different depths, and whose stages cross levels."""
    labels = {("H",): "h", ("T",): "t", ("H", "H"): "t", ("H", "T"): "h"}
    return StagedTree(labels | {("H", "T", x): f"die {x}" for x in (1, 2, 3)})


def sparse(p, seed):
    """Each level splits on one earlier variable, and then one of the halves on another."""
    rng, names = random.Random(seed), [f"X{i}" for i in range(1, p + 1)]
    stages = {}
    for k in range(2, p):
        a, b = rng.sample(names[:k], 2)
        stages[names[k]] = [{a: 0}, {a: 1, b: 0}, {a: 1, b: 1}]
    return CStree(dict.fromkeys(names, 2), stages)


def dense(p, seed):
    """Each level merges about half of its nodes in pairs, so that it depends on all before it."""
    rng, names = random.Random(seed), [f"X{i}" for i in range(1, p + 1)]
    stages = {}
    for k in range(1, p):
        free, stages[names[k]] = set(product((0, 1), repeat=k)), []
        for node in sorted(free):
            i = rng.randrange(k)
            pair = {node, (*node[:i], 1 - node[i], *node[i + 1 :])}
            if pair <= free and rng.random() < 0.5:
                free -= pair
                stages[names[k]].append({names[j]: node[j] for j in range(k) if j != i})
    return CStree(dict.fromkeys(names, 2), stages)
