"""Accuracy, stopping, and what a user is told about a faulty problem."""

import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlalgos.exceptions import ConvergenceWarning

torch = pytest.importorskip("torch")

from mlalgos.pinn import (  # noqa: E402
    Burgers,
    Condition,
    Heat1D,
    Heat2D,
    Kovasznay,
    Problem,
    relative_error,
    solve,
    training_states,
)

START = Condition(lambda u: u - 1, at={"t": 0}, points=1)
COOLING = Problem({"t": (0, 2)}, lambda u, u_t: u_t + u, [START], points=40, hidden=(6, 6))
TIMES = np.linspace(0, 2, 9)[:, None]


def mix(x):
    return 300 * (np.sin(np.pi * x) - np.sin(2 * np.pi * x) + np.sin(3 * np.pi * x))


@pytest.mark.parametrize(
    ("problem", "tol"),
    [
        (Heat1D(0.4), 1e-6),
        (Heat1D(0.01, mix), 1e-4),
        (Heat1D(1, mix), 1e-4),
        (Heat2D(), 1e-3),
        (Burgers(), 1e-3),
        (Kovasznay(), 1e-2),
    ],
    ids=["tight", "slow", "fast", "plate", "shock", "flow"],
)
def test_the_error_is_within_the_tolerance_without_sight_of_the_exact_solution(problem, tol):
    solution = solve(problem.replace(exact=None), tol=tol, random_state=0)
    assert solution.converged and solution.residual <= tol
    assert relative_error(solution, problem) < tol


@pytest.mark.parametrize("guess", [1, 0.005])
def test_a_diffusivity_is_recovered_from_noisy_readings(guess, rng):
    rod = Heat1D(0.1)
    points = rod.sample(1000, rng)
    table = pd.DataFrame({"u": rod.exact(points)[:, 0] + rng.normal(0, 0.1, 1000)})
    table[["x", "t"]] = points
    problem = rod.replace(readings=table, unknowns={"diffusivity": guess}, constants={})
    assert solve(problem, random_state=0).constants == {"diffusivity": pytest.approx(0.1, 0.05)}


def test_three_rounded_readings_are_enough_to_stop_on():
    problem = COOLING.replace(
        equation=lambda u, u_t, rate: u_t + rate * u,
        unknowns={"rate": 5},
        readings={"t": [0.5, 1, 1.5], "u": [0.6, 0.37, 0.22]},
    )
    solution = solve(problem, max_iter=100, random_state=0)
    assert solution.constants["rate"] == pytest.approx(1, 0.02)


@pytest.mark.parametrize("rest", [0, 300])
def test_a_fit_that_ignores_the_swings_of_its_readings_is_not_converged(rest, rng):
    t = np.linspace(0, 10, 120)
    problem = Problem(
        {"t": (0, 10)},
        lambda u_t, u, k: u_t + k * (u - rest),  # No value of k makes this swing.
        [Condition(lambda u: u - rest - 1, at={"t": 0}, points=1)],
        scale=rest + 1,
        unknowns={"k": 1},
        readings={"t": t, "u": rest + np.cos(5 * t) + rng.normal(0, 0.02, 120)},
        points=40,
        hidden=(3,),
    )
    with pytest.warns(ConvergenceWarning):
        assert not solve(problem, tol=1e-2, max_iter=40, random_state=0).converged


def test_units_and_origins_change_nothing():
    raw = Problem(
        {"t": (1e6, 1e6 + 7200)},
        lambda u, u_t: 1e9 * (3600 * u_t + u),
        [Condition(lambda u: u - 1e-5, at={"t": 1e6}, points=1)],
        scale=1e-5,
        points=40,
        hidden=(6, 6),
    )
    expected = solve(COOLING, random_state=0)(TIMES)
    assert_allclose(expected, np.exp(-TIMES), atol=1e-4)
    assert_allclose(1e5 * solve(raw, random_state=0)(1e6 + 3600 * TIMES), expected, atol=1e-8)


def test_a_wrong_scale_costs_no_accuracy():
    assert_allclose(
        solve(COOLING.replace(scale=1e3), random_state=0)(TIMES), np.exp(-TIMES), atol=1e-4
    )


def test_a_system_with_conditions_on_a_derivative():
    problem = Problem(
        {"t": (0, 2)},
        lambda y, y_tt, v, y_t: (y_tt + y, v - y_t),
        [Condition(lambda y, y_t: (y, y_t - 1), at={"t": 0}, points=1)],
        outputs=("y", "v"),
        points=40,
    )
    expected = np.hstack([np.sin(TIMES), np.cos(TIMES)])
    assert_allclose(solve(problem, random_state=0)(TIMES), expected, atol=3e-4)


