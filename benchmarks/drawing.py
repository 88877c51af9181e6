"""Pictures: each kind and format, small and large, and the staged tree beside `cstrees`."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cstree_alg as cs
from benchmarks.harness import Row, beside, command, peer_python, process, timed
from tests.drawing.models import dense, sparse

PEER = """
import os, sys, time
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Graphviz warns of each colour that it lacks
import pandas
from cstrees.cstree import df_to_cstree

times = []
for _ in range(2):
    tree = df_to_cstree(pandas.read_csv(sys.argv[1]), read_probs=False)
    start = time.perf_counter()
    tree.plot(full=True).draw(sys.argv[2])
    times.append(time.perf_counter() - start)
print(min(times))
"""


def _beside_cstrees(tree: cs.CStree, output: Path) -> Row:
    """Both sides lay out the whole staged tree and write it, in a running Python, at 96 dpi."""
    seconds = timed(lambda: cs.draw(tree, output, kind="tree", dpi=96))
    theirs = None
    if python := peer_python():
        cs.export_model(tree, output.with_suffix(".csv"))
        theirs = float(
            process(python, "-c", PEER, output.with_suffix(".csv"), output).out.split()[-1]
        )
    name = f"draw a staged tree on {len(tree.variables)} variables as {output.suffix[1:].upper()}"
    return beside(name, seconds, "cstrees", theirs, 2)


def measure(seed: int) -> Iterator[Row]:
    seeds = random.Random(seed)
    large, packed = sparse(100, seeds.random()), dense(12, seeds.random())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for p, format in ((4, "svg"), (8, "svg"), (4, "png"), (8, "png"), (4, "pdf")):
            yield _beside_cstrees(sparse(p, seeds.random()), folder / f"tree.{format}")
        for words, tree in (("100 sparse variables", large), ("12 dense variables", packed)):
            for kind in ("stages", "ldag", "graphs"):
                seconds = timed(
                    lambda t=tree, k=kind: cs.draw(t, folder / "x.svg", kind=k), repeat=2
                )
                yield Row(f"draw {words}, kind {kind}, as SVG", seconds)
        verdicts = cs.verify_all(["theorem-3.5", "d-separation-complete", "remark-3.1"], over=4)
        seconds = timed(lambda: cs.write_report(verdicts, folder / "report.html"))
        yield Row("write a report with three counterexamples", seconds)
        for words, tree in (("Figure 1", cs.figure_1()), ("100 sparse variables", large)):
            cs.save(tree, folder / "model.json")
            for format in ("svg", "png"):
                used = command("draw", folder / "model.json", "-o", folder / f"x.{format}")
                name = f"`draw` {words} as {format.upper()}"
                yield Row(name, used.seconds, megabytes=used.megabytes)
