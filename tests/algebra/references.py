"""The reference ideals, and small models of every kind."""

import json
from itertools import product

import cstree_alg as ca
from cstree_alg.io.model_file import structure_from_document
from tests.support import CASES

RECORDS = {
    record["id"]: record
    for record in map(json.loads, (CASES / "ideals.jsonl").read_text().splitlines())
}


def reference(name):
    return structure_from_document(RECORDS[name]["model"])


def dag_tree(*parents):
    """The tree of a DAG on binary variables X1, X2, …, from the numbers of each one's parents."""
    stages = {
        f"X{k}": [dict(pairs) for pairs in product(*([(f"X{i}", 0), (f"X{i}", 1)] for i in above))]
        for k, above in enumerate(parents, start=1)
    }
    return ca.CStree(dict.fromkeys(stages, 2), stages)


def chain(p):
    return dag_tree((), *([k] for k in range(1, p)))


def staged(**florets):
    """A binary staged tree. `staged(a=["", "0"])` puts the root and its first child in stage a."""
    return ca.StagedTree(
        {
            tuple(node + outcome): stage + outcome
            for stage, nodes in florets.items()
            for node in nodes
            for outcome in "01"
        }
    )


HARD = dag_tree((), [1], [1], [2, 3], [4], [1, 5])
"""Its ideal takes a long time with either engine."""

COLLIDER = dag_tree((), (), [1, 2])
TWO_FLIPS = staged(a=["", "0", "1"])
UNTIL_HEADS = staged(a=["", "1", "11"])
DRUG = ca.InterventionalCStree(ca.CStree({"X1": 2, "X2": 2}, {"X2": [{}]}), {"drug": {"X2": [{}]}})
AWKWARD = ca.CStree(
    {
        "a_b": ["<140", "50%"],
        '"x"\n': ["=1+1", '"; quit; //\nexit 7 -*'],
        "$é\\": ["\\end{array} */", "\r\u2028-- {*"],
    },
    {"$é\\": [{"a_b": "50%"}]},
)
