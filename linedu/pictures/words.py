"""Numbers as a student would write them."""

from collections.abc import Iterable
from math import isfinite
from unicodedata import east_asian_width

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """0.123, −5,781 or 8.3×10⁶."""
    if not isfinite(value):
        return "too large"
    if value == 0 or 1e-3 <= abs(value) < 1e6:
        text = f"{value:,.0f}" if abs(value) >= 10**digits - 1 else f"{value + 0:.{digits}g}"
    else:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        power = "10" + str(int(exponent)).translate(SUPERSCRIPTS)
        text = f"{float(mantissa):g}×{power}".removeprefix("1×")
    return text.replace("-", "−")


def vector(values: Iterable[float], digits: int = 3) -> str:
    """(1, −2.5, 3000), or the start of a long one."""
    # Inside a list, a comma for thousands would look like one more entry.
    entries = [number(value, digits).replace(",", "") for value in values]
    return f"({', '.join(entries if len(entries) < 9 else [*entries[:6], '…'])})"


def counted(count: int, noun: str, plural: str = "") -> str:
    """1 update, 7 updates."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def width_in_ems(text: str) -> float:
    """An estimate: the browser chooses the font, which lets it draw any script."""
    return sum(
        1 if east_asian_width(letter) in "WF" else 0.33 if letter in " .,·:()fijlrt" else 0.63
        for letter in text
    )


def shortened(text: str, ems: float) -> str:
    text = " ".join(text[:200].split())
    while width_in_ems(text) > ems and len(text) > 1:
        text = text[:-2] + "…"
    return text
