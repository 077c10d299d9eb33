"""Which columns say whose checkup a row is, where the user has not said."""

from collections.abc import Callable, Sequence
from statistics import median_low

import polars as pl

from riskward.config import headers
from riskward.config.settings import Settings, did_you_mean
from riskward.config.vocabulary import normalise_name
from riskward.errors import SettingsError
from riskward.types.load import ColumnOptions
from riskward.warehouse.columns import reasons
from riskward.warehouse.columns.layout import InferredColumn
from riskward.warehouse.columns.people import has_a_row_a_person
from riskward.warehouse.columns.unnamed_person import find_unnamed_person
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import position_of

# A few repeats of an id are slips or corrections. More, and it numbers something else.
MAX_REPEATS = 0.05
MAX_RETURNS = 0.01
"""Repeats on another day."""
SO_FEW_VALUES = 0.95
"""With this share of repeats, a column is a category."""
ROWS_READ = 200_000


def choose_keys(
    files: Sequence[Landed],
    found: Sequence[InferredColumn],
    options: ColumnOptions,
    settings: Settings,
) -> dict[str, str]:
    """Return the `[records]` table: the columns that the user named, and guesses at the rest."""
    names = [column.name for column in found]
    given = {role: getattr(options, role) for role in ("id", "person", "date", "result_date")}
    keys = {role: column_named(name, names) for role, name in given.items() if name}
    spoken_for = {
        normalise_name(name) for name in (*settings.outcomes, *options.ignore, *options.keep)
    }

    def take(role: str, fits: Callable[[str], bool], columns: Sequence[InferredColumn]) -> None:
        free = [c.name for c in columns if normalise_name(c.name) not in spoken_for and c.kind]
        fitting = [name for name in free if fits(name) and name not in keys.values()]
        if fitting and role not in keys:
            keys[role] = fitting[0]

    numbering = [column for column in found if _could_be_key(files, column.name, settings)]
    take("person", headers.is_person_header, numbering)
    dates = [column for column in found if column.left_out == reasons.DATE]
    take("result_date", headers.is_result_date_header, dates)
    take("date", headers.is_checkup_date_header, dates)
    whose = keys.get("person") or next((column.name for column in numbering), None)
    dates = [column for column in dates if not _is_of_people(files, column.name, whose)]
    if len([column for column in dates if column.name not in keys.values()]) == 1:
        take("date", lambda _: True, dates)
    if not (options.person and options.date):
        take("id", headers.is_record_header, numbering)
    if not keys.keys() & {"id", "person"}:
        take("id", lambda name: _is_unnamed_id(files, found, name), found)
    _check_guesses(files, keys, options, settings)
    if "person" not in keys and not settings.input.test:
        taken = {*spoken_for, *map(normalise_name, keys.values())}
        free = [column for column in found if normalise_name(column.name) not in taken]
        free = [column for column in free if column.left_out != reasons.PERSONAL]
        if person := find_unnamed_person(max(files, key=lambda file: file.rows), free, found):
            keys["person"] = person
    return keys


def aliases_of_person(files: Sequence[Landed], person: str | None) -> list[str]:
    """Return the other files' names for the person column: ids with much the same values."""

    def values(name: str | None) -> set[str]:
        frames = (_cells(file, name) for file in files)
        return {cell for cells in frames if cells is not None for cell in cells.to_series()}

    with_it = [f.headers for f in files if position_of(f.headers, person) is not None]
    others = {
        header
        for file in files
        for header in file.headers
        if headers.is_person_header(header) or normalise_name(header) == "id"
        if all(position_of(each, header) is None for each in with_it)
    }
    if not (others and (persons := values(person))):
        return []
    return sorted(
        name
        for name in others
        if 2 * len((ids := values(name)) & persons) > min(len(ids), len(persons))
    )


def column_named(name: str, names: Sequence[str]) -> str:
    """Return the column that an option names, in any letter case, or raise `SettingsError`."""
    if (position := position_of(names, name)) is None:
        raise SettingsError(f'The files have no column "{name}". {did_you_mean(name, names)}')
    return name if name in names else names[position]


