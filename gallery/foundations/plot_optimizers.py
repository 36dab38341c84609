"""
Optimisers in ravines, on a saddle and in a dip
===============================================

Plain descent, momentum, RMSprop and Adam on made-up costs of one or two parameters. In the races
each rule runs at its own best learning rate.
"""

from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np

from mlalgos import plotting
from mlalgos.optim import SGD, Adam, Momentum, Optimizer, RMSprop, descent_steps
from mlalgos.plotting import BLACK, GREEN, GREY, ORANGE, PURPLE, RED

plotting.use_style()
RULES = {
    "plain": (SGD, BLACK, ":"),
    "momentum": (Momentum, ORANGE, "-"),
    "RMSprop": (RMSprop, PURPLE, "-."),
    "Adam": (Adam, GREEN, "--"),
}


# %%
# The landscapes
# --------------
# Each takes points of shape (..., 2), so that many descents can run side by side.
def ravine(theta: np.ndarray, hessian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    gradient = theta @ hessian
    return np.einsum("...j,...j", gradient, theta) / 2, gradient


def saddle(theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    along, across = theta[..., 0], theta[..., 1]
    rise = along**2 - 1
    return rise**2 / 400 + across**2 / 2, np.stack([along * rise / 100, across], axis=-1)


def trace(cost: Callable, start: np.ndarray, rule: Optimizer, steps: int) -> tuple[np.ndarray, ...]:
    """The parameters and the costs of a descent, even one that diverges."""
    loop = descent_steps(cost, np.array(start), rule, ((step, ()) for step in range(steps + 1)))
    with np.errstate(over="ignore", invalid="ignore"):
        states = list(loop)
    return np.array([s.theta for s in states]), np.array([s.cost for s in states])


def draw_map(ax: plt.Axes, cost: Callable, minima: list[float]) -> None:
    plotting.cost_contours(ax, lambda *p: cost(np.array(p))[0], (-1.5, 1.5), (-0.6, 0.6), levels=7)
    ax.plot(minima, np.zeros(len(minima)), "*", color=BLACK, markersize=10, zorder=5)
    ax.set(xlim=(-1.5, 1.5), ylim=(-0.6, 0.6))


angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 20)
circle = np.column_stack([np.cos(angles), np.sin(angles)])
turn = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
narrow = np.diag([1e-4, 1])
LANDSCAPES = {
    "round bowl": (partial(ravine, hessian=np.eye(2)), circle),
    "ravine": (partial(ravine, hessian=np.diag([0.01, 1])), circle),
    "narrow ravine": (partial(ravine, hessian=narrow), circle),
    "the same, turned 45°": (partial(ravine, hessian=turn.T @ narrow @ turn), circle @ turn),
    "saddle": (saddle, circle * [1e-4, 1]),
}

# %%
# How much momentum?
# ------------------
fig, (top, bottom) = plt.subplots(2, 1, figsize=(7, 5))
draw_map(top, LANDSCAPES["ravine"][0], [0])
top.set(xlabel="θ₁", ylabel="θ₂")
bottom.set(xlabel="step", ylabel="cost $J$", yscale="log", xlim=(0, 60), ylim=(1e-9, 1))


def roll(beta: float) -> tuple[np.ndarray, ...]:
    return trace(LANDSCAPES["ravine"][0], [-1.3, 0.25], Momentum(1.8, beta, "sum"), 60)


def draw_beta(beta: float) -> str:
    path, costs = roll(beta)
    top.plot(*path.T, "o-", color=ORANGE, linewidth=1, markersize=2.5)
    bottom.plot(costs, color=RED)
    return f"cost after 60 steps: {costs[-1]:.1e}"


betas = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99]
assert min(betas, key=lambda beta: roll(beta)[1][-10:].max()) == 0.75
bottom.plot(roll(0.0)[1], ":", color=GREY, label="β = 0")
bottom.legend(loc="lower left")
plotting.show_slider(
    fig,
    "beta",
    draw_beta,
    {"momentum β": betas},
    start=0.5,
    alt="Sixty steps along a ravine, above their costs. With no momentum the path falls short; "
    "near 0.75 it arrives; near 1 it overshoots and swings to and fro.",
)

# %%
# Every rule at its own best rate
# -------------------------------
# A run has arrived when its cost drops below a millionth and stays there until step 1,000.
RATES = np.geomspace(1e-3, 100, 41)


def arrivals(cost: Callable, starts: np.ndarray, rule: type[Optimizer]) -> np.ndarray:
    """The step of arrival for each rate and start. A column of rates tries them all at once."""
    grid = np.tile(starts, (len(RATES), 1, 1))
    _, costs = trace(cost, grid, rule(lambda step: RATES[:, None, None]), 1000)
    stays_low = np.logical_and.accumulate(costs[::-1] < 1e-6)  # Counting back from the end.
    return len(costs) - stays_low.sum(axis=0)


