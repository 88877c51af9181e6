"""Corrected forms of Theorem 3.5, Proposition 4.5 and Theorem 4.6; see docs/findings.md.

A `repaired-` claim changes the graphs, and keeps every tree. A `restricted-` claim keeps the
paper's graphs, and asks only about the models that meet a condition.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from cstree_alg.model.variables import unknown_name
from cstree_alg.verification.claim import BITWISE, ONE_BY_ONE, Claim, Reach
from cstree_alg.verification.claims import interventional
from cstree_alg.verification.claims.interventional import targeted_claim
from cstree_alg.verification.claims.markov import defines_another_model
from cstree_alg.verification.results import Tally
from cstree_alg.verification.section_4.cases import Cases
from cstree_alg.verification.section_4.conditions import ON_TARGETS, ON_TREES, balanced, meets
from cstree_alg.verification.section_4.families import all_targets
from cstree_alg.verification.section_4.stage_graphs import (
    misjudged_by_outcome_graphs,
    outcome_graphs,
    stage_separations,
)
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import any_of, differs, pack
from cstree_alg.verification.sliced.independences import Independences

ANY_TARGET = Reach(routine=500, most=500, per_task=1 << 6, outcomes=27)

_WORDS = {
    "balanced": "balanced trees",
    "perfect": "perfect context graphs",
    "unnested": "no minimal context within another",
    "whole": "targets that are whole variables",
    "covered": "each stage of a targeted variable in a minimal context",
    "downstream": "minimal contexts that precede the targeted stages they agree with",
}
_TARGETED_CHECKS = {
    "proposition-4.5-only-if": interventional.proposition_4_5_only_if,
    "proposition-4.5-if": interventional.proposition_4_5_if,
    "theorem-4.6-only-if": interventional.theorem_4_6_only_if,
    "theorem-4.6-if": interventional.theorem_4_6_if,
}


def _theorem_3_5(batch: Batch) -> Tally:
    return batch.tally(misjudged_by_outcome_graphs(batch, len(batch.layout.orders)))


def _proposition_4_5(cases: Cases) -> Tally:
    stated = cases.regimes.stated(stage_separations(cases.regime).atoms)
    markov = Independences(cases.regime.layout, stated)
    return cases.tally(defines_another_model(cases.regime, markov))


def _theorem_4_6(cases: Cases) -> Tally:
    return cases.tally(pack(misjudged_by_outcome_graphs(cases.regime, len(cases.class_orders))))


def _balanced_iff_perfect(batch: Batch) -> Tally:
    perfect = ~any_of(outcome_graphs(batch).v_structures)
    return batch.tally(batch.flags(perfect ^ balanced(batch)))


def _theorem_3_5_only_if(names: tuple[str, ...], batch: Batch) -> Tally:
    partners = batch.partners
    own = np.array([ON_TREES[name](batch) for name in names])
    theirs = [ON_TREES[name](partners) for name in names]
    counted = partners.flags(np.bitwise_and.reduce([*partners.of_source(own), *theirs]))
    varies = differs(partners.of_source(batch.graphs.signature), partners.graphs.signature)
    tally = batch.pair_tally(partners, partners.flags(varies) & counted, by_tree=False)
    return replace(tally, cases=int(batch.weights[partners.source[counted]].sum()))


def restricted(claim: str, *conditions: str) -> Claim:
    """A refuted direction of the three results, on the models that meet all the conditions.

    Where two models are compared, both must meet them.

    >>> from cstree_alg import verify
    >>> verify(restricted("proposition-4.5-if", "balanced"), over=3).verdict
    'refuted'
    """
    on_trees = claim == "theorem-3.5-only-if"
    if not on_trees and claim not in _TARGETED_CHECKS:
        raise unknown_name(claim, ["theorem-3.5-only-if", *_TARGETED_CHECKS], "refuted direction")
    known = [*ON_TREES, *(() if on_trees else ON_TARGETS)]
    for name in conditions or ("",):
        if name not in known:
            raise unknown_name(name, known, "condition")
    id = "-".join(["restricted", claim, *conditions])
    statement = f"{claim} is true with {' and '.join(_WORDS[name] for name in conditions)}."
    basis = f"The check of {claim}, on the models that meet the condition."
    if on_trees:
        reach = ONE_BY_ONE if "balanced" in conditions else BITWISE
        check = partial(_theorem_3_5_only_if, conditions)
        return Claim(id, statement, basis, check, "pair of equivalent trees", reach, unordered=True)
    on_cases = partial(_TARGETED_CHECKS[claim], condition=partial(meets, conditions))
    return targeted_claim(id, statement, basis, on_cases)


_MARKOV = (
    "Distributions lie in M_I(T) iff they obey the d-separations of every context's stage graph.",
    "Those d-separations hold on the polynomials, and derive the model's definition.",
    _proposition_4_5,
)
_EQUIVALENCE = (
    "Two interventional CStrees have one model iff, at every outcome, their stage graphs have the "
    "same skeleton and v-structures.",
    "The models that pass the graphical test against the class from the polynomials.",
    _theorem_4_6,
)

CLAIMS = (
    Claim(
        "repaired-theorem-3.5",
        "Two trees have one model iff, at every outcome, their stage graphs are Markov equivalent.",
        "The trees that pass the graphical test against the class from the polynomials.",
        _theorem_3_5,
    ),
    targeted_claim("repaired-proposition-4.5", *_MARKOV),
    targeted_claim("repaired-proposition-4.5-any-target", *_MARKOV, all_targets, ANY_TARGET),
    targeted_claim("repaired-theorem-4.6", *_EQUIVALENCE),
    targeted_claim("repaired-theorem-4.6-any-target", *_EQUIVALENCE, all_targets, ANY_TARGET),
    Claim(
        "repaired-balanced-iff-perfect",
        "A tree is balanced iff its stage graph at every outcome is perfect.",
        "The identities of the interpolating polynomials, against the graphs from the stages.",
        _balanced_iff_perfect,
        reach=ONE_BY_ONE,
    ),
    restricted("theorem-3.5-only-if", "unnested"),
    restricted("theorem-3.5-only-if", "perfect"),
    restricted("proposition-4.5-only-if", "downstream"),
    restricted("proposition-4.5-if", "covered"),
    restricted("theorem-4.6-only-if", "unnested", "whole"),
    restricted("theorem-4.6-if", "covered"),
    restricted("theorem-4.6-if", "downstream"),
)
