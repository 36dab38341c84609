"""Initial-value problems, solved one window of time after another."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from inspect import Parameter, Signature

import numpy as np
import torch
from torch import Tensor

from mlalgos._internal.loops import last
from mlalgos._internal.validation import Array
from mlalgos.pinn.growth import growth
from mlalgos.pinn.problem import Condition, Problem
from mlalgos.pinn.residuals import Residuals, rms
from mlalgos.pinn.solution import Solution
from mlalgos.pinn.training import train

Fit = Callable[[float, float, Solution | None], Solution | None]

MARCHES, RESCALINGS, WINDOW_STEPS = 4, 25, 60  # The most of each.
MOST_CHANGE = 30  # The factor by which an output may grow or shrink within a window.
MOST_GROWTH = 5  # An error may grow by e to this power.
TIGHTEST = 1e-9  # Rounding keeps residuals from going much lower.
ZERO = 1e-100  # An output this far below its scale has died out, and no window follows it further.


def march(fit: Fit, start: float, end: float) -> Iterator[Solution]:
    """Yield a network for each window of time, from ``start`` to ``end``.

    ``fit(t, stop, previous)`` trains one to carry on from ``previous``, or else returns None.
    """
    t, previous, length = start, None, (end - start) / 8
    while t != end and abs(length) > abs(end - start) / 1e9:
        stop = end if abs(end - t) < 1.5 * abs(length) else t + length  # Leave no sliver.
        network = fit(t, stop, previous)
        if network is not None:  # Keep the window, and be bolder.
            yield network
            t, previous, length = stop, network, 1.25 * length
        else:  # Refuse it, and try a shorter one.
            length /= 2


def between(problem: Problem, early: float, late: float, m: int = 2000) -> Array:
    """Points that fill the space between two times; the same ones at each call."""
    points = problem.sample(m, random_state=0)
    points[:, -1] = np.linspace(early, late, m)
    return points


def handover(problem: Problem, previous: Solution, t: float) -> Condition:
    """At time t, agree with ``previous`` in u if the equation has u_t, and also in u_t if u_tt."""
    assert problem.equation is not None
    time, names = problem.time, []
    asked = [name.partition("_") for name in problem.arguments(problem.equation)]
    for u in problem.outputs:
        order = max((along.count(time) for output, _, along in asked if output == u), default=0)
        names += [u, f"{u}_{time}"][:order]
    names = names or list(problem.outputs)

    def residual(**given: Tensor) -> list[Tensor]:
        points = np.column_stack([given[along] for along in problem.domain])
        targets = torch.from_numpy(previous.network.values(previous.theta, points, names))
        return [given[name] - target for name, target in zip(names, targets.T, strict=True)]

    # A residual asks for what it needs by the names of its arguments.
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY) for name in [*problem.domain, *names]]
    residual.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return Condition(residual, {time: t}, max(part.points for part in problem.conditions))


def window(problem: Problem, t: float, stop: float, previous: Solution | None) -> Problem:
    """The problem from time t to ``stop`` only, starting where ``previous`` ended."""
    conditions, points = list(problem.conditions), problem.points
    if previous is not None:
        edges = [part for part in conditions if problem.time not in part.at]
        conditions = [handover(problem, previous, t), *edges]
    if len(problem.domain) == 1:  # The start is a single point, and a window is a short curve.
        conditions = [replace(part, points=1) if part.at else part for part in conditions]
        points = min(points, 50)
    domain = {**problem.domain, problem.time: (min(t, stop), max(t, stop))}
    return problem.replace(domain=domain, conditions=conditions, points=points)


@dataclass
class Fitter:
    """Trains windows, each at the scale of its own values, and counts the steps."""

    problem: Problem
    best: Solution  # The last attempt that covered all times.
    rng: np.random.Generator
    tol: float
    step: int
    cap: int

    def __call__(self, t: float, stop: float, previous: Solution | None) -> Solution | None:
        """A network from t to ``stop``, or None if it fails or too much changes in size."""
        if self.step >= self.cap or t == stop:  # Far from t = 0, a short window rounds to none.
            return None
        part = window(self.problem, t, stop, previous)
        if previous is not None:
            scale = self.size_near(previous, t)
            found = self.train(part, scale, previous, t)
        else:  # The first scale is a guess, so train until it is borne out.
            found = self.best
            for _ in range(RESCALINGS):
                scale = self.size(found, t, stop)
                found = self.train(part, scale, found, t)
                if alike(self.size(found, t, stop), scale):
                    break
        size, final = self.size(found, t, stop), self.size_near(found, stop)
        if not (found.converged and alike(final, size) and np.all(final <= MOST_CHANGE * scale)):
            return None
        return found if growth(part, found, between(part, t, stop, 50)) < MOST_GROWTH else None

    def train(self, part: Problem, scale: Array, guide: Solution, t: float) -> Solution:
        """Train a network that begins flat, at the level that ``guide`` has at time t."""
        level = guide(between(part, t, t)).mean(axis=0)
        part = part.replace(scale=scale.tolist())
        residuals = Residuals(part, guide.network.activation, self.rng, level)
        times = residuals.terms[-1].points[:, -1]
        times[:] = np.linspace(*part.domain[part.time], len(times))  # Leave no gap at either end.
        steps = min(WINDOW_STEPS, self.cap - self.step)
        found = last(train(residuals, steps, self.tol, least_size=1))
        self.step += found.step
        return found

    def size(self, solution: Solution, early: float, late: float) -> Array:
        values = solution(between(self.problem, early, late))
        return np.maximum(rms(values), ZERO * np.asarray(self.problem.scale))

    def size_near(self, solution: Solution, t: float) -> Array:
        """The size of each output in the quarter of a window that is next to t, one of its ends."""
        return self.size(solution, t, (t + sum(solution.span) / 2) / 2)


def alike(a: Array, b: Array) -> bool:
    return bool(np.all(np.maximum(a, b) <= MOST_CHANGE * np.minimum(a, b)))


def joined(windows: list[Solution], step: int) -> Solution:
    ordered = tuple(sorted(windows, key=lambda window: window.span))
    residual = max(window.residual for window in windows)
    return replace(ordered[-1], windows=ordered, step=step, residual=residual, converged=False)


def march_until_agreed(
    problem: Problem, first: Solution, rng: np.random.Generator, max_iter: int | None, tol: float
) -> Iterator[Solution]:
    """March with ever smaller residuals, until the result agrees with the attempt before it.

    A state follows each window. The last state is the last attempt that covered all times.
    """
    start, ends = problem.start, first.span
    assert start is not None
    # With space, a step costs more and a small residual is harder to reach.
    cap, tightening = (30_000, 10) if len(problem.domain) == 1 else (3000, 5)
    fit = Fitter(problem, first, rng, tol, first.step, max_iter or cap)
    points, gap = between(problem, *ends), np.inf
    for _ in range(MARCHES):
        fit.tol = max(fit.tol / tightening, TIGHTEST)
        windows = []
        for end in ends:  # If the start is not the earliest time, march back from it too.
            for found in march(fit, start, end):
                windows.append(found)
                yield joined(windows, fit.step)
        if not windows or (found := joined(windows, fit.step)).span != ends:
            yield replace(fit.best, step=fit.step)
            if not windows:
                return
            continue  # An error may have grown without bound, where a smaller one would not.
        last_gap, gap = gap, np.max(rms(found(points) - fit.best(points)) / fit.size(found, *ends))
        # Where errors grow, two attempts can agree by luck, so the one before must be near too.
        total = sum(growth(problem, w, between(problem, *w.span, 50)) for w in windows)
        agreed = bool(gap <= 3 * tol and (total < MOST_GROWTH or last_gap <= 100 * tol))
        fit.best = replace(found, converged=agreed)
        yield fit.best
        if agreed:
            return


def is_tame(problem: Problem, solution: Solution) -> bool:
    """Whether errors hardly grow, and no output is so small that the residual overlooks it."""
    points = between(problem, *solution.span)
    sizes = rms(solution(points)) / problem.scale
    return sizes.min() >= sizes.max() / 10 and growth(problem, solution, points[::10]) < 2
