"""Many runs, started by a button."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np

from linedu.interaction.controls import Control
from linedu.interaction.failures import explained
from linedu.interaction.held import Held


class Experiment(Held):
    """A control whose value is an array: a row from `trial(i, **settings)` for each i.

    It opens with a tenth of the trials. The button runs them all, with the chosen settings.
    """

    def __init__(self, trial: Callable[..., Any], trials: int, **settings: Any) -> None:
        self.trial, self.trials = trial, trials
        self.menus = {name: Control(name, given).widget for name, given in settings.items()}
        self.button = widgets.Button(description=f"run {trials} times", button_style="primary")
        self.progress = widgets.IntProgress(max=trials)
        self.problem = widgets.Label()
        self.button.on_click(self._run)
        parts = *self.menus.values(), self.button, self.progress, self.problem
        super().__init__(self._results(max(1, trials // 10)), parts)

    def _results(self, trials: int) -> np.ndarray:
        settings, rows = {name: menu.value for name, menu in self.menus.items()}, []
        for i in range(trials):
            rows.append(self.trial(i, **settings))
            if i % max(1, self.trials // 25) == 0 or i == trials - 1:
                self.progress.value = i + 1
        return np.array(rows)

    def _run(self, button: widgets.Button) -> None:
        button.disabled, self.problem.value = True, ""
        try:
            self.value = self._results(self.trials)
        except (Exception, KeyboardInterrupt) as error:
            self.problem.value = explained(error)
        button.disabled = False
