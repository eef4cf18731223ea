"""The best margin γ, the mistake bound (R/γ)², and a witness when there is no separator."""

from dataclasses import dataclass
from math import hypot, inf

import numpy as np
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array, examples, magnitude, signs


@dataclass(frozen=True, eq=False, repr=False)
class Margin:
    """Measured in the space in which the perceptron runs: after the 1 is added."""

    gamma: float  # 0 if the data are not separable
    radius: float
    w: Array | None  # the unit separator with the widest margin
    witness: Array | None  # if there is none: a few rows that already cannot be separated

    @property
    def separable(self) -> bool:
        return self.w is not None

    @property
    def bound(self) -> float:
        ratio = self.radius / self.gamma if self.separable else inf
        return ratio * ratio

    def __repr__(self) -> str:
        if self.witness is not None:
            return f"Margin(not separable to working precision, witness={self.witness.tolist()})"
        return f"Margin(gamma={self.gamma:.4g}, radius={self.radius:.4g}, bound={self.bound:.6g})"


def margin(X: ArrayLike, y: ArrayLike, *, bias: bool = True) -> Margin:
    """Find the unit w that makes the smallest y·(w·x) as large as it can be."""
    X = examples(X, bias)
    unit = float(magnitude(X))
    signed = signs(y, len(X))[:, None] * X / unit
    radius = float(np.linalg.norm(signed, axis=1).max())

    # Separability survives a change of units, so it is decided in the units that round least.
    # The margin does not, so it is sought in the data's own, then in ever kinder ones.
    gamma, best = 0.0, None
    for lopsidedness in 1, inf, 1e6, 1e4, 1e2:
        units = _change_of_units(X / unit, bias, lopsidedness)
        rescaled = signed @ units
        rows = _support(rescaled)
        for w in units @ _shortest(rescaled[rows]), _shortest(signed[rows]):
            w = w / (hypot(*w) or 1)
            scores = signed @ w
            beyond_rounding = (scores > 1e-15 * (np.abs(signed) @ np.abs(w))).all()
            if beyond_rounding and scores.min() > gamma:
                gamma, best = float(scores.min()), w
        if best is None:
            return Margin(0.0, radius * unit, None, witness=rows)
        if lopsidedness == inf and gamma > 1e-5 * radius:
            break
    return Margin(gamma * unit, radius * unit, best, witness=None)


def _support(signed: Array) -> Array:
    """The few rows y·x whose weighted mean comes nearest to 0. That distance is γ."""
    from scipy.optimize import nnls  # slow to import

    system = np.vstack([signed.T / magnitude(signed), np.ones(len(signed))])
    shares, _ = nnls(system, np.eye(len(system))[-1], maxiter=100 * len(system) + 3 * len(signed))
    return np.flatnonzero(shares)


def _shortest(signed: Array) -> Array:
    """The shortest w that scores 1 on each of these rows; zeros if QR finds none."""
    from scipy.linalg import qr, solve_triangular

    # With the largest columns first, pivoted QR keeps the digits of the smallest.
    order = np.argsort(-np.abs(signed).max(axis=0))
    Q, R, _ = qr(signed[:, order].T, mode="economic", pivoting=True)
    rank = np.count_nonzero(np.diag(R))
    w = np.zeros(signed.shape[1])
    with np.errstate(all="ignore"):
        w[order] = Q[:, :rank] @ solve_triangular(R[:rank, :rank], np.ones(rank), trans="T")
    return w if np.isfinite(w).all() else np.zeros_like(w)


def _change_of_units(X: Array, bias: bool, lopsidedness: float) -> Array:
    """A matrix that leaves offsets and differences of scale no larger than `lopsidedness`."""
    units = np.eye(X.shape[1])
    if lopsidedness == inf:
        return units
    if bias:
        offset, allowed = X.mean(axis=0), (lopsidedness - 1) ** 0.5 * np.ptp(X, axis=0)
        units[0, 1:] = (np.clip(offset, -allowed, allowed) - offset)[1:] / X[0, 0]
    sizes = magnitude(X @ units, axis=0)
    return units * np.maximum(sizes / sizes.max(), 1 / lopsidedness) / sizes
