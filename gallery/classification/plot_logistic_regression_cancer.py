"""
Descent and Newton's method on breast tumours
=============================================

Gradient descent moves a boundary between benign and malignant tumours. Then, on all 30
measurements, it races Newton's method to the same minimum.
"""

import matplotlib.pyplot as plt
import numpy as np

from mlalgos.datasets import load_breast_cancer
from mlalgos.linear_model import GradientDescentClassifier, LinearState, LogisticCost, newton_steps
from mlalgos.losses import binary_cross_entropy
from mlalgos.model_selection import train_test_split
from mlalgos.plotting import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    report,
    show_animation,
    show_figure,
    spaced,
    use_style,
)
from mlalgos.preprocessing import StandardScaler

use_style()
X, benign = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, 1 - benign, random_state=0)

# %%
# Two measurements
# ----------------

two, two_test = X_train[:, :2], X_test[:, :2]
descent = GradientDescentClassifier(alpha=0, learning_rate=0.5, max_iter=1000, tol=None)
states = spaced(list(descent.fit_steps(two, y_train))[1:], 26, log=True)
epochs = [state.step for state in states]

fig, axes = plt.subplot_mosaic("ab;ac", figsize=(7, 4.2), width_ratios=(1.25, 1))
plane, costs, accuracies = axes.values()
plane.plot(*two[y_train == 0].T, "o", color=BLUE, markersize=3, label="benign")
plane.plot(*two[y_train == 1].T, "^", color=ORANGE, markersize=3.5, label="malignant")
plane.set(xlabel="mean radius", ylabel="mean texture", xlim=(6, 29), ylim=(8, 41))
for rows, labels, style, color, name in [
    (two, y_train, "-", PURPLE, "training"),
    (two_test, y_test, "--", GREEN, "held out"),
]:
    scores = [rows @ state.w + state.b for state in states]
    cost = [binary_cross_entropy(z, labels)[0] for z in scores]
    accuracy = [np.mean((z > 0) == labels) for z in scores]
    costs.plot(epochs, cost, style, color=color, label=name)
    accuracies.plot(epochs, accuracy, style, color=color)
costs.set(xscale="log", ylabel="cost")
accuracies.set(xscale="log", xlabel="epoch", ylabel="accuracy", ylim=(0.75, 1))
fig.legend(loc="outside upper center", ncols=4, frameon=False)
report(first_accuracy=accuracy[0], last_accuracy=accuracy[-1])
report(first_cost=cost[0], last_cost=cost[-1])
assert cost[-1] < 0.6 * cost[0] and abs(accuracy[-1] - accuracy[0]) < 0.07


def draw(state: LinearState) -> str:
    texture = np.array([8, 41])
    for z, style in [(-np.log(9), ":"), (0, "-"), (np.log(9), ":")]:
        radius = (z - state.b - state.w[1] * texture) / state.w[0]
        plane.plot(radius, texture, style, color=BLACK, linewidth=1.5)
    for ax in (costs, accuracies):
        ax.axvline(state.step, color=BLACK, linewidth=1)
    return f"epoch {state.step}: training cost {state.cost:.3f}"


show_animation(
    fig,
    "descent",
    draw,
    states,
    fps=4,
    alt="A straight boundary between benign and malignant tumours turns a little, while the lines "
    "of probability 0.1 and 0.9 close in on it. The cost falls steadily; accuracy changes little.",
)

# %%
# All thirty
# ----------
# Every method gets the same standardised table, and so the same penalised cost.

m, n = X_train.shape
standardised = StandardScaler().fit_transform(X_train)


def newton_gaps(X: np.ndarray) -> tuple[np.ndarray, float]:
    """How far above the minimum each of Newton's steps is, and that minimum."""
    A = np.column_stack([X, np.ones(m)])
    J = LogisticCost(A, y_train, penalty=np.append(np.full(n, 1 / m), 0))
    costs = np.array([state.cost for state in newton_steps(J, np.zeros(n + 1), tol=1e-6)])
    return costs - costs[-1], costs[-1]


gap, lowest = newton_gaps(standardised)
fig, ax = plt.subplots(figsize=(7, 3.6))
gaps = {}
for optimizer, style, color, name in [
    ("sgd", "--", ORANGE, "plain descent"),
    ("nesterov", "-.", GREY, "with momentum"),
]:
    model = GradientDescentClassifier(alpha=1 / m, optimizer=optimizer, max_iter=1000, tol=None)
    gaps[optimizer] = model.fit(standardised, y_train).loss_curve_ - lowest
    ax.plot(range(1, 1000), gaps[optimizer][1:], style, color=color, label=name)
ax.plot(range(1, len(gap)), gap[1:], "o-", color=BLUE, markersize=5, label="Newton")
ax.set(xscale="log", yscale="log", ylim=(1e-9, 1), xlabel="step", ylabel="cost above the minimum")
fig.legend(loc="outside upper center", ncols=3, frameon=False)
show_figure(
    fig,
    "race",
    alt="Distance from the minimum against steps, on logarithmic axes. Newton's curve plunges "
    "within ten steps. Descent needs a few hundred with momentum, and far more without.",
)
assert gaps["sgd"][-1] > 1e-6 > gaps["nesterov"].min()
report(newton_steps=np.argmax(gap < 1e-6), momentum_steps=np.argmax(gaps["nesterov"] < 1e-6))
report(raw_steps=np.argmax(newton_gaps(X_train)[0] < 1e-6))
