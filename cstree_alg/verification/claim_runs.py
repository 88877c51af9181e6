"""Runs claims of the catalogue over their scopes, and judges the tallies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

from cstree_alg.enumeration.boxes import Cards
from cstree_alg.errors import CStreeError, InputError, LimitError
from cstree_alg.verification.claim import Claim, WholeSpace
from cstree_alg.verification.results import Tally, Verdict, sample_note
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sweeps.scopes import Given, Portion, Ranks, Scope
from cstree_alg.verification.sweeps.sweep import Job, Machinery, sweep

ROUTINE_SPACES: tuple[Cards, ...] = (
    *((2,) * p for p in range(1, 5)),
    (3, 2),
    (3, 2, 2),
    (3, 3, 2),
    (3, 3, 3),
)
STORED = "a stored counterexample"
MAX_VARIABLES = 6


@dataclass(frozen=True)
class _Claims:
    claims: tuple[Claim, ...]
    cards: Cards

    @property
    def keys(self) -> list[str]:
        return [claim.id for claim in self.claims]

    def run(self, portion: Portion, wanted: Sequence[str]) -> list[Tally]:
        batches = [Batch(*arrays) for arrays in portion.masks()]
        checks = {claim.id: claim.check for claim in self.claims}
        return [
            check.run(self.cards)
            if isinstance(check, WholeSpace)
            else sum((check(batch) for batch in batches if len(batch)), Tally())
            for check in map(checks.__getitem__, wanted)
        ]


def _obstacle(claim: Claim, scope: Scope, named: bool) -> str:
    """Why a claim is not run on a scope; empty if it is."""
    cards, reach = scope.family.cards, claim.reach
    if len(cards) > MAX_VARIABLES or prod(cards) > reach.outcomes:
        return (
            f"Not run on {scope}: the limit is {MAX_VARIABLES} variables "
            f"and {reach.outcomes} joint outcomes."
        )
    if isinstance(claim.check, WholeSpace) and (
        scope.sample or scope.family.max_context is not None
    ):
        return "Not run: this claim is about a whole space, not about its trees one by one."
    if scope.size > reach.most:
        advice = "a smaller sample" if scope.sample else "a sample (--sample N)"
        return f"Not run on {scope}: that is too many trees for this claim; take {advice}."
    if not named and (scope.size > reach.routine or prod(cards) > reach.routine_outcomes):
        return f"Not run on {scope}, where it is slow; name the claim to run it."
    return ""


def _jobs(claims: Sequence[Claim], scope: Scope) -> Iterator[Job]:
    groups: dict[int, list[Claim]] = {}
    for claim in claims:
        if isinstance(claim.check, WholeSpace):
            nothing = Ranks(scope.family, 0, 0)
            yield Job(str(scope), _Claims((claim,), scope.family.cards), [(nothing, 1)])
        else:
            groups.setdefault(claim.reach.per_task, []).append(claim)
    for per_task, group in groups.items():
        portions = [(p, 1 + 1000 * size // per_task) for p, size in scope.portions(per_task)]
        yield Job(str(scope), _Claims(tuple(group), scope.family.cards), portions)


def run_claims(
    claims: Sequence[Claim],
    scopes: Sequence[Scope],
    machinery: Machinery,
    *,
    named: bool,
    stored: bool,
    certify: bool,
) -> list[Verdict]:
    """A verdict for each claim. `named` claims run even where they are slow, or are refused."""
    if any(min(scope.family.cards) < 2 for scope in scopes):
        raise InputError("Each variable of a space needs at least 2 outcomes.")
    obstacles = {(c.id, scope): _obstacle(c, scope, named) for c in claims for scope in scopes}
    stuck = [c for c in claims if all(obstacles[c.id, scope] for scope in scopes)]
    if stuck and (named or len(stuck) == len(claims)):
        lightest = max(stuck, key=lambda claim: claim.reach.most)
        raise LimitError(f"{lightest.id}: {obstacles[lightest.id, scopes[0]]}")
    jobs = [
        job
        for scope in scopes
        for job in _jobs([c for c in claims if not obstacles[c.id, scope]], scope)
    ]
    for claim in claims:
        if stored and claim.stored:
            tree = claim.stored()
            jobs.append(Job(STORED, _Claims((claim,), tree.cards), [(Given((tree,)), 1)]))
    totals = sweep(jobs, machinery)
    verdicts = []
    for claim in claims:
        note = next(filter(None, (obstacles[claim.id, scope] for scope in scopes)), "")
        verdict = _verdict(claim, scopes, totals, note)
        verdicts.append(_certified(verdict) if certify and verdict.failures else verdict)
    return verdicts


def _verdict(
    claim: Claim, scopes: Sequence[Scope], totals: dict[tuple[str, str], Tally], note: str
) -> Verdict:
    tallies, surprise = {}, False
    for scope in scopes:
        if tally := totals.get((claim.id, str(scope))):
            if claim.unordered and not scope.sample:
                tally = replace(tally, cases=tally.cases // 2, failures=tally.failures // 2)
            tallies[str(scope)] = tally
            surprise |= _contradicts_record(claim, scope, tally)
    if tally := totals.get((claim.id, STORED)):
        tallies[STORED] = tally
        surprise |= not tally.failures
    sample = scopes[0].sample
    verdict = Verdict(
        claim.id, claim.statement, claim.unit, claim.basis, tallies, bool(sample), note, surprise
    )
    if sample and verdict.cases:
        return replace(verdict, note=sample_note(verdict.tally, sample))
    if verdict.tally.undecided:
        return replace(verdict, note=f"{verdict.tally.undecided:,} cases were left undecided.")
    return verdict


def _contradicts_record(claim: Claim, scope: Scope, tally: Tally) -> bool:
    cards = scope.family.cards
    if claim.fails_from is None:
        return tally.failures > 0
    if set(cards) != {2}:
        return False
    if tally.failures:
        return len(cards) < claim.fails_from
    whole = not scope.sample and scope.family.max_context is None and not tally.undecided
    return whole and len(cards) == claim.fails_from


def _certified(verdict: Verdict) -> Verdict:
    """Add the certificate, once the independent checker has accepted it."""
    from cstree_alg.verification.certificates.build import CERTIFIABLE, certify
    from cstree_alg.verification.certificates.check import recheck

    if verdict.id not in CERTIFIABLE:
        return verdict
    try:
        certificate = certify(verdict.id, verdict.tally.smallest)
        outcome = recheck(certificate)
    except LimitError as error:
        return replace(verdict, note=f"No certificate: {error}")
    except CStreeError as error:
        return _unconfirmed(verdict, error)
    if not outcome:
        return _unconfirmed(verdict, outcome)
    return replace(verdict, explanation=certificate["explanation"], certificate=certificate)


def _unconfirmed(verdict: Verdict, reason: object) -> Verdict:
    note = f"The sweep's counterexample could not be certified, which is a bug: {reason}"
    return replace(verdict, note=note, contradicts_record=True)
