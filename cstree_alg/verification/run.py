"""`verify`: check the paper's claims, or a conjecture of one's own, on every small case."""

from collections.abc import Iterable
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from cstree_alg.enumeration.spaces import CStrees, SpaceLike
from cstree_alg.errors import InputError, whole
from cstree_alg.files import PathLike
from cstree_alg.progress import Progress, no_progress
from cstree_alg.verification.conjectures import Domain, Predicate, as_family, run_conjecture
from cstree_alg.verification.results import Verdict
from cstree_alg.verification.sweeps.scopes import Scope
from cstree_alg.verification.sweeps.sweep import Machinery

if TYPE_CHECKING:
    from cstree_alg.verification.claim import Claim


def verify(
    claim: "str | Claim | Predicate",
    *,
    over: SpaceLike | CStrees | Domain | None = None,
    **options: Any,
) -> Verdict:
    """Check one claim of the catalogue, given by its id, or a predicate. See `verify_all`.

    >>> verify("theorem-3.5-only-if", over=3).verdict
    'holds'
    >>> verdict = verify(lambda tree: tree.is_dag(), over=3)
    >>> verdict.failures, verdict.counterexample.dimension
    (48, 6)
    """
    first, *others = verify_all([claim], over=over, **options)
    if others:
        parts = ", ".join(verdict.id for verdict in (first, *others))
        raise InputError(f"{claim} has several parts; name one of {parts}, or use verify_all.")
    return first


def verify_all(
    claims: "Iterable[str | Claim | Predicate]" = (),
    *,
    over: SpaceLike | CStrees | Domain | None = None,
    sample: int | None = None,
    seed: int = 0,
    symmetry: bool | None = None,
    resume: PathLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    certify: bool = True,
    progress: Progress = no_progress,
) -> list[Verdict]:
    """Check claims (by default, the whole catalogue) and predicates on every case of a space.

    Args:
        claims: ids from the catalogue, or functions that return whether a case satisfies them.
        over: what `cstrees` takes or returns; for predicates, also `equivalent_pairs(…)` or
            `interventional_cstrees(…)`. By default, claims run on the small spaces.
        sample: check only this many uniformly random trees, drawn from `seed`.
        symmetry: visit one tree of each orbit under relabelling, and weight it. This is the default
            for claims. A predicate may opt in if it ignores names and the order of outcomes.
        resume: a folder that keeps finished portions, so that a stopped sweep can go on.
        workers: the number of processes; by default, every core once the work is long enough.
        executor: run on this instead, for example a Dask client's `get_executor()`.
        certify: build a certificate for each refuted claim, and recheck it.

    >>> [v.verdict for v in verify_all(["lemma-3.2"], over=(3, 2, 2))]
    ['holds', 'holds']
    """
    if isinstance(claims, str) or callable(claims):
        raise InputError("verify_all takes a list of claims; for one, use verify.")
    asked = list(claims)
    predicates = [item for item in asked if callable(item)]
    listed = [item for item in asked if not callable(item)]
    if over is None and (predicates or sample is not None):
        raise InputError("A conjecture or a sample needs a space, such as over=4 (-p 4).")
    if sample is not None:
        sample, seed = whole(sample, "The sample size", 1), whole(seed, "The seed", 0)
    if workers is not None:
        workers = whole(workers, "The number of workers", 1)
    machinery = Machinery(workers, executor, resume, progress)
    domain = over if over is None or isinstance(over, Domain) else Domain(as_family(over))
    verdicts = []
    if listed or not asked:
        from cstree_alg.verification.catalogue import chosen_claims
        from cstree_alg.verification.claim_runs import ROUTINE_SPACES, run_claims

        families = [domain.family] if domain else list(map(as_family, ROUTINE_SPACES))
        scopes = [Scope(f, symmetry is not False, sample, seed).cheapest() for f in families]
        verdicts += run_claims(
            chosen_claims(listed),
            scopes,
            machinery,
            named=bool(listed),
            stored=not domain,
            certify=certify,
        )
    if domain:
        scope = Scope(domain.family, bool(symmetry) and not sample, sample, seed).cheapest()
        verdicts += [
            run_conjecture(predicate, domain, scope, machinery) for predicate in predicates
        ]
    return verdicts
