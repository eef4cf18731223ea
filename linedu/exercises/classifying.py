"""Exercises on 0/1 labels, the logistic rules, and judging a classifier fairly."""

import numpy as np

from linedu.exercises.exercise import Exercise, cases
from linedu.exercises.fitting import FLIPPED, SUM_FOR_MEAN
from linedu.exercises.separating import LESS_THAN, count_errors
from linedu.mathematics.inputs import Array
from linedu.mathematics.losses import cross_entropy, sigmoid, sigmoid_squared_error, squared_error

NO_RATE = "The rate α is missing."
WRONG_WAY = "The sign is flipped: the error is y − h, and the step is added."

X = [[1, 2], [1, -1], [1, 0.5], [1, -3]]
ONE_EXAMPLE = cases(
    ([1, -1], [1, 2], 1, 0.5),
    ([1, 1], [1, 2], 0, 0.5),
    ([1, 1], [1, 2], 1, 2),
    ([1, -1], [1, 3], 0, 1),
    ([0, 0], [1, 2], 0, 1),
    ([0, 0, 0], [1, -2, 4], 1, 0.1),
)


def threshold_rule(w: Array, x: Array, y: float, rate: float) -> Array:
    return w + rate * (y - (w @ x >= 0)) * x


def pocket(W: Array, X: Array, y: Array) -> Array:
    return min(W, key=lambda w: count_errors(w, X, y))


def logistic_rule(w: Array, x: Array, y: float, rate: float) -> Array:
    return w + rate * sigmoid_squared_error.error(w @ x, np.array(y)) * x


def log_loss_gradient(w: Array, X: Array, y: Array) -> Array:
    return cross_entropy.gradient(w, X, y)


def accuracy(w: Array, X: Array, y: Array) -> float:
    return 1 - count_errors(w, X, y) / len(y)


def centred(held_out: Array, training: Array) -> Array:
    return held_out - training.mean(axis=0)


def baseline(y: Array) -> float:
    return max(np.sum(y > 0), np.sum(y < 0)) / len(y)


EXERCISES = [
    Exercise(
        threshold_rule,
        ONE_EXAMPLE,
        {
            "You have > where ≥ belongs: a score of 0 gives h = 1.": (
                lambda w, x, y, rate: w + rate * (y - (w @ x > 0)) * x
            ),
            "That is the ±1 rule, and a 0/1 label breaks it: y = 0 never moves w.": (
                lambda w, x, y, rate: w + rate * y * x * (y * (w @ x) <= 0)
            ),
            "The threshold is missing: h is 0 or 1, not the score.": (
                lambda w, x, y, rate: w + rate * (y - w @ x) * x
            ),
            WRONG_WAY: lambda w, x, y, rate: threshold_rule(w, x, y, -rate),
            NO_RATE: lambda w, x, y, rate: threshold_rule(w, x, y, 1),
        },
    ),
    Exercise(
        pocket,
        cases(
            ([[0, 0], [0, 1], [1, -1]], X, [1, -1, -1, -1]),
            ([[0, 1], [2, 1], [0, 2], [0, -1]], X, [1, -1, 1, 1]),
            ([[0, -1], [-1, 1], [0, 1]], X, [1, -1, -1, -1]),
        ),
        {
            "Those are the last weights, not the best.": lambda W, X, y: W[-1],
            "Those are the worst weights: min, not max.": (
                lambda W, X, y: max(W, key=lambda w: count_errors(w, X, y))
            ),
            LESS_THAN: lambda W, X, y: min(W, key=lambda w: np.sum(y * (X @ w) < 0)),
            "On a tie, keep what is already in the pocket.": lambda W, X, y: pocket(W[::-1], X, y),
        },
    ),
    Exercise(
        logistic_rule,
        ONE_EXAMPLE,
        {
            "The chain rule's factor h(1 − h) is missing.": (
                lambda w, x, y, rate: w + rate * (y - sigmoid(w @ x)) * x
            ),
            "Your sigmoid is mirrored: it is 1/(1 + e⁻ᶻ).": (
                lambda w, x, y, rate: 2 * w + logistic_rule(-w, x, y, rate)
            ),
            WRONG_WAY: lambda w, x, y, rate: logistic_rule(w, x, y, -rate),
            NO_RATE: lambda w, x, y, rate: logistic_rule(w, x, y, 1),
        },
    ),
    Exercise(
        log_loss_gradient,
        cases(
            ([0, 0], X[:2], [1, 0]),
            ([0.5, -1], X, [1, 0, 0, 1]),
            ([1, 2, -1], [[1, 0, 2], [1, -1, 1]], [0, 1]),
        ),
        {
            FLIPPED: lambda w, X, y: -log_loss_gradient(w, X, y),
            SUM_FOR_MEAN: lambda w, X, y: len(y) * log_loss_gradient(w, X, y),
            "Drop h(1 − h): the logarithm cancels it.": sigmoid_squared_error.gradient,
            "The sigmoid is missing: h is σ(w·x).": squared_error.gradient,
        },
    ),
    Exercise(
        accuracy,
        cases(
            ([0, 1], X, [1, -1, -1, -1]), ([1, 1], X, [1, 1, 1, -1]), ([1, -2], X, [1, 1, -1, 1])
        ),
        {
            "That is the share that is wrong.": lambda w, X, y: 1 - accuracy(w, X, y),
            SUM_FOR_MEAN: lambda w, X, y: len(y) * accuracy(w, X, y),
            "A score of exactly 0 is not right: use >, not ≥.": (
                lambda w, X, y: np.mean(y * (X @ w) >= 0)
            ),
            "That compares 0/1 predictions with ±1 labels.": (
                lambda w, X, y: np.mean((X @ w > 0) == y)
            ),
        },
    ),
    Exercise(
        centred,
        cases(
            ([[5, 1], [7, 3]], [[0, 2], [2, 6]]), ([[1, 0, 4]], [[3, 1, 0], [0, 5, 2], [6, 0, 1]])
        ),
        {
            "That is the held-out rows' own mean: a leak.": (
                lambda held_out, training: centred(held_out, held_out)
            ),
            "The held-out rows are in your mean: a leak.": (
                lambda held_out, training: centred(held_out, np.vstack([held_out, training]))
            ),
            "Each pixel needs its own mean: pass axis=0.": (
                lambda held_out, training: held_out - training.mean()
            ),
        },
    ),
    Exercise(
        baseline,
        cases(([1, -1, -1, -1],), ([1, 1, 1, 1, -1],), ([1, -1],)),
        {
            "That always answers +1, even where −1 is the larger class.": lambda y: np.mean(y > 0),
            "That is the smaller class's share.": lambda y: 1 - baseline(y),
            SUM_FOR_MEAN: lambda y: len(y) * baseline(y),
        },
    ),
]
