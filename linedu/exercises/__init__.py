"""The checks behind the lessons' exercises. Spoilers: the other files here hold the answers."""

from collections.abc import Callable
from typing import Any

from IPython.display import display

from linedu.exercises import classifying, fitting, loops, multiclass, regularising, separating
from linedu.exercises.exercise import Exercise
from linedu.exercises.guard import guard

EXERCISES: dict[str, Exercise] = {
    exercise.right.__name__: exercise
    for topic in (separating, fitting, classifying, loops, regularising, multiclass)
    for exercise in topic.EXERCISES
}


def check(function: Callable[..., Any], exercise: Exercise | None = None) -> None:
    """Try a student's function, and show the verdict. The course's exercises go by its name."""
    display((exercise or _exercise_for(function)).judge(function))


def guarded(function: Callable[..., Any], exercise: Exercise | None = None) -> Callable[..., Any]:
    """A student's function, made safe for an explorer to call.

    It is given copies of the arguments, and its result comes back as floats, right or wrong.
    A result that cannot be drawn raises ExplainedError with the check's feedback.
    """
    return guard(function, exercise or _exercise_for(function))


def _exercise_for(function: Callable[..., Any]) -> Exercise:
    name = getattr(function, "__name__", "")
    if name not in EXERCISES:
        raise ValueError(f"no exercise is called {name!r}: keep the name that the lesson gave")
    return EXERCISES[name]
