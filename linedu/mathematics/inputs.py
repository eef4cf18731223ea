"""Turn what a user passes into clean arrays, or say what is wrong with it."""

from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]


def numbers(values: ArrayLike, name: str) -> Array:
    """A copy of `values` as finite floats."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.array(values, dtype=float, order="C", ndmin=1)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers, in rows of one length: {error}") from None
    if not np.isfinite(array).all():
        place = tuple(np.argwhere(~np.isfinite(array))[0])
        found = "NaN (a missing value)" if np.isnan(array[place]) else "infinity"
        raise ValueError(f"{name} holds {found} in row {place[0]}")
    return array


def with_ones(X: ArrayLike) -> Array:
    """Put a 1 in front of each row, so that w[0] is the bias."""
    X = np.asarray(X)
    return np.column_stack([np.ones(len(X)), X])


def examples(X: ArrayLike, bias: bool) -> Array:
    """The (n, d) matrix that a learner sees."""
    X = numbers(X, "X")
    if X.ndim > 2:
        raise ValueError(f"X must have shape (n, d) or (n,), not {X.shape}")
    if X.size == 0:
        raise ValueError("X is empty: it has no rows" if len(X) == 0 else "X has no columns")
    return with_ones(X) if bias else X.reshape(len(X), -1)


def targets(y: ArrayLike, rows: int) -> Array:
    """One number to predict for each row."""
    return _one_for_each_row(numbers(y, "y"), rows)


def signs(y: ArrayLike, rows: int) -> Array:
    """Two distinct labels as −1 and +1. The label that sorts last is +1."""
    # As objects, a NaN in a list of words stays a NaN and does not become the word "nan".
    labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    labels = _one_for_each_row(labels, rows)
    distinct = set(labels.tolist())
    if any(str(label) in ("None", "nan", "<NA>") for label in distinct if type(label) is not str):
        raise ValueError("y holds NaN or None (a missing label)")
    if distinct & {np.inf, -np.inf}:
        raise ValueError("y holds infinity")
    if len(distinct) != 2:
        count = "only one class" if len(distinct) == 1 else f"{len(distinct)} classes"
        shown = ", ".join(sorted(map(repr, distinct))[:5])
        raise ValueError(f"y must hold exactly two classes, but it has {count}: {shown}")
    try:
        return np.where(labels == max(distinct), 1.0, -1.0)
    except TypeError:
        raise ValueError(f"y mixes labels that cannot be sorted: {distinct}") from None


def whole_number(value: int, name: str, least: int) -> int:
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def magnitude(values: Array, axis: int | None = None) -> Array:
    """A power of two near the largest |value|: dividing by it changes units without rounding."""
    return np.ldexp(0.5, np.frexp(np.abs(values).max(axis=axis))[1])


def _one_for_each_row(y: Array, rows: int) -> Array:
    if y.ndim == 2 and y.shape[1] == 1:
        y = y[:, 0]
    if y.ndim != 1:
        raise ValueError(f"y must be a single column, but it has shape {y.shape}")
    if len(y) != rows:
        raise ValueError(f"X and y differ in length: X has {rows} rows and y has {len(y)}")
    return y
