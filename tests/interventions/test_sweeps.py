"""The bit-sliced checks of Section 4, case by case against the library's own definitions."""

import numpy as np
import pytest

import cstree_alg as ca
from cstree_alg.verification.claims import interventional
from cstree_alg.verification.section_4 import conditions, families
from cstree_alg.verification.section_4.cases import Cases
from cstree_alg.verification.section_4.markov_property import leaves_the_model
from cstree_alg.verification.sliced.batch import Batch
from tests.interventions import twins
from tests.support import case


def some_trees(cards, n):
    rng = np.random.default_rng(4)
    drawn = (ca.cstrees(cards).sample(rng) for _ in range(20 * n))
    return [tree for tree in drawn if tree.cards == cards][:n]


TREES = [
    *some_trees((2, 2, 2), 6),
    *some_trees((2, 3, 2), 3),
    *some_trees((2, 2, 2, 2), 6),
    *(case(name).tree for name in ("theorem-4.6-if-a", "proposition-4.5-only-if")),
]


def cases_of(tree, family=families.complete_targets):
    batch = Batch.of_trees([tree])
    unions = families.Unions(family(batch))
    trees, targeted = unions.between(0, unions.count)
    cases = Cases(Batch(tree.cards, batch.masks[:, trees], batch.weights[trees]), targeted)
    return cases, [cases.model(t) for t in range(unions.count)]


def with_each(tree, targets):
    return [ca.InterventionalCStree(tree, {"I": target}) for target in targets if target]


def test_the_families_have_each_of_their_targets_once():
    tree = ca.CStree({"X1": 2, "X2": 2, "X3": 2}, {"X3": [{"X2": 0}, {"X2": 1}]})
    whole = ({name: tree.stages_of(name) for name in some} for some in twins.subsets(tree.names))
    for own, family, targets in (
        (tree, families.dag_node_targets, whole),
        (twins.SMALL, families.dag_node_targets, []),
        (twins.SMALL, families.all_targets, twins.every_target(twins.SMALL)),
        (ca.figure_1(), families.complete_targets, ca.complete_targets(ca.figure_1())),
    ):
        assert sorted(cases_of(own, family)[1], key=repr) == sorted(
            with_each(own, targets), key=repr
        )


def lacks_the_property(model):
    return not ca.is_i_markov(model, twins.generic_joints(model))


def has_a_member_with_other_graphs(model):
    members = filter(ca.is_complete, ca.equivalence_class(model))
    return not all(ca.satisfies_definition_4_4(model, member) for member in members)


def shares_its_graphs_with_another_model(model):
    members = set(ca.equivalence_class(model))
    return any(
        other not in members and ca.satisfies_definition_4_4(model, other)
        for tree in ca.equivalence_class(model.tree)
        for other in with_each(tree, ca.complete_targets(tree))
        if other.targets["I"].keys() == model.targets["I"].keys()
    )


@pytest.mark.parametrize(
    ("check", "fails"),
    [
        (interventional.proposition_4_5_only_if, lacks_the_property),
        (interventional.theorem_4_6_only_if, has_a_member_with_other_graphs),
        (interventional.theorem_4_6_if, shares_its_graphs_with_another_model),
    ],
)
def test_a_check_fails_just_where_the_definitions_do(check, fails):
    total = 0
    for cases, models in map(cases_of, TREES):
        expected = np.array(list(map(fails, models)), np.int64)
        cases.batch.weights = 1 << np.arange(len(models))  # so that a tally names its cases
        assert not models or check(cases).failures == expected @ cases.batch.weights
        total += expected.sum()
    assert total


def test_every_escape_from_the_model_has_a_certificate():
    escapes = [
        models[t]
        for cases, models in map(cases_of, TREES[:9])
        if models
        for t in np.flatnonzero(cases.batch.flags(leaves_the_model(cases)[0]))
    ]
    assert escapes
    assert all(ca.recheck(ca.certify("proposition-4.5-if", model)) for model in escapes)


def literal_conditions(model):
    tree, target = model.tree, model.targets["I"]
    contexts, hit = ca.minimal_contexts(tree), twins.targeted_nodes(tree, target)
    spared = [y for name in target for y in twins.nodes(tree, name) if (name, y) not in hit]
    graphs = ca.context_graphs(tree, contexts="minimal").values()
    return {
        "balanced": ca.is_balanced(tree),
        "perfect": not any(twins.pattern(graph)[1] for graph in graphs),
        "unnested": not any(a != b and a.is_subcontext_of(b) for a in contexts for b in contexts),
        "whole": not spared,
        "covered": all(any(c.is_subcontext_of(y) for c in contexts) for y in spared),
        "downstream": all(
            c.keys() <= y.keys() for c in contexts for _, y in hit if c.agrees_with(y)
        ),
    }


def test_the_conditions_mean_what_they_say():
    seen = set()
    for cases, models in map(cases_of, TREES):
        for t, model in enumerate(models):
            for name, expected in literal_conditions(model).items():
                assert cases.batch.flags(conditions.meets((name,), cases))[t] == expected
                seen.add((name, expected))
    assert len(seen) == 12


def test_relabelling_does_not_change_the_counts():
    counts = [
        [(v.cases, v.failures) for v in ca.verify_all(["proposition-4.5", "theorem-4.6"], **more)]
        for more in ({"over": (3, 2, 2)}, {"over": (3, 2, 2), "symmetry": False})
    ]
    assert counts[0] == counts[1]


def test_a_tree_with_too_many_targets_is_undecided(monkeypatch):
    monkeypatch.setattr(families, "MAX_TARGETS", 3)
    verdict = ca.verify("theorem-4.3", over=3)
    assert (verdict.verdict, verdict.cases) == ("undecided", 510)
