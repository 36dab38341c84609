"""Two ways to shorten steps: shrink the learning rate over time, and cap the gradient."""

from dataclasses import dataclass

import numpy as np

from mlalgos._internal.parameters import NonNegative, Positive, check_fields
from mlalgos._internal.validation import Array
from mlalgos.optim.optimizers import Memory, Optimizer


@dataclass(frozen=True)
class InverseTimeDecay:
    r"""The schedule :math:`\alpha_t = \alpha_0 / (1 + k t)`, to pass as a ``learning_rate``.

    Parameters
    ----------
    initial : float
        :math:`\alpha_0`.
    decay : float
        :math:`k`. The rate has halved after :math:`1 / k` steps.

    Examples
    --------
    >>> schedule = InverseTimeDecay(0.2, decay=0.01)
    >>> schedule(0), schedule(100)
    (0.2, 0.1)
    """

    initial: Positive
    decay: NonNegative

    def __post_init__(self) -> None:
        check_fields(self)

    def __call__(self, step: int) -> float:
        return self.initial / (1 + self.decay * step)


def clip_by_norm(gradient: Array, max_norm: float) -> Array:
    """Shorten ``gradient`` to the length ``max_norm`` if it is longer, keeping its direction.

    Examples
    --------
    >>> import numpy as np
    >>> clip_by_norm(np.array([30.0, 40.0]), 5)
    array([3., 4.])
    """
    norm = np.linalg.norm(gradient)
    return gradient if norm <= max_norm else gradient * (max_norm / norm)


@dataclass(frozen=True, kw_only=True)
class Clipped(Optimizer):
    """Another ``rule``, which sees each gradient only after :func:`clip_by_norm`."""

    rule: Optimizer
    max_norm: Positive

    def direction(self, gradient: Array, memory: Memory) -> tuple[Array, Memory]:
        return self.rule.direction(clip_by_norm(gradient, self.max_norm), memory)
