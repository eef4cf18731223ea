"""Time the learners beside scikit-learn and SciPy, and print Markdown tables.

    python tests/benchmarks/learners.py [ROWS ...]

Times are the best of a few runs. Peaks come from a separate run under tracemalloc, which sees
NumPy's arrays but not the workspace of compiled solvers.
"""

import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from scipy.optimize import linprog
from sklearn.linear_model import LinearRegression, Perceptron, SGDRegressor

from linedu import cross_entropy, descend, least_squares, margin, penguins, perceptron
from linedu.mathematics.inputs import Array, with_ones

COLUMNS = 10


def seconds(job: Callable[[], Any]) -> float:
    times: list[float] = []
    while len(times) < 7 and sum(times) < 0.7:
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
    return min(times)


def peak_megabytes(job: Callable[[], Any]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def replayed(make_model: Callable, X: Array, y: Array, rows: Any, **options: Any) -> Array:
    """The weights after each of these rows. Being told the rows is a gift to scikit-learn."""
    model, weights = make_model(), []
    for i in np.ravel(rows):
        model.partial_fit(X[i : i + 1], y[i : i + 1], **options)
        weights.append(np.append(model.intercept_, model.coef_))
    return np.array(weights)


def traced_runs() -> None:
    birds = penguins("bill depth", "flipper length", species=("Adélie", "Gentoo"))
    mass = penguins("flipper length", target="body mass").standardised()
    sgd = partial(SGDRegressor, penalty=None, learning_rate="constant", eta0=0.01)
    runs: dict[str, tuple[Callable, Callable]] = {
        "perceptron, penguins": (
            partial(perceptron, birds.X, birds.signs),
            partial(replayed, Perceptron, birds.X, birds.signs, classes=[-1, 1]),
        ),
        "single-example descent, penguins": (
            partial(descend, mass.X, mass.y, rate=0.01, batch_size=1, max_steps=1000),
            partial(replayed, sgd, mass.X, mass.y),
        ),
    }
    table("traced run", "updates", "linedu (ms)", "`partial_fit` (ms)", "times as fast")
    for name, (ours, theirs) in runs.items():
        trace = ours()
        np.testing.assert_allclose(trace.weights[1:], theirs(trace.rows), atol=1e-8)
        mine, other = seconds(ours), seconds(partial(theirs, trace.rows))
        row(name, trace.steps, f"{mine * 1e3:.1f}", f"{other * 1e3:.0f}", f"{other / mine:.0f}")


def feasibility(X: Array, y: Array) -> None:
    signed = y[:, None] * with_ones(X)
    linprog(np.zeros(COLUMNS + 1), -signed, -np.ones(len(X)), bounds=(None, None))


def growth(n: int) -> None:
    random = np.random.default_rng(0)
    X = random.normal(size=(n, COLUMNS))
    y = np.sign(X[:, 0])
    X[:, 0] += 0.1 * y
    noisy = np.where(random.random(n) < 0.1, -y, y)
    quantity = X.sum(axis=1) + random.normal(size=n)
    jobs: dict[str, Callable] = {
        "least_squares": lambda: least_squares(X, quantity),
        "perceptron, separable": lambda: perceptron(X, y),
        "perceptron, noisy": lambda: perceptron(X, noisy),
        "perceptron, noisy, shuffled": lambda: perceptron(X, noisy, order="shuffled"),
        "perceptron, noisy, random": lambda: perceptron(X, noisy, order="random", max_steps=1000),
        "margin, separable": lambda: margin(X, y),
        "margin, noisy": lambda: margin(X, noisy),
        "descend, batch": lambda: descend(X, quantity, max_steps=20, tol=0),
        "descend, cross-entropy": lambda: descend(X, noisy, loss=cross_entropy, max_steps=20),
        "descend, batches of 32": lambda: descend(X, quantity, batch_size=32, max_steps=1000),
    }
    passes = perceptron(X, y).passes[-1] + 1
    peers: dict[str, tuple[str, Callable]] = {
        "least_squares": ("LinearRegression", lambda: LinearRegression().fit(X, quantity)),
        "perceptron, separable": (
            "Perceptron (no trace)",
            lambda: Perceptron(tol=None, shuffle=False, max_iter=passes).fit(X, y),
        ),
    }
    if n <= 10_000:  # beyond that linprog takes minutes
        peers["margin, separable"] = "linprog (verdict only)", lambda: feasibility(X, y)
        peers["margin, noisy"] = "linprog (verdict only)", lambda: feasibility(X, noisy)
    print(f"\n{n:,} rows and {COLUMNS} columns; X takes {X.nbytes / 1e6:.3g} MB.")
    table("job", "steps", "ms", "peak (MB)", "peer", "its ms", "its peak (MB)", "times as fast")
    for name, job in jobs.items():
        steps, mine, beside = getattr(job(), "steps", ""), seconds(job), [""] * 4
        if name in peers:
            peer, theirs = peers[name]
            other, peak = seconds(theirs), peak_megabytes(theirs)
            beside = [peer, f"{other * 1e3:.1f}", f"{peak:.2f}", f"{other / mine:.2f}"]
        row(name, steps, f"{mine * 1e3:.1f}", f"{peak_megabytes(job):.2f}", *beside)


if __name__ == "__main__":
    traced_runs()
    for size in [int(rows) for rows in sys.argv[1:]] or [100, 10_000, 1_000_000]:
        growth(size)
