"""Gradient descent: one loop for batch, mini-batch and single-example training."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from math import hypot, inf, sqrt
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from linedu.mathematics import inputs
from linedu.mathematics.inputs import Array
from linedu.mathematics.losses import Loss, SigmoidLoss, perceptron_loss, squared_error
from linedu.mathematics.trace import Step, Trace, guarded, record

Schedule: TypeAlias = Callable[[int], float]


def descent_steps(
    w: Array, gradient: Callable, rate: Schedule, batches: Callable, converged: Callable
) -> Iterator[Step]:
    k = 0
    for epoch in count(1):
        if converged(w):
            return
        for rows, X, y in batches():  # batch descent has a single batch: all the rows
            k += 1
            w = w - rate(k) * gradient(w, X, y)
            yield w, rows, epoch


def curvatures(X: Array) -> Array:
    """The eigenvalues of XᵀX/N, smallest first: how sharply the squared-error bowl bends."""
    return np.linalg.eigvalsh(X.T @ X / len(X))


def safe_rate(X: Array, loss: Loss = squared_error, batch_size: int | None = None) -> float:
    """Half the rate at which the most sharply curved batch could start to overshoot."""
    if batch_size is None or batch_size >= len(X):
        sharpest = curvatures(X)[-1]
    else:
        sharpest = np.einsum("ij,ij->i", X, X).max()
    return float(1 / (loss.curvature * sharpest)) if sharpest else 1.0


def descend(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: Loss = squared_error,
    rate: float | Schedule | None = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    start: ArrayLike | None = None,
    seed: int | None = 0,
    max_steps: int = 10_000,
    tol: float = 1e-8,
    bias: bool = True,
    gradient: Callable[[Array, Array, Array], Array] | None = None,
) -> Trace:
    """Walk downhill on `loss` and record every update.

    `rate` is a number, or a function of the update k = 1, 2, …; left out, it is `safe_rate`.
    The run has converged once the full gradient, looked at between epochs, is `tol` times its
    first size; `tol=0` runs every step. `gradient(w, X, y)` replaces the loss's own gradient.
    """
    if not isinstance(loss, Loss):
        raise ValueError(f"loss must be a loss such as linedu.squared_error, not {loss!r}")
    X = inputs.examples(X, bias)
    y = (inputs.signs(y, len(X)) + 1) / 2 if loss.classifies else inputs.targets(y, len(X))
    for name, values in ("X", X), ("y", y):
        if not 1e-140 < inputs.magnitude(values) < 1e140:
            raise ValueError(f"rescale {name}: beyond 1e±140, its squares do not fit in a float")
    w = np.zeros(X.shape[1]) if start is None else inputs.numbers(start, "start")
    if w.shape != X.shape[1:]:
        raise ValueError(f"start must hold {X.shape[1]} weights, but it has shape {w.shape}")
    tol = inputs.non_negative(tol, "tol")
    max_steps = inputs.whole_number(max_steps, "max_steps", least=0)
    size = len(X) if batch_size is None else inputs.whole_number(batch_size, "batch_size", least=1)
    random = inputs.random_numbers(seed) if shuffle and size < len(X) else None
    steps = descent_steps(
        w,
        loss.gradient if gradient is None else guarded(gradient),
        _schedule(safe_rate(X, loss, size) if rate is None else rate, max_steps),
        _batches(X, y, size, random),
        _stopping_test(loss, w, X, y, tol, bias) if tol else lambda w: False,
    )
    unchanging = random is None and not callable(rate)
    return record(
        steps,
        w,
        X,
        y,
        max_steps=max_steps,
        natural_size=float(inputs.magnitude(y)) / float(inputs.magnitude(X, axis=0).min()),
        # Where σ rounds to 0 or 1, weights repeat that would really keep growing.
        repeats_prove_a_cycle=unchanging and tol > 0 and not isinstance(loss, SigmoidLoss),
    )


def _schedule(rate: Any, max_steps: int) -> Schedule:
    if callable(rate):
        # The recorder looks one step past its budget, where a schedule need not be defined.
        return lambda k: inputs.non_negative(rate(k), f"rate({k})") if k <= max_steps else 0.0
    constant = inputs.non_negative(rate, "rate")
    if constant == 0:
        raise ValueError("rate must be positive: at 0 the weights never move")
    return lambda k: constant


def _batches(X: Array, y: Array, size: int, random: np.random.Generator | None) -> Callable:
    """A function that deals out one epoch: every row once, `size` at a time."""
    in_order = np.arange(len(X))
    in_order.flags.writeable = False

    def epoch() -> Iterator[tuple[Array, Array, Array]]:
        rows, features, targets = in_order, X, y
        if random is not None:
            rows = random.permutation(len(X))
            rows.flags.writeable = False
            features, targets = X[rows], y[rows]
        for first in range(0, len(X), size):
            batch = slice(first, first + size)
            yield rows[batch], features[batch], targets[batch]

    return epoch


def _stopping_test(
    loss: Loss, start: Array, X: Array, y: Array, tol: float, bias: bool
) -> Callable:
    if loss is perceptron_loss:  # its mistakes can cancel in the gradient
        return lambda w: not loss.error(X @ w, y).any()
    # Judged on centred and scaled features too, a small one cannot hide behind a large one.
    standard = X - np.append(0, X.mean(axis=0)[1:]) * bias
    standard /= inputs.magnitude(standard, axis=0)
    with np.errstate(all="ignore"):
        error = loss.error(X @ start, y)
        goal = tol * hypot(*loss.gradient(start, X, y))
        standard_goal = sqrt(tol) * hypot(*error @ standard)
        # A start at the bottom has only rounding left. One on a sigmoid's plateau has more.
        rounding = 1e-15 * np.abs(error if loss.classifies else y) @ np.abs(X) / len(X)
    has_minimum = cache(lambda: loss.has_minimum(X, y))

    def converged(w: Array) -> bool:
        now = loss.gradient(w, X, y)
        shrunk = hypot(*now.tolist()) <= goal < inf
        shrunk = shrunk and hypot(*loss.error(X @ w, y) @ standard) <= standard_goal
        return bool(shrunk or (np.abs(now) <= rounding).all()) and has_minimum()

    return converged
