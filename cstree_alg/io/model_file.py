"""The versioned JSON file in which models are stored."""

import codecs
from typing import Any, Literal

import msgspec

from cstree_alg.errors import InputError
from cstree_alg.files import PathLike, read_bytes, write_file
from cstree_alg.model.cstree import CStree, StagesLike
from cstree_alg.model.interventional import InterventionalCStree
from cstree_alg.model.measures import Model
from cstree_alg.model.staged_tree import StagedTree
from cstree_alg.model.variables import Outcome, Variable

Stages = dict[str, list[dict[str, Outcome]]]


class VariableEntry(msgspec.Struct, forbid_unknown_fields=True):
    """A variable and its outcomes, which keep their type and order."""

    name: str
    outcomes: list[Outcome]


class EdgeEntry(msgspec.Struct, forbid_unknown_fields=True):
    """The label of the edge that enters the node at the end of a path of outcomes."""

    path: list[Outcome]
    label: str


class ModelFile(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A CStree (variables, stages, targets) or a general staged tree (variables, edges)."""

    format: Literal["cstree-alg/1"]
    variables: list[VariableEntry] = []
    stages: Stages = {}
    targets: dict[str, Stages] = {}
    edges: list[EdgeEntry] = []


def model_schema() -> dict[str, Any]:
    """The JSON Schema of a model file."""
    return msgspec.json.schema(ModelFile)


def _stages(stages: StagesLike) -> Stages:
    return {name: [dict(context) for context in contexts] for name, contexts in stages.items()}


def to_document(model: Model) -> dict[str, Any]:
    """A model as the plain dictionaries and lists of its file."""
    variables = [VariableEntry(v.name, list(v.outcomes)) for v in model.variables]
    file = ModelFile("cstree-alg/1", variables)
    if isinstance(model, StagedTree):
        file.edges = [EdgeEntry(list(node), label) for node, label in model.labels.items()]
    elif isinstance(model, InterventionalCStree):
        file.stages = _stages(model.tree.stages)
        file.targets = {name: _stages(stages) for name, stages in model.targets.items()}
    else:
        file.stages = _stages(model.stages)
    return msgspec.to_builtins(file)


def from_document(document: object) -> Model:
    """The inverse of `to_document`."""
    try:
        file = msgspec.convert(document, ModelFile)
    except msgspec.ValidationError as error:
        raise InputError(f"Not a cstree-alg/1 model: {error}.") from None
    variables = [Variable(entry.name, entry.outcomes) for entry in file.variables]
    if file.edges:
        if file.stages or file.targets:
            raise InputError("A model has either edges, or stages and targets, but not both.")
        labels = {tuple(edge.path): edge.label for edge in file.edges}
        if len(labels) < len(file.edges):
            raise InputError("Two edges have the same path.")
        return StagedTree(labels, variables)
    tree = CStree(variables, file.stages)
    return InterventionalCStree(tree, file.targets) if file.targets else tree


def load(path: PathLike) -> Model:
    """Read a model file."""
    raw = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    try:
        return from_document(msgspec.json.decode(raw))
    except (msgspec.DecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def load_structure(path: PathLike) -> Model:
    """Read a model file, leaving out any parameters."""
    return load(path)


def save(model: Model, path: PathLike) -> None:
    """Write a model file atomically."""
    write_file(path, msgspec.json.format(msgspec.json.encode(to_document(model))) + b"\n")
