"""Running a generator of states: to its end, or to a cap."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from mlalgos.exceptions import ConvergenceWarning, warn

State = TypeVar("State")


def last(states: Iterable[State]) -> State:
    """Run to the end, and keep only the final state."""
    return deque(states, maxlen=1)[0]


def warn_of_cap(model: Any, unit: str) -> None:
    """Say that ``model`` used all its ``max_iter`` steps, which it calls ``unit``."""
    cap = f"max_iter={model.max_iter} {unit}"
    warn(f"{type(model).__name__} has not converged in {cap}. Raise max_iter.", ConvergenceWarning)


def capped(states: Iterable[State], model: Any, unit: str) -> Iterator[tuple[int, State]]:
    """Number the states from 0, up to the model's ``max_iter``. If more would follow, warn."""
    for step, state in enumerate(states):
        if step > model.max_iter:
            warn_of_cap(model, unit)
            return
        yield step, state
