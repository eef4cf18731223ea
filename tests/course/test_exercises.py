"""Right answers pass their checks, wrong ones fail, and each usual slip is named."""

import inspect
import re
import threading
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest
from lessons import NUMBERS, read, tagged
from mutants import mutants
from sklearn.linear_model import SGDClassifier, SGDRegressor

from linedu.exercises import EXERCISES, guarded
from linedu.exercises.cases import SHAPES, random_cases
from linedu.exercises.classifying import sigmoid
from linedu.exercises.exercise import Exercise
from linedu.interaction.failures import ExplainedError

# exercise: (a piece of the reference, what a student might write there, words of the diagnosis)
SLIPS = {
    "classify": [
        (" + b", "", "bias is missing"),
        ("+ b", "- b", "flipped"),
        ("np.sign", "", "scores"),
        ("np.sign(X @ w + b)", "np.where(X @ w + b > 0.5, 1, -1)", "not with 0.5"),
        ("np.sign(X @ w + b)", "np.where(X @ w + b < 0, 1, -1)", "reversed"),
        ("X @ w", "X * w", "entry by entry"),
        ("X @ w", "np.dot(w, X)", "not `w @ X`"),
        ("np.sign(X @ w + b)", "X @ w + b > 0", "0/1"),
    ],
    "distance": [
        ("abs", "", "never negative"),
        (" / norm(w)", "", "Divide by ‖w‖:"),
        (" + b", "", "bias"),
        ("norm(w)", "(w @ w)", "square"),
    ],
    "learn": [
        ("<=", "<", "< where ≤"),
        ("w + y", "w - y", "flipped"),
        ("y * x", "x", "not x"),
        ("w + ", "", "only the change"),
        ("<=", ">", "reversed"),
        ("<=", ">=", "reversed"),
        ("y * (w @ x) <= 0", "True", "every example"),
        ("y * (w @ x)", "w @ x", "label is missing"),
        ("return w + y * x", "w += y * x; return", "`return` missing"),
        (
            "if y * (w @ x) <= 0:\n        return w + y * x\n    return w",
            "return w + (y - (w @ x >= 0)) * x",
            "0/1",
        ),
    ],
    "count_errors": [
        ("<=", "<", "< where ≤"),
        ("<=", ">", "reversed"),
        ("<= 0", "< 1", "not with 1"),
        ("np.sum", "", "Is a sum"),
        ("np.sum", "np.mean", "mean"),
        ("y * ", "", "label is missing"),
    ],
    "margin_of": [
        ("y * (X", "y * abs(X", "absolute value"),
        (" / norm(w)", "", "Divide"),
        ("min", "max", "not max"),
        ("y * ", "abs", "misclassified"),
        ("y * ", "", "label"),
    ],
    "mistake_bound": [
        ("radius / gamma", "1 / gamma", "R is missing"),
        (" ** 2", "", "square"),
        (" / norm(w)", "", "Divide"),
        ("norm(X, axis=1)", "abs(X @ w) / norm(w)", "projection"),
        ("max(norm(X, axis=1))", "norm(X)", "axis=1"),
    ],
    "count_updates": [
        ("<=", "<", "≤ 0"),
        ("<=", ">", "≤ 0"),
        ("updates == before", "True", "one pass"),
        ("updates += 1", "updates += 1; break", "start again"),
    ],
    "widest": [(" / norm(w)", "", "Divide"), ("max", "min", "narrowest")],
    "threshold_rule": [
        (">=", ">", "> where ≥"),
        ("y - h", "h - y", "flipped"),
        ("rate * ", "", "learning rate"),
        ("w + ", "", "only the change"),
        (">=", "<", "reversed"),
        (">=", "<=", "reversed"),
        ("1 if w @ x >= 0 else 0", "w @ x", "threshold is missing"),
        ("(y - h)", "y * (y * (w @ x) <= 0)", "−1 and +1"),
    ],
    "pocket": [
        ("min", "max", "worst"),
        ("<=", "<", "< where ≤"),
        ("min(W", "min(W[::-1]", "tie"),
        ("min(W", "min(W[:-1]", "last row"),
    ],
    "summed_loss": [
        ("np.sum", "np.mean", "mean"),
        (" ** 2", "", "square is missing"),
        ("np.sum", "", "sum is missing"),
        ("w0 + ", "", "bias"),
        ("(w0 + w1 * x)", "w0 + w1 * x", "flipped"),
    ],
    "fit_line": [
        ("y.mean() - w1 * x.mean(), w1", "w1, y.mean() - w1 * x.mean()", "swapped"),
        ("y.mean() - w1 * x.mean()", "y.sum() - w1 * x.sum()", "by N"),
    ],
    "descent_step": [
        ("np.mean", "np.sum", "sum where a mean"),
        ("+ rate", "- rate", "flipped"),
        ("rate *", "2 * rate *", "factor 2"),
        ("(w0 + w1 * x)", "w1 * x", "bias"),
        (
            "return np.array([w0 + rate * np.mean(residuals),",
            "w0 += rate * np.mean(residuals); residuals = y - w0 - w1 * x; return np.array([w0,",
            "one after the other",
        ),
    ],
    "gradient": [
        (" / len(y)", "", "sum where a mean"),
        ("X @ w - y", "y - X @ w", "flipped"),
        ("X.T", "2 * X.T", "factor 2"),
    ],
    "batch_gradient": [
        ("len(rows)", "len(y)", "size of the batch"),
        (" / len(rows)", "", "sum where a mean"),
        ("X[rows] @ w - y[rows]", "y[rows] - X[rows] @ w", "flipped"),
    ],
    "decaying_rate": [(" * tau", "", "numerator"), ("(tau + k)", "tau + k", "Brackets")],
    "logistic_rule": [
        (" * h * (1 - h)", "", "h(1 − h) is missing"),
        ("w + rate", "w - rate", "flipped"),
        ("sigmoid(w @ x)", "1 / (1 + np.exp(w @ x))", "minus sign"),
        ("w + ", "", "only the change"),
    ],
    "log_loss_gradient": [
        ("sigmoid", "", "sigmoid is missing"),
        (" / len(y)", "", "sum where a mean"),
        ("X.T", "-X.T", "flipped"),
    ],
    "accuracy": [
        (">", ">=", "exactly 0"),
        (">", "<=", "reversed"),
        ("np.mean", "np.sum", "sum where a mean"),
        ("y * (X @ w) > 0", "(X @ w > 0) == y", "0/1"),
    ],
    "centred": [("training.mean", "held_out.mean", "test set"), ("axis=0", "", "axis=0")],
    "own_units": [
        (" - slopes @ mean", "", "bias must change"),
        ("- slopes", "+ slopes", "flipped"),
        ("/ deviation", "* deviation", "Do not multiply"),
    ],
    "baseline": [("max(share, 1 - share)", "share", "always answers"), ("max", "min", "smaller")],
    "margin_perceptron": [
        ("<= threshold", "<= 0", "threshold is missing"),
        ("<=", "<", "< where ≤"),
        ("<=", ">", "reversed"),
        ("updates == 0", "True", "one pass"),
        ("w + label", "label", "only the change"),
        ("label * x", "x", "not x"),
        ("                yield w", "            yield w", "did not change"),
    ],
    "momentum_descent": [
        ("beta * v + ", "", "no momentum"),
        ("+ gradient", "+ (1 - beta) * gradient", "1 − β"),
        (" / len(y)", "", "sum where a mean"),
        ("w - rate", "w + rate", "uphill"),
        ("w - rate", "-rate", "only the change"),
        ("        yield w", "    yield w", "later step"),
    ],
    "decaying_sgd": [
        ("k = 0", "k = -1", "k = 1"),
        ("order = ", "k = 0; order = ", "across epochs"),
        ("len(rows)", "batch_size", "its own length"),
        ("0, len(y),", "0, len(y) - batch_size + 1,", "Use it too"),
        ("rng.permutation", "np.arange", "not shuffled"),
    ],
    "logistic_sgd": [
        ("sigmoid", "", "sigmoid is missing"),
        ("(y[i] - h)", "(y[i] - h) * h * (1 - h)", "h(1 − h)"),
        ("y[i] - h", "h - y[i]", "flipped"),
        ("rng.permutation", "range", "not shuffled"),
        ("w + ", "", "only the change"),
    ],
}


