"""Initial-value problems, against exact solutions and an integrator."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import solve_ivp

from mlalgos.exceptions import ConvergenceWarning

torch = pytest.importorskip("torch")

from mlalgos.pinn import (  # noqa: E402
    Condition,
    Heat1D,
    Problem,
    relative_error,
    solve,
    training_states,
)
from mlalgos.pinn.growth import growth  # noqa: E402
from mlalgos.pinn.marching import march  # noqa: E402


def in_time(end, equation, start, **options):
    return Problem({"t": (0, end)}, equation, [Condition(start, at={"t": 0})], **options)


def outbreak(t, y):
    return -3e-7 * y[0] * y[1], 3e-7 * y[0] * y[1] - 0.1 * y[1]


CASES = {
    "growth": (
        in_time(12, lambda u, u_t: u_t - u, lambda u: u - 1e-9, scale=1e3),
        lambda t: 1e-9 * np.exp(t),
    ),
    "epidemic": (
        in_time(
            160,
            lambda s, i, s_t, i_t: (s_t - outbreak(0, (s, i))[0], i_t - outbreak(0, (s, i))[1]),
            lambda s, i: (s - 1e6, i - 3),
            outputs=("s", "i"),
            scale=1e6,
        ),
        lambda t: solve_ivp(outbreak, (0, 160), [1e6, 3], t_eval=t[:, 0], rtol=1e-10).y.T,
    ),
    "swings": (in_time(40, lambda u, u_tt: u_tt + u, lambda u, u_t: (u, u_t - 1)), np.sin),
    "dying out": (in_time(30, lambda u, u_t: u_t + u, lambda u: u - 1), lambda t: np.exp(-t)),
    "nearly dying out": (
        in_time(12, lambda u, u_t, t: u_t - (t - 6) * u, lambda u: u - 1),
        lambda t: np.exp(t**2 / 2 - 6 * t),
    ),
    "from the middle": (
        Problem(
            {"t": (-6, 6)},
            lambda u, u_t: u_t - u * (1 - u),
            [Condition(lambda u: u - 0.5, at={"t": 0})],
        ),
        lambda t: 1 / (1 + np.exp(-t)),
    ),
}


@pytest.mark.parametrize(("problem", "exact"), CASES.values(), ids=CASES)
def test_default_settings_reach_a_thousandth(problem, exact):
    solution = solve(problem, random_state=0)
    t = np.linspace(*problem.domain["t"], 300)[:, None]
    errors = np.linalg.norm(solution(t) - exact(t), axis=0) / np.linalg.norm(exact(t), axis=0)
    assert solution.converged and errors.max() < 1e-3
    assert solution.span == problem.domain["t"]
    assert_array_equal(pickle.loads(pickle.dumps(solution))(t), solution(t))


def test_an_output_that_stays_at_zero_is_no_obstacle():
    problem = in_time(
        1,
        lambda u, v, u_t, v_t: (u_t + u, v_t - u * v),
        lambda u, v: (u - 1, v),
        outputs=["u", "v"],
    )
    assert_allclose(solve(problem, random_state=0)([[1.0]]), [[np.exp(-1), 0]], 1e-4, 1e-20)


def test_a_pattern_grows_from_a_small_start_on_a_large_background():
    problem = Problem(
        {"x": (0, 1), "t": (0, 1)},
        lambda u, u_t, u_xx: u_t - 0.1 * u_xx - 6 * (u - 1),
        [
            Condition(lambda u, x: u - 1 - 0.005 * torch.sin(np.pi * x), at={"t": 0}, points=30),
            Condition(lambda u: u - 1, at={"x": (0, 1)}, points=30),
        ],
        points=120,
        hidden=(8, 8),
        exact=lambda p: 1 + 0.005 * np.sin(np.pi * p[:, 0]) * np.exp((6 - np.pi**2 / 10) * p[:, 1]),
    )
    solution = solve(problem, random_state=0)
    assert solution.converged and solution.windows and relative_error(solution, problem) < 1e-3


def test_a_cooling_rod_needs_one_network():
    assert not solve(Heat1D(0.01), random_state=0).windows


def test_a_start_too_close_to_a_tipping_point_is_not_converged():
    """Lying still at 0.5 has a tiny residual, but the solution tips over to 1."""
    problem = in_time(
        500, lambda u, u_t: u_t - 4 * u * (1 - u) * (u - 0.5), lambda u: u - 0.5 - 1e-9, points=30
    )
    with pytest.warns(ConvergenceWarning):
        assert not solve(problem, max_iter=400, random_state=0).converged


@pytest.mark.parametrize(
    ("equation", "rate"),
    [
        (lambda u, v, u_t, v_t: (u_t - 3 * u, v_t + 50 * v), 3),
        (lambda u, v, u_t, v_t: (u_t - u + 9 * v, v_t - v - 9 * u), 1),
        (lambda u, v, u_tt: (u_tt - v, v - 16 * u), 4),
        (lambda u, v, u_tt, v_t: (u_tt + 100 * u, v_t + v), 0),
    ],
)
def test_growth_is_the_fastest_rate_times_the_time(equation, rate):
    problem = in_time(7, equation, lambda u: u - 1, outputs=("u", "v"), scale=(1, 300))
    state = next(training_states(problem, random_state=0))
    assert growth(problem, state, problem.sample(5, 0)) == pytest.approx(7 * rate, abs=1e-6)


@pytest.mark.parametrize("options", [{"max_iter": 120}, {"method": "adam", "tol": 0.05}])
def test_one_network_that_misses_the_epidemic_is_not_converged(options):
    with pytest.warns(ConvergenceWarning):
        solution = solve(CASES["epidemic"][0], random_state=0, **options)
    assert not solution.converged and solution.span == (0, 160)
    assert solution.step <= options.get("max_iter", np.inf)


@pytest.mark.parametrize("end", [10, -10])
def test_windows_join_up_and_stop_at_a_wall(end):
    def fit(t, stop, previous):
        assert t == (previous[1] if previous else 0)
        return (t, stop) if abs(stop - t) < 1 and abs(stop) <= wall else None

    wall = 10
    assert list(march(fit, 0, end))[-1][1] == end
    wall = 7
    assert list(march(fit, 0, end))[-1][1] == pytest.approx(0.7 * end)
