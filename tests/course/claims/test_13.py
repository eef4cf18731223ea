"""What lesson 13 says about penalties, against scikit-learn and `margin`."""

from types import SimpleNamespace

import numpy as np
import pytest
from lessons import in_scikit_learn, lesson, preset
from numpy.linalg import norm
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.svm import SVC, LinearSVC

from linedu import cross_entropy, descend, margin, with_ones
from linedu.data.generators import blobs
from linedu.exercises import EXERCISES


@pytest.fixture
def cells():
    return SimpleNamespace(**lesson("13"))


def weights(model):
    return np.append(model.intercept_, model.coef_)


def their_ridge(X, y, strength):
    return weights(Ridge(len(y) * strength, solver="svd").fit(X[:, 1:], y))


def their_lasso(X, y, strength):
    return weights(Lasso(strength, tol=1e-12, max_iter=10**5).fit(X[:, 1:], y))


def test_the_data_are_those_of_lesson_12(cells):
    for name in "x_train", "y_train", "x_valid", "y_valid":
        assert getattr(cells, name) == pytest.approx(lesson("12")[name])
    assert 0 < cells.y_train.min() < cells.y_train.max() < 3


@pytest.mark.parametrize("x", [np.linspace(-1, 1, 12), np.linspace(0.8, 1, 12), np.full(3, 1.05)])
def test_ridge_is_sound_at_every_strength_wherever_the_points_are(cells, x):
    X, y = cells.powers(x), cells.y_train[: len(x)]
    for strength in cells.STRENGTHS:
        curve = cells.ON_GRID @ their_ridge(X, y, strength)
        ours = cells.ON_GRID @ cells.ridge(X, y, strength)
        assert ours == pytest.approx(curve, abs=1e-3 * abs(curve).max())


def test_the_strength_tames_the_fit_and_then_flattens_it(cells):
    X, y = cells.powers(cells.x_train), cells.y_train
    best = cells.tried[cells.chosen]
    scene = preset("13", "chosen by validation")
    assert f"lowest at ρ = {cells.draw.number(best)} " in scene.caption(0)
    w = cells.ridge(X, y, best)
    assert f"{cells.mean_squared_error(w, cells.ON_VALID, cells.y_valid):.3}" in scene.summary
    assert abs(w).max() < 5
    assert cells.ON_GRID @ cells.ridge(X, y, 30) == pytest.approx(y.mean(), abs=0.02)
    assert cells.ridge(X, y + 100, best) == pytest.approx(w + 100 * np.eye(12)[0])
    assert not np.isin(cells.x_test, [*cells.x_train, *cells.x_valid]).any()


def test_weight_decay_is_gradient_descent_and_ends_at_the_ridge_formula(cells):
    X, y = cells.X_flip, cells.y_flip
    plain = descend(X[:, 1:], y, rate=0.25, max_steps=20, tol=0)
    assert list(cells.weight_decay(X, y, np.zeros(3), 0, 0.25, 20)) == pytest.approx(plain.weights)
    for strength in 0.1, 0.5, 2:
        *_, w = cells.weight_decay(X, y, np.ones(3), strength, 0.25, 200)
        assert w == pytest.approx(their_ridge(X, y, strength))
    free, penalised = (cells.ridge(X, y, strength)[1:] for strength in (0, 0.5))
    assert norm(penalised) < norm(free)
    assert penalised[1] > free[1]


def test_ridge_steadies_the_weights_of_lesson_6s_correlated_features(cells):
    six = lesson("06")
    X = with_ones(six["unrelated"] @ [[1, 0.99], [0, (1 - 0.99**2) ** 0.5]])
    targets = X[:, 1:].sum(axis=1, keepdims=True) + six["noise"]
    free, penalised = (cells.ridge(X, targets, strength)[1].std() for strength in (0, 0.1))
    assert penalised < free / 5


