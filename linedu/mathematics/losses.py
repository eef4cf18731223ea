"""Loss functions. The four of the course share one update, w ← w + α·(error term)·x."""

import warnings
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit as sigmoid

from linedu.mathematics.inputs import Array, checked_rule, has_bias
from linedu.mathematics.least_squares import least_squares
from linedu.mathematics.margin import margin
from linedu.mathematics.minimum import MinimumTest, uncorrelated_basis


def scores(weights: Array, X: Array) -> Array:
    """w·x for each row. A score that differs from 0 only by rounding is 0, as it is on paper."""
    computed = weights @ X.T
    return np.where(np.abs(computed) <= 1e-15 * (np.abs(weights) @ np.abs(X.T)), 0, computed)


def misclassified(weights: Array, X: Array, y: Array) -> Array:
    """Which rows are wrong. A score of 0 is wrong for labels ±1, and gives h = 1 for 0 and 1."""
    return (scores(weights, X) >= 0) != y if y.min() == 0 else y * scores(weights, X) <= 0


class Loss:
    """A loss function: `value(w, X, y)` is a number, and `gradient(w, X, y)` is its gradient."""

    classifies = False  # if so, `descend` turns the two labels into 0 and 1
    curvature: float | None = None  # the largest second derivative with respect to one score

    def __init__(self, name: str, value: Callable, gradient: Callable | None = None) -> None:
        self.name, self._value = name, value
        self._gradient = gradient and checked_rule(gradient)

    @property
    def has_gradient(self) -> bool:
        return self._gradient is not None

    def __call__(self, w: ArrayLike, X: ArrayLike, y: ArrayLike) -> Array:
        """The loss at w, or at each row of a stack of weights."""
        w, X, y = (np.asarray(array, dtype=float) for array in (w, X, y))
        return self.values(w.reshape(-1, w.shape[-1]), X, y).reshape(w.shape[:-1])[()]

    def values(self, stack: Array, X: Array, y: Array) -> Array:
        with np.errstate(all="ignore"):
            values = np.array([self._value(w.copy(), X, y) for w in stack])
        if values.ndim != 1 or values.dtype.kind not in "iuf":
            raise ValueError(
                f"the loss {self.name!r} must return one number, not {values[0]!r:.60}"
            )
        return values

    def gradient(self, w: Array, X: Array, y: Array) -> Array:
        if self._gradient is None:
            raise ValueError(
                f"the loss {self.name!r} needs a gradient: Loss(name, value, gradient)"
            )
        return self._gradient(w, X, y)

    def convergence_test(self, X: Array, y: Array, tol: float) -> Callable[[Array], bool]:
        """A function that says whether w is at a minimum."""
        if not self.has_gradient:
            return lambda w: False
        near = MinimumTest(lambda w: self.gradient(w, X, y), X, y, tol)
        return lambda w: near(w) or self._is_flat_zero(w, X, y)

    def _is_flat_zero(self, w: Array, X: Array, y: Array) -> bool:
        """The minimum of a hinge loss is a flat region, where Newton's method says nothing."""
        return not self.gradient(w, X, y).any() and self(w, X, y) == 0

    def minimum(self, X: Array, y: Array) -> Array | None:
        """The weights with the least loss, or None if longer weights are always better."""
        from scipy.optimize import minimize  # slow to import

        basis = uncorrelated_basis(X).changes

        def value(u: Array) -> float:
            return float(self.values((basis @ u)[None], X, y)[0])

        # The first method is quick on a smooth loss, and the second copes with corners.
        rough = minimize(value, np.zeros(len(basis))).x
        closely = {"xatol": 1e-8, "fatol": 1e-14}
        return basis @ minimize(value, rough, method="Nelder-Mead", options=closely).x

    def __repr__(self) -> str:
        return self.name


