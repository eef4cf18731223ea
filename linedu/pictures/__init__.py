"""Marks, panels and scenes. The lessons import this as `draw`."""

from linedu.pictures.boards import bars, board, gallery, image, ink_keys, written
from linedu.pictures.classifiers import accuracy_panel, classifier_panel, scores_panel
from linedu.pictures.descents import (
    batches,
    bowl_panel,
    descent_scene,
    excess_panel,
    fit_panel,
    loss_panel,
    predictions_panel,
    race_scene,
    squares,
)
from linedu.pictures.frame import Axis
from linedu.pictures.marks import area, arrow, dots, line, rings, text
from linedu.pictures.perceptrons import (
    arrows_panel,
    boundary_panel,
    errors,
    errors_panel,
    head_to_tail,
    perceptron_outcome,
    perceptron_scene,
    witness,
    witness_panel,
)
from linedu.pictures.planes import (
    CIRCLE,
    boundary,
    cone,
    crosshairs,
    data_panel,
    direction,
    examples,
    fitted_line,
    half_plane,
    missing_class,
    probability_field,
    sides,
)
from linedu.pictures.proofs import Proof, margin_band
from linedu.pictures.races import Race, curve_panel, key, trail, walker
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.space import Camera
from linedu.pictures.style import BLUE, GREEN, INK, MUTED, PURPLE, RED
from linedu.pictures.surfaces import bowl, landscape
from linedu.pictures.words import counted, number, vector
