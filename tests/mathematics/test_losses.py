"""The four losses, against their formulas and finite differences."""

import numpy as np
import pytest
from sklearn.metrics import log_loss

from linedu import cross_entropy, perceptron_loss, sigmoid_squared_error, squared_error

pytestmark = pytest.mark.filterwarnings("error")
LOSSES = [squared_error, perceptron_loss, sigmoid_squared_error, cross_entropy]
random = np.random.default_rng(0)
X, y, w = random.normal(size=(20, 3)), random.integers(2, size=20), random.normal(size=3)


def test_values():
    score = X @ w
    h = 1 / (1 + np.exp(-score))
    expected = [
        np.mean((y - score) ** 2) / 2,
        np.mean(np.maximum(0, -(2 * y - 1) * score)),
        np.mean((y - h) ** 2) / 2,
        log_loss(y, h),
    ]
    assert [loss(w, X.tolist(), y.tolist()) for loss in LOSSES] == pytest.approx(expected)


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
def test_gradient_matches_finite_differences(loss):
    slopes = [(loss(w + step, X, y) - loss(w - step, X, y)) / 2e-6 for step in 1e-6 * np.eye(3)]
    np.testing.assert_allclose(loss.gradient(w, X, y), slopes, atol=1e-8)


@pytest.mark.parametrize("loss", [squared_error, sigmoid_squared_error, cross_entropy], ids=repr)
def test_curvature_is_a_close_upper_bound(loss):
    score = np.linspace(-10, 10, 2001)
    bend = np.abs(np.diff(loss.each(score, 1), 2)).max() / 0.01**2
    assert 0.98 * loss.curvature < bend < 1.0001 * loss.curvature


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
def test_a_grid_of_weights_gives_a_grid_of_losses(loss):
    grid = np.random.default_rng(1).normal(size=(60, 50, 3))
    surface = loss(grid, X, y)
    assert surface.shape == (60, 50)
    assert surface[:, 7] == pytest.approx([loss(point, X, y) for point in grid[:, 7]])


def test_confident_scores_neither_overflow_nor_round_away():
    one = np.ones((1, 1))
    assert cross_entropy([1e4], one, [0]) == 1e4
    assert cross_entropy([40], one, [1]) == pytest.approx(np.exp(-40), abs=0)
    assert sigmoid_squared_error([-1e4], one, [1]) == 0.5
    assert squared_error([1e200], one, [0]) == np.inf
