"""A progress line for long runs."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

SECONDS_BETWEEN_UPDATES = 0.2


def with_progress(items: Iterable[Item], describe: Callable[[Item], str] = str) -> Iterator[Item]:
    """Pass ``items`` on, while one line of output shows the latest of them and the time taken."""
    started, shown, width = time.monotonic(), -math.inf, 0

    def show(item: Item, end: str) -> None:
        nonlocal shown, width
        shown = time.monotonic()
        line = f"{describe(item)} ({shown - started:.1f} s)"
        width = max(width, len(line))  # A shorter line must cover the one before it.
        print(f"\r{line:{width}}", end=end, flush=True)

    try:
        for item in items:
            if time.monotonic() - shown > SECONDS_BETWEEN_UPDATES:
                show(item, end="")
            yield item
    finally:
        if width:
            show(item, end="\n")
