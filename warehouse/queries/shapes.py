"""The shapes of the main terms of the model in service."""

from riskward.types.shapes import Shape, shape_of
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.models.store import read_model

MAX_TERMS = 9
MIN_IMPORTANCE = 0.02
SAMPLED = 5000


def read_shapes(database: Database, layout: Layout, outcome: str) -> tuple[Shape, ...]:
    """Return the shape of each important term, the most important first."""
    if not (model := read_model(database, layout, outcome=outcome)):
        return ()
    terms = [term for term in model.scorecard.terms if term.importance >= MIN_IMPORTANCE]
    names = dict.fromkeys(name for term in terms[:MAX_TERMS] for name in term.features)
    fields = [layout[name] for name in names if name not in layout.history]
    records = database.frame("report/sample", fields=fields, bounds=model.bounds, size=SAMPLED)
    if history := [layout.history[name] for name in names if name in layout.history]:
        wanted = records[" record"].to_frame("record_id").with_row_index("place")
        for column in database.frame("history/read", wanted=wanted, features=history):
            records = records.with_columns(column.clip(*model.bounds.get(column.name, ())))
    return tuple(filter(None, (shape_of(term, records) for term in terms[:MAX_TERMS])))