class ScoreLoss(Loss):
    """A mean over the examples of a function of the score w·x and the label."""

    has_gradient = True

    def __init__(self) -> None:
        """A subclass gives `each` and `error`, in place of a value and a gradient."""

    def each(self, score: Array, y: Array) -> Array:
        """Each example's loss."""
        raise NotImplementedError

    def error(self, score: Array, y: Array) -> Array:
        """The error term: how fast each example's loss falls as its score rises."""
        raise NotImplementedError

    def values(self, stack: Array, X: Array, y: Array) -> Array:
        if stack.ndim != 2:
            raise ValueError("a matrix of weights needs its own loss: use run.with_loss(Loss(…))")
        blocks = np.array_split(stack, min(len(stack), 1 + len(stack) * len(y) // 50_000))
        with np.errstate(all="ignore"):
            losses = (self.each(block @ X.T, self._targets(y)) for block in blocks)
            return np.concatenate([each.mean(axis=1) for each in losses])

    def gradient(self, w: Array, X: Array, y: Array) -> Array:
        return self.error(X.dot(w), self._targets(y)).dot(X) / -len(y)

    def convergence_test(self, X: Array, y: Array, tol: float) -> Callable[[Array], bool]:
        return MinimumTest(lambda w: self.gradient(w, X, y), X, y, tol)

    def _targets(self, y: Array) -> Array:
        return np.maximum(y, 0) if self.classifies else y  # the label −1 means 0


class SquaredError(ScoreLoss):
    name, curvature = "squared error", 1.0

    def each(self, score: Array, y: Array) -> Array:
        return (y - score) ** 2 / 2

    def error(self, score: Array, y: Array) -> Array:
        return y - score

    def minimum(self, X: Array, y: Array) -> Array:
        bias = X.shape[1] > 1 and has_bias(X)
        with warnings.catch_warnings(action="ignore"):  # where there are many, any will do
            return least_squares(X[:, bias:], y, bias=bias)


class PerceptronLoss(ScoreLoss):
    name, curvature, classifies = "perceptron loss", 1.0, True  # any learning rate is safe

    def each(self, score: Array, y: Array) -> Array:
        return np.abs(self.error(score, y) * score)

    def error(self, score: Array, y: Array) -> Array:
        h = score >= 0
        return y - h

    def convergence_test(self, X: Array, y: Array, tol: float) -> Callable[[Array], bool]:
        return lambda w: not misclassified(w, X, y).any()  # mistakes can cancel in the gradient


class SigmoidLoss(ScoreLoss):
    classifies = True

    def convergence_test(self, X: Array, y: Array, tol: float) -> Callable[[Array], bool]:
        near = super().convergence_test(X, y, tol)
        overlap = cache(lambda: np.ptp(y) > 0 and not margin(X, y, bias=False).separable)
        return lambda w: near(w) and overlap()  # on separable data there is no minimum

    def minimum(self, X: Array, y: Array) -> Array | None:
        """By Newton's method, halving any step that would raise the loss."""
        newton = MinimumTest(lambda w: self.gradient(w, X, y), X, y, 0)
        w = np.zeros(X.shape[1])
        for _ in range(40):
            if (step := newton.newton_step(w)) is None:
                break
            if np.abs(step).max() < 1e-7:
                return w + newton.basis @ step
            while self(w + newton.basis @ step, X, y) > self(w, X, y) * (1 + 1e-12):
                step /= 2
            w = w + newton.basis @ step
        return None


class SigmoidSquaredError(SigmoidLoss):
    name, curvature = "sigmoid squared error", 0.078

    def each(self, score: Array, y: Array) -> Array:
        return (y - sigmoid(score)) ** 2 / 2

    def error(self, score: Array, y: Array) -> Array:
        h = sigmoid(score)
        return (y - h) * h * (1 - h)


class CrossEntropy(SigmoidLoss):
    name, curvature = "cross-entropy", 0.25

    def each(self, score: Array, y: Array) -> Array:
        # −log h if y = 1 and −log(1 − h) if y = 0, in a form that never takes log 0
        return np.logaddexp(0, (1 - 2 * y) * score)

    def error(self, score: Array, y: Array) -> Array:
        return y - sigmoid(score)


squared_error = SquaredError()
perceptron_loss = PerceptronLoss()
sigmoid_squared_error = SigmoidSquaredError()
cross_entropy = CrossEntropy()
