"""What a setting may be. The annotation that documents a parameter is also its check."""

import functools
import math
import operator
import types
from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import numpy as np


@dataclass(frozen=True)
class Rule:
    """A test of a value, and the words for it in an error message."""

    description: str
    holds: Callable[[Any], bool]


def number(description: str, condition: Callable[[Any], bool], kind: type = Real) -> Rule:
    """A rule for finite numbers. ``True`` is an integer to Python, but never a meant one."""

    def holds(value: Any) -> bool:
        is_number = isinstance(value, kind) and not isinstance(value, bool)
        return is_number and -math.inf < value < math.inf and condition(value)

    return Rule(description, holds)


Positive = Annotated[float, number("a number above 0", lambda x: x > 0)]
NonNegative = Annotated[float, number("a number of at least 0", lambda x: x >= 0)]
Share = Annotated[float, number("a number between 0 and 1", lambda x: 0 < x < 1)]
BelowOne = Annotated[float, number("a number of at least 0 and below 1", lambda x: 0 <= x < 1)]
Count = Annotated[int, number("a whole number of at least 1", lambda x: x >= 1, Integral)]
Whole = Annotated[int, number("a whole number of at least 0", lambda x: x >= 0, Integral)]
Seed = Whole | np.random.Generator | np.random.RandomState | None


def count_of(size: float, total: int) -> float:
    """A whole number as it is, and a share as that part of ``total``. The caller rounds it."""
    # In floating point 0.07 × 100 is 7.000000000000001, which would round up to 8.
    return int(size) if isinstance(size, Integral) else float(f"{size * total:.13g}")


@functools.cache
def rule_for(annotation: Any) -> Rule:
    """Turn an annotation such as ``Count | Literal["auto"] | None`` into one rule."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return parts[1]
    if origin in (Union, types.UnionType):
        rules = [rule_for(part) for part in parts]
        description = " or ".join(rule.description for rule in rules)
        return Rule(description, lambda value: any(rule.holds(value) for rule in rules))
    if origin is Literal:
        description = " or ".join(map(repr, parts))
        return Rule(description, lambda value: isinstance(value, str) and value in parts)
    if annotation is bool:
        return Rule("True or False", lambda value: isinstance(value, bool | np.bool_))
    if annotation is types.NoneType:
        return Rule("None", functools.partial(operator.is_, None))
    kind = origin or annotation
    return Rule(f"a {kind.__name__}", lambda value: isinstance(value, kind))


def check_value(name: str, value: Any, annotation: Any) -> None:
    """Raise a ``ValueError`` that names the setting unless ``value`` fits ``annotation``."""
    rule = rule_for(annotation)
    if not rule.holds(value):
        raise ValueError(f"{name} must be {rule.description}, but it is {value!r}.")


def check_fields(settings: Any) -> None:
    """Check every field of a dataclass against its annotation."""
    for field in fields(settings):
        name = f"{type(settings).__name__}'s {field.name}"
        check_value(name, getattr(settings, field.name), field.type)
