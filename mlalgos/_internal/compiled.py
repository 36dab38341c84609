"""Loops at the speed of C: Numba compiles them where it is installed, and Python runs them if not.

This is the only module that imports Numba.
"""

import functools
import hashlib
import inspect
import types
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any, TypeVar, overload

import numpy as np

from mlalgos._internal.validation import Array

Function = TypeVar("Function", bound=Callable[..., Any])

# These let a sum be taken several terms at a time. Numba's other liberties ignore NaN and infinity.
REORDERING = {"reassoc", "contract", "arcp", "nsz"}


class Loop:
    """A function that is compiled at its first call, since importing Numba is slow."""

    def __init__(self, function: Any, fastmath: bool, allocates: bool) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.options: dict[str, Any] = {
            "nogil": True,
            "error_model": "numpy",  # 0 / 0 is NaN, not an error.
            "forceinline": not allocates,
            "fastmath": fastmath and REORDERING,
            "_nrt": allocates,  # Whether to count the references to arrays.
        }

    @functools.cached_property
    def dispatcher(self) -> Any:
        import numba

        # Numba's cache would miss an edit to a callee in another file. It files code by name, so
        # the name of this copy holds a fingerprint of all that the code depends on.
        plain = self.function
        copy = types.FunctionType(plain.__code__, plain.__globals__, argdefs=plain.__defaults__)
        fingerprint = hashlib.sha256("".join(self.ingredients()).encode()).hexdigest()
        copy.__qualname__ = f"{plain.__name__}_{fingerprint[:12]}"
        try:
            return numba.njit(copy, cache=True, **self.options)
        except RuntimeError:  # No folder can be written to, so each process compiles afresh.
            return numba.njit(copy, **self.options)

    def ingredients(self) -> Iterator[str]:
        """The source of the function, of the constants that it uses, and of its callees."""
        yield self.source
        for name in self.function.__code__.co_names:
            used = self.function.__globals__.get(name)
            if isinstance(used, Loop) and used is not self:
                yield from used.ingredients()
            elif isinstance(used, int | float | tuple) or hasattr(used, "_fields"):
                yield repr(getattr(used, "_fields", used))

    @functools.cached_property
    def source(self) -> str:
        return inspect.getsource(self.function)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when one compiled function calls another."""
        return self.dispatcher._numba_type_

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        try:
            return self.dispatcher(*arguments, **named)
        except SystemError as error:  # Ctrl-C comes out like this if it meets a returning result.
            cause: BaseException = error
            while isinstance(cause, SystemError) and cause.__cause__:
                cause = cause.__cause__
            raise cause from None

    def __get__(self, instance: Any, owner: type | None = None) -> "Loop":
        return self  # Having this method makes help() and Sphinx treat a Loop as a function.

    def __reduce__(self) -> str:
        return self.function.__qualname__


@overload
def compiled(function: Function, /) -> Function: ...
@overload
def compiled(*, fastmath: bool = ..., allocates: bool = ...) -> Callable[[Function], Function]: ...
def compiled(function: Any = None, /, *, fastmath: bool = False, allocates: bool = True) -> Any:
    """Have Numba turn a function into machine code. Without Numba, leave it as it is.

    ``fastmath`` lets sums be reordered, which changes their rounding and nothing else.
    ``allocates=False`` promises that the function makes no array or list, and returns none. Numba
    then merges it into its callers and stops counting who holds each array, which in a short
    function costs more than the work.
    """
    if function is None:
        return functools.partial(compiled, fastmath=fastmath, allocates=allocates)
    return Loop(function, fastmath, allocates) if has_numba() else function


@functools.cache
def has_numba() -> bool:
    return find_spec("numba") is not None


def contiguous(array: Array) -> Array:
    """``array`` stored row by row and writable, since each other layout is compiled separately."""
    return array if array.flags.carray else np.array(array, order="C")


def as_plain_floats(array: Array) -> Array:
    """``array`` in the one form for which the loops are compiled."""
    return contiguous(np.asarray(array, float))
