"""Where a table's names and its examples are, among the rows of a file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import median_high, mode
from typing import Any

from linedu.data import files
from linedu.data.columns import LOOKS_NUMERIC, MISSING, tidy

YEAR = re.compile(r"(19|20)\d\d")


def find_header(top: list[files.Row]) -> int:
    """Of the rows above the data, the one with the most names. The others are titles."""
    filled = [[*filter(None, map(tidy, cells))] for _, cells in top]
    width = median_high([len(cells) for cells in filled if len(cells) > 1] or [0])
    if width == 0:
        raise ValueError("found no table. Put commas, semicolons or tabs between its columns.")
    wide = [place for place, cells in enumerate(filled) if len(cells) > max(1, width / 2)]
    numbers = {place: [*filter(LOOKS_NUMERIC.fullmatch, filled[place])] for place in wide}
    # Years do not count as data here, because they may well name columns.
    data = [place for place in wide if not all(map(YEAR.fullmatch, numbers[place]))]
    if not data:
        return wide[0]
    first = next((place for place in data if len(filled[place]) >= width), data[0])
    above = [place for place in wide if place < first and place not in data]
    if not above:
        raise ValueError(
            f"row {top[first][0]} holds numbers ({some(numbers[first])}), and no row above it "
            f"names all {width} columns. Give each column a name with a letter in it."
        )

    def names(place: int) -> tuple[int, int]:
        cells = {cell.lower() for cell in filled[place]} - MISSING
        return len(cells - {*numbers[place]}), len(cells)  # words count for more than years

    return max(reversed(above), key=names)  # in a tie, the row nearest to the data


def body(
    header: list[str], top: list[files.Row], rest: Iterator[files.Row]
) -> tuple[list[int], list[str]]:
    """Each row's number, and all the cells in reading order."""
    if not top:
        raise ValueError("there are column names, but no rows of data below them.")
    width, usual = len(header), mode(len(row) for _, row in top)
    files.check_size(1, width)
    lines, cells = [], []
    for line, row in chain(top, rest):
        # Empty cells at the ends are harmless if rows usually have them. In one row alone,
        # a cell too many or too few may have moved its neighbours into the wrong columns.
        if len(row) != width:
            if len(row) != usual or "".join(row[width:] + header[usual:]).strip():
                raise ValueError(
                    f"row {line} has {len(row)} cells ({some(row)}), but the row of names has "
                    f"{width}. Give it one for each column, or delete it if it is a note."
                )
            row = (row + [""] * width)[:width]
        lines.append(line)
        cells += row
    return lines, cells


def distinct_names(header: list[str]) -> list[str]:
    """A column with no name, or with a shared one, is told apart by its place."""
    names = [*map(tidy, header)]
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else f"{name} [column {place}]".strip()
        for place, name in enumerate(names, start=1)
    ]


def some(values: Sequence[Any]) -> str:
    return ", ".join(repr(value)[:60] for value in values[:20]) + (", …" if values[20:] else "")