def count(steps: float) -> str:
    return f"{steps:.0f}" if steps <= 1000 else ">1000"


best_rate, median, slowest, rows = {}, {}, {}, []
for place, (cost, starts) in LANDSCAPES.items():
    rows.append([place])
    for name, (rule, _, _) in RULES.items():
        steps = np.sort(arrivals(cost, starts, rule), axis=1)
        best = steps[:, 10].argmin()  # Judged by the middle one of the twenty starts.
        middle, last = steps[best, [10, -1]]
        # A rule that never arrives gets furthest just below its limit of 2 / L.
        best_rate[place, name] = RATES[best] if middle <= 1000 else RATES[RATES < 2][-1]
        median[place, name], slowest[place, name] = middle, last
        spread = f" ({count(last)})" if middle <= 1000 else ""
        rows[-1].append(count(middle) + spread)
plotting.show_table("arrivals", ["landscape", *RULES], rows)
assert median["round bowl", "plain"] == 1
assert median["narrow ravine", "Adam"] < median["narrow ravine", "momentum"] / 3
assert median["the same, turned 45°", "Adam"] > median["narrow ravine", "momentum"]
assert median["the same, turned 45°", "momentum"] == median["narrow ravine", "momentum"]
assert median["narrow ravine", "RMSprop"] < 1000 < median["the same, turned 45°", "RMSprop"]
assert slowest["round bowl", "RMSprop"] > 1000
assert max(RULES, key=lambda name: median["saddle", name]) == "plain"


# %%
# Two races
# ---------
def race(name: str, place: str, start: list[float], minima: list[float], alt: str) -> None:
    cost = LANDSCAPES[place][0]
    mosaic = [["plain", "momentum"], ["RMSprop", "Adam"], ["cost", "cost"]]
    fig, axes = plt.subplot_mosaic(mosaic, figsize=(7, 7), height_ratios=[1, 1, 1.35])
    runs = {}
    for label, (rule, color, dashes) in RULES.items():
        rate = best_rate[place, label]
        runs[label] = trace(cost, start, rule(rate), 600)
        draw_map(axes[label], cost, minima)
        axes[label].set(title=f"{label}, α = {rate:.2g}", xlabel="θ₁", ylabel="θ₂")
        axes["cost"].plot([], [], dashes, color=color, label=label)
    axes["cost"].set(xlabel="step", ylabel="cost $J$", yscale="log", xlim=(0, 600), ylim=(1e-10, 1))
    fig.legend(loc="outside lower center", ncols=4)

    def draw(step: int) -> str:
        for label, (_, color, dashes) in RULES.items():
            path, costs = runs[label]
            axes[label].plot(*path[: step + 1].T, color=color, linewidth=1)
            axes[label].plot(*path[step], "o", color=color, markeredgecolor=BLACK, zorder=6)
            axes["cost"].plot(costs[: step + 1], dashes, color=color, linewidth=1.4)
        return f"step {step}"

    frames = plotting.spaced(range(601), 26, log=True)
    plotting.show_animation(fig, name, draw, frames, alt=alt, fps=4)


race(
    "ravine",
    "narrow ravine",
    [-1.0, 0.25],
    [0],
    "Four rules in a narrow ravine. Plain descent stalls on the floor, momentum creeps along it, "
    "and RMSprop and Adam curve in to the minimum.",
)
race(
    "saddle",
    "saddle",
    [1e-4, 0.45],
    [-1, 1],
    "Four rules near a saddle between two minima. RMSprop and Adam turn aside at once, momentum "
    "after a pause, and plain descent only after hundreds of steps.",
)


# %%
# A local minimum
# ---------------
def two_dips(theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (theta**2 - 1) ** 2 / 4 + 0.15 * theta, theta**3 - theta + 0.15


fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.7), sharey=True, width_ratios=[1, 2])
positions = np.linspace(-1.8, 2.1, 200)
left.plot(two_dips(positions)[0], positions, color=GREY)
left.set(xlabel="cost $J$", ylabel="θ", xlim=(-0.3, 1.5))
left.text(0.35, 0.85, "local", fontsize=10.5)
left.text(0.1, -1.12, "global", fontsize=10.5)
for label, (rule, color, dashes) in RULES.items():
    path, _ = trace(two_dips, 2.0, rule(0.1), 150)
    right.plot(path, dashes, color=color, label=label, linewidth=1.6)
    assert (path[-1] < 0) == (label == "momentum")
assert trace(two_dips, 1.8, Momentum(0.1), 600)[0][-1] > 0
fig.legend(loc="outside upper center", ncols=4)
right.set_xlabel("step")
plotting.show_figure(
    fig,
    "dips",
    alt="A cost with a shallow dip near 1 and a deep one near −1. From 2, momentum coasts through "
    "to the deep dip; the other three rules stay in the shallow one.",
)
