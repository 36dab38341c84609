"""Levenberg–Marquardt: least squares for residuals that are not linear in the parameters."""

from collections.abc import Callable, Iterator

import numpy as np
import torch

from mlalgos._internal.validation import Array

Function = Callable[[Array], Array]

CORRECTIONS = 3
MOST_TRIES = 60
LEAST_DAMPING = 1e-20


def damped_solver(A: Array, gram: Array, damping: float) -> Function:
    r"""A function from residuals :math:`r` to the step :math:`s` that minimises

    .. math:: \lVert r + A s \rVert^2 + \lambda \lVert s \rVert^2 .

    ``gram`` is the smaller of :math:`A^\top A` and :math:`A A^\top`. It is factorised once, so
    that each call is cheap.

    Examples
    --------
    >>> import numpy as np
    >>> A = np.array([[1.0], [1.0]])
    >>> damped_solver(A, A.T @ A, damping=2.0)(np.array([1.0, 3.0]))
    array([-1.])
    """
    damped = torch.tensor(gram)
    damped.diagonal().add_(damping)
    L, failed = torch.linalg.cholesky_ex(damped)
    if failed:  # Rounding has swamped the damping. A step of zero is refused, which raises it.
        return lambda r: np.zeros(A.shape[1])

    def divide(vector: Array) -> Array:
        half = torch.linalg.solve_triangular(L, torch.from_numpy(vector)[:, None], upper=False)
        return torch.linalg.solve_triangular(L.T, half, upper=True).numpy()[:, 0]

    if len(gram) == A.shape[1]:
        return lambda r: -divide(A.T @ r)
    return lambda r: -A.T @ divide(r)


def levenberg_marquardt(
    residuals: Function, jacobian: Function, theta: Array, damping: float = 1e-2
) -> Iterator[Array]:
    """Yield the parameters at the start and after each step, until no step lowers the cost.

    ``residuals(theta)`` has shape (m,), and ``jacobian(theta)`` has shape (m, parameters).

    Examples
    --------
    >>> import numpy as np
    >>> start = np.array([2.0])
    >>> *_, root = levenberg_marquardt(lambda x: x**2 - 9, lambda x: np.diag(2 * x), start)
    >>> root
    array([3.])
    """
    while True:
        yield theta
        r, A = residuals(theta), jacobian(theta)
        gram = A.T @ A if len(A) >= len(theta) else A @ A.T
        for _ in range(MOST_TRIES):
            best_step = damped_solver(A, gram, damping)
            with np.errstate(over="ignore", invalid="ignore"):  # A wild step is just refused.
                step = best_step(r)
                for _ in range(CORRECTIONS):  # Allow for what the straight line missed.
                    step = best_step(residuals(theta + step) - A @ step)
                is_better = np.linalg.norm(residuals(theta + step)) < np.linalg.norm(r)
            if is_better:
                break
            damping *= 3
        else:  # No try was better.
            return
        theta, damping = theta + step, max(damping / 3, LEAST_DAMPING)
