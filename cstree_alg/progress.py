"""How long computations report their progress."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the amount of work done and the total amount."""


def no_progress(done: int, total: int) -> None:
    """The default `Progress`, which shows nothing."""
