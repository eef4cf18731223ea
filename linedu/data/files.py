"""A file's bytes, and the limits on what is read."""

from pathlib import Path

MAX_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000  # an xlsx file is a zip archive
MAX_ROWS = 1_048_576  # as many as an Excel sheet has
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_ROW_LENGTH = 100_000  # characters
TOP_ROWS = 100  # enough to tell how a table is laid out

MEND = "Save the table as 'CSV UTF-8' or as xlsx."

Row = tuple[int, list[str]]  # its number in the file, and its cells


def contents(source: str | Path | bytes | bytearray | memoryview) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        at_most(len(source), MAX_BYTES, "bytes")
        return bytes(source)
    path = Path(source).expanduser()
    if not path.is_file():
        cause = "a folder, not a file" if path.is_dir() else "not a file that exists"
        raise ValueError(f"{path.absolute()} is {cause}. Give the path of a CSV or xlsx file.")
    at_most(path.stat().st_size, MAX_BYTES, "bytes")
    return path.read_bytes()


def check_size(rows: int, columns: int) -> None:
    at_most(rows, MAX_ROWS, "rows")
    at_most(columns, MAX_COLUMNS, "columns")
    at_most(rows * columns, MAX_CELLS, "cells")


def at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ValueError(
            f"the file spans {count:,} {things}, and the limit is {limit:,}. "
            "Copy the part that you need into a new file."
        )
