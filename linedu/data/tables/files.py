"""From a text file, a workbook or a DataFrame to rows of cells."""

import csv
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mode
from typing import Any
from xml.etree import ElementTree

from linedu.data.tables.columns import is_number

MAX_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000  # an xlsx file is a zip archive
MAX_ROWS = 1_048_576  # as many as an Excel sheet has
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_ROW_LENGTH = 100_000  # characters
TOP_ROWS = 100  # enough to tell how a table is laid out

ENCODINGS = {
    "Unicode": "utf-8",
    "Western": "cp1252",
    "Polish, Czech": "cp1250",
    "Cyrillic": "cp1251",
    "Korean": "cp949",
    "Japanese": "shift_jis_2004",  # short Western files would pass for the looser cp932
    "Chinese": "gb18030",
}
# Chinese is not guessed, because short Korean files pass for it.
GUESSED = {*ENCODINGS.values(), "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"} - {"gb18030"}
MEND = "Save the table as 'CSV UTF-8' or as xlsx."

Cells = tuple[Any, ...]  # text, or a workbook's values; many lists would slow garbage collection
Row = tuple[int, Cells]  # its number in the file, and its cells


@dataclass
class Contents:
    rows: list[Row]
    delimiter: str = ""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)


def read(source: Any, sheet: str | None, encoding: str | None) -> Contents:
    if hasattr(source, "to_csv"):
        _check_size(*source.shape)
        text = source.to_csv(index=any(source.index.names), header=[*map(str, source.columns)])
        return Contents(_split(io.StringIO(text), ","), ",")
    try:
        data = _bytes(source)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # xlsx and xls
            return _workbook(data, sheet)
        return _text_file(data, encoding)
    except (UnicodeError, csv.Error, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"this is not a readable table ({error}). {MEND}") from None


def _bytes(source: Any) -> bytes:
    if isinstance(source, str | Path):
        path = Path(source).expanduser()
        if not path.is_file():
            cause = "a folder, not a file" if path.is_dir() else "not a file that exists"
            raise ValueError(f"{path.absolute()} is {cause}. Give the path of a CSV or xlsx file.")
        _at_most(path.stat().st_size, MAX_BYTES, "bytes")
        source = path.read_bytes()
    if not isinstance(source, bytes | bytearray | memoryview):
        raise ValueError(f"give a path, bytes or a pandas DataFrame, not {type(source).__name__}.")
    if source[:2] == b"\x1f\x8b":
        source = gzip.GzipFile(fileobj=io.BytesIO(source)).read(MAX_BYTES + 1)
    _at_most(len(source), MAX_BYTES, "bytes")
    if not source:
        raise ValueError("the file is empty.")
    return bytes(source)


def _check_size(rows: int, columns: int) -> None:
    _at_most(rows, MAX_ROWS, "rows")
    _at_most(columns, MAX_COLUMNS, "columns")
    _at_most(rows * columns, MAX_CELLS, "cells")


def _at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ValueError(
            f"the table spans {count:,} {things}, and the limit is {limit:,}. "
            "Copy the part that you need into a new file."
        )


def _text_file(data: bytes, encoding: str | None) -> Contents:
    import chardet

    used = (
        encoding or chardet.detect(data, max_bytes=len(data), include_encodings=GUESSED)["encoding"]
    )
    if used is None:
        raise ValueError(f"the file is neither text nor a workbook. {MEND}")
    notes = []
    if not (encoding or data.isascii() or used.lower().startswith("utf")):
        notes.append(f"The encoding was guessed as {used}. If letters look wrong, choose another.")
    _check_size(max(data.count(b"\n"), data.count(b"\r")), 1)
    lines = io.TextIOWrapper(io.BytesIO(data), used).readlines() or [""]
    lines[0] = lines[0].removeprefix("\ufeff")
    _at_most(max(map(len, lines[:TOP_ROWS])), MAX_ROW_LENGTH, "characters in one row")
    if declared := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE):
        delimiter, lines[0] = declared[1], ""
    else:
        delimiter = _delimiter(lines[:TOP_ROWS])
    usual = _usual_rows(lines[:TOP_ROWS], delimiter)
    _check_size(len(lines), max(map(len, usual), default=1))
    # Above a row of names without spaces, "Pets, weighed, at home" is a title and one cell.
    prose = delimiter + " "
    if lines[1:] and prose in lines[0] and prose not in lines[1] and usual[1:]:
        below = lines[1].strip().split(delimiter)
        if all(below) and len(below) == len(usual[1]) and not _numbers([below]):
            lines[0] = '"{}"'.format(lines[0].strip().replace('"', '""'))
    return Contents(_split(lines, delimiter), delimiter, notes=notes)


