"""Running compiled work on several cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from typing import Annotated, TypeVar

from mlalgos._internal.compiled import has_numba
from mlalgos._internal.parameters import Count, number

Item = TypeVar("Item")
Result = TypeVar("Result")
Jobs = Count | Annotated[int, number("-1", lambda x: x == -1, Integral)] | None


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item], n_jobs: Jobs) -> list:
    """``function`` of each item, in order, on ``n_jobs`` threads: -1 is one for each core."""
    threads = min((os.cpu_count() if n_jobs == -1 else n_jobs) or 1, len(items))
    if threads <= 1 or not has_numba():  # Python runs one thread at a time, and a browser has one.
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C need not wait.
