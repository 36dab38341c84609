"""Running jobs on an executor, without waiting for ever on a Dask cluster whose workers die.

Dask runs a job that ends its worker's process four times before giving up on it. A local cluster
closes a worker for good if it is down 15 seconds after an earlier death, so it can lose them all,
and its scheduler then keeps the jobs waiting for new workers that never come.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

PATIENCE = 20  # The seconds for which a cluster that had workers may have none.
ADVICE = (
    "A fit or a scorer may be crashing its process, or running out of memory. Leave out such "
    "settings, and start a new cluster."
)


def map_on(executor: Any, job: Callable, items: Sequence) -> Iterator[Any]:
    """``job(item)`` for each item in order, run by ``executor``, or here if that is ``None``."""
    if hasattr(executor, "_client") and hasattr(executor, "_kwargs"):
        return map_on_dask(executor._client, job, items, executor._kwargs)
    return map(job, items) if executor is None else executor.map(job, items)


def map_on_dask(client: Any, job: Callable, items: Sequence, options: dict) -> Iterator[Any]:
    """Yield each result, but stop once Dask gives up on any job, or has lost all its workers."""
    deadline = time.monotonic() + PATIENCE if client.nthreads() else math.inf
    waiting = dict(enumerate(client.map(job, items, **options)))
    fetcher = ThreadPoolExecutor(1)  # It waits for a result, so that this thread can keep watch.
    try:
        for place in range(len(items)):
            fetched = fetcher.submit(waiting[place].result)
            while not wait([fetched], timeout=1).done or was_killed(waiting[place]):
                if killed := [items[at] for at, future in waiting.items() if was_killed(future)]:
                    raise RuntimeError(f"Dask's workers kept dying during {killed[0]}. {ADVICE}")
                if client.nthreads():
                    deadline = time.monotonic() + PATIENCE
                elif time.monotonic() > deadline:
                    raise RuntimeError(f"All Dask's workers died, with fits still to do. {ADVICE}")
            del waiting[place]  # Or Dask would work it out again if its worker died.
            yield fetched.result()
    finally:
        fetcher.shutdown(wait=False)
        client.cancel(list(waiting.values()))


def was_killed(future: Any) -> bool:
    return future.status == "error" and type(future.exception()).__name__ == "KilledWorker"
