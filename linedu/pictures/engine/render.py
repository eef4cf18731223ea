"""A scene as SVG layers for the viewer, or as an image for readers who run nothing."""

from collections.abc import Callable
from functools import lru_cache
from html import escape
from io import StringIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, Transform
from PIL import Image

from linedu.mathematics.inputs import Array
from linedu.pictures.engine.layout import Layout
from linedu.pictures.engine.marks import AS_IS, SHARE_BEFORE, Canvas
from linedu.pictures.engine.scene import Layer, Marks, Scene, flattened
from linedu.pictures.engine.style import HEIGHT, PAPER, THEMED, WIDTH, Style
from linedu.pictures.words import width_in_ems

ANCHORS = {"left": "start", "center": "middle", "right": "end"}


class Fragments(RendererSVG):
    """matplotlib's SVG renderer, writing pieces that stand alone: no ids, and text as text."""

    draw_markers = RendererBase.draw_markers
    draw_path_collection = RendererBase.draw_path_collection
    open_group = RendererBase.open_group
    close_group = RendererBase.close_group

    def __init__(self) -> None:
        self.output = StringIO()
        super().__init__(WIDTH, HEIGHT, self.output)
        self.take()  # the header, whose `*{…}` style rule would restyle all of JupyterLab

    def write(self, svg: str) -> None:
        self.writer.flush()
        self.output.write(svg)

    def take(self) -> str:
        """What has been drawn since the last call."""
        self.writer.flush()
        svg = self.output.getvalue()
        self.output.seek(0)
        self.output.truncate()
        for color, themed in THEMED.items():
            svg = svg.replace(f": {color}", f": {themed}")
        return svg.replace(" \nL ", " ")

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        gc.set_clip_rectangle(None)  # the viewer clips whole layers
        gc.set_clip_path(None)
        super().draw_path(gc, path, transform, rgbFace)

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        size, weight = prop.get_size(), 1.15 if prop.get_weight() == "bold" else 1
        return width_in_ems(s) * size * weight, size, 0.2 * size

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        # Widths are estimates, so text is pinned at the end by which it is aligned.
        align = mtext.get_horizontalalignment() if mtext else "left"
        anchor, share = ANCHORS[align], SHARE_BEFORE[align]
        width, _, _ = self.get_text_width_height_descent(s, prop, ismath)
        # A transform, even one that does nothing, makes the browser rebuild its layers.
        turn = f'transform="rotate({-angle:g} {x:.1f} {y:.1f})" ' if angle else ""
        halo = f"; stroke: {PAPER}; stroke-width: 3; paint-order: stroke"  # it is slow to paint
        among_marks = gc.get_clip_rectangle() is not None
        self.write(
            f'<text {turn}x="{x + share * width:.1f}" y="{y:.1f}" text-anchor="{anchor}" '
            f'font-size="{prop.get_size():g}" font-weight="{prop.get_weight()}" '
            f'style="fill: {to_hex(gc.get_rgb())}{halo * among_marks}">'
            f"{escape(s, quote=False).replace('#', '&#35;')}</text>"
        )


class CachingCanvas(Canvas):
    """Most marks look the same from one picture to the next, so their SVG is kept."""

    def paint(self, pieces: Array, style: Style, closed: bool = False, edge: str = "") -> None:
        _fragments.write(_painted(self.layout, pieces.tobytes(), pieces.shape, style, closed, edge))


@lru_cache(maxsize=512)
def _painted(layout: Layout, pieces: bytes, shape: tuple[int, ...], *look: Any) -> str:
    Canvas(_one_mark, layout, AS_IS).paint(np.frombuffer(pieces, complex).reshape(shape), *look)
    return _one_mark.take()


_fragments, _one_mark = Fragments(), Fragments()
_figure = Figure(dpi=72)  # an Artist must belong to one


def still_layers(scene: Scene) -> list[dict[str, Any]]:
    """For each panel: its geometry and its drawings, with None for each layer that moves."""
    return [
        {
            "size": (layout.width, HEIGHT),
            "box": layout.box,
            "limits": layout.limits,
            "log": (layout.x.log, layout.y.log),
            "previews": list(map(_is_preview, panel.layers)),
            "handles": panel.handles,
            "title": layout.title,
            "drawings": [
                _ticks(layout)[0],
                _words(layout.without_limits()),
                *(None if callable(layer) else _svg(layer, layout) for layer in panel.layers),
            ],
        }
        for panel, layout in zip(scene.panels, scene.layouts, strict=True)
    ]


def moving_layers(scene: Scene, step: int) -> list[str]:
    return [
        _svg(layer(step), layout)
        for panel, layout in zip(scene.panels, scene.layouts, strict=True)
        for layer in panel.layers
        if callable(layer)
    ]


def image(scene: Scene, step: int) -> Image.Image:
    images = []
    for panel, layout in zip(scene.panels, scene.layouts, strict=True):
        renderer = RendererAgg(layout.width, HEIGHT, 72)
        canvas = Canvas(renderer, layout, layout.transform())
        canvas.draw_ticks()
        layout.draw_words(renderer)
        layers = [layer for layer in panel.layers if not _is_preview(layer)]
        _draw([layer(step) if callable(layer) else layer for layer in layers], canvas)
        images.append(np.asarray(renderer.buffer_rgba()))
    drawing = Image.fromarray(np.hstack(images))
    return Image.alpha_composite(Image.new("RGBA", drawing.size, PAPER), drawing).convert("RGB")


def _is_preview(layer: Layer) -> bool:
    return not callable(layer) and any(getattr(mark, "preview", 0) for mark in flattened(layer))


@lru_cache(maxsize=256)
def _ticks(layout: Layout) -> tuple[str, Transform]:
    canvas = Canvas(_fragments, layout, layout.transform())
    return _captured(canvas.draw_ticks), canvas.transform


@lru_cache(maxsize=256)
def _words(layout: Layout) -> str:
    return _captured(layout.draw_words, _fragments)


def _svg(marks: Marks, layout: Layout) -> str:
    return _captured(_draw, marks, CachingCanvas(_fragments, layout, _ticks(layout)[1]))


def _captured(draw: Callable[..., None], *arguments: Any) -> str:
    """The SVG that this call writes to `_fragments`."""
    try:
        draw(*arguments)
    finally:
        svg = _fragments.take()  # half a failed drawing must not leak into the next
    return svg


def _draw(marks: Marks, canvas: Canvas) -> None:
    for mark in flattened(marks):
        if isinstance(mark, Artist):
            mark.set_figure(_figure)
            mark.set_transform(canvas.transform)
            mark.set_clip_box(Bbox.from_extents(*canvas.layout.box))
            mark.draw(canvas.renderer)
        else:
            mark.draw(canvas)
