"""The check of a whole certificate."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import refutations as refute
from .derivations import check_derivation
from .distributions import read_distribution
from .graphs import Side
from .reading import NotACertificate, entries, fields, require, require_equal, typed
from .trees import Tree, read_tree

FORMAT = "cstree-alg-certificate/1"


class Refutation(NamedTuple):
    """The shape of the certificates for one claim."""

    failure: Callable[..., refute.Failure]
    models: int
    targets: bool = False
    """Whether each model has one target, which must be complete."""
    evidence: tuple[str, ...] = ()
    """The further keys, whose values `failure` takes after the sides."""


REFUTATIONS = {
    "lemma-3.2-subcontext": Refutation(refute.lemma_3_2_subcontext, 1),
    "d-separation-complete": Refutation(refute.d_separation_complete, 1),
    "remark-3.1": Refutation(refute.remark_3_1, 1, False, ("slice",)),
    "theorem-3.5-only-if": Refutation(refute.theorem_3_5_only_if, 2),
    "proposition-4.5-only-if": Refutation(refute.proposition_4_5_only_if, 1, True, ("witness",)),
    "proposition-4.5-if": Refutation(refute.proposition_4_5_if, 1, True, ("witness",)),
    "theorem-4.6-only-if": Refutation(refute.theorem_4_6_only_if, 2, True, ("equivalence",)),
    "theorem-4.6-if": Refutation(refute.theorem_4_6_if, 2, True, ("witness",)),
    "balanced-implies-perfect": Refutation(refute.balanced_implies_perfect, 1),
}


def read_trees(refutation: Refutation, models: Any) -> list[Tree]:
    """The models, which must have the same variables, outcomes and name for their target."""
    trees = [
        read_tree(model, f"models[{k}]", refutation.targets)
        for k, model in enumerate(entries(models, "models", refutation.models))
    ]
    require_equal(trees[-1].outcomes, trees[0].outcomes, "the outcomes of models[1]")
    require(trees[-1].regime == trees[0].regime, "the two targets must have one name")
    return trees


def read_side(tree: Tree, closure: Any, what: str) -> Side:
    """J(T) exactly: each atom that is true of one distribution in the model must be derived."""
    distribution, derivation = fields(closure, what, "distribution", "derivation")
    atoms = set(read_distribution(tree, distribution, f"{what}.distribution").atoms())
    check_derivation(tree, derivation, atoms, f"{what}.derivation")
    side = Side(tree, atoms)
    require(side.has_complete_target(), "a target is not complete")
    return side


def check(certificate: Any) -> None:
    """Return if the certificate proves that its claim is false, and raise otherwise.

    The explanation is for people, and is no part of the proof.
    """
    if type(certificate) is not dict or certificate.get("format") != FORMAT:
        raise NotACertificate(f'a certificate is a JSON object whose "format" is "{FORMAT}"')
    claim = typed(certificate.get("claim"), str, "claim")
    require(claim in REFUTATIONS, f"claim must be one of {', '.join(REFUTATIONS)}")
    refutation = REFUTATIONS[claim]
    keys = ("format", "claim", "explanation", "failure", "graphs", "models", "closures")
    _, _, explanation, failure, graphs, models, closures, *evidence = fields(
        certificate, "the certificate", *keys, *refutation.evidence
    )
    typed(explanation, str, "explanation")
    trees = read_trees(refutation, models)
    entries(closures, "closures", len(trees))
    sides = [read_side(tree, closures[k], f"closures[{k}]") for k, tree in enumerate(trees)]
    require_equal(graphs, [side.written() for side in sides], "graphs")
    require_equal(failure, refutation.failure(*sides, *evidence), "failure")
