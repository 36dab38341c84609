"""
Two ways to be unusual: far from the Gaussian, or easy to cut off
=================================================================

The Mahalanobis distance finds an odd car. Generated tables then show how anomalies hide by
stretching the Gaussian, how random cuts isolate a stray point, and what each method overlooks.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from mlalgos.anomaly import GaussianDetector, concentrate
from mlalgos.datasets import load_auto_mpg
from mlalgos.ensemble import IsolationForest, isolate
from mlalgos.mixture import Gaussian, GaussianMixture, fit_gaussian, squared_mahalanobis
from mlalgos.plotting import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    RED,
    report,
    show_animation,
    show_figure,
    use_style,
)

use_style()
rng = np.random.default_rng(0)
FLOOR = np.full(2, 1e-9)


def mesh(ax: Axes, points: int = 90) -> np.ndarray:
    """Points that cover the axes, shape (points, points, 2)."""
    across, up = np.linspace(*ax.get_xlim(), points), np.linspace(*ax.get_ylim(), points)
    return np.dstack(np.meshgrid(across, up))


def draw_distances(ax: Axes, gaussian: Gaussian, levels: list[float]) -> None:
    grid = mesh(ax, 150)
    D = np.sqrt(squared_mahalanobis(grid.reshape(-1, 2), gaussian)).reshape(150, 150)
    ax.contour(grid[..., 0], grid[..., 1], D, levels, colors=ORANGE, linewidths=1.5)


# %%
# An odd car
# ----------

cars = load_auto_mpg().data[:, [3, 2]] * [0.45359237e-3, 1]  # Pounds to tonnes.
gaussian = fit_gaussian(cars, np.ones(len(cars)), FLOOR)
D = np.sqrt(squared_mahalanobis(cars, gaussian))
deviations = np.abs(cars - cars.mean(axis=0)) / cars.std(axis=0)
odd = D.argmax()
rivals = deviations.max(axis=1) >= deviations[odd].max()
assert rivals.sum() == 4 and np.sum(cars[rivals, 0] > 1.9) == 3  # The odd car, and 3 heavy ones.
report(odd_mass=deviations[odd, 0], odd_power=deviations[odd, 1])
report(odd_distance=D[odd], next_distance=np.sort(D)[-2])

fig, ax = plt.subplots(figsize=(7, 4))
ax.plot(*cars.T, "o", color=BLUE, markersize=3.5, alpha=0.6)
ax.plot(*cars[odd], "o", color=RED, markerfacecolor="none", markeredgewidth=2, markersize=14)
ax.set(xlabel="mass (tonnes)", ylabel="engine power (horsepower)")
ax.set(xlim=(0.5, 2.6), ylim=(20, 250))
draw_distances(ax, gaussian, [1, 2, 3])
ax.plot([], [], color=ORANGE, linewidth=1.5, label="D = 1, 2 and 3")
ax.legend(loc="lower right")
show_figure(
    fig,
    "cars",
    alt="Horsepower against mass for 392 cars, in a rising band inside three tilted ellipses. One "
    "ringed car of average mass and very high power lies far outside them.",
)

# %%
# Anomalies that hide each other
# ------------------------------

ordinary = rng.multivariate_normal([0, 0], [[2, 1.4], [1.4, 2]], 160)
X = np.vstack([ordinary, rng.normal((3.2, -2.6), 0.35, (40, 2))])
plain = fit_gaussian(X, np.ones(len(X)), FLOOR)
states = [(plain, np.ones(len(X), dtype=bool)), *concentrate(X, plain, 150, FLOOR)]
clump = [np.sqrt(np.median(squared_mahalanobis(X[160:], state[0]))) for state in states]
assert clump[0] < 2.2 and not states[-1][1][160:].any()
report(hidden=clump[0], exposed=clump[-1])

fig, ax = plt.subplots(figsize=(7, 4))
ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(-6.5, 6.5), ylim=(-5.5, 5.5))
ax.plot([], [], "o", color=BLUE, markersize=4, label="fitted")
ax.plot([], [], "x", color=RED, markersize=5, label="left out")
ax.plot([], [], color=ORANGE, linewidth=1.5, label="D = 3")
ax.legend(loc="upper left")


def draw_round(t: int) -> str:
    gaussian, kept = states[t]
    ax.plot(*X[kept].T, "o", color=BLUE, markersize=4, alpha=0.7)
    ax.plot(*X[~kept].T, "x", color=RED, markersize=5)
    draw_distances(ax, gaussian, [3])
    return f"round {t}: the clump is at D = {clump[t]:.1f}"


show_animation(
    fig,
    "concentrate",
    draw_round,
    range(len(states)),
    fps=1.5,
    alt="A wide ellipse covers both a tilted cloud and a clump beside it. Round by round the "
    "clump's points are left out, and the ellipse narrows until it covers only the cloud.",
)

# %%
# Random cuts
# -----------

X = np.vstack([rng.normal(size=(63, 2)), [4.2, 3.4]])
feature, threshold, depths, sizes = isolate(X, np.arange(64), np.random.default_rng(1)).T
levels = [depths == depth for depth in np.unique(depths)]
boxes, cuts = [np.array([[-3.5, -3.5], [5.0, 4.5]])], []  # A box is its low and its high corner.
for level in levels[:-1]:
    lines, halves = [], []
    for box, j, cut in zip(boxes, feature[level].astype(int), threshold[level], strict=True):
        if j >= 0:
            line, left, right = box.copy(), box.copy(), box.copy()
            line[:, j] = left[1, j] = right[0, j] = cut
            lines.append(line)
            halves += [left, right]
    boxes = halves
    cuts.append(np.array(lines))

fig, ax = plt.subplots(figsize=(7, 4))
ax.plot(*X[:-1].T, "o", color=BLUE, markersize=4)
ax.plot(*X[-1], "D", color=RED, markersize=7)
ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(-3.5, 5), ylim=(-3.5, 4.5))
ax.grid(False)


def draw_depth(depth: int) -> str:
    for age, lines in enumerate(cuts[:depth][::-1]):
        ax.plot(*lines.T, color=GREY if age else BLACK, linewidth=1 if age else 1.8)
    alone = np.sum(sizes[depths <= depth] == 1)
    return f"depth {depth}: {alone} of 64 points isolated"


show_animation(
    fig,
    "cuts",
    draw_depth,
    range(len(levels)),
    fps=1,
    alt="Random horizontal and vertical cuts divide a cloud of points. A stray point in the corner "
    "soon has a large box to itself, while the middle of the cloud is still crowded at depth six.",
)
scores = -IsolationForest(random_state=0).fit(X).score_samples(X)
assert scores.argmax() == 63 and sizes[levels[1]].tolist() == [63, 1]
report(stray_score=scores[-1], median_score=np.median(scores))

# %%
# What each method calls ordinary
# -------------------------------

tables = {
    "two clumps": rng.normal(0, 0.7, (400, 2)) + np.repeat([[-2.5, -2.5], [2.5, 2.5]], 200, axis=0),
    "a thin band": rng.multivariate_normal([0, 0], [[3, 2.93], [2.93, 3]], 400),
}
models = {
    "one Gaussian": GaussianDetector(support_fraction=1),
    "isolation forest": IsolationForest(random_state=0),
    "two Gaussians": GaussianMixture(2, random_state=0),
}
probes = {"two clumps": [0, 0], "a thin band": [-0.9, 0.9]}
fig, axes = plt.subplots(2, 3, figsize=(7, 5), sharex=True, sharey=True)
passes = []
for row, (name, X) in zip(axes, tables.items(), strict=True):
    for ax, (title, model) in zip(row, models.items(), strict=True):
        threshold = np.quantile(model.fit(X).score_samples(X), 0.05)
        ax.set(xlim=(-6, 6), ylim=(-6, 6), xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
        grid = mesh(ax)
        heights = model.score_samples(grid.reshape(-1, 2)).reshape(90, 90)
        ax.contourf(*grid.transpose(2, 0, 1), heights, [threshold, 1e9], colors=ORANGE, alpha=0.4)
        ax.plot(*X.T, "o", color=BLUE, markersize=1.5)
        ax.plot(*probes[name], "X", color=BLACK, markeredgecolor="white", markersize=9)
        ax.set_title(title if name == "two clumps" else "")
        ax.label_outer()
        passes.append(bool(model.score_samples([probes[name]])[0] > threshold))
assert passes == [True, False, False, False, True, False]
show_figure(
    fig,
    "regions",
    alt="The region that three detectors call ordinary. For two clumps, one Gaussian includes the "
    "empty middle. For a thin diagonal band, the forest includes empty space on both sides. Two "
    "Gaussians fit both tables closely.",
)
