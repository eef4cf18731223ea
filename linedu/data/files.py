"""From a file to its rows of text. Nothing is interpreted here."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

MAX_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000  # an xlsx file is a zip archive
MAX_ROWS = 1_048_576  # as many as an Excel sheet has
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_ROW_LENGTH = 100_000  # characters
TOP_ROWS = 100  # enough to tell how a table is laid out

# With every code page in the running, a short Korean file passes for Chinese or Arabic.
ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1250",
    "cp1251",
    "cp1252",
    "cp932",
    "cp949",
)
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and xls
MEND = "Save the table as 'CSV UTF-8' or as xlsx."

Row = tuple[int, list[str]]  # its number in the file, and its cells


def contents(source: str | Path | bytes | bytearray | memoryview) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        _at_most(len(source), MAX_BYTES, "bytes")
        return bytes(source)
    path = Path(source).expanduser()
    if not path.is_file():
        cause = "a folder, not a file" if path.is_dir() else "not a file that exists"
        raise ValueError(f"{path.absolute()} is {cause}. Give the path of a CSV or xlsx file.")
    _at_most(path.stat().st_size, MAX_BYTES, "bytes")
    return path.read_bytes()


def check_size(rows: int, columns: int) -> None:
    _at_most(rows, MAX_ROWS, "rows")
    _at_most(columns, MAX_COLUMNS, "columns")
    _at_most(rows * columns, MAX_CELLS, "cells")


def _at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ValueError(
            f"the file spans {count:,} {things}, and the limit is {limit:,}. "
            "Copy the part that you need into a new file."
        )


def text_rows(data: bytes, encoding: str | None) -> tuple[Iterator[Row], str]:
    """The rows of a CSV or TSV file, and the delimiter between their cells."""
    import chardet

    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise ValueError(f"the file is neither text nor a workbook. {MEND}")
    length = max(data.count(b"\n"), data.count(b"\r"))
    check_size(length, 1)
    lines = io.TextIOWrapper(io.BytesIO(data), encoding)
    top = list(islice(lines, TOP_ROWS))
    _at_most(max(map(len, top), default=0), MAX_ROW_LENGTH, "characters in one row")
    if top and (declared := re.match(r'"?sep=(.)', top[0], re.IGNORECASE)):
        delimiter, top[0] = declared[1], "\n"
    else:
        # csv.Sniffer gives up at a title line, so take the mark on which most rows agree.
        # The comma comes last, and so loses a tie: it may well be a decimal comma.
        delimiter = max("\t;|,", key=lambda mark: _usual_width(top, mark)[1])
    check_size(length, _usual_width(top, delimiter)[0])
    return _split(chain(top, lines), delimiter), delimiter


def _usual_width(lines: list[str], delimiter: str) -> tuple[int, int]:
    """The commonest number of cells in a row (two or more), and how many rows have it."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def _split(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    # Without `strict`, a stray quote would swallow the rows below it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f'row {line} has a stray quote (") ({error}). Remove it.') from None


def sheet_rows(data: bytes, sheet: str | None) -> tuple[Iterator[Row], str]:
    """The rows and the name of this sheet, or of the first visible one that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"there is no sheet {sheet!r}. Choose from {book.sheet_names}.")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = map(book.get_sheet_by_name, visible if sheet is None else [sheet])
        # The library announces a change to how it treats merged cells, which we do not use.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            found = next((s for s in sheets if s.height > 1 and s.width > 1), None)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ValueError(f"the file is not a workbook that opens ({error}). {MEND}") from None
    if found is None:
        raise ValueError("found no table: it takes a row of names, a row of data and two columns.")
    check_size(found.height, found.width)
    rows = ([*map(as_text, row)] for row in found.to_python(skip_empty_area=False))
    return enumerate(rows, start=1), found.name


def as_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Measure the sheets first: one stray, distant cell would make them fill all memory."""
    _at_most(sum(part.file_size for part in archive.filelist), MAX_UNPACKED_BYTES, "unpacked bytes")
    for part in archive.namelist():
        xml = archive.read(part) if "worksheets/" in part else b""
        filled_cell = rb' r="([A-Z]+)(\d+)"[^>/]*>'
        if last := re.match(rb"(?s).*" + filled_cell, xml):
            letters = {cell[1] for cell in re.finditer(filled_cell, xml)}
            check_size(int(last[2]), max(map(_column_number, letters)))


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
