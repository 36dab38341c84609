"""
Forests on real tables, and which columns they use
==================================================

A tree, bagged trees and a random forest on heart patients and on emails. Then two columns of pure
chance are added to the patients, to see which measure of importance is fooled.
"""

import matplotlib.pyplot as plt
import numpy as np

from mlalgos.datasets import load_heart, load_spam
from mlalgos.ensemble import RandomForestClassifier
from mlalgos.inspection import permutation_importance
from mlalgos.linear_model import LogisticRegression
from mlalgos.model_selection import train_test_split
from mlalgos.plotting import BLACK, BLUE, ORANGE, report, show_figure, show_table, use_style
from mlalgos.tree import DecisionTreeClassifier

use_style()
heart, spam = load_heart(), load_spam()
distinct = np.unique(spam.data, axis=0, return_index=True)[1]  # Repeats would leak.
patients = [train_test_split(heart.data, heart.target, random_state=seed) for seed in range(20)]
emails = [
    train_test_split(spam.data[distinct], spam.target[distinct], train_size=1000, random_state=seed)
    for seed in range(4)
]

# %%
# Held-out accuracy
# -----------------

models = {
    "one tree": DecisionTreeClassifier(),
    "bagging": RandomForestClassifier(50, max_features=None, random_state=0),
    "random forest": RandomForestClassifier(50, oob_score=True, random_state=0),
    "logistic regression": LogisticRegression(),
}
scores, out_of_bag = {name: [] for name in models}, []
for name, model in models.items():
    for X, X_test, y, y_test in patients + emails:
        scores[name].append(model.fit(X, y).score(X_test, y_test))
        if name == "random forest":
            out_of_bag.append(model.oob_score_)


def summary(found: list[float]) -> list[str]:
    return [f"{np.mean(part):.3f} ± {np.std(part):.3f}" for part in (found[:20], found[20:])]


show_table(
    "scores", ["model", "heart", "spam"], [[name, *summary(scores[name])] for name in models]
)
on_heart, on_spam = ([np.mean(s[part]) for s in scores.values()] for part in np.s_[:20, 20:])
assert (np.diff(on_heart) > 0).all() and on_spam[0] < on_spam[1] < on_spam[2] > on_spam[3]
assert on_heart[2] > (on_heart[0] + on_heart[3]) / 2  # It closes most of the gap.
assert np.mean(out_of_bag[:20]) < on_heart[2]
report(oob_heart=np.mean(out_of_bag[:20]), oob_spam=np.mean(out_of_bag[20:]))
report(forest_heart=on_heart[2], forest_spam=on_spam[2])

# %%
# Two kinds of importance
# -----------------------

rng = np.random.default_rng(0)
names = np.array([*heart.feature_names, "random number", "coin toss"])
by_impurity, by_shuffling = [], []
for seed in range(20):
    table = np.column_stack([heart.data, rng.random(296), rng.integers(2, size=296)])
    X, X_test, y, y_test = train_test_split(table, heart.target, random_state=seed)
    forest = RandomForestClassifier(50, random_state=seed).fit(X, y)
    by_impurity.append(forest.feature_importances_)
    falls = permutation_importance(forest, X_test, y_test, n_repeats=3, random_state=seed)
    by_shuffling.append(falls.importances_mean)

impurity, shuffling = np.mean(by_impurity, axis=0), np.mean(by_shuffling, axis=0)
order = impurity.argsort()
fig, panels = plt.subplots(1, 2, figsize=(7, 4.8), sharey=True)
for ax, found in zip(panels, [by_impurity, by_shuffling], strict=True):
    ax.barh(
        names[order],
        np.mean(found, axis=0)[order],
        xerr=np.std(found, axis=0)[order],
        color=np.where(order < 13, BLUE, ORANGE),
        error_kw={"linewidth": 1, "ecolor": BLACK},
    )
    ax.axvline(0, color=BLACK, linewidth=0.8)
    ax.grid(axis="y", visible=False)
panels[0].set(xlabel="share of impurity removed", title="impurity, on training rows")
panels[1].set(xlabel="fall in accuracy", title="permutation, on held-out rows")
show_figure(
    fig,
    "importances",
    alt="Two bar charts of the heart table's features. By impurity, a column of random numbers "
    "outranks several real findings. By permutation it is near zero, like the coin toss, while "
    "ca, thal and cp lead.",
)
assert set(names[shuffling.argsort()[-3:]]) == {"ca", "thal", "cp"}
assert (np.abs(shuffling) < np.std(by_shuffling, axis=0))[13:].all()
assert impurity[13] > 4 * impurity[14]
report(noise_share=impurity[13], noise_beats=int(np.sum(impurity[:13] < impurity[13])))
