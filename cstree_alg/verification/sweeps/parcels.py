"""A user's function as it is now, with all that it refers to: to send to workers, or to compare.

Pickle names an importable function and leaves it at that. A worker would then run what is on disk,
and a resumed sweep would miss a changed value. So the user's own modules are packed whole.
"""

import inspect
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, lru_cache, partial
from io import BytesIO
from pathlib import Path
from typing import Any

import cloudpickle

from cstree_alg.errors import InputError
from cstree_alg.verification.sweeps.checkpoints import digest

FILE_MODULE = "conjectures"
"""The name under which a file of conjectures is run."""

_CachedFunction = type(lru_cache(abs))


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


class _Packer(cloudpickle.Pickler):
    own: frozenset[str]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CachedFunction) and value.__module__ in self.own:
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


class _Describer(_Packer):
    """Gives the same bytes in every process, which sets and classes otherwise do not."""

    @cached_property
    def _classes(self) -> set[type]:
        return set()

    def persistent_id(self, value: Any) -> object:
        if type(value) in (set, frozenset):
            return sorted(_dumps(type(self), member, self.own) for member in value)
        if not isinstance(value, type) or value.__module__ not in self.own:
            return None
        if value in self._classes:
            return value.__qualname__
        self._classes.add(value)
        members = {k: v for k, v in vars(value).items() if k not in ("_abc_impl", "__slotnames__")}
        return value.__qualname__, value.__bases__, members


def _dumps(kind: type[_Packer], value: object, own: frozenset[str]) -> bytes:
    packer = kind(stream := BytesIO())
    packer.own = own
    packer.dump(value)
    return stream.getvalue()


@lru_cache(maxsize=8)
def _opened(packed: bytes) -> Callable[..., object]:
    try:
        return pickle.loads(packed)
    except Exception as error:
        raise InputError(f"A worker cannot load the predicate: {error}") from None


class Parcel:
    """Holds a function, or in a worker the bytes that it came as."""

    def __init__(self, contents: Callable[..., object] | bytes) -> None:
        self._contents = contents

    @property
    def function(self) -> Callable[..., object]:
        """The function itself."""
        return _opened(self._contents) if isinstance(self._contents, bytes) else self._contents

    @cached_property
    def _source(self) -> Path:
        function = self.function.func if isinstance(self.function, partial) else self.function
        code = getattr(inspect.unwrap(function), "__code__", None)
        return Path(getattr(code, "co_filename", ""))

    def _pickled(self, kind: type[_Packer]) -> bytes:
        """The user's modules are those beside the function's file, or else in this folder."""
        folder = self._source.resolve().parent if self._source.is_file() else Path.cwd()
        modules = {
            module
            for module in list(sys.modules.values())
            if inspect.ismodule(module)
            and Path(vars(module).get("__file__") or "/").parent == folder
            and not module.__name__.startswith("cstree_alg.")
        }
        own = frozenset({"__main__", FILE_MODULE, *(module.__name__ for module in modules)})
        try:
            with ExitStack() as stack:
                for module in modules:
                    cloudpickle.register_pickle_by_value(module)
                    stack.callback(cloudpickle.unregister_pickle_by_value, module)
                return _dumps(kind, self.function, own)
        except Exception as error:
            raise InputError(
                f"This predicate cannot be pickled, so it cannot be resumed or sent away: {error}"
            ) from None

    @cached_property
    def packed(self) -> bytes:
        """What a worker gets."""
        return self._contents if isinstance(self._contents, bytes) else self._pickled(_Packer)

    def fingerprint(self) -> str:
        """Covers the function's code, the values that it refers to, and the file that has it."""
        source = self._source.read_bytes() if self._source.is_file() else b""
        return digest(self._pickled(_Describer), source)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Parcel, (self.packed,)
