import json
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from lab import free_port

from linedu.command.course import has_tag, lessons
from linedu.command.main import main

PERCEPTRON = "02_perceptron.ipynb"


def copy(folder, *options):
    return main(["open", str(folder), "--no-launch", *options])


def as_copied(lesson):
    return nbformat.reads(lesson.read_text("utf-8").replace("../docs/glossary", "glossary"), 4)


def test_every_lesson_is_copied_with_the_glossary(tmp_path):
    assert copy(folder := tmp_path / "new/folder") == 0
    assert {path.name for path in folder.iterdir()} == {"glossary.md", *(p.name for p in lessons())}
    for lesson in lessons():
        assert nbformat.read(folder / lesson.name, 4) == as_copied(lesson)


@pytest.mark.parametrize("inside", ["my-lessons", "my-lessons/data", "hand-out"])
def test_inside_a_folder_of_copies_no_second_one_is_made(tmp_path, monkeypatch, inside):
    copy(tmp_path / inside.split("/")[0])
    (tmp_path / inside).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / inside)
    before = set(tmp_path.rglob("*"))
    assert main(["--no-launch"]) == main(["update"]) == 0
    assert set(tmp_path.rglob("*")) == before


def test_work_is_kept_and_a_fresh_copy_is_explained(tmp_path, capsys):
    (tmp_path / PERCEPTRON).write_text("mine")
    assert copy(tmp_path) == 0
    assert (tmp_path / PERCEPTRON).read_text() == "mine"
    assert "1 kept.\nFor a fresh copy" in capsys.readouterr().out


@pytest.mark.skipif(os.name == "nt", reason="links need special rights on Windows")
def test_a_dangling_link_is_not_followed(tmp_path):
    (tmp_path / PERCEPTRON).symlink_to(tmp_path / "elsewhere")
    assert copy(tmp_path) == 0
    assert not (tmp_path / "elsewhere").exists()


def test_a_full_disk_leaves_no_half_file(tmp_path):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "linedu", "open", tmp_path, "--no-launch"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert f"cannot write to {tmp_path}" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "cause"), [("file", "is a file"), ("file/in", "cannot write")])
def test_a_folder_that_cannot_be_made(tmp_path, capsys, name, cause):
    (tmp_path / "file").touch()
    assert copy(tmp_path / name) == 2
    assert cause in capsys.readouterr().err


def test_a_hand_out_lacks_the_solutions_and_nothing_else(tmp_path, capsys):
    copy(tmp_path, "--no-solutions")
    for lesson in lessons():
        rest = [cell for cell in as_copied(lesson).cells if not has_tag(cell, "solution")]
        assert nbformat.read(tmp_path / lesson.name, 4).cells == rest
        assert "<summary>Solution" not in (tmp_path / lesson.name).read_text("utf-8")
    assert "Warning" not in capsys.readouterr().out


def test_a_hand_out_names_the_kept_files_that_hold_solutions(tmp_path, capsys):
    copy(tmp_path)
    (tmp_path / PERCEPTRON).rename(tmp_path / "old.ipynb")
    (tmp_path / "damaged.ipynb").write_text("{")
    copy(tmp_path, "--no-solutions")
    said = capsys.readouterr().out
    assert "07_gradient_descent.ipynb was kept, and still holds solutions" in said
    assert "old.ipynb was kept, and still holds solutions" in said
    assert "damaged.ipynb was kept, and may hold" in said
    assert PERCEPTRON not in said


def test_export_is_called_and_its_errors_are_shown(monkeypatch, capsys):
    def export(folder, paths, solutions):
        raise ValueError(repr(folder))

    monkeypatch.setitem(sys.modules, "linedu.command.export", SimpleNamespace(export=export))
    assert main(["export", "site"]) == 2
    assert capsys.readouterr().err == f"linedu: {Path('site')!r}\n"


def test_bare_linedu_serves_lesson_00_behind_a_token_with_our_own_kernel(tmp_path):
    stranger = tmp_path / "data/kernels/python3/kernel.json"
    stranger.parent.mkdir(parents=True)
    stranger.write_text('{"argv": ["other"], "display_name": "Stranger", "language": "python"}')
    other = str(tmp_path / "data")  # the user's own folder settings must not matter
    settings = ["c.LabApp.open_browser = False", f"c.NotebookApp.notebook_dir = {other!r}"]
    for part in "ServerApp", "ContentsManager", "FileContentsManager", "AsyncLargeFileManager":
        settings += [f"c.{part}.{name} = {other!r}" for name in ("root_dir", "preferred_dir")]
    (tmp_path / "jupyter_server_config.py").write_text("\n".join(settings))
    port = free_port()
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(tmp_path),
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        "JUPYTER_PORT": str(port),
        "JUPYTER_PREFER_ENV_PATH": "0",
    }
    command, fetch = [sys.executable, "-m", "linedu"], build_opener(ProxyHandler({})).open
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as lab:
        try:
            link = rb"(http://127.0.0.1:\d+)/lab/tree/00_start.ipynb\?token=(\w+)"
            found = next(filter(None, (re.search(link, line) for line in lab.stderr)))
            address, token = found[1].decode(), found[2].decode()
            for _ in range(300):  # the link is printed a moment before it works
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            lesson = f"{address}/api/contents/00_start.ipynb"
            assert json.load(fetch(f"{lesson}?token={token}", timeout=30))["type"] == "notebook"
            assert b'"preferredPath": "/"' in fetch(f"{address}/lab?token={token}").read()
            with pytest.raises(HTTPError, match="403"):
                fetch(lesson, timeout=30)
            assert b"Stranger" not in fetch(f"{address}/api/kernelspecs?token={token}").read()
            server = json.loads(next(tmp_path.glob("data/runtime/jpserver-*.json")).read_text())
            assert server["hostname"] in ("localhost", "127.0.0.1")
            assert Path(server["root_dir"]).samefile(tmp_path / "my-lessons")
        finally:
            lab.terminate()
