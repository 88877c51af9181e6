"""Section 4's definitions, read literally on nodes, joint tables and networkx graphs."""

import random
from collections import Counter
from fractions import Fraction
from itertools import chain, combinations, product
from math import prod

import networkx as nx

import cstree_alg as ca

SMALL = ca.CStree({"X1": 2, "X2": 2, "X3": 2}, {"X3": [{"X1": 0}]})


def subsets(items):
    items = list(items)
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def outcomes(variables):
    names = [v.name for v in variables]
    sides = (v.outcomes for v in variables)
    return [ca.Context(zip(names, labels, strict=True)) for labels in product(*sides)]


def nodes(tree, name):
    return outcomes(tree.variables[: tree.position(name)])


def every_target(tree):
    stages = [(name, stage) for name in tree.names for stage in tree.stages_of(name)]
    for chosen in subsets(stages):
        yield {name: [s for n, s in chosen if n == name] for name, _ in chosen}


def targeted_nodes(tree, target):
    return {
        (name, node)
        for name, stages in target.items()
        for node in nodes(tree, name)
        if any(stage.is_subcontext_of(node) for stage in stages)
    }


def is_complete(tree, target):
    contexts, targeted = ca.minimal_contexts(tree), targeted_nodes(tree, target)
    for name, node in targeted:
        around = [context for context in contexts if context.is_subcontext_of(node)]
        others = [y for y in nodes(tree, name) if any(c.is_subcontext_of(y) for c in around)]
        if not around or any((name, y) not in targeted for y in others):
            return False
    return True


def pattern(graph):
    """The skeleton and the v-structures."""
    skeleton = frozenset(map(frozenset, graph.edges))
    return skeleton, frozenset(
        (frozenset(pair), k)
        for k in graph
        for pair in combinations(graph.predecessors(k), 2)
        if frozenset(pair) not in skeleton
    )


def outcome_patterns(model):
    return {x: pattern(ca.stage_graph(model, x)) for x in outcomes(model.variables)}


def generic_joints(model, seed=0):
    """By regime, the joint table of one point of the model, from the numeric core."""
    rng, items = random.Random(seed), []
    for stage, vector in ca.random_distribution(model, rng=0).items():
        weights = [rng.randrange(1, 10**9) for _ in vector]
        items.append((stage, [Fraction(weight, sum(weights)) for weight in weights]))
    distribution = ca.Distribution.from_items(model, items)
    return {regime: ca.joint(distribution, regime=regime) for regime in model.regimes}


def conditionals(names, joint, a, given, context=()):
    """f(a | given, context), by the outcomes of `given` and then of `a`."""
    both, totals = Counter(), Counter()
    for labels, probability in joint.items():
        x = dict(zip(names, labels, strict=True))
        if all(x[name] == label for name, label in dict(context).items()):
            key = tuple(x[name] for name in given)
            both[key, tuple(x[name] for name in a)] += probability
            totals[key] += probability
    return {(key, own): value / totals[key] for (key, own), value in both.items()}


def is_i_markov(model, joints):
    """Definition 4.2, over all sets A, B and S."""
    names, ws = model.tree.names, {r: model.regime_name(r) for r in model.regimes[1:]}
    for context, graph in ca.context_i_dags(model, contexts="minimal").items():
        free = [name for name in names if name not in context]
        for roles in product("ABS-", repeat=len(free)):
            a, b, s = ([n for n, r in zip(free, roles, strict=True) if r == x] for x in "ABS")
            if a and b and nx.is_d_separator(graph.subgraph(free), set(a), set(b), set(s)):
                for joint in joints.values():
                    wide, narrow = (conditionals(names, joint, a, g, context) for g in (s + b, s))
                    if any(p != narrow[key[: len(s)], own] for (key, own), p in wide.items()):
                        return False
            for regime, w in ws.items() if a and not b else ():
                if nx.is_d_separator(graph, set(a), {w}, {*s, *ws.values()} - {w}):
                    pair = (joints[regime], joints["observational"])
                    after, before = (conditionals(names, f, a, s, context) for f in pair)
                    if after != before:
                        return False
    return True


def florets(names, joint, order):
    """For each level of an order, each node's conditional distribution, as whole numbers."""
    levels = []
    for k, name in enumerate(order):
        level = {}
        for (node, own), p in conditionals(names, joint, [name], order[:k]).items():
            level.setdefault(node, set()).add((own, p.numerator, p.denominator))
        levels.append({node: frozenset(floret) for node, floret in level.items()})
    return levels


def smallest_model(order, cards, by_regime):
    """The least interventional CStree in an order through the `florets` of each regime.

    It is given by its dimension and its `description`, which is None if a stage is no context.
    """
    dimension, stages = 0, set()
    for k, name in enumerate(order):
        groups = {}
        for node in by_regime[0][k]:
            groups.setdefault(tuple(levels[k][node] for levels in by_regime), []).append(node)
        for values, group in groups.items():
            columns = dict(zip(order, map(set, zip(*group, strict=True)), strict=False))
            if len(group) != prod(cards[n] for n, seen in columns.items() if len(seen) > 1):
                return None, None
            context = frozenset((n, *seen) for n, seen in columns.items() if len(seen) == 1)
            changed = tuple(value != values[0] for value in values[1:])
            stages.add((name, context, changed))
            dimension += (cards[name] - 1) * (1 + sum(changed))
    return dimension, (tuple(order), frozenset(stages))


def description(model):
    """The order, and each stage with the targets that change it."""
    tree = model.tree
    return tree.names, frozenset(
        (
            tree.names[k],
            frozenset(tree.context(stage).items()),
            tuple((k, stage) in target for _, target in model.target_faces),
        )
        for k, staging in enumerate(tree.stagings)
        for stage in staging.stages
    )
