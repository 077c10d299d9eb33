"""The column that names the branch: taking it from `--branch`, and checking what names one."""

from collections.abc import Sequence

import polars as pl

from riskward.config.columns import MAX_BRANCHES
from riskward.config.settings import check_settings, did_you_mean
from riskward.errors import SettingsError
from riskward.types.load import ColumnOptions
from riskward.warehouse.columns.keys import MAX_REPEATS, column_named
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import position_of
from riskward.warehouse.working import Warehouse


def name_branch(warehouse: Warehouse, files: Sequence[Landed], options: ColumnOptions) -> None:
    """Write the column of `--branch` into the settings, as a category whatever it looked like."""
    if not options.branch:
        return
    name = column_named(options.branch, [field.name for field in warehouse.layout.fields])
    field, table = warehouse.layout[name], warehouse.settings.model_dump(exclude_defaults=True)
    if field.role not in ("feature", "other"):
        role = field.role.replace("_", " ")
        raise SettingsError(f'"{name}" is the {role} column. Give --branch another one.')
    if (count := _cells(files, name).n_unique()) > MAX_BRANCHES:
        raise SettingsError(
            f'"{name}" has {count:,} values, and a site can have {MAX_BRANCHES} branches. '
            "Give --branch a column with fewer, such as the region or the laboratory."
        )
    if not options.person and (person := warehouse.settings.records.person):
        _question_person(_cells(files, name, person), person)
    if field.kind != "category":
        is_ignored = position_of(options.ignore, name) is not None
        table["columns"][name] = {"kind": "category"} | ({"feature": False} if is_ignored else {})
    table.setdefault("records", {})["branch"] = name
    warehouse.use(check_settings(table, "The options"))


def check_conversions(warehouse: Warehouse) -> None:
    """Refuse a `convert` for a branch that the site does not have, or a day that a cell cannot."""
    layout = warehouse.layout
    for field in (f for f in layout.fields if any(each.from_date for each in f.rules.convert)):
        if not warehouse.settings.records.date or field.role == "outcome" or field.rules.per_person:
            raise SettingsError(
                f'riskward.toml: the convert of "{field.name}" has a from_date, but its values '
                "may come without a checkup date. Use from_load and to_load."
            )
    named = [(f, each.branch) for f in layout.fields for each in f.rules.convert if each.branch]
    for field, branch in named:
        place = f'riskward.toml: the convert of "{field.name}" names the branch "{branch}"'
        if not layout.branch:
            raise SettingsError(f"{place}. Set branch under [records] first.")
        if field.role == "outcome":
            raise SettingsError(
                f"{place}, but a result may come without its branch. Use from_load and to_load."
            )
        known = warehouse.database.column("branches/names", field=layout.branch)
        if branch not in known:
            raise SettingsError(f"{place}, which is not known. {did_you_mean(branch, known)}")


def _cells(files: Sequence[Landed], *names: str) -> pl.DataFrame:
    """Return these columns, folded, of the rows that have them all filled."""
    frames = [pl.DataFrame(schema=dict.fromkeys(names, pl.String))]
    for file in files:
        places = {name: position_of(file.headers, name) for name in names}
        if None not in places.values():
            cells = file.cells.select(pl.col(f"c{at}").alias(name) for name, at in places.items())
            folded = pl.all().str.strip_chars().str.to_lowercase().replace("", None)
            frames.append(cells.select(folded).drop_nulls().collect())
    return pl.concat(frames)


def _question_person(cells: pl.DataFrame, person: str) -> None:
    """Refuse to guess that a number is a person's if it only ever comes back in another branch."""
    numbers, within = cells[person].n_unique(), cells.n_unique()
    if within - numbers > MAX_REPEATS * len(cells) > len(cells) - within:
        raise SettingsError(
            f'The branches use the same numbers in "{person}", so strangers would be taken for '
            "one person. Have the export put the branch before each number, as in north-17. "
            f'If a number does mean one person in every branch, say so with --person "{person}".'
        )
