"""The one way in which this package compiles a kernel.

Import a module of kernels only where it is needed, since numba is slow to load. Keep a kernel's
callees in its own file: numba's cache does not notice edits to other files.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache wherever a folder is writable."""
    try:
        return cast(Function, numba.njit(function, cache=True, nogil=True))
    except RuntimeError:  # neither the package nor the user's cache folder is writable
        return cast(Function, numba.njit(function, nogil=True))
