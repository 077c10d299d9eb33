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


def is_reshaped(landed: Landed, layout: Layout) -> bool:
    """Return whether `widen` makes other rows of the file's."""
    return _is_export(landed, layout) or bool(long_columns(landed, layout))


def _is_export(landed: Landed, layout: Layout) -> bool:
    return layout.settings.input.redcap and is_redcap(landed.headers)


def widen(landed: Landed, layout: Layout) -> WideTable:
    """Return the file with one row per record, which is how most files come."""
    if _is_export(landed, layout):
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
    broken = landed.cells.select("file_row", "flaw").filter(is_broken).collect()
    rows = landed.cells.filter(~is_broken).with_columns(*map(text, ROLES)).collect()
    # One number is far quicker to group by than the texts of the keys.
    rows = rows.with_columns(record=pl.min("file_row").over(keys))
    others = [p for p, header in enumerate(landed.headers) if header and p not in own.values()]
    specimen, candidates = own.get("specimen"), [p for p in others if f"c{p}" not in keys]
    if specimen is None and (specimen := _find_specimen(rows, candidates)) is not None:
        own["specimen"] = specimen
        rows = rows.with_columns(text("specimen"))
        others.remove(specimen)
    rows, specimens = _name_tests(rows, layout)
    rows, rare = _without_rare_tests(rows, layout)
    firsts = rows["test", "name"].unique("test", keep="first", maintain_order=True)
    tests = dict(firsts.drop_nulls("test").rows())
    check_width(len(tests))
    rows = _number_repeats(rows, tests)
    units = _commonest(rows, "unit")
    shared = [p for p in others if f"c{p}" in roles or _is_shared(rows, f"c{p}")]
    wide = _pivot(rows.with_columns(value=_with_unit(layout, units)), shared, list(tests))
    broken = broken.with_columns(file_rows=pl.lit(1, wide["file_rows"].dtype))
    wide = pl.concat([wide, broken], how="diagonal").sort("file_row")
    headers = [*(landed.headers[position] for position in shared), *tests.values()]
    header = None if specimen is None else landed.headers[specimen]
    return WideTable(headers, wide.lazy(), True, units, specimens, header, rare)


def _pivot(rows: pl.DataFrame, shared: list[int], tests: list[str]) -> pl.DataFrame:
    """Return a row for each record: the shared columns' last cells, and then the tests' values."""
    names = positions(len(shared) + len(tests))
    rows = rows.with_columns(place=pl.col("record") + pl.col("again").cast(pl.Int64) * (1 << 32))
    last = [pl.col(f"c{position}").last(ignore_nulls=True) for position in shared]
    records = rows.group_by("place").agg(
        pl.col("file_row", "flaw").min(), file_rows=pl.len(), **dict(zip(names, last, strict=False))
    )
    records = records.sort("place")
    by_test = rows["test", "place", "value"].partition_by("test", as_dict=True)
    values = {
        name: pl.repeat(None, len(records), dtype=pl.String, eager=True).scatter(
            records["place"].search_sorted(by_test[test,]["place"]), by_test[test,]["value"]
        )
        for name, test in zip(names[len(shared) :], tests, strict=True)
    }
    return records.drop("place").with_columns(**values)


def _comes_twice(rows: pl.DataFrame) -> pl.Series:
    """Mark the rows of each test that a record has twice, and by chance perhaps a few more."""
    hashes = rows["record", "test"].hash_rows()
    ordered = hashes.sort()
    return hashes.is_in(ordered.filter(ordered == ordered.shift()).implode())


def _find_specimen(rows: pl.DataFrame, candidates: list[int]) -> int | None:
    """Return the position of a column that tells apart two values of one test in one record."""
    if not candidates:
        return None
    twice = rows.filter(_comes_twice(rows))
    clashes = twice.filter(pl.col("value").n_unique().over("record", "test") > 1)
    if clashes.n_unique(["record", "test"]) < MIN_CLASHES:
        return None
    for position in candidates:
        cell = f"c{position}"
        if rows[cell].n_unique() > MAX_SPECIMENS or clashes[cell].has_nulls():
            continue
        tells_apart = clashes.n_unique(["record", "test", cell]) > 0.9 * len(clashes)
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


def _without_rare_tests(rows: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, list[int]]:
    """Drop new tests that few records have, since a test's name becomes a published header."""
    fewest = min(MIN_SHARING, rows["record"].n_unique() // 10)
    few = rows["test"].value_counts().filter(pl.col("count") < fewest)["test"].drop_nulls()
    if not (new := [test for test in few if test not in layout.by_name]):
        return rows, []
    is_rare = pl.col("test").is_in(new)
    rare = rows.filter(is_rare)["file_row"].to_list()
    return rows.with_columns(pl.when(~is_rare).then("test")), rare


def _number_repeats(rows: pl.DataFrame, tests: dict[str, str]) -> pl.DataFrame:
    """Count in `again` how often the record has had the row's test before.

    A repeat makes a second row, which is then a repeated id like any other.
    """
    places = _comes_twice(rows).arg_true()
    twice = rows["record", "test", "value"][places]
    if len(twice):
        _check_names_are_tests(rows, twice, tests)
    again = twice.select(pl.int_range(pl.len()).over("record", "test")).to_series()
    return rows.with_columns(again=pl.zeros(len(rows), pl.Int64, eager=True).scatter(places, again))


def _check_names_are_tests(rows: pl.DataFrame, twice: pl.DataFrame, tests: dict[str, str]) -> None:
    """Refuse a name that covers two tests, such as serum and urine creatinine."""
    values = twice.drop_nulls(["test", "value"]).group_by("record", "test").n_unique()
    clashing = values.filter(pl.col("value") > 1)["test"].value_counts().sort("test")
    for test, clashes in clashing.filter(pl.col("count") >= MIN_CLASHES).rows():
        if clashes > rows["record"].filter(rows["test"] == test).n_unique() / 2:
            raise InputError(
                f'most records have two values for "{tests[test]}", so the name seems to cover two '
                "tests. Give each a name of its own, or name the column that tells them apart as "
                "specimen under [input] in riskward.toml (for `init`, --specimen)."
            )


def _commonest(rows: pl.DataFrame, column: str) -> dict[str, str]:
    counts = rows["test", column].drop_nulls().group_by("test", column).len()
    ranked = counts.sort("len", column, descending=[False, True])
    return dict(ranked["test", column].rows())


def _is_shared(rows: pl.DataFrame, cell: str) -> bool:
    """Return whether a column describes the record, as sex does, and not the test."""
    records = rows.group_by("record").agg(
        pl.len(), filled=pl.count(cell), agrees=pl.n_unique(cell) == 1
    )
    telling = records.filter(pl.col("len") > 1, pl.col("filled") > 0)
    share = pl.col("len").filter("agrees").sum() / pl.sum("len")
    return bool(len(telling) and telling.select(share > 0.9).item())


def _with_unit(layout: Layout, commonest: dict[str, str]) -> pl.Expr:
    """Return the value, with its unit where that is not the column's own."""
    if not commonest:
        return pl.col("value")
    stated = {test: field.unit for test, field in layout.by_name.items() if field.unit}
    own = {test: unit.lower() for test, unit in (commonest | stated).items()}
    is_other = pl.col("unit").str.to_lowercase() != pl.col("test").replace_strict(own, default="")
    return pl.when(is_other).then(pl.format("{} [{}]", "value", "unit")).otherwise("value")
