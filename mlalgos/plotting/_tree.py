"""A drawing of a decision tree."""

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from mlalgos._internal.parameters import Whole, check_value
from mlalgos._internal.validation import Array, ArrayLike
from mlalgos.plotting._style import COLORS, GREY, ORANGE
from mlalgos.tree import Tree
from mlalgos.tree.decision_tree import DecisionTree
from mlalgos.tree.export import Wording

MAX_NODES = 255
LARGEST_FONT = 11.5
PADDING = 0.4  # This and the other lengths are in units of the font size.
SPACING = 0.6
LEVEL_HEIGHT = 5.2


def plot_tree(
    decision_tree: DecisionTree,
    *,
    ax: Axes | None = None,
    feature_names: ArrayLike = None,
    class_names: ArrayLike = None,
    max_depth: int | None = None,
    splits: int | None = None,
) -> Axes:
    """Draw a fitted tree on ``ax``, or on the current axes, in the largest text that fits.

    A white box asks a question, and "yes" goes left. A tinted box is a leaf: its colour is its
    class, stronger when the leaf is purer, or for regression when its value is higher. Under the
    text is the count of each class. The limits of ``ax`` are always 0 to 1.

    Parameters
    ----------
    decision_tree : DecisionTreeClassifier or DecisionTreeRegressor
        The fitted tree.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    feature_names, class_names : sequences of str, optional
        As in :func:`~mlalgos.tree.export_text`.
    max_depth : int, optional
        Draw no deeper than this. A box that hides a branch has a dashed edge. At most 255 nodes
        are drawn.
    splits : int, optional
        Draw the tree as it stood after this many splits, with each node in its final place.
    """
    for name, limit in {"max_depth": max_depth, "splits": splits}.items():
        check_value(name, limit, Whole | None)
    words = Wording(decision_tree, feature_names, class_names)
    tree = words.tree
    levels = tree.levels[: None if max_depth is None else max_depth + 1]
    if (count := levels[-1].stop) > MAX_NODES:
        raise ValueError(f"{count} nodes are too many to read (limit {MAX_NODES}): set max_depth.")
    parents = tree.splits[: count // 2].tolist()
    answers = [f"{words.answer(node)}\n{words.evidence(node)}" for node in range(count)]
    questions = {
        node: f"{' ≤ '.join(words.question(node))}?\n{words.evidence(node)}" for node in parents
    }
    widths = np.array([_width(questions.get(node, answers[node])) for node in range(count)])
    x = _places(tree, parents, widths)
    left, right = (x - widths / 2).min(), (x + widths / 2).max()

    ax = ax or plt.gca()
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()
    width, height = np.array(ax.get_window_extent().size) * 72 / ax.figure.dpi
    size = min(LARGEST_FONT, width / (right - left), height / (LEVEL_HEIGHT * len(levels)))
    x = 0.5 + (x - (left + right) / 2) * min(1 / (right - left), 1.5 * size / width)
    depth = np.repeat(range(len(levels)), [level.stop - level.start for level in levels])
    y = 1 - (depth + 0.5) / len(levels)

    asked = parents[:splits]
    for node in range(2 * len(asked) + 1):
        colour, strength = _tint(tree, node, bool(words.classes))
        tint = 1 - strength * (1 - np.array(to_rgb(colour)))
        box = {
            "boxstyle": f"round,pad={PADDING}",
            "facecolor": "white" if node in asked else tint,
            "edgecolor": GREY if node in asked else colour,
            "linestyle": "--" if node not in questions and tree.children_left[node] > 0 else "-",
        }
        text = questions[node] if node in asked else answers[node]
        _write(ax, x[node], y[node], text, size, box)
        if node:
            parent = asked[(node - 1) // 2]
            fork = (y[parent] + y[node]) / 2
            path = [x[parent], x[parent], x[node], x[node]], [y[parent], fork, fork, y[node]]
            ax.plot(*path, color=GREY, linewidth=1)
            if parent == 0:
                label = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
                _write(ax, x[node], fork, "yes" if node == 1 else "no", size, label)
    return ax


def _write(ax: Axes, x: float, y: float, text: str, size: float, box: dict) -> None:
    ax.text(
        x, y, text, size=size, ha="center", va="center", bbox=box, parse_math=False, in_layout=False
    )


def _width(text: str) -> float:
    """The room that a box needs."""
    font = FontProperties(size=100)
    lines = (text_to_path.get_text_width_height_descent(t, font, False) for t in text.split("\n"))
    return max(width for width, _, _ in lines) / 100 + 2 * PADDING + SPACING


def _places(tree: Tree, parents: list[int], widths: Array) -> Array:
    """Push each pair of branches as close together as their outlines allow."""
    outlines = [np.array([[-width / 2, width / 2]]) for width in widths]  # A row for each depth.
    reach = np.zeros(len(widths))
    for node in reversed(parents):
        left, right = outlines[tree.children_left[node]], outlines[tree.children_right[node]]
        shared = min(len(left), len(right))
        reach[node] = (left[:shared, 1] - right[:shared, 0]).max() / 2
        left, right = left - reach[node], right + reach[node]
        both = np.column_stack([left[:shared, 0], right[:shared, 1]])
        outlines[node] = np.vstack([outlines[node], both, left[shared:], right[shared:]])
    x = np.zeros(len(widths))
    for node in parents:
        x[tree.children_left[node]] = x[node] - reach[node]
        x[tree.children_right[node]] = x[node] + reach[node]
    return x


def _tint(tree: Tree, node: int, classifies: bool) -> tuple[str, float]:
    """A leaf's colour, and how much of it to mix with white."""
    value = tree.value[node, 0]
    if classifies:
        lead = (len(value) * value.max() - 1) / max(len(value) - 1, 1)
        return COLORS[value.argmax() % len(COLORS)], 0.08 + 0.32 * lead
    return ORANGE, 0.08 + 0.6 * (value[0] - tree.value.min()) / (np.ptp(tree.value) or 1)
