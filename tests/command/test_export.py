"""Exported pages: as files, and in a browser with no network."""

import gc
import gzip
import json
import re
import shutil
import signal
import sys
import time
from base64 import b64decode
from subprocess import PIPE, Popen

import nbformat
import pytest
from lab import Shown
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from linedu.command.course import lessons
from linedu.command.export import export
from linedu.command.main import main
from linedu.command.page.prose import markdown

NASTY = "</script><img src=x onerror='alert(1)'>"
SETUP = """
import ipywidgets
import matplotlib.pyplot as plt
from linedu import Axis, Experiment, Panel, Scene, Sketch, explore, pictures as draw
from linedu.command.page import recorder

recorder.MOST_RUNS, recorder.MOST_FRAMES = 130, 130

def panel(title=""):
    return Panel(Axis("x", 0, 100), Axis("y", 0, 100), title).add(lambda k: draw.dots((k, 50)))

def showing(*panels, steps=None):
    return lambda **values: Scene(
        *panels, steps=steps, summary=" ".join(map(str, values.values())), caption="at {}".format
    )
"""
COUNTING = f"""
def count(length):
    return Scene(panel(), steps=length, summary={NASTY!r}, caption="at {{}}".format)

presets = {{"long": {{"length": 5000, "step": 1234}}, "its end": {{"length": 5000}}}}
explore(count, length=[5, 5000], step=2, presets=presets)
"""
PYPLOT = """
def plot(power, step):
    plt.figure(figsize=(2, 1)).gca().plot([0, step**power])
    print(step**power)

explore(plot, power=[2, 3], step=(2, 4))
"""
EXPLORERS = {
    "counting": COUNTING,
    "few": "explore(showing(panel(), panel(), panel(), steps=2), a=(0, 2), b=['p', 'q'], c=False)",
    "grid": "explore(showing(panel().moves('x', 'y'), panel()), x=(0, 100), y=(0, 100))",
    "many": "explore(showing(panel()), a=(0, 20), b=(0, 20), c=(0, 20), presets={'far': {'c': 3}})",
    "pyplot": PYPLOT,
    "experiment": """explore(
        lambda runs: Scene(panel(), summary=f"sum {runs.sum()}"),
        runs=Experiment(lambda i, n: n, 20, n=[1, 7]),
    )""",
    "sketch": "explore(showing(panel('Draw here').moves('pen')), pen=Sketch(), text='hi')",
}
FOLD = "<details><summary>{}</summary>\n\n{}\n\n</details>"


def tagged(make, tag, source):
    return make(source, metadata={"tags": [tag]})


TINY = [
    new_markdown_cell("# 1 · Tiny\n\n**Why?**\n\n$$" + "+".join(["x^2"] * 60) + "$$"),
    new_code_cell(SETUP, metadata={"jupyter": {"source_hidden": True}}),
    *map(new_code_cell, list(EXPLORERS.values())[:-1]),
    new_markdown_cell("**Try it.** Press **clear**.\n\nThen edit it, and press Shift+Enter."),
    new_code_cell(EXPLORERS["sketch"]),
    new_code_cell(f"print({NASTY!r})"),
    new_code_cell("def yours():\n    raise NotImplementedError\n\nexplore(yours)"),
    new_code_cell("ipywidgets.FileUpload()"),
    new_markdown_cell("## Folds\n\n" + FOLD.format("A false claim", "Its correction")),
    tagged(new_markdown_cell, "question", FOLD.format("An option", "Its verdict")),
    tagged(new_markdown_cell, "solution", FOLD.format("Solution", "The worked answer")),
]


