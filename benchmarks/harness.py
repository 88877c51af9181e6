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


def process(*arguments: object, repeat: int = 1, env: dict[str, str] | None = None) -> Usage:
    """Wall time, peak memory and output of the quickest of `repeat` runs of a program."""
    runs = []
    for _ in range(repeat):
        with tempfile.TemporaryFile("w+") as out:
            start = time.perf_counter()
            words = list(map(str, arguments))
            child = subprocess.Popen(words, stdout=out, env={**os.environ, **(env or {})})
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode:
                raise subprocess.CalledProcessError(child.returncode, words)
            out.seek(0)
            runs.append(Usage(seconds, usage.ru_maxrss / 1024, out.read()))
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
