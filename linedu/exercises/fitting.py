"""Exercises on least squares, gradient descent and its stochastic form."""

import numpy as np
from numpy.random import Generator

from linedu.exercises import hints
from linedu.exercises.cases import Case, cases, numbers, positive, rows_with_ones
from linedu.exercises.exercise import Exercise
from linedu.mathematics.inputs import Array

X, Y = [[1, 0], [1, 1], [1, 3]], [1, 2, 2]
WIDE = [[1, 2, -1], [1, 0.5, 3], [1, -2, 0], [1, 1, 1]], [3, -1, 0.5, 2]


def summed_loss(w0: float, w1: float, x: Array, y: Array) -> float:
    return np.sum((y - (w0 + w1 * x)) ** 2)


def fit_line(x: Array, y: Array) -> Array:
    dx, dy = x - x.mean(), y - y.mean()
    w1 = np.sum(dx * dy) / np.sum(dx**2)
    return np.array([y.mean() - w1 * x.mean(), w1])


def gradient(w: Array, X: Array, y: Array) -> Array:
    return X.T @ (X @ w - y) / len(y)


def descent_step(w0: float, w1: float, x: Array, y: Array, rate: float) -> Array:
    residuals = y - (w0 + w1 * x)
    return np.array([w0 + rate * np.mean(residuals), w1 + rate * np.mean(residuals * x)])


def batch_gradient(w: Array, X: Array, y: Array, rows: Array) -> Array:
    return X[rows].T @ (X[rows] @ w - y[rows]) / len(rows)


def decaying_rate(k: int, first: float, tau: float) -> float:
    return first * tau / (tau + k)


def own_units(w: Array, mean: Array, deviation: Array) -> Array:
    slopes = w[1:] / deviation
    return np.append(w[0] - slopes @ mean, slopes)


def one_after_the_other(w0: float, w1: float, x: Array, y: Array, rate: float) -> Array:
    w0 = descent_step(w0, w1, x, y, rate)[0]
    return np.array([w0, descent_step(w0, w1, x, y, rate)[1]])


def points(rng: Generator, n: int, d: int) -> Case:
    """No two points share an x, so one line fits them best."""
    return rng.permutation(positive(rng, n).cumsum()) - 4, numbers(rng, n)


def weights_and_data(rng: Generator, n: int, d: int) -> Case:
    return numbers(rng, d), rows_with_ones(rng, n, d), numbers(rng, n)


