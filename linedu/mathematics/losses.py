"""Four losses, one update: w ← w + α·(error)·x. They differ only in what the error is."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import expit as sigmoid

from linedu.mathematics.inputs import Array
from linedu.mathematics.margin import margin


class Loss(ABC):
    """A mean over examples. X is as the learner sees it, and a classifier's y is 0 or 1."""

    name: str
    curvature: float  # the most that one example's loss bends, as a function of its score
    classifies = True

    @abstractmethod
    def each(self, score: Array, y: Array) -> Array:
        """Each example's loss."""

    @abstractmethod
    def error(self, score: Array, y: Array) -> Array:
        """How fast each example's loss falls as its score rises."""

    def gradient(self, w: Array, X: Array, y: Array) -> Array:
        return self.error(X.dot(w), y).dot(X) / -len(y)

    def __call__(self, w: Array, X: Array, y: Array) -> Array:
        """The mean loss at w, or at each row of a stack of weights."""
        w, y = np.asarray(w, dtype=float), np.asarray(y, dtype=float)
        stack = w.reshape(-1, w.shape[-1])
        blocks = np.array_split(stack, min(len(stack), 1 + len(stack) * len(y) // 50_000))
        with np.errstate(all="ignore"):
            means = [self.each(block @ np.transpose(X), y).mean(axis=1) for block in blocks]
        return np.concatenate(means).reshape(w.shape[:-1])[()]

    def has_minimum(self, X: Array, y: Array) -> bool:
        return True

    def __repr__(self) -> str:
        return self.name


class SquaredError(Loss):
    name, curvature, classifies = "squared error", 1.0, False

    def each(self, score: Array, y: Array) -> Array:
        return (y - score) ** 2 / 2

    def error(self, score: Array, y: Array) -> Array:
        return y - score


class PerceptronLoss(Loss):
    name, curvature = "perceptron loss", 1.0  # it has a corner, and any rate is safe

    def each(self, score: Array, y: Array) -> Array:
        return np.abs(self.error(score, y) * score)

    def error(self, score: Array, y: Array) -> Array:
        h = score >= 0
        return y - h


class SigmoidLoss(Loss):
    def has_minimum(self, X: Array, y: Array) -> bool:
        """On separable data, longer weights are always better."""
        return not margin(X, y, bias=False).separable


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
