"""The helper package behind the linedu lessons."""

from linedu.data.bundled import digits, penguins
from linedu.data.dataset import Dataset, labelled
from linedu.mathematics.descent import descend
from linedu.mathematics.least_squares import least_squares
from linedu.mathematics.losses import (
    cross_entropy,
    perceptron_loss,
    sigmoid_squared_error,
    squared_error,
)
from linedu.mathematics.margin import margin
from linedu.mathematics.perceptron import perceptron
from linedu.mathematics.trace import Trace

__all__ = [
    "Dataset",
    "Trace",
    "cross_entropy",
    "descend",
    "digits",
    "labelled",
    "least_squares",
    "margin",
    "penguins",
    "perceptron",
    "perceptron_loss",
    "sigmoid_squared_error",
    "squared_error",
]
