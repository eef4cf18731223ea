"""From an Excel workbook to its rows of text."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator

from linedu.data.files import MAX_UNPACKED_BYTES, MEND, Row, at_most, check_size

STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # of xlsx and xls files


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
    at_most(sum(part.file_size for part in archive.filelist), MAX_UNPACKED_BYTES, "unpacked bytes")
    for part in archive.namelist():
        xml = archive.read(part) if "worksheets/" in part else b""
        filled_cell = rb' r="([A-Z]+)(\d+)"[^>/]*>'
        if last := re.match(rb"(?s).*" + filled_cell, xml):
            letters = {cell[1] for cell in re.finditer(filled_cell, xml)}
            check_size(int(last[2]), max(map(_column_number, letters)))


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
