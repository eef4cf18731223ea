"""The package's names load on first use, so a command or a server can start without them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import linedu


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_the_servers_connection_class_loads_no_numerical_library():
    code = (
        "import sys, traitlets\n"
        "traitlets.import_item('linedu.command.websocket.PromptConnection')\n"
        "print({'numpy', 'scipy', 'matplotlib'} & {*sys.modules})"
    )
    assert python("-c", code).stdout == "set()\n"


def test_a_plain_import_reaches_names_and_subpackages():
    code = "import linedu; linedu.pictures.line, linedu.data.bundled.PENGUINS_FILE, linedu.load"
    assert python("-c", code).returncode == 0


def test_the_names_can_be_listed_and_imported_with_a_star():
    exec("from linedu import *", variables := {})
    assert {"explore", "perceptron", "Trace", "check"} <= variables.keys() & set(dir(linedu))
    assert not hasattr(linedu, "no_such_name")


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "linedu", "--no-launch"],
        ["-m", "linedu", "update"],
        ["-m", "linedu", "check", "work.ipynb"],
        ["-m", "linedu", "export", "site"],
        ["-c", "import linedu.command.running"],  # as each process that `check` starts does
    ],
    ids=" ".join,
)
def test_ctrl_c_during_the_slow_imports_is_quiet(tmp_path, arguments):
    for library in "numpy", "matplotlib", "nbformat":
        (tmp_path / f"{library}.py").write_text("raise KeyboardInterrupt")
    path = os.pathsep.join([str(tmp_path), str(Path(linedu.__file__).parents[1])])
    done = python(*arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path})
    assert (done.returncode, done.stderr) == (130, "")
