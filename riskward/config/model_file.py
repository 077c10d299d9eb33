"""A model as one JSON file, which another centre can validate or start from."""

from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field, FiniteFloat, ValidationError

from riskward.config.columns import Column
from riskward.config.outcomes import Outcome
from riskward.config.section import Section
from riskward.config.text import read_text
from riskward.errors import InputError

MAX_BYTES = 50_000_000
"""Several times what a model of the most columns that a site takes would need."""


class Card(Section):
    """How a model was made, and its quality on unseen records of the centre that made it."""

    method: str
    trained_on: date
    records: int = Field(gt=0)
    positives: int = Field(gt=0)
    prevalence: float
    auc: float
    auc_lower: float
    auc_upper: float
    log_loss: float
    brier: float
    members: dict[str, float] = Field(default_factory=dict)


class ModelFile(Section):
    """A scorecard, with all that it takes to read another centre's records for it."""

    # A number's first piece starts at minus infinity, for which JSON has no number.
    model_config = ConfigDict(ser_json_inf_nan="strings")

    format: Literal["riskward model 1"]
    outcome: str
    rule: Outcome
    columns: dict[str, Column]
    """The contract: a line of `[columns]` for each column that the model needs."""
    card: Card
    cuts: dict[Literal["medium", "high"], FiniteFloat] = Field(min_length=2)
    bounds: dict[str, tuple[FiniteFloat, FiniteFloat]]
    terms: list[dict[str, Any]] = Field(min_length=1)
    """Its rows of `model_terms`."""

    def to_json(self) -> str:
        """Return the file's text."""
        return self.model_dump_json(indent=1, exclude_defaults=True) + "\n"


def read_model_file(path: Path) -> ModelFile:
    """Read and check a model's file, or raise `InputError`."""
    advice = "Give a file that `riskward models export` wrote."
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is no file, or is too large to be a model. {advice}")
    try:
        return ModelFile.model_validate_json(read_text(path))
    except ValidationError as error:
        first = min(error.errors(), key=lambda mistake: mistake["loc"] != ("format",))
        place = ".".join(map(str, first["loc"])) or "its text"
        raise InputError(
            f"{path.name} is not a model that this release can read ({place}: {first['msg']}). "
            + advice
        ) from None
