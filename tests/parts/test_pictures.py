import re
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from PIL import Image

from linedu import (
    Axis,
    Dataset,
    Panel,
    Scene,
    descend,
    explore,
    labelled,
    penguins,
    perceptron,
    perceptron_loss,
)
from linedu import pictures as draw
from linedu.pictures.engine import render
from linedu.pictures.races import spread


def drawn(*marks):
    """The paths that these marks become on a panel from −1 to 1, in data coordinates."""
    (panel,) = render.still_layers(Scene(Panel(("x", -1, 1), ("y", -1, 1)).add(marks)))
    corner, far = np.reshape(panel["box"], (2, 2))
    paths = [
        np.reshape(re.findall(r"-?[\d.]+", path), (-1, 2)).astype(float)
        for path in re.findall(r' d="([^"]*)"', panel["drawings"][2])
    ]
    return [
        (((path * (1, -1) + (0, panel["size"][1]) - corner) / (far - corner)) * 2 - 1)
        .round(2)
        .tolist()
        for path in paths
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.12345, "0.123"),
        (-0.0, "0"),
        (-5780.8, "−5,781"),
        (999.7, "1,000"),
        (8.3e6, "8.3×10⁶"),
        (1e-5, "10⁻⁵"),
        (np.inf, "too large"),
        (np.nan, "not a number"),
    ],
)
def test_numbers(value, text):
    assert draw.number(value) == text


@pytest.mark.parametrize(
    ("w", "ends"),
    [
        ((-0.5, 1, 0), [[0.5, -1], [0.5, 1]]),
        ((0, 2), [[-1, 0], [1, 0]]),
        ((1, 1, 1), [[-1, 0], [0, -1]]),
        ((0, 1e-200, 0), [[0, -1], [0, 1]]),
    ],
)
def test_a_boundary_is_clipped_to_the_axes(w, ends):
    assert sorted(drawn(draw.boundary(w))[0]) == ends


@pytest.mark.parametrize("w", [(0, 0, 0), (-2, 0, 0), (5, 1, 1)])
def test_no_boundary_in_view_draws_nothing(w):
    assert drawn(draw.boundary(w)) == []


def test_a_matplotlib_artist_is_a_mark():
    assert np.ptp(drawn(Circle((0, 0), 0.5))[0], axis=0) == pytest.approx([1, 1], abs=0.02)


def test_equal_aspect_is_exact():
    (frame,) = Scene(Panel(("x", 0, 1), ("y", 0, 7), equal=True)).layouts
    across, up = np.ptp(np.reshape(frame.limits, (2, 2)), axis=0) / np.ptp(
        np.reshape(frame.box, (2, 2)), axis=0
    )
    assert across == pytest.approx(up)


@pytest.mark.parametrize(
    "values", [[], [0], [3, 3], [1e-100, 2e-100], [-1e100, 1e100], [1e9, 1e9 + 1]]
)
def test_limits_hold_the_values(values):
    axis = Axis.around("", values)
    assert axis.low < axis.high
    assert all(axis.low < value < axis.high for value in values)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name", ["$\\frac{", "<b>&amp;", "a'b\"c", "부리 길이", "_x", "c: #ffffff"]
)
def test_users_text_stays_text(name):
    data = Dataset(np.eye(2), np.array([name, "~"]), (name, "y"), classes=(name, "~"))
    (panel,) = render.still_layers(Scene(draw.data_panel(data)))
    svg = ElementTree.fromstring(f"<svg>{panel['drawings'][1]}</svg>")
    assert [text.text for text in svg.iter("text")].count(name) == 2  # the axis and the legend


def test_the_users_matplotlib_settings_neither_matter_nor_change():
    def axes(title):
        return render.still_layers(Scene(Panel(("x", 0, 1), ("y", 0, 1), title)))[0]["drawings"][1]

    with matplotlib.rc_context({"font.size": 40, "axes.facecolor": "red", "text.usetex": True}):
        styled = axes("AB")
        assert matplotlib.rcParams["font.size"] == 40
    assert styled == axes("BA").replace("BA", "AB")


