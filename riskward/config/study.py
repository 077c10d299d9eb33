"""The options of a study."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Literal

from pydantic import Field, ValidationError

from riskward.config.methods import DEFAULT_METHODS, Scaling
from riskward.config.model import ModelSettings
from riskward.config.section import Section
from riskward.errors import SettingsError

SplitName = Literal["cv", "holdout", "temporal", "centre"]

SET_BY_NAME = ("method", "selection", "criterion")
"""The model settings that a method's name stands for."""


class StudyOptions(Section):
    """A study's options: what it compares, and how."""

    methods: tuple[str, ...] = Field(default=DEFAULT_METHODS, min_length=1)
    """Models, each after any steps, as in forward+smote+logistic; or "all". The first is the
    one that the others are compared with."""
    split: SplitName = "cv"
    """cv (repeated cross-validation), holdout, temporal (train on the past), or centre (hold out
    each centre in turn)."""
    folds: int = Field(default=5, ge=2, le=20)
    repeats: int | None = Field(default=None, ge=1, le=50)
    """Left out, they are 3, or 1 on a large table."""
    test_share: float = Field(default=0.3, gt=0, lt=1)
    """The share of the records that a holdout or a temporal split tests on."""
    test_from: date | None = None
    """The first day that a temporal split tests on, in place of the share."""
    threshold: float | None = Field(default=None, gt=0, lt=1)
    """The risk from which on a record is flagged. Left out, each fit learns Youden's."""
    prevalence: float | None = Field(default=None, gt=0, lt=1)
    """The share of positives in the population from which case-control records were drawn."""
    scale: Scaling = "standard"
    """How features are scaled for an SVM."""
    model: ModelSettings = Field(default_factory=ModelSettings)
    """As for a night."""
    subgroups: tuple[str, ...] = ()
    """The columns to judge the best method by. Left out, they are sex and age."""
    baselines: dict[str, str] = Field(default_factory=dict)
    """Simpler rules by name, as SQL. Left out, the rule is oldest first."""
    jobs: int | None = Field(default=None, ge=1)
    """How many processes fit at once. Left out, one for each core."""
    language: Literal["en", "zh"] = "en"


def study_options(given: Mapping[str, Any]) -> StudyOptions:
    """Validate the command's options, in which those of the models stand beside the rest."""
    of_models = {*ModelSettings.model_fields} - {*SET_BY_NAME}
    table = {name: value for name, value in given.items() if name not in of_models}
    table["model"] = {name: value for name, value in given.items() if name in of_models}
    if "methods" in given:
        lists = [given["methods"]] if isinstance(given["methods"], str) else given["methods"]
        table["methods"] = [name for names in lists for name in names.split(",") if name.strip()]
    if isinstance(subgroups := given.get("subgroups"), str):
        table["subgroups"] = [subgroups]
    implied = "temporal" if "test_from" in given else "holdout" if "test_share" in given else "cv"
    try:
        options = StudyOptions.model_validate({"split": implied} | table)
    except ValidationError as error:
        mistake = error.errors()[0]
        name = next(part for part in mistake["loc"] if part != "model")
        raise SettingsError(f"{_flag(str(name))}: {mistake['msg']}.") from None
    idle = {
        "cv": ("test_share", "test_from"),
        "centre": ("folds", "repeats", "test_share", "test_from"),
        "holdout": ("folds", "repeats", "test_from"),
        "temporal": ("folds", "repeats", *["test_share"] * ("test_from" in given)),
    }
    for name in idle[options.split]:
        if name in given:
            raise SettingsError(
                f"{_flag(name)} has no part in this {options.split} split. Drop it."
            )
    return options


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
