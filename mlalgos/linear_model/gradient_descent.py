"""Linear models trained by gradient descent."""

from dataclasses import KW_ONLY
from typing import Self

import numpy as np

from mlalgos._internal.moments import Units
from mlalgos._internal.parameters import NonNegative
from mlalgos._internal.validation import Array, ArrayLike, as_labels, as_targets, encode_labels
from mlalgos.base import all_or_nothing
from mlalgos.linear_model.linear import LinearRegressor
from mlalgos.linear_model.logistic import LinearClassifier
from mlalgos.linear_model.training import LinearDescent
from mlalgos.losses import any_cross_entropy, squared_error
from mlalgos.optim import StretchedNesterov


class GradientDescentRegressor(LinearRegressor, LinearDescent):
    r"""Linear regression trained by batch, mini-batch or stochastic gradient descent.

    It minimises :math:`\frac{1}{2m} \lVert Xw + b - y \rVert^2 + \frac{\lambda}{2} \lVert w
    \rVert^2`. With the defaults it finds the weights of :class:`LinearRegression`.

    Parameters
    ----------
    alpha : float
        The ridge penalty :math:`\lambda`, as in scikit-learn's ``SGDRegressor``. The minimum is
        that of ``Ridge(alpha=m * alpha)``. This is not the learning rate.
    fit_intercept : bool
        Whether to fit :math:`b`, which is never penalised. If false, it is 0.
    standardize : bool
        Descend on standardised columns and targets. This changes the path and not the minimum;
        the weights are reported in the units of the data.
    optimizer : "auto", "sgd", "momentum", "nesterov", "rmsprop" or "adam"
        The update rule from :mod:`mlalgos.optim`. ``"auto"`` is :class:`~mlalgos.optim.Nesterov`
        for batch descent with the automatic learning rate, and otherwise plain ``"sgd"``.
    learning_rate : float or "auto"
        ``"auto"`` is one over the :func:`largest_curvature`, less for small batches, and 0.03 for
        RMSprop and Adam. A rate that diverges raises :class:`~mlalgos.exceptions.DivergenceError`.
    decay : float or "auto"
        The rate after :math:`t` steps is ``learning_rate / (1 + decay * t)``. ``"auto"`` is 0.002
        where the automatic rate would never settle (mini-batches, ``partial_fit``, RMSprop and
        Adam), and otherwise 0.
    batch_size : int or None
        Rows for each step: ``None`` for all, 1 for stochastic descent.
    max_norm : float or None
        Clip each gradient to this length.
    max_iter : int or None
        The most epochs. ``None`` is as many as make 20,000 steps.
    tol : float or None
        Batch descent stops when the gradient, relative to the size of the data, is this short.
        Ending far from the minimum warns. ``None`` runs every epoch and never warns.
    early_stopping : bool
        Hold rows out, and keep the weights that did best on them.
    validation_fraction : float
        The share of the rows that early stopping holds out.
    n_iter_no_change : int
        The epochs that early stopping waits for an improvement.
    random_state : int, Generator or None
        The seed of the shuffling and of the rows held out.
    verbose : bool
        Show progress on one line.

    Attributes
    ----------
    coef_ : array of shape (n,)
        The weights :math:`w`.
    intercept_ : float
        The bias :math:`b`.
    n_iter_ : int
        The epochs that the last call ran.
    t_ : int
        The steps behind the weights.
    loss_curve_ : array of shape (``n_iter_``,)
        The mean cost of the batches in each epoch of ``fit``.

    Examples
    --------
    >>> model = GradientDescentRegressor().fit([[2000], [2001], [2002]], [4, 7, 10])
    >>> print(model.coef_.round(6), model.predict([[2010]]).round(6))
    [3.] [34.]
    """

    _loss = squared_error
    _loss_curvature = 1.0

    def _read_targets(self, y: ArrayLike, rows: int) -> Array:
        return as_targets(y, rows)

    def _target_units(self, y: Array) -> Units:
        return Units.standard(y, self.fit_intercept)


class GradientDescentClassifier(LinearClassifier, LinearDescent):
    r"""Logistic or softmax regression trained by batch, mini-batch or stochastic gradient descent.

    It minimises the mean cross-entropy plus :math:`\frac{\lambda}{2} \lVert w \rVert^2`, as
    ``LogisticRegression(C=1 / (m * alpha))`` does. The parameters, and ``n_iter_``, ``t_`` and
    ``loss_curve_``, are those of :class:`GradientDescentRegressor`, with two other defaults.
    Where that model chooses Nesterov's rule, this takes :class:`~mlalgos.optim.StretchedNesterov`.

    Parameters
    ----------
    alpha : float
        The penalty :math:`\lambda`. The default is slight, but gives separable classes a minimum.
    tol : float or None
        Batch descent stops when the gradient, relative to the size of the data, is this short.

    Attributes
    ----------
    classes_, coef_, intercept_
        As in :class:`LogisticRegression`.

    Examples
    --------
    >>> model = GradientDescentClassifier().fit([[2000], [2001], [2005]], ["old", "old", "new"])
    >>> print(model.predict([[1990], [2010]]))
    ['old' 'new']
    """

    _: KW_ONLY
    alpha: NonNegative = 1e-4
    tol: NonNegative | None = 1e-5

    _loss = any_cross_entropy
    _automatic_rule = StretchedNesterov

    @property
    def _loss_curvature(self) -> float:
        return 1 / 4 if len(self.classes_) == 2 else 1 / 2

    def _read_targets(self, y: ArrayLike, rows: int) -> Array:
        return self._indicators(self._read_classes(y, rows))

    @all_or_nothing
    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike = None) -> Self:
        """Carry on training, with one pass over these rows.

        The first call must list all the ``classes``, since its rows may lack some. It also
        measures the columns for ``standardize``, so its rows should be typical.
        """
        known = getattr(self, "classes_", None)
        if classes is None and known is None:
            raise ValueError("The first call to partial_fit needs classes: every label to come.")
        classes = known if classes is None else np.unique(as_labels(classes, "classes"))
        if known is not None and not np.array_equal(classes, known):
            raise ValueError(f"classes is {classes}, but it was {known} before.")

        def read_targets(y: ArrayLike, rows: int) -> Array:
            labels, codes = encode_labels(y, rows)
            if unknown := set(labels.tolist()) - set(classes.tolist()):
                raise ValueError(f"y has {sorted(unknown)}, but the classes are {classes}.")
            self.classes_ = classes
            return self._indicators(np.searchsorted(classes, labels)[codes])

        return self._one_pass(X, y, read_targets)
