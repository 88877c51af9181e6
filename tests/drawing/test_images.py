"""The manual's pictures are what the code draws. `python docs/images/refresh.py` renews them."""

import re
from xml.etree import ElementTree

import pytest

from docs.images.refresh import FOLDER, pictures

LENGTH = re.compile(r"(?<![#\w.])-?\d+(?:\.\d+)?|(?<=[MC])-?\d+(?:\.\d+)?")


def parts(svg):
    """The words of a picture, and apart from them its lengths, which rounding may move."""
    elements = list(ElementTree.fromstring(svg).iter())
    values = " ".join(value for element in elements for value in element.attrib.values())
    words = [(element.tag, element.text) for element in elements], LENGTH.sub("", values)
    return words, list(map(float, LENGTH.findall(values)))


def test_the_stored_pictures_are_current():
    drawn = pictures()
    assert {path.name for path in FOLDER.glob("*.svg")} == set(drawn)
    for name, picture in drawn.items():
        words, lengths = parts(picture.render("svg"))
        stored = parts((FOLDER / name).read_text(encoding="utf-8"))
        assert stored == (words, pytest.approx(lengths, abs=0.11)), f"refresh {name}"


def test_a_picture_brings_its_own_ground_for_dark_pages():
    svg = ElementTree.parse(FOLDER / "figure-1.svg").getroot()
    *_, width, height = svg.get("viewBox").split()
    assert svg[0].attrib == {"width": width, "height": height, "fill": "#ffffff"}