# Slips that any exercise allows, and that mostly raise NumPy's own error.
SHAPE_SLIPS = [
    ("X @ w", "w @ X", "not `w @ X`"),
    ("X @ w", "X * w", "entry by entry"),
    ("w @ x", "w * x", "entry by entry"),
    (".T @", " @", "transpose"),
]
LOOPS = ["margin_perceptron", "momentum_descent", "decaying_sgd", "logistic_sgd"]


def reference(name):
    return inspect.getsource(EXERCISES[name].right)


@cache
def printed_solutions():
    """The lessons' solutions by name. A pen-and-paper solution defines no function."""
    return {
        names[-1]: code
        for number in NUMBERS
        for cell in tagged(read(number), "solution")
        for code in re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
        if (names := re.findall(r"^def (\w+)", code, re.MULTILINE))
    }


def solution(name):
    return printed_solutions().get(name) or reference(name)


def defined(name, code):
    """The function, which may use any name that its reference can."""
    variables = {"norm": np.linalg.norm, "sigmoid": sigmoid} | EXERCISES[name].right.__globals__
    exec(compile(code, "<cell>", "exec"), variables)
    return variables[name]


def bounded(name, code, turns):
    """The function, made to raise an error once its `while` loops have used up their turns."""
    counted = re.sub(r"(?m)^( +)while (.*):$", r"\1while next(turns_left) and (\2):", code)
    return defined(name, f"turns_left = iter(range(1, {turns}))\n{counted}")


