"""The closure and its derivations, against the seven axioms taken literally."""

from random import Random

import pytest

from cstree_alg import CStree, InputError, closure, closure_of, cstrees, stage_statements
from cstree_alg.independence.closure import Closure
from cstree_alg.model.parsing import parse_statement
from cstree_alg.model.variables import as_variables, numbered_variables
from tests.independence import twins
from tests.independence.models import mixed_trees, some_trees
from tests.support import case

ABCD = as_variables(dict.fromkeys("ABCD", 2))


def check_against_the_axioms(derived, assumptions, every=1):
    known = twins.literal_closure_of(derived.variables, assumptions)
    for number, relation in enumerate(twins.all_statements(derived.variables)):
        statement = twins.as_statement(relation)
        assert (statement in derived) == (relation in known), statement
        if relation in known and number % every == 0:
            derivation = derived.derivation(statement)
            twins.check_derivation(derivation, derived.variables, assumptions, statement)
            used = {n for step in derivation.steps for n in step.premises}
            assert used == set(range(len(derivation.steps) - 1))


def test_every_tree_on_three_variables():
    for tree in [*cstrees(3), *some_trees((3, 2, 2), 12)]:
        check_against_the_axioms(closure(tree), stage_statements(tree))


def test_trees_on_four_variables():
    named = map(case, ["figure-1", "d-separation", "theorem-3.5-a", "theorem-3.5-b"])
    for tree in [*named, *some_trees(4, 6), *mixed_trees(4, 2)]:
        check_against_the_axioms(closure(tree), stage_statements(tree))


def test_statements_that_come_from_no_tree():
    random, pool = Random(0), list(map(twins.as_statement, twins.all_statements(ABCD)))
    for size in 0, 2, 4, 6, 8, 10:
        given = random.sample(pool, size)
        check_against_the_axioms(closure_of(ABCD, given), given, every=3)


def test_a_derivation_reuses_a_step_that_it_has_the_other_way_round():
    given = [parse_statement(text, ABCD) for text in ("D ⊥ A", "D ⊥ B", "B ⊥ A | D")]
    check_against_the_axioms(closure_of(ABCD, given), given)


def test_a_tree_on_five_variables():
    tree = case("lemma-3.2")
    check_against_the_axioms(closure(tree), stage_statements(tree), every=11)


@pytest.mark.parametrize(
    ("given", "lines"),
    [
        (["A ⊥ B"], ["A ⊥ B  (given)"]),
        (["A ⊥ B"], ["A ⊥ B  (given)", "B ⊥ A  (symmetry from 1)"]),
        (["A ⊥ B, C"], ["A ⊥ B, C  (given)", "A ⊥ C  (decomposition from 1)"]),
        (["A ⊥ B, C"], ["A ⊥ B, C  (given)", "A ⊥ C | B  (weak union from 1)"]),
        (["A ⊥ B | C"], ["A ⊥ B | C  (given)", "A ⊥ B | C=1  (specialization from 1)"]),
        (
            ["A ⊥ B | C=0", "A ⊥ B | C=1"],
            ["A ⊥ B | C=0  (given)", "A ⊥ B | C=1  (given)", "A ⊥ B | C  (absorption from 1, 2)"],
        ),
        (
            ["A ⊥ B", "A ⊥ C | B"],
            ["A ⊥ C | B  (given)", "A ⊥ B  (given)", "A ⊥ B, C  (contraction from 1, 2)"],
        ),
        (
            ["A ⊥ B | C", "A ⊥ C | B"],
            [
                "A ⊥ C | B  (given)",
                "A ⊥ B | C  (given)",
                "A ⊥ B, C  (intersection from 2, 1)",
                "A ⊥ B  (decomposition from 3)",
            ],
        ),
        (
            ["A, B ⊥ C, D"],
            [
                "A, B ⊥ C, D  (given)",
                "A, B ⊥ C  (decomposition from 1)",
                "C ⊥ A, B  (symmetry from 2)",
                "C ⊥ A | B  (weak union from 3)",
                "A ⊥ C | B  (symmetry from 4)",
                "A ⊥ C | B=0  (specialization from 5)",
            ],
        ),
    ],
)
def test_short_derivations_in_full(given, lines):
    derivation = closure_of(ABCD, given).derivation(lines[-1].split("  ")[0])
    assert str(derivation) == "\n".join(f"{n}. {line}" for n, line in enumerate(lines, start=1))


def test_a_derivation_as_json():
    line = {"a": ["X4"], "b": ["X2"], "given": [], "rule": "stage", "premises": []}
    assert closure(case("figure-1")).derivation("X4 ⊥ X2 | X1, X3=0").to_document() == [
        line | {"context": {"X1": "0", "X3": "0"}},
        line | {"context": {"X1": "1", "X3": "0"}},
        line | {"given": ["X1"], "context": {"X3": "0"}, "rule": "absorption", "premises": [0, 1]},
    ]


def test_a_variable_with_one_outcome_is_independent_of_everything():
    derived = closure_of({"A": 2, "B": 2, "K": 1, "L": 1}, ["A ⊥ B, K | L=0"])
    assert str(derived.derivation("K ⊥ A, B")) == "1. K ⊥ A, B  (constant)"
    assert str(derived.derivation("A ⊥ K")) == "1. A ⊥ K  (constant)"
    assert str(derived.derivation("B, L ⊥ A | K")).splitlines() == [
        "1. A ⊥ B, K | L=0  (given)",
        "2. A ⊥ B  (constant from 1)",
        "3. B ⊥ A  (symmetry from 2)",
        "4. B, L ⊥ A | K  (constant from 3)",
    ]
    assert "A ⊥ B | K" not in closure(CStree({"A": 2, "K": 1, "B": 2}))


def test_a_closure_among_few_of_many_variables():
    variables = numbered_variables(30)
    given = [parse_statement(text) for text in ("X2 ⊥ X1", "X30 ⊥ X1, X7 | X2")]
    derived = Closure(variables, given, among={0, 1, 29})
    assert len(derived.table.atoms) == 9 and len(derived.atoms) == 6
    twins.check_derivation(
        derived.derivation("X1 ⊥ X30"), variables, given, parse_statement("X1 ⊥ X30")
    )
    assert {step.rule for step in derived.derivation("X2 ⊥ X1").steps} == {"given"}


def test_labels_are_read_by_their_type():
    derived = closure_of({"A": 2, "B": 2, "C": ["0", 0]}, ["A ⊥ B | C=0"])
    assert "A ⊥ B | C=0" in derived and 'A ⊥ B | C="0"' not in derived


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: closure_of(ABCD, []).derivation("A ⊥ B"),
            "A ⊥ B does not follow from the axioms, so has no derivation.",
        ),
        (lambda: closure_of(ABCD, "A ⊥ B"), "Give a list of statements, such as ['A ⊥ B']."),
        (
            lambda: closure_of(ABCD, parse_statement("A ⊥ B")),
            "Give a list of statements, such as ['A ⊥ B'].",
        ),
        (
            lambda: closure_of(ABCD, ["A ⊥ Z"]),
            "There is no variable Z; the variables are A, B, C, D.",
        ),
        (
            lambda: "A ⊥ Z" in closure_of(ABCD, []),
            "There is no variable Z; the variables are A, B, C, D.",
        ),
        (
            lambda: closure("figure-1.json"),
            "Expected a CStree, not a str; read a file with `load`, "
            "or take the `.model` of a fit or distribution.",
        ),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError) as error:
        call()
    assert str(error.value) == message