def test_the_circle_and_the_diamond_give_ridge_and_the_lasso(cells):
    X = with_ones(np.sqrt(2) * np.vstack([cells.ROOT, -cells.ROOT]))
    assert X[:, 1:].T @ X[:, 1:] / 4 == pytest.approx(cells.G)
    rng = np.random.default_rng(0)
    for star, t in zip(rng.uniform(-2, 2, (40, 2)), rng.uniform(0.1, 3, 40), strict=True):
        y = X[:, 1:] @ star
        shapes = (cells.best_in_circle, their_ridge, 2), (cells.best_in_diamond, their_lasso, 1)
        for best_in, reference, order in shapes:
            w, strength = best_in(star, t)
            assert norm(w, order) == pytest.approx(min(t, norm(star, order)))
            assert w == pytest.approx(reference(X, y, max(strength, 1e-9))[1:], abs=1e-6)


@pytest.mark.parametrize(
    ("name", "w"),
    [
        ("in the corner", "(1, 0)"),
        ("the other corner", "(0, 1)"),
        ("equally useful features", "(0.5, 0.5)"),
    ],
)
def test_where_the_diamond_is_touched(name, w):
    assert f"Lasso: w ≈ {w}" in preset("13", name).summary


def test_the_paths_agree_with_scikit_learn_and_its_zeros(cells):
    X, y = cells.X_mass[cells.train], cells.y_mass[cells.train]
    assert X[:, 1:].mean(axis=0) == pytest.approx(0)
    assert X[:, 1:].std(axis=0) == pytest.approx(1)
    assert not np.isin(cells.train, cells.valid).any()
    assert cells.ridge_path.all()
    for place, strength in enumerate(cells.strengths):
        assert cells.ridge_path[place] == pytest.approx(their_ridge(X, y, strength))
        ours, theirs = cells.lasso_path[place], their_lasso(X, y, strength)
        assert ours == pytest.approx(theirs, abs=1e-4)
        assert ((ours == 0) == (theirs == 0)).all()


def test_what_the_lasso_keeps(cells):
    X, y = cells.X_mass[cells.valid], cells.y_mass[cells.valid]
    losses = [cells.mean_squared_error(w, X, y) for w in cells.lasso_path]
    best = preset("13", "the best lasso")
    assert f"{min(losses):.3f} for the lasso" in best.caption(0)
    assert "noise" in best.summary
    assert preset("13", "one feature").summary.endswith("uses 1: flipper.")
    gentoo = cells.species == "Gentoo"
    assert cells.y_mass[gentoo].mean() > cells.y_mass[~gentoo].mean() + 1


def test_the_lasso_takes_features_that_are_not_standardised(cells):
    rng = np.random.default_rng(0)
    X, y = with_ones(rng.normal(1, [0.5, 1, 3], (15, 3))), rng.normal(size=15)
    assert cells.lasso(X, y, 0.1) == pytest.approx(their_lasso(X, y, 0.1), abs=1e-4)


@pytest.mark.parametrize("strength", [0.003, 0.01, 0.1])
def test_a_penalty_gives_separable_data_a_minimum(cells, strength):
    X, y = cells.X_apart, cells.apart.y
    *_, w = cells.logistic_decay(X, y, strength, 1, 3000)
    model = LogisticRegression(C=1 / (100 * strength), tol=1e-10).fit(X[:, 1:], y)
    assert w == pytest.approx(weights(model), abs=1e-5)
    assert norm(w[1:]) < np.sqrt(2 * np.log(2) / strength)


def test_with_no_penalty_the_weights_keep_growing(cells):
    X, y = cells.apart.X, cells.apart.y
    assert margin(X, y).separable
    plain = descend(X, y, loss=cross_entropy, rate=1, max_steps=500, tol=0)
    assert cells.unpenalised == pytest.approx(norm(plain.weights[:, 1:], axis=1))
    assert (np.diff(cells.unpenalised) > 0).all()


