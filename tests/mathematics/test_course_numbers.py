"""The numbers that the lessons quote, lesson by lesson."""

from itertools import permutations

import numpy as np
import pytest
from pytest import approx

from linedu import (
    cross_entropy,
    descend,
    digits,
    least_squares,
    margin,
    penguins,
    perceptron,
    perceptron_loss,
    sigmoid_squared_error,
)
from linedu.data.generators import gate, with_margin
from linedu.mathematics.descent import curvatures
from linedu.mathematics.inputs import with_ones

pytestmark = pytest.mark.filterwarnings("error")
THREE = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
AND, XOR = gate("AND"), gate("XOR")
MASS = penguins("flipper length", target="body mass")


def updates(X, y, **options):
    run = perceptron(X, y, **options)
    assert run.outcome == "converged"
    return run.steps


def from_signed(signed):
    """Examples of both classes whose rows y·x are these."""
    y = np.resize([1, -1], len(signed))
    return y[:, None] * np.array(signed), y


def test_02_three_points_by_hand():
    run = perceptron(*THREE)
    assert [row + 1 for row in run.rows] == [1, 3, 3, 3, 1, 3, 3]
    assert run.w.tolist() == [-3, 1, 1]


def test_02_penguins():
    birds = penguins("bill depth", "flipper length", species=("Adélie", "Gentoo"))
    bills = penguins("bill length", "bill depth", species=("Adélie", "Gentoo"))
    assert [updates(data.X, data.y) for data in (birds, birds.standardised(), bills)] == [
        859,
        1,
        23,
    ]


def test_02_and():
    run = perceptron(AND.X, AND.y)
    assert (run.steps, run.w.tolist()) == (18, [-4, 3, 2])


def test_02_the_rate_only_scales_w_but_a_tenth_breaks_ties():
    plain = perceptron(AND.X, AND.y)
    quarter = perceptron(AND.X, AND.y, update=lambda w, x, y: w + 0.25 * y * x)
    tenth = perceptron(AND.X, AND.y, update=lambda w, x, y: w + 0.1 * y * x)
    np.testing.assert_array_equal(quarter.weights, plain.weights / 4)
    assert tenth.rows != plain.rows


@pytest.mark.parametrize("gamma", [0.05, 0.1, 0.2])
def test_03_three_rows_use_about_half_the_bound(gamma):
    s = np.sqrt(1 - gamma**2)
    X, y = from_signed([(s / 2, gamma), (-s, gamma), (s, gamma)])
    assert margin(X, y, bias=False).bound == approx(1 / gamma**2)
    assert updates(X, y, bias=False) * gamma**2 == approx(0.5, abs=0.1)


def test_03_rescaling_by_the_largest_projection():
    X, y = np.array([[5, 1], [10, -1], [10, 1]]), [1, -1, 1]
    best = margin(X, y, bias=False)
    assert (np.abs(X @ best.w).max() / best.gamma) ** 2 == approx(1)
    assert (updates(X, y, bias=False), best.bound) == (51, approx(101))


def test_03_the_length_of_w_can_fall():
    assert (perceptron(*THREE).weights[1:5] ** 2).sum(axis=1).tolist() == [19, 8, 3, 4]


@pytest.mark.parametrize(("c", "expected"), [(1, 13), (10, 445), (100, 40_405)])
def test_03_not_constant_time(c, expected):
    assert updates([c, c + 1], [-1, 1], max_steps=50_000) == expected


def test_03_measuring_before_adding_the_one():
    assert updates([0, 0.1], [-1, 1]) == 203
    assert margin([0, 0.1], [-1, 1]).bound == approx(405.01)


@pytest.mark.parametrize(("gamma", "share"), [(0.3, 0.18), (0.1, 0.05), (0.01, 0.002)])
def test_04_random_data_use_little_of_the_bound(gamma, share):
    """In the median: a few sets in which the two rim points clash use far more."""
    sets = [with_margin(gamma, seed=seed) for seed in range(100)]
    used = np.median([updates(data.X, data.y, bias=False) for data in sets]) * gamma**2
    assert used == approx(share, rel=0.4)


