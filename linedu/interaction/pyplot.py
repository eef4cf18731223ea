"""Call a function written for `interact`, and collect the figures and the text that it makes."""

import sys
import warnings
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from IPython import get_ipython
from IPython.utils.capture import capture_output
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxBase
from PIL import Image

from linedu.interaction.host import WIDGET
from linedu.pictures.engine.scene import Scene

NO_GLYPH = r"Glyph \d+ .* missing from"
PLAIN = frozenset(map(chr, range(128)))


@dataclass
class Plots:
    figures: list[Figure | bytes]  # bytes are a PNG that was displayed
    text: str

    @cached_property
    def frame(self) -> dict[str, Any]:
        return {"images": list(map(_data_url, self.figures)), "caption": self.text}

    def image(self) -> Image.Image | None:
        """The figures side by side."""
        parts = [
            Image.open(BytesIO(_saved(figure, "png"))).convert("RGBA") for figure in self.figures
        ]
        if not parts:
            return None
        lefts = np.cumsum([0, *(part.width for part in parts)]).tolist()
        whole = Image.new("RGB", (lefts[-1], max(part.height for part in parts)), "white")
        for part, left in zip(parts, lefts, strict=False):
            whole.paste(part, (left, 0), part)
        return whole


def called(function: Callable[[], Any]) -> Scene | Plots:
    """The Scene that the function returns, or else what it plots, displays, prints and returns."""
    with capture_output() as output, _new_figures() as figures:
        result = function()
    if isinstance(result, Scene):
        if output.stdout or output.stderr or output.outputs:
            output.show()
        return result
    artists = list(_artists_in(result))
    figures += [artist.get_figure(root=True) for artist in artists]
    drawn = [figure for figure in dict.fromkeys(figures) if len(figure.get_children()) > 1]
    texts = [output.stdout.strip()]
    for data in (part.data for part in output.outputs if WIDGET not in part.data):
        if png := data.get("image/png"):
            drawn.append(b64decode(png) if isinstance(png, str) else png)
        else:
            texts.append(data.get("text/plain", ""))
    if result is not None and not artists and not (isinstance(result, tuple) and drawn):
        texts.append(str(result))  # a tuple is more likely what plt.xlim or plt.hist returned
    return Plots(drawn, "\n".join(filter(None, [*texts, output.stderr.strip()])))


@contextmanager
def _new_figures() -> Iterator[list[Any]]:
    """The figures that are shown or left open meanwhile. None of them stays open."""
    before, figures = _open_figures(), list[Any]()
    with ExitStack() as undo, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is non-interactive")  # plt.show() in a script
        if shell := get_ipython():  # plt.show() displays a figure, and then closes it
            formatter = shell.display_formatter.ipython_display_formatter
            formatter.for_type(Figure, figures.append)
            undo.callback(formatter.pop, Figure, None)
        try:
            yield figures
        finally:
            for number in sorted(_open_figures() - before):
                figures.append(sys.modules["matplotlib.pyplot"].figure(number))
                sys.modules["matplotlib.pyplot"].close(number)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")  # it is slow to import, and the lessons do not
    return set(pyplot.get_fignums() if pyplot else ())


def _artists_in(result: Any) -> Iterator[Artist]:
    if isinstance(result, Artist):
        yield result
    elif isinstance(result, list | tuple) or getattr(result, "dtype", None) == np.dtype(object):
        for part in result:
            yield from _artists_in(part)


def _data_url(figure: Figure | bytes) -> str:
    """A PNG or, where matplotlib has no font for the text, an SVG: the browser may have one."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", NO_GLYPH)
        try:
            kind, content = "png", _saved(figure, "png")
        except UserWarning:
            warnings.simplefilter("ignore")
            with matplotlib.rc_context({"svg.fonttype": "none"}):
                kind, content = "svg+xml", _saved(figure, "svg")
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def _saved(figure: Figure | bytes, kind: str) -> bytes:
    """The figure at its own size, which holds still, unless a label or legend lies outside it."""
    if isinstance(figure, bytes):
        return figure
    for text in _texts_in(figure):
        letters, font = frozenset(text.get_text()) - PLAIN, text.get_fontproperties()
        if (
            letters
            and not _has_letters(findfont(font), letters)
            and (family := _family_with(letters))
        ):
            text.set_fontfamily([family, *text.get_fontfamily()])
    quickly: dict[str, Any] = {"pil_kwargs": {"compress_level": 1}} if kind == "png" else {}
    figure.savefig(file := BytesIO(), format=kind, **quickly)
    # Measuring every artist takes half as long as drawing them, so look at the text first.
    labels = [
        text.get_window_extent()
        for text in _texts_in(figure)
        if text.get_text() and text.get_visible()
    ]
    if _overflows(labels, figure.bbox) and _overflows([figure.get_tightbbox()], figure.bbox_inches):
        needed = Bbox.union([figure.get_tightbbox(), figure.bbox_inches])
        figure.savefig(file := BytesIO(), format=kind, bbox_inches=needed.padded(0.05), **quickly)
    return file.getvalue()


def _texts_in(artist: Artist) -> Iterator[Text]:
    """As `findobj(Text)`, but without making an axis work out its ticks, which is slow."""
    if isinstance(artist, Axis):
        yield from (artist.label, *(tick.label1 for tick in artist.majorTicks))
    elif isinstance(artist, Text):
        yield artist
    else:
        for child in artist.get_children():
            yield from _texts_in(child)


def _overflows(boxes: list[Bbox], page: BboxBase) -> bool:
    return bool(np.divide(Bbox.union([*boxes, page]).size, page.size).max() > 1.002)


@cache
def _family_with(letters: frozenset[str]) -> str | None:
    """An installed font for letters that matplotlib's own lacks, such as Korean ones."""
    fonts = sorted(fontManager.ttflist, key=lambda font: "Sans" not in font.name)
    real = (font for font in fonts if "Last Resort" not in font.name)  # it draws only boxes
    return next((font.name for font in real if _has_letters(font.fname, letters)), None)


def _has_letters(font_file: str, letters: frozenset[str]) -> bool:
    return all(get_font(font_file).get_char_index(ord(letter)) for letter in letters)