def notebook(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    export(folder / "site", [notebook(folder / "tiny #1.ipynb", *TINY), lessons()[0]])
    return folder / "site"


@pytest.fixture
def visit(browser, site):
    """Show an explorer on a phone. The page may neither fail nor ask for anything but a file."""
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
    context = browser.new_context(**phone, offline=True)
    page, trouble = context.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("request", lambda sent: trouble.append(sent.url))

    def visit(name="counting", file=site / "tiny #1.html"):
        page.goto(file.as_uri())
        expect(page.locator(".linedu:not(:has(.tabs))")).to_have_count(0)
        shown = Shown(page.locator(".linedu").nth(list(EXPLORERS).index(name)))
        shown.box.evaluate("box => box.scrollIntoView()")
        shown.note = shown.box.locator(".recorded")
        return shown

    yield visit
    context.close()
    assert not [entry for entry in trouble if not entry.startswith(("data:", "blob:", "file:"))]


def control(shown, label):
    shown.box.locator(".linedu-words").click()  # this waits until the recording has loaded
    return shown.box.get_by_label(label, exact=True)


def expect_step(shown, step):
    expect(shown.caption).to_have_text(f"at {step}")
    expect(shown.readout("step")).to_have_text(str(step))


def test_slider_keys_and_play_work_offline(visit):
    shown = visit()
    expect_step(shown, 2)
    before = shown.picture()
    control(shown, "step").fill("4")
    expect_step(shown, 4)
    assert shown.picture() != before
    for key, step in ("ArrowLeft", 3), ("PageUp", 2), ("Space", 3):
        shown.handle("step").press(key)
        expect_step(shown, step)
    shown.press("play")
    expect_step(shown, 5)
    expect(shown.note).to_be_hidden()


def test_a_sampled_run_says_so_and_its_readout_stays_true(visit):
    shown = visit()
    shown.press("long")
    expect_step(shown, 1234)
    expect(shown.note).to_contain_text("of this run's 5000 steps")
    seen = [1234]
    for button in "forward", "forward", "back", "back":
        shown.press(button)
        expect(shown.caption).not_to_have_text(f"at {seen[-1]}")
        seen.append(int(shown.readout("step").inner_text()))
        expect_step(shown, seen[-1])
    assert seen[0] == seen[4] < seen[1] == seen[3] < seen[2]
    for button, step in ("its end", 5000), ("↺ start over", 2), ("end", 5):
        shown.press(button)
        expect_step(shown, step)
    control(shown, "length").select_option("5000")
    expect_step(shown, 5000)


def test_few_settings_are_all_combined(visit):
    shown = visit("few")
    control(shown, "a").fill("2")
    control(shown, "b").select_option("q")
    control(shown, "c").tap()
    shown.press("back")
    expect(shown.summary).to_have_text("2 q True")
    expect_step(shown, 1)
    expect(shown.note).to_be_hidden()


def test_a_touch_in_the_picture_sets_two_thinned_sliders(visit):
    shown = visit("grid")
    control(shown, "x")
    shown.page.touchscreen.tap(*shown.pixel(21, 79))
    expect(shown.summary).to_have_text("20 80")
    expect(shown.readout("y")).to_have_text("80")
    expect(shown.note).to_contain_text("11 of the 101 values of x")


def test_many_controls_move_one_at_a_time_about_each_preset(visit):
    shown = visit("many")
    shown.press("far")
    for label, value, summary in ("a", "17", "17 10 3"), ("b", "1", "10 1 3"):
        control(shown, label).fill(value)
        expect(shown.summary).to_have_text(summary)
    expect(shown.readout("a")).to_have_text("10")
    expect(shown.note).to_contain_text("one at a time")
    shown.press("↺ start over")
    expect(shown.summary).to_have_text("10 10 10")


def test_pyplot_code_is_recorded_once(visit):
    shown = visit("pyplot")
    expect(shown.page.locator(".linedu")).to_have_count(len(EXPLORERS))
    before = shown.box.locator("img").get_attribute("src")
    control(shown, "power").select_option("3")
    for button, printed in ("end", "64"), ("reset", "8"):
        shown.press(button)
        expect(shown.caption).to_have_text(printed)
    assert shown.box.locator("img").get_attribute("src") != before


def test_an_experiment_offers_its_results(visit):
    shown = visit("experiment")
    expect(shown.summary).to_have_text("sum 2")
    control(shown, "runs").select_option("run 20 times, n = 7")
    expect(shown.summary).to_have_text("sum 140")


def test_what_needs_python_says_so(visit):
    shown = visit("sketch")
    expect(shown.panels).to_contain_text("A recorded drawing")
    expect(shown.box.locator(".linedu-touchable, .linedu-action")).to_have_count(0)
    expect(shown.note).to_contain_text("changing text needs Python")
    expect(shown.page.locator("p > .note")).to_contain_text(["clearing need", "cannot be run"])
    expect(shown.page.locator(".absent")).to_contain_text(["needs Python"] * 2)


def test_text_stays_text(visit):
    shown = visit()
    shown.press("its end")
    expect(shown.summary).to_have_text(NASTY)
    expect(shown.page.locator("pre.output")).to_have_text(NASTY)
    expect(shown.page.locator("img[onerror]")).to_have_count(0)
    expect(shown.page.locator("details.code:not([open])")).to_have_count(1)


@pytest.mark.parametrize("full_screen", [False, True])
def test_picture_and_controls_are_readable_together(visit, full_screen):
    shown = visit("few")
    if full_screen:
        shown.press("full screen")
        expect(shown.page.locator(".linedu:fullscreen .linedu-stage")).to_be_focused()
    for place, name in (2, "right panel"), (0, "left panel"):
        shown.press(name)
        for part in shown.panels.nth(place), shown.caption, shown.handle("step"), shown.handle("a"):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert shown.panels.nth(place).locator("text").first.bounding_box()["height"] >= 12
    assert shown.caption.bounding_box()["height"] >= 15


def test_the_picture_can_be_saved(visit):
    shown = visit()
    with shown.page.expect_download() as saved:
        shown.press("save picture")
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_page_prints_as_a_hand_out(visit):
    page = visit().page
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(":is(button, input, select):visible")).to_have_count(0)
    lesson, answers = page.locator("main").inner_text().split("Answers")
    assert all(words in lesson for words in ("A false claim", "Its correction", "An option"))
    for words in "Its verdict", "The worked answer":
        assert words in answers and words not in lesson
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".answers, section details[open]")).to_have_count(0)


