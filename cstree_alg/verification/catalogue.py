"""Every claim that `verify` knows, in the order in which it reports them."""

from collections.abc import Sequence
from functools import cache

from cstree_alg.errors import InputError, listing
from cstree_alg.verification.claim import Claim
from cstree_alg.verification.claims import (
    algebraic,
    counts,
    dags,
    equivalence,
    interventional,
    likelihood,
    markov,
    repairs,
    subtrees,
)

OBSERVATIONAL = (dags, markov, subtrees, equivalence, likelihood, counts)


@cache
def catalogue() -> dict[str, Claim]:
    """The claims by id."""
    topics = (*OBSERVATIONAL, interventional, repairs, algebraic)
    return {claim.id: claim for topic in topics for claim in topic.CLAIMS}


def _named(name: str) -> list[Claim]:
    """The claim with this id, or else its parts: `theorem-3.5` gives both directions."""
    claims = catalogue()
    if name in claims:
        return [claims[name]]
    if parts := [claim for claim in claims.values() if claim.id.startswith(f"{name}-")]:
        return parts
    raise InputError(f"There is no claim {name}; the claims are {listing(claims, most=100)}.")


def chosen_claims(asked: Sequence[str | Claim]) -> list[Claim]:
    """The claims asked for, each once; the whole catalogue if none is."""
    found = [c for item in asked for c in ([item] if isinstance(item, Claim) else _named(item))]
    return list(({claim.id: claim for claim in found} or catalogue()).values())
