"""Bayesian networks in the Bayesian Interchange Format. pgmpy parses it.

BIF has no way to quote a word. So a name or label such as `<140` is written with a plain spelling,
and a `property` of its variable, which other programs skip, keeps the true one.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import Any

from cstree_alg.errors import InputError, LimitError, listing
from cstree_alg.files import PathLike, read_bytes
from cstree_alg.io.exchange.parts import (
    assemble,
    float_vectors,
    note,
    note_context_specific,
    optional,
    parsing,
    split_cstree,
    stages_in_order,
)
from cstree_alg.io.text import decoded
from cstree_alg.model.dags import from_dag
from cstree_alg.model.staging import Staging
from cstree_alg.model.variables import Outcome, Variable, as_variables, label_text, quoted
from cstree_alg.numeric.distribution import Distribution
from cstree_alg.numeric.layout import MAX_PARAMETERS, Stage

_KEYWORDS = "network|variable|probability|property|type|discrete|table|default"
_LIKE_A_ROW = r"(table|default)(?=[\deE])"
"""pgmpy takes the name `table1` for the start of a row of numbers."""
_NAME = re.compile(rf"(?!({_KEYWORDS})$|.*{_LIKE_A_ROW})[A-Za-z_]\w*", re.ASCII)
_LABEL = re.compile(rf"{_NAME.pattern}|\d+", re.ASCII)
_PROPERTY = "cstree_alg = x"
"""What precedes the hexadecimal JSON of a variable's true name and labels."""


def _spellings(words: Sequence[Outcome], plain: re.Pattern[str], prefix: str) -> list[str]:
    """Distinct plain words, which are the given ones where those will do."""
    texts = list(map(label_text, words))
    numbered = [re.sub(r"\W", "_", f"{prefix}{i}_{t}", flags=re.ASCII) for i, t in enumerate(texts)]
    numbered = [re.sub(_LIKE_A_ROW, r"\1_", word) for word in numbered]
    kept = [t if plain.fullmatch(t) else other for t, other in zip(texts, numbered, strict=True)]
    return kept if len({word.lower() for word in kept}) == len(kept) else numbered


def _declaration(variable: Variable, name: str, labels: list[str]) -> Iterator[str]:
    yield f"variable {name} {{"
    yield f"  type discrete [ {variable.card} ] {{ {', '.join(labels)} }};"
    if (true := [variable.name, *variable.outcomes]) != [name, *labels]:
        yield f"  property {_PROPERTY}{json.dumps(true).encode().hex()};"
    yield "}"


def _table(staging: Staging, vectors: list[list[float]], labels: list[list[str]]) -> Iterator[str]:
    place = {parent: i for i, parent in enumerate(staging.parents)}
    faces = ([(place[i], x) for i, x in face] for face in staging.faces)
    numbers = Staging([staging.cards[i] for i in place], faces).stage_vector
    rows = [", ".join(map(repr, vector)) for vector in vectors]
    for node, number in zip(product(*(labels[i] for i in place)), numbers, strict=True):
        yield f"  ({', '.join(node)}) {rows[number]};" if node else f"  table {rows[number]};"


def write(value: object) -> bytes:
    """The same distribution on the least DAG that contains the tree, in causal order."""
    tree, distribution = split_cstree(value)
    if distribution is None:
        raise InputError("BIF needs probabilities; fit the model first, or write a .graphml file.")
    families = ([k, *staging.parents] for k, staging in enumerate(tree.stagings))
    if sum(prod(tree.cards[i] for i in family) for family in families) > MAX_PARAMETERS:
        raise LimitError(f"As a network, this model has over {MAX_PARAMETERS:,} probabilities.")
    note_context_specific(tree)
    vectors, names = float_vectors(distribution), _spellings(tree.names, _NAME, "v")
    labels = [_spellings(variable.outcomes, _LABEL, "s") for variable in tree.variables]
    lines, respelled = ["network cstree {", "}"], []
    for variable, name, own in zip(tree.variables, names, labels, strict=True):
        lines += _declaration(variable, name, own)
        if [variable.name, *map(label_text, variable.outcomes)] != [name, *own]:
            respelled.append(quoted(variable.name))
    for k, staging in enumerate(tree.stagings):
        parents = ", ".join(names[i] for i in staging.parents)
        lines.append(f"probability ( {names[k]}{' | ' * bool(parents)}{parents} ) {{")
        lines += [*_table(staging, vectors[tree.names[k]], labels), "}"]
    if respelled:
        note(
            f"BIF cannot spell the name or the labels of {listing(respelled)}. Other programs "
            "will see plain spellings, and importing the file here restores the true ones."
        )
    return "\n".join([*lines, ""]).encode()


@cache
def _reader() -> Any:
    """pgmpy's reader, with its grammars built once: that takes longer than most files do."""
    base = optional("pgmpy.readwrite").BIFReader
    grammars = ("get_variable_grammar", "get_probability_grammar")
    built = {name: getattr(base, name)(None) for name in grammars}
    return type("Reader", (base,), {name: lambda _, x=x: x for name, x in built.items()})


def _variable(reader: Any, name: str) -> Variable:
    labels = reader.variable_states[name]
    for text in reader.variable_properties[name]:
        if text.startswith(_PROPERTY):
            true_name, *true = json.loads(bytes.fromhex(text.removeprefix(_PROPERTY)))
            if labels == _spellings(true, _LABEL, "s"):  # else the labels have been edited since
                return Variable(true_name, true)
    return Variable(name, labels)


def read(path: PathLike) -> Distribution:
    """The tree of the network's DAG, with its probabilities."""
    import networkx as nx

    text = "".join(f"{line.rstrip()}\n" for line in decoded(read_bytes(path)).splitlines())
    if re.search(r"[{;]\s*default\s+[\d.]", text):
        raise InputError("`default` rows are not supported; give each row of the table.")
    if not re.search(r"\bvariable\s", text):
        raise InputError("This is not a Bayesian network in BIF: it declares no variable.")
    parser = _reader()
    with parsing("a Bayesian network in BIF"):
        reader = parser(string=text, include_properties=True)
        listed = as_variables([_variable(reader, name) for name in reader.variable_names])
    variables = dict(zip(reader.variable_names, listed, strict=True))
    graph, tables = nx.DiGraph(), {}
    if len(re.findall(r"\bprobability\s*\(", reader.network)) != len(variables):
        raise InputError("A network needs exactly one probability block for each variable.")
    for name, variable in variables.items():
        with parsing(f"a network with a whole table for {quoted(name)}"):
            parents = [variables[parent] for parent in reader.variable_parents[name]]
            shape = [variable.card, *(parent.card for parent in parents)]
            tables[variable.name] = parents, reader.variable_cpds[name].reshape(shape)
        if len(set(parents)) < len(parents):
            raise InputError(f"The table of {quoted(name)} lists a parent twice.")
        graph.add_node(variable.name)
        graph.add_edges_from((parent.name, variable.name) for parent in parents)

    def column(stage: Stage) -> list[float]:
        parents, table = tables[stage.variable]
        node = (p.index(stage.context.get(p.name, p.outcomes[0])) for p in parents)
        return table[:, *node].tolist()

    tree = from_dag(graph, listed)
    return assemble(tree, map(column, stages_in_order(tree)))
