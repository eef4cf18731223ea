"""Arguments to try an answer on: small ones that are written out, then seeded random ones."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from linedu.mathematics.inputs import Array

Case: TypeAlias = tuple[Any, ...]
RandomCase: TypeAlias = Callable[[Generator, int, int], Case]

# (examples, weights). None is square, so a missing transpose shows, and each prints in full.
SHAPES = [(3, 2), (2, 3), (5, 2), (4, 3), (3, 5), (7, 3), (6, 4), (4, 7), (13, 2), (9, 4)]


def cases(*rows: Case) -> list[Case]:
    """Tuples of arguments, with each list made an array of floats."""
    return [
        tuple(np.array(v, dtype=float) if isinstance(v, list) else v for v in row) for row in rows
    ]


def random_cases(
    make: RandomCase, seed: int = 0, shapes: Sequence[tuple[int, int]] = SHAPES
) -> list[Case]:
    rng = np.random.default_rng(seed)
    return [make(rng, n, d) for n, d in shapes for _ in range(3)]


def numbers(rng: Generator, *shape: int) -> Any:
    """Quarters from −3 to 3, never 0. Their sums are exact, so rounding cannot decide a tie."""
    return rng.integers(1, 13, shape or None) * rng.choice([-0.25, 0.25], shape or None)


def positive(rng: Generator, *shape: int) -> Any:
    return abs(numbers(rng, *shape))


def signs(rng: Generator, *shape: int) -> Any:
    return np.sign(numbers(rng, *shape))


def zeros_and_ones(rng: Generator, *shape: int) -> Any:
    return (signs(rng, *shape) + 1) / 2


def rows_with_ones(rng: Generator, n: int, d: int) -> Array:
    """n rows of d numbers, each with its 1 in front."""
    return np.column_stack([np.ones(n), numbers(rng, n, d - 1)])


def separable(rng: Generator, n: int, d: int) -> tuple[Array, Array, Array]:
    """w, X and y, where w has a wide margin, so that a perceptron soon stops."""
    w, X = numbers(rng, d), rows_with_ones(rng, 50 * n, d)
    X = X[abs(X @ w) > norm(w) / 2][:n]
    return w, X, np.sign(X @ w)
