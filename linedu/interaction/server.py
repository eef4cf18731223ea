"""Answers the viewer's one question: what is the picture for these settings, at this step?"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np
from PIL.Image import Image

from linedu.interaction.controls import NUMBER_SLIDER, Control
from linedu.interaction.editors import Editor, Gesture, Points
from linedu.interaction.failures import ExplainedError, explained
from linedu.interaction.host import DRAWING
from linedu.interaction.pyplot import Plots, called
from linedu.mathematics.time_limit import time_limit
from linedu.pictures.engine import render
from linedu.pictures.engine.scene import Scene
from linedu.pictures.hyperplanes import missing_class

PATIENCE = 20  # seconds, after which a function is taken to be stuck
SLOW = 0.5  # seconds: a slower picture is not prepared in advance, and is too large to keep
WAITING = "This explorer runs your function. Write it above and run its cell."


class PictureServer:
    """`last_step` is for a function that takes the step as an argument, as pyplot code does."""

    def __init__(
        self, function: Callable[..., Any], controls: Sequence[Control], last_step: int | None
    ) -> None:
        self.function, self.last_step = function, last_step
        self.controls = [control for control in controls if control.is_plain]
        self.python_controls = [control for control in controls if not control.is_plain]
        self.built = lru_cache(maxsize=16)(self._build)
        self.uses_pyplot = last_step is not None

    def picture(self, settings: Sequence[Any], step: int = 0) -> Scene | Plots:
        hashable = tuple(tuple(at) if isinstance(at, list) else at for at in settings)
        with DRAWING, np.errstate(all="ignore"):
            return self.built(hashable, None if self.last_step is None else step)

    def image(self, settings: Sequence[Any], step: int) -> Image | None:
        picture = self.picture(settings, step)
        with DRAWING, np.errstate(all="ignore"):
            if isinstance(picture, Plots):
                return picture.image()
            return render.image(picture, min(step, picture.steps or 0)) if picture.panels else None

    def answer(
        self, settings: list[Any], steps: list[int], whole: bool = True, gesture: Any = None
    ) -> dict[str, Any]:
        """The frames for these steps and, if `whole`, the still parts too."""
        with DRAWING, np.errstate(all="ignore"):
            try:
                settings = self._edited(settings, **gesture) if gesture else settings
                return {"settings": settings, **self._drawn(settings, steps, whole)}
            except NotImplementedError:
                return {"settings": settings, "scene": {"summary": WAITING, "waiting": True}}
            except (Exception, KeyboardInterrupt) as error:
                failure = {"summary": explained(error), "failed": True}
                return {"settings": settings, "scene": failure}

    def forget(self) -> None:
        self.built.cache_clear()

    def _drawn(self, settings: list[Any], steps: list[int], whole: bool) -> dict[str, Any]:
        started, frames = perf_counter(), {}
        scene = self.picture(settings) if self.last_step is None else None
        scene = scene if isinstance(scene, Scene) else Scene(steps=self.last_step)
        for step in (min(step, scene.steps or 0) for step in steps):
            frames[str(step)] = self._frame(self.picture(settings, step), step)
        if not whole:
            return {"frames": frames}
        still = {
            "panels": render.still_layers(scene),
            "steps": scene.steps and int(scene.steps),
            "summary": scene.summary,
            "slow": perf_counter() - started > SLOW,
        }
        self._add_points(still["panels"], settings)
        return {"frames": frames, "scene": still}

    def _add_points(self, panels: Any, settings: list[Any]) -> None:
        for control, panel in product(self._editors(Points), panels):
            if control.name in panel["handles"]:
                data = control.value_at(settings[self.controls.index(control)])
                span, size = (
                    np.ptp(np.reshape(panel[key], (2, 2)), axis=0) for key in ("limits", "box")
                )
                panel["points"] = control.widget.for_keyboard(data, span / size)

    def _frame(self, picture: Scene | Plots, step: int) -> dict[str, Any]:
        if isinstance(picture, Plots):
            return picture.frame
        return {"layers": render.moving_layers(picture, step), "caption": picture.caption(step)}

    def _build(self, settings: tuple[Any, ...], step: int | None) -> Scene | Plots:
        values = {c.name: c.value_at(at) for c, at in zip(self.controls, settings, strict=True)}
        values |= {control.name: control.widget.value for control in self.python_controls}
        values |= {} if step is None else {"step": min(step, self.last_step or 0)}
        started = perf_counter()
        try:
            with time_limit(PATIENCE):
                picture = called(partial(self.function, **values))
        except ValueError:
            for name, data in ((c.name, values[c.name]) for c in self._editors(Points)):
                if data.classes and not data.has_both_classes:
                    return missing_class(data, name)
            raise
        self._check(picture)
        if perf_counter() - started > SLOW or isinstance(picture, Plots):
            self.built.cache_clear()
        return picture

    def _check(self, picture: Scene | Plots) -> None:
        if isinstance(picture, Plots):
            self.uses_pyplot = True
            if not picture.figures and not picture.text:
                raise ExplainedError(
                    "The function must return a Scene, or draw or print something."
                )
            return
        if self.last_step is not None:
            raise ExplainedError("A Scene makes its own step slider: use Scene(…, steps=n).")
        movable = {control.name for control in self._editors(Editor | NUMBER_SLIDER)}
        for name in {name for panel in picture.panels for name in panel.handles} - movable:
            raise ExplainedError(
                f"A panel moves {name!r}, which is not a slider, Points or Sketch."
            )

    def _editors(self, kind: Any) -> list[Control]:
        return [control for control in self.controls if isinstance(control.widget, kind)]

    def _edited(
        self,
        settings: list[Any],
        control: int,
        start: int,
        path: list,
        menus: list,
        scale: list,
        released: bool,
        adds: bool = True,
        **_: Any,
    ) -> list[Any]:
        """The settings after a gesture, which began when its control had the token `start`."""
        editor = self.controls[control].widget
        chosen = {
            menu.name: menu.value_at(at) for menu, at in zip(editor.menus, menus, strict=True)
        }
        before = editor.look_up(start)
        gesture = Gesture(np.reshape(path, (-1, 2)), np.array(scale), released, chosen, adds)
        after = editor.edited(before, gesture)
        token = start if after is before else editor.keep(after)
        return [*settings[:control], token, *settings[control + 1 :]]
