"""Exercises on hyperplanes, the perceptron and its bound."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from linedu.exercises.exercise import Exercise, cases
from linedu.mathematics.inputs import Array
from linedu.mathematics.perceptron import perceptron

LESS_THAN = "You have < where ≤ belongs: a score of exactly 0 is a mistake too."
NO_BIAS = "The bias is missing: the score is w·x + b."
NO_LABEL = "The label is missing: it is y·(w·x) that says whether a point is on its own side."
NO_LENGTH = "Divide by ‖w‖: a longer w has larger scores but the very same boundary."

X, Y = [[3, 4], [1, -2], [-2, 1], [-4, -1]], [1, 1, -1, -1]
SEPARATED = cases(
    ([2, 0], X, Y), ([4, -1], X, Y), ([1, 2], X, Y), ([1, 0, 2], [[1, 5, 1], [0, 2, -3]], [1, -1])
)


def classify(w: Array, b: float, X: Array) -> Array:
    return np.sign(X @ w + b)


def distance(w: Array, b: float, x: Array) -> float:
    return abs(w @ x + b) / norm(w)


def learn(w: Array, x: Array, y: float) -> Array:
    return w + y * x if y * (w @ x) <= 0 else w


def count_errors(w: Array, X: Array, y: Array) -> int:
    return np.sum(y * (X @ w) <= 0)


def margin_of(w: Array, X: Array, y: Array) -> float:
    return min(y * (X @ w)) / norm(w)


def mistake_bound(w: Array, X: Array, y: Array) -> float:
    return (max(norm(X, axis=1)) / margin_of(w, X, y)) ** 2


def count_updates(X: Array, y: Array) -> int:
    return perceptron(X, y, bias=False).steps


def restarting(X: Array, y: Array) -> int:
    w, updates = np.zeros(X.shape[1]), 0
    while (wrong := y * (X @ w) <= 0).any():
        w, updates = w + (y[:, None] * X)[wrong.argmax()], updates + 1
    return updates


def widest(W: Array, X: Array, y: Array) -> Array:
    return max(W, key=partial(margin_of, X=X, y=y))


EXERCISES = [
    Exercise(
        classify,
        cases(
            ([1, 0], -2, [[3, 0], [1, 5], [-1, 2]]),
            ([2, -1], 1.5, X),
            ([1, 1, -1], 4, [[1, 2, 9], [0, 0, 3]]),
        ),
        {
            NO_BIAS: lambda w, b, X: classify(w, 0, X),
            "The sign of b is flipped: add it.": lambda w, b, X: classify(w, -b, X),
            "These are the scores. The label is their sign.": lambda w, b, X: X @ w + b,
            "These are 0/1 labels, and we need −1 and +1.": lambda w, b, X: X @ w + b > 0,
        },
    ),
    Exercise(
        distance,
        cases(([3, 4], -5, [3, 4]), ([3, 4], -5, [-1, -3]), ([1, 2, 2], 3, [0.5, 1, -7])),
        {
            NO_BIAS: lambda w, b, x: distance(w, 0, x),
            NO_LENGTH: lambda w, b, x: abs(w @ x + b),
            "A distance is never negative.": lambda w, b, x: (w @ x + b) / norm(w),
            "Divide by ‖w‖, not by its square.": lambda w, b, x: distance(w, b, x) / norm(w),
        },
    ),
    Exercise(
        learn,
        cases(
            ([1, 0], [-2, 1], 1),
            ([1, 0], [2, 1], -1),
            ([1, 0], [2, 1], 1),
            ([1, 0], [-2, 1], -1),
            ([0, 0], [2, 1], 1),
            ([1, -1, 2], [1, 3, 1], -1),
            ([0.5, 2, -1], [1, 0.1, 0.4], 1),
        ),
        {
            LESS_THAN: lambda w, x, y: w + y * x * (y * (w @ x) < 0),
            "The sign is flipped: add y·x.": lambda w, x, y: 2 * w - learn(w, x, y),
            "You update on every example. Leave w alone when it is right.": (
                lambda w, x, y: w + y * x
            ),
            "The step is y·x, not x: a −1 example pushes w away.": (
                lambda w, x, y: w + x * (y * (w @ x) <= 0)
            ),
            NO_LABEL: lambda w, x, y: w + y * x * (w @ x <= 0),
            "That is the rule for 0/1 labels. Here y is −1 or +1.": (
                lambda w, x, y: w + (y - (w @ x >= 0)) * x
            ),
        },
    ),
    Exercise(
        count_errors,
        [
            *cases(([1, 0], [[2, 1], [0, 3], [1, 1]], [1, 1, -1])),
            *SEPARATED,
            *cases(([-1, 0], X, Y)),
        ],
        {
            LESS_THAN: lambda w, X, y: np.sum(y * (X @ w) < 0),
            NO_LABEL: lambda w, X, y: np.sum(X @ w <= 0),
            "That counts the points that are right.": lambda w, X, y: np.sum(y * (X @ w) > 0),
            "That is the share, a mean. Count with a sum.": (
                lambda w, X, y: count_errors(w, X, y) / len(y)
            ),
        },
    ),
    Exercise(
        margin_of,
        [*SEPARATED, *cases(([1, 1], [[-3, -2], [1, 1], [-1, 0]], [1, 1, -1]))],
        {
            NO_LENGTH: lambda w, X, y: min(y * (X @ w)),
            NO_LABEL: lambda w, X, y: min(X @ w) / norm(w),
            "y·|w·x| is negative for every −1 label. Drop the bars.": (
                lambda w, X, y: min(y * abs(X @ w)) / norm(w)
            ),
            "|w·x| hides a point on the wrong side. Use y·(w·x).": (
                lambda w, X, y: min(abs(X @ w)) / norm(w)
            ),
            "The nearest point sets the margin: min, not max.": (
                lambda w, X, y: max(y * (X @ w)) / norm(w)
            ),
        },
    ),
    Exercise(
        mistake_bound,
        SEPARATED[:2] + SEPARATED[3:],
        {
            "R is missing: 1/γ² holds only inside the unit ball.": (
                lambda w, X, y: margin_of(w, X, y) ** -2
            ),
            "The square is missing.": lambda w, X, y: mistake_bound(w, X, y) ** 0.5,
            NO_LENGTH: lambda w, X, y: mistake_bound(w, X, y) / (w @ w),
            "R is the largest norm, not the largest projection on w.": (
                lambda w, X, y: (max(abs(X @ w)) / min(y * (X @ w))) ** 2
            ),
            "R is the longest row's norm: pass axis=1.": (
                lambda w, X, y: (norm(X) / margin_of(w, X, y)) ** 2
            ),
        },
    ),
    Exercise(
        count_updates,
        cases(
            ([[1, 0], [0, 1]], [1, -1]),
            ([[1, 3, 3], [1, 4, 3], [1, 1, 1]], [1, 1, -1]),
            ([[5, 1], [10, -1], [10, 1]], [1, -1, 1]),
            ([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]], [-1, -1, -1, 1]),
        ),
        {
            LESS_THAN: lambda X, y: 0,
            "That is one pass. Go round until a pass is clean.": (
                lambda X, y: perceptron(X, y, bias=False).passes.count(1)
            ),
            "That counts passes, not updates.": (
                lambda X, y: perceptron(X, y, bias=False).passes[-1] + 1
            ),
            "After an update, carry on with the next row. Do not start again.": restarting,
        },
    ),
    Exercise(
        widest,
        cases(
            ([[10, 0], [2, -0.4], [1, 0.3]], X, Y),
            ([[1, 0.4], [3, 0], [9, -5]], X, Y),
            ([[5, 1], [1, 0], [1, -0.1], [8, -2]], X, Y),
        ),
        {
            NO_LENGTH: lambda W, X, y: max(W, key=lambda w: min(y * (X @ w))),
            "That is the narrowest.": lambda W, X, y: min(W, key=partial(margin_of, X=X, y=y)),
            "That is its row number. Return the row itself.": (
                lambda W, X, y: np.argmax([margin_of(w, X, y) for w in W])
            ),
        },
    ),
]