@pytest.mark.parametrize("strength", [0.001, 0.01, 0.1, 0.5])
def test_the_support_vector_machine_agrees_with_scikit_learn(cells, strength):
    overlapping = blobs(30, distance=2)
    points, labels = cells.cloud.X, cells.cloud.y
    for X, y in (points, labels), (points, cells.mislabelled), (overlapping.X / 3, overlapping.y):
        w, c = cells.support_vector_machine(X, y, strength)
        exactly = {"tol": 1e-10, "max_iter": 10**6, "random_state": 0}
        model = LinearSVC(C=1 / (30 * strength), loss="hinge", fit_intercept=False, **exactly)
        assert w == pytest.approx(model.fit(X, y).coef_[0], abs=1e-4)
        assert (y * (X @ w))[c > 0].max() < 1 + 1e-5


def test_a_small_penalty_finds_the_widest_separator(cells):
    X, y = cells.cloud.X, cells.cloud.y
    w, c = cells.support_vector_machine(X, y, 0.001)
    widest = margin(X, y, bias=False)
    assert w == pytest.approx(widest.w / widest.gamma, abs=1e-5)
    alone, _ = cells.support_vector_machine(X[c > 0], y[c > 0], 0.001)
    assert alone == pytest.approx(w, abs=1e-5)
    assert "No line through the origin" in preset("13", "one wrong label").summary


def test_a_narrow_margin_needs_a_smaller_strength(cells):
    X, y = cells.cloud.X * (1, 0.4), cells.cloud.y
    gamma = margin(X, y, bias=False).gamma
    wide, exact = (1 / norm(cells.support_vector_machine(X, y, rho)[0]) for rho in (1e-3, 1e-4))
    assert wide > 1.1 * gamma
    assert exact == pytest.approx(gamma, rel=1e-4)


def test_margin_counts_the_bias_and_the_usual_machine_does_not(cells):
    X, y = cells.corners.X, cells.corners.y
    widest = margin(X, y)
    assert cells.w_svm == pytest.approx(widest.w / widest.gamma, abs=1e-4)
    X, y = np.array([[1.0, 0], [3, 1]]), np.array([-1, 1])
    ours, _ = cells.support_vector_machine(with_ones(X), y, 0.001)
    theirs = weights(SVC(kernel="linear", C=500).fit(X, y))
    assert norm(ours / norm(ours) - theirs / norm(theirs)) > 0.05


def test_the_exercises_lead_to_ridge_and_the_lasso(cells):
    X, y = cells.X_flip, cells.y_flip
    for strength in 0.2, 0.9:
        *_, w = EXERCISES["lasso_descent"].right(X, y, strength, 0.3, 300)
        assert w == pytest.approx(their_lasso(X, y, strength))
    assert w[2] == 0 < w[1]
    best, loss = their_ridge(X, y, 0.5), EXERCISES["ridge_loss"].right
    for nudge in *np.eye(3), *-np.eye(3):
        assert loss(best + 1e-4 * nudge, X, y, 0.5) > loss(best, X, y, 0.5)


@pytest.mark.parametrize(("strength", "ridge", "lasso"), [(1, 1, 1), (2, 2 / 3, 0), (3, 0.5, 0)])
def test_on_paper(cells, strength, ridge, lasso):
    X, y = with_ones([[-1], [1]]), np.array([-2, 2])
    assert cells.ridge(X, y, strength) == pytest.approx([0, ridge])
    assert cells.lasso(X, y, strength) == pytest.approx([0, lasso])


def test_in_scikit_learn(cells):
    theirs = in_scikit_learn("13")
    *_, logistic = cells.logistic_decay(cells.X_apart, cells.apart.y, 0.01, 1, 1000)
    svm, _ = cells.support_vector_machine(cells.cloud.X, cells.cloud.y, 0.01)
    assert weights(theirs["ridge_model"]) == pytest.approx(cells.ridge_path[0])
    assert weights(theirs["lasso_model"]) == pytest.approx(cells.lasso_path[0], abs=0.01)
    assert weights(theirs["logistic_model"]) == pytest.approx(logistic, abs=0.01)
    assert theirs["svm_model"].coef_[0] == pytest.approx(svm, abs=0.01)