def test_a_page_without_its_recordings_has_pictures_and_says_why_they_stand_still(
    visit, site, tmp_path
):
    shutil.copy(site / "tiny #1.html", tmp_path / "alone.html")
    shown = visit(file=tmp_path / "alone.html")
    expect(shown.note).to_contain_text("could not be loaded")
    expect_step(shown, 2)


def test_pages_fit_a_phone_and_their_links_lead_somewhere(visit, site):
    for file in site / "tiny #1.html", site / f"{lessons()[0].stem}.html":
        page = visit(file=file).page
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        links = page.locator("a").evaluate_all("links => links.map(a => a.href.split('#')[0])")
        assert set(links) <= {path.as_uri() for path in site.glob("*.html")}
    assert "Run All Cells." not in page.locator("main").inner_text()


def test_each_string_of_a_recording_is_stored_once(site):
    packed = re.search(r'runs = "(.*)"', (site / "recordings/tiny #1-2.js").read_text())[1]
    runs, strings = json.loads(gzip.decompress(b64decode(packed)))
    assert len(runs) == 3 * 2 * 2
    assert len(set(strings)) == len(strings) and "<path" not in json.dumps(runs)


def test_an_instructors_notebook_without_solutions_replaces_an_earlier_export(tmp_path):
    (tmp_path / "data.txt").write_text("from beside the notebook")
    (tmp_path / "glossary.md").write_text("# My terms")
    Image.new("RGB", (1, 1)).save(tmp_path / "dot.png")
    mine = notebook(
        tmp_path / "mine.ipynb",
        new_code_cell("print(open('data.txt').read())"),
        new_markdown_cell('![a dot](dot.png) <img src="dot.png"> [terms](glossary.md)'),
        new_code_cell("raise NotImplementedError"),
        tagged(new_code_cell, "raises-exception", "1 / 0"),
        tagged(new_code_cell, "solution", "print('SECRET')"),
    )
    for options in [], ["--no-solutions"]:
        assert main(["export", str(tmp_path / "site"), str(mine), *options]) == 0
        page = (tmp_path / "site/mine.html").read_text("utf-8")
        assert ("SECRET" in page) == (not options)
    assert "from beside the notebook" in page and "division by zero" in page
    assert page.count('src="data:image/png') == 2
    index = (tmp_path / "site/index.html").read_text("utf-8")
    assert re.findall(r'href="(\w+)\.html"><b>(.*?)<', index) == [
        ("mine", "mine"),
        ("glossary", "My terms"),
    ]


