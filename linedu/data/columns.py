"""From a column of text to numbers or labels. What could be read in two ways is refused."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linedu.mathematics.inputs import Array

MAX_LABEL_LENGTH = 100
MISSING = {"", "na", "n/a", "nan", "<na>", "null", "none", "?", ".", "-", "--", "–", "—"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#num!", "#ref!"}  # Excel's failed formulas
LOOKS_NUMERIC = re.compile(r"[-−–+(]?[$€£₩]? ?[.,]?\d[\d.,'’ ]*([eE][-−+]?\d+)? ?[%€)]?")
TWO_READINGS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: about one, or a thousand?


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]*+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    return re.compile(rf"[-+]?(?=[{decimal}]?\d){whole}(?:[{decimal}]\d*+)?(?:[eE][-+]?\d+)?")


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}  # by decimal mark


def tidy(text: str) -> str:
    """Single spaces, and one spelling of each accented letter."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def key(text: str) -> str:
    """The same for texts that differ only in case or spacing."""
    return tidy(text).casefold().replace(" ", "")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: list[str]
    lines: Array

    def error(self, row: int, cause: str) -> ValueError:
        cell = tidy(self.cells[row])[:40]
        return ValueError(f"column {self.name!r}, row {self.lines[row]}: {cell!r} {cause}")

    @cached_property
    def sample(self) -> list[str]:
        """Up to about a thousand values from all along the column."""
        filled = [*filter(None, self.cells)]
        cells = map(tidy, filled[:: len(filled) // 1000 | 1])
        return [cell.replace("−", "-") for cell in cells if cell.lower() not in MISSING]

    @property
    def is_numeric(self) -> bool:
        return 2 * sum(bool(LOOKS_NUMERIC.fullmatch(c)) for c in self.sample) > len(self.sample)

    @property
    def decimal_marks(self) -> set[str]:
        """The decimal marks with which the whole sample can be read."""
        return {mark for mark in NUMBER if all(map(NUMBER[mark].fullmatch, self.sample))}

    def numbers(self, usual_mark: str | None, typed: bool) -> Array:
        """Floats, with NaN where a value is missing.

        `usual_mark` is the decimal mark of the rest of the file, if it shows one.
        `typed` is for workbooks: their true numbers say nothing about how to read text.
        """
        cells = ["" if cell.lower() in MISSING else cell for cell in self.cells]
        # A short cut for the common case: plain numbers, written as in the rest of the file.
        if usual_mark and not re.search(f"[^-+0-9eE{usual_mark}]", "".join(cells)):
            with suppress(ValueError):
                return self._finite([float(cell.replace(",", ".") or "nan") for cell in cells])
        cells = [" ".join(cell.split()).replace("−", "-") for cell in cells]
        values = dict.fromkeys(cell for cell in cells if cell.lower() not in MISSING)
        mark = self._decimal_mark(cells, values, usual_mark, typed)
        bare = str.maketrans(mark, ".", " '’" + ("," if mark == "." else "."))
        return self._finite([float(c.translate(bare)) if c in values else np.nan for c in cells])

    def _decimal_mark(
        self, cells: list[str], values: dict[str, None], usual_mark: str | None, typed: bool
    ) -> str:
        marks = [mark for mark in NUMBER if all(map(NUMBER[mark].fullmatch, values))]
        if not marks:
            fits = {mark: {*filter(NUMBER[mark].fullmatch, values)} for mark in NUMBER}
            rarer, commoner = sorted(fits.values(), key=len)
            odd = next(value for value in values if value not in commoner)
            cause = (
                "has a different decimal mark from other rows. Use the same one throughout."
                if odd in rarer
                else "is not a number. Write a plain number there, or empty the cell."
            )
            raise self.error(cells.index(odd), cause)
        mark = usual_mark if usual_mark in marks else marks[0]
        undecided = len(marks) == 2 and usual_mark is None
        if undecided or typed or mark != usual_mark:
            # Read 1,234 as a thousand only where all the evidence agrees.
            for value in filter(TWO_READINGS.fullmatch, values):
                if undecided or mark not in value:
                    whole, decimal = re.sub("[.,]", "", value), value.replace(",", ".")
                    raise self.error(
                        cells.index(value),
                        f"could be {whole} or {decimal}. Save the column without thousands "
                        "separators or, if these are decimals, with four decimal places.",
                    )
        return mark

    def _finite(self, values: list[float]) -> Array:
        numbers = np.array(values)
        if np.isinf(numbers).any():
            raise self.error(int(np.isinf(numbers).argmax()), "is too large. Use larger units.")
        return numbers

    def check_codes(self) -> None:
        """As numbers, the labels 01 and 1 would become one class."""
        written = {cell.strip() for cell in set(self.cells)}
        for code in sorted(filter(re.compile(r"0\d+").fullmatch, written)):
            if (short := code.lstrip("0") or "0") in written:
                row = [cell.strip() for cell in self.cells].index(code)
                raise self.error(row, f"and {short!r} may be one class or two. Rename one of them.")

    def words(self) -> Array:
        """Labels, each in its commonest spelling. Only "" is missing: "None" may be a class."""
        counts = Counter(self.cells)
        spelling: dict[str, str] = {}
        for cell, _ in counts.most_common():
            if len(tidy(cell)) > MAX_LABEL_LENGTH:
                raise self.error(self.cells.index(cell), "is too long for a label. Shorten it.")
            spelling.setdefault(key(cell), tidy(cell))
        label = {cell: spelling[key(cell)] for cell in counts}
        return np.array([label[cell] for cell in self.cells])
