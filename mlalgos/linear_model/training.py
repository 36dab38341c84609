"""How a linear model is trained by the loop of :mod:`mlalgos.optim`, whatever its loss."""

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from mlalgos import optim
from mlalgos._internal.loops import last
from mlalgos._internal.moments import Units, mean_squares
from mlalgos._internal.parameters import Count, NonNegative, Positive, Seed, Share, check_fields
from mlalgos._internal.validation import Array, ArrayLike
from mlalgos.base import Estimator, all_or_nothing, is_classifier
from mlalgos.exceptions import ConvergenceWarning, warn
from mlalgos.linear_model.linear import cost_and_gradient
from mlalgos.losses import Loss
from mlalgos.model_selection import train_test_split
from mlalgos.optim.descent import divergence_error

OPTIMIZERS: dict[str, type[optim.Optimizer]] = {
    "sgd": optim.SGD,
    "momentum": optim.Momentum,
    "nesterov": optim.Nesterov,
    "rmsprop": optim.RMSprop,
    "adam": optim.Adam,
}
DEFAULT_STEPS = 20_000
DEFAULT_DECAY = 0.002  # Over the default number of steps, the rate falls forty-fold.


def largest_curvature(X: Array, fit_intercept: bool = True) -> float:
    r"""The largest eigenvalue :math:`L` of the squared error's Hessian, :math:`A^\top A / m`.

    :math:`A` is ``X``, shape (m, n), with a column of ones for the bias. Batch descent converges
    if and only if its learning rate is below :math:`2 / L`.

    Examples
    --------
    >>> import numpy as np
    >>> largest_curvature(np.array([[-3.0], [3.0]]))
    9.0
    """
    A = np.column_stack([X, np.ones(len(X))]) if fit_intercept else X
    # AᵀA and AAᵀ have the same nonzero eigenvalues, so take the smaller matrix.
    gram = A.T @ A if len(A) >= A.shape[1] else A @ A.T
    return float(np.linalg.eigvalsh(gram)[-1] / len(A))


def hold_out(model: Any, X: Array, y: Array, seed: Seed) -> list[Array]:
    """Split off the rows that early stopping watches. Each class keeps its share of both parts."""
    classes = None
    if is_classifier(model):  # y is 0 or 1, or has a column for each class.
        classes = y.ravel() if y.size == len(y) else y.argmax(axis=1)
    share = model.validation_fraction
    return train_test_split(X, y, test_size=share, random_state=seed, stratify=classes)


class LinearState(NamedTuple):
    """A linear model in the middle of its training, in the units of the data."""

    #: The number of steps taken.
    step: int
    #: The number of passes through the data.
    epoch: float
    #: The weights.
    w: Array
    #: The bias.
    b: Array
    #: The cost, penalty included, on the batch that the next step uses.
    cost: float
    #: The length of that cost's gradient, in standardised units if ``standardize`` is on.
    gradient_norm: float
    #: The learning rate of the next step.
    learning_rate: float


