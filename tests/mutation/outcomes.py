"""What mutmut recorded, with each survivor named by its function and its change."""

import ast
import json
import re
import tomllib
from itertools import takewhile
from pathlib import Path

from tests.mutation.copies import WORK

DETECTED = {1, 3, -6, -9, -11, -24}
"""Exit statuses of a failed test, a crash, and a run that did not end."""


def records(group):
    return sorted((WORK / group / "mutants").rglob("*.py.meta"))


def verdicts(group):
    found = (json.loads(file.read_bytes())["exit_code_by_key"] for file in records(group))
    return {mutant: status for statuses in found for mutant, status in statuses.items()}


def forget_survivors(group):
    """Make mutmut try them again, and find out afresh which tests reach which function."""
    (WORK / group / "mutants" / "mutmut-stats.json").unlink(missing_ok=True)
    for file in records(group):
        record = json.loads(file.read_bytes())
        statuses = record["exit_code_by_key"]
        statuses.update({mutant: None for mutant, s in statuses.items() if s not in DETECTED})
        file.write_text(json.dumps(record))


def agreeing(old, new):
    return len(list(takewhile(bool, map(str.__eq__, old, new))))


def difference(old, new, context=4):
    old, new = (re.findall(r"\w+|\s+|.", " ".join(text.split())) for text in (old, new))
    start = agreeing(old, new)
    end = agreeing(old[start:][::-1], new[start:][::-1])
    sides = (words[max(start - context, 0) : len(words) - end + context] for words in (old, new))
    return " → ".join("".join(words).strip() for words in sides)


def survivors(group):
    for file in records(group):
        bodies = {}
        for node in ast.walk(ast.parse(file.with_suffix("").read_bytes())):
            if isinstance(node, ast.FunctionDef) and "__mutmut_" in node.name:
                bodies[node.name] = ast.unparse(node).partition("(")[2]
        for mutant, status in json.loads(file.read_bytes())["exit_code_by_key"].items():
            if status not in DETECTED:
                *_, module, name = mutant.split(".")
                function = name.partition("__mutmut_")[0]
                change = difference(bodies[f"{function}__mutmut_orig"], bodies[name])
                yield f"{module}.{function[2:].replace('ǁ', '.')}: {change}"


def reasons():
    entries = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text("utf-8"))
    return {change: entry["why"] for entry in entries["survivors"] for change in entry["changes"]}
