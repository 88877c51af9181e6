"""The `cstrees` package's CSV: what is imported is a valid model, and survives export."""

import cstree_alg as ca
from cstree_alg.io.exchange.cstrees_csv import write
from tests.fuzz.mutations import edited_csv

MAX_BYTES, BLIND = 3000, 0.3
CELLS = ["*", "-", "0", "1", "2", "3", "", "0.25", "0,5", "0.33", "1e-320", "99999", "PROB_0"]


def seeds():
    mixed = ca.CStree({"A": 3, "B": 1, "C": 2, "D": 2}, {"D": [{"A": 0}, {"A": 1}]})
    trees = [mixed, ca.figure_1(), ca.CStree({"=A": 2}), ca.CStree({"A": 2, "B": 2}, {"B": [{}]})]
    return list(map(write, [*trees, *(ca.random_distribution(tree, rng=0) for tree in trees)]))


def mutate(data, rng):
    return edited_csv(data, CELLS, rng)


def read(path):
    return ca.import_model(path, format="csv")


def confirm(value, path):
    if isinstance(value, ca.Distribution):
        assert all(min(ps) >= 0 and abs(sum(ps) - 1) < 1e-9 for _, ps in value.items())
    if getattr(value, "model", value).dimension < 1000:  # a few bytes can mean a vast tree
        try:
            path.write_bytes(write(value))
        except ca.InputError as error:
            assert "cannot hold the name" in str(error)
        else:
            assert read(path) == value
