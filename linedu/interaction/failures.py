"""Keep a student's code from hanging the kernel, and say in a sentence what went wrong in it."""

import ctypes
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    # Signals reach only the main thread, and some JupyterLab versions run widgets on another.
    target = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(TimeoutError)
    alarm = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, target)
    alarm.start()
    try:
        yield
    finally:
        alarm.cancel()


def explained(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted. Move a control to go on."
    # Notebook cells have no file on disk, which tells the student's lines from the package's.
    own = [at for at in traceback.extract_tb(error.__traceback__) if not Path(at.filename).exists()]
    place = f" (in {own[-1].name}: {own[-1].line})" if own and own[-1].line else ""
    if isinstance(error, TimeoutError):
        return f"This ran too long and was stopped. Is there a loop that never ends?{place}"
    return f"{type(error).__name__}: {error!s:.300}{place}"
