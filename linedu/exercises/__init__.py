"""The checks behind the lessons' exercises. Spoilers: the other files here hold the answers."""

from collections.abc import Callable
from typing import Any

from IPython.display import display

from linedu.exercises import classifying, fitting, separating
from linedu.exercises.exercise import Exercise

EXERCISES = {
    exercise.right.__name__: exercise
    for topic in (separating, fitting, classifying)
    for exercise in topic.EXERCISES
}


def check(function: Callable[..., Any], exercise: Exercise | None = None) -> None:
    """Try a student's function, and show the verdict. The course's exercises go by its name."""
    name = getattr(function, "__name__", None)
    if exercise is None and name not in EXERCISES:
        raise ValueError(f"no exercise is called {name!r}: keep the name that the lesson gave")
    display((exercise or EXERCISES[str(name)]).judge(function))
