"""Files with one row per test, turned to one row per record."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from riskward.config.headers import long_format_role
from riskward.config.vocabulary import fold
from riskward.errors import InputError
from riskward.warehouse.landing import Landed, position_of
from riskward.warehouse.layout import Layout
from riskward.warehouse.readers.table import check_width, positions


class Shaped(NamedTuple):
    """A file with one column per header."""

    headers: Sequence[str]
    cells: pl.LazyFrame
    units: dict[str, str]
    """The commonest unit of each test."""
    is_widened: bool


def long_columns(landed: Landed, layout: Layout) -> dict[str, str]:
    """The headers of the test, the value and the unit, by the settings or because it is plain."""
    named = layout.settings.input.model_dump(include={"test", "value", "unit"}, exclude_none=True)
    new = [header for header in landed.headers if fold(header) not in layout.by_name]
    plain = {role: header for header in new if (role := long_format_role(header))}
    for roles in (named, plain):
        present = {
            r: name for r, name in roles.items() if position_of(landed.headers, name) is not None
        }
        if {"test", "value"} <= present.keys():
            return present
    return {}


def shape(landed: Landed, layout: Layout) -> Shaped:
    if not (long := long_columns(landed, layout)):
        return Shaped(landed.headers, landed.cells, {}, is_widened=False)
    test, value, unit = (
        position_of(landed.headers, long.get(r)) for r in ("test", "value", "unit")
    )
    roles = {
        f"c{position}": field.role
        for position, name in layout.names_for(landed.headers)
        if (field := layout.by_name.get(fold(name)))
    }
    keys = [cell for cell, role in roles.items() if role in ("id", "person", "date")]
    if not keys:
        raise InputError("it has one row per test, but no id or person. Name one with --id.")
    rows = landed.cells.with_columns(
        test=pl.col(f"c{test}").str.strip_chars().fill_null(""),
        value=pl.col(f"c{value}"),
        unit=pl.col(f"c{unit}").str.strip_chars().replace("", None)
        if unit is not None
        else pl.lit(None, pl.String),
    ).collect()
    # A test that a record has twice makes a second row, which is then a repeated id like any other.
    spellings = {typed: fold(typed) for typed in rows["test"].unique(maintain_order=True)}
    tests = {key: typed for typed, key in reversed(spellings.items()) if key}
    check_width(len(tests))
    rows = rows.with_columns(pl.col("test").replace(spellings)).with_columns(
        again=pl.int_range(pl.len()).over(*keys, "test")
    )
    _check_names_are_tests(rows, keys, tests)
    units = _commonest_units(rows)
    shared = [
        position
        for position, header in enumerate(landed.headers)
        if header and position not in (test, value, unit)
        if f"c{position}" in roles or _is_shared(rows, keys, f"c{position}")
    ]
    order = list(dict.fromkeys(filter(None, spellings.values())))
    cells = [
        *(pl.col(f"c{position}").drop_nulls().last() for position in shared),
        *(_cell(key, layout, units.get(key)).filter(test=key).last() for key in order),
    ]
    wide = rows.group_by(*(pl.col(key).alias(f"key {key}") for key in keys), "again").agg(
        pl.col("file_row", "flaw").min(),
        file_rows=pl.len(),
        **dict(zip(positions(len(cells)), cells, strict=True)),
    )
    headers = [*(landed.headers[position] for position in shared), *(tests[key] for key in order)]
    return Shaped(headers, wide.sort("file_row").lazy(), units, is_widened=True)


def _check_names_are_tests(rows: pl.DataFrame, keys: list[str], tests: dict[str, str]) -> None:
    """Serum and urine creatinine under one name would overwrite each other."""
    values = rows.group_by(*keys, "test").agg(twice=pl.col("value").drop_nulls().n_unique() > 1)
    shares = values.group_by("test").agg(
        share=pl.col("twice").mean(), records=pl.col("twice").sum()
    )
    for test in shares.filter(pl.col("share") > 0.5, pl.col("records") >= 3)["test"].sort():
        raise InputError(
            f'most records have two values for "{tests.get(test, "")}", so the name seems to cover '
            "two tests. Give each specimen or unit a name of its own."
        )


def _commonest_units(rows: pl.DataFrame) -> dict[str, str]:
    commonest = pl.col("unit").mode().min()
    return dict(rows.drop_nulls("unit").group_by("test").agg(commonest).rows())


def _is_shared(rows: pl.DataFrame, keys: list[str], cell: str) -> bool:
    """Whether a column describes the record, as sex does, and not the test, as a flag does."""
    telling = rows.filter(pl.len().over(*keys) > 1, pl.col(cell).count().over(*keys) > 0)
    agrees = pl.col(cell).n_unique().over(*keys) == 1
    return bool(telling.select(agrees.mean() > 0.9).item())


def _cell(test: str, layout: Layout, commonest: str | None) -> pl.Expr:
    """The value, with its unit where that is not the column's own."""
    field = layout.by_name.get(test)
    own = (field.unit if field else None) or commonest or ""
    is_other = pl.col("unit").str.to_lowercase() != own.lower()
    return pl.when(is_other).then(pl.format("{} [{}]", "value", "unit")).otherwise("value")
