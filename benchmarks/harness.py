"""What every benchmark uses: timers for calls, commands and peers, and the row that it reports."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Row:
    """One measurement. `met` says whether `target` was reached, and is None without a target."""

    name: str
    seconds: float
    target: str = ""
    met: bool | None = None
    megabytes: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    out: str


def within(name: str, seconds: float, limit: float, **rest) -> Row:
    """A row whose target is a time."""
    return Row(name, seconds, f"≤ {limit:g} s", seconds <= limit, **rest)


def beside(name: str, seconds: float, peer: str, peer_seconds: float | None, factor: float, **rest):
    """A row whose target is a lead over a peer. `peer_seconds` is None if the peer did not run."""
    met = None if peer_seconds is None else peer_seconds >= factor * seconds
    return Row(name, seconds, f"≥ {factor:g}×", met, peer=peer, peer_seconds=peer_seconds, **rest)


def timed(call: Callable[[], object], *, repeat: int = 3) -> float:
    """The least wall time of `repeat` calls. The call must not reuse an earlier call's result."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\0{time.perf_counter() - start} {usage.ru_maxrss / 1024}")
sys.exit(os.waitstatus_to_exitcode(status))
"""
"""A child's peak memory starts at its parent's, so programs are started from this small one."""


def process(*arguments: object, repeat: int = 1, env: dict[str, str] | None = None) -> Usage:
    """Wall time, peak memory and output of the quickest of `repeat` runs of a program."""
    words, runs = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, arguments)], []
    for _ in range(repeat):
        with tempfile.TemporaryFile("w+") as file:
            subprocess.run(words, stdout=file, env={**os.environ, **(env or {})}, check=True)
            file.seek(0)
            out, _, figures = file.read().rpartition("\0")
        seconds, megabytes = map(float, figures.split())
        runs.append(Usage(seconds, megabytes, out))
    return min(runs)


def command(*arguments: object, repeat: int = 2, env: dict[str, str] | None = None) -> Usage:
    """Time `cstree-alg ARGUMENTS` in a new process."""
    return process(sys.executable, "-m", "cstree_alg", *arguments, repeat=repeat, env=env)


def peers_wanted() -> bool:
    """False under `--no-peers`."""
    return not os.environ.get("CSTREE_ALG_NO_PEERS")


def peer_python() -> str | None:
    """The Python that has `cstrees` and pgmpy, if peers are wanted and one is named."""
    return os.environ.get("CSTREE_ALG_PEER_PYTHON") if peers_wanted() else None


def data_file(name: str) -> Path | None:
    """A published table in the folder CSTREE_ALG_DATA, if it is there."""
    path = Path(os.environ.get("CSTREE_ALG_DATA", "."), name)
    return path if path.is_file() else None
