"""Statements, invariances and contexts: whatever is read prints as text that reads the same."""

import re
from contextlib import suppress

from cstree_alg import CStree, InputError, InterventionalCStree, Invariance
from cstree_alg.model.parsing import parse_context, parse_interventional_statement, parse_statement
from tests.fuzz.mutations import WORDS, edited_pieces

MAX_BYTES, BLIND = 200, 0.5

VARIABLES = {"X1": 2, "X2": ["0", "1"], "X3": [True, False], "P. Work": ["<140", "a,b", ""]}
VARIABLES |= {"w_I": ["true", "∅"], '"x"': [" ", "a\nb"], "∅": [-1, "01"]}
MODEL = InterventionalCStree(CStree(VARIABLES), {"I": {"X1": [{}]}, "a,b": {}, "X2": {}})
PARSERS = [
    parse_statement,
    parse_context,
    lambda text: parse_statement(text, MODEL.variables),
    lambda text: parse_context(text, MODEL.variables),
    lambda text: parse_interventional_statement(text, MODEL),
]
PIECES = ["_||_", "⊥", "⊥⊥", "⫫", "|", ",", "=", '"', '""', " ", "_", "w_I'", *VARIABLES, *WORDS]


def seeds():
    texts = [
        "X1, X2 _||_ X3 | P. Work, w_I=true",
        'X1 ⊥ """x""" | X3=false, P. Work="a,b"',
        "X2 ⫫ X3",
        "X1 _||_ w_I' | X2=0",
        '"a,b" _||_ X1, X3 | X2',
        "X1=0, ∅=-1",
        "∅",
    ]
    return [text.encode() for text in texts]


def mutate(data, rng):
    pieces = re.findall(r"_\|\|_|\w+|.", data.decode(errors="replace"), re.DOTALL)
    return "".join(edited_pieces(pieces, PIECES, rng)).encode()


def read(path):
    text, results = path.read_bytes().decode(errors="replace"), {}
    for parse in PARSERS:
        with suppress(InputError):
            results[parse] = parse(text)
    return results or parse_statement(text)


def confirm(results, path):
    for parse, result in results.items():
        shown = result
        if isinstance(result, Invariance):  # alone, it cannot know that a variable is named w_I
            shown = result.as_independence(MODEL.regime_name(result.regime))
        again = parse(str(shown))
        assert again == result and repr(again) == repr(result), (result, again)
