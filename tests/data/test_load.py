"""Files as people save them give the right numbers, or a message that names the cause."""

import gzip
import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from linedu.data import bundled
from linedu.data.tables import files, load, read_table

CLEAN = "x,y,kind\n1.5,-2,cat\n2.25,3000,dog\n0.125,4,cat\n4,5.5,dog\n"
POLISH = CLEAN.replace(",", ";").replace(".", ",")
X = [[1.5, -2], [2.25, 3000], [0.125, 4], [4, 5.5]]
KINDS = ["cat", "dog", "cat", "dog"]
ROWS = [["x", "y", "kind"], *([*row, kind] for row, kind in zip(X, KINDS, strict=True))]


def read(content, features=("x", "y"), target="kind", classes=None):
    content = content.encode() if isinstance(content, str) else content
    return read_table(content, "mine.csv").dataset(features, target, classes)


def workbook(**sheets):
    """A minimal xlsx file. A sheet is a list of rows, or a dictionary such as {"A1": 2}."""

    def row(place, value):
        inside = f"><v>{value}</v>"
        if isinstance(value, str):
            inside = f' t="inlineStr"><is><t>{value}</t></is>'
        return f'<row r="{re.sub("[A-Z]", "", place)}"><c r="{place}"{inside}</c></row>'

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    tabs = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    link = '<Relationship Id="{0}" Type="{1}/{2}" Target="{3}.xml"/>'.format
    links = "".join(link(name, kind, "worksheet", f"worksheets/{name}") for name in sheets)
    root = link("book", kind, "officeDocument", "xl/workbook")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        write = archive.writestr
        write("_rels/.rels", f"<Relationships>{root}</Relationships>")
        write("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{tabs}</sheets></workbook>')
        write("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, cells in sheets.items():
            if isinstance(cells, list):
                cells = {
                    f"{letter}{number}": value
                    for number, values in enumerate(cells, start=1)
                    for letter, value in zip("ABCDE", values, strict=False)
                    if value is not None
                }
            rows = "".join(row(*cell) for cell in cells.items())
            write(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
            )
    return buffer.getvalue()


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": POLISH,
    "tabs and decimal commas": POLISH.replace(";", "\t"),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "sep line": "sep=;\n" + POLISH,
    "title": "My pets\n\n" + CLEAN,
    "padded title": "My pets,,\n,,\n" + CLEAN,
    "title with the delimiter": "Pets, weighed, at home\n" + CLEAN,
    "title with a number": "Pets;3\nWeighed, at home\n" + POLISH,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "delimiter after the data only": CLEAN.replace("\n", ",\n").replace("kind,", "kind"),
    "delimiter after the names only": CLEAN.replace("kind", "kind,"),
    "unnamed index": "\n".join(f"{n or ''},{row}" for n, row in enumerate(CLEAN.split())),
    "spaces": CLEAN.replace(",", " , "),
    "label spelling": CLEAN.replace("4,cat", "4, CAT\xa0"),
    "Unicode minus": CLEAN.replace("-", "−"),
    "exponent": CLEAN.replace("3000", "3E+03"),
    "thousands comma": CLEAN.replace("3000", '"3,000.0"'),
    "thousands point": POLISH.replace("3000", "3.000"),
    "thousands space": POLISH.replace("3000", "3\u202f000"),
    "runs of spaces": CLEAN.replace(",", "   ").replace("\n", " \n "),
    "runs of tabs and spaces": CLEAN.replace(",", "\t").replace("4\t", "4 \t\t"),
    "R's write.table": '"x" "y" "kind"\n'
    + "".join(f'"{n}, a" {x} {y} "{kind}"\n' for n, (x, y, kind) in enumerate(ROWS[1:])),
    "gzip": gzip.compress(CLEAN.encode()),
    "prices": CLEAN.replace("3000", '"$3,000.00"').replace("-2", "-$2"),
    "units": CLEAN.replace("kind\n", "kind\ncm,kg,-\n"),
    "a unit for every column": CLEAN.replace("kind\n", "kind\ncm,kg,text\n"),
    "names twice": CLEAN.replace("0.125", "x,y,kind\n0.125"),
    "note below": CLEAN + "\nSource: my survey, 2024\n",
    "padded note below": CLEAN + "Weighed at home,,\n",
    "labelled totals": CLEAN + "7.875,3007.5,Total\n",
    "totals": CLEAN + "7.875,3007.5,all\n",
    "xlsx beside an oversized sheet": workbook(big={"A1": "x", "XFD1048576": 1}, data=ROWS),
    "xlsx": workbook(data=ROWS),
    "xlsx with a title": workbook(data=[["Pets"], [], *([None, *row] for row in ROWS)]),
    "xlsx after a cover sheet": workbook(cover=[["Pets"]], data=ROWS),
    "xlsx with numbers as text": workbook(data=[row.split(";") for row in POLISH.split()]),
}


@pytest.mark.parametrize("form", SAME)
def test_gives_the_numbers_of_the_clean_file(form):
    data = read(SAME[form])
    assert (data.X.tolist(), data.y.tolist()) == (X, KINDS)
    assert (data.classes, data.left_out) == (("cat", "dog"), 0)


REFUSED = {
    "empty": ("", "mine.csv: the file is empty"),
    "blank": ("\n \n", "found no table"),
    "names only": ("x,y,kind\n", "no rows of data"),
    "no names": (CLEAN.partition("\n")[2], "no column 'x'.*'column 1', 'column 2', 'column 3'"),
    "unknown column": (CLEAN.replace("x", "z"), "no column 'x'.*row 1 are 'z', 'y', 'kind'"),
    "shared name": (CLEAN.replace("y", "x"), r"'x \[column 1\]', 'x \[column 2\]'"),
    "short row": (CLEAN + "1,cat\n", "row 6 has 2 cells"),
    "long row": (CLEAN + "1,5,2,cat\n", "row 6 has 4 cells"),
    "long row that ends empty": (CLEAN + "1,5,2,\n", "row 6 has 4 cells"),
    "stray quote": (CLEAN.replace("-2,", '-2,"'), "row 2 has a stray quote"),
    **{
        text: (CLEAN.replace("3000", text), f"column 'y', row 3: '{re.escape(text)}' is not a num")
        for text in ("many", "inf", "1_000", "(3)", "1 2", "1.2.3", "2024-01-02", "<5", "e")
    },
    "overflow": (CLEAN.replace("3000", "1e999"), "column 'y', row 3: '1e999' is too large"),
    "mixed marks": (POLISH.replace("2,25", "2.25"), "'x', row 3: '2.25' has a different decimal"),
    "1,234": ('x,y,kind\n"1,234",1,a\n5,2,b\n', "'x', row 2: '1,234' could be 1234 or 1.234"),
    "1.234": ("x;y;kind\n1.234;1;a\n5;2;b\n", "'x', row 2: '1.234' could be 1234 or 1.234"),
    "one typo among decimals": ("x;y;kind\n1,234;1,5;a\n2.5;2;b\n", "row 2: '1,234' could be"),
    "xlsx 1,234": (workbook(data=[*ROWS, ["1,234", 1, "cat"]]), "row 6: '1,234' could be"),
    "xlsx mixed": (workbook(data=[ROWS[0], [1.234, 1, "a"], ["2,5", 1, "b"]]), "decimal mark"),
    "per cent in one row": (CLEAN.replace("3000", "12%"), "row 2: '-2' lacks the %"),
    "two currencies": ("x,y,kind\n$1,2,a\n€3,4,b\n", "row 3: '€3' lacks the \\$"),
    "names as a feature": ("x,y,kind\nAl,1,a\nBo,2,b\nCy,3,a\nDi,4,b\n", "'x' holds 'Al', 'Bo'"),
    "words in the first example": (CLEAN.replace("1.5,-2", "unknown,absent"), "row 2: 'unknown'"),
    "damaged gzip": (gzip.compress(CLEAN.encode())[:30], "not a readable table"),
    "xlsx 1.234 as text": (workbook(data=[ROWS[0], ["1.234", 1.5, "a"]]), "'1.234' could be"),
    "01 and 1": ("x,y,kind\n1,2,01\n3,4,1\n", "'kind', row 2: '01' and '1' may be one class"),
    "stray text in the target": ("x,y,kind\n1,2,3\n3,4,5\n5,6,oops\n", "'kind', row 4: 'oops'"),
    "essay as a label": (CLEAN + "1,2," + "a" * 500, "row 6: 'a+' is too long"),
    "nothing complete": ("x,y,kind\n1,,a\n,2,b\n", "no row has a value in all of"),
    "binary": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "neither text nor a workbook"),
    "damaged workbook": (workbook(data=ROWS)[:300], "not a workbook that opens"),
    "distant cell": (workbook(data={"A1": "x", "XFD1048576": 1}), "16,384 columns"),
    "too many rows": ("x,y\n" + "1,2\n" * files.MAX_ROWS, "1,048,577 rows"),
    "too many columns": ("x," * files.MAX_COLUMNS + "y\n", "1,001 columns"),
    "one endless row": ("x," * files.MAX_ROW_LENGTH, "characters in one row"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_refusal_names_the_cause(fault):
    content, message = REFUSED[fault]
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("encoding", "names", "labels"),
    [
        ("cp1250", ("wzrost", "waga", "płeć"), ("kobieta", "mężczyzna")),
        ("cp949", ("길이", "너비", "품종"), ("배", "사과")),
        ("cp949", ("키", "몸무게", "성별"), ("남", "여")),
        ("cp949", ("a", "b", "종"), ("A", "B")),
        ("cp1252", ("durée", "coût", "résultat"), ("réussi", "échec")),
        ("utf-8", ("$µ$", "<b>", "종"), ("it's", "é")),
    ],
)
def test_short_files_in_other_encodings(encoding, names, labels):
    text = ";".join(names) + f"\r\n1,5;2;{labels[0]}\r\n3;4;{labels[1]}\r\n" * 2
    table = read_table(text.encode(encoding))
    assert (table.columns, table.labels(names[2])) == (names, labels)


def test_the_encoding_can_be_given():
    table = read_table("x,z\n1,예\n2,아니오\n".encode("cp949"), encoding="cp949")
    assert table.labels("z") == ("아니오", "예")


def test_a_first_accent_far_down_the_file():
    data = read(CLEAN + "1,2,cat\n" * 40_000 + "1,2,żółw\n")
    assert data.classes == ("cat", "dog", "żółw")


def test_penguins_match_the_bundled_reader():
    path = Path(bundled.__file__).with_name("penguins.csv")
    data = load(path, features="flipper_length_mm", target="body_mass_g")
    expected = bundled.penguins("flipper length", target="body mass")
    assert np.array_equal(data.X, expected.X) and np.array_equal(data.y, expected.y)
    assert (data.classes, data.left_out) == ((), 2)


def test_missing_values_are_counted_and_rows_keep_their_numbers():
    text = 'Pets\nx,note,kind\n1,"two\nlines",a\n\nNA,,a\n2,,\n #N/A ,,b\n?,,c\n3,,b\n4,,c\n'
    data = read(text, "x", classes=("b", "A"))
    assert (data.X.tolist(), data.lines.tolist(), data.left_out) == ([[1], [3]], [3, 10], 3)
    assert data.take([1]).lines.tolist() == [10]
    assert "3 left out" in repr(data)
    assert read(SAME["xlsx with a title"]).lines.tolist() == [4, 5, 6, 7]


def test_missing_labels_are_counted_unless_they_are_named_as_classes():
    text = "x,kind\n1,None\n2,NA\n3,EU\n4,?\n5,N/A\n6,NaN\n"
    assert (read(text, "x").classes, read(text, "x").left_out) == (("EU", "None"), 4)
    assert read(text, "x", classes=("NA", "EU")).y.tolist() == ["NA", "EU"]
    data = load(bundled.PENGUINS_FILE, features="body_mass_g", target="sex")
    assert (data.classes, data.left_out) == (("female", "male"), 11)


def test_numeric_targets():
    text = "x,kind\n1,1\n2,2.0\n3,3\n4,10\n5,\n"
    assert read(text, "x").classes == ()
    assert read_table(text.encode()).labels("kind") == (1, 2, 3, 10)
    for classes in [(10, 2), ("2", "10"), (2.0, np.float64(10))]:
        data = read(text, "x", classes=classes)
        assert (data.y.tolist(), data.y.dtype, data.classes) == ([2, 10], float, (2, 10))
    assert read("x,kind\n1,0\n2,1\n", "x").signs.tolist() == [-1, 1]


def test_classes_named_as_text_settle_a_mixed_column():
    text = "x,kind\n1,01\n2,1\n3,crew\n4,2\n"
    assert read(text, "x", classes=("01", "1")).y.tolist() == ["01", "1"]
    with pytest.raises(ValueError, match="row 4: 'crew' is not a number"):
        read(text.replace("01", "1"), "x", classes=(1, 2))


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"classes": ("cat", "cow")}, "no class 'cow', only 'cat', 'dog', 'emu'"),
        ({"classes": ("cat", "CAT")}, "two different"),
        ({"classes": ("cat", "emu")}, "only 'cat' has complete rows"),
        ({"features": []}, "one feature or more"),
        ({"target": "x"}, "each a different column"),
    ],
)
def test_impossible_choices(choice, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN + ",1,emu\n", **choice)


