"""
Why the lasso reaches zero
==========================

Three views of the kink in the lasso's penalty: a diamond beside ridge's disc, the cost along one
weight, and coordinate descent, which minimises along one weight after another.
"""

import matplotlib.pyplot as plt
import numpy as np

from mlalgos.datasets import load_auto_mpg
from mlalgos.linear_model import (
    Lasso,
    LinearRegression,
    Ridge,
    coordinate_descent,
    coordinate_sweep,
    soft_threshold,
)
from mlalgos.plotting import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    cost_contours,
    report,
    show_animation,
    show_slider,
    use_style,
)
from mlalgos.preprocessing import StandardScaler

use_style()
cars = load_auto_mpg()
y = cars.target - cars.target.mean()
m = len(y)


def standardised(*names: str) -> np.ndarray:
    columns = [cars.feature_names.index(name) for name in names]
    return StandardScaler().fit_transform(cars.data[:, columns])


def cost(X: np.ndarray, w: np.ndarray, penalty: float = 0) -> float:
    return np.mean((X @ w - y) ** 2) / 2 + penalty * np.abs(w).sum()


# %%
# The disc and the diamond
# ------------------------
# Each shape holds the weights whose penalty is no larger than the solution's.

X = standardised("weight", "model_year")
free = LinearRegression().fit(X, y).coef_
curvatures, directions = np.linalg.eigh(X.T @ X / m)
angles = np.linspace(0, 2 * np.pi, 201)
circle = np.array([np.cos(angles), np.sin(angles)])

fig, axes = plt.subplots(1, 2, figsize=(7, 4.4), sharey=True)
for ax, title in zip(axes, ("ridge", "lasso"), strict=True):
    ax.axhline(0, color=GREY, lw=0.8)
    ax.axvline(0, color=GREY, lw=0.8)
    ax.plot(*free, "*", color=BLACK, ms=11, label="least squares")
    ax.set(title=title, xlabel="$w_1$ (the car's mass)", aspect="equal")
    ax.set(xlim=(-12.5, 8.5), ylim=(-8.5, 10.5), xticks=[-10, -5, 0, 5], yticks=[-5, 0, 5])
axes[0].set_ylabel("$w_2$ (model year)")
axes[0].plot([], [], color=BLUE, label="contour of J")
axes[0].plot([], [], "o", color=ORANGE, mec=BLACK, label="penalised weights")
handles, labels = axes[0].get_legend_handles_labels()
fig.legend(handles, labels, loc="outside lower center", ncols=3, frameon=False)


def draw_shapes(penalty: float) -> str:
    ridge, lasso = Ridge(alpha=m * penalty).fit(X, y).coef_, Lasso(alpha=penalty).fit(X, y).coef_
    for ax, w, order in zip(axes, (ridge, lasso), (2, 1), strict=True):
        outline = circle / np.linalg.norm(circle, order, axis=0) * np.linalg.norm(w, order)
        ax.fill(*outline, facecolor=(ORANGE, 0.25), edgecolor=ORANGE, lw=2)
        radii = np.sqrt(2 * (cost(X, w) - cost(X, free)) / curvatures)
        ax.plot(*(free[:, None] + directions * radii @ circle), color=BLUE)
        ax.plot(*w, "o", color=ORANGE, mec=BLACK, ms=8)
    text = "ridge ({:.2f}, {:.2f}), lasso ({:.2f}, {:.2f})".format(*ridge, *lasso)
    return text.replace("-", "−")


penalties = np.arange(1, 25) / 4
show_slider(
    fig,
    "geometry",
    draw_shapes,
    {"penalty λ": penalties},
    start=2.0,
    alt="""An elliptical contour of the cost touches a disc on the left and a diamond on the right.
    As the penalty grows both shapes shrink. The touching point reaches the diamond's corner, where
    the second weight is zero, but never reaches the axis on the disc.""",
)
report(corner=min(p for p in penalties if Lasso(alpha=p).fit(X, y).coef_[1] == 0))

# %%
# One weight
# ----------
# The cost along one weight, with curvature 1 and penalty 1.

w_range, rhos = np.linspace(-3, 3, 121), np.arange(-12, 13) / 4
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
left.set(xlabel="weight $w_j$", ylabel="penalised cost", xlim=(-3, 3), ylim=(-2.5, 4))
right.plot(rhos, rhos, ":", color=GREY, label="no penalty")
right.plot(rhos, rhos / 2, "--", color=BLUE, label="ridge")
right.plot(rhos, [soft_threshold(rho, 1) for rho in rhos], color=ORANGE, label="lasso")
right.set(xlabel=r"$\rho_j$", ylabel="best weight")
right.legend(loc="upper left")


def draw_kink(rho: float) -> str:
    def height(w: np.ndarray | float) -> np.ndarray | float:
        return w**2 / 2 - rho * w + abs(w)

    best = soft_threshold(rho, 1)
    assert np.isclose(w_range[np.argmin(height(w_range))], best)
    left.plot(w_range, height(w_range), color=ORANGE)
    left.plot(best, height(best), "o", color=BLACK)
    right.plot(rho, best, "o", color=BLACK)
    return f"the lasso's best weight is {best:.2f}".replace("-", "−")


show_slider(
    fig,
    "threshold",
    draw_kink,
    {"ρ": rhos},
    start=0.5,
    alt="""On the left, a cost curve with a kink at zero, and its lowest point. On the right, the
    best weight against rho: flat at zero between minus 1 and 1, and rising outside that range.""",
)

# %%
# Coordinate descent
# ------------------
# A sweep changes the first weight and then the second, so each makes two frames.

X, penalty = standardised("horsepower", "weight"), 1.0
corners = [np.zeros(2)]
for _ in range(15):
    before = corners[-1]
    after = coordinate_sweep(X.T @ X / m, X.T @ y / m, before, penalty)
    corners += [np.array([after[0], before[1]]), after]
sweeps = list(coordinate_descent(X, y, np.zeros(2), penalty))
minimum = sweeps[-1]

fig, ax = plt.subplots(figsize=(7, 4.6))
cost_contours(ax, lambda w1, w2: cost(X, np.array([w1, w2]), penalty), (-6.5, 2), (-6, 1))
ax.axhline(0, color=GREY, lw=0.8)
ax.axvline(0, color=GREY, lw=0.8)
ax.plot(*minimum, "*", color=BLACK, ms=13, label="minimum", zorder=3)
ax.set(xlabel="$w_1$ (horsepower)", ylabel="$w_2$ (the car's mass)")
ax.legend(loc="lower left")


def draw_move(move: int) -> str:
    ax.plot(*np.transpose(corners[: move + 1]), color=ORANGE)
    ax.plot(*corners[move], "o", color=ORANGE, mec=BLACK, ms=8)
    action = f"sweep {(move + 1) // 2}, moved {'w₁' if move % 2 else 'w₂'}" if move else "start"
    return f"{action}: penalised cost {cost(X, corners[move], penalty):.3f}"


show_animation(
    fig,
    "zigzag",
    draw_move,
    range(len(corners)),
    fps=3,
    alt="""Coordinate descent on the contours of the lasso's cost. From the origin it moves far
    along the horsepower axis, then descends a staircase of shrinking steps to the minimum.""",
)
report(correlation=np.corrcoef(X.T)[0, 1], sweeps_with_shortcut=len(sweeps))
assert np.all(np.diff([cost(X, w, penalty) for w in corners]) < 0)
assert 0.01 < np.linalg.norm(corners[-1] - minimum) < 0.1
