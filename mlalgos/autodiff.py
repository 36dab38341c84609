"""Reverse-mode automatic differentiation: compute with tensors, then ask for the gradients.

>>> w = Tensor([1.0, 2.0])
>>> cost = ((3 * w - 1) ** 2).sum()
>>> gradients(cost, [w])
[array([12., 30.])]
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from mlalgos._internal.validation import Array, ArrayLike

__all__ = [
    "Tensor",
    "backward",
    "exp",
    "gradients",
    "history",
    "log",
    "operation",
    "relu",
    "sin",
    "tanh",
    "unbroadcast",
    "with_gradient",
]

StepBack: TypeAlias = Callable[[Array], Array]  # From the result's gradient to an input's.
Rule: TypeAlias = tuple[Array, list[StepBack]]


def operation(rule: Callable[..., Rule]) -> Callable[..., "Tensor"]:
    """Turn a rule for arrays into a function of tensors that records what it did.

    The rule returns its result, and a backward step for each positional input. Inputs that are not
    tensors are constants. Keyword arguments are settings, and reach the rule as they are.

    Examples
    --------
    >>> @operation
    ... def cube(a):
    ...     return a**3, [lambda g: g * 3 * a**2]
    >>> x = Tensor(2.0)
    >>> gradients(cube(x), [x])
    [array(12.)]
    """

    @functools.wraps(rule)
    def recorded(*inputs: Any, **settings: Any) -> "Tensor":
        arrays = [x.value if isinstance(x, Tensor) else np.asarray(x, float) for x in inputs]
        value, steps = rule(*arrays, **settings)
        links = zip(inputs, steps, strict=True)
        return Tensor(value, [(x, step) for x, step in links if isinstance(x, Tensor)])

    return recorded


@operation
def add(a: Array, b: Array) -> Rule:
    return a + b, [lambda g: g, lambda g: g]


@operation
def subtract(a: Array, b: Array) -> Rule:
    return a - b, [lambda g: g, lambda g: -g]


@operation
def multiply(a: Array, b: Array) -> Rule:
    return a * b, [lambda g: g * b, lambda g: g * a]


@operation
def divide(a: Array, b: Array) -> Rule:
    return a / b, [lambda g: g / b, lambda g: -g * (a / b) / b]


@operation
def power(a: Array, b: Array) -> Rule:
    lower = np.where(b == 0, 0, b - 1)  # The slope of a⁰ is 0, even where 1 / a is infinite.
    return a**b, [lambda g: g * b * a**lower, lambda g: g * a**b * np.log(a + (a == 0))]


@operation
def matrix_product(A: Array, B: Array) -> Rule:
    return A @ B, [lambda G: G @ B.mT, lambda G: A.mT @ G]


@operation
def exp(a: Array) -> Rule:
    """The exponential of each entry of a tensor."""
    result = np.exp(a)
    return result, [lambda g: g * result]


@operation
def log(a: Array) -> Rule:
    """The natural logarithm of each entry of a tensor."""
    return np.log(a), [lambda g: g / a]


@operation
def sin(a: Array) -> Rule:
    """The sine of each entry of a tensor."""
    return np.sin(a), [lambda g: g * np.cos(a)]


@operation
def tanh(a: Array) -> Rule:
    """The hyperbolic tangent of each entry of a tensor."""
    result = np.tanh(a)
    return result, [lambda g: g * (1 - result**2)]


@operation
def relu(a: Array) -> Rule:
    """The larger of each entry and 0. The slope at the corner is taken to be 0."""
    return np.maximum(a, 0), [lambda g: g * (a > 0)]


@operation
def total(a: Array, *, axis: int | tuple[int, ...] | None) -> Rule:
    kept = a.sum(axis, keepdims=True)
    return kept.squeeze(axis), [lambda g: np.broadcast_to(g.reshape(kept.shape), a.shape)]


@operation
def reshape(a: Array, *, shape: Any) -> Rule:
    return a.reshape(*shape), [lambda g: g.reshape(a.shape)]


@operation
def transpose(a: Array) -> Rule:
    return a.T, [lambda g: g.T]


@operation
def pick(a: Array, *, index: Any) -> Rule:
    def put_back(g: Array) -> Array:
        spread = np.zeros(a.shape)
        np.add.at(spread, index, g)  # Unlike +=, this counts an entry that was picked twice.
        return spread

    return a[index], [put_back]


def matmul(a: ArrayLike, b: ArrayLike) -> "Tensor":
    """``a @ b``. As in NumPy, a vector is a column on the right and a row on the left."""
    if np.ndim(b) == 1:
        return matmul(a, reshape(b, shape=(-1, 1)))[..., 0]
    if np.ndim(a) == 1:
        return matrix_product(reshape(a, shape=(1, -1)), b)[..., 0, :]
    return matrix_product(a, b)


def reflected(function: Callable[..., "Tensor"]) -> Callable[..., "Tensor"]:
    """Python evaluates ``2 - x`` as ``x.__rsub__(2)``, so the inputs must be swapped back."""
    return lambda self, other: function(other, self)


class Tensor:
    """An array that remembers how it was computed.

    It supports ``+ - * / ** @`` with tensors, arrays and numbers, with broadcasting, and indexing.

    Attributes
    ----------
    value : float64 array
        The numbers.
    links : list of pairs
        Each tensor that this one was computed from, with the backward step that leads to it.
    depth : int
        The number of operations on the longest route to this tensor.
    """

    def __init__(self, value: ArrayLike, links: Sequence[tuple["Tensor", StepBack]] = ()) -> None:
        self.value, self.links = np.asarray(value, float), links
        self.shape, self.ndim = self.value.shape, self.value.ndim
        self.depth: int = max((source.depth + 1 for source, _ in links), default=0)

    __array_ufunc__ = None  # This makes NumPy leave ``array * tensor`` to the tensor.
    __add__, __radd__ = add, reflected(add)
    __sub__, __rsub__ = subtract, reflected(subtract)
    __mul__, __rmul__ = multiply, reflected(multiply)
    __truediv__, __rtruediv__ = divide, reflected(divide)
    __pow__, __rpow__ = power, reflected(power)
    __matmul__, __rmatmul__ = matmul, reflected(matmul)
    T = property(transpose, doc="The transpose.")

    def __neg__(self) -> "Tensor":
        return multiply(self, -1)

    def __getitem__(self, index: Any) -> "Tensor":
        return pick(self, index=index)

    def reshape(self, *shape: Any) -> "Tensor":
        """The same entries in another shape."""
        return reshape(self, shape=shape)

    def sum(self, axis: int | tuple[int, ...] | None = None) -> "Tensor":
        """The sum of all entries, or the sums along an axis."""
        return total(self, axis=axis)

    def mean(self, axis: int | tuple[int, ...] | None = None) -> "Tensor":
        """The mean of all entries, or the means along an axis."""
        sums = self.sum(axis)
        return divide(sums, self.value.size / sums.value.size)

    def __repr__(self) -> str:
        return f"Tensor({np.array2string(self.value, separator=', ', prefix='Tensor(')})"


def unbroadcast(gradient: Array, shape: tuple[int, ...]) -> Array:
    """Sum ``gradient`` over each axis along which an input of this ``shape`` was repeated.

    Examples
    --------
    >>> unbroadcast(np.ones((2, 3)), (3,))
    array([2., 2., 2.])
    """
    while gradient.ndim > len(shape):
        gradient = gradient.sum(axis=0)
    for axis, length in enumerate(shape):
        if length == 1:
            gradient = gradient.sum(axis=axis, keepdims=True)
    return gradient


def history(output: Tensor) -> list[Tensor]:
    """``output`` and every tensor that went into it, each before those that it was made from."""
    found, seen = [output], {output}
    for tensor in found:  # The list grows as we walk along it.
        for source, _ in tensor.links:
            if source not in seen:
                seen.add(source)
                found.append(source)
    return sorted(found, key=lambda tensor: tensor.depth, reverse=True)


def backward(output: Tensor) -> Iterator[tuple[Tensor, Array]]:
    """Yield each tensor in the :func:`history` of ``output``, with the gradient by that tensor."""
    totals = {output: np.ones(output.shape)}
    for tensor in history(output):
        gradient = totals.pop(tensor)
        yield tensor, gradient
        for source, step_back in tensor.links:
            share = unbroadcast(step_back(gradient), source.shape)
            totals[source] = totals.get(source, 0) + share


def gradients(output: Tensor, inputs: Sequence[Tensor]) -> list[Array]:
    """The gradient of ``output``, a single number, with respect to each of ``inputs``.

    Each has the shape of its input, and is zero if the output was not computed from that input.
    """
    if isinstance(inputs, Tensor) or not all(isinstance(x, Tensor) for x in [output, *inputs]):
        raise TypeError("gradients takes a Tensor and a list of them, as in gradients(J, [w, b]).")
    if output.value.size != 1:
        raise ValueError(f"The output has shape {output.shape}: reduce it to one number with sum.")
    found = {x: np.zeros(x.shape) for x in inputs}
    for tensor, gradient in backward(output):
        if tensor in found:
            found[tensor] += gradient
    return [found[x] for x in inputs]


def with_gradient(cost: Callable[..., Tensor]) -> Callable[..., tuple[float, Array]]:
    """Turn ``cost(theta, *data)`` into an objective for :func:`mlalgos.optim.descend`.

    Examples
    --------
    >>> with_gradient(lambda theta: theta @ theta / 2)([3.0, 4.0])
    (12.5, array([3., 4.]))
    """

    def objective(theta: ArrayLike, *data: Any) -> tuple[float, Array]:
        tensor = Tensor(theta)
        output = cost(tensor, *data)
        (gradient,) = gradients(output, [tensor])
        return output.value.item(), gradient

    return objective
