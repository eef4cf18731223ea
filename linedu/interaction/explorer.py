"""`explore`: a function that returns a Scene, with a control for each of its arguments."""

import inspect
import sys
import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets

from linedu.interaction.cells import parts_of
from linedu.interaction.controls import Control
from linedu.interaction.display import Display, browser_code
from linedu.interaction.projector import DRAWING, Projector
from linedu.pictures import render
from linedu.pictures.scene import Scene

SCRIPT = browser_code("stage.js", "toolbar.js", "widgets.js", "archive.js", "viewer.js")
STYLE = browser_code("viewer.css")
LAST = 10**9  # as a step: wherever the run ends


class Viewer(anywidget.AnyWidget):
    _esm, _css = browser_code("loader.js"), STYLE
    script = traitlets.Unicode(SCRIPT).tag(sync=True)
    wiring = traitlets.Dict().tag(sync=True)  # the controls' models, the presets, the first answer
    edition = traitlets.Int(0).tag(sync=True)  # rises when pictures already sent may be out of date
    parts = traitlets.List[str]().tag(sync=True)  # every model of the explorer


class Explorer(Display):
    def __init__(
        self,
        function: Callable[..., Scene],
        controls: list[Control],
        step: int,
        presets: Mapping[str, Mapping[str, Any]],
    ) -> None:
        self.projector = Projector(function, controls)
        self.controls = {control.name: control.widget for control in controls}
        self.presets = [self._preset(name, **values) for name, values in presets.items()]
        if not all(control.spared for control in controls):
            self.presets.append(self._preset("↺ start over", step))
        first = self.projector.answer(self.settings, [step])
        steps = first["scene"].get("steps") or 0
        self.step = widgets.IntSlider(min(step, steps), 0, steps, description="step")
        self.step.add_class("linedu-step")
        self.viewer = Viewer(
            wiring={
                "controls": [(control.widget.model_id, control.trait) for control in controls],
                "slider": self.step.model_id,
                "step": step,
                "presets": self.presets,
                "first": first,
            }
        )
        self.viewer.on_msg(self._reply)
        super().__init__([self.viewer, self.step, *self.controls.values()], "linedu")
        self.viewer.parts = [part.model_id for part in parts_of(self)]

    @property
    def settings(self) -> list[Any]:
        return [control.setting for control in self.projector.controls]

    @property
    def scene(self) -> Scene:
        """The scene for the controls as they stand."""
        return self.projector.scene(self.settings)

    def refresh(self) -> None:
        """Draw afresh: the function may use something that has just been redefined."""
        self.projector.built.cache_clear()
        self.viewer.edition += 1

    def close(self) -> None:
        super().close()
        # IPython's `Out` keeps every result for ever, so leave it an empty box.
        self.children = ()
        for name in "projector", "controls", "presets", "step", "viewer":
            self.__dict__.pop(name, None)

    def _preset(self, name: str, /, step: int = LAST, **values: Any) -> dict[str, Any]:
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"the preset {name!r} sets {unknown.pop()!r}, which is not a control")
        settings = [
            control.setting_for(values[control.name]) if control.name in values else control.setting
            for control in self.projector.controls
        ]
        spared = [c.spared and c.name not in values for c in self.projector.controls]
        return {"name": name, "settings": settings, "spared": spared, "step": step}

    def _reply(self, viewer: Viewer, request: dict[str, Any], buffers: Any) -> None:
        envelope = {"id": request.pop("id"), "edition": viewer.edition}
        viewer.send(envelope | self.projector.answer(**request))

    def snapshot(self) -> dict[str, Any]:
        """A picture, and the result in words."""
        answer = self.viewer.wiring["first"]
        if self.viewer.edition or answer["settings"] != self.settings:
            answer = self.projector.answer(self.settings, [])
        scene = answer["scene"]
        bundle = {"text/plain": scene["summary"]}
        if scene.get("panels"):
            # matplotlib warns of letters that its font lacks. No picture is better than boxes.
            with (
                DRAWING,
                np.errstate(all="ignore"),
                suppress(UserWarning),
                warnings.catch_warnings(action="error", category=UserWarning),
            ):
                picture = render.png(self.scene, min(self.step.value, scene["steps"] or 0))
                # IPython keeps every output too. A cell that is run again can share the last one's.
                bundle["image/png"] = sys.intern(b64encode(picture).decode())
        return bundle


def explore(
    function: Callable[..., Scene],
    /,
    *,
    step: int = LAST,
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    **controls: Any,
) -> Explorer:
    """An explorer of `function`, which takes the controls' values and returns a Scene.

    Controls are given as for `ipywidgets.interact`. `step` is the step shown first. `presets`
    names moments worth returning to: {"name": {"control": value, "step": 3}}.
    """
    parameters = inspect.signature(function).parameters
    try:
        inspect.signature(function).bind(**controls)
    except TypeError as error:
        raise ValueError(f"the controls do not match the function's arguments: {error}") from None
    made = [
        Control(name, given, getattr(parameters.get(name), "default", inspect.Parameter.empty))
        for name, given in controls.items()
    ]
    return Explorer(function, made, step, presets or {})
