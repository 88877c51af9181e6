"""Users' conjectures: Python predicates on trees, equivalent pairs or interventional trees."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from pathlib import Path
from typing import ClassVar

from cstree_alg.enumeration.spaces import CStrees, SpaceLike, cstrees
from cstree_alg.errors import InputError, LimitError, listing
from cstree_alg.files import read_bytes
from cstree_alg.independence.classes import equivalence_class
from cstree_alg.interventions.complete import complete_targets
from cstree_alg.model.cstree import CStree
from cstree_alg.model.interventional import InterventionalCStree
from cstree_alg.verification.results import Case, Tally, Verdict, sample_note, smallest_case
from cstree_alg.verification.sweeps.parcels import FILE_MODULE, Parcel
from cstree_alg.verification.sweeps.scopes import Portion, Scope
from cstree_alg.verification.sweeps.sweep import Job, Machinery, sweep

Predicate = Callable[..., object]

MAX_TREES = 200_000_000
"""The most trees that a conjecture visits."""

MAX_TARGETED_STAGES = 20
"""The most stages of a tree whose subsets are all tried as targets."""


class ConjectureError(InputError):
    """A predicate raised an exception, or returned no truth value. `case` holds its arguments."""

    def __init__(self, message: str, case: Case = ()) -> None:
        super().__init__(message)
        self.case = case


@dataclass(frozen=True)
class Domain:
    """The cases that a predicate is asked about: here, each tree of a family."""

    family: CStrees
    unit: ClassVar[str] = "tree"
    per_task: ClassVar[int] = 1 << 11

    def cases(self, tree: CStree) -> Iterable[Case]:
        """The cases that belong to one tree."""
        return ((tree,),)


class _Pairs(Domain):
    unit = "ordered pair of equivalent trees"
    per_task = 1 << 9

    def cases(self, tree: CStree) -> Iterator[Case]:
        return ((tree, other) for other in islice(equivalence_class(tree), 1, None))


class _CompleteTargets(Domain):
    unit = "tree with a complete target"
    per_task = 1 << 8

    def cases(self, tree: CStree) -> Iterator[Case]:
        return ((InterventionalCStree(tree, {"I": stages}),) for stages in complete_targets(tree))


class _AnyTargets(Domain):
    unit = "tree with a target"
    per_task = 1 << 4

    def cases(self, tree: CStree) -> Iterator[Case]:
        if tree.n_stages > MAX_TARGETED_STAGES:
            raise LimitError(f"A tree with {tree.n_stages} stages has too many targets to try.")
        stages = [(k, face) for k, staging in enumerate(tree.stagings) for face in staging.stages]
        for size in range(1, len(stages) + 1):
            for target in combinations(stages, size):
                yield (InterventionalCStree.from_faces(tree, {"I": target}),)


def as_family(space: SpaceLike | CStrees) -> CStrees:
    """A family of trees, from itself or from what `cstrees` takes."""
    return space if isinstance(space, CStrees) else cstrees(space)


def equivalent_pairs(space: SpaceLike | CStrees) -> Domain:
    """For `verify`: every ordered pair of distinct equivalent trees, as two arguments."""
    return _Pairs(as_family(space))


def interventional_cstrees(space: SpaceLike | CStrees, *, complete: bool = True) -> Domain:
    """For `verify`: every tree with one non-empty target `I`; by default, a complete one."""
    return (_CompleteTargets if complete else _AnyTargets)(as_family(space))


DOMAINS = {
    "trees": Domain,
    "pairs": _Pairs,
    "complete-targets": _CompleteTargets,
    "targets": _AnyTargets,
}


@dataclass(frozen=True)
class _Conjecture:
    parcel: Parcel
    domain: Domain
    keys: Sequence[str]

    def _holds(self, case: Case) -> bool:
        cause: BaseException | None
        predicate = self.parcel.function
        try:
            answer = predicate(*case)
            if answer is not None and hasattr(answer, "__bool__"):  # no tuple, generator or method
                return bool(answer)
            kind = "None" if answer is None else f"a {type(answer).__name__}"
            fault, cause = f"returned {kind}, not true or false,", None
        except LimitError:
            raise
        except (Exception, SystemExit) as error:
            line = traceback.extract_tb(error.__traceback__)[1:2]
            place = "".join(f" ({Path(at.filename).name}, line {at.lineno})" for at in line)
            fault, cause = f"raised {error!r}{place}", error
        arguments = " and ".join(map(repr, case))
        raise ConjectureError(f"The predicate {fault} on {arguments}", case) from cause

    def run(self, portion: Portion, wanted: Sequence[str]) -> list[Tally]:
        cases = failures = visited = undecided = 0
        failing = []
        for tree, weight in portion.weighted_trees():
            for case in self.domain.cases(tree):
                cases += weight
                visited += 1
                try:
                    if not self._holds(case):
                        failures += weight
                        failing.append(case)
                except LimitError:
                    undecided += weight
        return [Tally(cases, failures, visited, undecided, smallest_case(failing))]


def run_conjecture(
    predicate: Predicate, domain: Domain, scope: Scope, machinery: Machinery
) -> Verdict:
    """Ask the predicate about every case in the scope."""
    if scope.size > MAX_TREES:
        raise LimitError(
            f"A conjecture visits at most {MAX_TREES:,} trees, and there are more on {scope}; take "
            "a sample (--sample N), or use symmetry (--symmetry) if the predicate ignores names."
        )
    name = getattr(predicate, "__name__", "").strip("<>").replace("lambda", "") or "conjecture"
    parcel = Parcel(predicate)
    key = f"{name} on each {domain.unit} {parcel.fingerprint() if machinery.resume else ''}"
    if machinery.executor and not isinstance(machinery.executor, ThreadPoolExecutor):
        parcel = Parcel(parcel.packed)  # so that a failure is reported here, in one line
    per_task = max(domain.per_task, int(scope.size) >> 12)
    job = Job(str(scope), _Conjecture(parcel, domain, [key]), scope.portions(per_task))
    tally = sweep([job], machinery)[key, str(scope)]
    note = f"{tally.undecided:,} cases passed a limit." if tally.undecided else ""
    return Verdict(
        name,
        (inspect.getdoc(predicate) or "").partition("\n")[0]
        if inspect.isroutine(predicate)
        else "",
        domain.unit,
        "The predicate, on one tree of each orbit."
        if scope.symmetry
        else "The predicate, on each case.",
        {str(scope): tally},
        sampled=bool(scope.sample),
        note=sample_note(tally, scope.sample) if scope.sample else note,
    )


def split_reference(reference: str) -> tuple[Path, str]:
    """The file of `FILE.py` or `FILE.py:NAME`, and the name, which may be empty."""
    stem, _, name = reference.rpartition(".py")
    return Path(f"{stem}.py"), name.removeprefix(":")


def load_conjectures(reference: str) -> list[Predicate]:
    """Run the Python file of `FILE.py` or `FILE.py:NAME`, and return the predicates in it.

    Without a name, these are the functions whose names start with `conjecture`, or else the only
    public function that the file defines.
    """
    path, name = split_reference(reference)
    read_bytes(path)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        names = runpy.run_path(str(path), run_name=FILE_MODULE)
    except (Exception, SystemExit) as error:
        raise InputError(f"Running {path} raised {type(error).__name__}: {error}") from error
    public = {key: value for key, value in names.items() if callable(value) and key[0] != "_"}
    own = {
        key: value
        for key, value in public.items()
        if isinstance(value, partial) or getattr(value, "__module__", "") == FILE_MODULE
    }
    for key, value in public.items():
        if isinstance(value, partial) or getattr(value, "__name__", "") == "<lambda>":
            value.__name__ = key  # type: ignore[union-attr]
    if name:
        chosen = [names[name]] if callable(names.get(name)) else []
    else:
        chosen = [value for key, value in public.items() if key.startswith("conjecture")]
    if not chosen and (name or len(own) != 1):
        raise InputError(
            f"{path} has no function {name or 'conjecture'}; name one as {path}:NAME. "
            f"Its functions are: {listing(own)}."
        )
    return chosen or list(own.values())
