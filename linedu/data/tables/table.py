"""Your own data: a table, and a dataset of the columns that you choose from it."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from linedu.data.dataset import Dataset
from linedu.data.tables import files, layout
from linedu.data.tables.columns import Column, folded, listed, tidy
from linedu.mathematics.inputs import Array

MOST_CATEGORIES = 12  # of a text feature
NEEDS = f"A feature needs numbers, or from 2 to {MOST_CATEGORIES} different words."
TARGET_NAMES = {"target", "label", "outcome", "species", "survived"}


def load(
    path: Any,
    *,
    features: str | Sequence[str],
    target: str,
    classes: Sequence[Any] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    names_row: int | None = None,
) -> Dataset:
    """The chosen columns of a file or a DataFrame. `classes=(a, b)` keeps only those two."""
    table = read_table(path, sheet=sheet, encoding=encoding, names_row=names_row)
    data = table.dataset(features, target, classes)
    for note in table._skipped + _merged_spellings(table._chosen(features, target)):
        warnings.warn(f"{table.name}: {note}", stacklevel=2)
    return data


def read_table(
    source: Any,
    name: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    names_row: int | None = None,
) -> "Table":
    """The table in a DataFrame or in a file, given by its path or as bytes with a name.

    `names_row` is the number of the row that names the columns, from 1, or 0 if none does.
    """
    name = name or (Path(source).name if isinstance(source, str | Path) else "the table")
    try:
        contents = files.read(source, sheet, encoding)
        return Table(contents, name, 1 if hasattr(source, "to_csv") else names_row)
    except (ValueError, OSError, LookupError) as error:
        raise ValueError(f"{name}: {error}") from None


class Table:
    """Named columns of text. A cell that cannot be read matters only if its column is chosen."""

    def __init__(self, contents: files.Contents, name: str, names_row: int | None = None) -> None:
        self.name, self.sheet, self.sheets = name, contents.sheet, contents.sheets
        self._delimiter, self._file_notes = contents.delimiter, contents.notes
        columns, self.names_row, self._skipped = layout.arrange(contents.rows, names_row)
        self._columns = {column.name: column for column in columns}
        self.columns, self.lines = tuple(self._columns), columns[0].lines
        self.identifiers = tuple(column.name for column in columns if column.is_identifier)

    def __len__(self) -> int:
        return len(self.lines)

    def __repr__(self) -> str:
        return f"Table({self.name}: {len(self)} rows, {len(self.columns)} columns)"

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was assumed or skipped, in sentences."""
        notes = self._file_notes + self._skipped
        if not self.names_row:
            notes.append("No row names the columns, so they are called column 1, column 2, …")
        if self.identifiers:
            notes.append(f"Row numbers and ids make poor features: {listed(self.identifiers)}.")
        for column in (column for column in self._columns.values() if column.is_numeric):
            if fault := self._faults[column.name]:
                notes.append(f"Not offered as a feature: {fault}")
            elif column.sample[0].endswith("%"):
                notes.append(f"Percentages in {column.name!r} are read as fractions: 12% is 0.12.")
        return (*notes, *_merged_spellings([*self._columns.values()]))

    @property
    def features(self) -> tuple[str, ...]:
        """The columns that can be features: numbers, or text with a few different values."""
        return tuple(name for name, fault in self._faults.items() if not fault)

    @cached_property
    def _faults(self) -> dict[str, str]:
        faults = dict.fromkeys(self.columns, "")
        for name, column in self._columns.items():
            try:
                self._feature(column, self._usual_mark([column]))
            except ValueError as error:
                faults[name] = str(error)
        return faults

    def suggest(self, target: str | None = None) -> dict[str, Any]:
        """Arguments for `dataset`: a likely target or this one, its features and two classes."""
        output = self.column(self._likely_target() if target is None else target)
        y = output.values if output.is_numeric else output.words()
        classes = None
        if not output.is_numeric and len(output.labels) > 2:
            labels, counts = np.unique(y[y != ""], return_counts=True)
            classes = tuple(sorted(labels[np.argsort(-counts, kind="stable")[:2]].tolist()))
        rows = np.isin(y, classes) if classes else ~_missing(y)
        least, features = 0.7 * rows.sum(), []
        others = [self._columns[name] for name in self.features if name != output.name]
        others = [column for column in others if not column.is_identifier] or others
        for column in sorted(others, key=lambda column: not column.is_numeric):
            values = self._feature(column, self._usual_mark([column]))
            left = rows & ~_missing(values)
            # A column with many gaps would cost too many rows, or a whole class.
            if left.sum() >= least and _varies(values[left]) and _varies(y[left]):
                rows = left
                features.append(column.name)
        if not features:
            raise ValueError(f"{self.name} has no feature to predict {output.name!r} from. {NEEDS}")
        return {"features": features, "target": output.name, "classes": classes}

    def _likely_target(self) -> str:
        """By its name; else classes in the last or the first column; else the last column."""
        usable = [name for name in self.features if name not in self.identifiers]
        columns = map(self.column, usable or self.columns)
        sizes = {c.name: len(set(c.sample) if c.is_numeric else c.labels) for c in columns}
        names = [name for name in sizes if sizes[name] > 1] or [*sizes]
        words = [name for name in names if not self.is_numeric(name)]
        ends = names[-1], names[0]
        return [
            *(name for name in names if folded(name) in TARGET_NAMES),
            *(name for name in ends if sizes[name] == 2),
            *(name for name in ends if name in words),
            names[-1],
        ][0]

    def head(self, n: int = 5) -> list[tuple[str, ...]]:
        """The first rows, as text."""
        return list(zip(*(map(tidy, c.cells[:n]) for c in self._columns.values()), strict=True))

    def is_numeric(self, column: str) -> bool:
        """Whether most of the values are numbers."""
        return self.column(column).is_numeric

    def labels(self, column: str) -> tuple[Any, ...]:
        """The distinct values, sorted: numbers if all of them are, otherwise text."""
        found = self.column(column)
        if found.is_numeric:
            with suppress(ValueError):
                found.check_codes()
                return _distinct(found.numbers(self._usual_mark([found]), self._delimiter))
        return tuple(found.labels)

    def dataset(
        self, features: str | Sequence[str], target: str, classes: Sequence[Any] | None = None
    ) -> Dataset:
        """These columns as examples, without the rows in which one of them is missing."""
        *inputs, output = columns = self._chosen(features, target)
        mark = self._usual_mark(columns)
        values = [self._feature(column, mark) for column in inputs]
        chosen = () if classes is None else self._two_classes(output, classes)
        as_text = chosen and all(isinstance(c, str) for c in (*chosen, *(classes or ())))
        numeric = output.is_numeric and not as_text
        if numeric:
            output.check_codes()
        y = output.numbers(mark, self._delimiter) if numeric else output.words(chosen)

        wanted = _missing(y) | (np.isin(y, chosen) if chosen else True)
        complete = wanted & ~np.any([*map(_missing, [*values, y])], axis=0)
        if not complete.any():
            names = [column.name for column in columns]
            raise ValueError(f"no row has a value in all of {names}. Choose other columns.")
        found = _distinct(y[complete])
        if chosen and found != chosen:
            raise ValueError(f"in column {output.name!r} only {found[0]!r} has complete rows.")
        X: dict[str, Array] = {}
        for column, feature in zip(inputs, values, strict=True):
            X |= _indicators(column.name, feature[complete])
        return Dataset(
            np.column_stack([*X.values()]),
            y[complete],
            features=tuple(X),
            target=output.name,
            classes=found if not numeric or len(found) == 2 else (),
            left_out=int((wanted & ~complete).sum()),
            lines=self.lines[complete],
        )

    def _chosen(self, features: str | Sequence[str], target: str) -> list[Column]:
        names = [features] if isinstance(features, str) else features
        columns = [*map(self.column, [*names, target])]
        if len(set(columns)) < max(2, len(columns)):
            raise ValueError("choose one feature or more and a target, each a different column.")
        return columns

    def column(self, name: str) -> Column:
        """The column with this name, whatever its case or spacing."""
        if name in self._columns:
            return self._columns[name]
        alike = [title for title in self.columns if folded(title) == folded(str(name))]
        if len(alike) != 1:
            where = f"in row {self.names_row}" if self.names_row else "given to its columns"
            names = f"The names {where} are {listed(self.columns)}."
            raise ValueError(f"{self.name} has no column {name!r}. {names}")
        return self._columns[alike[0]]

    def _usual_mark(self, columns: list[Column]) -> str | None:
        """The decimal mark that these columns show."""
        shown = {c.decimal_marks[0] for c in columns if c.is_numeric and len(c.decimal_marks) == 1}
        return shown.pop() if len(shown) == 1 else None

    def _feature(self, column: Column, usual_mark: str | None) -> Array:
        if column.is_numeric:
            return column.numbers(usual_mark, self._delimiter)
        if not _has_categories(column):
            held = listed(column.sample[:3]) or "nothing"
            raise ValueError(f"column {column.name!r} holds {held}. {NEEDS}")
        return column.words()

    def _two_classes(self, column: Column, classes: Sequence[Any]) -> tuple[Any, ...]:
        labels = self.labels(column.name)
        # An exact spelling comes first, and may name a label that would count as missing.
        exact = {label: label for label in column.spellings.values() if label}
        exact = {} if labels and not isinstance(labels[0], str) else exact
        by_folded, chosen = {folded(str(label)): label for label in labels}, set()
        for wish in [classes] if isinstance(classes, str) else classes:
            text = str(wish).removesuffix(".0") if isinstance(wish, Real) else str(wish)
            label = exact.get(text, by_folded.get(folded(text)))
            if label is None:
                raise ValueError(
                    f"column {column.name!r} has no class {wish!r}, only {listed(labels)}."
                )
            chosen.add(label)
        if len(chosen) != 2:
            raise ValueError(f"classes must be two different ones of {listed(labels)}.")
        return tuple(sorted(chosen))


