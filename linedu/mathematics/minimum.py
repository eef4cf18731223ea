"""Decide whether weights are at a minimum of a smooth loss.

A small gradient is not enough: it is also small on a plateau, and along a narrow valley. So we
estimate the distance to the minimum with one step of Newton's method.
"""

from collections.abc import Callable
from math import hypot, inf
from typing import NamedTuple

import numpy as np

from linedu.mathematics.inputs import Array, has_bias, magnitude

FLAT = 1e-9  # a curvature below this share of the largest cannot be told from none


class Basis(NamedTuple):
    """Changes of the weights, one in each column, whose scores are uncorrelated and of size 1."""

    changes: Array
    standardised: Array  # the same changes, for the weights of the standardised features
    changes_no_score: Array  # true for a change that is left over where features are dependent


def uncorrelated_basis(X: Array) -> Basis:
    """In this basis a loss is about equally steep every way, whatever the features' units."""
    mean = np.append(0, X.mean(axis=0)[1:]) * has_bias(X)
    standard = X - mean
    scale = np.sqrt(np.einsum("ij,ij->j", standard, standard) / len(X))
    scale[scale <= 1e-15 * np.abs(mean)] = 1  # a constant feature
    standard /= scale
    variances, directions = np.linalg.eigh(standard.T @ standard / len(X))
    changes_no_score = variances <= 1e-13 * variances[-1]
    standardised = directions / np.sqrt(np.where(changes_no_score, 1, variances))
    changes = standardised / scale[:, None]
    changes[0] -= mean @ changes
    return Basis(changes, standardised, changes_no_score)


class MinimumTest:
    """Called with w, says whether every standardised weight is within `tol` of a minimum.

    The unit of `tol` is the standard deviation of y.
    """

    def __init__(self, gradient: Callable[[Array], Array], X: Array, y: Array, tol: float) -> None:
        self.gradient, self.next_check = gradient, inf
        self.basis, self.standardised_basis, self.changes_no_score = uncorrelated_basis(X)
        size = float(magnitude(y))
        unit, rounding = size * (np.std(y / size) or 1), 1e-14 * size
        self.allowed, self.nudge = tol * unit + rounding, 1e-5 * unit + 1e4 * rounding

    def newton_step(self, w: Array) -> Array | None:
        """The way to the minimum, in the basis. None where the loss does not curve upward."""
        slope = self.gradient(w) @ self.basis
        nudged = np.array([self.gradient(w + self.nudge * change) for change in self.basis.T])
        hessian = (nudged @ self.basis - slope) / self.nudge
        hessian = (hessian + hessian.T) / 2
        hessian += np.diag(self.changes_no_score * np.abs(hessian).max() / 1000)
        if not np.isfinite(hessian).all():
            return None
        curvatures = np.linalg.eigvalsh(hessian)
        return np.linalg.solve(hessian, -slope) if curvatures[0] > FLAT * curvatures[-1] else None

    def __call__(self, w: Array) -> bool:
        # Newton's step is costly, so it waits until the gradient has fallen enough to pass.
        slope = hypot(*(self.gradient(w) @ self.basis).tolist())
        if not slope < self.next_check:
            return False
        step = self.newton_step(w)
        distance = inf if step is None else np.abs(self.standardised_basis @ step).max()
        if distance <= self.allowed:
            return True
        self.next_check = slope * (0.5 if step is None else max(self.allowed / distance, 1e-3))
        return False
