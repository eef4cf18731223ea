"""What lesson 04 says is true."""

import numpy as np
import pytest
from lessons import in_scikit_learn, lesson, preset

from linedu import margin, perceptron
from linedu.data.generators import tight, with_margin


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("three hard examples", "50% of the bound"),
        ("a right angle", "after 2 updates, at w = (1, 1). That is 100% of the bound"),
        ("the last mistake", "≈ 25. This run makes 25 mistakes"),
        ("100 mistakes", "≈ 100. This run makes 100 mistakes"),
    ],
)
def test_a_preset_shows_what_its_name_says(name, words):
    assert words in preset("04", name).summary


def test_few_examples_or_many_features_come_nearer_to_the_bound():
    def shares(N, d):
        bounds, mistakes = np.array([lesson("04")["trial"](k, N, d)[:2] for k in range(60)]).T
        return mistakes / bounds

    usual, few_examples, many_features = shares(100, 2), shares(10, 2), shares(100, 20)
    assert max(*usual, *few_examples, *many_features) <= 1
    assert np.median(usual) < min(np.median(few_examples), np.median(many_features))


@pytest.mark.parametrize("gamma", [0.3, 0.1, 0.01])
def test_random_updates_do_better_than_the_proof_assumes(gamma):
    sets = [with_margin(gamma, seed=seed) for seed in range(50)]
    runs = [perceptron(data.X, data.y, bias=False) for data in sets]
    assert np.median([run.w[-1] / run.steps for run in runs]) > 1.4 * gamma
    assert np.median([run.w @ run.w / run.steps for run in runs]) < 0.7


def test_every_tight_set_on_the_slider_reaches_its_bound():
    for m in range(2, 101):
        data = tight(m)
        run = perceptron(data.X, data.y, bias=False)
        assert run.steps == m <= margin(data.X, data.y, bias=False).bound < m + 0.001
        assert data.y * data.X[:, -1] == pytest.approx((1 - 1e-6) / m**0.5, rel=1e-9)
        scores = data.y * np.sum(data.X * run.weights[:-1], axis=1)
        assert np.all((scores > -1e-8) & (scores <= 0))


@pytest.mark.parametrize("m", [2, 9, 25, 100])
def test_a_perpendicular_example_exists_until_m_mistakes(m):
    """w·x can be 0 only if the horizontal parts of w and x can cancel their heights."""
    gamma, mistakes = m**-0.5, np.arange(m + 1)
    heights = mistakes * gamma * gamma
    horizontal = np.sqrt(mistakes * (m - mistakes) / m * (1 - gamma**2))
    assert (heights <= horizontal + 1e-12).tolist() == [True] * m + [False]


def test_zero_weights_are_drawn_with_no_margin():
    variables = lesson("04")
    assert "0% of the maximum" in variables["separators"](np.zeros(2), variables["answers"]).summary


def test_most_orders_miss_the_maximum_margin():
    cloud, answers = lesson("04")["cloud"], lesson("04")["answers"]
    margins = [min(cloud.y * (cloud.X @ w)) / np.linalg.norm(w) for w in answers]
    assert min(margins) > 0
    assert np.median(margins) < 0.7 * 0.25


def test_on_paper():
    X, y = [[2, 1], [2, -1]], [1, -1]
    best = margin(X, y, bias=False)
    assert (best.radius**2, best.gamma, best.bound) == pytest.approx((5, 1, 5))
    assert perceptron(X, y, bias=False).weights.tolist() == [[0, 0], [2, 1], [0, 2]]
    for c, mistakes in (0.5, 1), (1, 2), (7, 2):
        X = [[c, 1], [c, -1]]
        assert perceptron(X, y, bias=False).steps == mistakes
        assert margin(X, y, bias=False).bound == pytest.approx(c**2 + 1)


def test_in_scikit_learn():
    *perceptrons, machine = in_scikit_learn("04")["found"]
    assert machine == pytest.approx(0.25, abs=5e-4)
    assert 0 < min(perceptrons) < max(perceptrons) < 0.249
