"""DAGs as GraphML, through networkx. A node's `outcomes` attribute is a JSON list."""

import io
import json
import re

import networkx as nx

from cstree_alg.errors import InputError, listing
from cstree_alg.files import PathLike, read_bytes
from cstree_alg.io.exchange.parts import note, note_context_specific, parsing, split_cstree
from cstree_alg.model.cstree import CStree
from cstree_alg.model.dags import from_dag
from cstree_alg.model.variables import quoted

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read(path: PathLike) -> CStree:
    """The tree of the DAG. Nodes are named by their `name` attribute, or else by their id."""
    with parsing("a GraphML graph with JSON lists as outcomes"):
        graph = nx.read_graphml(io.BytesIO(read_bytes(path)))
        for node, text in nx.get_node_attributes(graph, "outcomes").items():
            graph.nodes[node]["outcomes"] = json.loads(text)
    names = {node: str(data.get("name", node)) for node, data in graph.nodes(data=True)}
    if len(set(names.values())) < len(names):
        raise InputError("Two nodes have the same name.")
    tree = from_dag(nx.relabel_nodes(graph, names))
    if bare := [names[node] for node, data in graph.nodes(data=True) if "outcomes" not in data]:
        note(f"The graph lists no outcomes for {listing(map(quoted, bare))}, so they are 0 and 1.")
    return tree


def write(value: object) -> bytes:
    """The least DAG, in the tree's order, whose model contains the tree's."""
    tree, distribution = split_cstree(value)
    graph = nx.DiGraph()
    for variable, staging in zip(tree.variables, tree.stagings, strict=True):
        if _NOT_XML.search(variable.name):
            raise InputError(f"XML cannot hold the name {variable.name!r}; rename the variable.")
        graph.add_node(variable.name, outcomes=json.dumps(variable.outcomes))
        graph.add_edges_from((tree.names[i], variable.name) for i in staging.parents)
    note_context_specific(tree)
    if distribution is not None:
        note("GraphML holds no probabilities, so they are left out; BIF keeps them.")
    stream = io.BytesIO()
    nx.write_graphml_xml(graph, stream)
    return stream.getvalue()
