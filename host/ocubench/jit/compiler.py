"""Numba's `njit`, with a disk cache whose failure costs time and nothing else."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core import serialize
from numba.core.caching import CompileResultCacheImpl, FunctionCache


class _ChecksummedEntries(CompileResultCacheImpl):
    """Damaged machine code can still unpickle, and would then crash or compute a wrong result."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        payload = serialize.dumps(super().reduce(compiled))
        return zlib.crc32(payload), payload

    def rebuild(self, context: Any, entry: tuple[int, bytes]) -> Any:
        checksum, payload = entry
        if zlib.crc32(payload) != checksum:
            raise ValueError("The cache entry is damaged.")
        return super().rebuild(context, pickle.loads(payload))


class _TolerantCache(FunctionCache):
    _impl_class = _ChecksummedEntries

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # A damaged pickle can raise almost anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # The disk is full, or a damaged index could not be replaced.
            super().save_overload(signature, compiled)


def cached_dispatcher(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    dispatcher = njit(nogil=True, **options)(function)
    with suppress(RuntimeError):  # Numba found no folder that it may write.
        dispatcher._cache = _TolerantCache(function)
    return dispatcher
