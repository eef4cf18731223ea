import re

import numpy as np
from lessons import NUMBERS, lesson, preset, read

from linedu import labelled, perceptron
from linedu import pictures as draw


def test_the_errors_rise_on_the_way_to_the_line():
    birds = lesson("00")["birds"]
    run = perceptron(birds.X, birds.y, order="shuffled", seed=2)
    assert np.diff(draw.errors(run.weights, run)).max() > 10
    assert "converged" in preset("00", "the line is found").summary


def test_a_point_inside_the_other_class_makes_the_run_endless():
    birds = lesson("00")["birds"]
    buried = labelled(np.vstack([birds.X, (0, 1)]), np.append(birds.signs, -1))
    assert "not finished after 500 updates" in lesson("00")["learning"](buried).summary


def test_the_table_of_lessons_repeats_each_title_and_question():
    table = read("00").cells[-1].source
    for number in NUMBERS[1:]:
        opening = re.match(r"# (.*)\n\n\*\*(.*)\*\*", read(number).cells[0].source)
        title, question = map(re.escape, opening.groups())
        assert re.search(rf"\| \[{title}\]\({number}_\w+\.ipynb\) \| {question} \|", table)
