"""Files with one row per test, turned to one row per record."""

import polars as pl

from riskward.config.headers import long_format_role
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError
from riskward.warehouse.cleaning.redcap import is_redcap, split_export
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.columns.shared_levels import MIN_SHARING
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import position_of
from riskward.warehouse.readers.table import check_width, positions

ROLES = ("test", "value", "unit", "specimen")
MIN_CLASHES = 3
"""With so many records that have two values for one test, that is no slip."""
MAX_SPECIMENS = 20


def long_columns(landed: Landed, layout: Layout) -> dict[str, str]:
    """Return the headers of the test, value, unit and specimen, or none for an ordinary file."""
    named = layout.settings.input.model_dump(include=set(ROLES), exclude_none=True)
    new = [header for header in landed.headers if not layout.get(header)]
    plain = {role: header for header in new if (role := long_format_role(header))}
    for roles in (plain | named if "test" in named else {}, named | plain):
        present = {
            r: name for r, name in roles.items() if position_of(landed.headers, name) is not None
        }
        if {"test", "value"} <= present.keys():
            return present
    return {}


def widen(landed: Landed, layout: Layout) -> WideTable:
    """Return the file with one row per record, which is how most files come."""
    if layout.settings.input.redcap and is_redcap(landed.headers):
        return split_export(landed, layout)
    if not (long := long_columns(landed, layout)):
        return WideTable(landed.headers, landed.cells)
    own = {role: position_of(landed.headers, name) for role, name in long.items()}
    roles = {
        f"c{position}": field.role
        for position, name in layout.names_for(landed.headers)
        if (field := layout.get(name))
    }
    keys = [cell for cell, role in roles.items() if role in ("id", "person", "date")]
    if not keys:
        raise InputError("it has one row per test, but no id or person. Name one with --id.")

    def text(role: str) -> pl.Expr:
        cell = pl.col(f"c{own[role]}") if role in own else pl.lit(None, pl.String)
        return cell.str.strip_chars().replace("", None).alias(role)

    is_broken = pl.col("flaw").eq_missing("broken_row")
    rows = landed.cells.with_columns(*map(text, ROLES)).collect()
    broken, rows = rows.filter(is_broken), rows.filter(~is_broken)
    others = [p for p, header in enumerate(landed.headers) if header and p not in own.values()]
    specimen = own.get("specimen")
    if specimen is None and (specimen := _find_specimen(rows, keys, others)) is not None:
        rows = rows.with_columns(specimen=pl.col(f"c{specimen}").str.strip_chars())
        others.remove(specimen)
    rows, specimens = _name_tests(rows, layout)
    rows, rare = _without_rare_tests(rows, keys, layout)
    firsts = rows.drop_nulls("test").unique("test", keep="first", maintain_order=True)
    tests = dict(firsts["test", "name"].rows())
    check_width(len(tests))
    # A test that a record has twice makes a second row, which is then a repeated id like any other.
    rows = rows.with_columns(again=pl.int_range(pl.len()).over(*keys, "test"))
    _check_names_are_tests(rows, keys, tests)
    units = _commonest(rows, "unit")
    shared = [p for p in others if f"c{p}" in roles or _is_shared(rows, keys, f"c{p}")]
    cells = [
        *(pl.col(f"c{position}").drop_nulls().last() for position in shared),
        *(_cell(key, layout, units.get(key)).filter(test=key).last() for key in tests),
    ]
    wide = rows.group_by(*(pl.col(key).alias(f"key {key}") for key in keys), "again").agg(
        pl.col("file_row", "flaw").min(),
        file_rows=pl.len(),
        **dict(zip(positions(len(cells)), cells, strict=True)),
    )
    broken = broken.select("file_row", "flaw", file_rows=pl.lit(1, wide["file_rows"].dtype))
    wide = pl.concat([wide, broken], how="diagonal").sort("file_row")
    headers = [*(landed.headers[position] for position in shared), *tests.values()]
    header = None if specimen is None else landed.headers[specimen]
    return WideTable(headers, wide.lazy(), True, units, specimens, header, rare)


