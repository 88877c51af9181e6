"""The symbolic, combinatorial and numeric routes give one answer."""

from collections import Counter
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing

small_trees = testing.cstrees(max_variables=4)


def is_independent(statement, tree, joint):
    cells = {}
    for leaf, probability in joint.items():
        x = dict(zip(tree.names, leaf, strict=True))
        if statement.context.is_subcontext_of(x):
            s, a, b = (
                tuple(map(x.get, side)) for side in (statement.given, statement.a, statement.b)
            )
            cells.setdefault(s, Counter())[a, b] += probability
    return all(
        table[a, b] * table[c, d] == table[a, d] * table[c, b]
        for table in cells.values()
        for (a, b), (c, d) in product(list(table)[:1], list(table))
    )


@given(small_trees, st.data())
def test_derived_iff_vanishing_iff_true_of_the_distributions(tree, data):
    statement = data.draw(testing.statements(tree))
    joints = [ca.joint(ca.random_distribution(tree, rng=seed, exact=True)) for seed in range(3)]
    numeric = all(is_independent(statement, tree, joint) for joint in joints)
    assert bool(ca.holds(tree, statement)) == ca.vanishes(statement, tree) == numeric
    assert (statement in ca.closure(tree)) == numeric


@given(st.sampled_from([3, (3, 2, 2), 4]).flatmap(lambda s: st.tuples(*[testing.cstrees(s)] * 2)))
def test_containment_is_the_vanishing_of_the_other_trees_statements(pair):
    a, b = pair
    vanishing = all(ca.vanishes(statement, a) for statement in ca.stage_statements(b))
    assert bool(ca.is_submodel(a, b)) == vanishing
    assert bool(ca.equivalent(a, b)) == (vanishing and a.dimension == b.dimension)


@given(small_trees)
def test_a_class_has_one_likelihood(tree):
    table = ca.sample(ca.random_distribution(ca.CStree(tree.variables), rng=0), 200, rng=1)
    scores = [ca.fit(member, table).bic for member in ca.equivalence_class(tree)]
    assert max(scores) - min(scores) < 1e-8
