"""
A small residual that hides an epidemic
=======================================

Ten people in a million fall ill. One network misses what follows, and time marching finds it.
"""

import matplotlib.pyplot as plt
import numpy as np

from mlalgos.pinn import Condition, Problem, training_states
from mlalgos.plotting import BLUE, LIGHT_GREY, ORANGE, report, show_figure, use_style

use_style()
N = 1e6


def rates(S, I):  # noqa: E741
    return -0.3 * I * S / N, 0.3 * I * S / N - 0.1 * I


def equation(S, I, S_t, I_t):  # noqa: E741
    S_rate, I_rate = rates(S, I)
    return S_t - S_rate, I_t - I_rate


start = Condition(lambda S, I: (S - (N - 10), I - 10), at={"t": 0})  # noqa: E741
epidemic = Problem({"t": (0, 160)}, equation, [start], outputs=("S", "I"), scale=N)
states = list(training_states(epidemic, random_state=0))
one, marched = [state for state in states if not state.windows][-1], states[-1]

t = np.linspace(0, 160, 1601)
path = [np.array([N - 10, 10])]
for _ in range(32_000):  # Steps of 0.005 days, each with the rates at its midpoint.
    middle = path[-1] + 0.0025 * np.array(rates(*path[-1]))
    path.append(path[-1] + 0.005 * np.array(rates(*middle)))
true = np.array(path)[::20, 1]
missed, found = one(t[:, None])[:, 1], marched(t[:, None])[:, 1]
error = np.linalg.norm(found - true) / np.linalg.norm(true)
assert one.residual <= 1e-4 and missed.max() < true.max() / 100
assert marched.converged and error < 1e-3
report(
    one_residual=one.residual,
    one_peak=missed.max(),
    true_peak=true.max(),
    windows=len(marched.windows),
    epidemic_error=error,
)

fig, (top, bottom) = plt.subplots(2, figsize=(7, 5.2), sharex=True)
for ax in top, bottom:
    ax.plot(t, true, color=LIGHT_GREY, linewidth=5, label="true")
top.plot(t, missed, color=ORANGE, label="one network")
top.set(ylabel="ill people I", title=f"One network: residual {one.residual:.1e}")
joins = np.array([[window.span[0]] for window in marched.windows])
bottom.plot(t, found, color=BLUE, linewidth=1.5, label="time marching")
bottom.plot(joins, marched(joins)[:, 1], "o", color=BLUE, markersize=5)
bottom.set(xlabel="day t", ylabel="ill people I", yscale="log", title=f"{len(joins)} windows")
for ax in top, bottom:
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.legend(loc="upper right", frameon=False)
show_figure(
    fig,
    "epidemic",
    alt="The true number of ill people climbs from 10 to 300,000 and falls again. One network "
    "stays flat near zero. The networks of successive windows follow the true curve throughout.",
)
