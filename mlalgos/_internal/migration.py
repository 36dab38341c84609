"""Loading what earlier releases pickled. All knowledge of their classes and attributes is here."""

import pkgutil
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from mlalgos._internal.validation import Array

# A class that a pickle may name, and what is loaded in its place.
RETIRED = {
    "mlalgos.distances:Points": "types:SimpleNamespace",
    "mlalgos.moments:Units": "mlalgos._internal.moments:Units",
    "mlalgos.optim.optimizers:StretchedNesterov": "mlalgos.optim:Nesterov",
    "mlalgos.tree.structure:Grove": "types:SimpleNamespace",
}


def retired_classes(module: str) -> Callable[[str], Any]:
    """A ``__getattr__`` for a module, through which pickle finds the classes that it has lost."""

    def find(name: str) -> Any:
        if f"{module}:{name}" not in RETIRED:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return pkgutil.resolve_name(RETIRED[f"{module}:{name}"])

    return find


def stand_in_for_retired_modules() -> None:
    module = sys.modules.setdefault("mlalgos.moments", ModuleType("mlalgos.moments"))
    vars(module).update(__file__=__file__, __getattr__=retired_classes(module.__name__))


class FirstReleaseSearch:
    """The neighbours that 0.1.0 found. Its rounding, which settles near ties, was different."""

    def __init__(self, X: Array) -> None:
        self.X = X

    def nearest(self, U: Array, k: int) -> tuple[Array, Array]:
        from mlalgos.distances import in_blocks, measure  # That module imports this one.

        squares, rows = np.empty((len(U), k)), np.empty((len(U), k), np.intp)
        for block, estimates in in_blocks(U, self.X):
            reach = 1.000001 * np.partition(estimates, k - 1)[:, k - 1 : k]
            query, row, square = measure(U[block], self.X, estimates <= reach)
            firsts = np.searchsorted(query, np.arange(len(reach)))
            best = np.lexsort([square, query])[firsts[:, None] + np.arange(k)]
            squares[block], rows[block] = square[best], row[best]
        return squares, rows


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """An estimator's attributes, in the form that this release keeps them."""
    state = {name: kept for name, kept in state.items() if name not in ("_grove", "_groves")}
    if (points := state.pop("_points", None)) and "_k" in state:  # Neighbours. An SVC needs none.
        state["_search"] = FirstReleaseSearch(points.rows)
    if "_state" in state and state["_rule"].__name__ == "Nesterov":
        memory = state["_state"].memory
        if len(memory) == 3:  # StretchedNesterov's: Nesterov's own, a stretch and a gradient.
            state["_state"] = state["_state"]._replace(memory=memory[0])
    if "_refuses_unknown" in state:  # A one-hot encoder, which pooled no rare categories.
        state["_on_unknown"] = "error" if state.pop("_refuses_unknown") else "ignore"
        state["_rare"] = [set() for _ in state["categories_"]]
        state["infrequent_categories_"] = [None for _ in state["categories_"]]
    return state
