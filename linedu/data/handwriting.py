"""Turn pen strokes into an image like those of the digits data set."""

from collections.abc import Sequence

import numpy as np

from linedu.mathematics.inputs import Array

# The set's images count the inked cells of a 32×32 bitmap, in blocks of 4×4. Its digits fill the
# height, are about as wide as each other, and all carry much the same amount of ink.
PEN_WIDTH, PEN_HEIGHT, INKED_CELLS = 16, 27, 312
CELLS = (np.arange(32) - 15.5) + 1j * (15.5 - np.arange(32))[:, None]


def digit_image(strokes: Sequence[Array]) -> Array:
    """64 pixels from 0 to 16, from strokes anywhere in the unit square, with y pointing up."""
    if not len(strokes):
        return np.zeros(64)
    strokes = _straightened(strokes)
    ends = np.vstack(strokes)
    width, height = np.ptp(ends, axis=0)
    height = max(height, width / 2) or 1
    scale = PEN_WIDTH / max(width, 0.45 * height), PEN_HEIGHT / height  # a thin 1 stays thin
    middle = (ends.min(axis=0) + ends.max(axis=0)) / 2
    pen = np.concatenate([_evenly(((stroke - middle) * scale) @ [1, 1j]) for stroke in strokes])
    pen = np.unique((pen - pen.real.mean()).round(1))
    distances = np.abs(CELLS[..., None] - pen).min(axis=-1)
    inked = distances <= min(np.sort(distances, axis=None)[INKED_CELLS], 6)
    return inked.reshape(8, 4, 8, 4).sum(axis=(1, 3)).ravel().astype(float)


def _straightened(strokes: Sequence[Array]) -> list[Array]:
    """Take out some of the lean. Not all: part of it belongs to the shape of a 7 or a 6."""
    pen = np.concatenate([_evenly(stroke @ [100, 100j]) for stroke in strokes])
    pen -= pen.mean()
    lean = np.clip(pen.real @ pen.imag / (pen.imag @ pen.imag + 1e-9), -1, 1)
    return [stroke @ [[1, 0], [-0.6 * lean, 1]] for stroke in strokes]


def _evenly(path: Array) -> Array:
    """Points along the path about a cell apart, however fast the hand moved."""
    along = np.append(0, np.abs(np.diff(path)).cumsum())
    return np.interp(np.linspace(0, along[-1], min(300, 2 + int(along[-1]))), along, path)
