"""Exercises on 0/1 labels, the logistic rules, and judging a classifier fairly."""

import numpy as np
from numpy.random import Generator

from linedu.exercises import hints
from linedu.exercises.cases import (
    Case,
    cases,
    numbers,
    positive,
    rows_with_ones,
    signs,
    zeros_and_ones,
)
from linedu.exercises.exercise import Exercise
from linedu.exercises.fitting import gradient
from linedu.exercises.separating import count_errors
from linedu.mathematics.inputs import Array

X = [[1, 2], [1, -1], [1, 0.5], [1, -3]]
ONE_EXAMPLE = cases(
    ([1, -1], [1, 2], 1, 0.5),
    ([1, 1], [1, 2], 0, 0.5),
    ([1, 1], [1, 2], 1, 2),
    ([1, -1], [1, 3], 0, 1),
    ([0, 0], [1, 2], 0, 1),
    ([0, 0, 0], [1, -2, 4], 1, 0.1),
    ([-0.001, 0], [1, 2], 1, 1),
)


def sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))


def threshold_rule(w: Array, x: Array, y: float, rate: float) -> Array:
    h = 1 if w @ x >= 0 else 0
    return w + rate * (y - h) * x


def pocket(W: Array, X: Array, y: Array) -> Array:
    return min(W, key=lambda w: np.sum(y * (X @ w) <= 0))


def logistic_rule(w: Array, x: Array, y: float, rate: float) -> Array:
    h = sigmoid(w @ x)
    return w + rate * (y - h) * h * (1 - h) * x


def log_loss_gradient(w: Array, X: Array, y: Array) -> Array:
    return X.T @ (sigmoid(X @ w) - y) / len(y)


def accuracy(w: Array, X: Array, y: Array) -> float:
    return np.mean(y * (X @ w) > 0)


def centred(held_out: Array, training: Array) -> Array:
    return held_out - training.mean(axis=0)


def baseline(y: Array) -> float:
    share = float(np.mean(y > 0))
    return max(share, 1 - share)


def squared_loss_slope(score: Array, y: Array | float) -> Array:
    """The derivative of ½(y − σ(score))² with respect to the score."""
    h = sigmoid(score)
    return (h - y) * h * (1 - h)


def one_example(rng: Generator, n: int, d: int) -> Case:
    return numbers(rng, d), rows_with_ones(rng, 1, d)[0], zeros_and_ones(rng), positive(rng)


