"""The compact form of a tree: for each variable, a table with one row for each stage.

A row shows the outcomes that the stage fixes, and a shaded star where it leaves a parent free. The
size follows the number of stages, so that a sparse tree on 100 variables fits on a sheet.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import TYPE_CHECKING

from cstree_alg.drawing.arrange import column, flow, framed, noted, paragraph
from cstree_alg.drawing.colouring import label_probabilities, probability_text
from cstree_alg.drawing.palette import GREY, RULE, SHADE
from cstree_alg.drawing.scene import Mark, Node, Scene, Text, text
from cstree_alg.drawing.text import counted, wrapped
from cstree_alg.interventions.graphs import as_interventional
from cstree_alg.model.interventional import OBSERVATIONAL, InterventionalCStree
from cstree_alg.model.measures import Model
from cstree_alg.model.staged_tree import Node as Path
from cstree_alg.model.staged_tree import StagedTree
from cstree_alg.model.staging import Face
from cstree_alg.model.variables import label_text, quoted

if TYPE_CHECKING:
    from cstree_alg.numeric.distribution import Distribution, Number

MOST_ROWS = 32
"""The stages of one variable that are shown. The others are counted."""
MOST_PROBABILITIES = 16
"""The outcomes of one variable whose probabilities are shown."""

_ROW = 11.0
_FREE = Node(0, _ROW - 1, 0, text("*", size=8), fill=SHADE, stroke=SHADE, pen=0.1)
_READING = "Each row is a stage."

Cell = str | None
"""Text, or None for a parent that the stage leaves free."""


def _grid(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Scene:
    if not header:
        return Scene()
    heads = [Text(tuple(wrapped(name, 16)), size=7.5, colour=GREY) for name in header]
    cells = [[None if cell is None else text(cell, size=8) for cell in row] for row in rows]
    widths = [max(t.width for t in texts if t) + 7 for texts in zip(heads, *cells, strict=True)]
    middles = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    marks: list[Mark] = [
        h.moved(complex(x, -h.height / 2 - 2)) for h, x in zip(heads, middles, strict=True)
    ]
    marks.append(Node(sum(widths), 0.1, 0, centre=sum(widths) / 2 - 1j, stroke=RULE, pen=0.5))
    for number, row in enumerate(cells):
        for cell, x, width in zip(row, middles, widths, strict=True):
            mark = cell or _FREE._replace(width=width - 1.5)
            marks.append(mark.moved(complex(x, (number + 0.5) * _ROW)))
    return Scene.of(marks)


def _card(title: str, grid: Scene, note: str) -> Scene:
    width = max(grid.width, 150)
    parts = [paragraph(title, width=width, size=9, bold=True), grid]
    if note:
        parts.append(paragraph(note, width=width, size=7.5, colour=GREY))
    return framed(column(parts, gap=3))


def _probability_cells(vector: Sequence[Number]) -> list[str]:
    shown = list(map(probability_text, vector[:MOST_PROBABILITIES]))
    return shown + ["…"] * (len(vector) > MOST_PROBABILITIES)


def _variable_card(
    model: InterventionalCStree, level: int, distribution: Distribution | None
) -> Scene:
    tree = model.tree
    variable, staging = tree.variables[level], tree.stagings[level]
    regimes: dict[Face, list[str]] = {}
    for regime, target in model.target_faces:
        for face in (face for k, face in target if k == level):
            regimes.setdefault(face, []).append(regime)
    singles = staging.singletons() if staging.n_stages <= MOST_ROWS else ()
    faces = sorted(islice(dict.fromkeys(chain(sorted(regimes), staging.faces, singles)), MOST_ROWS))
    parents = sorted({position for face in faces for position, _ in face})
    rows = []
    for face in faces:
        context = tree.context(face)
        fixed = [
            label_text(context[n]) if (n := tree.names[i]) in context else None for i in parents
        ]
        for regime in (OBSERVATIONAL, *regimes.get(face, ())):
            row = fixed + [regime * (regime != OBSERVATIONAL)] * bool(regimes)
            if distribution:
                row += _probability_cells(
                    distribution.probabilities(variable.name, context, regime)
                )
            rows.append(row)
    header = [tree.names[i] for i in parents] + ["target"] * bool(regimes)
    if distribution and rows:
        header += [f"P({label_text(x)})" for x in variable.outcomes[:MOST_PROBABILITIES]]
        header += ["…"] * (variable.card > MOST_PROBABILITIES)
    hidden = staging.n_stages - len(faces)
    note = "no parents" if not header and faces else ""
    if hidden:
        note = "and " * bool(faces) + counted(hidden, "stage")
        note += " of one node each" if set(staging.faces) <= set(faces) else " more"
    return _card(variable.name, _grid(header, rows), note)


def _level_cards(tree: StagedTree, distribution: Distribution | None) -> Iterator[Scene]:
    """A general stage is no context, so it is shown by its size and its first node."""
    levels: dict[int, list[tuple[Path, ...]]] = {}
    for stage in tree.stages:
        levels.setdefault(len(stage[0]), []).append(stage)
    weights = label_probabilities(tree, distribution) if distribution else {}
    for level, stages in levels.items():
        rows = []
        for stage in sorted(stages, key=len, reverse=True)[:MOST_ROWS]:
            rows.append([f"{len(stage):,}", ", ".join(map(quoted, stage[0])) or "root"])
            if weights:
                vector = [weights[label] for label in tree.floret(stage[0])]
                rows[-1].append(", ".join(_probability_cells(vector)))
        header = ["nodes", "first node"] + ["probabilities"] * bool(weights)
        title = tree.variables[level].name if tree.variables else f"Level {level + 1}"
        hidden = len(stages) - len(rows)
        yield _card(
            title, _grid(header, rows), f"and {counted(hidden, 'stage')} more" * bool(hidden)
        )


def stage_tables(model: Model, distribution: Distribution | None = None) -> Scene:
    """One table for each variable, in causal order."""
    if isinstance(model, StagedTree):
        return noted(flow(list(_level_cards(model, distribution)), width=520), [_READING])
    model = as_interventional(model)
    cards = [_variable_card(model, k, distribution) for k in range(len(model.variables))]
    notes = [_READING, "A star stands for any outcome."]
    if model.target_faces:
        notes.append("A row that names a target is the stage above it in that regime.")
    return noted(flow(cards, width=520), notes)
