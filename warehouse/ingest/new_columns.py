"""What a site learns of its columns from the first files that fill them."""

from collections import ChainMap
from collections.abc import Sequence

import polars as pl

from riskward.config.follow_up import RECORD
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns import reasons
from riskward.warehouse.columns.layout import InferredColumn, Layout
from riskward.warehouse.columns.people import columns_of_people, mark_per_person, with_age
from riskward.warehouse.columns.type_inference import TypeInference
from riskward.warehouse.db.database import Database
from riskward.warehouse.working import Warehouse


class Survey:
    """The columns that the layout has not seen filled, in all of these files together."""

    def __init__(self, database: Database, layout: Layout, files: Sequence[WideTable]) -> None:
        seen = {normalise_name(column.name) for column in layout.found if column.digits is not None}
        names: dict[str, str] = {}
        frames = []
        for wide in files:
            so_far = [*layout.found, *(InferredColumn(name, None) for name in names.values())]
            cells = {}
            for position, name in Layout(layout.settings, so_far).names_for(wide.headers):
                header = wide.headers[position]
                if normalise_name(name) not in seen or name == layout.settings.records.person:
                    names.setdefault(
                        normalise_name(name),
                        header if normalise_name(header) == normalise_name(name) else name,
                    )
                    cells[normalise_name(name)] = f"c{position}"
            places = {key: place for place, key in enumerate(names)}
            frames.append(wide.whole_rows.select(**{f"c{places[k]}": c for k, c in cells.items()}))
        wanted = {places[key]: name for key, name in names.items() if key not in seen}
        self.places, self.files = places, files
        rows = pl.concat(frames, how="diagonal")
        self.inference = TypeInference(database, rows, wanted) if wanted else None

    def columns(self, person: str | None) -> list[InferredColumn]:
        """Return what each column is. With a person column, levels are counted by people."""
        if not self.inference:
            return []
        units = ChainMap(*(dict(wide.units) for wide in self.files))
        specimens = ChainMap(*(dict(wide.specimens) for wide in self.files))
        return [
            column._replace(unit=units.get(key, column.unit), specimen=specimens.get(key))
            for column in self.inference.columns(self.places.get(normalise_name(person or "")))
            for key in [normalise_name(column.name)]
        ]


def per_person_in(wide: WideTable, layout: Layout) -> set[str]:
    """Return the folded names of the file's columns that seem to describe a person."""
    if wide.is_widened:
        return set(map(normalise_name, wide.per_person))
    return columns_of_people(layout, wide.headers, wide.whole_rows)


def learn_new_columns(warehouse: Warehouse, wide: WideTable) -> bool:
    """Remember a file's columns that are new, or were empty so far.

    Return whether that changes how the cells of earlier files are read.
    """
    if RECORD in wide.headers:
        return False
    layout = warehouse.layout
    names = [normalise_name(name) for _, name in layout.names_for(wide.headers)]
    if not any(name in layout.by_name for name in names):
        raise InputError(
            "none of its columns is one of this site's. Check that it has a header row, or list "
            "its headers as aliases in riskward.toml."
        )
    new = Survey(warehouse.database, layout, [wide]).columns(layout.settings.records.person)
    if not new:
        return False
    known = {normalise_name(column.name): column for column in layout.found}
    new = mark_per_person(new, per_person_in(wide, layout))
    unseen = [column for column in new if not layout.get(column.name)]
    new = [*(column for column in new if column not in unseen), *with_age(unseen, layout)]
    roles = {layout.by_name[name].role for name in names if name in known}
    known_before = set(known)
    for column in new:
        earlier = known.get(normalise_name(column.name))
        if earlier and earlier.kind:
            # From a site's earlier format. What was made of it then stands.
            levels = column.levels if column.kind == earlier.kind == "number" else ()
            column = earlier._replace(levels=levels, digits=column.digits)
        elif "outcome" in roles and "feature" not in roles:
            # Whatever comes with a result is not known when the risk is needed.
            column = column._replace(left_out=column.left_out or reasons.WITH_RESULTS)
        known[normalise_name(column.name)] = column._replace(
            accepted=bool(earlier and earlier.accepted)
        )
    warehouse.remember(list(known.values()))
    # A dash was missing while its column was empty. Among grades it is a negative.
    return any(
        column.kind == "grade" and normalise_name(column.name) in known_before for column in new
    )