def verdict(name, code):
    return EXERCISES[name].judge(defined(name, code))


def changed(name, right, wrong):
    signature, body = reference(name).split(":\n", 1)
    assert right in body
    return f"{signature}:\n{body.replace(right, wrong)}"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("linedu.exercises.exercise.PATIENCE", 0.5)


def test_every_printed_solution_has_a_check():
    assert printed_solutions()
    assert printed_solutions().keys() <= EXERCISES.keys()


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes(name):
    assert verdict(name, solution(name)).status == "passed"


@pytest.mark.parametrize("name", EXERCISES)
def test_random_cases_follow_the_small_ones_and_no_data_are_square(name):
    exercise = EXERCISES[name]
    assert len(exercise.all_cases) > len(exercise.cases)
    for case in exercise.all_cases:
        shape = np.shape(inspect.signature(exercise.right).bind(*case).arguments.get("X"))
        assert len(set(shape)) == len(shape)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", EXERCISES)
def test_a_mutant_fails_or_is_equivalent(name, monkeypatch):
    """A mutant counts as equivalent if it is right on 480 other cases, some much larger."""
    exercise = EXERCISES[name]
    monkeypatch.setattr("linedu.exercises.exercise.PATIENCE", 60)
    codes, without_hints = mutants(solution(name)), replace(exercise, bugs={})
    passing = codes
    for cases in replace(without_hints, random_case=None), without_hints:  # the quick ones first
        passing = [c for c in passing if cases.judge(bounded(name, c, 3000)).status == "passed"]
    assert without_hints.judge(bounded(name, solution(name), 3000)).status == "passed"
    assert len(passing) < len(codes) / 2
    shapes = 15 * SHAPES + 5 * [(25, 3), (12, 9)]
    thorough = Exercise(exercise.right, random_cases(exercise.random_case, 1, shapes))
    for code in passing:
        result = thorough.judge(bounded(name, code, 10**6))
        assert result.status == "passed", f"This wrong code passes:\n{code}\n{result.message}"


@pytest.mark.parametrize(
    ("name", "right", "wrong", "words"),
    [(name, *slip) for name, slips in SLIPS.items() for slip in slips]
    + [(name, *slip) for name in SLIPS for slip in SHAPE_SLIPS if slip[0] in reference(name)],
)
def test_a_usual_slip_is_named(name, right, wrong, words):
    result = verdict(name, changed(name, right, wrong))
    assert result.status == "failed"
    assert words in result.message.splitlines()[-1]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_cases_tell_every_known_bug_from_the_others(name):
    for hint, bug in EXERCISES[name].bugs.items():
        assert EXERCISES[name].judge(bug).message.endswith(hint)


def test_an_accuracy_that_divides_by_four_fails():
    code = "def accuracy(w, X, y): return np.sum(y * (X @ w) > 0) / 4"
    assert verdict("accuracy", code).status == "failed"


@pytest.mark.parametrize(
    ("name", "right", "other"),
    [
        ("classify", "np.sign(X @ w + b)", "np.where(X @ w + b > 0, 1, -1)"),
        ("classify", "np.sign(X @ w + b)", "[1 if x @ w >= -b else -1 for x in X]"),
        ("widest", "min(y * (X @ w)) / norm(w)", "min(y * (X @ (w / norm(w))))"),
        ("widest", "max(W", "max(W[::-1]"),
        ("accuracy", "X @ w", "w[0] + X[:, 1:] @ w[1:]"),
        ("fit_line", "np.sum(dx * dy) / np.sum(dx**2)", "np.polyfit(x, y, 1)[0]"),
        ("logistic_sgd", "sigmoid(w @ X[i])", "(1 + np.tanh(w @ X[i] / 2)) / 2"),
        ("margin_perceptron", "w = w + label * x", "w += label * x"),
        ("momentum_descent", "w = w - rate * v", "w -= rate * v"),
        ("decaying_sgd", "yield w", "yield list(w)"),
    ],
)
def test_another_right_answer_passes(name, right, other):
    assert verdict(name, changed(name, right, other)).status == "passed"


