"""Reading files with clear errors, and writing them so that nothing is ever half written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cstree_alg.errors import InputError, LimitError

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike, *, limit: int | None = None) -> bytes:
    """The contents of a file of at most `limit` bytes, or an error that says what is wrong."""
    try:
        with open(path, "rb") as stream:
            if limit is None:
                return stream.read()
            if os.fstat(stream.fileno()).st_size <= limit:  # a pipe's size is 0, so check again
                contents = stream.read(limit + 1)
                if len(contents) <= limit:
                    return contents
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    raise LimitError(f"{path} is larger than the limit of {limit >> 20:,} MiB.")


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


def make_folder(path: PathLike) -> Path:
    """Create a folder if it is not there."""
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from None
    return Path(path)


def check_writable(path: PathLike | None, *inputs: PathLike | None) -> None:
    """Refuse, before any long work, a file that could not be written, or would replace an input."""
    if path is None:
        return
    target = Path(os.path.realpath(path))
    files = (own for own in inputs if own is not None and Path(own).is_file())
    if target.is_file() and any(map(target.samefile, files)):
        raise InputError(f"Cannot write {path}: it is an input, and would be lost; choose another.")
    if target.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not (target.exists() or (target.parent.is_dir() and os.access(target.parent, os.W_OK))):
        raise InputError(f"Cannot write {path}: {target.parent} is not a writable folder.")
