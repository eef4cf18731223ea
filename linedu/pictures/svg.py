"""matplotlib's SVG renderer, writing pieces that stand alone: no ids, and text as text."""

from html import escape
from io import StringIO
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex

from linedu.pictures.canvas import SHARE_BEFORE
from linedu.pictures.style import HEIGHT, PAPER, THEMED, WIDTH
from linedu.pictures.words import width_in_ems

ANCHORS = {"left": "start", "center": "middle", "right": "end"}


class Fragments(RendererSVG):
    draw_markers = RendererBase.draw_markers
    draw_path_collection = RendererBase.draw_path_collection
    open_group = RendererBase.open_group
    close_group = RendererBase.close_group

    def __init__(self) -> None:
        self.output = StringIO()
        super().__init__(WIDTH, HEIGHT, self.output)
        self.take()  # the header, whose `*{…}` style rule would restyle all of JupyterLab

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
        self.writer.flush()
        self.output.write(
            f'<text {turn}x="{x + share * width:.1f}" y="{y:.1f}" text-anchor="{anchor}" '
            f'font-size="{prop.get_size():g}" font-weight="{prop.get_weight()}" '
            f'style="fill: {to_hex(gc.get_rgb())}; stroke: {PAPER}; stroke-width: 3; '
            f'paint-order: stroke">{escape(s, quote=False).replace("#", "&#35;")}</text>'
        )
