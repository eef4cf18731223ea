"""`explore`: a function that draws a picture, with a control for each of its arguments."""

import inspect
import sys
import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from io import BytesIO
from numbers import Integral
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython import get_ipython
from ipywidgets.widgets.interaction import show_inline_matplotlib_plots
from PIL import Image, ImageOps

from linedu.interaction.connection import Connection, abridged
from linedu.interaction.controls import Control, followed, mark_of, widget_for
from linedu.interaction.host import Display, browser_code
from linedu.interaction.pyplot import NO_GLYPH
from linedu.interaction.server import PictureServer
from linedu.pictures.races import spread

SCRIPT = browser_code(
    *("pointing.js", "stage.js", "toolbar.js", "host.js"),
    *("widgets.js", "cache.js", "preparer.js", "viewer.js"),
)
STYLE = browser_code("viewer.css")
LAST = 10**9  # as a step: wherever the run ends
MOST_GIF_FRAMES = 200


class Viewer(anywidget.AnyWidget):
    _esm, _css = browser_code("loader.js"), STYLE
    script = traitlets.Unicode(SCRIPT).tag(sync=True)
    wiring = traitlets.Dict().tag(sync=True)  # the controls' models, the presets, the first answer
    version = traitlets.Int(0).tag(sync=True)  # rises when pictures already sent may be out of date


class Explorer(Display):
    def __init__(self, server: PictureServer, step: Any, presets: Mapping[str, Any]) -> None:
        """`step` is the step shown first, or the slider of a function that takes the step."""
        self.server, opening = server, getattr(step, "value", step)
        given = *server.controls, *server.python_controls
        self.controls = {control.name: control.widget for control in given}
        self.presets = [self._preset(name, **values) for name, values in presets.items()]
        if any(at is not None for at in self._preset("")["settings"]):
            self.presets.append(self._preset("↺ start over", opening))
        first = server.answer(self.settings, [opening])
        last = first["scene"].get("steps") or 0
        given_slider = isinstance(step, widgets.IntSlider)
        self.step = step if given_slider else followed(widgets.IntSlider(min(step, last), 0, last))
        self.step.description = self.step.description or "step"
        self.viewer = Viewer(
            wiring={
                "controls": [control.wiring() for control in server.controls],
                "slider": f"anywidget:{self.step.add_class('linedu-step').model_id}",
                "mark": mark_of(self.step),
                "step": opening,
                "presets": self.presets,
                "first": abridged(first, []),
            }
        )
        self.connection = Connection(server)
        self.viewer.on_msg(self.connection.receive)
        for control in given:  # what the browser cannot tell from the settings
            control.widget.observe(self.refresh, "options" if control.is_plain else "value")
        shown = [widget for widget in self.controls.values() if isinstance(widget, widgets.Widget)]
        super().__init__(self.viewer, [self.viewer, self.step, *shown], "linedu")

    @property
    def settings(self) -> list[Any]:
        return [control.setting for control in self.server.controls]

    @property
    def scene(self) -> Any:
        """The picture for the controls as they stand."""
        return self.server.picture(self.settings, self.step.value)

    def refresh(self, change: Any = None) -> None:
        """Draw afresh: the function may use something that has just been redefined."""
        self.connection.reset()
        self.server.forget()
        self.viewer.version += 1

    def close(self) -> None:
        for control in getattr(self, "controls", {}).values():
            for name in "options", "value":
                with suppress(ValueError, KeyError):
                    control.unobserve(self.refresh, name)
        if hasattr(self, "connection"):
            self.connection.reset()
        super().close()
        # IPython's `Out` keeps every result for ever, so leave it an empty box.
        self.children = ()
        for name in "server", "connection", "controls", "presets", "step", "viewer", "_view":
            self.__dict__.pop(name, None)

    def save_gif(self, path: str | Path, over: str = "step", fps: float = 8) -> None:
        """Save an animation of the run, or of one control going through its positions."""
        settings, names = self.settings, [control.name for control in self.server.controls]
        if over == "step":
            last = self.server.answer(settings, [])["scene"].get("steps") or 0
            moments = [(settings, step) for step in range(self.step.min, last + 1)]
        else:
            place = names.index(over) if over in names else None
            positions = [] if place is None else self.server.controls[place].positions
            before, after = settings[:place], settings[(place or 0) + 1 :]
            moments = [([*before, at, *after], self.step.value) for at in positions]
        if len(moments) < 2:
            raise ValueError(f"{over!r} has nothing to animate. Pass over= with one of {names}.")
        chosen, images = spread(len(moments) - 1, MOST_GIF_FRAMES), []
        for done, index in enumerate(chosen, start=1):
            images.append(self.server.image(*moments[index]) or Image.new("RGB", (1, 1), "white"))
            print(f"Drawn {done} of {len(chosen)}", end="\n" if done == len(chosen) else "\r")
        size = max(image.width for image in images), max(image.height for image in images)
        first, *rest = (ImageOps.pad(image, size, color="white") for image in images)
        first.save(path, "gif", save_all=True, append_images=rest, duration=1000 / fps, loop=0)

    def snapshot(self) -> dict[str, Any]:
        """A picture, and the result in words."""
        answer, step = self.viewer.wiring["first"], self.step.value
        if self.viewer.version or answer["settings"] != self.settings:
            answer = self.server.answer(self.settings, [step])
        captions = [frame["caption"] for frame in answer.get("frames", {}).values()]
        bundle = {"text/plain": answer["scene"]["summary"] or "".join(captions) or "A picture."}
        # matplotlib warns of letters that its font lacks. No picture is better than boxes.
        with suppress(UserWarning), warnings.catch_warnings():
            warnings.filterwarnings("error", NO_GLYPH)
            if captions and (image := self.server.image(self.settings, step)):
                image.quantize(256, Image.Quantize.MAXCOVERAGE).save(file := BytesIO(), "png")
                # IPython keeps every output too. A cell that is run again can share the last one's.
                bundle["image/png"] = sys.intern(b64encode(file.getvalue()).decode())
        return bundle

    def _preset(self, name: str, /, step: int = LAST, **values: Any) -> dict[str, Any]:
        """A setting of None leaves its control alone."""
        if unknown := values.keys() - {control.name for control in self.server.controls}:
            raise ValueError(f"the preset {name!r} sets {unknown.pop()!r}, which is not a control")

        def setting(control: Control) -> Any:
            if control.name in values:
                return control.setting_for(values[control.name])
            return None if getattr(control.widget, "kept_by_presets", False) else control.setting

        return {"name": name, "settings": list(map(setting, self.server.controls)), "step": step}


