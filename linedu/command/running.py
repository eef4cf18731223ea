"""Run a notebook's code in a process of its own, whatever the code does, and judge its answers."""

import multiprocessing
import os
import runpy
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

try:
    from unittest.mock import Mock

    import matplotlib
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    import linedu.api  # all of it, so that each forked process finds it loaded
    from linedu.exercises import EXERCISES
    from linedu.exercises.exercise import Exercise, Verdict
    from linedu.mathematics.time_limit import time_limit
except KeyboardInterrupt:  # Ctrl+C also reaches new processes, which spend seconds here
    sys.exit(130)

GRACE = 5  # seconds beyond the time limit, after which the process is killed
# Importing takes longer than running a lesson, so do it once where forking is safe.
PROCESSES: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
PROCESSES.set_forkserver_preload([__name__])


class Job(NamedTuple):
    sources: dict[str, str]  # by a label such as "cell 3"
    names: list[str]  # of the exercises
    homework: Path | None
    folder: Path
    seconds: int


class Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen, but `%matplotlib inline` must not stop its cell."""


def exercises_in(file: Path) -> dict[str, Exercise]:
    """The exercises that a Python file defines, alone or in lists."""
    values = runpy.run_path(str(file.resolve())).values()
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return {item.right.__name__: item for item in items if isinstance(item, Exercise)}


def run(job: Job) -> tuple[list[Verdict], list[str]]:
    """The verdicts and the cells' errors. A step that hangs or dies is left out of a new run."""
    stopped: dict[str, str] = {}
    while threading.main_thread().is_alive():  # after Ctrl+C, do not start again
        receiver, sender = PROCESSES.Pipe(duplex=False)
        process = PROCESSES.Process(target=_work, args=(job, stopped, sender), daemon=True)
        process.start()
        sender.close()
        step, cause = None, "Python crashed"
        with receiver, suppress(EOFError):
            step = receiver.recv()
            while isinstance(step, str) and receiver.poll(job.seconds + GRACE):
                step = receiver.recv()
            cause = f"still running after {job.seconds} s"
        process.kill()
        process.join()
        if isinstance(step, tuple):
            return step
        if step is None or step in stopped:
            break
        stopped[step] = cause
    raise ValueError("Python stopped before it could run the notebook")


def _work(job: Job, stopped: dict[str, str], pipe: Connection) -> None:
    """Send the name of each step before taking it, and at last the result."""
    exercises = exercises_in(job.homework) if job.homework else dict(EXERCISES)
    definitions: dict[str, list[Any]] = {name: [] for name in job.names}

    def note_exercise(function: Any, exercise: Exercise | None = None) -> None:
        if not job.homework and (exercise := exercise or exercises.get(function.__name__)):
            name = function.__name__
            attempts = [f for f in definitions.get(name, []) if f is not exercise.right]
            exercises[name], definitions[name] = exercise, [*attempts, function]

    linedu.check, linedu.explore = note_exercise, Mock()  # nothing is judged twice, or drawn
    shell, errors, verdicts = _silent_shell(job.folder), [], []
    for label, source in job.sources.items():
        pipe.send(label)
        if error := stopped.get(label) or _run_cell(shell, source, job.seconds):
            errors.append(f"{label}: {error}")
        for name, earlier in definitions.items():
            if callable(value := shell.user_ns.get(name)) and [value] != earlier[-1:]:
                earlier.append(value)
    for name, functions in definitions.items():
        pipe.send(name)
        if name in stopped:
            verdicts.append(Verdict(name, "failed", stopped[name]))
        else:
            verdicts.append(_judge(name, exercises.get(name), functions))
    pipe.send((verdicts, errors))


def _silent_shell(folder: Path) -> InteractiveShell:
    os.chdir(folder)
    sys.path.insert(0, "")
    matplotlib.use("agg")
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.push({"exit": sys.exit, "quit": sys.exit})
    return shell


def _run_cell(shell: InteractiveShell, source: str, seconds: int) -> str:
    try:
        with time_limit(seconds):
            shell.run_cell(source).raise_error()
    except TimeoutError:
        return f"still running after {seconds} s"
    except BaseException as error:
        return f"{type(error).__name__}: {error}"
    return ""


def _judge(name: str, exercise: Exercise | None, definitions: list[Any]) -> Verdict:
    """The last attempt counts, so a stub that was left below the answer does no harm."""
    if not definitions:
        return Verdict(name, "failed", f"the notebook defines no function called {name}")
    if not exercise:
        return Verdict(name, "failed", "its right answer is unknown: is --exercises missing?")
    for function in reversed(definitions):
        if (verdict := exercise.judge(function)).status != "not attempted":
            break
    if verdict.status == "passed" and _calls_the_answer(function, exercise):
        return Verdict(name, "failed", "It uses the reference answer. Write your own.")
    return verdict


def _calls_the_answer(function: Any, exercise: Exercise) -> bool:
    """Watch the code that runs, which finds the reference answer under any name or wrapper."""
    called = set()
    sys.settrace(lambda frame, *_: called.add((frame.f_code.co_filename, frame.f_code)))
    for case in exercise.all_cases:
        exercise.run(function, case)
    sys.settrace(None)
    answer = getattr(exercise.right, "__code__", None)
    return answer is not None and (answer.co_filename, answer) in called
