"""Slow, literal twins: the seven axioms on whole statements, and what the paper builds on them.

A statement is a tuple (A, B, S, context) of frozensets: three of names, and one of (name, outcome).
"""

from fractions import Fraction
from itertools import combinations, product
from math import prod

from cstree_alg.model.context import Context
from cstree_alg.model.statements import Statement, stage_statements


def subsets(items):
    items = list(items)
    return [frozenset(c) for size in range(len(items) + 1) for c in combinations(items, size)]


def as_tuple(statement):
    parts = statement.a, statement.b, statement.given, statement.context.items()
    return tuple(map(frozenset, parts))


def as_statement(relation):
    a, b, given, context = relation
    return Statement(sorted(a), sorted(b), given=sorted(given), context=dict(context))


def outcomes_of(variables):
    return {variable.name: variable.outcomes for variable in variables}


def assignments(names, outcomes):
    return [frozenset(x) for x in product(*([(n, x) for x in outcomes[n]] for n in names))]


def consequences(relation, known, outcomes):
    """Pairs (axiom, conclusion) with `relation` as the first premise and the others in `known`."""
    a, b, given, context = relation
    yield "symmetry", (b, a, given, context)
    for d in subsets(b)[1:-1]:
        yield "decomposition", (a, b - d, given, context)
        yield "weak union", (a, b - d, given | d, context)
    for d in subsets(given)[1:]:
        if (a, d, given - d, context) in known:
            yield "contraction", (a, b | d, given - d, context)
        if (a, d, (given - d) | b, context) in known:
            yield "intersection", (a, b | d, given - d, context)
        for fixed in assignments(d, outcomes):
            yield "specialization", (a, b, given - d, context | fixed)
    for fixed in subsets(context)[1:]:
        names, rest = frozenset(name for name, _ in fixed), context - fixed
        if all((a, b, given, rest | x) in known for x in assignments(names, outcomes)):
            yield "absorption", (a, b, given | names, rest)


def literal_closure_of(variables, statements):
    outcomes, known = outcomes_of(variables), set(map(as_tuple, statements))
    while new := {c for r in known for _, c in consequences(r, known, outcomes)} - known:
        known |= new
    return known


def literal_closure(tree):
    """J(T), as a set of tuples."""
    return literal_closure_of(tree.variables, stage_statements(tree))


def all_statements(variables):
    """Every tuple on these variables."""
    roles = ([*"ABS-", *((v.name, x) for x in v.outcomes)] for v in variables)
    for chosen in product(*roles):
        a, b, given = (
            frozenset(v.name for v, role in zip(variables, chosen, strict=True) if role == letter)
            for letter in "ABS"
        )
        if a and b:
            yield a, b, given, frozenset(role for role in chosen if isinstance(role, tuple))


def literal_minimal_contexts(known):
    return {
        Context(context)
        for a, b, given, context in known
        if not any(
            (a, b, given | {name for name, _ in fixed}, context - fixed) in known
            for fixed in subsets(context)[1:]
        )
    }


def literal_stagewise_contexts(tree):
    outcomes, found = outcomes_of(tree.variables), set()
    for j, k in combinations(range(len(tree.names)), 2):
        others = [name for name in tree.names[:k] if name != tree.names[j]]
        fixing = [stage for stage in tree.stages_of(tree.names[k]) if tree.names[j] in stage]
        good = {
            context
            for names in subsets(others)
            for context in assignments(names, outcomes)
            if not any(stage.agrees_with(dict(context)) for stage in fixing)
        }
        found |= {Context(c) for c in good if not any(other < c for other in good)}
    return found


def literal_context_edges(tree, context, known):
    free = [name for name in tree.names if name not in context]
    return [
        (i, j)
        for i, j in combinations(free, 2)
        if as_tuple(Statement([i], [j], given=set(free[: free.index(j)]) - {i}, context=context))
        not in known
    ]


def check_derivation(derivation, variables, assumptions, goal):
    """Assert that each step is assumed, or follows by its axiom from the steps it names."""
    outcomes, assumed = outcomes_of(variables), set(map(as_tuple, assumptions))
    lines = []
    for statement, rule, premises in derivation.steps:
        line, used = as_tuple(statement), [lines[number] for number in premises]
        if rule in ("stage", "given"):
            assert line in assumed and not used
        elif rule == "decomposition":  # its premise may have too many subsets to list
            assert [(line[0], used[0][1], *line[2:])] == used and line[1] < used[0][1]
        else:
            assert (rule, line) in consequences(used[0], set(used), outcomes), (rule, statement)
        lines.append(line)
    assert lines[-1] == as_tuple(goal)


def point_joint(tree, parameters):
    """The joint distribution at the `parameters` of a counterexample, by outcome."""
    joint = {}
    for outcome in product(*(variable.outcomes for variable in tree.variables)):
        x = dict(zip(tree.names, outcome, strict=True))
        factors = []
        for variable in tree.variables:
            stage = next(s for s in tree.stages_of(variable.name) if s.is_subcontext_of(x))
            vector = [Fraction(1, variable.card)] * variable.card
            for entry in parameters.get(variable.name, []):
                if Context(entry["context"]).is_subcontext_of(stage):
                    vector = list(map(Fraction, entry["probabilities"]))
            assert sum(vector) == 1 and min(vector) > 0
            factors.append(vector[variable.index(x[variable.name])])
        joint[frozenset(x.items())] = prod(factors)
    return joint


def is_true_of(statement, joint, variables):
    """Whether P(a, b, s, c) P(s, c) = P(a, s, c) P(b, s, c) throughout."""
    a, b, given, context = as_tuple(statement)
    outcomes = outcomes_of(variables)

    def p(event):
        return sum(value for outcome, value in joint.items() if event | context <= outcome)

    return all(
        p(x | y | s) * p(s) == p(x | s) * p(y | s)
        for x, y, s in product(*(assignments(names, outcomes) for names in (a, b, given)))
    )
