"""From a CSV or TSV file to its rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from linedu.data.files import (
    MAX_ROW_LENGTH,
    MEND,
    TOP_ROWS,
    Row,
    at_most,
    check_size,
)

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


def text_rows(data: bytes, encoding: str | None) -> tuple[Iterator[Row], str]:
    """The rows of a CSV or TSV file, and the delimiter between their cells."""
    import chardet

    if not encoding:
        guess = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
        encoding = guess["encoding"]
    if encoding is None:
        raise ValueError(f"the file is neither text nor a workbook. {MEND}")
    length = max(data.count(b"\n"), data.count(b"\r"))
    check_size(length, 1)
    lines = io.TextIOWrapper(io.BytesIO(data), encoding)
    top = list(islice(lines, TOP_ROWS))
    at_most(max(map(len, top), default=0), MAX_ROW_LENGTH, "characters in one row")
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
