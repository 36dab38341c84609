"""A problem as least squares: one long vector of residuals, and its Jacobian."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mlalgos._internal.validation import Array
from mlalgos.pinn.network import Jet, Network, Trace
from mlalgos.pinn.problem import Condition, Problem

FRESH_POINTS = 4  # A check draws this many points for each one that training began with.
MOST_ADDED = 0.03  # It keeps at most this many for each,
MOST_POINTS = 3  # until there are this many.


def slopes(residual: Tensor, jets: Sequence[Jet]) -> list[Tensor]:
    """The derivatives of each point's residual with respect to that point's entries in ``jets``.

    No residual depends on another's point, so one backward pass from their sum finds them all.
    Each result has shape (m, entries in the jet, units).
    """
    tensors = [tensor for jet in jets for tensor in jet.values()]
    total = residual.sum()
    found = iter(torch.autograd.grad(total, tensors, retain_graph=True, materialize_grads=True))
    return [torch.stack([next(found) for _ in jet], dim=1) for jet in jets]


def jacobian_blocks(residual: Tensor, trace: Trace, unknowns: Jet) -> list[Array]:
    """The Jacobian of m residuals, as blocks of columns in the order of the parameters.

    A weight's derivative is its input times the slope at its unit, summed over the jet.
    """
    *layers, constants = slopes(residual, [*(z for _, z in trace), unknowns])
    blocks = []
    for (h, _), slope in zip(trace, layers, strict=True):
        inputs = torch.stack(list(h.values()), dim=2).detach().numpy()
        blocks += [(inputs @ slope.numpy()).reshape(len(residual), -1), slope[:, 0].numpy()]
    return [*blocks, constants[:, 0].numpy()]


@dataclass
class Term:
    """The equation, a condition or the readings: a residual, and the points where it counts."""

    name: str
    residual: Callable[..., Any]
    arguments: list[str]
    points: Array
    condition: Condition | None = None  # Readings have none: no more of them can be drawn.
    weights: Any = 1.0  # One for each residual of a point, shape (residuals, 1).


class Residuals:
    """The weighted residuals of a problem, as a function of the parameters ``theta``.

    ``theta`` holds the network's weights, and then the logarithm of each unknown over its guess.
    The squares of a term's residuals add up to its mean square, until points are added to it.
    The outputs start close to ``level``.
    """

    def __init__(
        self, problem: Problem, activation: str, rng: np.random.Generator, level: Array | float = 0
    ) -> None:
        sizes = np.broadcast_to(problem.scale, len(problem.outputs)).tolist()
        scales = dict(zip(problem.outputs, sizes, strict=True))
        self.network = Network(dict(problem.domain), tuple(problem.hidden), activation, scales)
        self.problem, self.rng = problem, rng
        weights = self.network.first_parameters(rng)
        weights[-len(sizes) :] = np.divide(level, sizes)
        self.start = np.append(weights, [0] * len(problem.unknowns))
        self.probes = problem.sample(1000, rng)  # Where the size of the solution is measured.
        self.terms = []
        for name, part in problem.parts.items():
            points = problem.sample(part.points, rng, part.at)
            names = problem.arguments(part.residual)
            self.terms.append(Term(name, part.residual, names, points, part))
        if problem.readings is not None:
            points, measured = problem.measurements()

            def misses(**outputs: Tensor) -> list[Tensor]:
                return [outputs[name] - torch.from_numpy(measured[name]) for name in measured]

            self.terms.append(Term("the readings", misses, list(measured), points))
        for term in self.terms:
            term.weights = self.balance(term)

    def evaluate(self, term: Term, theta: Tensor, points: Array) -> tuple[Tensor, Trace, Jet]:
        """One term's residuals, shape (residuals, m), and the steps that led to them."""
        problem, m = self.problem, len(points)
        # A copy for each point lets the backward pass tell the points apart.
        logs = theta[len(theta) - len(problem.unknowns) :].expand(m, -1)
        given = problem.known(points)
        for (name, guess), log in zip(problem.unknowns.items(), logs.T, strict=True):
            given[name] = guess * log.exp()
        wanted = [name for name in term.arguments if name not in given]
        trace = self.network.forward(theta, points, wanted)
        given |= {name: self.network.read(trace, name) for name in wanted}
        found = term.residual(**{name: given[name] for name in term.arguments})
        found = list(found) if isinstance(found, tuple | list) else [found]
        if not found or not all(isinstance(r, Tensor) and r.shape == (m,) for r in found):
            shapes = [tuple(r.shape) if isinstance(r, Tensor) else type(r).__name__ for r in found]
            raise ValueError(f"In {term.name}, return tensors of shape ({m},), not {shapes[:5]}.")
        return torch.stack(found) * term.weights, trace, {"": logs}

    @torch.enable_grad()
    def balance(self, term: Term) -> Tensor:
        """Weights that free a term of its units: one over how strongly it feels the network."""
        try:
            found, trace, _ = self.evaluate(term, tracked(self.start), term.points)
        except RuntimeError as error:
            error.add_note(f"In {term.name}, arguments are tensors: use torch.sin, not np.sin.")
            raise
        self.check_finite(term, found, term.points)
        strengths = [
            float(slopes(r, [trace[-1][1]])[0].norm()) if r.requires_grad else 0.0 for r in found
        ]
        if not all(0 < strength < math.inf for strength in strengths):
            raise ValueError(f"In {term.name}, a residual does not vary smoothly with the outputs.")
        weight = term.condition.weight if term.condition else 1.0
        return weight / torch.tensor(strengths, dtype=torch.float64)[:, None]

    def check_finite(self, term: Term, found: Tensor, points: Array) -> None:
        if not (finite := found.isfinite().all(dim=0).numpy()).all():
            where = dict(zip(self.problem.domain, points[~finite][0].tolist(), strict=True))
            raise ValueError(
                f"In {term.name}, the residual is NaN or infinite at {where}. Look for a division "
                "by zero, or for the root or logarithm of an output, which starts near 0."
            )

    def tensor(self, theta: Tensor) -> Tensor:
        return torch.cat([self.evaluate(t, theta, t.points)[0].ravel() for t in self.terms])

    def __call__(self, theta: Array) -> Array:
        return self.tensor(torch.from_numpy(theta)).detach().numpy()

    @torch.enable_grad()
    def cost_and_gradient(self, theta: Array) -> tuple[float, Array]:
        """Half the sum of the squared residuals, and its gradient."""
        parameters = tracked(theta)
        cost = self.tensor(parameters).square().sum() / 2
        return cost.item(), torch.autograd.grad(cost, parameters)[0].numpy()

    @torch.enable_grad()
    def jacobian(self, theta: Array) -> Array:
        """The derivative of each residual (a row) with respect to each parameter (a column)."""
        rows = []
        for term in self.terms:
            found, trace, unknowns = self.evaluate(term, tracked(theta), term.points)
            rows += [jacobian_blocks(residual, trace, unknowns) for residual in found]
        return np.block(rows)

    def squares(self, term: Term, theta: Array, points: Array) -> Array:
        """The sum of the squared residuals at each point, shape (m,)."""
        found = self.evaluate(term, torch.from_numpy(theta), points)[0].detach()
        self.check_finite(term, found, points)
        return found.square().sum(dim=0).numpy()

    def check(self, theta: Array, refine: bool, least_size: float) -> tuple[float, float]:
        """The residual on fresh points and the misfit of the readings, relative to the solution.

        With ``refine``, fresh points that do much worse than any training point join the training.
        The solution's size counts as at least ``least_size`` times the problem's scale.
        """
        physics = misfit = 0.0
        for term in self.terms:
            trained = self.squares(term, theta, term.points)
            if (part := term.condition) is None:
                misfit = trained.sum()
                continue
            points = self.problem.sample(FRESH_POINTS * part.points, self.rng, part.at)
            fresh = self.squares(term, theta, points)
            physics += fresh.sum() / FRESH_POINTS
            if refine and len(term.points) < MOST_POINTS * part.points:
                worst = np.argsort(-fresh)[: math.ceil(MOST_ADDED * part.points)]
                worst = worst[fresh[worst] > 2 * trained.max()]
                term.points = np.vstack([term.points, points[worst]])
        _, last = self.network.forward(torch.from_numpy(theta), self.probes)[-1]
        size = max(float(last[""].square().mean()), least_size**2) or np.finfo(float).tiny
        return math.sqrt(physics) / math.sqrt(size), math.sqrt(misfit) / math.sqrt(size)

    def explains_readings(self, theta: Array) -> bool:
        """Whether each output misses its readings by less than their size, and not by a pattern.

        Noise differs from one reading to its nearest neighbour, but a pattern hardly does.
        """
        if self.problem.readings is None:
            return True
        points, measured = self.problem.measurements()
        readings = np.column_stack(list(measured.values()))
        misses = self.network.values(theta, points, list(measured)) - readings
        places = self.network.forward(torch.from_numpy(theta), points)[0][0][""]
        some = np.arange(0, len(points), 1 + len(points) // 300)
        distances = torch.cdist(places[some], places).numpy()
        distances[np.arange(len(some)), some] = np.inf
        noise = rms(misses[some] - misses[distances.argmin(axis=1)]) / math.sqrt(2)
        miss, size, spread = rms(misses), rms(readings), readings.std(axis=0)
        is_pattern = (miss > 1.5 * noise) & (miss > spread / 4) & (miss > 1e-3 * size)
        return not np.any((size > 0) & (is_pattern | (miss > 0.9 * size)))


def rms(values: Array) -> Array:
    """The root mean square of each column, without overflow."""
    return np.hypot.reduce(values, axis=0, initial=0) / math.sqrt(len(values))


def tracked(theta: Array) -> Tensor:
    return torch.from_numpy(theta).requires_grad_()
