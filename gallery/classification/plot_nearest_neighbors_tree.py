"""
Skipping boxes with a k-d tree
==============================

A k-d tree sorts the rows into nested boxes, and a search opens only the boxes near the query.
With many columns, nearly every box is near. All the points are generated.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from mlalgos.neighbors import KDTree, build_tree, nearest_in_tree, squared_gap
from mlalgos.plotting import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    report,
    show_figure,
    show_slider,
    use_style,
)

use_style()
rng = np.random.default_rng(0)


def draw_box(ax: Axes, tree: KDTree, node: int, **style: object) -> None:
    low, high = tree.low[node], tree.high[node]
    ax.add_patch(plt.Rectangle(low, *(high - low), **{"fill": False, "edgecolor": GREY} | style))


def draw_query(ax: Axes, u: np.ndarray, square: float) -> None:
    ax.add_patch(plt.Circle(u, square**0.5, fill=False, color=BLACK, linestyle=":", zorder=3))
    ax.plot(*u, "*", color=BLACK, markersize=9)


def must_open(tree: KDTree, nodes: range, u: np.ndarray, k: int) -> list[int]:
    """Those of the nodes whose boxes are no further from u than its k-th neighbour is."""
    furthest = nearest_in_tree(tree, u, k)[0][0]
    return [node for node in nodes if squared_gap(tree, node, u) <= furthest]


# %%
# Eight rows
# ----------

X = np.array([[1, 1], [3, 2], [1, 7], [4, 6], [6, 3], [9, 1], [7, 8], [10, 6]])
tree, u = build_tree(X, leaf_size=2), np.array([4.0, 3.0])
fig, (ax, chart) = plt.subplots(1, 2, figsize=(7, 3.4), width_ratios=(1.3, 1))
ax.set(xlim=(0, 11), ylim=(0, 9.3), xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
ax.set(xticks=range(11), yticks=range(10))
ax.plot(*X.T, "o", color=BLUE, zorder=3)
draw_query(ax, u, nearest_in_tree(tree, u, 1)[0][0])
for node in (1, 2):
    draw_box(ax, tree, node, linestyle="--")
    ax.text(tree.low[node, 0] + 0.2, 4.3, f"node {node}")
for node in (3, 4, 5, 6):
    draw_box(ax, tree, node, fill=True, facecolor=(ORANGE if node < 5 else GREY, 0.25))
    ax.text(*(tree.low[node] + tree.high[node]) / 2, str(node), ha="center", va="center")

places = np.array([[4, 2], [2, 1], [6, 1], [1, 0], [3, 0], [5, 0], [7, 0]])
chart.set(xlim=(0, 8), ylim=(-0.8, 2.5))
chart.axis("off")
for node, (across, up) in enumerate(places):
    chart.plot(*places[[node, max(node - 1, 0) // 2]].T, color=GREY)
    ring = {"boxstyle": "circle", "facecolor": "white", "edgecolor": GREY}
    chart.text(across, up, str(node), ha="center", va="center", bbox=ring)
    if node < 3:
        chart.text(across + 0.55, up, f"by $x_{tree.column[node] + 1}$", size=9)
    else:
        rows = X[tree.order[tree.start[node] : tree.stop[node]]]
        listed = "\n".join(f"({a}, {b})" for a, b in rows)
        chart.text(across, -0.25, listed, ha="center", va="top", size=9)
show_figure(
    fig,
    "boxes",
    alt="Eight points in two tall boxes, each of which holds two smaller boxes of two points. A "
    "circle round the query passes through its nearest point, and falls short of the right-hand "
    "tall box. Beside them the same seven nodes are drawn as a tree.",
)

# %%
# Level by level
# --------------

X = rng.uniform((0, 0), (10, 6), size=(256, 2))
tree, u = build_tree(X, leaf_size=4), np.array([4.2, 3.3])
fig, ax = plt.subplots(figsize=(7, 4.2))
ax.set(xlim=(-0.2, 10.2), ylim=(-0.2, 6.2), xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
ax.plot(*X.T, "o", color=BLUE, markersize=2.5)
ax.grid(visible=False)
draw_query(ax, u, nearest_in_tree(tree, u, 5)[0][0])


def draw_level(level: int) -> str:
    nodes = range(2**level - 1, 2 ** (level + 1) - 1)
    opened = must_open(tree, nodes, u, 5)
    for node in nodes:
        draw_box(ax, tree, node, fill=node in opened, facecolor=(ORANGE, 0.4), linewidth=0.8)
    return f"the shaded boxes hold {np.sum((tree.stop - tree.start)[opened])} of {len(X)} rows"


show_slider(
    fig,
    "levels",
    draw_level,
    {"level": range(7)},
    start=4,
    alt="Scattered points in boxes that are halved at each level. Only the few boxes that touch "
    "a small circle round the query are shaded, and they hold fewer and fewer of the points.",
)

# %%
# More columns
# ------------

columns, shares = [2, 4, 6, 8, 10, 12, 16, 20], []
for n in columns:
    tree = build_tree(rng.normal(size=(10_000, n)))
    leaves = range(len(tree.start) // 2, len(tree.start))
    opened = [len(must_open(tree, leaves, u, 5)) for u in rng.normal(size=(30, n))]
    shares.append(np.mean(opened) / len(leaves))
fig, ax = plt.subplots(figsize=(7, 2.8))
ax.plot(columns, 100 * np.array(shares), "o-", color=ORANGE)
ax.set(xlabel="columns", ylabel="leaves to open (%)", xticks=columns, ylim=(0, 105))
show_figure(
    fig,
    "opened",
    alt="The share of the leaves that must be opened is near zero with two or four columns, "
    "climbs steeply round ten, and is nearly all of them with twenty.",
)
report(opened_4=shares[1], opened_20=shares[-1])
