"""Section 4. A case is a tree with one non-empty target, besides the observational regime."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cstree_alg.verification.claim import Claim, Reach
from cstree_alg.verification.claims.markov import defines_another_model
from cstree_alg.verification.results import Tally
from cstree_alg.verification.section_4.cases import Cases, over_targets
from cstree_alg.verification.section_4.conditions import Condition, always
from cstree_alg.verification.section_4.factorisation import factorises_otherwise
from cstree_alg.verification.section_4.families import (
    Family,
    all_targets,
    complete_targets,
    dag_node_targets,
)
from cstree_alg.verification.section_4.markov_property import i_markov, leaves_the_model
from cstree_alg.verification.section_4.stage_graphs import in_class
from cstree_alg.verification.sliced.bits import differs, exceeds, pack
from cstree_alg.verification.sliced.independences import Independences
from cstree_alg.verification.sliced.trees import Partners

TARGETED = Reach(routine=10_000, most=500_000, per_task=1 << 9, outcomes=48)

_UNITS: dict[Family, str] = {
    complete_targets: "tree with a complete target",
    dag_node_targets: "DAG tree with targeted nodes",
    all_targets: "tree with a target",
}


def targeted_claim(
    id: str,
    statement: str,
    basis: str,
    check: Callable[[Cases], Tally],
    family: Family = complete_targets,
    reach: Reach = TARGETED,
    **record: Any,
) -> Claim:
    """The claim that `check` passes on every tree with every target of a family."""
    run = partial(over_targets, family, check)
    return Claim(id, statement, basis, run, _UNITS[family], reach, **record)


def _theorem_4_1(cases: Cases) -> Tally:
    return cases.tally(defines_another_model(cases.regime, i_markov(cases)))


def _theorem_4_2(cases: Cases) -> Tally:
    graphs, regime = cases.i_dags, cases.regime
    orders = graphs.orientations[: len(cases.class_orders)]
    failing = regime.flags(differs(orders, cases.class_orders))
    oriented = Partners(regime.layout, graphs.apart, orders, len(regime))
    same = in_class(regime, oriented.source, oriented.orders, oriented.stages.atoms)
    failing[oriented.source[~same]] = True
    return cases.tally(pack(failing))


def _theorem_4_3(cases: Cases) -> Tally:
    definition = Independences(cases.regime.layout, cases.stage_atoms)
    return cases.tally(defines_another_model(cases.regime, definition))


def _lemma_4_4(cases: Cases) -> Tally:
    return cases.tally(pack(factorises_otherwise(cases)))


def proposition_4_5_only_if(cases: Cases, condition: Condition = always) -> Tally:
    """A case fails if a statement of the I-Markov property is false on its model."""
    failing = exceeds(i_markov(cases).atoms, cases.regime.true.atoms)
    return cases.tally(failing, where=condition(cases))


def proposition_4_5_if(cases: Cases, condition: Condition = always) -> Tally:
    """A case fails if some distributions outside its model have the I-Markov property."""
    failing, undecided = leaves_the_model(cases)
    return cases.tally(failing, where=condition(cases), undecided=undecided)


def theorem_4_6_only_if(cases: Cases, condition: Condition = always) -> Tally:
    """A case fails if its class has a member with a complete target and other graphs."""
    partners, others = cases.equivalents
    failing = differs(partners.of_source(cases.signature), others.signature)
    failing &= others.is_complete & condition(others)
    return cases.pair_tally(partners, others, failing, where=condition(cases))


def theorem_4_6_if(cases: Cases, condition: Condition = always) -> Tally:
    """A case fails if another model has a complete target and the same graphs.

    Only equivalent trees are tried: the others fail Definition 4.4 by `theorem-3.5-if`.
    """
    partners, others = cases.compatibles
    passing = ~differs(partners.of_source(cases.signature), others.signature)
    same = in_class(cases.regime, partners.source, partners.orders, others.stage_atoms)
    failing = passing & others.is_complete & condition(others) & ~pack(same)
    return cases.pair_tally(partners, others, failing, where=condition(cases))


def _equivalence_by_regime(cases: Cases) -> Tally:
    regime, (partners, _) = cases.regime, cases.equivalents
    by_closure = regime.closure_orders[: len(cases.class_orders)]
    failing = regime.flags(differs(by_closure, cases.class_orders))
    underived = exceeds(partners.stages.atoms, partners.of_source(regime.derived.atoms))
    failing[partners.source[partners.flags(underived)]] = True
    return cases.tally(pack(failing))


CLAIMS = (
    targeted_claim(
        "theorem-4.1",
        "An interventional DAG model is defined by the I-Markov property.",
        "The I-DAG's d-separations hold on the polynomials, and derive the model's definition.",
        _theorem_4_1,
        dag_node_targets,
    ),
    targeted_claim(
        "theorem-4.2",
        "Two DAGs are I-Markov equivalent iff their I-DAGs share skeleton and v-structures.",
        "The orientations that keep the v-structures against the class from the polynomials.",
        _theorem_4_2,
        dag_node_targets,
    ),
    targeted_claim(
        "theorem-4.3",
        "M_I(T) is the model of the interventional staged tree.",
        "The definition's equations hold on that tree's polynomials, and derive its stages.",
        _theorem_4_3,
    ),
    targeted_claim(
        "lemma-4.4",
        "M_I(T) consists of the distributions that factorise as in equation (3).",
        "The nodes that share a factor in (3) against those that the definition ties together.",
        _lemma_4_4,
    ),
    targeted_claim(
        "proposition-4.5-only-if",
        "Distributions in M_I(T) have the context-specific I-Markov property.",
        "The d-separations of the context I-DAGs against the polynomials.",
        proposition_4_5_only_if,
        fails_from=4,
    ),
    targeted_claim(
        "proposition-4.5-if",
        "Distributions with the context-specific I-Markov property lie in M_I(T).",
        "Either the d-separations derive the definition, or exact ranks give a pair outside it.",
        proposition_4_5_if,
        fails_from=3,
    ),
    targeted_claim(
        "theorem-4.6-only-if",
        "Equivalent interventional CStrees have the same skeleta and v-structures.",
        "Classes from the polynomials; each member's I-DAGs from its own closure and target.",
        theorem_4_6_only_if,
        fails_from=3,
    ),
    targeted_claim(
        "theorem-4.6-if",
        "Interventional CStrees with the same skeleta and v-structures have one model.",
        "The models that pass Definition 4.4 against the class from the polynomials.",
        theorem_4_6_if,
        fails_from=4,
    ),
    targeted_claim(
        "interventional-equivalence-by-regime",
        "Two interventional models are equal iff each regime tree's stage statements lie in the "
        "other's J.",
        "A closure in every order against the class from the polynomials.",
        _equivalence_by_regime,
    ),
)
