"""The helper package behind the linedu lessons. `api.py` lists its names.

They are imported on first use. NumPy, SciPy and matplotlib take a second to load, and neither
the `linedu` command nor a Jupyter server that uses `command/websocket.py` should pay for that.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # for editors and mypy
    from linedu.api import *  # noqa: F403
else:

    def __dir__() -> list[str]:
        return [name for name in dir(import_module("linedu.api")) if not name.startswith("_")]

    def __getattr__(name: str) -> object:
        return __dir__() if name == "__all__" else getattr(import_module("linedu.api"), name)
