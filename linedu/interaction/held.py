"""A control whose value is any Python object. The browser knows it only by a token."""

from itertools import count
from typing import Any, NamedTuple

import ipywidgets as widgets
from traitlets import Int

from linedu.interaction import cells
from linedu.mathematics.inputs import Array


class Pointer(NamedTuple):
    kind: str  # "down", "move" or "up"
    at: Array  # in data coordinates
    scale: Array  # data units per point of the picture


class Held(widgets.HBox):
    token = Int(0).tag(sync=True)
    spared = False  # by presets that do not name it

    def __init__(self, value: Any, children: tuple[widgets.Widget, ...] = ()) -> None:
        super().__init__(children)
        self.add_class("linedu-held")
        cells.belongs_to_this_cell(self)
        self._tokens = count(1)
        self._pinned, self._recent = {0: value}, dict[int, Any]()

    @property
    def value(self) -> Any:
        return self.look_up(self.token)

    @value.setter
    def value(self, value: Any) -> None:
        self.token = self.keep(value)

    def keep(self, value: Any, pin: bool = False) -> int:
        token = next(self._tokens)
        (self._pinned if pin else self._recent)[token] = value
        self._recent = dict(list(self._recent.items())[-4:])
        return token

    def look_up(self, token: int) -> Any:
        """A token that has been forgotten stands for the newest value."""
        known = self._pinned | self._recent
        return known.get(token, known[max(known)])

    def touched(self, value: Any, pointer: Pointer) -> Any:
        """What the pointer turns `value` into."""
        return value