def test_an_export_closes_what_it_opens(tmp_path, recwarn):
    export(tmp_path / "site", [notebook(tmp_path / "one.ipynb", new_code_cell("1"))])
    gc.collect()
    assert not [str(w.message) for w in recwarn if w.category is ResourceWarning]


def test_a_file_of_the_users_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(FileExistsError, match="index.html"):
        export(tmp_path, [])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["site", "index.ipynb"], "two pages would be called index.html"),
        (["site", "missing.ipynb"], "missing.ipynb could not be exported: it cannot be read"),
        (["index.ipynb"], "is a file"),
    ],
)
def test_bad_arguments_are_explained(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    notebook(tmp_path / "index.ipynb")
    assert main(["export", *arguments]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("code", ["1 / 0", "import linedu\nlinedu.explore(lambda: 1 / 0)"])
def test_a_failing_notebook_is_named_and_nothing_is_written(tmp_path, code):
    bad = notebook(tmp_path / "bad.ipynb", new_code_cell(code))
    endless = notebook(tmp_path / "endless.ipynb", new_code_cell("import time; time.sleep(999)"))
    with pytest.raises(ValueError, match=r"(?s)bad.ipynb could not be exported.*by zero"):
        export(tmp_path / "site", [bad, endless])
    assert not list((tmp_path / "site").iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("starting", [True, False])
def test_ctrl_c_ends_the_export_quietly(tmp_path, starting):
    code = "import time; open('running', 'w'); time.sleep(999)"
    paths = [notebook(tmp_path / f"{number}.ipynb", new_code_cell(code)) for number in range(5)]
    command = [sys.executable, "-m", "linedu", "export", tmp_path / "site", *paths]
    with Popen(command, stdout=PIPE, stderr=PIPE, text=True) as process:
        assert "Recording" in process.stdout.readline()
        while not starting and process.poll() is None and not (tmp_path / "running").exists():
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == 130
    assert not list((tmp_path / "site").iterdir())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"$\mathbf w$", "<mi>𝐰</mi>"),
        (r"$\mathbf 0$", "<mn>𝟎</mn>"),
        (r"$\text{a<b}$", "a&lt;b"),
        (r"$$\begin{aligned}a&=b\\c&=d\end{aligned}$$", "<mtable"),
        ("> <details><summary>$x$</summary>\n>\n> </details>", "<summary><math"),
        ("`$x$`", "<code>$x$</code>"),
        ("[next](03_proof.ipynb#why)", 'href="03_proof.html#why"'),
        ("[terms](../docs/glossary.md)", 'href="glossary.html"'),
        ("[not exported](04_bound.ipynb)", "<p>not exported</p>"),
        ("<details><summary>a</summary>\n\n<b>b</b>\n\n</details>", "<b>b</b></p>\n</details>"),
        ("*About 5 minutes. Start with Run ▸ Run All Cells.*", "<em>About 5 minutes.</em>"),
        ("Choose **Run ▸ Run All Cells** from the menu. Then play.", "<p> Then play.</p>"),
        ("Go. *Start with Run ▸ Run All Cells.* Play.", "<p>Go. <em></em> Play.</p>"),
        ("[other](https://example.org/a.ipynb)", 'href="https://example.org/a.ipynb"'),
    ],
)
def test_prose(source, expected):
    assert expected in markdown(source, ["03_proof.html", "glossary.html"])


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_all_of_a_lessons_mathematics_is_typeset(path):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "markdown":
            prose = re.sub(r"(?s)<(pre|code)>.*?</\1>", "", markdown(cell.source))
            assert not re.search(r"\$.+\$|\\[a-zA-Z]|<mi>&amp;", prose), cell.source
