"""The two real data sets that come with the course. CREDITS.md says whose they are."""

import csv
from pathlib import Path

import numpy as np

from linedu.data.dataset import Dataset

HERE = Path(__file__).parent
PENGUINS_FILE = HERE / "penguins.csv"
MEASUREMENTS = {
    "bill length": ("bill_length_mm", "mm"),
    "bill depth": ("bill_depth_mm", "mm"),
    "flipper length": ("flipper_length_mm", "mm"),
    "body mass": ("body_mass_g", "g"),
}
SPECIES = {"Adelie": "Adélie", "Chinstrap": "Chinstrap", "Gentoo": "Gentoo"}


def penguins(
    *features: str, target: str = "species", species: tuple[str, ...] = tuple(SPECIES.values())
) -> Dataset:
    """The 342 measured Palmer penguins, in file order, or those of the given species."""
    features = features or tuple(name for name in MEASUREMENTS if name != target)
    for name in features + ((target,) if target != "species" else ()):
        if name not in MEASUREMENTS:
            raise ValueError(f"no measurement {name!r}: choose from {', '.join(MEASUREMENTS)}")
    species = (species,) if isinstance(species, str) else species
    if unknown := set(species) - {*SPECIES, *SPECIES.values()}:
        raise ValueError(f"no species {unknown.pop()!r}: choose from {', '.join(SPECIES.values())}")
    with PENGUINS_FILE.open(encoding="utf-8") as file:
        birds = [bird for bird in csv.DictReader(file) if bird["body_mass_g"] != "NA"]
    birds = [bird for bird in birds if {bird["species"], SPECIES[bird["species"]]} & set(species)]

    def measured(name: str) -> list[float]:
        return [float(bird[MEASUREMENTS[name][0]]) for bird in birds]

    X = np.column_stack([measured(name) for name in features])
    names = tuple(map(_with_unit, features))
    if target != "species":
        return Dataset(X, np.array(measured(target)), names, _with_unit(target))
    labels = [SPECIES[bird["species"]] for bird in birds]
    return Dataset(X, np.array(labels), names, target, classes=tuple(sorted(set(labels))))


def digits(*which: int) -> Dataset:
    """Handwritten digits, all ten or those given: 8×8 pixels from 0 to 16, row by row."""
    if unknown := set(which) - set(range(10)):
        raise ValueError(f"no digit {unknown.pop()!r}: choose from 0 to 9")
    table = np.loadtxt(HERE / "digits.csv.gz", delimiter=",", dtype=int)
    classes = tuple(sorted(set(which or range(10))))
    table = table[np.isin(table[:, -1], classes)]
    pixels = tuple(f"pixel {number}" for number in range(64))
    return Dataset(table[:, :-1].astype(float), table[:, -1], pixels, "digit", classes)


def _with_unit(name: str) -> str:
    return f"{name} ({MEASUREMENTS[name][1]})"