def test_a_race_by_examples_seen_is_fair():
    x = np.arange(12.0)
    runs = {
        str(size): descend(x, x, batch_size=size, max_steps=24 // size, tol=0)
        for size in (1, 4, 12)
    }
    race = draw.Race(runs, examples_per_step=4)
    assert race.steps == 6
    assert [[lane.at(step) for lane in race.lanes] for step in (2, 3, 6)] == [
        [8, 2, 0],
        [12, 3, 1],
        [24, 6, 2],
    ]


@pytest.mark.parametrize(
    ("rate", "diverging"), [(1.9, False), (2, False), (2.01, True), (1e200, True)]
)
def test_a_run_is_called_diverging_exactly_past_the_limit(rate, diverging):
    run = descend([-1, 1], [0, 3], rate=rate, max_steps=30, tol=0)
    assert ("diverging" in draw.descent_scene(run, rate).summary) == diverging


@pytest.mark.parametrize("most", [1, 2, 5, 40, 320])
@pytest.mark.parametrize("last", [0, 40, 320, 859, 10_000])
def test_sampled_steps_keep_both_ends_and_their_budget(last, most):
    steps = spread(last, most).tolist()
    assert steps == sorted({0, *steps, last})
    assert len(steps) == last + 1 if last <= most else len(steps) <= most + 1


def moving(panel, step):
    return render.moving_layers(Scene(panel), step)


def test_many_features_are_drawn_as_scores_and_predictions():
    data = labelled(np.eye(3), [1, -1, 1], features=("a", "b", "c"))
    run = perceptron(data.X, data.y)
    scores = moving(draw.scores_panel(data, lambda step: run.w), 0)
    assert moving(draw.classifier_panel(data, run), run.steps) == scores
    assert moving(draw.boundary_panel(data, run), run.steps) == scores
    numbers = Dataset(data.X, np.arange(3.0), data.features)
    predictions = draw.predictions_panel(numbers, lambda step: run.w)
    assert moving(draw.fit_panel(numbers, run), run.steps) == moving(predictions, 0)
    with pytest.raises(ValueError, match="two weights, and this run has 4"):
        draw.bowl_panel(run, ("", 0, 1), ("", 0, 1))
    with pytest.raises(ValueError, match="2 weights do not fit data with 3 features"):
        moving(draw.classifier_panel(data, (1, 2)), 0)


def test_a_run_with_no_bias_is_drawn_through_the_origin():
    line = Dataset(np.array([[1.0], [2]]), np.array([3.0, 6]), ("x",))
    run = descend(line.X, line.y, bias=False)
    assert moving(draw.fit_panel(line, run), run.steps) == moving(draw.fit_panel(line, (0, 3)), 0)
    plane = labelled([[1, 0], [0, 1]], [1, -1])
    without, zero = (draw.classifier_panel(plane, w, soft=True) for w in ((1, -1), (0, 1, -1)))
    assert moving(without, 0) == moving(zero, 0)


def test_with_no_bias_the_bowl_is_still_centred_on_the_best_fit():
    run = descend([[1, 0], [0, 2], [1, 1]], [1, 2, 4], bias=False, tol=1e-12)
    (panel,) = render.still_layers(Scene(draw.bowl_panel(run, ("", 0, 3), ("", 0, 3))))
    star = draw.Panel(("", 0, 3), ("", 0, 3), equal=True)
    star.add(draw.bowl(run.X, np.array([17 / 9, 11 / 9])))
    assert panel["drawings"][2] == render.still_layers(Scene(star))[0]["drawings"][2]


def test_a_score_of_zero_follows_the_labels_convention():
    X, y, zero = [0, 1, 2], [0, 1, 1], np.zeros(2)
    assert draw.errors(zero, perceptron(X, y)) == 3
    assert draw.errors(zero, descend(X, y, loss=perceptron_loss)) == 1


def test_a_caption_gives_the_gradient_however_small_the_rate():
    def caption(rate, **options):
        run = descend([-1, 1], [0, 4], rate=rate, start=(1, 5), max_steps=1, tol=0, **options)
        return draw.descent_scene(run, rate).caption(1)

    assert "·(−1, 3) = (1, 5)" in caption(1e-30)
    assert "from (1, 5) to (0, 4)" in caption(0.5, gradient=lambda w, X, y: np.array([2, 2]))


def test_the_loss_axis_holds_still_while_the_start_moves_a_little():
    runs = [descend([-1, 1], [0, 4], start=(0, slope), max_steps=1) for slope in (0, 0.05, 0.1)]
    (axis,) = {draw.loss_panel(run).y for run in runs}
    assert axis.high == pytest.approx(5, abs=0.5)


def test_a_line_that_comes_back_on_the_edge_of_the_canvas_is_not_joined_up():
    (frame,) = Scene(Panel(("x", -1, 1), ("y", -1, 1))).layouts
    _, bottom, _, top = frame.box
    edge = -1 + 2 * (-1 - bottom) / (top - bottom)
    there_and_back = [(-0.5, 0), (-0.5, -9), (0.5, -9), (0.5, edge), (0.5, 0)]
    (panel,) = render.still_layers(Scene(Panel(frame.x, frame.y).add(draw.line(there_and_back))))
    assert panel["drawings"][2].count("M ") == 2


def test_a_snapshot_keeps_pale_tints_apart():
    birds = penguins("bill length", "bill depth", species=("Adélie", "Gentoo")).standardised()
    scene = Scene(draw.classifier_panel(birds, (0, 1, 0)))
    picture = Image.open(
        BytesIO(b64decode(explore(lambda: scene).snapshot()["image/png"]))
    ).convert("RGB")
    left, _, right, _ = scene.layouts[0].box
    paper, orange, blue = (picture.getpixel((x, 70)) for x in (1, left + 7, right - 7))
    assert paper == pytest.approx((255, 255, 255), abs=1)
    assert orange == pytest.approx((251, 240, 228), abs=3)
    assert blue == pytest.approx((232, 241, 250), abs=3)


def test_the_gap_to_the_best_fit_survives_a_large_offset(monkeypatch):
    monkeypatch.setattr("linedu.pictures.descents.run_curves", lambda runs, measure, *_: measure)
    run = descend(1e9 + np.arange(3), [-2, 0, 2], max_steps=0)
    assert draw.excess_panel(run, 1e-9, 10)(run.weights, run) == pytest.approx([4 / 3], rel=1e-5)


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        (lambda: draw.dots([[1, 2, 3], [4, 5, 6]]), "column_stack"),
        (lambda: draw.rings([1, 2, 3, 4]), "pairs"),
        (lambda: draw.line([1, 2, 3], [4, 5, 6]), "column_stack"),
        (lambda: draw.line([1, 2], [4, 5]), "column_stack"),
        (lambda: draw.dots([1, 2], [4, 5]), "not a colour"),
        (lambda: draw.area([[1, 2, 3]] * 3), "pairs"),
        (lambda: draw.arrow((0, 0, 0), (1, 1, 1)), "pairs"),
        (lambda: draw.text([(0, 0), (1, 1)], "a"), "pairs"),
        (lambda: draw.text((0, 0), "a", align="top"), "left, center, right"),
        (lambda: draw.dots((0, 0), marker="x"), "choose from o, "),
        (lambda: draw.line([], linewidth=2), "use width"),
        (lambda: draw.boundary((1, 2, 3, 4)), "not shape"),
        (lambda: draw.fitted_line((1, 2, 3)), "two weights"),
    ],
)
def test_a_mark_refuses_what_it_would_misread(mark, cause):
    with pytest.raises(ValueError, match=cause):
        drawn(mark())