def _delimiter(lines: list[str]) -> str:
    """The mark on which most rows agree. csv.Sniffer would give up at a title."""
    rows = {mark: _usual_rows(lines, mark) for mark in "\t;|, "}
    best = max("\t;|,", key=lambda mark: len(rows[mark]))  # in a tie, a comma is a decimal comma
    if len(rows[" "]) > 2 * len(rows[best]) or re.match('"[^"]+" "', lines[0]):
        return " "
    # Columns that were lined up by eye have runs of both tabs and spaces.
    lined_up = best == "\t" and re.search("\t\t|  ", "".join(lines))
    no_worse = len(rows[" "]) >= len(rows[best])
    return " " if lined_up and no_worse and _numbers(rows[" "]) > _numbers(rows[best]) else best


def _numbers(rows: list[list[str]]) -> int:
    return sum(is_number(cell) for row in rows for cell in row)


def _usual_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    """The rows that have the commonest number of cells, two or more."""
    rows = [row for row in _reader(lines, delimiter, strict=False) if len(row) > 1]
    width = mode([*map(len, rows)] or [0])
    return [row for row in rows if len(row) == width]


def _reader(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _split(lines: Iterable[str], delimiter: str) -> list[Row]:
    reader = _reader(lines, delimiter, strict=True)  # or a stray quote swallows the rows below it
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, tuple(cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f'row {line} has a stray quote (") ({error}). Remove it.') from None
    return rows


def _workbook(data: bytes, sheet: str | None) -> Contents:
    """This sheet, or the first visible one that holds a table of a size that can be read."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        unpacked = sum(part.file_size for part in archive.filelist) if archive else 0
        _at_most(unpacked, MAX_UNPACKED_BYTES, "unpacked bytes")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"there is no sheet {sheet!r}. Choose from {book.sheet_names}.")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        notes = []
        for name in visible if sheet is None else [sheet]:
            xml = _sheet_xml(archive, name) if archive else b""
            try:
                _check_extent(xml)
            except ValueError as error:
                notes.append(f"Sheet {name!r} was not read: {error}")
                continue
            # The library announces a change to its defaults, which either way suit us.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                found = book.get_sheet_by_name(name)
            if found.height > 1 and found.width > 1:
                break
        else:
            raise ValueError(" ".join(notes) or "found no table of two rows and two columns.")
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, RuntimeError) as error:
        raise ValueError(f"the file is not a workbook that opens ({error}). {MEND}") from None
    _check_size(found.height, found.width)
    rows = found.to_python(skip_empty_area=False)
    with suppress(CalamineError, IndexError):  # not every format tells of merged cells
        for (top, left), (bottom, _) in sorted(found.merged_cell_ranges or ()):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    if re.search(rb'<row [^>]*hidden="[1t]', xml):
        notes.append("The sheet has hidden rows, and they were read like the others.")
    return Contents([*enumerate(map(tuple, rows), 1)], "", name, tuple(book.sheet_names), notes)


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    if "xl/workbook.xml" not in archive.namelist():
        return b""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
    link = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return archive.read("xl/" + target.removeprefix("/").removeprefix("xl/"))


def _check_extent(xml: bytes) -> None:
    """Measure a sheet before it is opened: one stray, distant cell would fill all memory."""
    filled_cell = rb' r="([A-Z]{%d,})(\d+)"[^>/]*>'
    if last := re.match(rb"(?s).*" + filled_cell % 1, xml):
        # To save time, look only beyond column Z if 26 columns are within the limit.
        shortest = 2 if 26 * int(last[2]) <= MAX_CELLS else 1
        columns = {cell[1] for cell in re.finditer(filled_cell % shortest, xml)}
        _check_size(int(last[2]), max(map(_column_number, columns), default=1))


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
