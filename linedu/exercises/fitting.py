"""Exercises on least squares, gradient descent and its stochastic form."""

import numpy as np

from linedu.exercises.exercise import Exercise, cases
from linedu.mathematics.inputs import Array
from linedu.mathematics.least_squares import least_squares
from linedu.mathematics.losses import squared_error

FLIPPED = "The sign is flipped: the gradient points uphill, along −(y − h)·x."
SUM_FOR_MEAN = "That is a sum where a mean belongs: divide by the number of examples."
IN_TURN = "The weights were updated one after the other: both must use the old w₀."
FACTOR_TWO = "There is a factor 2 too many: the ½ in the loss cancels it."

X, Y = [[1, 0], [1, 1], [1, 3]], [1, 2, 2]
WIDE = [[1, 2, -1], [1, 0.5, 3], [1, -2, 0], [1, 1, 1]], [3, -1, 0.5, 2]


def summed_loss(w0: float, w1: float, x: Array, y: Array) -> float:
    return np.sum((y - w0 - w1 * x) ** 2)


def fit_line(x: Array, y: Array) -> Array:
    return least_squares(x, y)


def gradient(w: Array, X: Array, y: Array) -> Array:
    return squared_error.gradient(w, X, y)


def descent_step(w0: float, w1: float, x: Array, y: Array, rate: float) -> Array:
    error = y - (w0 + w1 * x)
    return np.array([w0 + rate * np.mean(error), w1 + rate * np.mean(error * x)])


def one_after_the_other(w0: float, w1: float, x: Array, y: Array, rate: float) -> Array:
    w0 = descent_step(w0, w1, x, y, rate)[0]
    return np.array([w0, descent_step(w0, w1, x, y, rate)[1]])


def batch_gradient(w: Array, X: Array, y: Array, rows: Array) -> Array:
    return gradient(w, X[rows], y[rows])


def decaying_rate(k: int, first: float, tau: float) -> float:
    return first * tau / (tau + k)


def own_units(w: Array, mean: Array, deviation: Array) -> Array:
    return np.append(w[0] - w[1:] @ (mean / deviation), w[1:] / deviation)


EXERCISES = [
    Exercise(
        summed_loss,
        cases((1, 1, [0, 1, 3], Y), (0.5, -2, [1, 2], [0, -5]), (-1, 0.3, [2, 4, 5, 9], WIDE[1])),
        {
            "That is the mean. This loss is the sum.": (
                lambda a, b, x, y: summed_loss(a, b, x, y) / len(x)
            ),
            "Square each residual before adding, not the total.": (
                lambda a, b, x, y: np.sum(y - a - b * x) ** 2
            ),
            "The square is missing, so errors cancel.": lambda a, b, x, y: np.sum(y - a - b * x),
            "The bias w₀ is missing.": lambda a, b, x, y: summed_loss(0, b, x, y),
            "A sign is flipped: subtract the whole of w₀ + w₁x.": (
                lambda a, b, x, y: summed_loss(a, -b, x, y)
            ),
        },
    ),
    Exercise(
        fit_line,
        cases(([1, 2], [5, 7]), ([0, 1, 3], Y), ([2, 4, 5, 9], WIDE[1])),
        {
            "The order is swapped: return w₀ first.": lambda x, y: fit_line(x, y)[::-1],
            "The bias is missing: this line passes through the origin.": (
                lambda x, y: [0, x @ y / (x @ x)]
            ),
            "w₀ needs dividing by N.": lambda x, y: fit_line(x, y) * [len(x), 1],
            "The denominator's sign is flipped: NΣx² comes first.": (
                lambda x, y: [2 * y.mean(), 0] - fit_line(x, y)
            ),
        },
    ),
    Exercise(
        gradient,
        cases(([0, 0], X, Y), ([2, -1], X, Y), ([0.5, 1, -2], *WIDE)),
        {
            FLIPPED: lambda w, X, y: -gradient(w, X, y),
            SUM_FOR_MEAN: lambda w, X, y: len(y) * gradient(w, X, y),
            FACTOR_TWO: lambda w, X, y: 2 * gradient(w, X, y),
            f"{FLIPPED} {SUM_FOR_MEAN}": lambda w, X, y: -len(y) * gradient(w, X, y),
            "The chain rule's factor x is missing.": lambda w, X, y: np.mean(X @ w - y),
        },
    ),
    Exercise(
        descent_step,
        cases(
            (0, 0, [1, 3], [2, 4], 0.5),
            (2, -1, [0, 1, 3], Y, 0.1),
            (0.5, 1, [2, 4, 5, 9], WIDE[1], 0.01),
        ),
        {
            IN_TURN: one_after_the_other,
            "The sign is flipped: this walks uphill.": (
                lambda a, b, x, y, rate: descent_step(a, b, x, y, -rate)
            ),
            SUM_FOR_MEAN: lambda a, b, x, y, rate: descent_step(a, b, x, y, len(x) * rate),
            FACTOR_TWO: lambda a, b, x, y, rate: descent_step(a, b, x, y, 2 * rate),
            "The rate is missing.": lambda a, b, x, y, rate: descent_step(a, b, x, y, 1),
            "The bias w₀ is missing from h.": (
                lambda a, b, x, y, rate: descent_step(0, b, x, y, rate) + [a, 0]
            ),
        },
    ),
    Exercise(
        batch_gradient,
        cases(
            ([0, 0], X, Y, np.array([0, 2])),
            ([2, -1], X, Y, np.array([1])),
            ([0.5, 1, -2], *WIDE, np.array([3, 0, 1])),
        ),
        {
            "That is the full gradient: use only the given rows.": (
                lambda w, X, y, rows: gradient(w, X, y)
            ),
            "Divide by the size of the batch, not of the data.": (
                lambda w, X, y, rows: batch_gradient(w, X, y, rows) * len(rows) / len(y)
            ),
            SUM_FOR_MEAN: lambda w, X, y, rows: batch_gradient(w, X, y, rows) * len(rows),
            FLIPPED: lambda w, X, y, rows: -batch_gradient(w, X, y, rows),
        },
    ),
    Exercise(
        decaying_rate,
        [(10, 0.5, 10), (1, 0.2, 4), (300, 1.5, 25)],
        {
            "The τ on top is missing, so the rate starts far too small.": (
                lambda k, first, tau: first / (tau + k)
            ),
            "Brackets are missing round τ + k.": lambda k, first, tau: first + k,
            "The factor α₀ is missing.": lambda k, first, tau: tau / (tau + k),
        },
    ),
    Exercise(
        own_units,
        cases(([1, 6], [10], [2]), ([-2, 1, 3], [4, -1], [0.5, 6])),
        {
            "The bias must change too: it absorbs the means.": (
                lambda w, mean, deviation: own_units(w, 0 * mean, deviation)
            ),
            "The sign of the bias's correction is flipped.": (
                lambda w, mean, deviation: own_units(w, -mean, deviation)
            ),
            "Divide by the deviation. Do not multiply.": (
                lambda w, mean, deviation: own_units(w, mean, 1 / deviation)
            ),
        },
    ),
]