EXERCISES = [
    Exercise(
        summed_loss,
        cases((1, 1, [0, 1, 3], Y), (0.5, -2, [1, 2], [0, -5]), (-1, 0.3, [2, 4, 5, 9], WIDE[1])),
        {
            "That is the mean. This loss is the sum.": (
                lambda a, b, x, y: summed_loss(a, b, x, y) / len(x)
            ),
            "Square each residual and then add. Do not square the total.": (
                lambda a, b, x, y: np.sum(y - a - b * x) ** 2
            ),
            "The square is missing, so positive and negative residuals cancel.": (
                lambda a, b, x, y: np.sum(y - a - b * x)
            ),
            "The sum is missing: add up the squared residuals.": (
                lambda a, b, x, y: (y - a - b * x) ** 2
            ),
            "The bias w₀ is missing.": lambda a, b, x, y: summed_loss(0, b, x, y),
            "A sign is flipped: subtract the whole of w₀ + w₁x.": (
                lambda a, b, x, y: summed_loss(a, -b, x, y)
            ),
        },
        lambda rng, n, d: (numbers(rng), numbers(rng), *points(rng, n, d)),
    ),
    Exercise(
        fit_line,
        cases(([1, 2], [5, 7]), ([0, 1, 3], Y), ([2, 4, 5, 9], WIDE[1])),
        {
            "The order is swapped: return w₀ first.": lambda x, y: fit_line(x, y)[::-1],
            "The bias is missing: this line passes through the origin.": (
                lambda x, y: [0, x @ y / (x @ x)]
            ),
            "Divide w₀ by N, the number of examples.": lambda x, y: fit_line(x, y) * [len(x), 1],
            "The denominator's sign is flipped: NΣx² comes first.": (
                lambda x, y: [2 * y.mean(), 0] - fit_line(x, y)
            ),
        },
        points,
    ),
    Exercise(
        gradient,
        cases(([0, 0], X, Y), ([2, -1], X, Y), ([0.5, 1, -2], *WIDE)),
        {
            hints.FLIPPED: lambda w, X, y: -gradient(w, X, y),
            hints.SUM_FOR_MEAN: lambda w, X, y: len(y) * gradient(w, X, y),
            hints.FACTOR_TWO: lambda w, X, y: 2 * gradient(w, X, y),
            f"{hints.FLIPPED} {hints.SUM_FOR_MEAN}": (lambda w, X, y: -len(y) * gradient(w, X, y)),
            "The chain rule's factor x is missing.": lambda w, X, y: np.mean(X @ w - y),
        },
        weights_and_data,
    ),
    Exercise(
        descent_step,
        cases(
            (0, 0, [1, 3], [2, 4], 0.5),
            (2, -1, [0, 1, 3], Y, 0.1),
            (0.5, 1, [2, 4, 5, 9], WIDE[1], 0.01),
        ),
        {
            "The weights were updated one after the other. Both updates must use the old w₀.": (
                one_after_the_other
            ),
            hints.ONLY_THE_CHANGE: (
                lambda a, b, x, y, rate: descent_step(a, b, x, y, rate) - [a, b]
            ),
            hints.UPHILL: lambda a, b, x, y, rate: descent_step(a, b, x, y, -rate),
            hints.SUM_FOR_MEAN: lambda a, b, x, y, rate: descent_step(a, b, x, y, len(x) * rate),
            hints.FACTOR_TWO: lambda a, b, x, y, rate: descent_step(a, b, x, y, 2 * rate),
            hints.NO_RATE: lambda a, b, x, y, rate: descent_step(a, b, x, y, 1),
            "The bias w₀ is missing from h.": (
                lambda a, b, x, y, rate: descent_step(0, b, x, y, rate) + [a, 0]
            ),
        },
        lambda rng, n, d: (numbers(rng), numbers(rng), *points(rng, n, d), positive(rng) / 10),
    ),
    Exercise(
        batch_gradient,
        cases(
            ([0, 0], X, Y, np.array([2])),
            ([2, -1], X, Y, np.array([1])),
            ([0, 0, 0], *WIDE, np.array([0, 2])),
            ([0.5, 1, -2], *WIDE, np.array([3, 0])),
        ),
        {
            "That is the full gradient: use only the given rows.": (
                lambda w, X, y, rows: gradient(w, X, y)
            ),
            "Divide by the size of the batch, not of the training set.": (
                lambda w, X, y, rows: batch_gradient(w, X, y, rows) * len(rows) / len(y)
            ),
            hints.SUM_FOR_MEAN: lambda w, X, y, rows: batch_gradient(w, X, y, rows) * len(rows),
            hints.FLIPPED: lambda w, X, y, rows: -batch_gradient(w, X, y, rows),
        },
        lambda rng, n, d: (*weights_and_data(rng, n, d), rng.permutation(n)[: rng.integers(1, n)]),
    ),
    Exercise(
        decaying_rate,
        [(10, 0.5, 10), (1, 0.2, 4), (300, 1.5, 25)],
        {
            "The τ in the numerator is missing, so the learning rate starts far too small.": (
                lambda k, first, tau: first / (tau + k)
            ),
            "Brackets are missing around τ + k.": lambda k, first, tau: first + k,
            "The factor α₀ is missing.": lambda k, first, tau: tau / (tau + k),
        },
        lambda rng, n, d: (int(rng.integers(1, 100)), positive(rng), 10 * positive(rng)),
    ),
    Exercise(
        own_units,
        cases(([1, 6], [10], [2]), ([-2, 1, 3], [4, -1], [0.5, 6])),
        {
            "The bias must change too: subtract each new weight times its feature's mean.": (
                lambda w, mean, deviation: own_units(w, 0 * mean, deviation)
            ),
            "The sign of the bias's correction is flipped.": (
                lambda w, mean, deviation: own_units(w, -mean, deviation)
            ),
            "Divide by the standard deviation. Do not multiply.": (
                lambda w, mean, deviation: own_units(w, mean, 1 / deviation)
            ),
        },
        lambda rng, n, d: (numbers(rng, d), numbers(rng, d - 1), positive(rng, d - 1)),
    ),
]
