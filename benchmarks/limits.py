"""Refusals and Ctrl-C under a 2 GB cap, and each command at its usual size and at ten times it."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import cstree_alg as ca
from benchmarks.harness import Row, command
from tests.independence.models import sparse
from tests.oversized import ENDLESS, REFUSED, press_ctrl_c, start, write_inputs

WORKING_SECONDS = 6
"""How long a command runs before it is interrupted."""


def _refusal(line: str, folder: Path) -> float:
    begun = time.perf_counter()
    process = start(line, folder)
    message = process.communicate()[1]
    assert process.returncode == 3, f"{line}: {message}"
    return time.perf_counter() - begun


def _interruption(line: str, folder: Path) -> float:
    before, process = set(folder.iterdir()), start(line, folder)
    time.sleep(WORKING_SECONDS)
    begun = time.perf_counter()
    message = press_ctrl_c(process)
    assert message == "error: Interrupted.\n", f"{line}: {message}"
    assert set(folder.iterdir()) == before, line
    return time.perf_counter() - begun


def _slowest(name: str, times: dict[str, float]) -> Row:
    line = max(times, key=times.__getitem__)
    name = f"slowest of {len(times)} {name}"
    return Row(name, times[line], "≤ 2 s", times[line] <= 2, note=f"`{line}`")


def _at_scale(scale: int, seed: int, folder: Path) -> dict[str, tuple[object, ...]]:
    """Command lines by the size of their usual job, which is multiplied by `scale`."""
    model, small, table, wide = (folder / f"{scale}-{name}" for name in "abcd")
    truth = ca.random_distribution(sparse(100 * scale, seed, window=8), rng=seed)
    ca.save(truth, model)
    ca.save(narrow := ca.random_distribution(sparse(20, seed), rng=seed), small)
    ca.write_table(ca.sample(narrow, 100_000 * scale, rng=seed), table)
    ca.write_table(ca.sample(truth, 5000, rng=seed), wide)
    out = folder / "out.csv"
    return {
        "`show`, 100 variables": ("show", model),
        "`holds`, 100 variables": ("holds", model, "X1 _||_ X50 | X20"),
        "`equivalent`, 100 variables": ("equivalent", model, model),
        "`draw`, 100 variables": ("draw", model, "-o", folder / "out.svg"),
        "`fit`, 100 variables": ("fit", model, wide),
        "`fit`, 100,000 rows": ("fit", small, table),
        "`sample`, 100,000 rows": ("sample", small, "-n", 100_000 * scale, "-o", out),
        "`predict`, 100,000 rows": ("predict", small, table, "-o", out),
        "`learn --time-limit 2`, 100,000 rows": ("learn", table, "--time-limit", 2),
        "`enumerate -p 5`, 50,000 trees": ("enumerate", "-p", 5, "--limit", 50_000 * scale),
        "`verify theorem-3.3 -p 5`, a sample of 10,000": (
            *("verify", "theorem-3.3", "-p", 5, "--sample", 10_000 * scale),
        ),
    }


def measure(seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        write_inputs(folder := Path(name))
        times = {line: min(_refusal(line, folder) for _ in range(2)) for line in REFUSED}
        yield _slowest("refusals under a 2 GB cap", times)
        times = {line: _interruption(line, folder) for line in ENDLESS}
        yield _slowest("stops after Ctrl-C, with no file or process left", times)
        usual, tenfold = (_at_scale(scale, seed, folder) for scale in (1, 10))
        for what, line in usual.items():
            small, large = command(*line), command(*tenfold[what], repeat=1)
            note = f"at the usual size {small.seconds:.2g} s, {small.megabytes:,.0f} MB"
            yield Row(f"{what} × 10", large.seconds, megabytes=large.megabytes, note=note)
