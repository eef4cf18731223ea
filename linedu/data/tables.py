"""Your own data: a table, and a dataset of the columns that you choose from it."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from linedu.data import delimited, files, workbooks
from linedu.data.columns import Column, key, tidy
from linedu.data.dataset import Dataset
from linedu.data.layout import body, distinct_names, find_header, some
from linedu.mathematics.inputs import Array

SUMMARY = re.compile(r"((grand|sub)?totals?|sum|mean|average|razem|suma|średnia|합계|총계|평균):?")


def load(
    path: str | Path,
    *,
    features: str | Sequence[str],
    target: str,
    classes: Sequence[Any] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """The chosen columns of a CSV, TSV or Excel file. `classes=(a, b)` keeps only those two."""
    return read_table(path, sheet=sheet, encoding=encoding).dataset(features, target, classes)


def read_table(
    source: str | Path | bytes | bytearray | memoryview,
    name: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> "Table":
    """The table in a file, given by its path or as the bytes and the name of an upload."""
    name = name or (Path(source).name if isinstance(source, str | Path) else "the upload")
    try:
        data = files.contents(source)
        if data.startswith(workbooks.STARTS):
            rows, sheet = workbooks.sheet_rows(data, sheet)
            return Table(rows, name, sheet=sheet)
        if not data:
            raise ValueError("the file is empty.")
        rows, delimiter = delimited.text_rows(data, encoding)
        return Table(rows, name, delimiter=delimiter)
    except (UnicodeError, csv.Error) as error:
        raise ValueError(f"{name}: this is not a readable table ({error}). {files.MEND}") from None
    except (ValueError, OSError, LookupError) as error:
        raise ValueError(f"{name}: {error}") from None


class Table:
    """Named columns of text. A column is interpreted only once it is chosen."""

    def __init__(
        self, rows: Iterator[files.Row], name: str, delimiter: str = "", sheet: str | None = None
    ) -> None:
        self.name, self.sheet, self._delimiter = name, sheet, delimiter
        rows = (row for row in rows if "".join(row[1]).strip())
        top = list(islice(rows, files.TOP_ROWS))
        start = find_header(top)
        self._header_line, header = top[start]
        lines, cells = body(header, top[start + 1 :], rows)
        self._lines = np.array(lines)
        self._columns = {
            title: Column(title, cells[place :: len(header)], self._lines)
            for place, title in enumerate(distinct_names(header))
            if tidy(header[place]) or any(map(str.strip, cells[place :: len(header)]))
        }
        self.columns = tuple(self._columns)

    def __len__(self) -> int:
        return len(self._lines)

    def __repr__(self) -> str:
        return f"Table({self.name}: {len(self)} rows, {len(self.columns)} columns)"

    def head(self, n: int = 5) -> list[tuple[str, ...]]:
        """The first rows, as text."""
        return list(zip(*(map(tidy, c.cells[:n]) for c in self._columns.values()), strict=True))

    def is_numeric(self, column: str) -> bool:
        """Whether most of the values are numbers."""
        return self._column(column).is_numeric

    def labels(self, column: str) -> tuple[Any, ...]:
        """The distinct values, sorted: numbers if all of them are, otherwise text."""
        if self.is_numeric(column):
            with suppress(ValueError):
                return _distinct(self._numeric_target(self._column(column)))
        return _distinct(self._column(column).words())

    def dataset(
        self, features: str | Sequence[str], target: str, classes: Sequence[Any] | None = None
    ) -> Dataset:
        """These columns as examples, without the rows in which one of them is missing."""
        inputs = [*map(self._column, [features] if isinstance(features, str) else features)]
        output = self._column(target)
        if not inputs or len({*inputs, output}) <= len(inputs):
            raise ValueError("choose one feature or more and a target, each a different column.")
        X = np.column_stack([self._numbers(column) for column in inputs])
        chosen = None if classes is None else self._two_classes(output.name, classes)
        numeric = output.is_numeric and not (chosen and isinstance(chosen[0], str))
        if output.is_numeric and not numeric and not all(isinstance(c, str) for c in classes or ()):
            self._numeric_target(output)  # classes given as numbers: report the stray text
        y = self._numeric_target(output) if numeric else output.words()

        wanted = _missing(y) | (True if chosen is None else np.isin(y, chosen))
        complete = wanted & ~_missing(y) & ~np.isnan(X).any(axis=1)
        if not complete.any():
            names = [column.name for column in (*inputs, output)]
            raise ValueError(f"no row has a value in all of {names}. Choose other columns.")
        X, y, left_out = X[complete], y[complete], int((wanted & ~complete).sum())
        self._refuse_totals(np.flatnonzero(complete), np.column_stack([X, y]) if numeric else X)
        found = _distinct(y)
        if chosen and found != chosen:
            raise ValueError(f"in column {output.name!r} only {found[0]!r} has complete rows.")
        return Dataset(
            X,
            y,
            features=tuple(column.name for column in inputs),
            target=output.name,
            classes=found if not numeric or len(found) == 2 else (),
            left_out=left_out,
            lines=self._lines[complete],
        )

    def _column(self, name: str) -> Column:
        alike = [title for title in self.columns if key(title) == key(str(name))]
        if name not in self._columns and len(alike) != 1:
            names = f"The names in row {self._header_line} are {some(self.columns)}."
            raise ValueError(f"{self.name} has no column {name!r}. {names}")
        return self._columns[name if name in self._columns else alike[0]]

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The mark that the file uses, for a column that does not show its own."""
        if self.sheet is not None:
            return "."
        shown = [column.decimal_marks for column in self._columns.values()]
        marks = {mark for fitting in shown if len(fitting) == 1 for mark in fitting}
        return marks.pop() if len(marks) == 1 else None

    def _numbers(self, column: Column) -> Array:
        mark = self._decimal_mark
        # Programs that put commas between cells write 1.234 for a little more than one.
        if mark is None and self._delimiter == "," and "," not in "".join(column.cells):
            mark = "."
        return column.numbers(mark, typed=self.sheet is not None)

    def _numeric_target(self, column: Column) -> Array:
        column.check_codes()
        return self._numbers(column)

    def _two_classes(self, target: str, classes: Sequence[Any]) -> tuple[Any, ...]:
        labels = self.labels(target)
        by_key = {key(str(label)): label for label in labels}
        chosen = set()
        for wish in [classes] if isinstance(classes, str) else classes:
            label = by_key.get(key(workbooks.as_text(wish)))
            if label is None:
                raise ValueError(f"column {target!r} has no class {wish!r}, only {some(labels)}.")
            chosen.add(label)
        if len(chosen) != 2:
            raise ValueError(f"classes must be two different ones of {some(labels)}.")
        return tuple(sorted(chosen))

    def _refuse_totals(self, rows: Array, values: Array) -> None:
        """A row of totals at the bottom would pass for one more example, and a huge one."""
        for column in self._columns.values():
            for row in rows[rows >= len(self) - 5]:
                cell = column.cells[row]
                if SUMMARY.fullmatch(key(cell)) and column.cells.count(cell) == 1:
                    raise column.error(row, "marks a summary, not an example. Delete that row.")
        above, last = values[:-1], values[-1]
        with np.errstate(over="ignore", invalid="ignore"):
            sums = np.isclose(above.sum(axis=0), last, rtol=1e-4, atol=0) & (last > 0)
        # One column, or a few rows, may add up by chance.
        if np.sum(sums & (np.count_nonzero(above, axis=0) > 3)) > 1:
            line = self._lines[rows[-1]]
            raise ValueError(f"row {line} holds the totals of the rows above it. Delete that row.")


def _missing(y: Array) -> Array:
    return np.isnan(y) if y.dtype == float else y == ""


def _distinct(y: Array) -> tuple[Any, ...]:
    values = np.unique(y[~_missing(y)]).tolist()
    return tuple(int(v) if isinstance(v, float) and v.is_integer() else v for v in values)
