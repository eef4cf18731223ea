"""Running a cell frees the widgets that it made last time, and refreshes every other explorer."""

from collections.abc import Iterator
from typing import Any

from IPython import get_ipython
from ipywidgets import Widget

_claims: dict[str | None, list[Widget]] = {}  # by cell
_earlier: list[Widget] = []  # what the running cell claimed last time
_running: str | None = None


def belongs_to_this_cell(widget: Widget) -> None:
    _claims.setdefault(_running, []).extend(parts_of(widget))


def parts_of(widget: Widget) -> Iterator[Widget]:
    """A widget and all that is in it: closing a box alone would leave its contents alive."""
    yield widget
    looks = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in filter(None, [*getattr(widget, "children", ()), *looks]):
        yield from parts_of(part)


def _before_cell(info: Any) -> None:
    global _running
    _running = info.cell_id
    if _running:
        _earlier.extend(_claims.pop(_running, []))


def _after_cell(result: Any) -> None:
    claimed = {widget for widgets in _claims.values() for widget in widgets}
    for widget in set(_earlier) - claimed:
        widget.close()
    _earlier.clear()
    for widget in claimed - set(_claims.get(_running, [])):
        if hasattr(widget, "refresh") and widget.comm is not None:  # the user may have closed it
            widget.refresh()


if shell := get_ipython():
    _running = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    shell.events.register("pre_run_cell", _before_cell)
    shell.events.register("post_run_cell", _after_cell)
