"""One look for the whole course."""

from typing import NamedTuple

INK, MUTED, FAINT, PAPER = "#1f2933", "#6b7480", "#e4e7eb", "#ffffff"
# Mid tones, so that they read on a light page and on a dark one.
BLUE, ORANGE, GREEN, PURPLE, RED = "#2b7fd6", "#dd7a0b", "#12a07a", "#9561e2", "#e0386b"

CLASS_LOOKS = {+1: (BLUE, "^"), -1: (ORANGE, "o")}
RUN_COLORS = (PURPLE, GREEN, INK, RED)

# In JupyterLab the neutral colours follow the theme.
THEMED = {
    INK: f"var(--jp-content-font-color1,{INK})",
    MUTED: f"var(--jp-content-font-color2,{MUTED})",
    FAINT: f"var(--jp-layout-color2,{FAINT})",
    PAPER: f"var(--jp-layout-color0,{PAPER})",
}

WIDTH, HEIGHT, FONT_SIZE = 960, 384, 14  # of a whole scene, in points

TEXT_STYLE = {
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a column name is just a $
    "legend.fontsize": FONT_SIZE - 1,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.handlelength": 1.3,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 0.9,
    "legend.labelspacing": 0.25,
}


class Style(NamedTuple):
    color: str = INK
    width: float = 2  # of the outline
    dashed: bool = False
    alpha: float = 1
    filled: bool = False
    marker: str = ""
