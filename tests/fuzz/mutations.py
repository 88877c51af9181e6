"""Edits that keep an input close enough to valid for the parser to go deep."""

import copy
import json
import re

from tests.certificates.examples import places

WORDS = [
    *("", " ", "0", "1", "2", "-1", "01", "1.0", "0.5", "1/2", "1/0", "2/4", "1e999", "9" * 20),
    *("true", "True", "NA", "NaN", "nan", "inf", "None", "X1", "X2", "X3", "I", "w_I", "∅", "²"),
    *("a,b", "a;b", '"', '"x"', "'", "'=1", "=1+1", "<140", "50%", "a\nb", "\t", "\0", "é", "\\"),
    *("observational", "\ufeff", "\u2028", "\x85"),
]
VALUES = [None, True, False, 0, 1, 2, -1, 0.0, 0.5, 1.0, 1e308, 5e-324, 10**30, [], {}, [{}], [[]]]
VALUES += [float("nan"), float("inf"), "\ud800"]


def renamed(value, old, new):
    """A JSON value with one string replaced everywhere, as a key too if the new one is text."""
    if isinstance(value, list):
        return [renamed(entry, old, new) for entry in value]
    if isinstance(value, dict):
        key = new if isinstance(new, str) else old
        return {key if k == old else k: renamed(x, old, new) for k, x in value.items()}
    return new if value == old else value


def edited_json(document, rng):
    """The document after one edit to a value, a key, an entry or a name. It may change in place."""
    if not isinstance(document, dict | list) or not document:
        return document
    spots = list(places(document))
    (container, key), (other, source) = rng.choice(spots), rng.choice(spots)
    alike = [c[k] for c, k in spots if k == key or type(c[k]) is type(container[key])]
    fresh = copy.deepcopy(rng.choice(rng.choice([WORDS, VALUES, alike, alike])))
    name = rng.choice([k for _, k in spots if isinstance(k, str)] + WORDS)
    match rng.randrange(7):
        case 0:
            del container[key]
        case 1 if isinstance(container, list):
            container.insert(key, fresh)
        case 1:
            container[name] = fresh
        case 2 if isinstance(container, list):
            rng.shuffle(container)
        case 2:
            container[name] = container.pop(key)
        case 3 if isinstance(other[source], str):
            return renamed(document, other[source], rng.choice([*WORDS, 0, 1, True, 10**30]))
        case _:
            container[key] = fresh
    return document


def on_json(data, edit):
    """Apply an edit to the document in some bytes, if there is one."""
    try:
        return json.dumps(edit(json.loads(data))).encode()
    except (ValueError, RecursionError):
        return data


def edited_pieces(pieces, choices, rng):
    """A list after one piece is replaced, inserted or removed."""
    at = rng.randrange(len(pieces) + 1)
    fresh = [rng.choice(rng.choice([choices, pieces or choices]))]
    return [*pieces[:at], *rng.choice([fresh, fresh, []]), *pieces[at + (rng.random() < 0.7) :]]


def edited_csv(data, words, rng):
    """A table after one edit to a cell, a row, a column, the separator or the encoding."""
    text = data.decode(errors="replace")
    rows = [re.split("[,;\t]", line) for line in text.splitlines()] or [[""]]
    row = rng.choice(rows)
    column, word = rng.randrange(len(row)), rng.choice(rng.choice([words, WORDS]))
    match rng.randrange(10):
        case 0:
            rows = edited_pieces(rows, [[""], [word]], rng)
        case 1:
            rows = [own[:column] + own[column + 1 :] for own in rows]
        case 2:
            rows = [[*own[:column], own[-1], *own[column:]] for own in rows]
            rows[0][min(column, len(rows[0]) - 1)] = word
        case 3:
            row[column] = '"' + word.replace('"', '""') + '"'
        case 4:
            row[column] = rng.choice(rng.choice(rows))
        case _:
            row[column] = word
    separator, end = rng.choice(",,,,;\t|"), rng.choice(["\n", "\n", "\r\n"])
    encoding = rng.choice(["utf-8"] * 20 + ["utf-8-sig", "utf-16", "cp1252"])
    return "".join(separator.join(own) + end for own in rows).encode(encoding, "replace")
