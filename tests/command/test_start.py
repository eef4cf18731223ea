"""start.py in a folder of its own, with real environments but a stand-in for pip."""

import importlib.util
import shutil
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest


@pytest.fixture
def start(tmp_path, monkeypatch):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(Path(__file__).parents[2] / name, tmp_path)
    spec = importlib.util.spec_from_file_location("start", tmp_path / "start.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.subprocess, module.hand_over = Mock(**{"call.return_value": 0}), Mock()
    monkeypatch.chdir(tmp_path)
    return module


def installed(start):
    return [call.args[0][-1] for call in start.subprocess.call.mock_calls if "pip" in call.args[0]]


def test_it_opens_the_course_or_runs_pytest(start):
    start.main()
    start.hand_over.assert_called_with("linedu", "open", str(start.ROOT / "my-lessons"))
    start.main("test", "-k", "a or b")
    start.hand_over.assert_called_with("pytest", "-k", "a or b")


def test_it_installs_only_when_something_changed(start):
    for arguments in [[], [], ["test"], [], ["test"]]:
        start.main(*arguments)
    assert installed(start) == [".", ".[test]"]
    (start.ROOT / "pyproject.toml").write_text("changed")
    start.main()
    start.main("test")
    assert installed(start) == [".", ".[test]"] * 2


@pytest.mark.parametrize("mishap", [KeyboardInterrupt, 1])
def test_a_broken_first_installation_is_started_afresh(start, mishap):
    start.subprocess.call.side_effect = [0, mishap, 0, 0]
    with pytest.raises(SystemExit, match="try again"):
        start.main()
    (start.VENV / "half a package").touch()
    start.main()
    assert not (start.VENV / "half a package").exists()


def test_a_failed_later_installation_leaves_the_course_working(start):
    start.subprocess.call.side_effect = [0, 0, 0, 1]
    start.main()
    with pytest.raises(SystemExit):
        start.main("test")
    start.main()
    assert start.hand_over.call_count == 2


def test_an_old_python_is_refused(start):
    start.sys = Mock(version_info=(3, 9, 6), version="3.9.6 (default)", exit=sys.exit)
    with pytest.raises(SystemExit, match="3.11 or newer, and this is 3.9.6"):
        start.main()


@pytest.mark.parametrize("module", ["venv", "ensurepip"])
def test_a_python_without_venv_is_told_what_to_install(start, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SystemExit, match="python3-venv"):
        start.main()
