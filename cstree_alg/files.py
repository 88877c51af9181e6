"""Reading files with clear errors, and writing them so that nothing is ever half written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cstree_alg.errors import InputError

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    """The contents of a file, or an `InputError` that says why they cannot be had."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def atomic_file(path: PathLike) -> Iterator[IO[bytes]]:
    """A binary stream whose contents replace `path` only if the block finishes."""
    try:
        if Path(path).is_char_device() or Path(path).is_fifo():  # these cannot be replaced
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.parent / f".{os.urandom(8).hex()}.draft"
        try:
            with open(draft, "xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def write_file(path: PathLike, contents: str | bytes) -> None:
    """Write a whole file atomically. Text is written as UTF-8."""
    with atomic_file(path) as stream:
        stream.write(contents.encode() if isinstance(contents, str) else contents)
