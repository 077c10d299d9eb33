"""A column of pairs, such as a blood pressure of 120/80, is read as two columns of numbers."""

from collections.abc import Iterator, Mapping

from riskward.config.headers import is_pressure_header
from riskward.config.vocabulary import normalise_name
from riskward.warehouse.columns.layout import Layout


def names_of_halves(name: str) -> list[str]:
    """Return the names of the two columns that a column of pairs is read as."""
    halves = ("systolic", "diastolic") if is_pressure_header(name) else ("first", "second")
    return [f"{name} {half}" for half in halves]


def halves_in(layout: Layout, names: Mapping[int, str]) -> Iterator[tuple[str, tuple[int, int]]]:
    """Yield the name of each half in a file, with its pair's position and which half it is."""
    given = set(map(normalise_name, names.values()))
    for position, name in names.items():
        if layout[name].kind in ("category", "private"):
            for which, half in enumerate(names_of_halves(name), 1):
                if layout.get(half) and normalise_name(half) not in given:
                    yield half, (position, which)
