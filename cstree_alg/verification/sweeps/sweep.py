"""A sweep: checks applied to every portion of their scopes, and the tallies added up."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol

from cstree_alg.errors import InputError
from cstree_alg.files import PathLike
from cstree_alg.progress import Progress, no_progress
from cstree_alg.verification.results import Tally
from cstree_alg.verification.sweeps.checkpoints import Checkpoints, code_version
from cstree_alg.verification.sweeps.scopes import Portion
from cstree_alg.verification.sweeps.workers import run_tasks


class Checks(Protocol):
    """Checks that are run together on a portion, because they share work."""

    @property
    def keys(self) -> Sequence[str]:
        """For each check, a text that changes whenever its meaning does."""

    def run(self, portion: Portion, wanted: Sequence[str]) -> Sequence[Tally]:
        """The tallies of the checks with the `wanted` keys."""


@dataclass(frozen=True)
class Job:
    """Some checks on the portions, each with its size, of the scope that is called `scope`."""

    scope: str
    checks: Checks
    portions: Iterable[tuple[Portion, int]]


@dataclass(frozen=True)
class Machinery:
    """Where a sweep runs and what it leaves behind. None of this changes its result."""

    workers: int | None = None
    executor: Executor | None = None
    resume: PathLike | None = None
    progress: Progress = no_progress


@dataclass(frozen=True)
class _Task:
    scope: str
    checks: Checks
    portion: Portion
    wanted: Sequence[str]
    size: int
    version: str | None

    def __call__(self) -> Sequence[Tally]:
        if self.version is not None and self.version != code_version():
            raise InputError("A worker runs another version of cstree_alg; install the same one.")
        return self.checks.run(self.portion, self.wanted)


def sweep(jobs: Iterable[Job], machinery: Machinery) -> dict[tuple[str, str], Tally]:
    """The total for each pair (check's key, scope)."""
    totals: dict[tuple[str, str], Tally] = {}
    for key, scope, tally in _tallies(jobs, machinery):
        totals[key, scope] = totals.get((key, scope), Tally()) + tally
    return totals


def _tallies(jobs: Iterable[Job], machinery: Machinery) -> Iterator[tuple[str, str, Tally]]:
    store = None if machinery.resume is None else Checkpoints(machinery.resume)
    version = code_version() if store or machinery.executor else None
    tasks = []
    for job in jobs:
        for portion, size in job.portions:
            found = {key: store.get(key, portion) if store else None for key in job.checks.keys}
            yield from ((key, job.scope, tally) for key, tally in found.items() if tally)
            if wanted := [key for key, tally in found.items() if tally is None]:
                tasks.append(_Task(job.scope, job.checks, portion, wanted, size, version))
    tasks.sort(key=lambda task: -task.size)
    done, total = 0, sum(task.size for task in tasks)
    machinery.progress(done, total)
    finished = run_tasks(tasks, executor=machinery.executor, workers=machinery.workers)
    with closing(finished):
        for place, tallies in finished:
            task = tasks[place]
            for key, tally in zip(task.wanted, tallies, strict=True):
                if store:
                    store.put(key, task.portion, tally)
                yield key, task.scope, tally
            done += task.size
            machinery.progress(done, total)
