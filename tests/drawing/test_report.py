"""The HTML report, and what notebooks show."""

import base64
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from cstree_alg import (
    CStree,
    InputError,
    Verdict,
    draw,
    fit,
    random_distribution,
    verify,
    write_report,
)
from cstree_alg.verification.results import Tally
from tests.drawing import models
from tests.support import case, cli


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def refuted():
    return verify("theorem-3.5-only-if", over=4)


def test_the_report_has_each_claim_scope_verdict_and_counterexample(refuted, tmp_path):
    holding = verify("lemma-3.1", over=3)
    write_report([holding, refuted], tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    for verdict in (holding, refuted):
        wanted = [f"{verdict.id}: ", verdict.verdict, verdict.statement, f"{verdict.cases:,}"]
        wanted += [*verdict.scopes, *verdict.explanation.splitlines()]
        assert [words for words in wanted if words not in page.text] == []
    assert page.tags.count("svg") == 1
    assert not {"script", "link", "img"} & set(page.tags)
    links = [value for name, value in page.attributes if name in ("href", "src")]
    assert links == [f"#{value}" for name, value in page.attributes if name == "id"]
    assert page.text.index(refuted.id) < page.text.index(holding.id)


def test_the_command_writes_a_report(tmp_path):
    assert cli("verify", "lemma-3.1", "-p", 2, "--report", tmp_path / "r.html").status == 0
    assert "lemma-3.1: ✓ holds" in Page((tmp_path / "r.html").read_text(encoding="utf-8")).text


def test_users_text_stays_text(tmp_path):
    words = "<script>alert(1)</script> &amp;"
    scopes = {words: Tally(1, 1, 1, smallest=(models.awkward(),))}
    verdict = Verdict(words, words, words, words, scopes, note=words, explanation=words)
    write_report([replace(verdict, contradicts_record=True)], tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "script" not in page.tags
    assert page.text.count(words) == 11
    assert "contradicts" in page.text
    assert [label for label in models.AWKWARD if label not in page.text] == []


def test_a_verdict_is_drawn_only_if_it_has_a_counterexample(refuted):
    assert "A counterexample to theorem-3.5-only-if" in draw(refuted).render("svg")
    with pytest.raises(InputError, match="no counterexample"):
        draw(verify("lemma-3.1", over=2))


def test_a_notebook_shows_a_verdict_with_its_picture(refuted):
    bundle = refuted._repr_mimebundle_()
    source = dict(Page(bundle["text/html"]).attributes)["src"]
    assert "Second model" in base64.b64decode(source.split(",")[1]).decode()
    assert bundle["text/plain"] == str(refuted)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (case("figure-1"), "Context graphs"),
        (case("proposition-4.5-if"), "w_I"),
        (case("coronary-paper"), "M. Work=yes"),
        (fit(CStree({"A": 2}), {"A": [0, 0, 0, 1]}), "0: 0.75"),
        (models.uneven(), "H: h"),
        (models.sparse(100, 1), "X100"),
        (CStree({"A": 500, "B": 500}), "B"),
        (random_distribution(CStree({"A": ["a"]}), rng=1), "a: 1"),
        (random_distribution(models.sparse(20, 1), rng=1), "P(0)"),
    ],
)
def test_a_notebook_shows_a_picture(value, words):
    svg = ElementTree.fromstring(value._repr_mimebundle_()["image/svg+xml"])
    assert words in svg.itertext()


def test_a_notebook_shows_the_scores_of_a_fit():
    fitted = fit(CStree({"A": 2}), {"A": [0, 1]})
    svg = ElementTree.fromstring(fitted._repr_mimebundle_()["image/svg+xml"])
    assert f"{fitted.bic:.4f}" in " ".join(svg.itertext())


def test_a_notebook_shows_what_draw_returns():
    picture = draw(case("figure-1"))
    assert picture._repr_svg_() == picture.render("svg")
