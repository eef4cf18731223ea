"""Stop a student's endless loop, so that it cannot hang the kernel."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from time import monotonic

NO_THREAD = 0


@contextmanager
def time_limit(seconds: float) -> Iterator[Callable[[], None]]:
    """Raise TimeoutError after this long. Calling the function that it gives restarts the clock."""
    # Signals reach only the main thread, and some JupyterLab versions run widgets on another.
    thread = ctypes.c_ulong(threading.get_ident())
    ring = partial(ctypes.pythonapi.PyThreadState_SetAsyncExc, thread)
    finished, started = threading.Event(), inf

    class Alarm(BaseException):
        """Not an Exception, so that a student's `except Exception` does not catch it."""

    class RepeatingAlarm(Alarm):
        """Rings once more when a bare `except:` discards it, which is just outside the `try`."""

        # Not a Python function: the second alarm would land inside that, and be ignored.
        __del__ = staticmethod(partial(ring, ctypes.py_object(Alarm)))

    def restart() -> None:
        nonlocal started
        started = monotonic()

    def watch() -> None:
        while not finished.wait(0.05):
            if monotonic() - started > seconds:
                ring(ctypes.py_object(RepeatingAlarm))

    with suppress(RuntimeError):  # where no thread can be started, there is no limit
        threading.Thread(target=watch, daemon=True).start()
    try:
        try:
            restart()
            yield restart
        finally:
            thread.value = NO_THREAD  # an alarm that is discarded later rings nowhere
            finished.set()
    except Alarm as alarm:
        finished.set()  # it may have rung just before the line above
        raise TimeoutError().with_traceback(alarm.__traceback__) from None
