"""The names that `linedu` offers. docs/reference.md describes them."""

# ruff: noqa: F401
from linedu import data, pictures
from linedu.data.bundled import digits, penguins
from linedu.data.dataset import Dataset, labelled
from linedu.data.tables import load, read_table
from linedu.exercises import check, guarded
from linedu.exercises.exercise import Exercise
from linedu.interaction.controls import menu, notches, rate_slider, slider
from linedu.interaction.editors import Experiment, Points, Sketch
from linedu.interaction.explorer import explore
from linedu.interaction.picker import TablePicker
from linedu.interaction.setup_check import check_setup
from linedu.interaction.source import source
from linedu.mathematics.descent import descend
from linedu.mathematics.inputs import with_ones
from linedu.mathematics.least_squares import least_squares
from linedu.mathematics.losses import (
    Loss,
    cross_entropy,
    perceptron_loss,
    sigmoid_squared_error,
    squared_error,
)
from linedu.mathematics.margin import margin
from linedu.mathematics.perceptron import perceptron
from linedu.mathematics.trace import Trace, record
from linedu.pictures import Axis, Panel, Scene
