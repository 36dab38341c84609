"""Jets, Jacobians, the damped step and the exact solutions, each against an independent route."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

torch = pytest.importorskip("torch")

from mlalgos.pinn import Burgers, Condition, Heat1D, Heat2D, Kovasznay, Problem  # noqa: E402
from mlalgos.pinn.marquardt import damped_solver, levenberg_marquardt  # noqa: E402
from mlalgos.pinn.network import Network  # noqa: E402
from mlalgos.pinn.residuals import Residuals  # noqa: E402


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_jets_agree_with_autograd_in_the_problems_units(activation, rng):
    network = Network({"x": (2, 5), "t": (0, 0.1)}, (5, 4), activation, {"u": 1.0, "v": 7.0})
    theta, point = torch.from_numpy(network.first_parameters(rng)), np.array([3.0, 0.02])

    def v(point):
        a = (point - torch.tensor([3.5, 0.05], dtype=float)) / torch.tensor(
            [1.5, 0.05], dtype=float
        )
        *hidden, (W, b) = network.layers(theta)
        for weights, biases in hidden:
            a = getattr(torch, activation)(a @ weights + biases)
        return 7 * (a @ W + b)[1]

    names, at = ["v", "v_x", "v_t", "v_xx", "v_xt", "v_tx", "v_tt"], torch.tensor(point)
    trace = network.forward(theta, point[None], names[3:])  # The second derivatives need the rest.
    expected = [
        v(at),
        *torch.autograd.functional.jacobian(v, at),
        *torch.autograd.functional.hessian(v, at).ravel(),
    ]
    assert expected[1] != 0
    assert_allclose([network.read(trace, name)[0] for name in names], expected, 1e-12)


def test_jacobian_and_gradient_agree_with_finite_differences(rng):
    problem = Problem(
        {"x": (-1, 3), "t": (0, 2)},
        lambda u, v, u_t, v_xx, u_xt, a, b, x: (u_t + a * u * v_xx - x, torch.sin(v) + b * u_xt),
        [Condition(lambda u_x, v, b: u_x - b * v, at={"x": (-1, 3)}, points=3)],
        outputs=("u", "v"),
        scale=(2, 0.5),
        unknowns={"a": 0.3, "b": -2},
        readings={"x": [0, 1], "t": [1, 2], "v": [0.1, 0.2]},
        points=4,
        hidden=(3, 3),
    )
    residuals = Residuals(problem, "tanh", rng)
    theta = rng.normal(size=len(residuals.start))
    A, nudges = residuals.jacobian(theta), 1e-6 * np.eye(len(theta))
    columns = [(residuals(theta + h) - residuals(theta - h)) / 2e-6 for h in nudges]
    assert A.shape == (3 + 2 * 4 + 2, 9 + 12 + 8 + 2)
    assert_allclose(A, np.transpose(columns), rtol=1e-6, atol=1e-8)
    cost, gradient = residuals.cost_and_gradient(theta)
    assert_allclose(cost, np.sum(residuals(theta) ** 2) / 2)
    assert_allclose(gradient, A.T @ residuals(theta), atol=1e-12)


@given(m=st.integers(1, 6), n=st.integers(1, 6), damping=st.floats(1e-4, 1e4))
def test_the_damped_step_is_ridge_regression_whether_tall_or_wide(m, n, damping):
    rng = np.random.default_rng(m * n)
    A, r = rng.normal(size=(m, n)), rng.normal(size=m)
    step = damped_solver(A, damping)(r)
    assert_allclose(A.T @ (r + A @ step) + damping * step, 0, atol=1e-9)


def test_marquardt_never_climbs_and_ends_at_the_foot_of_rosenbrocks_valley():
    def residuals(p):
        return np.array([10 * (p[1] - p[0] ** 2), 1 - p[0]])

    def jacobian(p):
        return np.array([[-20 * p[0], 10], [-1, 0]])

    path = list(levenberg_marquardt(residuals, jacobian, np.array([-1.2, 1])))
    assert (np.diff([np.linalg.norm(residuals(p)) for p in path]) < 0).all()
    assert_allclose(path[-1], [1, 1], rtol=1e-12)


def test_marquardt_refuses_a_step_into_nan():
    *_, root = levenberg_marquardt(
        lambda x: np.sqrt(x) - 1, lambda x: np.diag(0.5 / x**0.5), np.array([99.0])
    )
    assert_allclose(root, 1)


def exact_argument(problem, points, name):
    """A residual's argument, taken from the exact solution by central differences."""
    coordinates = list(problem.domain)
    if name in problem.constants:
        return np.full(len(points), problem.constants[name])
    if name in coordinates:
        return points[:, coordinates.index(name)]
    if name in problem.outputs:
        return problem.exact(points)[:, problem.outputs.index(name)]
    h, lower = 1e-5 * (np.array(coordinates) == name[-1]), name[:-1].rstrip("_")
    ahead, behind = (exact_argument(problem, points + step, lower) for step in (h, -h))
    return (ahead - behind) / 2e-5


@pytest.mark.parametrize(
    "problem",
    [
        Heat1D(0.3, lambda x: np.sin(np.pi * x) - 2 * np.sin(3 * np.pi * x)),
        Heat1D(0.05, lambda x: x * (1 - x)),
        Heat2D(0.2),
        Burgers(),
        Burgers(viscosity=0.5),
        Kovasznay(reynolds=40),
    ],
    ids=lambda problem: type(problem).__name__,
)
def test_exact_solutions_meet_their_equations_and_conditions(problem):
    for part in problem.parts.values():
        points = problem.sample(300, 0, part.at)
        names = problem.arguments(part.residual)
        found = part.residual(
            **{n: torch.tensor(exact_argument(problem, points, n)) for n in names}
        )
        assert_allclose(found, 0, atol=1e-5 if part.at else 1e-3)


def test_edge_points_cover_every_corner_that_is_named():
    points = Heat2D().sample(40, 0, at={"y": (0, 1), "x": (0, 0.5)})
    assert set(map(tuple, points[:, :2].tolist())) == {(0, 0), (0, 1), (0.5, 0), (0.5, 1)}
    assert len(set(points[:, 2])) == 40