def explore(
    function: Callable[..., Any] | None = None,
    /,
    *,
    step: Any = None,
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    **controls: Any,
) -> Any:
    """An explorer of `function`, which returns a Scene or draws with matplotlib.

    Controls are given as for `ipywidgets.interact`. `step` is the step shown first or, if the
    function takes a `step`, its control. `presets` is {"name": {"control": value, "step": 3}}.
    """
    if function is None:
        return partial(_decorated, step=step, presets=presets, **controls)
    show_inline_matplotlib_plots()  # or the function would draw on a figure that is already open
    signature = inspect.signature(function)
    parameters, empty = signature.parameters, inspect.Parameter.empty
    if step is not None and ("step" in parameters or not isinstance(step, Integral)):
        controls, step = {"step": step, **controls}, None
    defaults = {name: parameter.default for name, parameter in parameters.items()}
    for name, parameter in parameters.items():
        if parameter.default is empty and parameter.annotation in (int, float, bool, str):
            controls.setdefault(name, parameter.annotation)
    try:
        signature.bind(**controls)
    except TypeError as error:
        raise ValueError(f"the controls do not match the function's arguments: {error}") from None
    made = {name: widget_for(name, at, defaults.get(name, empty)) for name, at in controls.items()}
    server = _server(function, made)
    # As in `interact`, the default values of pyplot code make controls. Those of a Scene do not.
    others = {name: at for name, at in defaults.items() if name not in made and at is not empty}
    if others and not _makes_a_scene(server):
        for name, default in others.items():
            with suppress(ValueError):
                made[name] = widget_for(name, default, default)
        server = _server(function, made)
    opening = LAST if step is None else step
    explorer = Explorer(
        server, opening if server.last_step is None else made["step"], presets or {}
    )
    if server.uses_pyplot and get_ipython():
        explorer.show_now()
    return explorer


def _server(function: Callable[..., Any], made: dict[str, Any]) -> PictureServer:
    """A slider called `step` that counts in ones becomes the step slider, with its play button."""
    step = made.get("step")
    plays = isinstance(step, widgets.IntSlider) and step.step == 1 and step.min >= 0
    controls = [Control(name, made[name]) for name in made if not (plays and name == "step")]
    return PictureServer(function, controls, made["step"].max if plays else None)


def _makes_a_scene(server: PictureServer) -> bool:
    scene = server.answer([control.setting for control in server.controls], [])["scene"]
    return not server.uses_pyplot and not scene.get("failed")


def _decorated(function: Callable[..., Any], /, **arguments: Any) -> Callable[..., Any]:
    explore(function, **arguments).show_now()
    return function
