"""Exercises on more than two classes, and on judging the detection of a rare class."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from linedu.exercises.cases import Case, cases, numbers, rows_with_ones, zeros_and_ones
from linedu.exercises.exercise import Exercise
from linedu.mathematics.inputs import Array

X = [[1, 2], [1, -1], [1, 0.5], [1, -3]]


def predicted_classes(W: Array, X: Array) -> Array:
    return np.argmax(X @ W, axis=1)


def f1_score(y: Array, predicted: Array) -> float:
    true_positives = np.sum((y == 1) & (predicted == 1))
    errors = np.sum(y != predicted)
    return 2 * true_positives / (2 * true_positives + errors)


def multiclass_perceptron(X: Array, y: Array, classes: int, passes: int) -> Iterator[Array]:
    W = np.zeros((X.shape[1], classes))
    yield W
    for _ in range(passes):
        for x, label in zip(X, y, strict=True):
            predicted = np.argmax(x @ W)
            if predicted != label:
                W = W.copy()
                W[:, label] += x
                W[:, predicted] -= x
                yield W


def one_column_only(X: Array, y: Array, classes: int, passes: int) -> Iterator[Array]:
    W = np.zeros((X.shape[1], classes))
    yield W
    for x, label in passes * list(zip(X, y, strict=True)):
        if np.argmax(x @ W) != label:
            W = W + np.outer(x, np.arange(classes) == label)
            yield W


def labels_and_predictions(rng: Generator, n: int, d: int) -> Case:
    """At least one label is 1, so that F₁ is defined."""
    return rng.permutation(np.append(1, zeros_and_ones(rng, n))), zeros_and_ones(rng, n + 1)


EXERCISES = [
    Exercise(
        predicted_classes,
        cases(([[0, 1, 0], [1, 0, -1]], X), ([[0, -1], [1, 3]], X[:3])),
        {
            "Those are the largest scores. Return their positions: use argmax, not max.": (
                lambda W, X: np.max(X @ W, axis=1)
            ),
            "That is the best example for each class. Each example is a row: use axis=1.": (
                lambda W, X: np.argmax(X @ W, axis=0)
            ),
            "That is one position in the whole matrix. Pass axis=1 to get one for each row.": (
                lambda W, X: np.argmax(X @ W)
            ),
            "That is the class with the smallest score: use argmax, not argmin.": (
                lambda W, X: np.argmin(X @ W, axis=1)
            ),
        },
        lambda rng, n, d: (numbers(rng, d, n + d), rows_with_ones(rng, n, d)),
    ),
    Exercise(
        f1_score,
        cases(
            ([1, 1, 1, 0, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0]),
            ([1, 0, 0], [1, 1, 1]),
            ([1, 0, 0], [0, 0, 0]),
        ),
        {
            "That is the accuracy. F₁ does not count the true negatives.": (
                lambda y, predicted: np.mean(y == predicted)
            ),
            "That is the recall. Count the false positives too.": (
                lambda y, predicted: y @ predicted / y.sum()
            ),
            "The factor 2 in the numerator is missing.": (
                lambda y, predicted: f1_score(y, predicted) / 2
            ),
            "TP is counted twice, in the numerator and in the denominator.": (
                lambda y, predicted: y @ predicted / np.maximum(y, predicted).sum()
            ),
            "With no true positives, precision and recall give 0/0. Use the formula with counts.": (
                lambda y, predicted: f1_score(y, predicted) or np.nan
            ),
        },
        labels_and_predictions,
    ),
    Exercise(
        multiclass_perceptron,
        cases((X[:3], np.array([1, 2, 0]), 3, 1), (X, np.array([2, 0, 1, 0]), 3, 2)),
        {
            "Change two columns: also subtract x from the column of the predicted class.": (
                one_column_only
            ),
            "That is only one pass. Make as many as `passes` says.": (
                lambda X, y, classes, passes: multiclass_perceptron(X, y, classes, 1)
            ),
        },
        lambda rng, n, d: (
            rows_with_ones(rng, n, d),
            rng.integers(d + 1, size=n),
            d + 1,
            int(rng.integers(1, 4)),
        ),
    ),
]
