"""Each notebook runs, and prints the numbers that are stored with it.

`python notebooks/refresh.py` renews the stored outputs. A cell tagged `random` is run but not
compared, since another version of numpy may draw other numbers from the same seed.
"""

import re

import pytest

from notebooks.refresh import NOTEBOOKS, executed, needs_mice, read

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
RESULT = re.compile(r"-?\d+(?:[.,]\d+)*|\b(?:True|False|holds|refuted|undecided)\b")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def results(cell):
    """The kinds of a cell's outputs, and the numbers and verdicts in their text."""
    found = []
    for output in cell.outputs:
        kinds = sorted(output.get("data", [output.get("name")]))
        text = output.get("text") or output.data["text/plain"]
        compared = "random" not in cell.metadata.get("tags", ()) and not text.startswith("<Pict")
        found.append((kinds, RESULT.findall(text) if compared else None))
    return found


@each_notebook
def test_a_run_gives_the_stored_results(path, request):
    stored = read(path)
    if needs_mice(stored):
        request.getfixturevalue("data_dir")
    for old, new in zip(code_cells(stored), code_cells(executed(path)), strict=True):
        assert results(new) == results(old), new.source


@each_notebook
def test_it_can_be_read_without_running(path):
    cells = code_cells(read(path))
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert not [x for x in outputs if x.output_type == "error" or x.get("name") == "stderr"]
    texts = "".join(output.get("text") or output.data["text/plain"] for output in outputs)
    assert not re.findall(r"(?<![\w)])/\w+/\w+|\b0x[0-9a-f]{6}|\d\d:\d\d:\d\d", texts)
    assert not [cell.metadata for cell in cells if set(cell.metadata) - {"tags"}]
    assert path.stat().st_size < 250_000


def test_the_manual_lists_every_notebook_and_their_links_lead_somewhere():
    folder = NOTEBOOKS[0].parent
    page = (folder.parent / "docs" / "pictures.md").read_text(encoding="utf-8")
    assert re.findall(r"\(\.\./notebooks/(\S+\.ipynb)\)", page) == [x.name for x in NOTEBOOKS]
    prose = "\n".join(cell.source for path in NOTEBOOKS for cell in read(path).cells)
    links = re.findall(r"\]\((\.\./[^)#]+)", prose)
    assert [link for link in links if not (folder / link).exists()] == []
