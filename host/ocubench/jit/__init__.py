"""Functions that Numba compiles on their first call, so that a command which only reads results never loads it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(eq=False)
class Kernel:
    function: Callable[..., Any]
    options: dict[str, Any]

    @cached_property
    def dispatcher(self) -> Any:
        from ocubench.jit.compiler import cached_dispatcher

        return cached_dispatcher(self.function, self.options)

    @property
    def _numba_type_(self) -> Any:
        """Numba reads this when one kernel calls another."""
        return self.dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)


def cached_njit(**options: Any) -> Callable[[Function], Function]:
    """`njit(cache=True, nogil=True, **options)`. It compiles again where the cache is damaged or cannot be written."""

    def decorate(function: Function) -> Function:
        return cast(Function, Kernel(function, options))

    return decorate
