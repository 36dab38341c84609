"""
A spring that is watched for a long time
========================================

One network, and then a network for each window of time, solve :math:`u_{tt} = -u`.
"""

import matplotlib.pyplot as plt
import numpy as np

from mlalgos.pinn import Condition, Problem, training_states
from mlalgos.plotting import BLUE, LIGHT_GREY, ORANGE, show_figure, use_style

use_style()
released = Condition(lambda u, u_t: (u - 1, u_t), at={"t": 0}, points=1)
spring = Problem({"t": (0, 100)}, lambda u, u_tt: u_tt + u, [released])
states = list(training_states(spring, random_state=0))
one, marched = [state for state in states if not state.windows][-1], states[-1]

t = np.linspace(0, 100, 1500)[:, None]
assert np.abs(one(t)[-150:]).max() < 0.3
assert marched.converged and np.abs(marched(t) - np.cos(t)).max() < 1e-3

fig, (top, bottom) = plt.subplots(2, figsize=(7, 4.6), sharex=True)
for ax in top, bottom:
    ax.plot(t, np.cos(t), color=LIGHT_GREY, linewidth=4)
    ax.set(ylabel="u", xlim=(0, 100))
top.plot(t, one(t), color=ORANGE, linewidth=1.5)
top.set(title="One network, against the exact swings in grey")
joins = np.array([[window.span[0]] for window in marched.windows])
bottom.plot(t, marched(t), color=BLUE, linewidth=1.5)
bottom.plot(joins, marched(joins), "o", color=BLUE, markersize=5)
bottom.set(xlabel="time t", title=f"{len(joins)} windows")
show_figure(
    fig,
    "spring",
    alt="One network's swings die away to nothing, though the exact ones never do. With a network "
    "for each window of time, all sixteen swings lie on the exact cosine.",
)
