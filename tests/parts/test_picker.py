import html
import re

import numpy as np
import pytest
import statsmodels.api as sm

from linedu import TablePicker, penguins
from linedu.data.bundled import PENGUINS_FILE


@pytest.fixture
def picker():
    return TablePicker(PENGUINS_FILE, ["bill_length_mm", "bill_depth_mm"], "species")


def test_two_of_several_classes_are_picked(picker):
    picker.classes[1].value = "Gentoo"
    expected = penguins("bill length", "bill depth", species=("Adélie", "Gentoo"))
    np.testing.assert_array_equal(picker.data.value.X, expected.X)
    assert "Left out for a missing value: 2." in picker.status.value


def test_the_code_shown_repeats_what_was_clicked(picker):
    picker.target.value = "body_mass_g"
    picker.features.value = ["flipper_length_mm", "bill_depth_mm"]
    *lines, last = html.unescape(re.sub("</?pre>", "", picker.code.value)).splitlines()
    variables = {}
    exec("\n".join(lines), variables)
    data = picker.data.value
    assert eval(last, variables) == pytest.approx(
        sm.OLS(data.y, sm.add_constant(data.X)).fit().params
    )


@pytest.mark.parametrize(
    ("control", "value", "words"),
    [
        ("path", "no such <file>.csv", "no such &lt;file&gt;.csv"),
        ("features", (), "one feature or more"),
        ("features", ("year", "body_mass_g"), None),
    ],
)
def test_only_a_choice_that_works_replaces_the_data(picker, control, value, words):
    before = picker.data.value
    getattr(picker, control).value = value
    if control == "path":
        picker.opener.click()
    assert (picker.data.value is before) == bool(words)
    assert (words or "Using 219 rows") in picker.status.value