def _has_categories(column: Column) -> bool:
    """Whether it has a few different words. Among more than three rows, some must repeat."""
    few = len(set(map(folded, column.sample))) <= MOST_CATEGORIES  # a quick look first
    return few and 2 <= len(column.labels) <= min(MOST_CATEGORIES, max(3, len(column.cells) - 1))


def _indicators(name: str, values: Array) -> dict[str, Array]:
    """Numbers as they are. For words, a column of 0 and 1 for each but the first."""
    if values.dtype == float:
        return {name: values}
    labels = _distinct(values)
    return {f"{name} = {label}": 1.0 * (values == label) for label in labels[1:] or labels}


def _merged_spellings(columns: list[Column]) -> list[str]:
    notes = []
    for column in columns:
        if not column.is_numeric and _has_categories(column):
            pairs = {(tidy(cell), label) for cell, label in column.spellings.items()}
            if merged := [f"{a!r} is read as {b!r}" for a, b in sorted(pairs) if a != b]:
                notes.append(f"In column {column.name!r}, {', '.join(merged)}.")
    return notes


def _missing(y: Array) -> Array:
    return np.isnan(y) if y.dtype == float else y == ""


def _varies(values: Array) -> bool:
    return bool((values != values[:1]).any())


def _distinct(y: Array) -> tuple[Any, ...]:
    values = np.unique(y[~_missing(y)]).tolist()
    return tuple(int(v) if isinstance(v, float) and v.is_integer() else v for v in values)
