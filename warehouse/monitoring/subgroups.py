"""The columns that the user wants the tiers judged by."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

import polars as pl

from riskward.config.headers import trait_of
from riskward.config.settings import did_you_mean
from riskward.config.vocabulary import normalise_name
from riskward.errors import SettingsError
from riskward.warehouse.columns.layout import Field, Layout
from riskward.warehouse.working import Warehouse

MAX_VALUES = 8
"""A number with no more values than this is a code, and each value is a subgroup."""


class Grouping(NamedTuple):
    """A column that divides the records into subgroups."""

    field: Field
    bands: list[tuple[float, str]]
    """For a number, where each band ends, and its name."""


def subgroup_fields(layout: Layout) -> list[Field]:
    """Return the columns that make subgroups, refusing any that is no number or category."""
    usable = {
        normalise_name(name): field
        for field in layout.stored
        if field.type in ("number", "category")
        for name in (field.name, *field.rules.aliases)
    }
    settings = layout.settings.monitoring
    names = [*settings.subgroups, *settings.bands, *filter(None, [layout.settings.records.branch])]
    for name in names:
        if normalise_name(name) not in usable:
            advice = did_you_mean(name, [field.name for field in usable.values()])
            raise SettingsError(f'riskward.toml: "{name}" cannot make subgroups. {advice}')
        if name in settings.bands and usable[normalise_name(name)].type != "number":
            raise SettingsError(f'riskward.toml: "{name}" is no number. Take it out of bands.')
    fields = (usable[normalise_name(name)] for name in names)
    return list({field.name: field for field in fields}.values())


def read_groupings(warehouse: Warehouse) -> list[Grouping]:
    """Return each such column, with bands from the settings or else from its quartiles."""
    return [
        Grouping(field, _bands(warehouse, field)) for field in subgroup_fields(warehouse.layout)
    ]


def _bands(warehouse: Warehouse, field: Field) -> list[tuple[float, str]]:
    chosen = warehouse.settings.monitoring.bands.items()
    edges = [edge for name, own in chosen if warehouse.layout[name] == field for edge in own]
    if not edges and field.type == "number":
        [(values, quartiles)] = warehouse.database.rows("arrivals/quartiles", field=field)
        # Rounded, so that they read well and seldom move.
        edges = [float(f"{edge:.2g}") for edge in quartiles] if values > MAX_VALUES else []
    if not edges:
        return []
    edges = sorted(set(edges))
    between = [(end, f"{start:g} to <{end:g}") for start, end in pairwise(edges)]
    return [(edges[0], f"<{edges[0]:g}"), *between, (inf, f"{edges[-1]:g}+")]


def read_subgroups(
    warehouse: Warehouse, names: Sequence[str], record_ids: pl.Series
) -> list[pl.Series]:
    """Return each record's subgroup by the named columns, the settings' own, or sex and age."""
    layout, monitoring = warehouse.layout, warehouse.settings.monitoring
    traits = [field.name for field in layout.stored if trait_of(field.name) in ("sex", "age")]
    chosen = monitoring.model_copy(update={"subgroups": names or monitoring.subgroups or traits})
    warehouse.use(warehouse.settings.model_copy(update={"monitoring": chosen}))
    groupings = read_groupings(warehouse)
    fields, records = [each.field for each in groupings], record_ids.to_frame("record_id")
    frame = warehouse.database.frame(
        "models/columns_of", fields=fields, records=records.with_row_index()
    )
    return [_subgroups(frame[field.name], bands) for field, bands in groupings]


def _subgroups(values: pl.Series, bands: list[tuple[float, str]]) -> pl.Series:
    if not bands:
        return values.cast(pl.String).str.strip_suffix(".0") if values.dtype.is_float() else values
    ends, names = zip(*bands, strict=True)
    places = pl.Series(ends).search_sorted(values, "right")
    return pl.Series(values.name, names, pl.Enum(names))[places].scatter(
        values.is_null().arg_true(), None
    )
