"""Exercises on new features, cross-validation and penalties."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from linedu.exercises import hints
from linedu.exercises.cases import Case, cases, numbers, positive, rows_with_ones
from linedu.exercises.exercise import Exercise
from linedu.exercises.fitting import WIDE, X, Y, gradient, weights_and_data
from linedu.mathematics.inputs import Array

FREE_BIAS = "The bias is not penalised: use `w[1:]`."
NO_STRENGTH = "The strength ρ is missing."


def quadratic_features(X: Array) -> Array:
    x1, x2 = X[:, 0], X[:, 1]
    return np.column_stack([np.ones(len(X)), x1, x2, x1**2, x1 * x2, x2**2])


def leave_one_out(X: Array, y: Array) -> float:
    return float(np.mean(left_out_residuals(X, y) ** 2))


def ridge_loss(w: Array, X: Array, y: Array, strength: float) -> float:
    return np.mean((y - X @ w) ** 2) / 2 + strength / 2 * np.sum(w[1:] ** 2)


def lasso_descent(X: Array, y: Array, strength: float, rate: float, steps: int) -> Iterator[Array]:
    yield from thresholded_descent(X, y, rate * strength, rate, steps)


def left_out_residuals(X: Array, y: Array) -> Array:
    others = ~np.eye(len(y), dtype=bool)
    fits = [np.linalg.lstsq(X[rows], y[rows], rcond=None)[0] for rows in others]
    return y - np.sum(X * fits, axis=1)


def soft_threshold(value: Array, amount: float) -> Array:
    return value - np.clip(value, -amount, amount)


def thresholded_descent(
    X: Array, y: Array, amount: float, rate: float, steps: int, first: int = 1
) -> Iterator[Array]:
    w = np.zeros(X.shape[1])
    yield w
    for _ in range(steps):
        w = w - rate * gradient(w, X, y)
        w[first:] = soft_threshold(w[first:], amount)
        yield w


def enough_examples(rng: Generator, n: int, d: int) -> Case:
    """With any one example left out, the others still decide the weights."""
    return rows_with_ones(rng, n + d, d), numbers(rng, n + d)


EXERCISES = [
    Exercise(
        quadratic_features,
        cases(([[2, 3]],), ([[1, -2], [0, 4], [-3, 0.5]],)),
        {
            "The column of ones is missing.": lambda X: quadratic_features(X)[:, 1:],
            "The product x₁x₂ is missing.": lambda X: np.delete(quadratic_features(X), 4, axis=1),
            "The order is different: x₁x₂ stands between the two squares.": (
                lambda X: quadratic_features(X)[:, [0, 1, 2, 3, 5, 4]]
            ),
            "Each example is a row, and each feature a column: use `np.column_stack`.": (
                lambda X: quadratic_features(X).T
            ),
        },
        lambda rng, n, d: (numbers(rng, n + d, 2),),
    ),
    Exercise(
        leave_one_out,
        cases((X, Y), ([[1], [1], [1]], [0, 3, 3]), ([[1, 0], [1, 1], [1, 2], [1, 4]], WIDE[1])),
        {
            "That is the training loss. Fit without the example that you then predict.": (
                lambda X, y: np.mean((y - X @ np.linalg.lstsq(X, y, rcond=None)[0]) ** 2)
            ),
            hints.SUM_FOR_MEAN: lambda X, y: len(y) * leave_one_out(X, y),
            "The mean squared error has no factor ½.": lambda X, y: leave_one_out(X, y) / 2,
            "Square each residual before you take the mean.": (
                lambda X, y: np.mean(left_out_residuals(X, y))
            ),
            "That is only the last example's loss. Take the mean over all of them.": (
                lambda X, y: left_out_residuals(X, y)[-1] ** 2
            ),
        },
        enough_examples,
    ),
    Exercise(
        ridge_loss,
        cases(([1, 2], X, Y, 0.5), ([2, -1], X, Y, 3), ([0.5, 1, -2], *WIDE, 0.1)),
        {
            FREE_BIAS: lambda w, X, y, rho: ridge_loss(w, X, y, rho) + rho / 2 * w[0] ** 2,
            NO_STRENGTH: lambda w, X, y, rho: ridge_loss(w, X, y, 1),
            "The penalty has a factor ½ too.": lambda w, X, y, rho: ridge_loss(w, X, y, 2 * rho),
            "L is half of the mean squared error.": (
                lambda w, X, y, rho: ridge_loss(w, X, y, rho) + ridge_loss(w, X, y, 0)
            ),
            "The penalty is a sum over the weights, not a mean.": (
                lambda w, X, y, rho: ridge_loss(w, X, y, rho / len(w[1:]))
            ),
            hints.SUM_FOR_MEAN: lambda w, X, y, rho: len(y) * ridge_loss(w, X, y, rho / len(y)),
        },
        lambda rng, n, d: (*weights_and_data(rng, n, d), positive(rng)),
    ),
    Exercise(
        lasso_descent,
        cases((X, Y, 0.5, 0.25, 2), (*WIDE, 2, 0.1, 3)),
        {
            FREE_BIAS: lambda X, y, rho, rate, steps: thresholded_descent(
                X, y, rate * rho, rate, steps, first=0
            ),
            "The amount is α·ρ: the learning rate multiplies the penalty's step too.": (
                lambda X, y, rho, rate, steps: thresholded_descent(X, y, rho, rate, steps)
            ),
            NO_STRENGTH: lambda X, y, rho, rate, steps: lasso_descent(X, y, 1, rate, steps),
            "That is plain gradient descent. Store the result of `soft_threshold` in `w[1:]`.": (
                lambda X, y, rho, rate, steps: lasso_descent(X, y, 0, rate, steps)
            ),
            hints.UPHILL: lambda X, y, rho, rate, steps: lasso_descent(X, y, -rho, -rate, steps),
            hints.SUM_FOR_MEAN: (
                lambda X, y, rho, rate, steps: lasso_descent(
                    X, y, rho / len(y), len(y) * rate, steps
                )
            ),
        },
        lambda rng, n, d: (
            rows_with_ones(rng, n, d),
            numbers(rng, n),
            positive(rng) / 2,
            positive(rng) / 20,
            int(rng.integers(1, 6)),
        ),
    ),
]
