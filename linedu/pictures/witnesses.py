"""The few examples that prove that no line will do."""

import numpy as np

from linedu.data.dataset import Dataset
from linedu.mathematics.margin import Margin
from linedu.pictures.marks import Mark, line, rings
from linedu.pictures.planes import MOST_DRAWN, data_panel, examples
from linedu.pictures.scene import Panel
from linedu.pictures.style import CLASS_LOOKS, GREEN


def witness(data: Dataset, best: Margin) -> list[Mark]:
    """The witness, ringed, with the points of each class joined up."""
    proof = data.take([] if best.witness is None else best.witness)
    marks = [rings(proof.points, GREEN, size=30, label="witness")]
    for sign, (color, _) in CLASS_LOOKS.items():
        corners = proof.points[proof.signs == sign]
        marks.append(line(np.vstack([corners, corners[:1]]), color, width=1.5))
    return marks


def witness_panel(data: Dataset, best: Margin) -> Panel:
    """The data with the witness marked. Of many features it shows two, and says so."""
    panel = data_panel(data, equal=False)
    if len(data.features) > 2:
        panel.title = f"Only 2 of the {len(data.features)} features. {panel.title}"
    proof = data.take([] if best.witness is None else best.witness)
    # A sample may have left the witnesses out, and segments prove nothing in a projection.
    drawn = [mark._replace(label="") for mark in examples(proof)] * (len(data.y) > MOST_DRAWN)
    return panel.add(drawn, witness(data, best)[: 3 if len(data.features) == 2 else 1])
