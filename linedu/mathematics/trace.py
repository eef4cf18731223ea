"""A learner is a generator of steps. The recorder turns it into a frozen Trace."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import hypot, isfinite
from typing import Any, Literal, TypeAlias

import numpy as np

from linedu.mathematics.inputs import Array, whole_number

Outcome: TypeAlias = Literal["converged", "cycling", "diverged", "out of steps"]
Step: TypeAlias = tuple[Array, Any, int]  # the new weights, the row or rows used, the pass

RUNAWAY = 1e12  # weights this many times their natural size have diverged


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """A whole run. Update t used `rows[t - 1]` to turn `weights[t - 1]` into `weights[t]`."""

    weights: Array
    rows: tuple[Any, ...]
    passes: tuple[int, ...]  # the pass (epoch) in which each update fell, counted from 1
    outcome: Outcome
    X: Array  # as the learner saw it: with its column of ones, if there is a bias
    y: Array  # as the learner saw it: ±1, 0/1 or numbers

    def __post_init__(self) -> None:
        for array in self.weights, self.X, self.y:
            array.flags.writeable = False

    @property
    def w(self) -> Array:
        """The final weights."""
        return self.weights[-1]

    @property
    def steps(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        shown = [f"{weight + 0:.4g}" for weight in self.w[:6]] + ["…"] * (len(self.w) > 6)
        return f"Trace({self.outcome}, steps={self.steps}, w=[{', '.join(shown)}])"


def record(
    steps: Iterator[Step],
    start: Array,
    X: Array,
    y: Array,
    *,
    max_steps: int,
    natural_size: float,
    repeats_prove_a_cycle: bool,
) -> Trace:
    """Follow a learner until it stops by itself, repeats, runs away or uses up its budget."""
    whole_number(max_steps, "max_steps", least=0)
    weights, rows, passes, seen = [start], list[Any](), [], set()
    outcome: Outcome = "converged"
    with np.errstate(all="ignore"):
        for w, used, pass_number in steps:
            size = hypot(*w.tolist())
            if len(rows) == max_steps or not isfinite(size):
                outcome = "out of steps" if len(rows) == max_steps else "diverged"
                break
            if not rows:
                limit = RUNAWAY * max(float(natural_size), hypot(*start), size)
            weights.append(w.copy())
            rows.append(used)
            passes.append(pass_number)
            if size > limit:
                outcome = "diverged"
                break
            if repeats_prove_a_cycle:
                seen.add((w.tobytes(), used if isinstance(used, int) else used[0]))
                if len(seen) < len(rows):
                    outcome = "cycling"
                    break
    return Trace(np.array(weights), tuple(rows), tuple(passes), outcome, X, y)


def guarded(rule: Callable[..., Any]) -> Callable[..., Array]:
    """A student's `rule(w, …)`, handed copies and held to returning one number per weight."""
    if not callable(rule):
        raise ValueError(f"the rule must be a function, not {rule!r}")
    name = getattr(rule, "__name__", "the rule")

    def call(w: Array, *arguments: Array) -> Array:
        answer = rule(w.copy(), *(argument.copy() for argument in arguments))
        if answer is None:
            raise ValueError(f"{name} returned nothing (None): is its `return` missing?")
        try:
            result = np.asarray(answer)
        except ValueError:  # ragged, such as (w, mistakes)
            raise ValueError(f"{name} must return one array, not {answer!r:.60}") from None
        if result.dtype.kind not in "iuf":
            raise ValueError(f"{name} must return numbers, but it returned {answer!r:.60}")
        if result.shape != w.shape:
            raise ValueError(f"{name} returned shape {result.shape}, but w has shape {w.shape}")
        if np.isnan(result).any() and np.abs(w).max() < RUNAWAY:  # else an overflow caused it
            raise ValueError(f"{name} returned NaN (not a number) for w = {w}")
        return result.astype(float)

    return call
