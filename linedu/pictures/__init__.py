"""Marks, panels and scenes. The lessons import this as `draw`."""

from linedu.pictures.boards import bars, board, gallery, image, ink_keys, written
from linedu.pictures.captions import descent_scene, perceptron_outcome, perceptron_scene, race_scene
from linedu.pictures.classifiers import (
    accuracy_panel,
    classifier_panel,
    errors,
    errors_panel,
    scores_panel,
)
from linedu.pictures.descents import bowl_panel, excess_panel, loss_panel
from linedu.pictures.fits import batches, fit_panel, predictions_panel, squares
from linedu.pictures.frame import Axis
from linedu.pictures.halfplanes import (
    boundary,
    cone,
    crosshairs,
    fitted_line,
    half_plane,
    probability_field,
    sides,
)
from linedu.pictures.marks import CIRCLE, area, arrow, dots, line, rings, text
from linedu.pictures.perceptrons import arrows_panel, boundary_panel, head_to_tail
from linedu.pictures.planes import data_panel, examples, missing_class
from linedu.pictures.proofs import Proof, margin_band
from linedu.pictures.races import Race, curve_panel, key, trail, walker
from linedu.pictures.scene import Panel, Scene
from linedu.pictures.space import Camera, direction
from linedu.pictures.style import BLUE, GREEN, INK, MUTED, PURPLE, RED
from linedu.pictures.surfaces import bowl, landscape
from linedu.pictures.witnesses import witness, witness_panel
from linedu.pictures.words import counted, number, vector
