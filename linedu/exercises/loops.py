"""Exercises that are whole training loops. Each yields the start, and then every update."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

from linedu.exercises import hints
from linedu.exercises.cases import (
    Case,
    cases,
    numbers,
    positive,
    rows_with_ones,
    separable,
    zeros_and_ones,
)
from linedu.exercises.classifying import logistic_rule, sigmoid
from linedu.exercises.exercise import Exercise
from linedu.exercises.fitting import batch_gradient, decaying_rate
from linedu.exercises.separating import one_pass, restarting
from linedu.mathematics.inputs import Array

X, Y, LABELS = [[1, 0], [1, 1], [1, 3]], [1, 2, 2], [0, 1, 1]


def margin_perceptron(X: Array, y: Array, threshold: float) -> Iterator[Array]:
    w = np.zeros(X.shape[1])
    yield w
    while True:
        updates = 0
        for x, label in zip(X, y, strict=True):
            if label * (w @ x) <= threshold:
                w = w + label * x
                updates += 1
                yield w
        if updates == 0:
            return


def momentum_descent(
    X: Array, y: Array, w: Array, rate: float, beta: float, steps: int
) -> Iterator[Array]:
    v = np.zeros(len(w))
    yield w
    for _ in range(steps):
        gradient = X.T @ (X @ w - y) / len(y)
        v = beta * v + gradient
        w = w - rate * v
        yield w


def decaying_sgd(
    X: Array,
    y: Array,
    w: Array,
    first: float,
    tau: float,
    batch_size: int,
    epochs: int,
    rng: Generator,
) -> Iterator[Array]:
    k = 0
    yield w
    for _ in range(epochs):
        order = rng.permutation(len(y))
        for start in range(0, len(y), batch_size):
            rows = order[start : start + batch_size]
            gradient = X[rows].T @ (X[rows] @ w - y[rows]) / len(rows)
            k += 1
            rate = first * tau / (tau + k)
            w = w - rate * gradient
            yield w


def logistic_sgd(
    X: Array, y: Array, w: Array, rate: float, epochs: int, rng: Generator
) -> Iterator[Array]:
    yield w
    for _ in range(epochs):
        for i in rng.permutation(len(y)):
            h = sigmoid(w @ X[i])
            w = w + rate * (y[i] - h) * X[i]
            yield w


def faulty_perceptron(
    X: Array, y: Array, threshold: float, update: Callable[..., Array]
) -> Iterator[Array]:
    """A margin perceptron with a wrong update. It may never stop."""
    w, updated = np.zeros(X.shape[1]), True
    yield w
    while updated:
        updated = False
        for x, label in zip(X, y, strict=True):
            if label * (w @ x) <= threshold:
                w, updated = update(w, x, label), True
                yield w


def faulty_momentum(*case: Any, factor: Callable[[int, float], float]) -> Iterator[Array]:
    """Momentum with its learning rate multiplied by factor(number of examples, β)."""
    X, y, w, rate, beta, steps = case
    return momentum_descent(X, y, w, rate * factor(len(y), beta), beta, steps)


def faulty_decay(*case: Any, fault: str) -> Iterator[Array]:
    X, y, w, first, tau, batch_size, epochs, rng = case
    yield w
    for epoch in range(epochs):
        batches = np.split(rng.permutation(len(y)), range(batch_size, len(y), batch_size))
        if fault == "no short batch":
            batches = [rows for rows in batches if len(rows) == batch_size]
        for number, rows in enumerate(batches, start=1):
            k = epoch * len(batches) + number
            wrong_k = {"from 0": k - 1, "restarts": number, "epochs": epoch + 1, "constant": 0}
            factors = {"sum": len(rows), "full size": len(rows) / batch_size, "uphill": -1}
            rate = factors.get(fault, 1) * decaying_rate(wrong_k.get(fault, k), first, tau)
            w = w - rate * batch_gradient(w, X, y, rows)
            yield w


def faulty_logistic(*case: Any, rule: Callable[..., Array]) -> Iterator[Array]:
    X, y, w, rate, epochs, rng = case
    yield w
    for i in np.concatenate([rng.permutation(len(y)) for _ in range(epochs)]):
        w = rule(w, X[i], y[i], rate)
        yield w


def shuffling_bugs(loop: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """Wrong orders of the rows, for a loop whose last argument is rng."""

    def in_order(*case: Any) -> Any:
        return loop(*case[:-1], SimpleNamespace(permutation=np.arange))

    def shuffled_once(*case: Any) -> Any:
        order = deepcopy(case[-1]).permutation(len(case[0]))
        return loop(*case[:-1], SimpleNamespace(permutation=lambda _: order))

    return {
        "The rows are not shuffled. Take them in the order `rng.permutation(len(y))`.": in_order,
        "The rows are shuffled only once. Shuffle at the start of every epoch.": shuffled_once,
    }


def momentum_case(rng: Generator, n: int, d: int) -> Case:
    rate, beta, steps = positive(rng) / 25, rng.integers(1, 10) / 10, int(rng.integers(1, 12))
    return rows_with_ones(rng, n, d), numbers(rng, n), numbers(rng, d), rate, beta, steps


def decay_case(rng: Generator, n: int, d: int) -> Case:
    data = rows_with_ones(rng, n, d), numbers(rng, n), numbers(rng, d)
    batch_size, epochs, seed = rng.integers(1, [n + 2, 5, 100]).tolist()
    return *data, positive(rng) / 25, 4 * positive(rng), batch_size, epochs, default_rng(seed)


def logistic_case(rng: Generator, n: int, d: int) -> Case:
    data = rows_with_ones(rng, n, d), zeros_and_ones(rng, n), numbers(rng, d)
    epochs, seed = rng.integers(1, [5, 100]).tolist()
    return *data, positive(rng) / 5, epochs, default_rng(seed)


EXERCISES = [
    Exercise(
        margin_perceptron,
        cases(
            ([[1, 2], [1, -1], [1, 1]], [1, -1, 1], 1),
            ([[1, 2], [1, -1], [1, 1]], [1, -1, 1], 3),
            ([[1, 3], [1, 4], [1, 1]], [1, 1, -1], 0),
        ),
        {
            "The threshold is missing: compare y·(w·x) with it, not with 0.": (
                lambda X, y, threshold: margin_perceptron(X, y, 0)
            ),
            "You have < where ≤ belongs: update also when y·(w·x) equals the threshold.": (
                lambda X, y, threshold: margin_perceptron(X, y, threshold - 1e-9)
            ),
            hints.ONE_PASS: one_pass,
            hints.RESTARTS: restarting,
            hints.NO_LABEL_IN_UPDATE: partial(faulty_perceptron, update=lambda w, x, y: w + x),
            "There was no update. Is the test reversed? Update when y·(w·x) ≤ threshold.": (
                lambda X, y, threshold: [np.zeros(X.shape[1])]
            ),
            "The sign is flipped: add y·x.": (
                partial(faulty_perceptron, update=lambda w, x, y: w - y * x)
            ),
        },
        lambda rng, n, d: (*separable(rng, n, d)[1:], 2 * positive(rng)),
    ),
    Exercise(
        momentum_descent,
        cases((X, Y, [0, 0], 0.3, 0.5, 2), (X, Y, [2, -1], 0.1, 0.9, 4)),
        {
            "There is no momentum. Set v to 0 once, before the loop, and keep β·v in each step.": (
                lambda X, y, w, rate, beta, steps: momentum_descent(X, y, w, rate, 0, steps)
            ),
            "The factor β is missing: the old v is multiplied by it.": (
                lambda X, y, w, rate, beta, steps: momentum_descent(X, y, w, rate, 1, steps)
            ),
            hints.NO_RATE: (
                lambda X, y, w, rate, beta, steps: momentum_descent(X, y, w, 1, beta, steps)
            ),
            "Some books multiply the gradient by 1 − β. Here v is β·v + gradient.": (
                partial(faulty_momentum, factor=lambda n, beta: 1 - beta)
            ),
            hints.UPHILL: partial(faulty_momentum, factor=lambda n, beta: -1),
            hints.SUM_FOR_MEAN: partial(faulty_momentum, factor=lambda n, beta: n),
            hints.FACTOR_TWO: partial(faulty_momentum, factor=lambda n, beta: 2),
        },
        momentum_case,
    ),
    Exercise(
        decaying_sgd,
        cases(
            (X, Y, [0, 0], 0.5, 4, 2, 1, default_rng(0)),
            (X, Y, [2, -1], 0.2, 3, 1, 2, default_rng(1)),
        ),
        {
            **shuffling_bugs(decaying_sgd),
            **{
                hint: partial(faulty_decay, fault=fault)
                for fault, hint in {
                    "from 0": "The first update has k = 1, not k = 0.",
                    "restarts": "k counts across epochs. Do not reset it when an epoch starts.",
                    "epochs": "k counts updates, not epochs.",
                    "constant": "The learning rate does not decay. Compute it again for each k.",
                    "no short batch": "The last batch of an epoch may be short. Use it too.",
                    "full size": "The last batch may be short: divide by its own length.",
                    "sum": hints.SUM_FOR_MEAN,
                    "uphill": hints.UPHILL,
                }.items()
            },
        },
        decay_case,
    ),
    Exercise(
        logistic_sgd,
        cases(
            (X, LABELS, [0, 0], 0.5, 1, default_rng(0)),
            (X, LABELS, [1, -1], 2, 2, default_rng(1)),
        ),
        {
            **shuffling_bugs(logistic_sgd),
            hints.WRONG_WAY: lambda X, y, w, rate, *rest: logistic_sgd(X, y, w, -rate, *rest),
            hints.NO_RATE: lambda X, y, w, rate, *rest: logistic_sgd(X, y, w, 1, *rest),
            "Each update uses one example, so do not divide by the number of examples.": (
                lambda X, y, w, rate, *rest: logistic_sgd(X, y, w, rate / len(y), *rest)
            ),
            hints.EXTRA_SLOPE: partial(faulty_logistic, rule=logistic_rule),
            hints.NO_SIGMOID: partial(
                faulty_logistic, rule=lambda w, x, y, rate: w + rate * (y - w @ x) * x
            ),
            hints.ENTRYWISE: partial(
                faulty_logistic, rule=lambda w, x, y, rate: w + rate * (y - sigmoid(w * x)) * x
            ),
        },
        logistic_case,
    ),
]