class LinearDescent(Estimator):
    """The training of f = Xw + b by gradient descent, for any loss.

    The descent's parameters ``theta`` are the weights followed by the bias.
    """

    _: KW_ONLY
    alpha: NonNegative = 0.0
    fit_intercept: bool = True
    standardize: bool = True
    optimizer: Literal["auto", "sgd", "momentum", "nesterov", "rmsprop", "adam"] = "auto"
    learning_rate: Positive | Literal["auto"] = "auto"
    decay: NonNegative | Literal["auto"] = "auto"
    batch_size: Count | None = None
    max_norm: Positive | None = None
    max_iter: Count | None = None
    tol: NonNegative | None = 1e-8
    early_stopping: bool = False
    validation_fraction: Share = 0.1
    n_iter_no_change: Count = 5
    random_state: Seed = None
    verbose: bool = False

    _loss: ClassVar[Loss]
    _automatic_rule: ClassVar[type[optim.Optimizer]] = optim.Nesterov

    @property
    def _loss_curvature(self) -> float:
        """The most that the loss of one example bends."""
        raise NotImplementedError

    def _read_targets(self, y: ArrayLike, rows: int) -> Array:
        raise NotImplementedError

    def _target_units(self, y: Array) -> Units:
        return Units()

    def _store(self, w: Array, b: Array) -> None:
        raise NotImplementedError

    def _objective(self, theta: Array, X: Array, y: Array) -> tuple[float, Array]:
        w, gradient = theta[:-1], np.empty_like(theta)
        cost, gradient[:-1], dJ_db = cost_and_gradient(X, y, w, theta[-1], type(self)._loss)
        gradient[-1] = dJ_db if self.fit_intercept else 0
        if self.alpha:
            shrinkage = (w.T * self._penalties).T
            cost += float(np.vdot(w, shrinkage)) / 2
            gradient[:-1] += shrinkage
        return cost, gradient

    def _safe_rate(self, X: Array, batch_size: int) -> float:
        """One over the largest curvature that a batch is likely to have."""
        curvature = largest_curvature(X, self.fit_intercept)
        if batch_size < len(X):  # One extreme row bends a small batch more than the whole table.
            curvature += (mean_squares(X.T).max() * X.shape[1] + 1) / batch_size
        return 1 / ((self._loss_curvature * curvature + self._penalties.max()) or 1)

    def _descend(
        self, X: Array, y: Array, start: Array | optim.State, epochs: int, streaming: bool = False
    ) -> Iterator[optim.State]:
        """Settle the settings that are ``"auto"``, and start the loop."""
        self._penalties = self.alpha / np.square(self._x_units.unit)
        batch_size = min(self.batch_size or len(X), len(X))
        exact = batch_size == len(X) and not streaming
        rate, decay = self.learning_rate, self.decay
        adaptive = self.optimizer in ("adam", "rmsprop")
        automatic = self._automatic_rule if exact and rate == "auto" else optim.SGD
        rule = OPTIMIZERS.get(self.optimizer, automatic)
        if decay == "auto":
            decay = DEFAULT_DECAY if rate == "auto" and (adaptive or not exact) else 0.0
        if rate == "auto":
            rate = 0.03 if adaptive else self._safe_rate(X, batch_size)
        if isinstance(start, optim.State) and rule is not self._rule:
            start = start._replace(memory=())  # One rule's memory means nothing to another.
        self._rule: type[optim.Optimizer] = rule
        return optim.descend(
            self._objective,
            start,
            rule(optim.InverseTimeDecay(rate, decay)),
            epochs=epochs,
            data=(X, y),
            batch_size=batch_size if batch_size < len(X) else None,
            max_norm=self.max_norm,
            random_state=self._rng,
            verbose=self.verbose,
        )

    def _set_units(self, X: Array, y: Array) -> Array:
        """Choose the units of the descent, and return its starting point."""
        self._rng = np.random.default_rng(self.random_state)
        self._x_units, self._y_units = Units(np.zeros(X.shape[1]), np.ones(X.shape[1])), Units()
        if self.standardize:
            self._x_units = Units.standard(X, self.fit_intercept, self.alpha)
            self._y_units = self._target_units(y)
        return np.zeros((X.shape[1] + 1, *y.shape[1:]))

    def _in_data_units(self, state: optim.State) -> LinearState:
        x, y = self._x_units, self._y_units
        w = (state.theta[:-1].T * y.unit / x.unit).T
        b = state.theta[-1] * y.unit + y.origin - x.origin @ w
        cost = float(state.cost * y.unit**2)
        return LinearState(
            state.step, state.epoch, w, b, cost, state.gradient_norm, state.learning_rate
        )

    def _train(self, X: ArrayLike, y: ArrayLike) -> Iterator[optim.State]:
        """The states of a fresh fit. The last is the one to keep."""
        X = self._start_fit(X)
        y = self._read_targets(y, len(X))
        if self.early_stopping:
            X, X_held, y, y_held = hold_out(self, X, y, self.random_state)
        start = self._set_units(X, y)
        X, y = self._x_units.measure(X), self._y_units.measure(y)
        steps_per_epoch = math.ceil(len(X) / (self.batch_size or len(X)))
        epochs = self.max_iter or math.ceil(DEFAULT_STEPS / steps_per_epoch)
        states = self._descend(X, y, start, epochs)
        # Dividing by these makes a gradient comparable with tol, whatever the units of the data.
        x_size = 1.0 if self.standardize else np.append(Units.standard(X, False).unit, 1)
        y_size = float(self._target_units(y).unit)

        def steepness(gradient: Array) -> float:
            relative = gradient.T / x_size
            return math.sqrt(np.vdot(relative, relative)) / y_size

        if self.tol is not None and steps_per_epoch == 1:
            states = optim.until_flat(states, self.tol, steepness)
        if self.early_stopping:
            held = self._x_units.measure(X_held), self._y_units.measure(y_held)
            states = optim.early_stopping(
                states,
                lambda theta: cost_and_gradient(*held, theta[:-1], theta[-1], type(self)._loss)[0],
                self.n_iter_no_change,
            )
        reached = 0.0
        for state in states:
            reached = max(reached, state.epoch)
            yield state

        cost, gradient = self._objective(state.theta, X, y)
        if cost > 10 * self._objective(start, X, y)[0]:  # Too slow a rise for the loop to notice.
            raise divergence_error(state._replace(cost=cost * self._y_units.unit**2))
        if self.tol is not None and reached == epochs:
            # Mini-batches never settle. They are done once the gradient is within sampling error.
            noise = np.sqrt(2 * cost * start.size / len(X)) / y_size
            if steepness(gradient) > max(self.tol, noise if steps_per_epoch > 1 else 0):
                warn(
                    f"Gradient descent has not converged in {epochs} epochs: the relative gradient "
                    f"is {steepness(gradient):.2g}. Raise max_iter, or change learning_rate.",
                    ConvergenceWarning,
                )

    def _finish(self, state: optim.State) -> Self:
        self._state, self.t_ = state, state.step
        model = self._in_data_units(state)
        self._store(model.w, model.b)
        return self

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train from zero weights on ``X``, shape (m, n), and ``y``, shape (m,)."""
        curve: list[float] = []
        state = last(optim.record_cost(self._train(X, y), curve))
        self.loss_curve_ = np.array(curve or [state.cost]) * self._y_units.unit**2
        self.n_iter_ = len(self.loss_curve_)
        return self._finish(state)

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[LinearState]:
        """Yield each :class:`LinearState` that ``fit`` would pass through, and fit nothing."""
        check_fields(self)
        draft = copy.copy(self)
        return map(draft._in_data_units, draft._train(X, y))

    @all_or_nothing
    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Carry on training, with one pass over these rows.

        The first call measures the columns for ``standardize``, so its rows should be typical.
        """
        return self._one_pass(X, y, self._read_targets)

    def _one_pass(
        self, X: ArrayLike, y: ArrayLike, read_targets: Callable[[ArrayLike, int], Array]
    ) -> Self:
        if self.early_stopping:
            raise ValueError("partial_fit makes a single pass, so set early_stopping=False.")
        first = not self.__sklearn_is_fitted__()
        X = self._start_fit(X) if first else self._read(X)
        y = read_targets(y, len(X))
        if first and self.standardize and len(X) == 1:
            raise ValueError("1 sample has no spread to standardise by: begin with more rows.")
        start = self._set_units(X, y) if first else self._state
        self._rng = copy.deepcopy(self._rng)  # A failed call must not advance the kept one.
        X, y = self._x_units.measure(X), self._y_units.measure(y)
        self.n_iter_ = 1
        return self._finish(last(self._descend(X, y, start, epochs=1, streaming=True)))
