"""What commands print: JSON on stdout, and progress on stderr when that is a terminal."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from cstree_alg.progress import Progress, no_progress


def print_json(value: object) -> None:
    """One JSON value on one line. Integers of any size stay exact."""
    print(json.dumps(value, ensure_ascii=False, allow_nan=False))


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar with the time left, which vanishes when the work ends."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress
    from rich.console import Console
    from rich.markup import escape

    with progress.Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(escape(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
