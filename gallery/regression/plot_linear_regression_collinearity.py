"""
Columns that nearly repeat each other
=====================================

As two features grow alike, noise moves their weights further, and so does rounding. The first is
in the data. The second depends on how the equations are solved.
"""

from contextlib import suppress

import matplotlib.pyplot as plt
import numpy as np
from sklearn import linear_model

from mlalgos.linear_model import LinearRegression, triangularise
from mlalgos.metrics import root_mean_squared_error
from mlalgos.plotting import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    report,
    show_figure,
    show_slider,
    use_style,
)

use_style()
rng = np.random.default_rng(0)

# %%
# What noise does
# ---------------
# 100 generated data sets of y = x₁ + x₂ plus noise of standard deviation 1. Each has 50 rows to
# fit and 200 to score. The same random numbers serve every correlation.

draws = rng.normal(size=(100, 3, 250))


def fit_all(correlation: float) -> tuple[np.ndarray, np.ndarray, float]:
    """The last training table, the weights of every fit, and their mean held-out error."""
    weights, errors = [], []
    for x1, other, noise in draws:
        x2 = correlation * x1 + np.sqrt(1 - correlation**2) * other
        X, y = np.column_stack([x1, x2]), x1 + x2 + noise
        model = LinearRegression().fit(X[:50], y[:50])
        weights.append(model.coef_)
        errors.append(root_mean_squared_error(y[50:], model.predict(X[50:])))
    return X[:50], np.array(weights), float(np.mean(errors))


fits = {c: fit_all(c) for c in (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.998, 0.999)}
assert np.ptp([error for _, _, error in fits.values()]) < 0.01

fig, (features, found) = plt.subplots(1, 2, figsize=(7, 3.7))
features.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(-3.5, 3.5), ylim=(-3.5, 3.5))
features.set_title("one training set")
found.axline((1, 1), slope=-1, color=GREY, linestyle="--", linewidth=1, label="$w_1 + w_2 = 2$")
found.plot(1, 1, "+", color=BLACK, markersize=9, zorder=3, label="true weights")
found.set(xlabel="$w_1$", ylabel="$w_2$", xlim=(-9, 11), ylim=(-9, 11))
found.locator_params(nbins=5)
found.set_title("weights from 100 such sets")
found.legend(loc="upper right")


def draw(correlation: float) -> str:
    X, weights, error = fits[correlation]
    features.plot(*X.T, "o", color=BLUE, markersize=4)
    found.plot(*weights.T, "D", color=ORANGE, markersize=3, alpha=0.7)
    return (
        f"standard deviation of w₁ {weights[:, 0].std():.2f}, "
        f"of w₁ + w₂ {weights.sum(axis=1).std():.2f}; held-out RMSE {error:.2f}"
    )


show_slider(
    fig,
    "collinearity",
    draw,
    {"correlation": list(fits)},
    start=0.99,
    alt="As the correlation of two features nears 1, the training points close up into a line, and "
    "the fitted weights spread from a tight spot into a long streak along w₁ + w₂ = 2.",
)
report(spread_ratio=fits[0.999][1][:, 0].std() / fits[0][1][:, 0].std())

# %%
# What rounding does
# ------------------
# There is no noise here. Every entry is a multiple of 2⁻⁴⁰, so ``X @ exact`` is computed without
# rounding, and any error in the weights is the solver's.

exact = np.array([3, 1.5, -2])
solvers = {
    "invert XᵀX": lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y,
    "solve with XᵀX": lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
    "QR": lambda X, y: np.linalg.solve(*triangularise(X, y)),
    "mlalgos": lambda X, y: LinearRegression().fit(X, y).coef_,
    "scikit-learn": lambda X, y: linear_model.LinearRegression().fit(X, y).coef_,
}


def correct_digits(gap: float) -> list[float]:
    """The condition number of a table whose first columns differ by ``gap``, then each score."""
    X = rng.normal(size=(100, 3))
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    X = np.round(X * 2**40) / 2**40
    errors = np.ones(len(solvers))
    for k, solve in enumerate(solvers.values()):
        with suppress(np.linalg.LinAlgError):  # No answer counts as no digits.
            errors[k] = np.abs(solve(X, X @ exact) - exact).max() / np.abs(exact).max()
    return [np.linalg.cond(X) ** 2, *-np.log10(errors.clip(1e-16, 1))]


trials = np.array([[correct_digits(10.0**-k) for _ in range(20)] for k in range(9)])
condition, *digits = np.median(trials, axis=1).T
low, high = np.quantile(trials[:, :, 1:], [0.1, 0.9], axis=1).transpose(0, 2, 1)

fig, ax = plt.subplots()
styles = [(RED, "v-"), (PURPLE, "x--"), (BLUE, "s-"), (ORANGE, "o--"), (GREY, "d:")]
for k, (name, (color, style)) in enumerate(zip(solvers, styles, strict=True)):
    ax.fill_between(condition, low[k], high[k], color=color, alpha=0.12, linewidth=0)
    ax.plot(condition, digits[k], style, color=color, label=name, linewidth=1.5)
ax.set(xscale="log", xlabel="condition number of XᵀX", ylabel="correct digits in the weights")
ax.legend(loc="lower left")
show_figure(
    fig,
    "digits",
    alt="Correct digits against the condition number. Inverting XᵀX and solving with it both fall "
    "from 15 digits to none at 10¹⁶. QR and mlalgos fall half as fast and keep 8. scikit-learn "
    "follows QR up to about 10¹², and then drops below one digit.",
)
invert, solve, qr, ours, theirs = digits
assert np.abs(invert - solve).mean() < 0.5 and invert[-1] < 1.5
assert np.abs(ours - qr).mean() < 1 and 7.5 < qr[-1] < 9.5
assert theirs[condition < 1e12].min() > 10 and theirs[condition > 1e12].max() < 1
