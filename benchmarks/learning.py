"""Structure search: exact, by hill climbing and local, beside `cstrees` and pgmpy."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import numpy as np

import cstree_alg as ca
from benchmarks.harness import Row, beside, command, data_file, peer_python, process, timed, within
from tests.learning.twins import random_table, sampled

CSTREES = """
import contextlib, io, random, sys, time
import numpy, pandas
from cstrees import learning, scoring

rows = pandas.read_csv(sys.argv[1])
data = pandas.concat([rows.nunique().to_frame().T, rows], ignore_index=True)
random.seed(1), numpy.random.seed(1)
start = time.perf_counter()
with contextlib.redirect_stderr(io.StringIO()):
    table, contexts, _ = scoring.order_score_tables(data, max_cvars=2)
    orders, scores = learning.gibbs_order_sampler(5000, table)
    tree = learning._optimal_cstree_given_order(orders[numpy.argmax(scores)], contexts)
print(time.perf_counter() - start)
tree.to_df().to_csv(sys.argv[2], index=False)
"""

PGMPY = """
import logging, sys, time
import pandas
from pgmpy.estimators import BIC, HillClimbSearch

logging.disable()
data = pandas.read_csv(sys.argv[1], dtype="category")
start = time.perf_counter()
dag = HillClimbSearch(data).estimate(scoring_method="bic-d", show_progress=False)
print(time.perf_counter() - start, BIC(data).score(dag))
"""

PGMPY_RECORD = (3.4, -56468.96)
"""Its seconds and BIC on ALARM, for runs without peers."""


def _learned(table: ca.Table, **options) -> tuple[float, ca.Learned]:
    start = perf_counter()
    result = ca.learn(table, **options)
    return perf_counter() - start, result


def _exact(table: ca.Table, **options) -> float:
    seconds, result = _learned(table, method="exact", **options)
    assert result.optimal
    return seconds


def _small(seed: int) -> Iterator[Row]:
    for method in ("exact", "bhc-cs-perm"):
        seconds = timed(lambda m=method: ca.learn(ca.coronary(), method=m))
        yield within(f"coronary, {method}", seconds, 0.3)
    kinds = {
        "dense": lambda s: random_table((2,) * 8, s, 5000, 1 + s % 3),
        "sparse": lambda s: sampled(ca.random_cstree(8, 0.6, rng=s), s, 5000),
        "noise": lambda s: random_table((2,) * 8, s, 5000, 1e9),
    }
    for kind, table in kinds.items():
        seconds = max(_exact(table(seed + i)) for i in range(3))
        yield within(
            f"exact, 8 binary variables, 5,000 rows, {kind}", seconds, 3, note="worst of 3"
        )
    table = random_table((2,) * 6, seed, 1000, regimes=4)
    yield Row("exact with unknown targets, 6 binary variables, 4 regimes", _exact(table))
    table = sampled(ca.cstrees(18, max_context=2).sample(seed), seed, 5000)
    yield Row("exact with 2 context variables, 18 binary variables", _exact(table, max_context=2))


def _sachs(path: Path, folder: Path) -> Row:
    table = ca.read_table(path)
    seconds = min(_exact(table, max_context=2) for _ in range(3))
    note, theirs = f"BIC {ca.learn(table, max_context=2).bic:.2f}, proved", None
    if python := peer_python():
        theirs = float(process(python, "-c", CSTREES, path, folder / "tree.csv").out.split()[-1])
        note += f"; its tree {ca.fit(ca.import_model(folder / 'tree.csv'), table).bic:.2f}"
    return beside("Sachs, 2 context variables", seconds, "cstrees", theirs, 50, note=note)


def _alarm(path: Path, seed: int) -> Iterator[Row]:
    table, python = ca.read_table(path), peer_python()
    allowed, best = (
        map(float, process(python, "-c", PGMPY, path).out.split()[-2:]) if python else PGMPY_RECORD
    )
    peer = {"peer": "pgmpy", "peer_seconds": allowed} if python else {}
    target = f"BIC above pgmpy's {best:.2f}"
    for words, limit in (("a twentieth of", allowed / 22), ("within", 0.9 * allowed)):
        seconds, result = _learned(table, time_limit=limit, rng=seed)
        met, note = result.bic > best and seconds <= allowed, f"BIC {result.bic:.2f}"
        yield Row(f"ALARM, {words} pgmpy's time", seconds, target, met, note=note, **peer)
    seconds, longer = _learned(table, time_limit=30, rng=seed)
    met, note = longer.bic > result.bic, f"BIC {longer.bic:.2f}"
    yield Row("ALARM, 30 s", seconds, "a higher BIC still", met, note=note)


def _wide(seed: int) -> Row:
    truth = ca.cstrees(100, max_context=2).sample(seed)
    table = sampled(truth, seed, 10_000)
    shuffled = table.select(np.random.default_rng(seed).permutation(table.names).tolist())
    seconds, result = _learned(shuffled, time_limit=5)
    note = f"BIC {result.bic:.0f}; the true tree's {ca.fit(truth, table).bic:.0f}"
    return Row("local, 100 binary variables, 10,000 rows, limit 5 s", seconds, note=note)


def _commands(seed: int, folder: Path) -> Iterator[Row]:
    cold = {"NUMBA_CACHE_DIR": str(folder / "empty")}
    used = command("learn", "coronary", repeat=1, env=cold)
    yield Row("`learn coronary`, first run", used.seconds, megabytes=used.megabytes)
    tree = ca.cstrees(8, max_context=2).sample(seed)
    ca.write_table(sampled(tree, seed, 1_000_000), folder / "tall.csv")
    used = command("learn", folder / "tall.csv", "--json", repeat=1)
    yield Row("`learn`, 8 binary variables, a million rows", used.seconds, megabytes=used.megabytes)


def measure(seed: int) -> Iterator[Row]:
    yield from _small(seed)
    seconds = timed(lambda: (ca.figure_9(rng=seed), ca.figure_10(rng=seed)), repeat=1)
    yield within("Figures 9 and 10 at full size", seconds, 120)
    yield _wide(seed)
    with tempfile.TemporaryDirectory() as name:
        yield from _commands(seed, Path(name))
        if path := data_file("sachs_binary.csv"):
            yield _sachs(path, Path(name))
    if path := data_file("alarm_5000.csv"):
        yield from _alarm(path, seed)