def test_a_point_does_not_hide_one_of_the_other_class():
    larger, *_, circle = drawn(draw.examples(labelled([[0, 0], [0, 0]], [1, -1])))
    assert np.ptp(larger, axis=0).min() > 1.5 * np.ptp(circle, axis=0).min()


def test_a_rule_that_never_changes_w_is_not_called_a_cycle():
    run = perceptron([1, 2], [-1, 1], update=lambda w, x, y: w)
    assert draw.perceptron_outcome(run) == "Outcome: w never changed. Misclassified: 2 of 2."


@pytest.mark.parametrize(
    "axis", [Axis("", -1, 1), Axis("", 7, -3), Axis("", 0, 0.3), Axis("", 1e-5, 3, log=True)]
)
def test_ticks_stand_where_a_matplotlib_axis_puts_those_numbers(axis):
    (layout,) = Scene(Panel(axis, axis)).layouts
    axes = Figure().add_subplot(xscale="log" if axis.log else "linear", xlim=axis[1:3])
    left, _, right, _ = layout.box
    ticks = axis.ticks(6)
    shares = (axes.transScale + axes.transLimits).transform([(at, 0) for at in ticks])[:, 0]
    assert len(ticks) >= 4
    assert np.all((shares > -1e-9) & (shares < 1 + 1e-9))
    places = layout.transform().transform(np.column_stack([ticks, ticks]))[:, 0]
    assert places == pytest.approx(left + shares * (right - left))


@pytest.mark.parametrize(
    ("axis", "cause"),
    [(Axis("x", 0, np.inf), "not a finite"), (Axis("x", 0, 1, log=True), "above 0")],
)
def test_impossible_limits_are_refused(axis, cause):
    with pytest.raises(ValueError, match=cause):
        render.still_layers(Scene(Panel(axis, ("y", 0, 1))))


@pytest.mark.parametrize("at", [(0, 9), (-9, 0.5), (1e300, -1e300), (np.nan, np.inf)])
def test_the_note_for_a_point_out_of_view_has_a_background_inside_the_panel(at):
    (background,) = drawn(draw.walker(at, draw.PURPLE))
    assert 0.95 < np.abs(background).max() <= 1


def test_a_walker_is_one_point():
    with pytest.raises(ValueError, match=r"walker takes points as pairs.*\(3,\)"):
        draw.walker((1, 2, 3), draw.PURPLE)