EXERCISES = [
    Exercise(
        threshold_rule,
        ONE_EXAMPLE,
        {
            "You have > where ≥ belongs: a score of 0 gives h = 1.": (
                lambda w, x, y, rate: w + rate * (y - (w @ x > 0)) * x
            ),
            "That is the rule for labels of −1 and +1. With y = 0 it never changes w.": (
                lambda w, x, y, rate: w + rate * y * x * (y * (w @ x) <= 0)
            ),
            "The threshold is missing: h is 0 or 1, not the score.": (
                lambda w, x, y, rate: w + rate * (y - w @ x) * x
            ),
            hints.WRONG_WAY: lambda w, x, y, rate: threshold_rule(w, x, y, -rate),
            hints.NO_RATE: lambda w, x, y, rate: threshold_rule(w, x, y, 1),
            hints.ONLY_THE_CHANGE: lambda w, x, y, rate: threshold_rule(w, x, y, rate) - w,
            hints.ENTRYWISE: lambda w, x, y, rate: w + rate * (y - (w * x >= 0)) * x,
            "The test is reversed: h is 1 when w·x ≥ 0.": (
                lambda w, x, y, rate: w + rate * (y - (w @ x < 0)) * x
            ),
            "The test is reversed: you have ≤ where ≥ belongs.": (
                lambda w, x, y, rate: w + rate * (y - (w @ x <= 0)) * x
            ),
        },
        one_example,
    ),
    Exercise(
        pocket,
        cases(
            ([[0, 0], [0, 1], [1, -1]], X, [1, -1, -1, -1]),
            ([[0, 1], [2, 1], [0, 2], [0, -1]], X, [1, -1, 1, 1]),
            ([[0, -1], [-1, 1], [0, 1]], X, [1, -1, -1, -1]),
            ([[1, 1], [0, 0.001], [0, -1]], X, [1, -1, 1, -1]),
        ),
        {
            "Those are the last weights, not the best.": lambda W, X, y: W[-1],
            "Those are the worst weights: use min, not max.": (
                lambda W, X, y: max(W, key=lambda w: count_errors(w, X, y))
            ),
            hints.LESS_THAN: lambda W, X, y: min(W, key=lambda w: np.sum(y * (X @ w) < 0)),
            "On a tie, keep the earlier weights.": lambda W, X, y: pocket(W[::-1], X, y),
            "The last row of W is never tried.": lambda W, X, y: pocket(W[:-1], X, y),
        },
        lambda rng, n, d: (numbers(rng, d + 2, d), rows_with_ones(rng, n, d), signs(rng, n)),
    ),
    Exercise(
        logistic_rule,
        ONE_EXAMPLE,
        {
            "The chain rule's factor h(1 − h) is missing.": (
                lambda w, x, y, rate: w + rate * (y - sigmoid(w @ x)) * x
            ),
            "The minus sign in the sigmoid is missing: σ(z) is 1/(1 + e⁻ᶻ).": (
                lambda w, x, y, rate: 2 * w + logistic_rule(-w, x, y, rate)
            ),
            hints.WRONG_WAY: lambda w, x, y, rate: logistic_rule(w, x, y, -rate),
            hints.NO_RATE: lambda w, x, y, rate: logistic_rule(w, x, y, 1),
            hints.ONLY_THE_CHANGE: lambda w, x, y, rate: logistic_rule(w, x, y, rate) - w,
            hints.ENTRYWISE: lambda w, x, y, rate: w - rate * squared_loss_slope(w * x, y) * x,
        },
        one_example,
    ),
    Exercise(
        log_loss_gradient,
        cases(
            ([0, 0], X[:3], [1, 0, 1]),
            ([0.5, -1], X, [1, 0, 0, 1]),
            ([1, 2, -1], [[1, 0, 2], [1, -1, 1]], [0, 1]),
        ),
        {
            hints.FLIPPED: lambda w, X, y: -log_loss_gradient(w, X, y),
            hints.SUM_FOR_MEAN: lambda w, X, y: len(y) * log_loss_gradient(w, X, y),
            hints.EXTRA_SLOPE: lambda w, X, y: X.T @ squared_loss_slope(X @ w, y) / len(y),
            hints.NO_SIGMOID: gradient,
        },
        lambda rng, n, d: (numbers(rng, d), rows_with_ones(rng, n, d), zeros_and_ones(rng, n)),
    ),
    Exercise(
        accuracy,
        cases(
            ([0, 1], X, [1, -1, -1, -1]),
            ([1, 1], X, [1, 1, 1, -1]),
            ([1, -2], X, [1, 1, -1, 1]),
            ([0, 0.001], X[:3], [1, -1, -1]),
        ),
        {
            "The test is reversed: that is the fraction that is misclassified.": (
                lambda w, X, y: 1 - accuracy(w, X, y)
            ),
            hints.SUM_FOR_MEAN: lambda w, X, y: len(y) * accuracy(w, X, y),
            "An example with a score of exactly 0 is misclassified: use >, not ≥.": (
                lambda w, X, y: np.mean(y * (X @ w) >= 0)
            ),
            "That compares 0/1 predictions with labels of −1 and +1.": (
                lambda w, X, y: np.mean((X @ w > 0) == y)
            ),
        },
        lambda rng, n, d: (numbers(rng, d), rows_with_ones(rng, n, d), signs(rng, n)),
    ),
    Exercise(
        centred,
        cases(
            ([[5, 1]], [[0, 2], [2, 6], [1, 1]]), ([[1, 0, 4], [3, 2, 2]], [[3, 1, 0], [0, 5, 2]])
        ),
        {
            "That is the mean of the test set. Use the mean of the training set.": (
                lambda held_out, training: centred(held_out, held_out)
            ),
            "Your mean includes the test set. Use the training set alone.": (
                lambda held_out, training: centred(held_out, np.vstack([held_out, training]))
            ),
            "Each pixel needs its own mean: pass axis=0.": (
                lambda held_out, training: held_out - training.mean()
            ),
        },
        lambda rng, n, d: (numbers(rng, d + 1, d), numbers(rng, n, d)),
    ),
    Exercise(
        baseline,
        cases(([1, -1, -1, -1],), ([1, 1, 1, 1, -1],), ([1, -1],)),
        {
            "That always answers +1, even where −1 is the larger class.": lambda y: np.mean(y > 0),
            "That is the fraction in the smaller class.": lambda y: 1 - baseline(y),
            hints.SUM_FOR_MEAN: lambda y: len(y) * baseline(y),
        },
        lambda rng, n, d: (signs(rng, n),),
    ),
]
