"""Examples together with the names that a picture needs."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array, magnitude


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    X: Array  # (n, d), without a column of ones
    y: Array  # labels or numbers
    features: tuple[str, ...] = ("x₁", "x₂")
    target: str = "y"
    classes: tuple[Any, ...] = ()  # the labels in sorted order; empty if y is a quantity
    window: tuple[tuple[float, float], ...] | None = None  # plot limits that outlast edits
    left_out: int = 0  # rows of the user's file that lacked a chosen value
    lines: Array | None = None  # each example's row number in the user's file

    @property
    def signs(self) -> Array:
        """+1 for the class that sorts last, −1 for the other."""
        return np.where(self.y == self.classes[-1], 1.0, -1.0)

    @property
    def has_both_classes(self) -> bool:
        return len(set(self.signs)) == 2

    @property
    def points(self) -> Array:
        """Where the examples are drawn: two features, or one feature and the target."""
        return self.X[:, :2] if self.X.shape[1] > 1 else np.column_stack([self.X, self._heights])

    @property
    def _heights(self) -> Array:
        return (self.signs + 1) / 2 if self.classes else self.y

    def take(self, rows: Any) -> Self:
        """Only these rows, in this order."""
        lines = None if self.lines is None else self.lines[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], lines=lines)

    def scaling(self) -> tuple[Array, Array]:
        """Each feature's mean and standard deviation (1 for a constant feature)."""
        unit = magnitude(self.X, axis=0)
        varies = np.ptp(self.X, axis=0) > 0
        mean = np.where(varies, (self.X / unit).mean(axis=0) * unit, self.X[0])
        return mean, np.where(varies, (self.X / unit).std(axis=0) * unit, 1.0)

    def standardised(self) -> Self:
        """Every feature shifted and scaled to mean 0 and standard deviation 1."""
        mean, deviation = self.scaling()
        names = tuple(f"{name.rsplit(' (')[0]} (standardised)" for name in self.features)
        return replace(self, X=(self.X - mean) / deviation, features=names, window=None)

    def in_own_units(self, w: Array) -> Array:
        """Weights learnt on `standardised()`, bias first, for the features as they are here."""
        mean, deviation = self.scaling()
        slopes = w[..., 1:] / deviation
        return np.concatenate([(w[..., 0] - slopes @ mean)[..., None], slopes], axis=-1)

    def __repr__(self) -> str:
        names = (
            ", ".join(self.features) if len(self.features) < 5 else f"{self.X.shape[1]} features"
        )
        left_out = f"; {self.left_out} left out for missing values" if self.left_out else ""
        return f"Dataset({len(self.y)} rows: {names} → {self.target}{left_out})"


def labelled(X: ArrayLike, y: ArrayLike, **details: Any) -> Dataset:
    """Points in the plane, with labels −1 and +1."""
    return Dataset(np.array(X, dtype=float), np.array(y), classes=(-1, 1), **details)