@pytest.mark.parametrize("m", [2, 9, 64])
def test_04_unit_vectors_reach_the_bound(m):
    X, y = from_signed(np.eye(m))
    assert updates(X, y, bias=False) == m == approx(margin(X, y, bias=False).bound)


@pytest.mark.parametrize("m", [4, 10, 25, 100])
def test_04_a_set_in_three_dimensions_reaches_the_bound(m):
    gamma = (1 - 1e-6) / np.sqrt(m)
    rim = np.sqrt(1 - gamma**2)
    signed = [np.array([rim, 0, gamma])]
    for _ in range(m - 1):
        w = np.sum(signed, axis=0)
        cosine = (-1e-9 - gamma * w[2]) / (rim * np.hypot(w[0], w[1]))
        angle = np.arctan2(w[1], w[0]) + np.arccos(cosine)
        signed.append(np.array([rim * np.cos(angle), rim * np.sin(angle), gamma]))
    X, y = from_signed(signed)
    assert updates(X, y, bias=False) == m == approx(margin(X, y, bias=False).bound, rel=1e-5)


def test_04_six_orders_give_three_separators():
    X, y = THREE
    ends = [perceptron(X[rows], y[rows]).w for rows in map(list, permutations(range(3)))]
    assert len({tuple((w / np.linalg.norm(w)).round(9)) for w in ends}) == 3


def test_05_xor_returns_to_zero():
    run = perceptron(XOR.X, XOR.y)
    assert (run.outcome, run.passes[:5]) == ("cycling", (1, 1, 1, 1, 2))
    assert not run.weights[4].any()


def test_05_adelie_and_chinstrap_cannot_be_separated():
    birds = penguins("bill length", "bill depth", species=("Adélie", "Chinstrap"))
    proof = birds.take(margin(birds.X, birds.y).witness)
    assert len(proof.y) <= 4
    assert not margin(proof.X, proof.y).separable


def test_05_the_threshold_rule_on_and():
    run = descend(AND.X, AND.y, loss=perceptron_loss, rate=1, batch_size=1, shuffle=False)
    changes = np.diff(run.weights, axis=0).any(axis=1).sum()
    assert (run.outcome, changes, run.w.tolist()) == ("converged", 11, [-3, 2, 1])
    assert 0 in run.X @ run.w


def test_05_a_product_feature_separates_xor():
    assert margin(np.c_[XOR.X, XOR.X.prod(axis=1)], XOR.y).separable


def test_06_mass_from_flipper_length():
    intercept, slope = least_squares(MASS.X, MASS.y)
    assert (len(MASS.y), round(slope, 3), round(intercept, 2)) == (342, 49.686, -5780.83)


def test_06_the_literal_formula_fails_far_from_the_origin():
    x = 1e8 + np.arange(3)
    assert 3 * (x * x).sum() - x.sum() ** 2 != 6
    assert least_squares(x, [0, 1, 2]) == approx([-1e8, 1], rel=1e-12)


def test_07_condition_numbers_and_limits():
    flattest, sharpest = curvatures(with_ones(MASS.X))
    assert f"{sharpest / flattest:.1e} {2 / sharpest:.1e}" == "8.3e+06 4.9e-05"
    standard = MASS.standardised()
    assert curvatures(with_ones(standard.X)) == approx([1, 1])
    w = MASS.in_own_units(descend(standard.X, standard.y).w)
    assert w == approx(least_squares(MASS.X, MASS.y))


@pytest.mark.parametrize(("loss", "steps"), [(sigmoid_squared_error, 22_063), (cross_entropy, 11)])
def test_09_starting_confidently_wrong(loss, steps):
    """One class is refused, so x = y = 1 comes with its mirror image, which has its gradient."""
    run = descend([1, -1], [1, 0], loss=loss, rate=1, start=[-10], bias=False, max_steps=steps)
    assert run.steps == steps
    assert run.weights[-2, 0] < 0 <= run.weights[-1, 0]


@pytest.mark.parametrize(("pair", "expected"), [((0, 1), 11), ((3, 8), 67)])
def test_10_digits(pair, expected):
    data = digits(*pair)
    assert updates(data.X, data.y) == expected
