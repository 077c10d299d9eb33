"""Every model that a site has made, for a person to read and choose from."""

from riskward.errors import QueryError
from riskward.types.stored_model import StoredModel
from riskward.warehouse.db.database import Database


def read_models(database: Database) -> list[StoredModel]:
    """Return every model, oldest first."""
    return [StoredModel(**row) for row in database.dicts("models/stored")]


def find_model(database: Database, model_id: int | None, outcome: str | None = None) -> StoredModel:
    """Return the model with this id, or else the one in service, or raise `QueryError`."""
    models = read_models(database)
    if model_id is None:
        found = [m for m in models if m.in_service and outcome in (None, m.outcome)]
        wanted = f'in service for "{outcome}"' if outcome else "in service"
    else:
        found, wanted = [model for model in models if model.model_id == model_id], str(model_id)
    if not found:
        raise QueryError(f"There is no model {wanted}. See them with: riskward models list")
    if len(found) > 1:
        names = ", ".join(model.outcome for model in found)
        raise QueryError(f"Each outcome has its own model. Choose with --outcome: {names}.")
    return found[0]
