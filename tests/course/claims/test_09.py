"""What lesson 09 says is true."""

import re

import numpy as np
import pytest
from lessons import in_scikit_learn, lesson, preset, read
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from linedu import cross_entropy, descend, perceptron_loss, sigmoid_squared_error, with_ones
from linedu import pictures as draw


@pytest.fixture
def names():
    return lesson("09")


def numbers_after(words, text):
    return [float(number) for number in re.findall(rf"{words} ([\d.]*\d)", text)]


@pytest.mark.parametrize("kind", ["separable", "overlapping"])
def test_the_loop_is_the_librarys(names, kind):
    data = names[kind]
    library = descend(data.X, data.y, loss=cross_entropy, rate=2, max_steps=100, tol=0)
    shown = names["logistic_descent"](with_ones(data.X), data.y, np.zeros(3), 2, 100)
    np.testing.assert_allclose(list(shown), library.weights, atol=1e-12)


def test_the_invited_edit_makes_the_two_runs_the_same(names, monkeypatch):
    (loop,) = [cell.source for cell in read("09").cells if cell.id == "09-14"]
    exec(loop.replace("(h - y)", "((h - y) * h * (1 - h))"), edited := dict(names))
    monkeypatch.setitem(names, "logistic_descent", edited["logistic_descent"])
    assert "71 with squared error, 71 with" in names["confidently_wrong"](-4).summary


def test_the_sigmoids_presets(names):
    data = names["flippers"]
    best = LogisticRegression(C=1e9).fit(data.X - 200, data.y)
    assert 200 - best.intercept_[0] / best.coef_[0, 0] == pytest.approx(206, abs=1)
    assert "over 0.9 mm" in preset("09", "almost hard").summary


def test_the_table_of_odds(names):
    log_odds = np.log([1 / 9, 1 / 3, 1, 3, 9])
    assert log_odds.round(1).tolist() == [-2.2, -1.1, 0, 1.1, 2.2]
    assert names["sigmoid"](log_odds) == pytest.approx([0.1, 0.25, 0.5, 0.75, 0.9])


def test_a_weight_of_two_multiplies_the_odds_by_e_squared(names):
    captions = " ".join(names["probabilities"](1, x1, 0).caption(0) for x1 in (0, 1, 2))
    odds = np.array(numbers_after("eᶻ ≈", captions))
    assert odds[1:] / odds[:-1] == pytest.approx([7.4, 7.4], abs=0.02)


@pytest.mark.parametrize("size", [1, 100])
@pytest.mark.parametrize("setting", ["overlapping", "overlapping, α decays"])
def test_the_hard_threshold_keeps_jumping_and_the_sigmoid_does_not(names, setting, size):
    data, rate = names["settings"][setting]
    hard, soft = (
        descend(data.X, data.y, loss=loss, rate=rate, batch_size=size, max_steps=500, tol=0)
        for loss in (perceptron_loss, sigmoid_squared_error)
    )
    assert np.ptp(draw.errors(hard.weights[-200:], hard)) > 15
    assert draw.errors(soft.weights[-200:], soft).max() <= 10
    assert np.linalg.norm(hard.w) < np.linalg.norm(soft.w)


def test_the_squared_error_is_slow_when_confidently_wrong(names):
    summaries = [names["confidently_wrong"](-start).summary for start in range(1, 6)]
    steps = numbers_after("w = 0:", " ".join(summaries))
    assert len(steps) == 5
    assert (np.diff(np.log2(steps)) >= 1).all()
    scene = preset("09", "confidently wrong")
    assert "over 200 with squared error, 11 with" in scene.summary
    assert "squared error: w ≈ −9.9955" in scene.caption(100)


def test_only_the_squared_error_stays_on_a_plateau(names):
    assert "243 with squared error, 8 with" in names["two_losses"](4, -8).summary
    assert "9 with squared error, 8 with" in preset("09", "start at zero").summary


def test_only_cross_entropy_is_convex(names):
    a, b = np.random.default_rng(0).uniform(-10, 10, (2, 200, 2))
    for loss, convex in (cross_entropy, True), (sigmoid_squared_error, False):
        at_a, at_b, between = (loss(w, *names["gentoo"]) for w in (a, b, (a + b) / 2))
        assert (between <= (at_a + at_b) / 2).all() == convex


def test_the_weights_keep_growing_only_on_separable_data(names):
    data = names["separable"]
    run = descend(data.X, data.y, loss=cross_entropy, rate=2, max_steps=1)
    assert draw.errors(run.weights, run).tolist() == [50, 0]
    halfway, last = numbers_after("(?:is|and)", preset("09", "no minimum").summary)
    assert last > halfway + 1
    halfway, last = numbers_after("(?:is|and)", preset("09", "overlapping").summary)
    assert last == halfway


def test_the_answers_on_paper(names):
    X, y, w = np.array([[1, 1], [1, 2]]), np.array([1, 0]), np.array([0, np.log(3)])
    h = names["sigmoid"](X @ w)
    assert h == pytest.approx([0.75, 0.9])
    assert log_loss(y, h) == pytest.approx(-np.log(0.075) / 2)
    assert round(log_loss(y, h), 3) == 1.295
    _, after = names["logistic_descent"](X, y, w, 1, 1)
    assert w - after == pytest.approx([0.325, 0.775])
    assert after.round(3).tolist() == [-0.325, 0.324]


def test_sgd_wins_the_race_unless_the_learning_rate_is_large(names):
    full, single = numbers_after("cross-entropy", names["sgd_race"](0.1).caption(20))
    assert single < full
    full, single = numbers_after("cross-entropy", names["sgd_race"](3).caption(100))
    assert full < single


def test_scikit_learn_finds_the_same_weights_and_smaller_ones_by_default():
    names = in_scikit_learn("09")
    model, data = names["model"], names["overlapping"]
    *_, w = names["logistic_descent"](with_ones(data.X), data.y, np.zeros(3), 2, 500)
    assert [*model.intercept_, *model.coef_[0]] == pytest.approx(w, abs=0.01)
    assert (LogisticRegression().fit(data.X, data.y).coef_ < 0.9 * w[1:]).all()
