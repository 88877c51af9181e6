"""Tables, fitting, sampling, queries and model files, beside `cstrees` and pgmpy."""

import json
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import cstree_alg as ca
from benchmarks.harness import Row, beside, command, data_file, peer_python, process, timed
from tests.numeric.trees import split_tree
from tests.support import case_path

CSTREES = """
import json, sys, time
import pandas
from cstrees.cstree import df_to_cstree

times = []
for path in sys.argv[2:]:
    tree = df_to_cstree(pandas.read_csv(path))
    start = time.perf_counter()
    tree.sample(int(sys.argv[1]))
    times.append(time.perf_counter() - start)
print(json.dumps(times))
"""

PGMPY = """
import json, sys, time
import pandas
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.sampling import BayesianModelSampling

network, times = DiscreteBayesianNetwork(json.loads(sys.argv[2])), {}

def record(name, call, repeat=1):
    for _ in range(repeat):
        start = time.perf_counter()
        result = call()
        times[name] = min(times.get(name, 1e9), time.perf_counter() - start)
    return result

record("fit", lambda: network.fit(pandas.read_csv(sys.argv[1])))
sampler = BayesianModelSampling(network)
rows = record("sample", lambda: sampler.forward_sample(100_000, show_progress=False))
query = lambda: VariableElimination(network).query(["X1"], {"X20": 1}, show_progress=False)
record("query", query, 3)
record("predict", lambda: network.predict_probability(rows[:500].drop(columns="X5")))
print(json.dumps(times))
"""


def _peer(script: str, *arguments: object):
    python = peer_python()
    return python and json.loads(process(python, "-c", script, *arguments).out.splitlines()[-1])


def _command(name: str, *arguments: object) -> Row:
    usage = command(*arguments, repeat=1)
    return Row(f"`{arguments[0]}` {name}", usage.seconds, megabytes=usage.megabytes)


def _sampling(folder: Path, seed: int) -> Iterator[Row]:
    n, trees = 10_000, {"Figure 1": ca.figure_1(), "20 sparse variables": split_tree(20, 2, seed)}
    models = [ca.random_distribution(tree, rng=seed) for tree in trees.values()]
    paths = [folder / f"peer-{i}.csv" for i in range(len(models))]
    for model, path in zip(models, paths, strict=True):
        ca.export_model(model, path)
    theirs = _peer(CSTREES, n, *paths) or [None] * len(paths)
    for name, model, peer in zip(trees, models, theirs, strict=True):
        seconds = timed(partial(ca.sample, model, n, rng=seed))
        yield beside(f"sample {n:,} rows of {name}", seconds, "cstrees", peer, 100)


def _million_rows(folder: Path, seed: int) -> Iterator[Row]:
    """A DAG's tree, so that pgmpy can do the same work."""
    rng = random.Random(seed)
    edges = [(f"X{i + 1}", f"X{k + 1}") for k in range(20) for i in rng.sample(range(k), min(k, 3))]
    tree = ca.from_dag(nx.DiGraph(edges))
    model, table = folder / "dag.json", folder / "million.csv"
    ca.save(truth := ca.random_distribution(tree, rng=seed), model)
    yield _command(
        "a million rows of 20 columns", "sample", model, "-n", 10**6, "--seed", seed, "-o", table
    )
    seconds, megabytes, _ = command("fit", model, table, "--json")
    met = seconds <= 5 and megabytes <= 1000
    yield Row("`fit` a million rows of 20 columns", seconds, "≤ 5 s, 1 GB", met, megabytes)
    yield _command("one column of them", "predict", model, table, "-o", folder / "out.csv")

    theirs = _peer(PGMPY, table, json.dumps(edges)) or {}
    rows = ca.sample(truth, 500, rng=seed)
    for key, name, call in (
        ("fit", "read and fit them", lambda: ca.fit(tree, table).distribution),
        ("sample", "sample 100,000 rows", lambda: ca.sample(truth, 100_000, rng=seed)),
        ("query", "one conditional query", lambda: ca.conditional(truth, "X1", {"X20": 1})),
        ("predict", "predict one column of 500 rows", lambda: ca.predict(truth, rows, "X5")),
    ):
        yield beside(f"DAG on 20 variables: {name}", timed(call), "pgmpy", theirs.get(key), 2)


def _queries(name: str, truth: ca.Distribution, folder: Path, seed: int) -> Iterator[Row]:
    first, *_, other, last = truth.variables
    evidence = {v.name: v.outcomes[0] for v in (other, last)}
    rows = ca.sample(truth, 1000, rng=seed)
    holes = np.random.default_rng(seed).random(rows.rows.shape) < 0.1
    gappy = ca.Table(rows.variables, np.where(holes, -1, rows.rows))
    estimate, path = ca.fit(truth, rows, prior=1).distribution, folder / "model.json"
    for what, call in {
        "sample 100,000 rows": lambda: ca.sample(truth, 100_000, rng=seed),
        "one conditional query": lambda: ca.conditional(truth, first.name, evidence),
        "fill 1,000 rows, a tenth empty": lambda: ca.predict_missing(truth, gappy),
        "KL divergence": lambda: ca.kl_divergence(truth, estimate),
        "save and load": lambda: (ca.save(truth, path), ca.load(path)),
    }.items():
        yield Row(f"{name}: {what}", timed(call, repeat=2))
    ca.write_table(gappy, table := folder / "gappy.csv")
    yield _command(f"1,000 rows, a tenth empty, {name}", "predict", path, table)


def measure(seed: int) -> Iterator[Row]:
    paper = case_path("coronary-paper")
    tree = ca.load(paper)
    yield Row("read and fit the coronary table", timed(lambda: ca.fit(tree, ca.coronary()).bic))
    yield _command("the coronary table", "fit", paper, "coronary")
    pair = split_tree(100, 2, seed), split_tree(100, 2, seed + 1)
    yield Row("SHD on 100 sparse variables", timed(lambda: ca.structural_hamming_distance(*pair)))
    large = {
        "100 sparse variables": ca.random_distribution(pair[0], rng=seed),
        "12 dense variables": ca.random_distribution(split_tree(12, 12, seed), rng=seed),
    }
    if alarm := data_file("alarm_5000.csv"):
        learned = ca.learn(ca.read_table(alarm), time_limit=2, prior=1, rng=seed)
        large["the model learned from ALARM"] = learned.distribution
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _sampling(folder, seed)
        yield from _million_rows(folder, seed)
        for title, truth in large.items():
            yield from _queries(title, truth, folder, seed)
