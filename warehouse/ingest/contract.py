"""Reading a centre's files for a model that was made elsewhere."""

import polars as pl

from riskward.config.model_file import ModelFile
from riskward.config.settings import check_settings
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError
from riskward.types.monitoring import Incumbent
from riskward.warehouse.working import Warehouse

MAX_ABSENT_IMPORTANCE = 0.5
MAX_STRANGE_SHARE = 0.5
"""The most of a column that may lie beyond the model's bounds, or have a level that it lacks."""
MIN_JUDGED = 10
EDIT = 'under "columns" in the model\'s file'


def adopt_contract(warehouse: Warehouse, file: ModelFile) -> None:
    """Put the model's lines of `[columns]` over those that were guessed from the files."""
    table = warehouse.settings.model_dump(exclude_defaults=True)
    guessed = {
        normalise_name(name): (name, line) for name, line in table.pop("columns", {}).items()
    }
    for name, column in file.columns.items():
        if name == file.outcome and name not in warehouse.settings.outcomes:
            continue
        line = column.model_dump(exclude_defaults=True)
        key = next(filter(guessed.__contains__, map(normalise_name, (name, *column.aliases))), "")
        header, guess = guessed.pop(key, (name, {}))
        units = {normalise_name(each["unit"]) for each in (guess, line) if "unit" in each}
        if len(units) > 1 and not column.convert:
            raise InputError(
                f'"{header}" is in {guess["unit"]}, and the model expects {line["unit"]}. '
                f'Give it a "convert" {EDIT}, such as [{{"multiply": 10}}].'
            )
        # A small file may make a guess leave out a column that the model needs.
        is_left_out = guess.get("feature") is False or guess.get("kind") in ("private", "date")
        if is_left_out and name != file.outcome:
            line["feature"] = True
        guessed[normalise_name(name)] = name, guess | line
    table["columns"] = dict(guessed.values())
    warehouse.use(check_settings(table, "The model's file"))
    warehouse.remember(warehouse.layout.found)


def check_against_model(
    warehouse: Warehouse, file: ModelFile, model: Incumbent
) -> dict[str, float]:
    """Refuse records that the model would misread, and return its absent features' importances."""
    layout, scorecard = warehouse.layout, model.scorecard
    fields = [field for field in layout.features if field.name in scorecard.features]
    if unknown := scorecard.features.keys() - {*layout.history, *(field.name for field in fields)}:
        raise InputError(
            f'The model uses "{min(unknown)}", which these records cannot give. A feature of '
            "history needs its column at each checkup, and the outcome's own name."
        )
    features = warehouse.database.frame("models/latest_features", fields=fields) if fields else ()
    present = {values.name: values.drop_nulls() for values in features}
    known = scorecard.known_levels
    # The contract lists no branches, and those that the model does not know count as missing.
    for name in known.keys() - {name for name, column in file.columns.items() if column.levels}:
        present[name] = present[name].filter(present[name].is_in(known[name]))
    absent = {name: scorecard.importances[name] for name in present if not len(present[name])}
    if earlier := scorecard.features.keys() & layout.history:
        anyone_returns = warehouse.database.value("history/anyone_returns")
        lacking = [n for n in earlier if not anyone_returns or layout.history[n].source in absent]
        absent |= {name: scorecard.importances[name] for name in sorted(lacking)}
    if sum(absent.values()) > MAX_ABSENT_IMPORTANCE:
        raise InputError(
            f"The records lack {', '.join(absent)}: {sum(absent.values()):.0%} of what the model "
            f'rests on. If they have other headers, list those in "aliases" {EDIT}.'
        )
    for name, values in present.items():
        if len(values) < MIN_JUDGED:
            continue
        if (bounds := model.bounds.get(name)) and _is_mostly(~values.is_between(*bounds)):
            raise InputError(
                f'"{name}" is typically {values.quantile(0.5):.4g}, and the model knows it from '
                f"{bounds.lower:.4g} to {bounds.upper:.4g}. If it is in another unit, give it a "
                f'"convert" {EDIT}, such as [{{"multiply": 10}}].'
            )
        if (levels := known.get(name)) and _is_mostly(~values.is_in(levels)):
            raise InputError(
                f'"{name}" mostly has other values than the model\'s {", ".join(levels)}. Say '
                f'which is which in "spellings" {EDIT}, such as {{"male": "M"}}.'
            )
    return absent


def _is_mostly(flags: pl.Series) -> bool:
    return flags.sum() > MAX_STRANGE_SHARE * len(flags)