def _find_specimen(rows: pl.DataFrame, keys: list[str], others: list[int]) -> int | None:
    """Return the position of a column that tells apart two values of one test in one record."""
    twice = rows.filter(pl.len().over(*keys, "test") > 1)
    clashes = twice.filter(pl.col("value").n_unique().over(*keys, "test") > 1)
    if clashes.n_unique([*keys, "test"]) < MIN_CLASHES:
        return None
    for position in others:
        cell = f"c{position}"
        if cell in keys or rows[cell].n_unique() > MAX_SPECIMENS or clashes[cell].has_nulls():
            continue
        tells_apart = clashes.n_unique([*keys, "test", cell]) > 0.9 * len(clashes)
        # A status or a flag varies within most tests, and a specimen only within a few.
        varies = rows.group_by("test").agg(pl.col(cell).n_unique() > 1)[cell]
        if tells_apart and varies.sum() <= len(varies) / 2:
            return position
    return None


def _name_tests(rows: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, dict[str, str]]:
    """Give each row its column's `name` and, folded, its `test`. Return each test's own specimen.

    A test of another specimen than its own is another column, such as `creatinine (urine)`.
    """

    def folded(cells: pl.Series) -> pl.Series:
        return cells.replace(
            {typed: normalise_name(typed) for typed in cells.drop_nulls().unique()}
        )

    rows = rows.with_columns(folded(rows["test"]), folded(rows["specimen"]), name="test")
    specimens = _commonest(rows, "specimen")
    for test in list(specimens):
        if (field := layout.by_name.get(test)) and field.role == "outcome":
            del specimens[test]
        elif field and field.rules.specimen:
            specimens[test] = normalise_name(field.rules.specimen)
    if not specimens:
        return rows, {}
    is_other = pl.col("specimen") != pl.col("test").replace_strict(specimens, default=None)
    suffix = pl.when(is_other).then(pl.format(" ({})", "specimen")).otherwise(pl.lit(""))
    return rows.with_columns(pl.col("test", "name") + suffix), specimens


def _without_rare_tests(
    rows: pl.DataFrame, keys: list[str], layout: Layout
) -> tuple[pl.DataFrame, list[int]]:
    """Drop new tests that few records have, since a test's name becomes a published header."""
    fewest = min(MIN_SHARING, rows.n_unique(keys) // 10)
    is_rare = (pl.len().over("test") < fewest) & ~pl.col("test").is_in(list(layout.by_name))
    rare = rows.filter(is_rare)["file_row"].to_list()
    return rows.with_columns(pl.when(~is_rare).then("test")) if rare else rows, rare


def _check_names_are_tests(rows: pl.DataFrame, keys: list[str], tests: dict[str, str]) -> None:
    """Refuse a name that covers two tests, such as serum and urine creatinine."""
    named = rows.drop_nulls("test")
    values = named.group_by(*keys, "test").agg(twice=pl.col("value").drop_nulls().n_unique() > 1)
    shares = values.group_by("test").agg(share=pl.mean("twice"), records=pl.sum("twice"))
    is_two = (pl.col("share") > 0.5) & (pl.col("records") >= MIN_CLASHES)
    for test in shares.filter(is_two)["test"].sort():
        raise InputError(
            f'most records have two values for "{tests[test]}", so the name seems to cover two '
            "tests. Give each a name of its own, or name the column that tells them apart as "
            "specimen under [input] in riskward.toml (for `init`, --specimen)."
        )


def _commonest(rows: pl.DataFrame, column: str) -> dict[str, str]:
    commonest = pl.col(column).mode().min()
    return dict(rows.drop_nulls(["test", column]).group_by("test").agg(commonest).rows())


def _is_shared(rows: pl.DataFrame, keys: list[str], cell: str) -> bool:
    """Return whether a column describes the record, as sex does, and not the test."""
    telling = rows.filter(pl.len().over(*keys) > 1, pl.col(cell).count().over(*keys) > 0)
    agrees = pl.col(cell).n_unique().over(*keys) == 1
    return bool(telling.select(agrees.mean() > 0.9).item())


def _cell(test: str, layout: Layout, commonest: str | None) -> pl.Expr:
    """Return the value, with its unit where that is not the column's own."""
    field = layout.by_name.get(test)
    own = (field.unit if field else None) or commonest or ""
    is_other = pl.col("unit").str.to_lowercase() != own.lower()
    return pl.when(is_other).then(pl.format("{} [{}]", "value", "unit")).otherwise("value")
