"""Hot loops, compiled by Numba on first use and cached on disk."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast
from zlib import crc32

P = ParamSpec("P")
R = TypeVar("R")

Table = Any  # a structured array, or one of its records; kernels index both by field

_interpreted = ContextVar("interpreted", default=False)
_helpers: list[Callable[..., Any]] = []
# Counting references to the arrays passed in would take half the time of a battle.
_HELPER_OPTIONS = {"boundscheck": True, "forceinline": True, "_nrt": False, "error_model": "numpy"}


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` when it is first called, so that importing its module does not load Numba."""

    @cache
    def compiled() -> Callable[P, R]:
        import numba.extending

        while _helpers:
            numba.extending.register_jitable(**_HELPER_OPTIONS)(_helpers.pop())
        # Numba renews its cache only when the kernel's own file changes, and names it after the kernel.
        beside = sorted(Path(function.__code__.co_filename).parent.glob("*.py"))
        function.__qualname__ += f"_{crc32(b''.join(map(Path.read_bytes, beside))):x}"
        jitted = numba.njit(nogil=True, boundscheck=True)(function)
        with suppress(RuntimeError):  # there is nowhere to write, as in a locked-down container
            jitted.enable_caching()
        return cast(Callable[P, R], jitted)

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        return (function if _interpreted.get() else compiled())(*args, **kwargs)

    return run


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call `function`. It cannot make arrays.

    Keep it in their folder: the cache is renewed only when that changes.
    """
    _helpers.append(function)
    return function


@contextmanager
def interpreted(wanted: bool = True) -> Iterator[None]:
    """Run kernels as plain Python: for a single replay, that is quicker than loading Numba."""
    token = _interpreted.set(wanted)
    try:
        yield
    finally:
        _interpreted.reset(token)