def test_too_few_points_cannot_fake_convergence():
    with pytest.warns(ConvergenceWarning):
        solution = solve(Heat1D(0.4).replace(points=3), max_iter=15, random_state=0)
    assert not solution.converged


def test_adam_descends_and_warns_when_it_runs_out():
    states = list(training_states(COOLING, method="adam", max_iter=220, random_state=0))
    assert [state.step for state in states] == [0, 50, 100, 150, 200, 220]
    assert_allclose(states[-1](TIMES), np.exp(-TIMES), atol=0.05)
    with pytest.warns(ConvergenceWarning, match="step 3: residual"):
        solve(COOLING, method="adam", max_iter=3)


def test_solve_is_the_last_state_and_survives_pickling(capsys):
    *earlier, last = training_states(COOLING, random_state=3)
    with torch.no_grad():
        solution = solve(COOLING, random_state=3, verbose=True)
    assert str(last) in capsys.readouterr().out
    assert not any(state.converged for state in earlier)
    assert_array_equal(pickle.loads(pickle.dumps(solution))(TIMES), last(TIMES))


def test_torch_trains_on_one_thread_and_gets_its_setting_back(request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)
    seen = set()

    def equation(u, u_t):
        seen.add(torch.get_num_threads())
        return u_t + u

    for _ in training_states(COOLING.replace(equation=equation), max_iter=2):
        assert seen == {1} and torch.get_num_threads() == 2


def test_points_are_read_by_column_name_and_checked():
    state = next(training_states(Heat1D(), random_state=0))
    assert_array_equal(state(pd.DataFrame({"t": [0.9], "x": [0.2]})), state([[0.2, 0.9]]))
    with pytest.raises(ValueError, match=r"columns \['x', 't'\]"):
        state([[0.5]])
    with pytest.raises(ValueError, match="NaN"):
        state([[0.5, np.nan]])


FAULTS = {
    "asks for 'u_x'": {"equation": lambda u_x: u_x},
    "beyond the second": {"equation": lambda u_ttt: u_ttt},
    "the equation, the residual is NaN": {"equation": lambda u, t: u + torch.log(t - 1)},
    "return tensors of shape": {"equation": lambda u: u.mean()},
    "NoneType": {"equation": lambda u: None},
    "does not vary": {"equation": lambda t: t},
    "range of t": {"domain": {"t": (2, 0)}},
    "one letter": {"domain": {"time": (0, 2)}},
    "list of names": {"outputs": "heat"},
    "two things": {"outputs": ("t",)},
    "needs conditions or readings": {"conditions": []},
    "must be a Condition": {"conditions": [lambda u: u]},
    "t = 3, outside": {"conditions": [Condition(lambda u: u, at={"t": 3})]},
    "must give values of": {"conditions": [Condition(lambda u: u, at={"x": 0})]},
    "appear in no equation": {"unknowns": {"k": 1}},
    "cannot be 0": {"unknowns": {"k": 0}},
    "k must be a finite": {"constants": {"k": np.nan}},
    "its columns are": {"readings": {"t": [1], "v": [1]}},
    "missing value": {"readings": {"t": [1], "u": [np.nan]}},
    "They must match": {"readings": {"t": [1], "u": [1, 2]}},
    "reading is at t = -1": {"readings": {"t": [-1], "u": [1]}},
    "no rows": {"readings": {"t": [], "u": []}},
    "scale must be": {"scale": (1, 2)},
    "hidden must be": {"hidden": ()},
    "The limit is": {"hidden": (300, 300), "points": 12_000},
}


@pytest.mark.parametrize(("message", "changes"), FAULTS.items(), ids=FAULTS)
def test_a_faulty_problem_is_named(message, changes):
    with pytest.raises(ValueError, match=message):
        solve(COOLING.replace(**changes))


def test_numpy_in_a_residual_is_explained():
    with pytest.raises(RuntimeError, match=r"use torch\.sin"):
        solve(COOLING.replace(equation=lambda u: np.sin(u)))


@pytest.mark.parametrize("name", ["method", "tol", "max_iter", "learning_rate", "activation"])
def test_every_setting_is_checked(name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        solve(COOLING, **{name: -1})


def test_a_missing_torch_names_the_command():
    code = "import sys; sys.modules['torch'] = None; import mlalgos.pinn"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[torch]"' in result.stderr
