"""The perceptron: on each mistake, add y·x to the weights."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from linedu.mathematics.inputs import Array, examples, magnitude, random_numbers, signs
from linedu.mathematics.trace import Step, Trace, guarded, record

ORDERS = ("cyclic", "shuffled", "random")


def perceptron_update(w: Array, x: Array, y: float) -> Array:
    return w + y * x


def perceptron_steps(X: Array, y: Array, scan: "Scan", update: Callable) -> Iterator[Step]:
    w = np.zeros(X.shape[1])
    for pass_number in count(1):
        mistakes = 0
        scan.start_pass()
        while (i := scan.next_mistake(w)) is not None:  # the next row with y·(w·x) ≤ 0
            w = update(w, X[i], y[i])
            mistakes += 1
            yield w, i, pass_number
        if mistakes == 0:  # a clean pass: every row is right
            return


class Scan:
    """Walks through the rows to the next mistake, scoring a block of them at a time."""

    def __init__(self, X: Array, y: Array, order: str, seed: int | None) -> None:
        # In units near 1 a score neither overflows nor rounds to 0.
        self.signed = X / (magnitude(X) * y[:, None])
        self.rows = np.arange(len(X))
        self.order = order
        self.random = random_numbers(seed)
        self.position = 0

    def start_pass(self) -> None:
        self.position = 0
        if self.order == "shuffled":
            shuffle = self.random.permutation(len(self.rows))
            self.rows, self.signed = self.rows[shuffle], self.signed[shuffle]

    def next_mistake(self, w: Array) -> int | None:
        if self.order == "random":
            return self._random_mistake(w)
        block = 32
        while self.position < len(self.rows):
            wrong = is_mistake(w, self.signed[self.position : self.position + block])
            first = int(wrong.argmax())
            if wrong[first]:
                self.position += first + 1
                return int(self.rows[self.position - 1])
            self.position += block
            block = min(4 * block, 8192)
        return None

    def _random_mistake(self, w: Array) -> int | None:
        # A mistake found in a random sample is as fair a choice, and spares scoring every row.
        size = 256
        while 4 * size < len(self.rows):
            sample = self.random.integers(len(self.rows), size=size)
            if (wrong := is_mistake(w, self.signed[sample])).any():
                return int(sample[wrong.argmax()])
            size *= 4
        mistakes = np.flatnonzero(is_mistake(w, self.signed))
        return int(self.random.choice(mistakes)) if len(mistakes) else None


def is_mistake(w: Array, signed: Array) -> Array:
    """Which of the rows y·x have y·(w·x) ≤ 0."""
    # Not `signed @ w`: BLAS rounds a tie differently according to the size of the block.
    return np.add.reduce(signed * w, axis=-1) <= 0


def perceptron(
    X: ArrayLike,
    y: ArrayLike,
    *,
    bias: bool = True,
    order: str = "cyclic",
    seed: int | None = 0,
    max_steps: int = 10_000,
    update: Callable[[Array, Array, float], Array] | None = None,
) -> Trace:
    """Run the perceptron from w = 0 and record every update.

    `order` is "cyclic", "shuffled" (anew for each pass) or "random" (any current mistake).
    `update(w, x, y)` replaces the rule w + y·x; it is called on mistakes only, with y = ±1.
    """
    X = examples(X, bias)
    y = signs(y, len(X))
    if order not in ORDERS:
        raise ValueError(f"order must be one of {ORDERS}, not {order!r}")
    rule = perceptron_update if update is None else guarded(update)
    return record(
        perceptron_steps(X, y, Scan(X, y, order, seed), rule),
        np.zeros(X.shape[1]),
        X,
        y,
        max_steps=max_steps,
        natural_size=float(magnitude(X)),
        repeats_prove_a_cycle=order == "cyclic",
    )
