"""From a column of text to numbers or labels. What could be read in two ways is refused."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from linedu.mathematics.inputs import Array

MAX_LABEL_LENGTH = 100
MISSING_LABEL = {"", "NA", "na", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "?"}
MISSING_LABEL |= {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"}  # Excel's failed formulas
MISSING = {*map(str.lower, MISSING_LABEL), "none", ".", "-", "--", "–", "—"}  # among numbers
UNITS = ("%", "$", "€", "£", "¥", "₩", "zł")
SIGN = "|".join(map(re.escape, UNITS))
UNIT = re.compile(rf"^([-+]?)({SIGN}) ?| ?({SIGN})$")
LOOKS_NUMERIC = re.compile(rf"[-−–+(]?({SIGN})? ?-?[.,]?\d[\d.,'’ ]*([eE][-−+]?\d+)? ?({SIGN}|\))?")
TWO_READINGS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: about one, or a thousand?
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|row.?(names?|number)|index|unnamed: 0|#|nr\.?|no\.|lp\.?|번호)"
    r"|.*[a-z]I[dD]"
)


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]*+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    return re.compile(rf"[-+]?(?=[{decimal}]?\d){whole}(?:[{decimal}]\d*+)?(?:[eE][-+]?\d+)?")


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}  # by decimal mark
OTHER_MARK = {".": ",", ",": "."}
OTHER_DECIMAL_MARK = "has a different decimal mark from other rows. Use one."
AS_PYTHON = {".": str.maketrans("", "", " '’,"), ",": str.maketrans(",", ".", " '’.")}


def tidy(cell: object) -> str:
    """A cell as text, with single spaces and one spelling of each accented letter."""
    text = repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(text: str) -> str:
    """The same for texts that differ only in case, spacing, letter width or a full stop."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def is_number(cell: str) -> bool:
    """Whether it is written like a number, in any country's style."""
    return bool(LOOKS_NUMERIC.fullmatch(cell))


def listed(values: Sequence[Any]) -> str:
    return ", ".join(repr(value)[:60] for value in values[:20]) + (", …" if values[20:] else "")


