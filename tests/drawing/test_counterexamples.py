"""The marks of a counterexample's picture are where its claim fails."""

from functools import cache

import pytest

from cstree_alg import CStree, InputError, certify, draw, figure_1
from cstree_alg.drawing.palette import MARKED
from cstree_alg.drawing.scene import Node
from tests.drawing.geometry import arrows, faults, lines
from tests.support import case

CASES = {
    "theorem-3.5-only-if": ("theorem-3.5-a", "theorem-3.5-b"),
    "theorem-4.6-only-if": ("theorem-4.6-only-if-a", "theorem-4.6-only-if-b"),
    "theorem-4.6-if": ("theorem-4.6-if-a", "theorem-4.6-if-b"),
    "d-separation-complete": ("d-separation",),
    "lemma-3.2-subcontext": ("lemma-3.2",),
    "proposition-4.5-if": ("proposition-4.5-if",),
    "proposition-4.5-only-if": ("proposition-4.5-only-if",),
}


@cache
def certificate(claim):
    return certify(claim, tuple(map(case, CASES[claim])))


def thick_edges(scene):
    return {(i, j) for i, j, edge in arrows(scene) if edge.stroke.pen > 1}


def thick_nodes(scene):
    nodes = (mark for mark in scene.flattened() if isinstance(mark, Node) and mark.label)
    return {node.label.lines[0] for node in nodes if node.pen > 1}


def thick_frames(scene):
    return sum(
        isinstance(m, Node) and m.stroke == MARKED and not m.label for m in scene.flattened()
    )


@pytest.mark.parametrize(
    ("claim", "edges", "nodes", "frames"),
    [
        ("theorem-3.5-only-if", {("X1", "X4"), ("X3", "X4")}, {"X4"}, 2),
        ("theorem-4.6-only-if", {("X1", "X3"), ("w_I", "X3")}, {"X3"}, 2),
        ("theorem-4.6-if", set(), {"2"}, 0),  # stage 2 is X2 at X1=1
        ("d-separation-complete", {("X2", "X3"), ("X3", "X4")}, {"X2", "X4"}, 1),
        ("lemma-3.2-subcontext", set(), {"X1", "X3", "X5"}, 1),
        ("proposition-4.5-if", set(), {"5"}, 0),  # stage 5 is X3 at X1=0, X2=1
        ("proposition-4.5-only-if", set(), {"X1", "w_I"}, 1),
    ],
)
def test_the_marks(claim, edges, nodes, frames):
    scene = draw(certificate(claim)).scene
    assert (thick_edges(scene), thick_nodes(scene), thick_frames(scene)) == (edges, nodes, frames)
    assert faults(scene) == []


def test_a_certificate_that_proves_nothing_is_not_drawn():
    altered = certificate("d-separation-complete") | {"failure": {"context": {"X9": 0}}}
    with pytest.raises(InputError, match="not valid"):
        draw(altered)


def test_the_caption_is_made_from_what_was_checked():
    whole = certificate("d-separation-complete")
    shown = " ".join(lines(draw(whole | {"explanation": ""}).scene))
    assert " ".join(whole["explanation"].splitlines()) in shown


def test_equal_models_have_no_mark():
    scene = draw((figure_1(), figure_1())).scene
    assert (thick_edges(scene), thick_nodes(scene), thick_frames(scene)) == (set(), set(), 0)


def test_any_two_models_are_compared_by_name_and_label():
    chain = CStree({"A": 2, "B": 2, "C": 2}, {"C": [{"B": 0}, {"B": 1}]})
    fork = CStree({"A": [1, 0], "B": [1, 0], "C": 2}, {"C": [{"A": 0}, {"A": 1}]})
    scene = draw((chain, fork)).scene
    assert thick_edges(scene) == {("B", "C"), ("A", "C")}
    assert thick_nodes(scene) == {"1", "2"}


def test_models_on_other_variables_are_refused():
    with pytest.raises(InputError, match="different variables"):
        draw((figure_1(), CStree({"A": 2})))
