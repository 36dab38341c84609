"""Models whose prediction is a weighted sum of the features."""

from mlalgos.linear_model.gradient_descent import (
    GradientDescentClassifier,
    GradientDescentRegressor,
    LinearState,
)
from mlalgos.linear_model.lasso import Lasso, coordinate_descent, coordinate_sweep, soft_threshold
from mlalgos.linear_model.least_squares import (
    LinearRegression,
    Ridge,
    solve_normal_equations,
    triangularise,
)
from mlalgos.linear_model.linear import cost_and_gradient, largest_curvature
from mlalgos.linear_model.logistic import LogisticRegression
from mlalgos.linear_model.newton import (
    LogisticCost,
    NewtonState,
    hessian,
    line_search,
    newton_steps,
)

__all__ = [
    "GradientDescentClassifier",
    "GradientDescentRegressor",
    "Lasso",
    "LinearRegression",
    "LinearState",
    "LogisticCost",
    "LogisticRegression",
    "NewtonState",
    "Ridge",
    "coordinate_descent",
    "coordinate_sweep",
    "cost_and_gradient",
    "hessian",
    "largest_curvature",
    "line_search",
    "newton_steps",
    "soft_threshold",
    "solve_normal_equations",
    "triangularise",
]
