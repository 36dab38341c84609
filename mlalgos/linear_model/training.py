"""How a model is trained by the loop of :mod:`mlalgos.optim`, be it linear or a network."""

import copy
from collections.abc import Iterator
from dataclasses import KW_ONLY
from typing import Any, ClassVar, Self

import numpy as np

from mlalgos._internal.loops import last
from mlalgos._internal.parameters import Count, NonNegative, Seed, Share, check_fields
from mlalgos._internal.validation import Array, ArrayLike, as_table
from mlalgos.base import Estimator, all_or_nothing, is_classifier
from mlalgos.losses import Loss
from mlalgos.model_selection import train_test_split
from mlalgos.optim import State, descend, early_stopping
from mlalgos.optim.stopping import record_cost


class Trainer(Estimator):
    """A model that learns by gradient descent. A subclass fills in the steps of ``_train``."""

    _: KW_ONLY
    tol: NonNegative | None = 1e-4
    early_stopping: bool = False
    validation_fraction: Share = 0.1
    n_iter_no_change: Count = 10
    random_state: Seed = None
    verbose: bool = False

    _loss: ClassVar[Loss]
    _read_table = staticmethod(as_table)

    def _read_targets(self, y: ArrayLike, rows: int) -> Array:
        """The targets of the loss."""
        raise NotImplementedError

    def _start(self, X: Array, y: Array) -> Array:
        """Set the model up for these training rows, and return the first parameters."""
        raise NotImplementedError

    def _prepare(self, X: Array, y: Array) -> tuple[Array, Array]:
        """The rows in the form that the objective takes."""
        raise NotImplementedError

    def _objective(self, theta: Array, X: Array, y: Array) -> tuple[float, Array]:
        """The cost of a batch, penalty included, and its gradient."""
        raise NotImplementedError

    def _outputs(self, theta: Array, X: Array) -> Array:
        """What the loss compares with the targets."""
        raise NotImplementedError

    def _settings(self, X: Array) -> dict[str, Any]:
        """The arguments of ``descend`` that the model chooses, with every "auto" settled."""
        raise NotImplementedError

    def _until_converged(self, states: Iterator[State], X: Array, y: Array) -> Iterator[State]:
        """Pass ``states`` on until ``tol`` is met."""
        raise NotImplementedError

    def _check(self, state: State, X: Array, y: Array) -> None:
        """Warn or raise if the training has ended badly."""
        raise NotImplementedError

    def _finish(self, state: State) -> Self:
        """Store the fitted attributes."""
        raise NotImplementedError

    def _cost_of_zeros(self, y: Array) -> float:
        """The cost of a model that has learned nothing."""
        return type(self)._loss(np.zeros_like(y), y)[0]

    def _descend(
        self, start: Array | State, X: Array, y: Array, batch_size: int, **settings: Any
    ) -> Iterator[State]:
        return descend(
            self._objective,
            start,
            data=(X, y),
            batch_size=batch_size if batch_size < len(X) else None,
            random_state=self._rng,
            verbose=self.verbose,
            **settings,
        )

    def _hold_out(self, X: Array, y: Array) -> list[Array]:
        """Split off the rows that early stopping watches. Each class keeps its share."""
        classes = None
        if is_classifier(self):  # y is 0 or 1, or has a column for each class.
            classes = y.ravel() if y.size == len(y) else y.argmax(axis=1)
        share = self.validation_fraction
        return train_test_split(X, y, test_size=share, random_state=self._rng, stratify=classes)

    def _train(self, X: ArrayLike, y: ArrayLike) -> Iterator[State]:
        """The states of a fresh fit. The last is the one to keep."""
        X = self._start_fit(X, self._read_table)
        y = self._read_targets(y, len(X))
        self._rng = np.random.default_rng(self.random_state)
        self._curve: list[float] = []
        self._held_curve: list[float] = []
        if self.early_stopping:
            X, X_held, y, y_held = self._hold_out(X, y)
        start = self._start(X, y)
        X, y = self._prepare(X, y)
        states = record_cost(self._descend(start, X, y, **self._settings(X)), self._curve)
        if self.tol is not None:
            states = self._until_converged(states, X, y)
        if self.early_stopping:
            X_held, y_held = self._prepare(X_held, y_held)

            def validation_cost(theta: Array) -> float:
                cost, _ = type(self)._loss(self._outputs(theta, X_held), y_held)
                self._held_curve.append(cost)
                return cost

            states = early_stopping(states, validation_cost, self.n_iter_no_change)
        for state in states:
            yield state
        self._check(state, X, y)

    def _rehearse(self, X: ArrayLike, y: ArrayLike) -> tuple[Self, Iterator[State]]:
        """A copy of the model, and the states of its training."""
        check_fields(self)
        draft = copy.copy(self)
        return draft, draft._train(X, y)

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train afresh on ``X``, shape (m, n), and ``y``, which has m rows."""
        return self._finish(last(self._train(X, y)))