def test_other_columns_or_the_delimiter_settle_three_decimals():
    assert read("x;y;kind\n1,234;0,5;a\n").X.tolist() == [[1.234, 0.5]]
    assert read("x\ty\tkind\n1,234\t0.5\ta\n").X.tolist() == [[1234, 0.5]]
    assert read("x,y,kind\n1.234,5,a\n").X.tolist() == [[1.234, 5]]


def test_years_as_names_and_as_values():
    assert read("land,2019,2020\nPL,NA,NA\nKR,1,2\n", "2019", "2020").X.tolist() == [[1]]
    assert read("x,y,kind\n1990,2000,a\n5,6,b\n").X.tolist() == [[1990, 2000], [5, 6]]


def test_rows_that_only_resemble_totals():
    assert len(read("x,y,kind\n0,0,a\n0,1,a\n1,0,a\n1,1,b\n").y) == 4
    assert len(read("x,y,kind\n1,2,average\n3,4,good\n5,6,average\n").y) == 3


def test_preview():
    table = read_table(("Pets\n" + POLISH.replace("\n", ";;\n")).encode())
    assert (table.columns, len(table)) == (("x", "y", "kind"), 4)
    assert table.head(1) == [("1,5", "-2", "cat")]
    assert [*map(table.is_numeric, table.columns)] == [True, True, False]


