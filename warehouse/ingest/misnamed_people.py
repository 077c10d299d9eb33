"""A table of people whose key is headed like the checkups' own, as when each table has an `id`."""

import polars as pl

from riskward.config.headers import trait_of
from riskward.errors import InputError
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.working import Warehouse


def doubtful_id(layout: Layout, wide: WideTable) -> int | None:
    """Return the position of the id, if the file tells of people and has no other key or result."""
    fields = {position: layout.get(name) for position, name in layout.names_for(wide.headers)}
    roles = {field.role: position for position, field in fields.items() if field}
    if not layout.settings.records.person or roles.keys() & {"person", "date", "outcome"}:
        return None
    is_personal = any(trait_of(header) in ("sex", "birth") for header in wide.headers)
    is_personal |= any(field.is_per_person for field in fields.values() if field)
    return roles.get("id") if is_personal else None


def refuse_misnamed_people(warehouse: Warehouse, wide: WideTable) -> None:
    """Refuse a file whose ids fit the site's people better than they fit its records."""
    if (position := doubtful_id(warehouse.layout, wide)) is None:
        return
    ids = wide.whole_rows.select(id=pl.col(f"c{position}").str.strip_chars()).unique().collect()
    if warehouse.database.value("loads/are_people", ids=ids):
        person = warehouse.settings.records.person
        raise InputError(
            f'it seems to be a table of people, but "{wide.headers[position]}" is this site\'s '
            f'name for a checkup\'s id. Rename that column to "{person}". If its rows are '
            f'checkups, add the column "{person}" to them.'
        )