@pytest.mark.parametrize(
    "body",
    [
        "return [a + y * b for a, b in zip(w, x)] if y * np.dot(w, x) <= 0 else tuple(w)",
        "w += y * x * (y * (w @ x) <= 0); x *= 0; return w",
        "return np.where(np.sign(w @ x) == y, w, w + y * x)",
    ],
)
def test_any_correct_form_is_accepted(body):
    assert verdict("learn", f"def learn(w, x, y): {body}").status == "passed"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return w[:, None]", "shape should be (2,), not (2, 1)"),
        ("return 'w'", "returned 'w'"),
        ("return w * np.nan", "nan"),
        ("return 1 / 0", "ZeroDivisionError"),
        ("\n    while True: w = w + 0", "loop that never ends"),
    ],
)
def test_rubbish_is_reported_with_a_small_example(body, words, impatient):
    result = verdict("learn", f"def learn(w, x, y): {body}")
    assert result.status == "failed"
    assert "w = [1, 0], x = [-2, 1], y = 1" in result.message
    assert words in result.message


def test_the_opening_words_are_added_only_for_display():
    result = verdict("learn", "def learn(w, x, y): return w")
    assert result.message.startswith("With w = ")
    assert result._repr_mimebundle_()[0]["text/plain"] == f"✘ learn: not yet. {result.message}"


def test_numbers_that_differ_are_never_printed_alike():
    message = verdict("distance", changed("distance", "norm(w)", "(norm(w) + 1e-4)")).message
    assert "should return 4, but it returned 3.99992" in message


@pytest.mark.parametrize("handler", ["except Exception", "except"])
@pytest.mark.parametrize("body", ["w = w + np.sign(w @ x)", "while True: w = w + np.sign(w @ x)"])
def test_catching_errors_does_not_defeat_the_time_limit(handler, body, impatient):
    code = f"""def learn(w, x, y):
    while True:
        try:
            {body}
        {handler}:
            pass"""
    assert "loop that never ends" in verdict("learn", code).message


def test_checks_work_where_no_thread_can_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert verdict("learn", reference("learn")).status == "passed"
    endless = changed("momentum_descent", "for _ in range(steps)", "while True")
    assert "should stop after step 2" in verdict("momentum_descent", endless).message


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_may_return_a_list_and_must_give_its_start(name):
    exercise = EXERCISES[name]
    assert exercise.judge(lambda *case: list(exercise.right(*case))).status == "passed"
    message = exercise.judge(lambda *case: islice(exercise.right(*case), 1, None)).message
    assert "step 0 (the start) should be [0, 0]" in message
    assert "Yield the starting weights" in message
    assert " at 0x" not in message


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        # By hand: the gradients are (−5/3, −8/3) and (−1/10, 2/3).
        ("beta * v + ", "", "step 2 (after update 2) should be [0.78, 1], but it is [0.53, 0.6]"),
        ("range(steps)", "range(steps - 1)", "step 2 should be [0.78, 1], but the loop had ended"),
        ("for _ in range(steps)", "while True", "should stop after step 2"),
        ("yield w", "pass", "should yield weights, but it returned None"),
        ("yield w", "return w", "one number, not a vector"),
        ("yield w", "yield from []", "yielded nothing"),
        ("yield w", "yield", "but it is None"),
        ("yield w", "yield w[:, None]", "shape should be (2,), not (2, 1)"),
    ],
)
def test_the_feedback_names_the_first_step_that_differs(right, wrong, words):
    assert words in verdict("momentum_descent", changed("momentum_descent", right, wrong)).message


def test_a_list_that_holds_one_changing_array_is_explained():
    in_place = defined("logistic_sgd", changed("logistic_sgd", "w = w +", "w +="))
    result = EXERCISES["logistic_sgd"].judge(lambda *case: list(in_place(*case)))
    assert "w.copy()" in result.message


