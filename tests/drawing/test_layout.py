"""Nothing overlaps, and nothing is cut off."""

import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cstree_alg import CStree, Variable, as_staged_tree, draw, random_distribution, testing
from cstree_alg.drawing.scene import Edge, Node, Scene, line_to, text
from tests.drawing import models
from tests.drawing.geometry import faults
from tests.support import case

KINDS = ["tree", "ceg", "graphs", "ldag", "stages", "overview"]
SMALL = {
    "figure-1": case("figure-1"),
    "coronary": case("coronary-paper"),
    "targets": case("theorem-4.6-if-b"),
    "wordy": models.wordy(),
    "awkward": models.awkward(),
    "one variable": CStree({"A": 2}),
    "constants": CStree({"A": 1, "B": ["", " "], "C": 1}),
    "fitted": random_distribution(case("proposition-4.5-if"), rng=1),
    "exact": random_distribution(models.wordy(), rng=1, exact=True),
}


def test_the_search_finds_planted_faults():
    a, b, c = (Node(10, 10, 5, centre=x + 0j) for x in (0, 40, 80))
    through = Edge(a.centre, c.centre, (5, *line_to(5, 75)))
    assert faults(Scene.of([a, c, through])) == []
    planted = {
        "crosses": Scene.of([a, b, c, through]),
        "overlap": Scene.of([a, text("word")]),
        "spills": Scene.of([a._replace(label=text("word"))]),
        "loose": Scene.of([a, c, through._replace(path=(9, *line_to(9, 75)))]),
        "cut off": Scene(5, 5, (a,)),
    }
    assert {name: faults(scene)[0][0] for name, scene in planted.items()} == {n: n for n in planted}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", SMALL)
def test_small_models(name, kind):
    assert faults(draw(SMALL[name], kind=kind).scene) == []


@pytest.mark.parametrize("kind", ["tree", "ceg", "stages"])
def test_general_staged_trees(kind):
    for tree in (models.uneven(), as_staged_tree(case("figure-1"))):
        assert faults(draw(tree, kind=kind).scene) == []
        assert faults(draw(random_distribution(tree, rng=3), kind=kind).scene) == []


@pytest.mark.parametrize("kind", ["auto", "graphs", "stages"])
def test_large_models(kind):
    assert faults(draw(models.sparse(30, 2), kind=kind).scene) == []


def test_one_hundred_variables_fit_on_a_sheet():
    scene = draw(models.sparse(100, 2)).scene
    assert max(scene.width, scene.height) < 1000
    assert faults(scene) == []


words = st.text(string.ascii_letters + " _<&é漢", min_size=1, max_size=40)


@given(testing.cstrees(), st.sampled_from(KINDS), st.data())
def test_any_tree_with_any_labels(tree, kind, data):
    def distinct(n):
        return data.draw(st.lists(words, min_size=n, max_size=n, unique=True))

    names = distinct(len(tree.names))
    variables = tuple(
        Variable(n, distinct(card)) for n, card in zip(names, tree.cards, strict=True)
    )
    assert faults(draw(CStree.from_stagings(variables, tree.stagings), kind=kind).scene) == []


@pytest.mark.parametrize("bold", [False, True])
def test_text_is_never_wider_than_its_measure(bold):
    fonts = pytest.importorskip("matplotlib.font_manager")
    wanted = fonts.FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")
    font = fonts.get_font(fonts.findfont(wanted))
    font.set_size(100, 72)
    for line in (*models.AWKWARD, *models.wordy().names, string.printable[:95], "X1=0, X2=1"):
        width = sum(font.load_char(ord(c)).linearHoriAdvance for c in line) / 65536
        assert width <= text(line, size=100, bold=bold).width * 1.02, line
