"""The parts of the Section 4 sweeps: tallies, ranges of targets, and the two sides of 4.5."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

import cstree_alg as ca
from cstree_alg.verification.claim import BITWISE, ONE_BY_ONE
from cstree_alg.verification.claims import interventional, repairs
from cstree_alg.verification.results import Tally
from cstree_alg.verification.section_4 import cases as cases_module
from cstree_alg.verification.section_4 import families, markov_property
from cstree_alg.verification.section_4.factorisation import factorises_otherwise
from cstree_alg.verification.section_4.regimes import regimes_of
from cstree_alg.verification.section_4.stage_graphs import stage_separations
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import pack
from cstree_alg.verification.sliced.layout import layout_of
from tests.interventions.test_sweeps import cases_of
from tests.support import case

SMALL = ca.CStree({"X1": 2, "X2": 2, "X3": 2}, {"X3": [{"X2": 0}]})


def n_targeted(model):
    return sum(map(len, model.targets["I"].values()))


def test_a_tally_counts_what_meets_the_condition():
    cases, models = cases_of(SMALL, families.all_targets)
    n = np.arange(len(models))
    cases.batch.weights = n + 1
    failing, where, undecided = n % 2 == 0, n % 3 > 0, n % 5 == 1
    tally = cases.tally(pack(failing), where=pack(where), undecided=pack(undecided))
    sums = [int((n + 1)[flags & where].sum()) for flags in (True, failing, undecided)]
    assert replace(tally, smallest=()) == Tally(sums[0], sums[1], where.sum(), sums[2])
    bad = [models[t] for t in n[failing & where]]
    assert tally.smallest[0] in bad and n_targeted(*tally.smallest) == min(map(n_targeted, bad))
    assert cases.tally(pack(n < 0)) == Tally(int((n + 1).sum()), visited=len(n))


def test_the_smallest_case_targets_the_fewest_stages():
    tree = ca.CStree(SMALL.variables, {"X3": [{"X1": 1}]})
    cases, models = cases_of(tree, families.all_targets)
    sizes = np.array(list(map(n_targeted, models)))
    for pair in map(np.array, combinations(range(0, len(models), 2), 2)):
        assert sizes[pair[cases._smallest(pair)]] == sizes[pair].min()


@pytest.mark.parametrize(
    ("check", "name"),
    [
        (interventional.theorem_4_6_only_if, "theorem-4.6-only-if"),
        (interventional.theorem_4_6_if, "theorem-4.6-if"),
    ],
)
def test_a_pair_is_counted_only_where_its_first_model_meets_the_condition(check, name):
    cases, models = cases_of(case(f"{name}-a").tree)
    everything = check(cases)
    assert everything.visited == len(models) and ca.recheck(ca.certify(name, everything.smallest))
    others = pack(np.array([model != everything.smallest[0] for model in models]))

    def condition(targeted):
        return others if targeted is cases else interventional.always(targeted)

    rest = check(cases, condition)
    assert (rest.cases, rest.failures) == (everything.cases - 1, everything.failures - 1)
    assert everything.smallest[0] not in rest.smallest[:1]
    assert check(cases, lambda targeted: ~interventional.always(targeted)) == Tally()


def test_any_range_of_targets_is_that_part_of_the_whole(monkeypatch):
    blocks = families.all_targets(Batch.of_trees([SMALL, ca.CStree(SMALL.variables)]))
    monkeypatch.setattr(families, "MAX_TARGETS", 127)
    unions = families.Unions(blocks)
    trees, targeted = unions.between(0, 1000)
    assert np.bincount(trees).tolist() == [63, 127]
    assert targeted.any(axis=0).all() and len({*map(tuple, targeted[:, 63:].T)}) == 127
    some_trees, some = unions.between(60, 70)
    assert (some_trees == trees[60:70]).all() and (some == targeted[:, 60:70]).all()


def test_complete_is_as_the_library_says():
    cases, models = cases_of(SMALL, families.all_targets)
    assert all(model.regimes == ("observational", "I") and n_targeted(model) for model in models)
    assert cases.batch.flags(cases.is_complete).tolist() == [
        *map(bool, map(ca.is_complete, models))
    ]
    assert factorises_otherwise(cases).tolist() == [False] * len(models)
    assert stage_separations(cases.regime).layout is cases.regime.layout


@pytest.mark.parametrize("over", [3, (3, 2, 2), (3, 3, 2), 4], ids=str)
def test_every_case_of_proposition_4_5_if_is_decided(over):
    tally = ca.verify("proposition-4.5-if", over=over, workers=1, certify=False).tally
    assert tally.failures and not tally.undecided
    assert over != 4 or (tally.cases, tally.failures) == (829_368, 123_936)


def test_a_case_that_is_neither_derived_nor_escaped_is_undecided(monkeypatch):
    cases, _ = cases_of(case("proposition-4.5-if").tree)
    failures = interventional.proposition_4_5_if(cases).failures
    monkeypatch.setattr(markov_property, "_moves_untargeted", lambda *_: False)
    tally = interventional.proposition_4_5_if(cases)
    assert (tally.failures, tally.undecided) == (0, failures) and failures


def test_no_escape_is_claimed_from_a_property_that_the_uniform_change_need_not_have(monkeypatch):
    cases, _ = cases_of(case("proposition-4.5-if").tree)
    monkeypatch.setattr(markov_property, "exceeds", lambda a, b: ~np.zeros_like(a[0]))
    assert interventional.proposition_4_5_if(cases).failures == 0


def test_bayes_rules_stay_in_their_context():
    x = (0, 1)  # the context; j is variable 1, and k variable 2
    rules = markov_property._bayes_rules(layout_of((2, 2, 2)), (x,), 1, 2)
    found = {(frozenset(premises), frozenset(conclusions)) for premises, conclusions in rules}

    def wire(given, event):
        return tuple(sorted([x, *given])), tuple(sorted([x, *given, event]))

    expected, outcomes = set(), [(1, 0), (1, 1)]
    for c in (2, 0), (2, 1):
        both_ways = [w for a in outcomes for w in (wire([a], c), wire([c], a))]
        expected.add((frozenset(both_ways), frozenset(wire([], a) for a in outcomes)))
        for a in outcomes:
            four = frozenset([wire([], a), wire([], c), wire([a], c), wire([c], a)])
            expected |= {(four - {w}, frozenset([w])) for w in (wire([c], a), wire([], c))}
    assert found == expected


def test_the_equations_are_the_changes_of_the_conditional_probabilities():
    cards, k = (2, 3, 3), 1
    regimes = regimes_of(layout_of(cards))
    rows, equations = markov_property._equations(regimes, k)
    keys = [(row, x) for row, (a, _) in enumerate(regimes.nodes) for x in range(1, cards[a])]
    assert rows.tolist() == [row for row, _ in keys] and equations.shape == (len(keys), 2, 2)
    for (e, (row, x)), value, node in product(enumerate(keys), (1, 2), (0, 1)):
        change = np.zeros(cards, int)
        change[node, value], change[node, 0] = 1, -1
        a, face = regimes.nodes[row]

        def mass(fixed, change=change):
            return change[tuple(fixed.get(i, slice(None)) for i in range(3))].sum()

        assert equations[e, value - 1, node] == cards[a] * mass({**dict(face), a: x}) - mass(
            dict(face)
        )


@pytest.mark.parametrize(
    ("equations", "stages", "targeted", "moves"),
    [
        (np.zeros((0, 1, 2), int), [0, 1], [True, False], True),
        (np.zeros((0, 1, 2), int), [0, 1], [True, True], False),
        ([[[0, 1]]], [0, 1], [True, False], False),
        ([[[1, 0]]], [0, 1], [True, False], True),
        ([[[1, 1]]], [0, 1], [True, False], True),
        ([[[1, 0]], [[0, 1]]], [0, 1], [False, False], False),
        ([[[1, 0]]], [0, 1], [False, False], True),
        ([[[0, 1, -1]]], [0, 1, 1], [True, False, False], True),
        ([[[0, 1, 0], [0, 0, 0]]], [0, 1, 1], [True, False, False], True),
        ([[[0, 1, 0], [0, 0, 0]], [[0, 0, 0], [0, 1, 0]]], [0, 1, 1], [True, False, False], False),
        ([[[0, 1, 0], [0, 0, 0]], [[0, 0, 1], [0, 0, 0]]], [0, 1, 2], [True, False, False], True),
    ],
)
def test_whether_a_solution_moves_an_untargeted_stage(equations, stages, targeted, moves):
    arrays = map(np.array, (equations, stages, targeted))
    assert markov_property._moves_untargeted(*arrays) == moves


def test_a_claim_on_targets_runs_its_check_on_its_family(monkeypatch):
    def check(cases):
        return cases.tally(~cases.is_complete)

    monkeypatch.setattr(cases_module, "CHUNK", 50)
    claim = interventional.targeted_claim(
        "id", "statement", "basis", check, families.all_targets, ONE_BY_ONE, fails_from=3
    )
    assert (claim.id, claim.statement, claim.basis) == ("id", "statement", "basis")
    assert (claim.unit, claim.reach, claim.fails_from) == ("tree with a target", ONE_BY_ONE, 3)
    tally = claim.check(Batch.of_trees([SMALL]))
    assert (tally.cases, tally.failures) == (63, 63 - len(list(ca.complete_targets(SMALL))))


@pytest.mark.parametrize(
    ("claim", "conditions", "words", "unit", "reach"),
    [
        (
            "theorem-3.5-only-if",
            ["balanced"],
            "balanced trees",
            "pair of equivalent trees",
            ONE_BY_ONE,
        ),
        (
            "theorem-3.5-only-if",
            ["perfect"],
            "perfect context graphs",
            "pair of equivalent trees",
            BITWISE,
        ),
        (
            "proposition-4.5-if",
            ["balanced", "whole"],
            "balanced trees and targets that are whole variables",
            "tree with a complete target",
            interventional.TARGETED,
        ),
    ],
)
def test_a_restriction_says_what_it_is(claim, conditions, words, unit, reach):
    own = repairs.restricted(claim, *conditions)
    assert own.id == f"restricted-{claim}-{'-'.join(conditions)}"
    assert (own.statement, own.unit, own.reach) == (f"{claim} is true with {words}.", unit, reach)
    assert claim in own.basis


def test_a_restriction_counts_the_cases_that_meet_it():
    def counts(*words, over):
        verdict = ca.verify(repairs.restricted(*words), over=over, workers=1)
        return verdict.cases, verdict.failures

    balanced = [tree for tree in ca.cstrees(3) if ca.is_balanced(tree)]
    pairs = sum(ca.class_size(tree) - 1 for tree in balanced) // 2
    assert counts("theorem-3.5-only-if", "balanced", over=3) == (pairs, 0)
    targets = sum(len(list(ca.complete_targets(tree))) for tree in balanced)
    assert counts("proposition-4.5-only-if", "balanced", over=3) == (targets, 0)


def test_a_restriction_to_every_tree_fails_for_the_same_pairs(monkeypatch):
    monkeypatch.setitem(repairs.ON_TREES, "perfect", lambda trees: ~(trees.levels[0] & 0))
    verdict = ca.verify(repairs.restricted("theorem-3.5-only-if", "perfect"), over=4, workers=1)
    assert (verdict.cases, verdict.failures) == (116_784, 1344)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ("lemma-4.4", "whole"),
            "no refuted direction lemma-4.4; .* are theorem-3.5-only-if, prop",
        ),
        (
            ("theorem-3.5-only-if", "whole"),
            "no condition whole; .* are balanced, perfect, unnested.$",
        ),
        (("theorem-4.6-if",), 'no condition ""; .* unnested, whole, covered, downstream.$'),
    ],
)
def test_an_unknown_restriction_lists_the_known_ones(words, message):
    with pytest.raises(ca.InputError, match=message):
        repairs.restricted(*words)
