"""Scripts for Macaulay2 and Singular. Labels appear only in comments, escaped as ASCII JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, get_args

from cstree_alg.algebra.ring import ProbabilityRing
from cstree_alg.errors import InputError, listing

Language = Literal["macaulay2", "singular"]


def _comments(language: Language, title: str, legend: Mapping[str, object]) -> list[str]:
    if language not in get_args(Language):
        raise InputError(f"Scripts are for {listing(get_args(Language))}, not {language!r}.")
    mark = "--" if language == "macaulay2" else "//"
    lines = [title, *(f"{name}: {json.dumps(meaning)}" for name, meaning in legend.items())]
    return [f"{mark} {line}" for line in lines]


def _ring(language: Language, name: str, variables: Iterable[str]) -> str:
    listed = ", ".join(variables)
    if language == "macaulay2":
        return f"{name} = QQ[{listed}];"
    return f"ring {name} = 0, ({listed}), dp;"


def _lines(entries: Iterable[str]) -> str:
    return ",".join(f"\n  {entry}" for entry in entries)


def ideal_script(ring: ProbabilityRing, generators: Sequence[str], language: Language) -> str:
    """A script that defines the ring `R` and the ideal `I`."""
    lines = _comments(language, "The ideal I in the ring R of probabilities.", ring.legend)
    lines.append(_ring(language, "R", ring.names))
    if language == "macaulay2":
        lines.append(f"I = ideal matrix(R, {{{{{_lines(generators or ['0'])}}}}});")
    else:
        lines.append(f"ideal I ={_lines(generators or ['0'])};")
    return "\n".join(lines) + "\n"


def map_script(
    ring: ProbabilityRing,
    parameters: Mapping[str, str],
    images: Sequence[str],
    language: Language,
) -> str:
    """A script that defines the ring map `phi` from `R` to the ring `S` of named parameters."""
    title = (
        "The map phi from the probabilities R to the parameters S. Its kernel is the model's ideal."
    )
    lines = _comments(language, title, {**ring.legend, **parameters})
    lines += [_ring(language, "R", ring.names), _ring(language, "S", parameters)]
    if language == "macaulay2":
        lines.append(f"phi = map(S, R, {{{_lines(images)}}});")
    else:
        lines.append(f"map phi = R,{_lines(images)};")
    return "\n".join(lines) + "\n"
