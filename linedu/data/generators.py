"""Made-up data. The same seed always gives the same points."""

import numpy as np

from linedu.data.dataset import Dataset, labelled
from linedu.mathematics.inputs import Array, random_numbers, whole_number

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
GATES = {"AND": [-1, -1, -1, 1], "OR": [-1, 1, 1, 1], "XOR": [-1, 1, 1, -1]}


def gate(name: str) -> Dataset:
    """The truth table of AND, OR or XOR, with false as −1."""
    if name not in GATES:
        raise ValueError(f"no gate {name!r}: choose from {', '.join(GATES)}")
    return labelled([[0, 0], [0, 1], [1, 0], [1, 1]], GATES[name], window=((-0.6, 1.6),) * 2)


def blobs(n: int = 60, *, distance: float = 4.0, seed: int = 0) -> Dataset:
    """Two round clouds of standard deviation 1, with their centres `distance` apart."""
    y = np.resize([1, -1], whole_number(n, "n", least=2))
    noise = random_numbers(seed).normal(size=(n, 2))
    return labelled(noise + np.outer(y, [0.8, 0.6]) * distance / 2, y)


def noisy_line(
    n: int = 30, *, w: tuple[float, float] = (1.0, 2.0), noise: float = 0.5, seed: int = 0
) -> Dataset:
    """Points scattered about y = w₀ + w₁x, for x between −2 and 2."""
    random = random_numbers(seed)
    x = random.uniform(-2, 2, whole_number(n, "n", least=1))
    return Dataset(x[:, None], w[0] + w[1] * x + noise * random.normal(size=n), ("x",))


def with_margin(gamma: float, n: int = 100, *, d: int = 2, seed: int = 0) -> Dataset:
    """Random points whose best margin, with no bias, is exactly γ, and whose radius is 1.

    The best separator is the last axis. Two of the points, on the rim, pin it there.
    """
    rim, random = _rim(gamma), random_numbers(seed)
    ball = random.normal(size=(whole_number(n, "n", least=2), whole_number(d, "d", least=2)))
    ball *= random.random((n, 1)) ** (1 / d) / np.linalg.norm(ball, axis=1, keepdims=True)
    # Squash half of the unit ball into the cap that lies beyond the margin.
    height = gamma + (1 - gamma) * np.abs(ball[:, -1])
    narrowing = np.sqrt((1 - height**2) / (1 - ball[:, -1] ** 2))
    signed = np.column_stack([ball[:, :-1] * narrowing[:, None], height])
    signed[:2] = 0
    signed[:2, 0], signed[:2, -1] = (rim, -rim), gamma
    return _from_signed(signed).take(random.permutation(n))


def squeezed(gamma: float, easy: int = 12, *, seed: int = 0) -> Dataset:
    """Three points on the margin that use about half of the bound 1/γ², then some easy ones."""
    rim = _rim(gamma)
    others = with_margin(0.2 + 0.8 * gamma, easy + 2, seed=seed)
    hard = [(rim / 2, gamma), (-rim, gamma), (rim, gamma)]
    # Each pass over the hard points leaves w leaning right, so these are never mistakes.
    return _from_signed(np.vstack([hard, np.abs(others.X)[:easy]]))


def tight(m: int) -> Dataset:
    """m points in three dimensions on which the perceptron, with no bias, makes 1/γ² = m mistakes.

    Each y·x is a unit vector at height γ, at right angles to the weights so far. Exact ties would
    round either way, so the height is a hair less and each score a hair below 0.
    """
    gamma = (1 - 1e-6) / np.sqrt(whole_number(m, "m", least=2))
    flat = [complex(_rim(gamma))]  # each point's level part, as a complex number
    for k in range(1, m):
        w = sum(flat)
        cosine = (-1e-9 - k * gamma**2) / (abs(w) * _rim(gamma))
        flat.append(_rim(gamma) * np.exp(1j * (np.angle(w) + np.arccos(cosine))))
    return _from_signed(np.column_stack([np.real(flat), np.imag(flat), np.full(m, gamma)]))


def _rim(gamma: float) -> float:
    """How wide the unit ball is at height γ."""
    if not 0 < gamma < 1:
        raise ValueError(f"gamma must lie between 0 and 1, not {gamma!r}")
    return (1 - gamma**2) ** 0.5


def _from_signed(signed: Array) -> Dataset:
    """Examples with alternating labels whose y·x are these rows."""
    y = np.resize([1, -1], len(signed))
    names = tuple(f"x{i + 1}".translate(SUBSCRIPTS) for i in range(signed.shape[1]))
    return labelled(y[:, None] * signed, y, features=names)