def _check_guesses(
    files: Sequence[Landed], keys: dict[str, str], options: ColumnOptions, settings: Settings
) -> None:
    """Take an id that comes back on other days for a person's, and a lone person's for an id."""
    test, date = settings.input.test, keys.get("date")
    is_person_alone = keys.keys() & {"id", "person", "date"} == {"person"} and not options.person
    if "id" in keys and not options.id and (repeats := _repeats(files, keys["id"], test)):
        returns = repeats - _repeats(files, keys["id"], test, date)
        if returns > MAX_RETURNS or _repeats(files, keys["id"], test, slips=3) > MAX_REPEATS:
            keys.setdefault("person", keys.pop("id"))
    elif is_person_alone and not _repeats(files, keys["person"], test):
        keys["id"] = keys.pop("person")
    shared = set.intersection(
        *({normalise_name(header) for header in file.headers} for file in files)
    )
    if not keys.keys() & {"id", "person"} and len(shared) * 2 < min(len(f.headers) for f in files):
        raise SettingsError(
            "The files have different columns. Name the one that joins them with --id."
        )


def _is_of_people(files: Sequence[Landed], name: str, person: str | None) -> bool:
    """Return whether only tables of people have the column, as with the day that one registered."""
    others = [
        file.headers for file in files if not has_a_row_a_person(file.headers, file.cells, person)
    ]
    do_return = any(position_of(each, person) is not None for each in others)
    return do_return and all(position_of(each, name) is None for each in others)


def _cells(file: Landed, *names: str | None) -> pl.DataFrame | None:
    """Return the rows that have the first column filled, or None if the file lacks it."""
    positions = [position_of(file.headers, name) for name in names]
    if positions[0] is None:
        return None
    cells = file.cells.select(f"c{position}" for position in positions if position is not None)
    return cells.head(ROWS_READ).filter(pl.nth(0) != "").collect()


def _repeats(files: Sequence[Landed], *names: str | None, slips: int = 0) -> float:
    """Return the largest share of a file's rows that repeat another in these columns.

    A second name is the test's, and the share is then that of the middling test, since one test
    may come twice in a checkup.
    """
    shares = []
    for file in files:
        if (cells := _cells(file, *names)) is None or not len(cells):
            continue
        is_long = len(names) > 1 and position_of(file.headers, names[1]) is not None
        parts = cells.partition_by(cells.columns[1]) if is_long else [cells]
        shares.append(median_low(1 - (part.n_unique() + slips) / len(part) for part in parts))
    return max(shares, default=0)


def _could_be_key(files: Sequence[Landed], name: str, settings: Settings) -> bool:
    """Rule out "member" for yes or no, "visit no" for first or second, and "patient" for a name."""
    if not headers.is_id_header(name) or _repeats(files, name, settings.input.test) > SO_FEW_VALUES:
        return False
    frames = [cells for file in files if (cells := _cells(file, name)) is not None]
    has_digits = any(cells.to_series().str.contains(r"\d").any() for cells in frames)
    return has_digits or normalise_name(name).endswith("id")


def _is_unnamed_id(files: Sequence[Landed], found: Sequence[InferredColumn], name: str) -> bool:
    """Return whether it is a first column of distinct codes, or the one that the files share.

    Never a row number: tomorrow's file would start again at 1, and overwrite strangers.
    """
    column = next(column for column in found if column.name == name)
    frames = [_cells(file, name) for file in files]
    if column.left_out in (reasons.PERSONAL, reasons.DATE, reasons.BIRTH_DATE):
        return False
    is_code = column == found[0] and column.kind == "private"
    joins = len(files) > 1 and all(
        position_of(files[0].headers, header) is None
        or normalise_name(header) == normalise_name(name)
        for file in files[1:]
        for header in file.headers
    )
    return (
        (is_code or joins)
        and all(cells is not None and _are_short_codes(cells.to_series()) for cells in frames)
        and not _repeats(files, name)
    )


def _are_short_codes(cells: pl.Series) -> bool:
    """Return whether all are too short for national ids, which must not be published as keys."""
    digits = cells.str.count_matches(r"\d")
    return bool((digits.is_between(1, 6) & ~cells.str.contains(r"\s|@")).all())
