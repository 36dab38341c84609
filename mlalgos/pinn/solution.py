"""A trained network as a function of position and time, and its score."""

from dataclasses import dataclass, field

import numpy as np

from mlalgos._internal.parameters import Seed
from mlalgos._internal.validation import Array, ArrayLike, as_numbers, as_table
from mlalgos.pinn.network import Network
from mlalgos.pinn.problem import Problem


@dataclass(frozen=True, eq=False)
class Solution:
    """Where training stands. Called on points, shape (m, coordinates), it gives (m, outputs).

    Nothing held the network to the equation outside the domain, so values there mean little.
    """

    network: Network = field(repr=False)
    #: The network's weights and biases, and one more parameter for each unknown.
    theta: Array = field(repr=False)
    #: The training points of "the equation", "the readings", "conditions[0]" and so on.
    points: dict[str, Array] = field(repr=False)
    #: The recovered value of each of the problem's unknowns.
    constants: dict[str, float]
    #: The number of steps taken.
    step: int
    #: The root mean square residual of the equation and conditions on fresh points, as a share
    #: of the root mean square of the solution.
    residual: float
    #: The root mean square distance from the readings, as the same share; 0 without readings.
    misfit: float
    #: Whether training has met its stopping rule.
    converged: bool
    #: If time was cut into windows, the solution in each, in order of time. Then ``residual`` is
    #: the worst of theirs, and ``theta`` and ``points`` are those of the last.
    windows: tuple["Solution", ...] = field(default=(), repr=False)

    def __call__(self, points: ArrayLike) -> Array:
        network = self.network
        if hasattr(points, "columns") and set(points.columns) == set(network.domain):
            points = points[list(network.domain)]
        points = as_table(points, "points")
        if points.shape[1] != len(network.domain):
            raise ValueError(
                f"points needs the columns {list(network.domain)}, but has {points.shape[1]}."
            )
        windows = self.windows or (self,)
        joins = [window.span[0] for window in windows[1:]]
        owners = np.searchsorted(joins, points[:, -1])
        values = np.empty((len(points), len(network.scales)))
        for k in np.unique(owners):
            rows = owners == k
            values[rows] = windows[k].network.values(windows[k].theta, points[rows])
        return values

    @property
    def span(self) -> tuple[float, float]:
        """The first and last time that the solution covers."""
        windows = self.windows or (self,)
        times = [list(window.network.domain.values())[-1] for window in windows]
        return times[0][0], times[-1][1]

    def __str__(self) -> str:
        numbers = {"residual": self.residual} | ({"misfit": self.misfit} if self.misfit else {})
        shown = [f"{name} {value:.3g}" for name, value in (numbers | self.constants).items()]
        return f"step {self.step}: {', '.join(shown)}"


def relative_error(
    solution: Solution, problem: Problem, points: int = 20_000, random_state: Seed = 2024
) -> float:
    r"""The relative L2 error :math:`\lVert f - u \rVert / \lVert u \rVert` of the worst output.

    The solution :math:`f` is compared with :math:`u`, which is ``problem.exact``, on fresh
    ``points`` drawn uniformly from the whole domain.
    """
    if problem.exact is None:
        raise ValueError("The problem has no exact solution to compare with: give it exact=….")
    fresh = problem.sample(points, random_state)
    found = solution(fresh)
    truth = as_numbers(problem.exact(fresh), "exact").reshape(found.shape)
    if not truth.any(axis=0).all():
        raise ValueError("The exact solution is zero everywhere, so no error is relative to it.")
    return float(np.max(np.linalg.norm(found - truth, axis=0) / np.linalg.norm(truth, axis=0)))
