"""Which rows of a file are names, which are examples, and which are titles, notes or totals."""

import re
from collections import Counter
from statistics import median_high, mode

import numpy as np

from linedu.data.tables.columns import MISSING, Column, is_number, listed, tidy
from linedu.data.tables.files import TOP_ROWS, Cells, Row
from linedu.mathematics.inputs import Array

YEAR = re.compile(r"(19|20)\d\d")
TOTAL = re.compile(
    r"(?i)(.* )?(sub-?)?(totals?|sum|summe|razem|suma|итого|합계|총계|소계|合計)\b.*"
)
STATISTIC = re.compile(
    r"(?i)(mean|average|avg|median|st(an)?d(ard)?[. ]*(dev\w*)?|sd|var(iance)?|m(in|ax)(imum)?"
    r"|count|\d\d%|średnia|평균|平均)[.:]?"
)
MOST_SUMMARIES = 8  # in one block at the top or the bottom


def arrange(rows: list[Row], names_row: int | None) -> tuple[list[Column], int, list[str]]:
    """The columns, the row that names them (0 if none does), and notes on the rows skipped."""
    rows = [row for row in rows if any(map(str.strip, map(str, row[1])))]
    top = _Top(rows[:TOP_ROWS])
    if names_row is None:
        names_row = top.names_row()
    header = next((cells for line, cells in rows if line == names_row), ())
    if names_row and not header:
        raise ValueError(f"row {names_row!r} is empty or not in the file, so it has no names.")
    first = start = sum(line <= names_row for line, _ in rows[:names_row]) or top.first_example()
    while header and start < len(top.rows) - 1 and top.is_units(rows[start][1]):
        start += 1
    end = len(rows)
    while end > start + 1 and top.is_note(rows[end - 1][1]):
        end -= 1
    if start == end:
        raise ValueError("there are column names, but no rows of data below them.")
    body = [row for row in rows[start:end] if row[1] != header]
    columns = _columns(header, body or rows[start:end])
    summaries = _summary_rows(columns)
    if summaries:
        columns = _columns(header, [row for n, row in enumerate(body) if n not in summaries])
    skipped = {
        "above the table": [row for row in rows[:first] if row[0] != names_row],
        "units or other words where numbers belong": rows[first:start],
        "the names again": [row for row in rows[start:end] if row[1] == header],
        "a total or another summary of the examples": [body[n] for n in sorted(summaries)],
        "a note below the table": rows[end:],
    }
    notes = [
        f"Skipped row{'s' * (len(found) > 1)} {listed([line for line, _ in found])}: {cause}."
        for cause, found in skipped.items()
        if found
    ]
    return columns, names_row, notes


