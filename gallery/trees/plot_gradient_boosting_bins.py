"""
Bins in place of thresholds
===========================

The first question of a boosted tree about the weight of cars, found from eight sums.
"""

import matplotlib.pyplot as plt
import numpy as np

from mlalgos.datasets import load_auto_mpg
from mlalgos.ensemble import bin_edges
from mlalgos.plotting import BLACK, BLUE, GREY, LIGHT_GREY, ORANGE, report, show_figure, use_style

use_style()
cars = load_auto_mpg()
x = cars.data[:, cars.feature_names.index("weight")]
r = cars.target - cars.target.mean()


def gain(threshold: float) -> float:
    left = x <= threshold
    return sum(r[side].sum() ** 2 / side.sum() for side in (left, ~left))


every, edges = bin_edges(x, len(x)), bin_edges(x, 8)
exact, binned = np.array([gain(t) for t in every]), np.array([gain(t) for t in edges])
report(cars=len(x), thresholds=len(every), kept=binned.max() / exact.max())

fig, (rows, sums, gains) = plt.subplots(3, 1, figsize=(7, 6), sharex=True)
rows.plot(x, r, "o", color=BLUE, markersize=3, alpha=0.6)
rows.set(ylabel="residual (mpg)")
walls = np.r_[x.min(), edges, x.max()]
R = np.bincount(np.searchsorted(edges, x), r)
sums.bar(walls[:-1], R, np.diff(walls), align="edge", color=BLUE, alpha=0.6)
sums.set(ylabel="sum in the bin")
gains.plot(every, exact, color=GREY, label="every threshold")
gains.plot(edges, binned, "o", color=ORANGE, label="edges of the bins")
gains.set(xlabel="weight (pounds)", ylabel="gain", ylim=(0, None))
gains.legend(loc="upper right", framealpha=1)
for ax in (rows, sums, gains):
    ax.grid(False)
    ax.axhline(0, color=BLACK, linewidth=0.8)
    for edge in edges:
        ax.axvline(edge, color=LIGHT_GREY, linewidth=1, zorder=0)
fig.align_ylabels()
show_figure(
    fig,
    "bins",
    alt="Top: the residuals of cars fall as their weight rises, and seven lines cut them into "
    "eight bins, narrow where cars are many. Middle: one bar for each bin, positive for light cars "
    "and negative for heavy ones. Bottom: the gain of every threshold forms an arch, and one of "
    "the seven edges lies almost at its top.",
)