def test_choosing_a_sheet():
    book = workbook(first=ROWS, second=ROWS[:3])
    assert read_table(book).sheets == ("first", "second")
    assert (read_table(book).sheet, len(read_table(book, sheet="second"))) == ("first", 2)
    with pytest.raises(ValueError, match="no sheet 'third'.*'first', 'second'"):
        read_table(book, sheet="third")


def test_paths_and_byte_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 20_000)
    monkeypatch.setattr("linedu.data.tables.files.MAX_UNPACKED_BYTES", 100_000)
    (tmp_path / "big.csv").write_text(CLEAN * 1000)
    for source, message in [
        (tmp_path, "a folder"),
        (tmp_path / "absent.csv", "not a file that exists"),
        (tmp_path / "big.csv", "bytes, and the limit is 20,000"),
        (memoryview(bytes(20_001)), "20,001 bytes"),
        (workbook(data=[["x" * 200_000]]), "unpacked bytes"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_table(source)


def test_a_byte_order_mark_is_no_part_of_a_name():
    assert read_table(CLEAN.encode("utf-8-sig"), encoding="utf-8").columns[0] == "x"


def test_only_a_guessed_code_page_gets_a_note():
    text = CLEAN.replace("kind", "płeć")
    assert "guessed as Windows-1250" in read_table(text.encode("cp1250")).notes[0]
    assert read_table(text.encode("cp1250"), encoding="cp1250").notes == ()
    assert read_table(text.encode()).notes == ()


def test_a_column_that_is_not_chosen_does_not_set_the_decimal_mark():
    text = "item;x;kind\n1.1;1.200;a\n1.2;950;b\n"
    for features in ["x"], ["item", "x"]:
        with pytest.raises(ValueError, match="'1.200' could be 1200 or 1.200"):
            read(text, features)
    assert read("x\ty\tkind\n1.234\t2.500\ta\n").X.tolist() == [[1.234, 2.5]]
    assert read(workbook(data=[ROWS[0], [1.234, 950, "a"]])).X.tolist() == [[1.234, 950]]


def test_percentages_are_fractions_as_in_a_workbook():
    table = read_table(b"x;y\n12%;$5.00\n7,5 %;$6.50\n")
    data = table.dataset("x", "y")
    assert (data.X.tolist(), data.y.tolist()) == ([[0.12], [0.075]], [5, 6.5])
    assert "12% is 0.12" in table.notes[0]


def test_spellings():
    assert read("x,kind\n1,AA\n2,Aa\n3,aa\n", "x").classes == ("AA", "Aa", "aa")
    content = SAME["label spelling"].encode()
    assert read_table(content).notes == ("In column 'kind', 'CAT' is read as 'cat'.",)
    with pytest.warns(UserWarning, match="'CAT' is read as 'cat'"):
        load(content, features="x", target="kind")


def test_merged_cells_and_hidden_rows():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in [["x", "kind"], [5, "a"], [2, None], [3, "b"], [9, None]]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.active.row_dimensions[4].hidden = True
    book.save(buffer)
    table = read_table(buffer.getvalue())
    assert table.dataset("x", "kind").y.tolist() == ["a", "a", "b"]
    assert "hidden rows" in table.notes[0]


def test_a_data_frame():
    frame = pd.DataFrame({0: [1.234, 950, None, 4], 1: ["a", "b", "a", None]}, index=[7, 3, 5, 1])
    data = load(frame, features=[0], target=1)
    assert (data.X.tolist(), data.y.tolist(), data.left_out) == ([[1.234], [950]], ["a", "b"], 2)
    assert read_table(frame.rename_axis("day")).columns == ("day", "0", "1")


def test_importing_loads_no_file_library():
    code = "import sys, linedu.api; print({'chardet', 'python_calamine'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