class _Top:
    """The first rows of a file, and what they show about its columns."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        filled = [len(_filled(cells)) for _, cells in rows]
        self.width = median_high([count for count in filled if count > 1] or [0])
        if self.width == 0:
            raise ValueError("found no table. Put commas, semicolons or tabs between its columns.")
        # Above row names there is an empty cell, which counts.
        self.wide = [
            (line, cells)
            for (line, cells), count in zip(rows, filled, strict=True)
            if count + (cells[0] == "" and len(cells) == 2) > max(1, self.width / 2)
        ]
        self.length = mode(len(cells) for _, cells in self.wide)
        self.uses = Counter(item for _, cells in self.wide for item in _filled(cells).items())
        votes: Counter[int] = Counter()
        for _, cells in self.wide[len(self.wide) // 2 :]:
            for place, cell in _filled(cells).items():
                votes[place] += 1 if is_number(cell) else -1
        self.numeric = {place for place in votes if votes[place] > 0}

    def names_row(self) -> int:
        """Of the rows above the examples, the one with the most names."""
        above = []
        for line, cells in self.wide:
            if self._could_be_names(cells):
                above.append((line, {*_filled(cells).values()}))
            elif len(_filled(cells)) >= self.width:
                break
        if not self.numeric:
            return above[0][0] if above and above[0][0] == self.wide[0][0] else 0
        lines = {line for line, _ in self.rows}

        def merit(row: tuple[int, set[str]]) -> tuple[int, int, bool]:
            """Words count for more than years. A title is often followed by an empty row."""
            return sum(not is_number(cell) for cell in row[1]), len(row[1]), row[0] + 1 in lines

        return max(above, key=merit)[0] if above else 0

    def first_example(self) -> int:
        for place, (line, cells) in enumerate(self.rows):
            sparse = len(cells) == self.length and any(map(is_number, map(tidy, cells)))
            if sparse or line == self.wide[0][0]:
                return place
        return 0

    def _could_be_names(self, cells: Cells) -> bool:
        filled = _filled(cells)
        numbers = {place: cell for place, cell in filled.items() if is_number(cell)}
        repeated = [place for place in filled if self.uses[place, filled[place]] > 1]
        if not numbers:
            return self._has_stray_words(cells) or 2 * len(repeated) < len(filled)
        if set(repeated) - set(numbers):
            return False
        written, count = [*numbers.values()], len(numbers)
        if self._has_stray_words(cells):
            return 2 * count <= len(filled) or written == sorted(written, key=lambda n: (len(n), n))
        if all(map(YEAR.fullmatch, written)):
            last = _filled(self.wide[-1][1])
            return not any(YEAR.fullmatch(last.get(place, "")) for place in numbers)
        counting = [*map(str, range(count + 1))]
        from_zero, from_one = written == counting[:-1], written == counting[1:]
        return (from_zero and count > 1 or from_one and count > 2) and len(repeated) < len(filled)

    def _has_stray_words(self, cells: Cells) -> bool:
        """Whether there is a word in a column of numbers."""
        return any(p in self.numeric and not is_number(c) for p, c in _filled(cells).items())

    def is_units(self, cells: Cells) -> bool:
        like_others = (is_number(c) or self.uses[p, c] > 1 for p, c in _filled(cells).items())
        return self._has_stray_words(cells) and not any(like_others)

    def is_note(self, cells: Cells) -> bool:
        first, *others = [cell for cell in map(tidy, cells) if cell]
        if is_number(first) or first.lower() in MISSING:
            return False
        prose = " " in first or first.endswith(":") or first.startswith(("#", "*"))
        if len(cells) == self.length:
            return not others and (prose or self._has_stray_words(cells))
        return (prose and len(cells) < self.length) or not any(map(is_number, others))


def _filled(cells: Cells) -> dict[int, str]:
    return {p: cell for p, cell in enumerate(map(tidy, cells)) if cell.lower() not in MISSING}


def _columns(header: Cells, body: list[Row]) -> list[Column]:
    top = [row for _, row in body[:TOP_ROWS]]
    usual = mode(map(len, top))
    # R's write.table leaves no cell above its row names, which all differ and have no decimals.
    row_names = {row[0] for row in top if not re.fullmatch(r"-?\d*[.,]\d+", tidy(row[0]))}
    if len(header) == usual - 1 and len(row_names) == len(top) and any(row[-1] for row in top):
        header = ("", *header)
    names = _distinct_names(header) or [f"column {place + 1}" for place in range(usual)]
    width, cells = len(names), list[object]()
    for line, row in body:
        # Empty cells at the ends are harmless if rows usually have them. In one row alone,
        # a cell too many or too few may have moved its neighbours into the wrong columns.
        if len(row) != width:
            if len(row) != usual or "".join(row[width:] + header[usual:]).strip():
                raise ValueError(
                    f"row {line} has {len(row)} cells ({listed(row)}), but the table has {width} "
                    "columns. Give it one cell for each column, or delete it if it is a note."
                )
            row = (row + ("",) * width)[:width]
        cells += row
    lines, columns = np.array([line for line, _ in body]), list[Column]()
    for place, name in enumerate(names):
        if (header and tidy(header[place])) or any(map(tidy, cells[place::width])):
            columns.append(Column(name, cells[place::width], lines, is_first=not columns))
    return columns


def _distinct_names(header: Cells) -> list[str]:
    """A column with no name, or with a shared one, is told apart by its place."""
    names = [*map(tidy, header)]
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else f"{name} [column {place}]".strip()
        for place, name in enumerate(names, start=1)
    ]


def _summary_rows(columns: list[Column]) -> set[int]:
    """The rows whose numbers are statistics of other rows, too exactly for it to be chance."""
    numeric = [column for column in columns if column.is_numeric and not column.is_identifier]
    named, odd = _marked_rows(columns)
    rows = np.arange(len(columns[0].cells))
    unnamed, found = np.delete(rows, [*named]), set()
    marks = [-1, *sorted(named | odd), len(rows)]
    for before, row, after in zip(marks, marks[1:], marks[2:], strict=False):
        # A subtotal stands below or above its group.
        groups = rows[before + 1 : row], rows[row + 1 : after]
        limit = 0.06 if row in named else 0.001 / len(odd)
        if min(_chance(numeric, row, group) for group in groups) < limit:
            found.add(row)
    outside = {row for row in named if len(unnamed) and not unnamed[0] < row < unnamed[-1]}
    found |= {row for row in outside if _chance(numeric, row, unnamed, named=True) <= 1}
    for step in 1, -1:  # a block at the top, then one at the bottom
        rest = np.delete(rows, [*found])[::step]
        for size in range(MOST_SUMMARIES, 0, -1):
            block, others = rest[:size], rest[size:]
            if all(_chance(numeric, row, others) < (0.01 if row in odd else 1e-4) for row in block):
                found.update(block.tolist())
                break
    return found


def _marked_rows(columns: list[Column]) -> tuple[set[int], set[int]]:
    """The rows that are named like a summary, and those with a rare or an empty label."""
    named, odd = set(), set()
    for column in (column for column in columns if column.is_first or not column.is_numeric):
        # A true number is never a label, so one stands for all.
        cells = ["0" if isinstance(cell, float) else str(cell).strip() for cell in column.cells]
        counts, size = Counter(cells), len(cells) + 2
        has_classes = not column.is_numeric and 2 * len(counts) <= size
        rare = {cell for cell, count in counts.items() if count <= min(size / 3, 1000)}
        words = {*filter(TOTAL.fullmatch, rare)}
        if not has_classes:  # among classes, "average" may well be one
            words |= {*filter(STATISTIC.fullmatch, rare)}
        if [*map(str.lower, words)] in (["max"], ["min"]):  # alone, it is a person's name
            words.clear()
        unusual = {cell for cell in rare if not cell or (has_classes and counts[cell] == 1)}
        for row, cell in enumerate(cells if words or unusual else ()):
            if cell in words:
                named.add(row)
            elif cell in unusual:
                odd.add(row)
    return named, odd


@np.errstate(all="ignore")
def _chance(columns: list[Column], row: int, others: Array, named: bool = False) -> float:
    """Roughly how likely an example is to match statistics of the others as well as this row.

    It is infinite if the row does not match: in any cell or, for a named row, in half of them.
    """
    chances, misses = [], 0
    for column in columns:
        value, values = column.values[row], column.values[others]
        values = values[~np.isnan(values)]
        if np.isnan(value) or len(values) < 2:
            continue
        statistics = [values.sum(), values.mean(), values.std(), values.std(ddof=1)]
        statistics += [np.median(values)]
        if named:
            statistics += [
                len(values),
                values.var(ddof=1),
                *np.quantile(values, [0, 0.25, 0.75, 1]),
            ]
        rounding = column.rounding(row)
        matches = np.abs(np.array(statistics) - value) <= rounding
        # A named total may be out of date, or a sum of numbers that were rounded later.
        if (matches[0] or named) and value > 1.2 * np.abs(values).max():
            chances.append(0.005 if len(values) > 3 else 0.05)
        elif matches.any():
            as_close = np.mean(np.abs(values - value) <= rounding)
            chances.append(min(1, max(as_close, 2 * rounding / values.std())))
        elif named:
            misses += 1
        else:
            return np.inf
    return float(np.prod(chances)) if len(chances) > misses else np.inf