def _spread(cells: list[Any]) -> list[str]:
    return [*map(tidy, cells[:: len(cells) // 1000 | 1])]


def _bare(cell: str) -> str:
    """A number without its currency or per cent sign."""
    return UNIT.sub(r"\1", tidy(cell).replace("−", "-"))


def _number(cell: str, mark: str) -> float:
    bare = _bare(cell)
    number = float(bare.translate(AS_PYTHON[mark])) if NUMBER[mark].fullmatch(bare) else np.nan
    return number / 100 if "%" in cell else number


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: list[Any]  # a workbook's true numbers are floats, and need no reading
    lines: Array
    is_first: bool = False
    _readings: dict[str, Array] = field(default_factory=dict)  # by decimal mark

    def error(self, row: int, cause: str) -> ValueError:
        cell = tidy(self.cells[row])[:40]
        return ValueError(f"column {self.name!r}, row {self.lines[row]}: {cell!r} {cause}")

    @cached_property
    def _types(self) -> set[type]:
        """Most columns hold only text or only true numbers, which saves looking at each cell."""
        return set(map(type, self.cells))

    @cached_property
    def _floats(self) -> Array:
        """The true numbers, with NaN for other cells."""
        if float not in self._types:
            return np.full(len(self.cells), np.nan)
        return np.array([cell if type(cell) is float else np.nan for cell in self.cells])

    @cached_property
    def _present(self) -> list[str]:
        """The text to read: empty where a number is missing, or is a true number."""
        texts = self.cells
        if self._types == {float}:
            return [""] * len(texts)
        if self._types != {str}:
            texts = ["" if type(cell) is float else str(cell) for cell in texts]
        return ["" if text.lower() in MISSING else text for text in map(str.strip, texts)]

    @cached_property
    def _text(self) -> str:
        return "".join(self._present)

    @cached_property
    def sample(self) -> list[str]:
        """Up to about a thousand values from all along the column."""
        return _spread(
            [*filter(None, self._present), *self._floats[~np.isnan(self._floats)].tolist()]
        )

    @cached_property
    def is_numeric(self) -> bool:
        return 2 * sum(map(is_number, self.sample)) > len(self.sample)

    @cached_property
    def is_identifier(self) -> bool:
        """Whether the column only tells the rows apart, by its name or by counting them."""
        if ID_NAME.fullmatch(self.name):
            return len(set(self.sample)) > 2
        if not self.is_numeric or not (self.is_first or self.name.startswith("[column")):
            return False
        if (self.values > np.floor(self.values)).any():
            return False
        if self.is_first and self.name.startswith("[column"):  # as R and pandas leave it
            return len(set(self.cells)) > len(self.cells) / 2
        steps = np.diff(values := self.values[np.isfinite(self.values)])
        rising = len(steps) > 3 and values[0] in (0, 1) and steps.min() > 0
        return bool(rising and np.mean(steps == 1) > 0.9)  # some rows may have been deleted

    def _read(self, mark: str) -> Array:
        """Floats, with NaN for whatever is not a number with this decimal mark."""
        if mark not in self._readings:
            self._readings[mark] = np.fmax(
                self._floats, self._parsed(mark) if self._text else np.nan
            )
        return self._readings[mark]

    def _parsed(self, mark: str) -> list[float]:
        # A short cut for plain numbers, which is ten times as fast.
        if re.fullmatch(f"[-+0-9eE{mark}]*", self._text):
            with suppress(ValueError):
                plain = (
                    [c.replace(",", ".") for c in self._present] if mark == "," else self._present
                )
                return [float(cell or "nan") for cell in plain]
        numbers = {cell: _number(cell, mark) for cell in set(self._present)}
        return [numbers[cell] for cell in self._present]

    @cached_property
    def decimal_marks(self) -> list[str]:
        """The marks with which the most cells can be read: one, or both."""
        texts = _spread([*filter(None, self._present)]) if float in self._types else self.sample
        fits = {mark: sum(not np.isnan(_number(c, mark)) for c in texts) for mark in NUMBER}
        likely = [mark for mark in NUMBER if fits[mark] == max(fits.values())]
        unread = {mark: np.isnan(self._read(mark)).sum() for mark in likely}
        return [mark for mark in likely if unread[mark] == min(unread.values())]

    @property
    def values(self) -> Array:
        """A likely reading, to judge the table's layout by. `numbers` is the checked one."""
        return self._read(self.decimal_marks[0])

    def rounding(self, row: int) -> float:
        """How far a number may be from what is written in this row."""
        decimals = re.search(r"[.,](\d*)\D*$", text := tidy(self.cells[row]))
        places = (len(decimals[1]) if decimals else 0) + 2 * ("%" in text)
        return 0.5 * 0.1**places + 1e-9 * abs(self.values[row])

    def numbers(self, usual_mark: str | None, delimiter: str) -> Array:
        """Floats, with NaN where one is missing. `usual_mark` is that of the chosen columns."""
        mark = usual_mark if usual_mark in self.decimal_marks else self.decimal_marks[0]
        numbers, cells = self._read(mark), self._present
        for row in np.flatnonzero(~np.isfinite(numbers)).tolist():
            if np.isinf(numbers[row]):
                raise self.error(row, "is too large. Use larger units.")
            if cells[row] and NUMBER[OTHER_MARK[mark]].fullmatch(_bare(cells[row])):
                raise self.error(row, OTHER_DECIMAL_MARK)
            if cells[row]:
                raise self.error(row, "is not a number. Write a plain number, or empty the cell.")
        text = self._text
        in_doubt = len(self.decimal_marks) == 2 and ("." in text or "," in text)
        if in_doubt or (mark != usual_mark and OTHER_MARK[mark] in text):
            self._check_thousands(mark, usual_mark, delimiter)
        if mark == "," and mark in text and (self._floats % 1 > 0).any():
            row = next(row for row, cell in enumerate(cells) if mark in cell)
            raise self.error(row, OTHER_DECIMAL_MARK)
        units = [unit for unit in UNITS if unit in text]
        if len(units) > 1 or "%" in units:
            for row in np.flatnonzero(np.nan_to_num(numbers)).tolist():
                if units[0] not in cells[row]:
                    raise self.error(row, f"lacks the {units[0]} of other rows. Use one unit.")
        return numbers

    def _check_thousands(self, mark: str, usual_mark: str | None, delimiter: str) -> None:
        """Refuse 1,234 and 1.234 unless all the evidence agrees on what they mean."""
        written = {_bare(cell): cell for cell in dict.fromkeys(self._present)}
        hundreds = any(re.fullmatch(r"[-+]?\d{3}", number) for number in written)
        for number in filter(TWO_READINGS.fullmatch, written):
            if mark not in number:
                settled = mark == usual_mark
            elif mark == "." and delimiter in (",", " "):
                settled = not (hundreds and number.endswith("0"))  # 1.200 beside 950
            else:
                settled = not hundreds and (mark == usual_mark or mark + delimiter == ".\t")
            if not settled:
                whole, decimal = re.sub("[.,]", "", number), number.replace(",", ".")
                raise self.error(
                    self._present.index(written[number]),
                    f"could be {whole} or {decimal}. Save the column without thousands "
                    "separators or, if these are decimals, with four decimal places.",
                )

    def check_codes(self) -> None:
        """As numbers, the labels 01 and 1 would become one class."""
        written = set(self.cells) | set(self._present)
        for code in sorted(filter(re.compile(r"0\d+").fullmatch, set(self._present))):
            if (short := code.lstrip("0") or "0") in written or float(code) in written:
                row = self._present.index(code)
                raise self.error(row, f"and {short!r} may be one class or two. Rename one of them.")

    @cached_property
    def spellings(self) -> dict[Any, str]:
        """Each distinct cell's label: the commonest spelling, whatever the case or spacing."""
        written = {cell: tidy(cell) for cell, _ in Counter(self.cells).most_common()}
        labels = [label for label in written.values() if label not in MISSING_LABEL]
        commonest = {folded(label): label for label in reversed(labels)}
        if len(commonest) < 2:  # as in AA, Aa and aa, where the case is all that there is
            return written
        merged = {label: commonest[folded(label)] for label in labels}
        return {cell: merged.get(label, label) for cell, label in written.items()}

    @cached_property
    def labels(self) -> list[str]:
        return sorted(set(self.spellings.values()) - MISSING_LABEL)

    def words(self, classes: Collection[Any] = ()) -> Array:
        """Labels, with "" where one is missing. NA is a label only if it is among `classes`."""
        missing, labels = MISSING_LABEL - set(classes), {}
        for cell, label in self.spellings.items():
            if len(label) > MAX_LABEL_LENGTH:
                raise self.error(self.cells.index(cell), "is too long for a label. Shorten it.")
            labels[cell] = "" if label in missing else label
        return np.array([labels[cell] for cell in self.cells])
