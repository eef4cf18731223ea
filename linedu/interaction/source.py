"""Show the code that really runs, so that a lesson's listing cannot drift from it."""

import inspect
from textwrap import dedent
from typing import Any

from IPython.display import Markdown


def source(*things: Any) -> Markdown:
    """The source of these functions, or of the class of a loss."""
    defined = [thing if inspect.isroutine(thing) else type(thing) for thing in things]
    code = "\n\n".join(dedent(inspect.getsource(thing)) for thing in defined)
    return Markdown(f"```python\n{code}```")
