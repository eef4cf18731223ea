"""Every learner takes the same kinds of input, and names what is wrong with the rest."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from linedu import cross_entropy, descend, least_squares, margin, perceptron

pytestmark = pytest.mark.filterwarnings("error")
X, y = np.array([[3.0, 3], [4, 3], [1, 1], [0, 2]]), np.array([1.0, 1, -1, -1])
WORDS = ["yes", "yes", "no", "no"]
logistic = partial(descend, loss=cross_entropy, max_steps=5)
CLASSIFIERS = [partial(perceptron, max_steps=50), margin, logistic]
REGRESSORS = [least_squares, partial(descend, max_steps=5)]
LEARNERS = CLASSIFIERS + REGRESSORS


def weights(result):
    return getattr(result, "w", result).tolist()


@pytest.mark.parametrize(
    ("features", "targets"),
    [
        (X.tolist(), y.tolist()),
        (X.astype(np.uint8), y.astype(np.int8)),
        (np.asfortranarray(X, dtype=np.float32), y[:, None]),
        (X, y[:, None].tolist()),
        (pd.DataFrame(X, index=[9, 7, 8, 1]), pd.Series(y, index=[9, 7, 8, 1])),
        (pd.DataFrame(X).astype({0: "Int64", 1: "Float64"}), pd.DataFrame(y).astype("Int64")),
        (pd.DataFrame(X).astype("category"), pd.Series(y).astype("category")),
    ],
)
def test_containers_and_dtypes_change_nothing(features, targets):
    for learn in LEARNERS:
        assert weights(learn(features, targets)) == weights(learn(X, y))


def test_one_feature_and_boolean_features():
    mixed = pd.DataFrame({"a": X[:, 0], "b": pd.array(X[:, 1] > 1, dtype="boolean")})
    for learn in LEARNERS:
        assert weights(learn(pd.Series(X[:, 0]), y)) == weights(learn(X[:, :1], y))
        assert weights(learn(mixed, y)) == weights(learn(np.c_[X[:, 0], X[:, 1] > 1], y))


@pytest.mark.parametrize(
    "labels",
    [[1, 1, 0, 0], [10, 10, 9, 9], y > 0, WORDS, np.array(WORDS), ["nan", "nan", "None", "None"]]
    + [pd.Series(WORDS, dtype=dtype) for dtype in (object, "string", "category")]
    + [pd.Series(y > 0, dtype="boolean"), pd.DataFrame(WORDS)],
)
def test_the_label_that_sorts_last_is_positive(labels):
    for learn in CLASSIFIERS:
        assert weights(learn(X, labels)) == weights(learn(X, y))


@pytest.mark.parametrize("bias", [True, False])
def test_the_callers_arrays_are_neither_changed_nor_frozen(bias):
    features, targets = X.copy(), y.copy()
    for learn in LEARNERS:
        learn(features, targets, bias=bias)
    assert (features == X).all() and (targets == y).all()
    assert features.flags.writeable and targets.flags.writeable


@pytest.mark.parametrize(
    ("features", "targets", "cause"),
    [
        ([1, np.nan], [0, 1], "X holds NaN .* row 1"),
        ([1, None], [0, 1], "X holds NaN"),
        (pd.DataFrame({"a": [1, None], "b": [1, 2]}, dtype="Int64"), [0, 1], "X holds NaN"),
        ([-np.inf, 1], [0, 1], "X holds infinity in row 0"),
        ([1, 2], [0, np.nan], "y holds NaN"),
        ([1, 2], pd.Series([True, None], dtype="boolean"), "y holds NaN"),
        ([1, 2], [0, np.inf], "y holds infinity"),
        ([], [], "no rows"),
        (pd.DataFrame({"a": []}, dtype=object), [], "no rows"),
        (np.empty((2, 0)), [0, 1], "no columns"),
        ([1, 2, 3], [0, 1], "3 rows and y has 2"),
        (np.ones((2, 2, 2)), [0, 1], "shape"),
        ([1, 2], np.eye(2), "single column"),
        ([1, 2], [[0], [1, 1]], "y must"),
        ([[1, 2], [3]], [0, 1], "rows of one length"),
        (["a", "b"], [0, 1], "X must hold real numbers"),
        ([1j, 2], [0, 1], "complex"),
        (np.array(["2020-01-01", "NaT"], dtype="datetime64[D]"), [0, 1], "datetime"),
        ([10**400, 1], [0, 1], "too large"),
    ],
)
def test_bad_data(features, targets, cause):
    for learn in LEARNERS:
        with pytest.raises(ValueError, match=cause):
            learn(features, targets)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([1, 1, 1, 1], "only one class"),
        ([0, 1, 2, 2], "3 classes"),
        (["a", "a", np.nan, np.nan], "missing"),
        (pd.Series(["a", "a", None, None], dtype="category"), "missing"),
        (["a", "a", 1, 1], "cannot be sorted"),
    ],
)
def test_bad_labels(labels, cause):
    for learn in CLASSIFIERS:
        with pytest.raises(ValueError, match=cause):
            learn(X, labels)


BAD_OPTIONS = {
    descend: {
        "rate": [-0.1, 0, np.nan, np.inf, "0.1", [0.1], 10**400, lambda k: -1, lambda k: None],
        "batch_size": [0, 1.5],
        "tol": [-1, np.nan, None],
        "start": [[0, 0], [0, 0, np.nan], "zero"],
        "max_steps": [-1, np.inf, None],
        "loss": ["squared"],
    },
    perceptron: {"order": ["sorted"], "max_steps": [-1, 2.5], "seed": [-1, "a"]},
}


@pytest.mark.parametrize(
    ("learn", "name"), [(learn, name) for learn in BAD_OPTIONS for name in BAD_OPTIONS[learn]]
)
def test_bad_options(learn, name):
    for value in BAD_OPTIONS[learn][name]:
        with pytest.raises(ValueError, match=name):
            learn(X, y, **{name: value})


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("scale", [0, 5e-324, 1e-310, 1e-200, 1e200, 4e307, (1e300, 1e-300)])
def test_the_ends_of_the_floats_bring_no_overflow(scale, bias):
    for labels in y, [1, -1, 1, -1]:
        assert np.isfinite(perceptron(X * scale, labels, bias=bias, max_steps=50).weights).all()
        found = margin(X * scale, labels, bias=bias)
        assert 0 <= found.gamma <= found.radius
        assert found.bound >= 1


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_descent_asks_for_other_units_where_squares_do_not_fit(scale):
    with pytest.raises(ValueError, match="rescale X"):
        descend(X * scale, y, bias=False)


@pytest.mark.parametrize("options", [{"rate": 1e308}, {"start": [1e308] * 3}])
def test_enormous_options_leave_finite_weights(options):
    assert descend(X, y, **options).outcome == "diverged"
    assert np.isfinite(logistic(X, y, **options).weights).all()
