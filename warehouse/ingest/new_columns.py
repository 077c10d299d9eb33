"""Meeting columns: what a site learns of them from the first files that fill them."""

from collections.abc import Sequence

import polars as pl

from riskward.config.vocabulary import fold
from riskward.errors import InputError
from riskward.warehouse.cleaning.long_format import WideTable
from riskward.warehouse.columns.layout import InferredColumn, Layout
from riskward.warehouse.columns.type_inference import survey
from riskward.warehouse.db.database import Database
from riskward.warehouse.working import Warehouse


def survey_files(
    database: Database, layout: Layout, files: Sequence[WideTable]
) -> list[InferredColumn]:
    """Judge the columns that the layout has not seen filled, in all of these files together."""
    seen = {fold(column.name) for column in layout.found if column.digits is not None}
    person = layout.settings.records.person
    names: dict[str, str] = {}
    frames = []
    for wide in files:
        so_far = Layout(
            layout.settings, [*layout.found, *(InferredColumn(n, None) for n in names.values())]
        )
        cells = []
        for position, name in so_far.names_for(wide.headers):
            header = wide.headers[position]
            if fold(name) not in seen or name == person:
                names.setdefault(fold(name), header if fold(header) == fold(name) else name)
                cells.append((position, fold(name)))
        places = {key: place for place, key in enumerate(names)}
        frames.append(wide.whole_rows.select(**{f"c{places[k]}": f"c{p}" for p, k in cells}))
    wanted = {place: name for place, (key, name) in enumerate(names.items()) if key not in seen}
    if not wanted:
        return []
    units = {test: unit for wide in reversed(files) for test, unit in wide.units.items()}
    specimens = {test: own for wide in reversed(files) for test, own in wide.specimens.items()}
    rows = pl.concat(frames, how="diagonal")
    return [
        column._replace(
            unit=units.get(fold(column.name), column.unit),
            specimen=specimens.get(fold(column.name)),
        )
        for column in survey(database, rows, wanted, places.get(fold(person or "")))
    ]


def learn_new_columns(warehouse: Warehouse, wide: WideTable) -> bool:
    """Remember a file's columns that are new, or were empty so far.

    Return whether that changes how the cells of earlier files are read.
    """
    layout = warehouse.layout
    names = [fold(name) for _, name in layout.names_for(wide.headers)]
    if not any(name in layout.by_name for name in names):
        raise InputError(
            "none of its columns is one of this site's. Check that it has a header row, or list "
            "its headers as aliases in riskward.toml."
        )
    if not (met := survey_files(warehouse.database, layout, [wide])):
        return False
    known = {fold(column.name): column for column in layout.found}
    roles = {layout.by_name[name].role for name in names if name in known}
    were_empty = set(known)
    for column in met:
        earlier = known.get(fold(column.name))
        if earlier and earlier.kind:
            # From a site's earlier format. What was made of it then stands.
            levels = column.levels if column.kind == earlier.kind == "number" else ()
            column = earlier._replace(levels=levels, digits=column.digits)
        elif "outcome" in roles and "feature" not in roles:
            # Whatever comes with a result is not known when the risk is needed.
            column = column._replace(left_out=column.left_out or "came with the results")
        known[fold(column.name)] = column._replace(accepted=bool(earlier and earlier.accepted))
    warehouse.remember(list(known.values()))
    # A dash was missing while its column was empty. Among grades it is a negative.
    return any(column.kind == "grade" and fold(column.name) in were_empty for column in met)
