"""Lesson 11 with files of one's own."""

from lessons import explorer_cells, read
from playwright.sync_api import expect

NAMES = "부리 길이;$\\frac{ <b>x</b>;품종"
ROWS = ["1,5;2;사과", "2,5;3;사과", "7,5;1;None", "8;2,5;None", "9;;None"]


def test_upload_failures_and_paths(run_in_lab, tmp_path):
    notebook = read("11")
    tab = run_in_lab(notebook)
    first = explorer_cells(notebook)[0]
    expect(tab.explorer(first).summary).to_contain_text("Not separable")
    cell = next(i for i, cell in enumerate(notebook.cells) if "TablePicker(" in cell.source)
    picker = tab.scrolled_to(cell, ".linedu-picker")

    def upload(name, content):
        tab.scrolled_to(cell, ".linedu-picker")
        picker.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": content}
        )

    upload("<i>fruit.csv", "\r\n".join(["과일 자료", NAMES, *ROWS]).encode("cp949"))
    expect(picker).to_contain_text(
        "Using 4 rows to tell None from 사과. Left out for a missing value: 1."
    )
    expect(picker.locator("th").nth(1)).to_have_text("$\\frac{ <b>x</b>")
    shown = tab.explorer(first)
    expect(shown.summary).to_contain_text("Separable")
    for text in "부리 길이", "<b>x</b>", "사과":
        expect(shown.panels.first).to_contain_text(text)
    picture = shown.picture()

    for name, content, words in (
        ("empty.csv", b"", "the file is empty"),
        ("typo.csv", b"a,b,c\n1,2,x\n3,4,y\n5,six,x\n7,8,y\n", "column 'b', row 4: 'six'"),
        ("large.csv", b"1,2\n" * 2_700_000, "give its path"),
    ):
        upload(name, content)
        expect(picker).to_contain_text(words)
        assert tab.explorer(first).picture() == picture

    row = b"%d,0.12345678901234567890123456789,%d\n"
    most = (b"size,noise,price\n" + b"".join(row % (i, 2 * i) for i in range(220_000))).ljust(
        10**7, b"\n"
    )
    upload("just fits.csv", most)
    expect(picker).to_contain_text("Using 220,000 rows to predict price")
    expect(tab.explorer(first).panels.first).to_contain_text("A sample: 600 of 220,000 rows")

    (tmp_path / "mine.csv").write_text("x,y\n0,1\n1,3\n2,5\n")
    tab.scrolled_to(cell, ".linedu-picker")
    picker.get_by_role("textbox").fill(f'"{tmp_path / "mine.csv"}"')
    picker.get_by_role("textbox").press("Enter")
    expect(picker).to_contain_text("Using 3 rows")
    expect(tab.explorer(first).caption).to_contain_text("1 + 2 × x")
    (tmp_path / "mine.csv").write_text("x,y\n0,1\n1,4\n2,7\n")
    tab.scrolled_to(cell, ".linedu-picker")
    picker.get_by_role("button", name="open").click()
    expect(tab.explorer(first).caption).to_contain_text("1 + 3 × x")

    shown = tab.explorer(first)
    for preset, feature in ("raw units", "x"), ("↺ start over", "x (standardised)"):
        shown.press(preset)
        expect(shown.panels.first.get_by_text(feature, exact=True)).to_be_visible()
        expect(shown.caption).to_contain_text("1 + 3 × x")  # the table is not a preset's to reset