def test_the_stochastic_loops_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, start = rng.normal(size=(7, 3)), np.arange(7) % 2, np.zeros(3)
    shuffler = np.random.default_rng(5)
    order = np.concatenate([shuffler.permutation(7) for _ in range(2)])
    plain = {"penalty": None, "fit_intercept": False, "shuffle": False, "learning_rate": "constant"}

    model = SGDClassifier("log_loss", eta0=0.3, **plain).partial_fit(X[order], y[order], [0, 1])
    *_, w = EXERCISES["logistic_sgd"].right(X, y, start, 0.3, 2, np.random.default_rng(5))
    assert w == pytest.approx(model.coef_[0])

    model = SGDRegressor(**plain)
    for k, i in enumerate(order, start=1):
        model.set_params(eta0=0.2 * 4 / (4 + k)).partial_fit(X[[i]], y[[i]])
    *_, w = EXERCISES["decaying_sgd"].right(X, y, start, 0.2, 4, 1, 2, np.random.default_rng(5))
    assert w == pytest.approx(model.coef_)


def guarded_learn(body):
    return guarded(defined("learn", f"def learn(w, x, y): {body}"))


@pytest.mark.parametrize("name", EXERCISES)
def test_guarding_a_right_answer_changes_nothing(name):
    exercise = EXERCISES[name]
    function = guarded(exercise.right)
    assert exercise.judge(function).status == "passed"


def test_a_guarded_answer_gets_copies_and_its_wrong_value_comes_back_as_floats():
    w, x = np.array([1, 2]), np.array([3, 4])
    result = guarded_learn("w -= x; x *= 0; return list(w)")(w, x=x, y=1)
    assert (result.tolist(), result.dtype) == ([-2, -2], float)
    assert (w.tolist(), x.tolist()) == ([1, 2], [3, 4])


@pytest.mark.parametrize("error", [NotImplementedError, ZeroDivisionError])
def test_a_guarded_answers_own_error_passes_through(error):
    with pytest.raises(error):
        guarded_learn(f"raise {error.__name__}")(np.ones(2), np.ones(2), 1)


@pytest.mark.parametrize("result", ["None", "'12'", "w * np.nan", "w @ x", "w[:, None]", "w * 1j"])
def test_a_result_that_cannot_be_drawn_gets_the_checks_message(result):
    with pytest.raises(ExplainedError) as raised:
        guarded_learn(f"return {result}")(np.ones(2), np.ones(2), 1)
    assert verdict("learn", f"def learn(w, x, y): return {result}").message in str(raised.value)


def test_a_fault_that_only_the_explorer_meets_is_shown_on_its_input():
    learn = guarded_learn("return None if w[0] == 99 else w + y * x * (y * (w @ x) <= 0)")
    with pytest.raises(ExplainedError, match=r"With w = \[99, 0\]"):
        learn(np.array([99.0, 0]), np.ones(2), 1)


def test_the_right_shape_may_depend_on_a_whole_number():
    powers = Exercise(lambda x, degree: x ** np.arange(degree + 1), [(2.0, 1)])
    function = guarded(lambda x, degree: [1, x], powers)
    assert function(2.0, 1).tolist() == [1, 2]
    with pytest.raises(ExplainedError, match=r"shape should be \(3,\)"):
        function(2.0, 2)


@pytest.mark.filterwarnings("ignore")
def test_nan_passes_through_where_the_answer_is_not_to_blame():
    X, y = np.array([[1.0, 2], [1, -1], [1, 3]]), np.array([1.0, -1, 1])
    assert np.isnan(guarded(EXERCISES["margin_of"].right)(np.zeros(2), X, y))
    assert np.isnan(guarded(EXERCISES["gradient"].right)(np.array([np.inf, -np.inf]), X, y)).all()
    *_, last = guarded(EXERCISES["momentum_descent"].right)(X, y, np.ones(2), 50, 0.9, 500)
    assert np.isnan(last).all()


def test_a_guarded_loop_is_lazy_and_yields_copies():
    code = "def margin_perceptron(X, y, t):\n w = np.zeros(2)\n while True: yield w; w += 1"
    steps = guarded(defined("margin_perceptron", code))(np.ones((3, 2)), np.ones(3), 1)
    assert np.array(list(islice(steps, 3))).tolist() == [[0, 0], [1, 1], [2, 2]]


@pytest.mark.parametrize(
    "body", ["pass", "return []", "return X[0]", "yield X[0]; yield X[0] * np.nan"]
)
def test_a_guarded_loop_that_cannot_be_drawn_is_explained(body):
    loop = guarded(defined("margin_perceptron", f"def margin_perceptron(X, y, t): {body}"))
    with pytest.raises(ExplainedError, match="margin_perceptron: With X = "):
        list(loop(np.ones((3, 2)), np.ones(3), 1))
