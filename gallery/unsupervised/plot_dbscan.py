"""
Clusters that spread from neighbour to neighbour
================================================

DBSCAN finds a ring, a blob inside it and a snake, which k-means cuts to pieces, and leaves the
scattered points out. Then comes a case in which no radius is right. All the points are generated.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from mlalgos.cluster import DBSCAN, KMeans, Neighbourhoods, grow_clusters
from mlalgos.distances import squared_distances
from mlalgos.plotting import (
    BLACK,
    BLUE,
    COLORS,
    GREY,
    LIGHT_GREY,
    MARKERS,
    report,
    show_animation,
    show_figure,
    show_slider,
    use_style,
)

use_style()
rng = np.random.default_rng(0)
EPS, MIN_SAMPLES = 0.4, 5
PALETTE = COLORS[:6]  # Grey and black are kept for noise.

angle, height = np.linspace(0, 2 * np.pi, 220), np.linspace(-2.5, 2.5, 130)
ring = 2 * np.c_[np.cos(angle), np.sin(angle)] + rng.normal(0, 0.12, (220, 2))
snake = np.c_[4 + 0.6 * np.sin(2 * height), height] + rng.normal(0, 0.12, (130, 2))
X = np.vstack([ring, rng.normal(0, 0.3, (70, 2)), snake, rng.uniform((-3, -3), (5.5, 3), (40, 2))])


def plane(ax: Axes, across: tuple = (-3.2, 5.7), up: tuple = (-3.2, 3.2)) -> None:
    ax.set(xlim=across, ylim=up, xlabel="$x_1$", ylabel="$x_2$", aspect="equal")


def draw_cluster(ax: Axes, points: np.ndarray, cluster: int, size: float, **style: str) -> None:
    marker, color = MARKERS[cluster % 5], PALETTE[cluster % 6]
    ax.plot(*points.T, marker, color=color, markersize=size, **style)


def draw_labels(ax: Axes, X: np.ndarray, labels: np.ndarray) -> str:
    ax.plot(*X[labels < 0].T, "x", color=GREY, markersize=3.5, mew=0.8)
    for cluster in range(labels.max() + 1):
        draw_cluster(ax, X[labels == cluster], cluster, size=2.5)
    return f"clusters: {labels.max() + 1}, noise points: {np.sum(labels < 0)}"


# %%
# Shapes without a centre
# -----------------------

models = {"k-means": KMeans(3, random_state=0), "DBSCAN": DBSCAN(EPS, min_samples=MIN_SAMPLES)}
fig, axes = plt.subplots(1, 2, figsize=(7, 3), sharey=True)
for ax, (name, model) in zip(axes, models.items(), strict=True):
    plane(ax)
    draw_labels(ax, X, model.fit_predict(X))
    ax.set_title(name)
    ax.label_outer()
show_figure(
    fig,
    "shapes",
    alt="A ring, a blob inside it, a snake and some scattered points. K-means cuts the ring and "
    "the blob in two. DBSCAN gives each shape a cluster and marks scattered points as noise.",
)
assert model.labels_.max() == 2

# %%
# The waves
# ---------

neighbourhoods = Neighbourhoods(X, EPS)
core = neighbourhoods.sizes() >= MIN_SAMPLES
waves = list(grow_clusters(neighbourhoods, core))

fig, ax = plt.subplots(figsize=(7, 4.6))
plane(ax)
ax.plot(*X.T, "o", color=LIGHT_GREY, markersize=3.5)


def draw_waves(count: int) -> str:
    labels = np.full(len(X), -1)
    for cluster, rows in waves[:count]:
        labels[rows] = cluster
    for cluster in range(labels.max() + 1):
        draw_cluster(ax, X[(labels == cluster) & core], cluster, size=4)
        draw_cluster(ax, X[(labels == cluster) & ~core], cluster, size=6, markerfacecolor="white")
    if count > len(waves):
        ax.plot(*X[labels < 0].T, "x", color=GREY, markersize=5)
        return f"no core point is left: the other {np.sum(labels < 0)} points are noise"
    for point in X[rows[core[rows]]]:
        disc = plt.Circle(point, EPS, facecolor=(GREY, 0.04), edgecolor=GREY, linewidth=0.4)
        ax.add_patch(disc)
    return f"wave {count}: cluster {cluster} gains {len(rows)}"


show_animation(
    fig,
    "waves",
    draw_waves,
    range(1, len(waves) + 2),
    fps=4,
    alt="From one point, colour spreads both ways round the ring, with discs about the newest "
    "points. Then the blob fills, and then the snake. The points never reached become crosses.",
)

# %%
# Choosing the radius
# -------------------

reach = np.sort(np.sqrt(np.sort(squared_distances(X, X))[:, MIN_SAMPLES - 1]))
radii = [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 1.0, 1.2]
fig, (ax, curve) = plt.subplots(1, 2, figsize=(7, 3.3), width_ratios=(1.7, 1))
plane(ax)
curve.plot(reach, color=BLUE)
curve.set(xlabel="rows, sorted", ylabel="core distance", ylim=(0, 1.6))


def draw_radius(eps: float) -> str:
    curve.axhline(eps, color=BLACK, linewidth=1)
    return draw_labels(ax, X, DBSCAN(eps, min_samples=MIN_SAMPLES).fit_predict(X))


show_slider(
    fig,
    "radius",
    draw_radius,
    {"ε": radii},
    start=EPS,
    alt="A small radius leaves fragments and noise, a middling one finds the three shapes, and a "
    "large one joins them. The sorted core distances stay low and then turn sharply up; the good "
    "radii lie just above the turn.",
)
good = [eps for eps in radii if DBSCAN(eps, min_samples=MIN_SAMPLES).fit_predict(X).max() == 2]
assert good == radii[radii.index(good[0]) : radii.index(good[-1]) + 1]
report(lowest_good=good[0], highest_good=good[-1])

# %%
# Two densities
# -------------

group = np.repeat([0, 1, 2], 100)
centres, spreads = np.array([[-2, 0.45], [-2, -0.45], [2.5, 0]]), np.array([[0.1], [0.1], [1.2]])
uneven = centres[group] + spreads[group] * rng.normal(size=(300, 2))
fig, axes = plt.subplots(1, 2, figsize=(7, 3), sharey=True)
for ax, eps in zip(axes, (0.3, 0.8), strict=True):
    plane(ax)
    draw_labels(ax, uneven, DBSCAN(eps, min_samples=MIN_SAMPLES).fit_predict(uneven))
    ax.set_title(f"ε = {eps}")
    ax.label_outer()
show_figure(
    fig,
    "densities",
    alt="Two tight groups close together and one loose group. A small radius separates the tight "
    "pair and calls most of the loose group noise. A large one finds the loose group and joins "
    "the pair.",
)
for eps in np.arange(0.05, 1.5, 0.025):
    labels = DBSCAN(eps, min_samples=MIN_SAMPLES).fit_predict(uneven)
    sizes = np.bincount(labels + 1)[1:]
    assert np.sum(sizes >= 80) < 3  # No radius finds most of each group.
