"""Exported pages: as files, and in a browser with no network."""

import re

import nbformat
import pytest
from lab import Shown
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from linedu.command import export as exporting
from linedu.command.course import lessons
from linedu.command.export import export
from linedu.command.page.prose import markdown

NASTY = "</script><img src=x onerror='alert(1)'>"
COUNTING = f"""
from linedu import Axis, Panel, Scene, explore, pictures as draw

def count(length):
    panel = Panel(Axis("x", 0, 5000), Axis("y", -1, 1)).add(lambda step: draw.dots((step, 0)))
    caption = lambda step: f"at {{step}}"
    return Scene(panel.moves("length"), steps=length, summary={NASTY!r}, caption=caption)

presets = {{"long": {{"length": 5000, "step": 1234}}, "its end": {{"length": 5000}}}}
explore(count, length=[5, 5000], step=2, presets=presets)
"""
TINY = [
    new_markdown_cell("# 1 · Tiny\n\n**Why?**\n\n$$" + "+".join(["x^2"] * 60) + "$$"),
    new_code_cell(COUNTING, metadata={"jupyter": {"source_hidden": True}}),
    new_code_cell(f"print({NASTY!r})"),
    new_code_cell("def yours():\n    raise NotImplementedError\n\nexplore(yours)"),
    new_code_cell("import ipywidgets\nipywidgets.FileUpload()"),
]


def lesson(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "01_tiny.ipynb")
    return folder / "01_tiny.ipynb"


def export_only(paths, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exporting, "lessons", lambda: paths)
        export(folder)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    export_only([lesson(folder, *TINY), lessons()[2]], folder / "site")
    return folder / "site"


@pytest.fixture
def visit(browser, site):
    """Open a page on a phone. It may neither fail nor ask for any file but itself."""
    context = browser.new_context(viewport={"width": 390, "height": 844}, offline=True)
    page, trouble = context.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("request", lambda sent: sent.is_navigation_request() or trouble.append(sent.url))

    def visit(name):
        page.goto((site / name).as_uri())
        shown = Shown(page.locator(".linedu").first)
        shown.panels.first.scroll_into_view_if_needed()
        return shown

    yield visit
    context.close()
    assert not [entry for entry in trouble if not entry.startswith(("data:", "blob:"))]


def expect_step(shown, step):
    expect(shown.caption).to_have_text(f"at {step}")
    expect(shown.readout("step")).to_have_text(str(step))


def test_slider_keys_and_play_work_offline(visit):
    shown = visit("01_tiny.html")
    expect_step(shown, 2)
    before = shown.picture()
    shown.box.get_by_role("slider", name="step").fill("4")
    expect_step(shown, 4)
    assert shown.picture() != before
    for key, step in ("ArrowLeft", 3), ("PageUp", 2), ("Space", 3):
        shown.handle("step").press(key)
        expect_step(shown, step)
    shown.press("play")
    expect_step(shown, 5)
    expect(shown.box.locator(".sampled")).to_be_hidden()


def test_a_sampled_run_says_so_and_its_readout_stays_true(visit):
    shown = visit("01_tiny.html")
    shown.press("long")
    expect_step(shown, 1234)
    expect(shown.box.locator(".sampled")).to_contain_text("5000 steps")
    expect(shown.box.locator(".frozen")).to_contain_text("length 5000 Changing this needs Python")
    for _ in range(2):
        shown.press("forward")
        step = int(shown.readout("step").inner_text())
        assert step > 1234
        expect_step(shown, step)
    shown.press("its end")
    expect_step(shown, 5000)
    shown.press("↺ start over")
    expect_step(shown, 2)


def test_full_screen_and_saving_work(visit):
    shown = visit("01_tiny.html")
    with shown.page.expect_download() as saved:
        shown.press("save picture")
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")
    shown.press("full screen")
    expect(shown.page.locator(".linedu:fullscreen .linedu-stage")).to_be_focused()
    shown.page.keyboard.press("PageDown")
    expect_step(shown, 3)


def test_text_stays_text_and_what_needs_python_says_so(visit):
    shown = visit("01_tiny.html")
    expect(shown.summary).to_have_text(NASTY)
    expect(shown.page.locator("pre.output")).to_have_text(NASTY)
    expect(shown.page.locator("img, .linedu-touchable")).to_have_count(0)
    expect(shown.page.locator(".absent")).to_contain_text(["needs Python"] * 2)
    expect(shown.page.locator("details.code:not([open])")).to_have_count(1)


@pytest.mark.parametrize("name", ["01_tiny.html", "02_perceptron.html"])
def test_a_page_fits_a_phone_and_every_explorer_draws(visit, name):
    page = visit(name).page
    expect(page.locator(".linedu:not(:has(.linedu-panels svg))")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_index_leads_to_small_pages(site):
    linked = re.findall(r'href="(\w+\.html)"', (site / "index.html").read_text("utf-8"))
    assert linked == ["01_tiny.html", "02_perceptron.html"]
    assert all((site / name).stat().st_size < 5_000_000 for name in linked)


def test_a_page_is_thinned_until_it_fits(site, tmp_path, monkeypatch, capsys):
    """This also exports over an earlier export."""
    earlier = (site / "01_tiny.html").read_bytes()
    (tmp_path / "01_tiny.html").write_bytes(earlier)
    monkeypatch.setattr(exporting, "MOST_BYTES", len(earlier) - 1000)
    export_only([lesson(tmp_path, *TINY)], tmp_path)
    assert (tmp_path / "01_tiny.html").stat().st_size < len(earlier) - 1000
    assert "[1/1] 01_tiny" in capsys.readouterr().out


def test_a_file_of_the_users_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(FileExistsError, match="index.html"):
        export(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("code", ["1 / 0", "import linedu\nlinedu.explore(lambda: 1 / 0)"])
def test_a_failing_lesson_is_named_and_nothing_is_written(tmp_path, code):
    with pytest.raises(ValueError, match=r"(?s)01_tiny.ipynb could not be exported.*by zero"):
        export_only([lesson(tmp_path, new_code_cell(code))], tmp_path / "site")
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
        ("[other](https://example.org/a.ipynb)", 'href="https://example.org/a.ipynb"'),
    ],
)
def test_prose(source, expected):
    assert expected in markdown(source)


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_all_of_a_lessons_mathematics_is_typeset(path):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "markdown":
            prose = re.sub(r"(?s)<(pre|code)>.*?</\1>", "", markdown(cell.source))
            assert not re.search(r"\$.+\$|\\[a-zA-Z]|<mi>&amp;", prose), cell.source
