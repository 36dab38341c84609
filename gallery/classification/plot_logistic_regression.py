"""
From a line to a sigmoid
========================

One large tumour pulls a least-squares line off the nine made-up ones. A sigmoid, judged by the
cross-entropy, has no such trouble. Newton's method finds the lowest cross-entropy by jumping to the
bottom of one parabola after another.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from mlalgos.datasets import load_tumours
from mlalgos.linear_model import LinearRegression, LogisticCost, newton_steps
from mlalgos.losses import binary_cross_entropy, sigmoid
from mlalgos.plotting import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    RED,
    show_animation,
    show_figure,
    show_slider,
    use_style,
)

use_style()
X, y = load_tumours(return_X_y=True)
sizes = X[:, 0]


def draw_tumours(ax: Axes) -> None:
    ax.plot(sizes[y == 0], y[y == 0], "o", color=BLUE, label="benign", zorder=3)
    ax.plot(sizes[y == 1], y[y == 1], "^", color=ORANGE, label="malignant", zorder=3)
    ax.axhline(0.5, color=GREY, linestyle=":", linewidth=1)
    ax.set_xlabel("size")


# %%
# A line, and a tenth tumour
# --------------------------

fig, ax = plt.subplots(figsize=(7, 3.6))
draw_tumours(ax)
ax.set(xlim=(0, 52), ylim=(-0.2, 1.7), ylabel="label, and the line's prediction")
ax.legend(loc="lower right")


def draw_line(size: int) -> str:
    line = LinearRegression().fit(np.vstack([X, [size]]), np.append(y, 1))
    threshold = (0.5 - line.intercept_) / line.coef_[0]
    wrong = (line.predict(X) > 0.5) != y
    ax.plot([0, 52], line.predict([[0], [52]]), color=BLACK)
    ax.axvline(threshold, color=BLACK, linestyle="--", linewidth=1)
    ax.plot(size, 1, "^", color=ORANGE, markersize=11, markeredgecolor=BLACK)
    ax.plot(sizes[wrong], y[wrong], "o", color=RED, markersize=14, fillstyle="none")
    return f"malignant above size {threshold:.1f}; mistakes: {wrong.sum()}"


show_slider(
    fig,
    "line",
    draw_line,
    {"size of the tenth tumour": range(10, 51, 5)},
    start=40,
    alt="A line through tumours labelled 0 and 1. As one malignant tumour moves far to the right, "
    "the line flattens, crosses one half earlier, and calls a benign tumour malignant.",
)

# %%
# A sigmoid, by hand
# ------------------

grid = np.linspace(0, 13, 300)
fig, ax = plt.subplots(figsize=(7, 3.4))
draw_tumours(ax)
ax.set(xlim=(0, 13), ylim=(-0.08, 1.08), ylabel="probability of malignant")
ax.legend(loc="lower right")


def draw_sigmoid(w: float, middle: float) -> str:
    z = w * (sizes - middle)
    ax.plot(grid, sigmoid(w * (grid - middle)), color=BLACK)
    ax.vlines(sizes, y, sigmoid(z), color=RED, linewidth=1.2)
    return f"b = −{w * middle:.1f}, cross-entropy {binary_cross_entropy(z, y)[0]:.3f}"


show_slider(
    fig,
    "sigmoid",
    draw_sigmoid,
    {"weight w": [0.25, 0.5, 1, 2, 4, 8], "boundary −b/w": [3.3, 4.3, 5.3, 6.3, 7.3]},
    start=(1, 4.3),
    alt="An S-shaped curve from 0 to 1 over the nine tumours. A larger weight makes it steeper, "
    "and the boundary slides it sideways.",
)

# %%
# The loss of one malignant tumour
# --------------------------------

z = np.linspace(-6, 6, 300)
fig, ax = plt.subplots(figsize=(7, 3.4))
ax.plot(z, -np.log(sigmoid(z)), color=BLUE, label="cross-entropy, −log p")
ax.plot(z, (z - 1) ** 2 / 2, "--", color=ORANGE, label="line, ½(z − 1)²")
ax.plot(z, (sigmoid(z) - 1) ** 2 / 2, "-.", color=BLACK, label="sigmoid, ½(p − 1)²")
ax.set(xlabel="score z", ylabel="loss when y = 1", xlim=(-6, 6), ylim=(-0.1, 4))
fig.legend(loc="outside upper center", ncols=3, frameon=False)
show_figure(
    fig,
    "losses",
    alt="Three losses against the score. The line's squared error rises on both sides of 1. The "
    "sigmoid's squared error is flat on the far left. The cross-entropy slopes on the left and "
    "fades to zero on the right.",
)

# %%
# Newton's method on one parameter
# --------------------------------
# A model with only a bias, and the labels 0, 1, 1, 1. Each step makes two frames.

J = LogisticCost(np.ones((4, 1)), np.array([0, 1, 1, 1]))
states = list(newton_steps(J, np.array([-1.5])))
biases = np.linspace(-2.5, 4.5, 141)

fig, ax = plt.subplots(figsize=(7, 3.6))
ax.plot(biases, [J.at(np.array([b])).cost for b in biases], color=BLUE, label="cost")
ax.plot([], [], "--", color=ORANGE, label="parabola")
ax.plot(np.log(3), J.at(np.log([3])).cost, "*", color=BLACK, markersize=13, label="minimum")
ax.set(xlabel="bias b", ylabel="cost J", xlim=(-2.5, 4.5), ylim=(0, 2))
ax.legend(loc="lower left")


def draw_newton(frame: int) -> str:
    step, jumped = divmod(frame, 2)
    before, here = states[step], states[step + jumped]
    p, move = sigmoid(before.theta[0]), biases - before.theta[0]
    g, H = p - 3 / 4, p * (1 - p)
    ax.plot(biases, before.cost + g * move + H * move**2 / 2, "--", color=ORANGE)
    ax.plot(here.theta, here.cost, "o", color=ORANGE, markeredgecolor=BLACK, markersize=8)
    if not jumped:
        return f"step {step + 1}: draw the parabola at b = {here.theta[0]:.3f}".replace("-", "−")
    assert np.allclose(here.theta, before.theta - g / H)
    ax.vlines(here.theta, before.cost - g**2 / (2 * H), here.cost, color=GREY, linestyle=":")
    return f"step {step + 1}: jump to its lowest point, b = {here.theta[0]:.3f}"


show_animation(
    fig,
    "parabolas",
    draw_newton,
    range(8),
    fps=1,
    alt="A parabola touches the cost curve at a dot, and the dot jumps to the parabola's lowest "
    "point. The first jump overshoots the minimum, and the fourth lands on it.",
)
