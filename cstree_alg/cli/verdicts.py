"""Verdicts as a table for people."""

from collections.abc import Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from cstree_alg.cli.output import print_json
from cstree_alg.verification.results import Verdict

_COLOURS = {"holds": "green", "refuted": "red", "undecided": "yellow"}


def _console() -> Console:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 120
    return console


def _print_block(console: Console, block: RenderableType) -> None:
    """Print without the spaces that fill each line up to the block's width."""
    with console.capture() as captured:
        console.print(block)
    print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")


def _table() -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("claim", no_wrap=True)
    return table


def print_catalogue(as_json: bool) -> None:
    """Each claim's id and statement."""
    from cstree_alg.verification.catalogue import catalogue

    claims = catalogue().values()
    if as_json:
        keys = ("id", "statement", "unit", "basis")
        print_json({"claims": [{key: getattr(c, key) for key in keys} for c in claims]})
        return
    table = _table()
    table.add_column("statement")
    for claim in claims:
        table.add_row(claim.id, claim.statement)
    _print_block(_console(), table)


def print_verdicts(verdicts: Sequence[Verdict]) -> None:
    """One row for each claim, then each refutation explained, then the totals."""
    console, table = _console(), _table()
    table.add_column("verdict", no_wrap=True)
    table.add_column("cases", justify="right", no_wrap=True)
    table.add_column("failures", justify="right", no_wrap=True)
    roomy = console.width >= 110
    if roomy:
        table.add_column("statement")
    for v in verdicts:
        row = [v.id, Text(v.verdict, _COLOURS[v.verdict]), f"{v.cases:,}", f"{v.failures:,}"]
        table.add_row(*row, *[v.statement] * roomy)  # type: ignore[arg-type]
    _print_block(console, table)
    for verdict in verdicts:
        if verdict.failures:
            _print_refutation(console, verdict)
    notes: dict[str, list[str]] = {}
    for verdict in verdicts:
        if verdict.note:
            notes.setdefault(verdict.note, []).append(verdict.id)
    for note, ids in notes.items():
        console.print(f"\n{', '.join(ids)}: {note}")
    scopes = dict.fromkeys(scope for verdict in verdicts for scope in verdict.scopes)
    counts = [(sum(v.verdict == word for v in verdicts), word) for word in _COLOURS]
    console.print(f"\nChecked, in every causal order: {'; '.join(scopes)}.")
    console.print(", ".join(f"{word}: {n}" for n, word in counts).capitalize() + ".")
    if surprises := [verdict.id for verdict in verdicts if verdict.contradicts_record]:
        console.print(f"These contradict the record: {', '.join(surprises)}.", style="bold red")


def _print_refutation(console: Console, verdict: Verdict) -> None:
    source = ", as stated in this version of the source" if verdict.certificate else ""
    console.print(f"\n{verdict.id} is refuted{source}.", style="bold")
    often = "; ".join(
        f"{tally.failures:,} of {tally.cases:,} on {scope}"
        for scope, tally in verdict.scopes.items()
        if tally.failures
    )
    lines = [f"Claim: {verdict.statement}"] * bool(verdict.statement)
    lines.append(f"Failures (a case is one {verdict.unit}): {often}.")
    if verdict.tally.smallest:
        lines += ["Smallest counterexample:", *map(str, verdict.tally.smallest)]
    lines += [verdict.explanation] * bool(verdict.explanation)
    _print_block(console, Padding("\n".join(lines), (0, 0, 0, 2), expand=False))
