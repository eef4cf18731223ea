"""The margin, against exact fractions, linear programming and a support vector machine."""

from fractions import Fraction
from itertools import combinations
from math import inf

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.svm import LinearSVC

from linedu import margin
from linedu.mathematics.inputs import with_ones

pytestmark = pytest.mark.filterwarnings("error")


def solve(matrix):
    """The a with matrix·a = 1, for a Gram matrix of fractions; None if it is singular."""
    rows = np.column_stack([matrix, [Fraction(1)] * len(matrix)])
    for i in range(len(rows)):
        if rows[i, i] == 0:
            return None
        pivot = rows[i] / rows[i, i]
        rows = rows - np.outer(rows[:, i], pivot)
        rows[i] = pivot
    return rows[:, -1]


def exact_gamma(X, y, bias):
    """Try every set of support rows until one meets the optimality conditions."""
    X = with_ones(X) if bias else np.asarray(X, dtype=float)
    signed = np.vectorize(Fraction)(X * np.asarray(y)[:, None])
    gram = signed @ signed.T
    for size in range(1, X.shape[1] + 1):
        for rows in map(list, combinations(range(len(X)), size)):
            shares = solve(gram[rows][:, rows])
            if shares is not None and min(shares) >= 0 and min(gram[:, rows] @ shares) >= 1:
                return float(1 / sum(shares)) ** 0.5
    return 0.0


def separable_by_linprog(X, y, bias):
    signed = y[:, None] * (with_ones(X) if bias else X)
    found = linprog(np.zeros(signed.shape[1]), -signed, -np.ones(len(y)), bounds=(None, None))
    return found.status == 0


def cloud(seed, n=7, d=2, noise=0.0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, d))
    X[1] = -X[0] / 2
    y = np.sign(X @ random.normal(size=d) + noise * random.normal(size=n))
    y[1] = -y[0]
    return X, y


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(
    ("scale", "offset"),
    [(scale, 0) for scale in (1, 1e9, 1e-9, 1e100, 1e-100)]
    + [((1e9, 1e-9), 0), ((1, 1e-9), 0), ((1e-50, 1e50), 0), ((1e9, 1), 0)]
    + [(1, 1e3), (1, 1e6), (1, (1e9, 0)), (1, 1e9), (1e-9, (1, 0)), (1e100, 1e106)],
)
def test_gamma_is_exact_in_any_units(scale, offset, bias):
    for seed in range(4):
        X, y = cloud(seed)
        X = X * scale + offset
        exact, found = exact_gamma(X, y, bias), margin(X, y, bias=bias)
        assert found.separable == (exact > 0)
        assert found.gamma == pytest.approx(exact, rel=1e-4 if offset else 1e-9, abs=0)


@pytest.mark.parametrize("bias", [True, False])
def test_gamma_is_exact_when_every_column_has_its_own_units(bias):
    for seed in range(20):
        X, y = cloud(seed, d=3)
        X *= 10.0 ** np.random.default_rng(seed).integers(-20, 20, size=3)
        exact = exact_gamma(X, y, bias)
        assert margin(X, y, bias=bias).gamma == pytest.approx(exact, rel=1e-9, abs=0)


@pytest.mark.parametrize("c", [1, 1e3, 1e6, 1e9, 1e12, 1e14])
def test_two_neighbours_far_from_the_origin(c):
    """Each score is a difference of terms c times its size, so that much rounding is due."""
    found = margin([c, c + 1], [-1, 1])
    assert found.gamma == pytest.approx(
        exact_gamma([c, c + 1], [-1, 1], True), rel=1e-15 * c, abs=0
    )


@pytest.mark.parametrize("bias", [True, False])
def test_verdict_and_witness_agree_with_linprog(bias):
    verdicts = set()
    for seed in range(30):
        d = 1 + seed % 5
        X, y = cloud(seed, n=25, d=d, noise=0.5)
        found = margin(X, y, bias=bias)
        verdicts.add(found.separable)
        assert found.separable == separable_by_linprog(X, y, bias)
        if not found.separable:
            assert len(found.witness) <= d + 1 + bias
            assert not separable_by_linprog(X[found.witness], y[found.witness], bias)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("scale", "offset"), [(1e100, 0), (1e-100, 0), ((1e9, 1e-9), 0), (1, 1e9), (1e-9, 1)]
)
def test_witness_holds_in_any_units(scale, offset):
    for seed in range(4):
        X, y = cloud(seed, n=30, noise=5)
        X = X * scale + offset
        rows = margin(X, y).witness
        assert len(rows) <= 4
        assert exact_gamma(X[rows], y[rows], bias=True) == 0


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(*[st.integers(-2, 2)] * 2, st.sampled_from([-1, 1])), min_size=2, max_size=6
    ),
    st.booleans(),
)
def test_repeated_collinear_and_zero_rows(table, bias):
    X, y = np.array(table)[:, :2], np.array(table)[:, 2]
    assume(len(set(y)) == 2)
    found = margin(X, y, bias=bias)
    assert found.gamma == pytest.approx(exact_gamma(X, y, bias), rel=1e-9, abs=0)
    if not found.separable:
        assert exact_gamma(X[found.witness], y[found.witness], bias) == 0


def test_separator_is_the_hard_margin_svm():
    X, y = cloud(0, n=60, d=4)
    X += 0.2 * np.outer(y, margin(X, y, bias=False).w)
    svm = LinearSVC(loss="hinge", C=1e4, tol=1e-9, max_iter=10**6, random_state=0).fit(X, y)
    w = np.append(svm.intercept_, svm.coef_)
    found = margin(X, y)
    np.testing.assert_allclose(found.w, w / np.linalg.norm(w), atol=1e-6)
    assert found.gamma == pytest.approx(1 / np.linalg.norm(w))
    assert found.radius == pytest.approx(np.linalg.norm(with_ones(X), axis=1).max())
    assert found.bound == pytest.approx((found.radius / found.gamma) ** 2)
    assert found.witness is None


def test_many_rows_give_the_margin_of_their_closest_few():
    X, y = cloud(0, n=20_000)
    found = margin(X, y)
    closest = np.argsort(y * (with_ones(X) @ found.w))[:4]
    assert found.gamma == pytest.approx(exact_gamma(X[closest], y[closest], True), rel=1e-8)


def test_a_negative_verdict_is_worded_to_working_precision():
    found = margin([1, 1], [-1, 1])
    assert (found.gamma, found.bound, found.w, found.witness.tolist()) == (0, inf, None, [0, 1])
    assert "to working precision" in repr(found)
