"""A box of widgets that leaves something readable behind in a saved notebook."""

from pathlib import Path
from typing import Any

import ipywidgets as widgets

from linedu.interaction import cells


class Display(widgets.Box):
    def __init__(self, children: list[widgets.Widget], css_class: str) -> None:
        super().__init__(children)
        self.add_class(css_class)
        cells.belongs_to_this_cell(self)

    def snapshot(self) -> dict[str, Any]:
        """What to show where widgets cannot run, by MIME type."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {"application/vnd.jupyter.widget-view+json": view, **self.snapshot()}


def browser_code(*names: str) -> str:
    """These files of the `browser` folder, joined: anywidget takes a single module."""
    folder = Path(__file__).with_name("browser")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
