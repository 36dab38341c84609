"""
A tree grows, one question at a time
====================================

The smallest of trees, the measures that choose its questions, and a tree that sorts iris flowers,
drawn after each split beside the regions that it has cut.
"""

import matplotlib.pyplot as plt
import numpy as np

from mlalgos.datasets import load_iris
from mlalgos.model_selection import train_test_split
from mlalgos.plotting import (
    BLACK,
    BLUE,
    COLORS,
    GREY,
    MARKERS,
    ORANGE,
    decision_regions,
    plot_tree,
    report,
    show_animation,
    show_figure,
    use_style,
)
from mlalgos.tree import DecisionTreeClassifier, entropy, gini

use_style()

# %%
# Eight made-up trays of seed
# ---------------------------

degrees, sprouted = np.array([2, 5, 8, 14, 18, 22, 27, 36]), np.array([0, 0, 0, 1, 1, 1, 1, 0])
model = DecisionTreeClassifier().fit(degrees[:, None], sprouted)

fig, (line, drawing) = plt.subplots(1, 2, figsize=(7, 3))
line.set(xlim=(0, 40), ylim=(-0.6, 1.6), xlabel="temperature (°C)")
line.set_yticks([0, 1], ["failed", "sprouted"])
decision_regions(line, lambda points: model.predict(points[:, :1]), [0, 1])
for k in (0, 1):
    line.plot(degrees[sprouted == k], sprouted[sprouted == k], MARKERS[k], color=COLORS[k], ms=8)
for threshold in model.tree_.threshold[model.tree_.splits]:
    line.axvline(threshold, color=BLACK, linewidth=1)
fig.draw_without_rendering()
plot_tree(model, ax=drawing, feature_names=["°C"], class_names=["failed", "sprouted"])
show_figure(
    fig,
    "seeds",
    alt="Eight trays along a temperature axis. The three coldest and the hottest failed. Beside "
    "them, a tree asks if it is at most 11 degrees, then if it is at most 31.5.",
)

# %%
# Three measures of how mixed a node is
# -------------------------------------

share = np.linspace(0, 1, 201)
nodes = np.column_stack([1 - share, share])
fig, ax = plt.subplots(figsize=(7, 3.2))
ax.plot(share, [entropy(p) for p in nodes], "--", color=ORANGE, label="entropy, in bits")
ax.plot(share, [gini(p) for p in nodes], color=BLUE, label="Gini impurity")
ax.plot(share, nodes.min(axis=1), ":", color=GREY, label="share of mistakes")
ax.set(xlabel="share of the node's rows in class 1", ylabel="impurity")
fig.legend(loc="outside upper center", ncols=3, frameon=False)
show_figure(
    fig,
    "impurities",
    alt="All three measures are zero for a pure node and highest for an even mix. Entropy and Gini "
    "are smooth arches, and the share of mistakes is two straight lines.",
)

# %%
# Irises
# ------

iris = load_iris()
X, X_test, y, y_test = train_test_split(iris.data[:, 2:], iris.target, random_state=0)
model = DecisionTreeClassifier().fit(X, y)
tree = model.tree_

fig, (plane, drawing) = plt.subplots(2, 1, figsize=(7, 7.6), height_ratios=(1, 1.75))
for k, name in enumerate(iris.target_names):
    plane.plot(*X[y == k].T, MARKERS[k], color=COLORS[k], markersize=4.5, label=name)
plane.set(xlim=(0.7, 7.1), ylim=(0, 2.6), xlabel="petal length (cm)", ylabel="petal width (cm)")
plane.legend(loc="upper left")
drawing.set(xlim=(0, 1), ylim=(0, 1))
drawing.set_axis_off()

# Each node's box: its lowest corner, then its highest.
boxes = {0: np.array([plane.get_xlim(), plane.get_ylim()]).T}
cuts = []
for node in tree.splits:
    left, right, cut = (boxes[node].copy() for _ in range(3))
    j = tree.feature[node]
    left[1, j] = right[0, j] = cut[:, j] = tree.threshold[node]
    boxes[tree.children_left[node]], boxes[tree.children_right[node]] = left, right
    cuts.append(cut)


def draw(splits: int) -> str:
    so_far = tree.cut(~np.isin(np.arange(tree.node_count), tree.splits[:splits]))

    def predict(points: np.ndarray) -> np.ndarray:
        return so_far.value[so_far.apply(points), 0].argmax(axis=1)

    decision_regions(plane, predict, [0, 1, 2], resolution=400)
    for cut in cuts[:splits]:
        plane.plot(*cut.T, color=BLACK, linewidth=1)
    names = {"feature_names": ["length", "width"], "class_names": iris.target_names}
    plot_tree(model, ax=drawing, splits=splits, **names)
    wrong, missed = np.sum(predict(X) != y), np.sum(predict(X_test) != y_test)
    return f"mistakes: {wrong} of {len(y)} in training, {missed} of {len(y_test)} held out"


show_animation(
    fig,
    "growth",
    draw,
    range(len(tree.splits) + 1),
    fps=0.8,
    alt="The plane of petal length and width is cut into boxes while a tree grows below it. The "
    "first cut sets setosa apart, the second nearly separates the other two species, and the rest "
    "carve small boxes around single flowers.",
)
two = DecisionTreeClassifier(max_depth=2).fit(X, y)
assert two.get_n_leaves() == 3 and np.sum(model.predict(X) != y) == 1
assert len(tree.splits) == 8 and np.sum(two.predict(X) != y) == 4
report(
    iris_nodes=tree.node_count,
    iris_leaves=tree.n_leaves,
    iris_all=model.score(X_test, y_test),
)
